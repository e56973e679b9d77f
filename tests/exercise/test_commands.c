/* `orrery run` in an exercise. Each sends to a socket of the test's, on a port that the system
 * chose. */
#include "../cli/support.h"
#include "drill.h"

#include <orrery/dis_tools.h>
#include <orrery/pilot.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CAPTURES SOURCE_DIR "/../shared/data/dis/captures/"
#define PATIENCE 60.0

#define CAR                                                                                        \
    CENTRE "until: 1 h\n"                                                                          \
           "dis: {heartbeat: 50 ms, platforms: {car: {type: '1:1', turret: true}}}\n"              \
           "entities:\n"                                                                           \
           "  car: {components: {m: {type: motion, speed: 20 m/s, route: [O, {place: O, east: 90 " \
           "km}]},\n"                                                                              \
           "                     r: {type: radar, range: 99 km, scan: 10 ms}}}\n"

static const char example[] = SOURCE_DIR "/examples/exercise/exercise.yaml";

/* A run, and the way to it. */
typedef struct Player {
    Process process;
    OrrDisLink *to;
} Player;

static OrrDisLink *open_ear(void) {
    OrrError error;
    OrrDisLink *ear = orr_dis_listener("127.0.0.1:0", &error);
    assert_non_null(ear);
    return ear;
}

static const char *address_setting(const OrrDisLink *ear) {
    static char text[96];
    snprintf(text, sizeof text, "--set=dis.address=%s",
             orr_dis_endpoint_text(orr_dis_listening_on(ear)).text);
    return text;
}

#define JOIN(ear, ...)                                                                             \
    join(WORDS("run", __VA_ARGS__, "--json", address_setting(ear), "--set=dis.listen=127.0.0.1:0"))

/* Processes that run side by side cannot share the files of their output. */
static void move_output(pid_t id, bool back) {
    static const char *const usual[] = {"../out", "../err"};
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        char own[32];
        snprintf(own, sizeof own, "%s-%d", usual[i], id);
        assert_int_equal(back ? rename(own, usual[i]) : rename(usual[i], own), 0);
    }
}

static Player join(const char *const *words) {
    Player player = {start((Launch){0}, words)};
    await(&player.process, "listening on 127.0.0.1:");
    char address[32] = "";
    assert_int_equal(
        sscanf(strstr(player.process.err, "listening on"), "listening on %31[0-9.:]", address), 1);
    OrrError error;
    player.to = orr_dis_sender(address, &error);
    assert_non_null(player.to);
    move_output(player.process.id, false);
    return player;
}

static void tell(const Player *player, OrrDisPdu pdu) {
    OrrError error;
    assert_true(orr_dis_send(player->to, &pdu, &error));
}

static Process leave(const Player *player, int status) {
    orr_dis_close(player->to);
    move_output(player->process.id, true);
    return expect(status, finish(player->process));
}

static const OrrDisPdu *hear(OrrDisLink *ear) {
    const OrrDisPdu *pdu = orr_dis_receive(ear, PATIENCE);
    assert_non_null(pdu);
    return pdu;
}

static OrrDisPdu hear_state(OrrDisLink *ear, uint32_t mask, uint32_t bits) {
    const OrrDisPdu *pdu = hear(ear);
    while (pdu->type != ORR_DIS_ENTITY_STATE || (pdu->entity_state.appearance & mask) != bits)
        pdu = hear(ear);
    return *pdu;
}

/* Gives the order, and returns the response of its acknowledgement. */
static int command(OrrDisLink *ear, const Player *player, OrrDisPdu order) {
    tell(player, order);
    const OrrDisPdu *pdu = hear(ear);
    while (!orr_dis_answers(pdu, &order)) pdu = hear(ear);
    return pdu->acknowledge.response;
}

static const OrrDisId everybody = {ORR_DIS_ALL, ORR_DIS_ALL, ORR_DIS_ALL};

static double metric(Process process, const char *name) { return mean_of(json_of(process), name); }

static double distance(OrrVector first, OrrVector second) {
    return orr_length(orr_minus(first, second));
}

TEST(start_and_stop_are_obeyed_and_acknowledged) {
    OrrDisSimulation manager = {9, 9};
    OrrDisLink *ear = open_ear();
    save("car.yaml", CAR);
    Player car = JOIN(ear, "car.yaml", "--set=dis.wait_for_start=true", "--out=first");
    OrrDisPdu waiting = hear_state(ear, ORR_DIS_FROZEN, ORR_DIS_FROZEN);
    assert_int_equal(waiting.entity_state.parameter_count, 2);
    assert_int_equal(waiting.entity_state.parameters[1].articulation.type, 4429);
    assert_true(distance(waiting.entity_state.location, around_centre(0, 0, 0)) < 0.01);

    OrrDisPdu order = orr_dis_start(&manager, (OrrDisId){1, 1, 1}, 0, orr_dis_now());
    assert_int_equal(command(ear, &car, order), 2);
    tell(&car, orr_dis_start(&manager, (OrrDisId){1, 2}, 0, orr_dis_now()));
    tell(&car, state_pdu(1, 0, around_centre(0, 500, 0), (OrrVector){0}));
    tell(&car, detonation_pdu(around_centre(0, 0, 0), (OrrDisId){1, 1, 1}, ORR_DIS_ENTITY_IMPACT));
    for (int i = 0; i < 3; i++)
        assert_true(hear_state(ear, 0, 0).entity_state.appearance & ORR_DIS_FROZEN);

    double later = orr_dis_now() + 0.2;
    assert_int_equal(command(ear, &car, orr_dis_start(&manager, everybody, 0, later)), 1);
    OrrDisPdu moving = hear_state(ear, ORR_DIS_FROZEN, 0);
    assert_true(orr_dis_now() >= later);
    assert_true(orr_dis_elapsed(waiting.timestamp, moving.timestamp) > 0);
    while (distance(moving.entity_state.location, around_centre(0, 0, 0)) < 10)
        moving = hear_state(ear, ORR_DIS_FROZEN, 0);

    order = orr_dis_stop(&manager, (OrrDisId){1, 1}, ORR_DIS_RECESS, orr_dis_now());
    order.stop_freeze.frozen_behaviour = 2;
    assert_int_equal(command(ear, &car, order), 1);
    OrrVector stopped = hear_state(ear, ORR_DIS_FROZEN, ORR_DIS_FROZEN).entity_state.location;
    assert_true(distance(hear_state(ear, 0, 0).entity_state.location, stopped) == 0);

    order = orr_dis_request(&manager, ORR_DIS_STOP_FREEZE_R, everybody, orr_dis_now());
    order.stop_freeze_r.reason = ORR_DIS_TERMINATION;
    assert_int_equal(command(ear, &car, order), 1);
    OrrDisPdu last = hear_state(ear, ORR_DIS_DEACTIVATED, ORR_DIS_DEACTIVATED);
    assert_true(distance(last.entity_state.location, stopped) < 0.01);
    Process run = leave(&car, 0);
    assert_holds(run.err, "Paced at 1 times");
    assert_true(metric(run, "car.r.detections") > 0);
    assert_exact(metric(run, "car.platform.hits"), 0);
    assert_exact(metric(run, "dis.dis.orders"), 4);

    Process again = expect(0, ORRERY("run", "car.yaml", "--json", "--replay=first"));
    assert_string_equal(digest_of(again), digest_of(run));
    assert_null(strstr(again.err, "sending to"));
    orr_dis_close(ear);
}

#define DUELLIST(side, application, east)                                                          \
    CENTRE "until: 10 h\n"                                                                         \
           "dis: {application: " application ", wait_for_start: true, bundle: 1400,\n"             \
           "      platforms: {site: '1:1', missile: '2:2'}}\n"                                     \
           "entities:\n"                                                                           \
           "  site: {components: {h: {type: platform, side: " side ", endurance: 3},\n"            \
           "    m: {type: motion, from: {place: O, east: " east "}}, t: {type: tracker},\n"        \
           "    r: {type: radar, range: 9 km, scan: 1 s, sees: Site},\n"                           \
           "    w: {type: weapon, fires: missile.f, rounds: 1, range: 9 km},\n"                    \
           "    c: {type: commander, rules: [{sees: hostile, do: fire}]}}}\n"                      \
           "  missile: {template: true, components: {f: {type: munition, speed: 1 km/s,\n"         \
           "    seeker: 2 km, seeks: Site, radius: 5 m}}}\n"                                       \
           "classes: {Site: ENTITY}\n"

/* The test is their network, and like a broadcast it also gives each its own PDUs. */
TEST(two_scenarios_see_and_shoot_each_other) {
    OrrDisSimulation manager = {9, 9};
    OrrDisLink *ear = open_ear();
    save("blue.yaml", DUELLIST("blue", "1", "0"));
    save("red.yaml", DUELLIST("red", "2", "4 km"));
    const char *sorts = "--set=dis.outside=[{type: 1, class: Site}]";
    Player players[] = {
        JOIN(ear, "blue.yaml", sorts, "--speed=20", "--out=blue"),
        JOIN(ear, "red.yaml", sorts, "--speed=20", "--out=red", "--sync=time-warp", "--workers=2")};
    for (int i = 0; i < 2; i++)
        assert_int_equal(command(ear, &players[i], orr_dis_start(&manager, everybody, 0, 0)), 1);
    for (int damaged = 0; damaged != 3;) {
        const OrrDisPdu *pdu = hear(ear);
        for (int i = 0; i < 2; i++) tell(&players[i], *pdu);
        if (pdu->type == ORR_DIS_ENTITY_STATE && pdu->entity_state.appearance & ORR_DIS_DAMAGE)
            damaged |= pdu->entity_state.entity.application;
    }
    for (int i = 0; i < 2; i++) {
        tell(&players[i], orr_dis_stop(&manager, everybody, ORR_DIS_TERMINATION, 0));
        Process run = leave(&players[i], 0);
        assert_exact(metric(run, "site.h.hits"), 1);
        assert_exact(metric(run, "dis.dis.fires"), 1);
        assert_exact(metric(run, "dis.outside.arrived"), 2);
        assert_holds(run.err, "own site and application");
        Process again = ORRERY("run", i ? "red.yaml" : "blue.yaml", "--json", "--replay",
                               i ? "red" : "blue", "--sync", i ? "sequential" : "buckets");
        assert_string_equal(digest_of(expect(0, again)), digest_of(run));
    }
    orr_dis_close(ear);
}

TEST(an_interrupted_run_takes_its_entities_away) {
    OrrDisLink *ear = open_ear();
    save("car.yaml", CAR);
    Player car = JOIN(ear, "car.yaml", "--set=dis.timestamps=absolute");
    double earliest = orr_dis_now() - PATIENCE;
    uint32_t stamp = hear_state(ear, 0, 0).timestamp;
    assert_true(stamp & 1);
    assert_true(orr_dis_elapsed(orr_dis_timestamp(earliest, true), stamp) > 0);
    assert_true(orr_dis_elapsed(stamp, orr_dis_timestamp(orr_dis_now(), true)) >= 0);
    kill(car.process.id, SIGINT);
    hear_state(ear, ORR_DIS_DEACTIVATED, ORR_DIS_DEACTIVATED);
    leave(&car, 130);
    orr_dis_close(ear);
}

static void save_when_paused(void *file, OrrPilot *pilot, const OrrVoyage *voyage) {
    (void)voyage;
    OrrError error;
    if (!orr_pilot_status(pilot).paused || ftell(file) > 0) return;
    assert_true(orr_pilot_save(pilot, file, &error));
    orr_pilot_stop(pilot);
}

static void save_run(const char *path, double seconds, FILE *file) {
    OrrError error;
    OrrScenario *scenario = orr_scenario_load(path, NULL, &error);
    OrrStudy *study = orr_study_from_scenario(scenario, &error);
    OrrPilot *pilot = orr_pilot_create(&(OrrPilotOptions){0}, &error);
    assert_true(orr_pilot_add_peer(pilot, &(OrrPeer){file, .turn = save_when_paused}, &error));
    assert_true(orr_pilot_pause_at(pilot, seconds));
    orr_study_result_destroy(
        orr_study_run(study, &(OrrStudyOptions){.steering = orr_pilot_steering(pilot)}, &error));
    orr_pilot_destroy(pilot);
    orr_study_destroy(study);
    orr_scenario_destroy(scenario);
    assert_int_equal(fclose(file), 0);
}

TEST(a_saved_run_joins_where_it_was_saved) {
    OrrDisLink *ear = open_ear();
    save("car.yaml", CAR);
    save_run("car.yaml", 100, fopen("saved.jsonl", "w"));
    Player car = JOIN(ear, "car.yaml", "--replay=saved.jsonl");
    assert_near(distance(hear_state(ear, 0, 0).entity_state.location, around_centre(0, 0, 0)), 2000,
                1);
    tell(&car, orr_dis_stop(&(OrrDisSimulation){9, 9}, everybody, ORR_DIS_TERMINATION, 0));
    assert_holds(leave(&car, 0).err, "Paced at 1 times");
    orr_dis_close(ear);
}

TEST(checks_studies_and_offline_runs_send_nothing) {
    OrrDisLink *ear = open_ear();
    const char *to = address_setting(ear);
    const char *deaf = "--set=dis.listen=none";
    expect(0, ORRERY("check", example, to, deaf));
    assert_holds(expect(0, ORRERY("run", example, "--json", to, deaf, "--replications=2")).err,
                 "stays off the network");
    Process offline =
        expect(0, ORRERY("run", example, "--json", to, deaf, "--offline", "--dis-out=all.pcap"));
    assert_null(orr_dis_receive_packet(ear, 0));
    assert_holds(
        expect(2, ORRERY("run", example, "--json", to, deaf, "--offline", "--dis-out=all.pcap"))
            .err,
        "--replace");

    /* What goes on the network is what the capture holds, but for the timestamps. */
    Process online = expect(0, ORRERY("run", example, "--json", to, deaf, "--speed=max"));
    assert_string_equal(digest_of(online), digest_of(offline));
    OrrError error;
    OrrDisCapture *capture = orr_dis_capture_open("all.pcap", 0, &error);
    size_t count = 0;
    for (const OrrDisPacket *kept = NULL; (kept = orr_dis_capture_next(capture, &error)); count++) {
        const OrrDisPacket *heard = orr_dis_receive_packet(ear, PATIENCE);
        assert_int_equal(heard->size, kept->size);
        assert_memory_equal(heard->bytes, kept->bytes, 4);
        assert_memory_equal(heard->bytes + 8, kept->bytes + 8, kept->size - 8);
    }
    assert_true(count > 100);
    orr_dis_capture_close(capture);
    orr_dis_close(ear);
}

TEST(a_federation_replaces_its_capture_when_told_to) {
    save("s.yaml", CENTRE "until: 1 s\ndis: {platforms: {ship: {type: '1:3'}}}\n"
                          "entities: {ship: {components: {m: {type: motion, from: O}}}}\n");
    save("own.pcap", "earlier");
    expect(0, ORRERY("federation", "run", "s.yaml", "--json", "--offline", "--dis-out=own.pcap",
                     "--replace"));
    assert_holds(expect(0, ORRERY("dis", "decode", "own.pcap")).out, "Entity State");
}

TEST(what_cannot_work_is_refused_before_the_run) {
    OrrDisLink *ear = open_ear();
    char taken[96];
    snprintf(taken, sizeof taken, "--set=dis.listen=%s",
             orr_dis_endpoint_text(orr_dis_listening_on(ear)).text);
    assert_holds(expect(2, ORRERY("run", example, address_setting(ear), taken)).err,
                 "cannot listen");
    assert_holds(expect(2, ORRERY("run", example, "--set=dis.address=127.0.0.1:99999")).err,
                 "exercise.yaml:12:3: dis.address");
    assert_holds(expect(2, ORRERY("run", example, "--dis-in=none.pcap", "--dis-out=out.pcap")).err,
                 "none.pcap");
    assert_holds(
        expect(2, ORRERY("run", example, "--offline", "--set=aircraft.pylon.rounds=66000")).err,
        "dis.applications");
    save("endless.yaml", CENTRE "dis:\ncomponents: {m: {type: motion, from: O}}\n");
    assert_holds(expect(2, ORRERY("run", "endless.yaml", "--offline")).err, "give `until`");
    save("shop.yaml", SHOP);
    assert_holds(expect(2, ORRERY("run", "shop.yaml", "--dis-out=out.pcap")).err,
                 "add the key `dis`");
    assert_null(strstr(listing("."), "pcap"));
    orr_dis_close(ear);
}

/* A radar high above the first entity of a capture. */
static Process sense(const char *name) {
    char path[512];
    snprintf(path, sizeof path, CAPTURES "%s", name);
    OrrError error;
    OrrDisCapture *capture = orr_dis_capture_open(path, 0, &error);
    OrrDisSingle single = {0};
    while (single.pdu.type != ORR_DIS_ENTITY_STATE) {
        const OrrDisPacket *packet = orr_dis_capture_next(capture, &error);
        if (!orr_dis_decode_first(&single, packet->bytes, packet->size)) single.pdu.type = 0;
    }
    orr_dis_capture_close(capture);
    OrrGeodetic place = orr_geodetic(single.pdu.entity_state.location);
    char text[1024];
    snprintf(
        text, sizeof text,
        "until: 65 s\ndis: {platforms: {eye: '1:2'}}\nentities:\n  eye: {components: {\n"
        "    m: {type: motion, from: {latitude: %f, longitude: %f, altitude: 6 km}},\n"
        "    r: {type: radar, range: 30 km, scan: 1 s, horizon: false}, t: {type: tracker}}}\n",
        place.latitude / ORR_DEGREE, place.longitude / ORR_DEGREE);
    save("eye.yaml", text);
    return expect(0,
                  ORRERY("run", "eye.yaml", "--json", "--dis-in", path, "--out=seen", "--replace"));
}

TEST(real_captures_are_sensed_by_a_radar) {
    if (access(CAPTURES, F_OK) != 0) {
        print_message("skipped: %s is absent\n", CAPTURES);
        skip();
    }
    static const char *const drives[] = {"vrforces-v7-blocks-b.pcap", "vrforces-v7-one-block.pcap",
                                         "vrforces-v7-patrol.pcap", "vrforces-v7-straight.pcap",
                                         "vrforces-v7-turn-a.pcap"};
    for (size_t i = 0; i < COUNT_OF(drives); i++) {
        Process run = sense(drives[i]);
        assert_exact(metric(run, "dis.outside.arrived"), 1);
        assert_exact(metric(run, "eye.t.started"), 1);
        assert_true(metric(run, "eye.r.detections") >= 50);
    }
    Process run = sense("vrforces3-v5-convoy.pcap");
    assert_exact(metric(run, "dis.outside.arrived"), 22);
    /* The capture's times are whole seconds, and one missile comes and goes within one. */
    assert_exact(metric(run, "eye.proxies.discoveries"), 21);
    assert_true(metric(run, "eye.r.detections") >= 7 * 55);
    assert_string_equal(
        query("seen",
              "SELECT count(DISTINCT object) FROM objects WHERE object LIKE 'dis:1:3001:%'"),
        "22;");
    Process again = expect(0, ORRERY("run", "eye.yaml", "--json", "--replay=seen"));
    assert_string_equal(digest_of(again), digest_of(run));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(start_and_stop_are_obeyed_and_acknowledged),
        IN_FOLDER(two_scenarios_see_and_shoot_each_other),
        IN_FOLDER(an_interrupted_run_takes_its_entities_away),
        IN_FOLDER(a_saved_run_joins_where_it_was_saved),
        IN_FOLDER(checks_studies_and_offline_runs_send_nothing),
        IN_FOLDER(a_federation_replaces_its_capture_when_told_to),
        IN_FOLDER(what_cannot_work_is_refused_before_the_run),
        IN_FOLDER(real_captures_are_sensed_by_a_radar),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
