/* orrery rti, federation and fom, and the chat example. */
#include "../cli/support.h"
#include "base/clock.h"
#include "net/socket.h"

#include <orrery/hla.h>
#include <orrery/rti.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHAT_FOLDER SOURCE_DIR "/examples/chat"

enum { PATIENCE = 60 };

static OrrHla *join_chat(OrrHlaOptions options, const char *name) {
    OrrError error;
    OrrHla *hla = orr_hla_connect(&options, &error);
    if (!hla) fail_msg("%s", error.message);
    OrrHlaJoin join = {"Chat", name, "talker", ORR_HLA_MODULES({CHAT_FOLDER "/chat.xml"}), true};
    assert_true(orr_hla_join(hla, &join));
    return hla;
}

static OrrHlaCallback next_of(OrrHla *hla, OrrHlaCallbackKind kind) {
    OrrHlaCallback callback;
    do assert_true(orr_hla_next(hla, PATIENCE, &callback) && callback.kind);
    while (callback.kind != kind);
    return callback;
}

typedef struct Server {
    Process process;
    char address[64];
} Server;

static Server serve(Launch launch) {
    Server rti = {start(launch, WORDS("rti", "--listen", "127.0.0.1:0", "--saves", "."))};
    await(&rti.process, "\n");
    assert_int_equal(sscanf(rti.process.out, "Listening on %63s", rti.address), 1);
    return rti;
}

static void stop(Server rti) {
    kill(rti.process.id, SIGINT);
    expect(0, finish(rti.process));
}

static void take_part_in_a_save(OrrHla *hla) {
    assert_true(orr_hla_request_save(hla, "noon"));
    next_of(hla, ORR_HLA_INITIATE_SAVE);
    assert_true(orr_hla_begin_save(hla));
    orr_hla_end_save(hla, true);
}

TEST(an_rti_that_is_killed_while_it_saves_leaves_the_earlier_save) {
    Server rti = serve((Launch){0});
    OrrHla *hla = join_chat((OrrHlaOptions){rti.address}, "Ann");
    take_part_in_a_save(hla);
    next_of(hla, ORR_HLA_SAVED);
    orr_hla_disconnect(hla, NULL);
    stop(rti);

    rti = serve((Launch){.fatal_folder = "."});
    OrrHlaOptions brief = {rti.address, .resume_limit = -1};
    hla = join_chat(brief, "Bob");
    take_part_in_a_save(hla);
    await_kill(rti.process);
    orr_hla_disconnect(hla, NULL);

    rti = serve((Launch){0});
    hla = join_chat((OrrHlaOptions){rti.address}, "Cy");
    assert_true(orr_hla_request_restore(hla, "noon"));
    assert_string_equal(next_of(hla, ORR_HLA_INITIATE_RESTORE).name, "Ann");
    orr_hla_disconnect(hla, NULL);
    stop(rti);
}

TEST(an_rti_that_is_short_of_descriptors_says_so_and_can_still_save) {
    Server rti = serve((Launch){.open_files = 40});
    OrrHlaOptions options = {rti.address};
    OrrHla *crowd[8] = {join_chat(options, "Ann")};
    OrrError error;
    for (size_t i = 1; i < COUNT_OF(crowd); i++)
        assert_non_null(crowd[i] = orr_hla_connect(&options, &error));
    assert_null(orr_hla_connect(&options, &error));
    assert_holds(error.message, "the RTI has no room for another federate");
    await(&rti.process, "8 sessions are the most that `ulimit -n` allows");
    take_part_in_a_save(crowd[0]);
    next_of(crowd[0], ORR_HLA_SAVED);
    for (size_t i = 0; i < COUNT_OF(crowd); i++) assert_true(orr_hla_disconnect(crowd[i], NULL));
    assert_true(orr_hla_disconnect(join_chat(options, "Bob"), NULL));
    stop(rti);
}

TEST(silent_connections_keep_no_federate_out) {
    Server rti = serve((Launch){.open_files = 64});
    OrrHla *ann = join_chat((OrrHlaOptions){rti.address}, "Ann");
    OrrError error;
    NetAddress address;
    assert_true(net_address_read(rti.address, strlen(rti.address), &address, &error));
    NetSocket silent[80];
    for (size_t i = 0; i < COUNT_OF(silent); i++)
        assert_true(
            net_socket_connect(&silent[i], &address, NULL, wall_seconds() + PATIENCE, &error));
    assert_true(orr_hla_disconnect(join_chat((OrrHlaOptions){rti.address}, "Bob"), NULL));
    take_part_in_a_save(ann);
    next_of(ann, ORR_HLA_SAVED);
    assert_true(orr_hla_disconnect(ann, NULL));
    for (size_t i = 0; i < COUNT_OF(silent); i++) net_socket_close(&silent[i]);
    stop(rti);
}

TEST(the_rti_prints_its_address_logs_and_stops_cleanly) {
    save("secret", "\xEF\xBB\xBFopen sesame\r\n");
    Process rti = start((Launch){0}, WORDS("rti", "--listen", "127.0.0.1:0", "--password-file",
                                           "secret", "--resume-grace", "2s"));
    await(&rti, "\n");
    char address[64];
    assert_int_equal(sscanf(rti.out, "Listening on %63s", address), 1);
    OrrHla *hla = join_chat((OrrHlaOptions){address, "open sesame"}, "Ann\033[2J");
    await(&rti, "Ann?[2J");
    kill(rti.id, SIGINT);
    expect(0, finish(rti));
    OrrError error;
    assert_false(orr_hla_disconnect(hla, &error));
    assert_holds(error.message, "the RTI has stopped");
    assert_string_equal(listing("."), "secret ");
}

TEST(slips_are_explained) {
    assert_holds(expect(2, ORRERY("rti", "--listen", "0.0.0.0:0")).err, "--open-to-anyone");
    assert_holds(expect(2, ORRERY("rti", "--listen", ":0", "--resume-grace", "10")).err,
                 "such as 10s");
    assert_holds(expect(2, ORRERY("rti", "--listen", ":0", "--password-file", "absent")).err,
                 "absent: cannot read");
    assert_holds(expect(2, ORRERY("rti", "15164")).err, "goes after --listen");
    assert_holds(expect(2, ORRERY("federation", "stats")).err, "did you mean 'status'?");
    assert_holds(expect(2, ORRERY("fom", "check")).err, "the files are missing");
    assert_holds(expect(2, ORRERY("fom", "check", "absent.xml")).err, "absent.xml: cannot read");
}

TEST(status_names_who_holds_time_back) {
    OrrError error;
    OrrRti *rti = orr_rti_start(&(OrrRtiOptions){.listen = ":0"}, &error);
    const char *address = orr_rti_address(rti, 0);
    assert_holds(expect(0, ORRERY("federation", "list", "--rti", address)).out, "no federations");
    const char *names[] = {"eager", "idle", "laggard"};
    OrrHla *federates[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        federates[i] = join_chat((OrrHlaOptions){address}, names[i]);
        assert_true(orr_hla_enable_regulation(federates[i], i == 1 ? 50 : 0.5));
        next_of(federates[i], ORR_HLA_REGULATION_ENABLED);
    }
    assert_holds(expect(0, ORRERY("federation", "status", "--rti", address)).out,
                 "Nobody is holding");
    assert_true(orr_hla_set_constrained(federates[0], true));
    next_of(federates[0], ORR_HLA_CONSTRAINT_ENABLED);
    assert_true(orr_hla_advance(federates[0], ORR_HLA_TO_TIME, 10) && orr_hla_sync(federates[0]));
    assert_true(orr_hla_advance(federates[2], ORR_HLA_TO_TIME, 2.25) && orr_hla_sync(federates[2]));

    const char *table = expect(0, ORRERY("federation", "status", "Chat", "--rti", address)).out;
    assert_holds(table, "Chat: 3 federates, HLAfloat64Time");
    assert_holds(table, "laggard  talker  2.25  0.5");
    assert_holds(table, "Time is held back by laggard.");
    const json_t *json =
        json_of(expect(0, ORRERY("federation", "status", "--json", "--rti", address)));
    const json_t *eager = AT(json, "federations", "0", "federates", "0");
    assert_true(json_is_true(AT(eager, "advancing")) && json_real_value(AT(eager, "galt")) == 2.75);
    assert_string_equal(json_string_value(AT(eager, "host")), "127.0.0.1");
    assert_holds(expect(0, ORRERY("federation", "list", "--rti", address)).out, "idle     talker");
    assert_holds(expect(2, ORRERY("federation", "status", "Chap", "--rti", address)).err,
                 "no federation 'Chap'");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_true(orr_hla_disconnect(federates[i], NULL));
    orr_rti_stop(rti);
}

TEST(fom_check_counts_warns_and_judges_a_som) {
    save("a.fed",
         "(FED (objects (class ObjectRoot (class Ship (attribute Flag reliable receive)))))");
    save("b.xml", "<objectModel><objects><objectClass name='Ship'>\n<attribute name='Speed' "
                  "dataType='Knots'/></objectClass></objects></objectModel>");
    save("c.fed", "(FED (objects (class Ship (attribute Flag reliable timestamp))))");
    const json_t *json = json_of(expect(0, ORRERY("fom", "check", "a.fed", "b.xml", "--json")));
    assert_int_equal(json_integer_value(AT(json, "object_classes")), 2);
    assert_int_equal(json_integer_value(AT(json, "attributes")), 2);
    assert_int_equal(json_integer_value(AT(json, "interaction_classes")), 0);
    assert_holds(json_string_value(AT(json, "warnings", "0")), "b.xml:2:");
    assert_holds(expect(0, ORRERY("fom", "check", "b.xml")).err,
                 "warning: no module defines the data type 'Knots'");
    assert_holds(expect(2, ORRERY("fom", "check", "a.fed", "c.fed")).err, "at a.fed:1");
    assert_holds(expect(0, ORRERY("fom", "check", "a.fed", "b.xml", "--som", "a.fed")).out,
                 "The SOM fits");
    assert_holds(expect(1, ORRERY("fom", "check", "a.fed", "--som", "b.xml")).err,
                 "has no attribute 'Speed'");
}

TEST(the_chat_example_talks_and_listens) {
    OrrError error;
    OrrRti *rti = orr_rti_start(&(OrrRtiOptions){.listen = ":0"}, &error);
    OrrHla *hla = join_chat((OrrHlaOptions){orr_rti_address(rti, 0)}, "Ann");
    OrrHlaHandle say = orr_hla_interaction_class(hla, "Say");
    OrrHlaHandle words = orr_hla_parameter(hla, say, "Words");
    assert_true(orr_hla_publish_interaction(hla, say) &&
                orr_hla_subscribe_interaction(hla, say, NULL));

    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    pid_t chat = fork();
    if (chat == 0) {
        dup2(ends[1], STDIN_FILENO);
        dup2(ends[1], STDOUT_FILENO);
        alarm(PATIENCE);
        if (chdir(CHAT_FOLDER) == 0)
            execl(BUILD_DIR "/examples/chat/chat", "chat", "Bob", orr_rti_address(rti, 0), NULL);
        _exit(127);
    }
    close(ends[1]);
    FILE *output = fdopen(ends[0], "r");
    char line[100];
    assert_true(dprintf(ends[0], "Grüß dich\n") > 0);
    OrrBytes heard = orr_hla_value(next_of(hla, ORR_HLA_INTERACTION).values, words);
    assert_string_equal(orr_decode_text(heard, line, sizeof line), "Grüß dich\n");
    OrrBytes answer = orr_encode_text("Hello\n", line, sizeof line);
    assert_true(orr_hla_send(hla, say, &(OrrHlaMessage){ORR_HLA_VALUES({words, answer})}));
    assert_holds(fgets(line, sizeof line, output), "Joined.");
    assert_string_equal(fgets(line, sizeof line, output), "Ann: Hello\n");
    fclose(output);
    int status = -1;
    assert_true(waitpid(chat, &status, 0) == chat && status == 0);
    assert_true(orr_hla_disconnect(hla, NULL));
    orr_rti_stop(rti);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_rti_prints_its_address_logs_and_stops_cleanly),
        IN_FOLDER(an_rti_that_is_killed_while_it_saves_leaves_the_earlier_save),
        IN_FOLDER(an_rti_that_is_short_of_descriptors_says_so_and_can_still_save),
        IN_FOLDER(silent_connections_keep_no_federate_out),
        IN_FOLDER(slips_are_explained),
        IN_FOLDER(status_names_who_holds_time_back),
        IN_FOLDER(fom_check_counts_warns_and_judges_a_som),
        IN_FOLDER(the_chat_example_talks_and_listens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
