/* orrery federation record and replay. The logs are named as `query` expects. */
#include "../cli/support.h"
#include "../hla/fixture.h"

#include "hla/fom/model.h"

#include <glob.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define FOMS SOURCE_DIR "/../shared/data/foms/"
#define FIRST "first/results.sqlite"
#define SECOND "second/results.sqlite"
#define RTI "--rti", rti_address(0)

static int begin(void **state) {
    enter_folder(state);
    start_rti((OrrRtiOptions){0});
    return mkdir("first", 0777) || mkdir("second", 0777);
}

static int end(void **state) {
    stop_all(state);
    return leave_folder(state);
}

static Process start_recorder(Launch launch, const char *path) {
    Process recorder = start(launch, WORDS("federation", "record", path, RTI));
    await(&recorder, "Recording");
    return recorder;
}

static OrrBytes bytes_of(const char *text) { return (OrrBytes){text, strlen(text)}; }

static OrrHlaHandle launch_ship(const Sailor *sailor, const char *name) {
    OrrHla *hla = sailor->hla;
    MUST(*sailor, orr_hla_publish(hla, sailor->ship, ORR_HLA_SET(sailor->place, sailor->flag)));
    MUST(*sailor, orr_hla_reserve_name(hla, name));
    expect_callback(sailor, ORR_HLA_NAME_RESERVED);
    return orr_hla_register(hla, sailor->ship, name);
}

/* Its timestamps do not rise, and the last one is beyond what a double holds. */
static void record_a_voyage(void) {
    Sailor ann = join_sea("ann");
    OrrHla *hla = ann.hla;
    Process recorder = start_recorder((Launch){0}, FIRST);
    manage_time(&ann);
    OrrHlaHandle ship = launch_ship(&ann, "Ariel");
    MUST(ann, orr_hla_publish_interaction(hla, ann.hail));
    MUST(ann, orr_hla_publish_directed(hla, ann.ship, ORR_HLA_SET(ann.hail)));
    OrrHlaValues flag = ORR_HLA_VALUES({ann.flag, bytes_of("red")});
    OrrHlaValues place = ORR_HLA_VALUES({ann.place, bytes_of("here")});
    OrrHlaValues words = ORR_HLA_VALUES({ann.words, {"", 0}});
    OrrBytes retraction;
    MUST(ann, orr_hla_update(hla, ship, &(OrrHlaMessage){flag, bytes_of("tag")}));
    MUST(ann, orr_hla_update(hla, ship, &(OrrHlaMessage){place, .timed = true, .time = 30}));
    MUST(ann, orr_hla_update(hla, ship, &(OrrHlaMessage){flag, .timed = true, .time = 2}));
    MUST(ann, orr_hla_send(hla, ann.hail, &(OrrHlaMessage){words, .timed = true, .time = 10}));
    MUST(ann, orr_hla_send(hla, ann.hail,
                           &(OrrHlaMessage){.timed = true, .time = 5, .retraction = &retraction}));
    MUST(ann, orr_hla_retract(hla, retraction));
    MUST(ann,
         orr_hla_send_directed(hla, ann.hail, ship, &(OrrHlaMessage){.timed = true, .time = 20}));
    MUST(ann,
         orr_hla_change_order(
             hla, ship, ORR_HLA_SET(orr_hla_attribute(hla, ann.ship, "HLAprivilegeToDeleteObject")),
             ORR_HLA_TIMESTAMP_ORDER));
    MUST(ann, orr_hla_delete(
                  hla, ship,
                  &(OrrHlaMessage){.tag = bytes_of("sunk"), .timed = true, .time = 0x1p60L + 1}));
    MUST(ann, orr_hla_resign(hla, ORR_HLA_DELETE));
    assert_holds(expect(0, finish(recorder)).err,
                 "Recorded 1 object, 3 updates, 1 removal and 3 interactions");
}

#define MESSAGES                                                                                   \
    "SELECT kind, instance, time, ordered, tag FROM messages WHERE kind != 'retraction'"

TEST(a_recording_has_everything_that_was_sent) {
    record_a_voyage();
    assert_string_equal(listing("first"), "results.sqlite ");
    assert_string_equal(query("first", "SELECT federation, time_type, ending FROM recording"),
                        "Sea|HLAinteger64Time|federates left;");
    assert_string_equal(query("first", "SELECT name, type, resigned >= joined FROM federates"),
                        "ann|sailor|1;");
    assert_string_equal(query("first", "SELECT object, class, federate, removed > 0 FROM objects"),
                        "Ariel|Ship|ann|1;");
    assert_string_equal(
        query("first", "SELECT attribute, bytes, ifnull(time, '-'), sender FROM updates"),
        "Flag|red|-|ann;Place|here|30|ann;Flag|red|2|ann;");
    assert_string_equal(
        query("first", "SELECT time, ifnull(object, '-'), parameters FROM interactions"),
        "10|-|{\"Words\":null};5|-|{};20|Ariel|{};");
    assert_string_equal(query("first", "SELECT time, tag FROM messages WHERE kind = 'removal'"),
                        "1152921504606846977|sunk;");
}

TEST(a_constrained_federate_gets_a_replay_in_the_order_of_time) {
    record_a_voyage();
    Sailor bob = join_sea("bob");
    OrrHla *hla = bob.hla;
    MUST(bob, orr_hla_subscribe(hla, bob.ship, ORR_HLA_SET(bob.place, bob.flag), NULL));
    MUST(bob, orr_hla_subscribe_interaction(hla, bob.hail, NULL));
    MUST(bob, orr_hla_set_constrained(hla, true) && orr_hla_set_asynchronous_delivery(hla, true));
    Process recorder = start_recorder((Launch){0}, SECOND);
    assert_holds(expect(0, ORRERY("federation", "replay", FIRST, RTI, "--speed", "max")).err,
                 "Played 1 object, 3 updates, 1 removal and 2 interactions.");
    assert_string_equal(expect_callback(&bob, ORR_HLA_DISCOVER).text, "Ariel");
    assert_memory_equal(expect_callback(&bob, ORR_HLA_REFLECT).tag.data, "tag", 3);
    OrrHlaCallback flag = expect_callback(&bob, ORR_HLA_REFLECT);
    assert_true(flag.timed && flag.time == 2 && flag.sent_order == ORR_HLA_RECEIVE_ORDER);
    MUST(bob, orr_hla_advance(hla, ORR_HLA_TO_TIME, 0x1p61L));
    assert_true(expect_callback(&bob, ORR_HLA_INTERACTION).time == 10);
    assert_true(expect_callback(&bob, ORR_HLA_REFLECT).time == 30);
    assert_true(expect_callback(&bob, ORR_HLA_REMOVE).time == 0x1p60L + 1);
    MUST(bob, orr_hla_resign(hla, ORR_HLA_DELETE));
    expect(0, finish(recorder));
    assert_string_equal(query("second", MESSAGES), query("first", MESSAGES " AND time IS NOT 5"));

    Sailor late = join_sea("late");
    manage_time(&late);
    MUST(late, orr_hla_advance(late.hla, ORR_HLA_TO_TIME, 100));
    expect_callback(&late, ORR_HLA_GRANT);
    assert_holds(expect(2, ORRERY("federation", "replay", FIRST, RTI)).err,
                 "timestamps begin before the time that the federation has reached");
}

TEST(a_recorder_that_creates_the_federation_misses_nothing) {
    save("sea.xml", sea_model);
    Process recorder = start((Launch){0}, WORDS("federation", "record", FIRST, RTI, "--federation",
                                                "Sea", "--fom", "sea.xml", "--integer-time"));
    await(&recorder, "Recording");
    Sailor ann = join_sea("ann");
    MUST(ann, orr_hla_publish_interaction(ann.hla, ann.hail));
    MUST(ann, orr_hla_send(ann.hla, ann.hail, &(OrrHlaMessage){0}));
    MUST(ann, orr_hla_resign(ann.hla, ORR_HLA_DELETE));
    assert_holds(expect(0, finish(recorder)).err, "and 1 interaction.");
    assert_string_equal(query("first", "SELECT time_type FROM recording"), "HLAinteger64Time;");
    assert_null(strstr(expect(0, ORRERY("federation", "list", RTI)).out, "Sea"));
    assert_holds(expect(2, ORRERY("federation", "record", SECOND, RTI, "--fom", "sea.xml")).err,
                 "add --federation");
}

static void edit(const char *statements) {
    sqlite3 *log = NULL;
    assert_int_equal(sqlite3_open(FIRST, &log), SQLITE_OK);
    assert_int_equal(sqlite3_exec(log, statements, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(log);
}

TEST(a_replay_keeps_its_pace_and_answers_those_who_come_late) {
    record_a_voyage();
    edit("UPDATE messages SET seconds = iif(kind = 'removal', 3600, 0)");
    Sailor bob = join_sea("bob");
    MUST(bob, orr_hla_subscribe_interaction(bob.hla, bob.hail, NULL));
    Process player = start((Launch){0}, WORDS("federation", "replay", FIRST, RTI));
    expect_callback(&bob, ORR_HLA_INTERACTION);
    MUST(bob, orr_hla_subscribe(bob.hla, bob.ship, ORR_HLA_SET(bob.flag), NULL));
    MUST(bob,
         orr_hla_request_class_update(bob.hla, bob.ship, ORR_HLA_SET(bob.flag), ORR_HLA_NO_TAG));
    assert_memory_equal(expect_callback(&bob, ORR_HLA_REFLECT).values.items[0].bytes.data, "red",
                        3);
    kill(player.id, SIGINT);
    assert_holds(expect(128 + SIGINT, finish(player)).err, "0 removals");
    expect_callback(&bob, ORR_HLA_REMOVE);
    assert_holds(expect(0, ORRERY("federation", "replay", FIRST, RTI, "--speed", "1e5")).err,
                 "1 removal");
    assert_holds(expect(0, ORRERY("federation", "replay", FIRST, RTI, "--duration", "1min")).err,
                 "0 removals");
}

static void send_flags(const Sailor *ann, OrrHlaHandle ship, int count) {
    static const char cloth[1000];
    OrrHlaMessage message = {ORR_HLA_VALUES({ann->flag, {cloth, sizeof cloth}})};
    for (int i = 0; i < count; i++) MUST(*ann, orr_hla_update(ann->hla, ship, &message));
    MUST(*ann, orr_hla_sync(ann->hla));
}

TEST(a_killed_recorder_leaves_what_it_had) {
    Sailor ann = join_sea("ann");
    Process recorder = start_recorder((Launch){0}, FIRST);
    send_flags(&ann, launch_ship(&ann, "Ariel"), 100);
    while (strcmp(query("first", "SELECT count(*) FROM updates"), "100;") != 0) usleep(10000);
    kill(recorder.id, SIGKILL);
    waitpid(recorder.id, NULL, 0);
    assert_holds(expect(2, ORRERY("federation", "record", FIRST, RTI)).err, "it exists already");
    assert_holds(expect(0, ORRERY("federation", "replay", FIRST, RTI, "--federation", "Again",
                                  "--speed", "max"))
                     .err,
                 "100 updates");
}

TEST(a_full_disk_ends_the_recording_and_keeps_it_sound) {
    Sailor ann = join_sea("ann");
    Process recorder = start_recorder((Launch){.file_size = 1 << 20}, FIRST);
    OrrHlaHandle ship = launch_ship(&ann, "Ariel");
    send_flags(&ann, ship, 10);
    while (strcmp(query("first", "SELECT count(*) FROM updates"), "10;") != 0) usleep(10000);
    send_flags(&ann, ship, 3000);
    assert_holds(expect(2, finish(recorder)).err, "it has what was recorded until just before");
    assert_string_equal(query("first", "PRAGMA integrity_check"), "ok;");
    assert_string_equal(query("first", "SELECT count(*) >= 10 FROM updates"), "1;");
}

TEST(a_lost_rti_ends_the_recording_and_is_named) {
    Process recorder = start((Launch){0}, WORDS("federation", "record", FIRST, RTI));
    await(&recorder, "Waiting: the RTI has no federation");
    join_sea("ann");
    await(&recorder, "Recording Sea");
    stop_rti();
    assert_holds(expect(2, finish(recorder)).err, "the RTI at 127.0.0.1:");
    assert_string_equal(query("first", "SELECT ending FROM recording"), "lost;");
}

TEST(slips_are_explained) {
    Process recorder = start((Launch){0}, WORDS("federation", "record", FIRST, RTI));
    await(&recorder, "Waiting");
    kill(recorder.id, SIGINT);
    expect(0, finish(recorder));
    assert_string_equal(listing("first"), "");
    save("notes.txt", "These are no recording, and long enough to be taken for a header.");
    assert_holds(expect(2, ORRERY("federation", "replay", "notes.txt", RTI)).err,
                 "is not a recording");
    assert_holds(expect(2, ORRERY("federation", "replay", "absent", RTI)).err, "cannot read it");
    assert_holds(expect(2, ORRERY("federation", "record", RTI)).err, "the file is missing");
    record_a_voyage();
    edit("DELETE FROM instances; UPDATE contents SET member = member + 1");
    assert_holds(expect(0, ORRERY("federation", "replay", FIRST, RTI)).err, "0 objects");
    edit("DROP TABLE contents");
    assert_holds(expect(2, ORRERY("federation", "replay", FIRST, RTI)).err, "is damaged");
    edit("PRAGMA user_version = 2");
    assert_holds(expect(2, ORRERY("federation", "replay", FIRST, RTI)).err, "of version 2");
}

/* Real object models */

typedef struct Real {
    Sailor sailor;
    OrrFom *fom;
} Real;

static Real join_real(const char *pattern) {
    glob_t files;
    if (glob(pattern, 0, NULL, &files) != 0) {
        print_message("skipped: the shared object models are absent\n");
        skip();
    }
    OrrHlaModule modules[16];
    for (size_t i = 0; i < files.gl_pathc; i++) modules[i] = (OrrHlaModule){files.gl_pathv[i]};
    OrrError error;
    Real real = {{orr_hla_connect(&(OrrHlaOptions){rti_address(0)}, &error)},
                 orr_fom_load((const char **)files.gl_pathv, files.gl_pathc, &error)};
    OrrHlaJoin join = {"Real", "sender", .modules = {modules, files.gl_pathc}, .create = true};
    MUST(real.sailor, orr_hla_join(real.sailor.hla, &join));
    globfree(&files);
    return real;
}

static void leave_real(Real *real) {
    assert_true(orr_hla_disconnect(real->sailor.hla, NULL));
    orr_fom_free(real->fom);
}

/* The bytes are laid out by hand, from the RPR FOM's tables. */
TEST(rpr_values_are_decoded) {
    Real real = join_real(FOMS "rpr2-modules/*.xml");
    OrrHla *hla = real.sailor.hla;
    Process recorder = start_recorder((Launch){0}, FIRST);
    OrrHlaHandle class = orr_hla_object_class(hla, "BaseEntity.PhysicalEntity.Platform.Aircraft");
    static const uint8_t spatial[48] = {1, [8] = 0x41, 0x58, 0x54, 0xa6, 0x40, [24] = 0xc0, 0x04};
    OrrHlaValues values =
        ORR_HLA_VALUES({orr_hla_attribute(hla, class, "Spatial"), {spatial, sizeof spatial}},
                       {orr_hla_attribute(hla, class, "ForceIdentifier"), {"\2", 1}},
                       {orr_hla_attribute(hla, class, "EntityType"), {"\1\2\0\xe1\1\3\0\0", 8}},
                       {orr_hla_attribute(hla, class, "DamageState"), {"short", 2}});
    for (size_t i = 0; i < values.count; i++)
        MUST(real.sailor, orr_hla_publish(hla, class, ORR_HLA_SET(values.items[i].handle)));
    MUST(real.sailor,
         orr_hla_update(hla, orr_hla_register(hla, class, NULL), &(OrrHlaMessage){values}));
    leave_real(&real);
    assert_holds(expect(0, finish(recorder)).err, "the FOM does not decode 1 value.");
    assert_string_equal(query("first", "SELECT class, value ->> '$.SpatialStatic.WorldLocation.X', "
                                       "value ->> '$.SpatialStatic.WorldLocation.Z' FROM latest "
                                       "WHERE attribute = 'Spatial'"),
                        "Aircraft|6378137.0|-2.5;");
    assert_string_equal(query("first", "SELECT value FROM latest WHERE attribute LIKE 'Force%'"),
                        "Opposing;");
    assert_string_equal(
        query("first", "SELECT value ->> 'CountryCode' FROM latest WHERE attribute = 'EntityType'"),
        "225;");
}

/* Sends each member of each class, and returns how many that were. */
static int send_every_class(const Real *real, const FomTree *tree) {
    OrrHla *hla = real->sailor.hla;
    bool objects = tree == &real->fom->objects;
    int sent = 0;
    for (uint32_t number = 2; number <= tree->classes.count; number++) {
        const FomClass *class = fom_class(tree, number);
        if (fom_is_a(tree, number, fom_find_class(tree, "HLAmanager"))) continue;
        OrrHlaHandle handle =
            (objects ? orr_hla_object_class : orr_hla_interaction_class)(hla, class->name);
        OrrHlaValue values[256];
        OrrHlaHandle set[COUNT_OF(values)];
        size_t count = class->members.count;
        assert_in_range(count, 0, COUNT_OF(values));
        for (size_t i = 0; i < count; i++) {
            const char *name = fom_member(tree, class->members.items[i])->name;
            set[i] = (objects ? orr_hla_attribute : orr_hla_parameter)(hla, handle, name);
            values[i] = (OrrHlaValue){set[i], bytes_of(name)};
        }
        OrrHlaMessage message = {{values, count}, bytes_of(class->leaf)};
        MUST(real->sailor,
             objects
                 ? orr_hla_publish(hla, handle, (OrrHlaSet){set, count}) &&
                       orr_hla_update(hla, orr_hla_register(hla, handle, NULL), &message)
                 : orr_hla_publish_interaction(hla, handle) && orr_hla_send(hla, handle, &message));
        sent += (int)count;
    }
    return sent;
}

static void record_and_replay(const char *pattern) {
    static const char faithful[] =
        "SELECT count(*) FROM contents JOIN members a USING (member) JOIN messages m USING "
        "(message) "
        "LEFT JOIN instances i USING (instance) JOIN classes c ON c.class = ifnull(m.class, "
        "i.class) "
        "WHERE CAST(bytes AS TEXT) = a.name AND CAST(tag AS TEXT) = c.name";
    Real real = join_real(pattern);
    Process recorder = start_recorder((Launch){0}, FIRST);
    char sent[16];
    snprintf(sent, sizeof sent, "%d;",
             send_every_class(&real, &real.fom->objects) +
                 send_every_class(&real, &real.fom->interactions));
    MUST(real.sailor, orr_hla_resign(real.sailor.hla, ORR_HLA_DELETE));
    expect(0, finish(recorder));
    assert_string_equal(query("first", faithful), sent);
    recorder = start_recorder((Launch){0}, SECOND);
    expect(0, ORRERY("federation", "replay", FIRST, RTI, "--speed", "max"));
    expect(0, finish(recorder));
    assert_string_equal(query("second", faithful), sent);
    leave_real(&real);
}

TEST(every_class_of_netn_and_rpr_goes_round) { record_and_replay(FOMS "netn-merged/*.xml"); }
TEST(every_class_of_netn_for_hla_4_goes_round) { record_and_replay(FOMS "netn-hla4/*.xml"); }
TEST(every_class_of_the_space_fom_goes_round) { record_and_replay(FOMS "spacefom/*.xml"); }
TEST(every_class_of_a_fed_file_goes_round) { record_and_replay(FOMS "hla13/Test.fed"); }

#define WITH_BOTH(test) cmocka_unit_test_setup_teardown(test, begin, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_BOTH(a_recording_has_everything_that_was_sent),
        WITH_BOTH(a_recorder_that_creates_the_federation_misses_nothing),
        WITH_BOTH(a_constrained_federate_gets_a_replay_in_the_order_of_time),
        WITH_BOTH(a_replay_keeps_its_pace_and_answers_those_who_come_late),
        WITH_BOTH(a_killed_recorder_leaves_what_it_had),
        WITH_BOTH(a_full_disk_ends_the_recording_and_keeps_it_sound),
        WITH_BOTH(a_lost_rti_ends_the_recording_and_is_named),
        WITH_BOTH(slips_are_explained),
        WITH_BOTH(rpr_values_are_decoded),
        WITH_BOTH(every_class_of_netn_and_rpr_goes_round),
        WITH_BOTH(every_class_of_netn_for_hla_4_goes_round),
        WITH_BOTH(every_class_of_the_space_fom_goes_round),
        WITH_BOTH(every_class_of_a_fed_file_goes_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
