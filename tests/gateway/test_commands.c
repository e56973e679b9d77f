/* `orrery gateway`, as a user runs it. */
#include "../cli/support.h"

#include <orrery/dis_tools.h>
#include <orrery/rti.h>

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define CONVOY SOURCE_DIR "/../shared/data/dis/captures/vrforces3-v5-convoy.pcap"

enum { PATIENCE = 60 };

static OrrError error;

static OrrRti *start_rti(void) {
    OrrRti *rti = orr_rti_start(&(OrrRtiOptions){.listen = "127.0.0.1:0"}, &error);
    assert_non_null(rti);
    return rti;
}

static OrrDisText await_address(Process *gateway) {
    await(gateway, "carrying exercise");
    OrrDisText address = {0};
    assert_int_equal(
        sscanf(strstr(gateway->err, "carrying"), "carrying exercise %*s on %63s", address.text), 1);
    return address;
}

static OrrDisText address_of(const OrrDisLink *link) {
    return orr_dis_endpoint_text(orr_dis_listening_on(link));
}

static Process start_gateway(const OrrRti *rti, const OrrDisLink *ears, const char *option) {
    return start((Launch){0},
                 WORDS("gateway", "--listen", "127.0.0.1:0", "--to", address_of(ears).text, "--rti",
                       orr_rti_address(rti, 0), option));
}

static const json_t *row_of(const json_t *rows, int type) {
    size_t i = 0;
    while (i < json_array_size(rows) &&
           json_integer_value(AT(json_array_get(rows, i), "type")) != type)
        i++;
    return json_array_get(rows, i);
}

TEST(the_convoy_is_replayed_through_two_gateways) {
    if (access(CONVOY, R_OK) != 0) skip();
    OrrRti *rti = start_rti();
    OrrDisLink *ears = orr_dis_listener("127.0.0.1:0", &error);
    OrrDisLink *unheard = orr_dis_listener("127.0.0.1:0", &error);
    Process far = start_gateway(rti, ears, NULL);
    await_address(&far);
    /* The second gateway gets files of its own for its output. */
    assert_true(unlink("../out") == 0 && unlink("../err") == 0);
    Process near = start_gateway(rti, unheard, "--json");
    OrrDisText address = await_address(&near);
    OrrDisJob job = {CONVOY, .link.send_to = address.text, .speed = 200};
    assert_true(orr_dis_replay(&job, &(OrrDisTotals){0}, &error));
    OrrDisLink *mouth = orr_dis_sender(address.text, &error);
    assert_true(orr_dis_send(mouth, &(OrrDisPdu){7, 1, ORR_DIS_CREATE_ENTITY}, &error));

    int heard[256] = {0};
    bool seen[256] = {0};
    int entities = 0;
    while (!heard[ORR_DIS_CREATE_ENTITY]) {
        const OrrDisPdu *pdu = orr_dis_receive(ears, PATIENCE);
        assert_non_null(pdu);
        heard[pdu->type]++;
        if (pdu->type != ORR_DIS_ENTITY_STATE) continue;
        entities += !seen[pdu->entity_state.entity.entity];
        seen[pdu->entity_state.entity.entity] = true;
    }
    assert_true(entities == 22 && heard[2] == 15 && heard[3] == 13 && heard[20] == 193);
    kill(near.id, SIGINT);
    const json_t *rows = AT(json_of(expect(0, finish(near))), "out");
    assert_int_equal(json_integer_value(AT(row_of(rows, 1), "carried")), 462);
    assert_int_equal(json_integer_value(AT(row_of(rows, 41), "unmapped")), 76);
    kill(far.id, SIGTERM);
    expect(0, finish(far));
    orr_dis_close(mouth);
    orr_dis_close(unheard);
    orr_dis_close(ears);
    orr_rti_stop(rti);
}

TEST(a_lost_rti_ends_it_with_a_message_and_its_counts) {
    OrrRti *rti = start_rti();
    OrrDisLink *ears = orr_dis_listener("127.0.0.1:0", &error);
    Process gateway = start_gateway(rti, ears, NULL);
    await_address(&gateway);
    char words[100];
    snprintf(words, sizeof words, "the RTI at %s", orr_rti_address(rti, 0));
    orr_rti_stop(rti);
    gateway = expect(2, finish(gateway));
    assert_holds(gateway.err, words);
    assert_holds(gateway.out, "Out of DIS");
    orr_dis_close(ears);
}

#define REFUSES(words, ...)                                                                        \
    assert_holds(expect(2, ORRERY("gateway", "--listen", "127.0.0.1:0", __VA_ARGS__)).err, words)

/* Each is refused before anything is sent or connected to. */
TEST(slips_are_explained) {
    REFUSES("write FROM=TO", "--rewrite", "1:1:225");
    REFUSES("'1:300' is not an entity type", "--rewrite-back", "1:300=1");
    REFUSES("is not an entity type", "--entity-type", "tank");
    REFUSES("did you mean", "--type", "detonaton");
    REFUSES("did you mean 'out'", "--one-way", "outt");
    REFUSES("from 5 to 7", "--dis-version", "4");
    REFUSES("cannot be 0", "--heartbeat", "0s");
    REFUSES("no address", "--far-version", "6");
    REFUSES("either DIS or a federation", "--far-listen", "127.0.0.1:0", "--reconnect");
    REFUSES("absent.xml", "absent.xml");
    save("other.xml", "<objectModel><objects><objectClass><name>HLAobjectRoot</name></objectClass>"
                      "</objects></objectModel>");
    REFUSES("no class of the RPR FOM", "other.xml");
    save("old.xml",
         "<objectModel><objects><objectClass><name>HLAobjectRoot</name><objectClass><name>"
         "BaseEntity</name><attribute><name>Spatial</name><dataType>SpatialStruct</dataType>"
         "</attribute></objectClass></objectClass></objects></objectModel>");
    REFUSES("BaseEntity.Spatial has the data type 'SpatialStruct'", "old.xml");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_convoy_is_replayed_through_two_gateways),
        IN_FOLDER(a_lost_rti_ends_it_with_a_message_and_its_counts),
        IN_FOLDER(slips_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
