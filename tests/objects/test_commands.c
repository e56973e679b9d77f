/* Objects and values in a federation, with a partner that uses only the public HLA client. */
#include "../cli/support.h"
#include "partner.h"

#include <orrery/geo.h>

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define RPR_FILE SOURCE_DIR "/../shared/data/foms/rpr2-whole/RPR_FOM_v2.0_1516-2010.xml"
#define AIRCRAFT "BaseEntity.PhysicalEntity.Platform.Aircraft"
#define VESSEL "BaseEntity.PhysicalEntity.Platform.SurfaceVessel"
#define RTI "--rti", orr_rti_address(rti, 0)

static const char airspace[] = SOURCE_DIR "/examples/airspace/airspace.yaml";
static const char intruders[] = SOURCE_DIR "/examples/airspace/traffic.yaml";

static int begin(void **state) {
    rti = orr_rti_start(&(OrrRtiOptions){.listen = "127.0.0.1:0"}, &(OrrError){0});
    return !rti || enter_folder(state);
}

static int end(void **state) {
    orr_hla_disconnect(hla, NULL);
    orr_encoder_free(encoder);
    orr_fom_free(fom);
    hla = NULL;
    encoder = NULL;
    fom = NULL;
    orr_rti_stop(rti);
    return leave_folder(state);
}

static double metric(Process process, const char *name) { return mean_of(json_of(process), name); }

static void assert_close(double value, double expected, double tolerance) {
    if (!(fabs(value - expected) <= tolerance)) fail_msg("%.9g is not %.9g", value, expected);
}

/* The RPR FOM */

static void fly(const Kind *kind, OrrHlaHandle jet, OrrVector place, OrrVector velocity,
                double time) {
    char json[512];
    snprintf(
        json, sizeof json,
        "{\"DeadReckoningAlgorithm\": \"DRM_FPW\", \"SpatialFPW\": {\"WorldLocation\": {\"X\": "
        "%.17g, "
        "\"Y\": %.17g, \"Z\": %.17g}, \"IsFrozen\": 0, \"Orientation\": {\"Psi\": 0, \"Theta\": 0, "
        "\"Phi\": 0}, \"VelocityVector\": {\"XVelocity\": %g, \"YVelocity\": %g, \"ZVelocity\": "
        "%g}}}",
        place.x, place.y, place.z, velocity.x, velocity.y, velocity.z);
    update(kind, jet, "Spatial", json, time);
}

static OrrKinematics read_spatial(const char *text) {
    OrrKinematics state;
    json_t *json = json_loads(text, 0, NULL);
    assert_int_equal(json_unpack(json, "{s{s{sfsfsf}s{sfsfsf}}}", "SpatialFPW", "WorldLocation",
                                 "X", &state.position.x, "Y", &state.position.y, "Z",
                                 &state.position.z, "VelocityVector", "XVelocity",
                                 &state.velocity.x, "YVelocity", &state.velocity.y, "ZVelocity",
                                 &state.velocity.z),
                     0);
    json_decref(json);
    return state;
}

/* On a circle of 20 km at 150 m/s, going straight on is off by 1 m after 1.33 s. */
static void follow_patrol(const Kind *kind) {
    assert_string_equal(next_of(ORR_HLA_DISCOVER).text, "patrol");
    OrrHlaCallback callback = next_of(ORR_HLA_REFLECT);
    assert_string_equal(decoded(kind, &callback, "ForceIdentifier"), "\"Friendly\"");
    assert_holds(decoded(kind, &callback, "EntityType"), "\"Domain\":2,\"CountryCode\":224,");
    assert_holds(decoded(kind, &callback, "Marking"), "\"ASCII\",\"MarkingData\":\"706174726f6c00");
    assert_holds(decoded(kind, &callback, "EntityIdentifier"),
                 "\"ApplicationID\":1},\"EntityNumber\":1}");
    OrrKinematics last = read_spatial(decoded(kind, &callback, "Spatial"));
    int count = 1;
    for (double time = (double)callback.time; (callback = next()).kind == ORR_HLA_REFLECT;
         count++) {
        assert_int_equal(callback.received_order, ORR_HLA_TIMESTAMP_ORDER);
        OrrKinematics state = read_spatial(decoded(kind, &callback, "Spatial"));
        OrrVector reckoned =
            orr_plus(last.position, orr_times(last.velocity, (double)callback.time - time));
        assert_close(orr_length(orr_minus(reckoned, state.position)), 0.995, 0.005);
        assert_close(orr_length(state.velocity), 150, 1e-3);
        last = state;
        time = (double)callback.time;
    }
    assert_in_range(count, 224, 226);
}

TEST(a_radar_tracks_an_aircraft_of_the_rpr_fom_and_a_replay_repeats_it) {
    if (access(RPR_FILE, R_OK) != 0) {
        print_message("skipped: the shared object models are absent\n");
        skip();
    }
    join("Airspace", RPR_FILE);
    Kind kind = declare(AIRCRAFT, WORDS("Spatial", "ForceIdentifier", "EntityType", "Marking",
                                        "EntityIdentifier", "HLAprivilegeToDeleteObject"));
    Process run = start((Launch){0}, WORDS("run", airspace, RTI, "--json", "--out", "first"));
    await_others("Airspace", 1);

    /* It is in range from 60 s until it is removed at 240 s. */
    OrrHlaHandle jet = orr_hla_register(hla, kind.handle, NULL);
    OrrLocalFrame station = orr_east_north_up((OrrGeodetic){M_PI / 3});
    update(&kind, jet, "ForceIdentifier", "\"Opposing\"", 0);
    fly(&kind, jet, orr_from_local(&station, (OrrVector){80e3, 0, 9e3}), (OrrVector){0, -200, 0},
        60);
    MUST(orr_hla_update(
        hla, jet, &(OrrHlaMessage){ORR_HLA_VALUES({attribute(&kind, "Spatial"), {"junk", 4}})}));
    MUST(orr_hla_delete(hla, jet, &(OrrHlaMessage){.timed = true, .time = 240}));
    MUST(orr_hla_advance(hla, ORR_HLA_TO_TIME, 400));
    follow_patrol(&kind);
    run = expect(0, finish(run));
    assert_close(metric(run, "station.radar.in_range"), 1 + 180.0 / 300, 0.003);
    assert_close(metric(run, "station.radar.detections"), 60 + 36, 2);
    assert_close(metric(run, "station.tracker.started"), 2, 0);
    assert_close(metric(run, "station.tracker.position_error"), 0, 200);
    assert_close(metric(run, "hla.hla.rejected"), 1, 0);
    assert_string_equal(query("first", "SELECT DISTINCT side FROM objects WHERE object = 'hla:1'"),
                        "red;");

    assert_string_not_equal(digest_of(expect(0, ORRERY("run", airspace, "--json"))),
                            digest_of(run));
    Process replay = ORRERY("run", airspace, "--json", "--replay", "first", "--workers", "2",
                            "--sync", "time-warp");
    assert_string_equal(digest_of(expect(0, replay)), digest_of(run));
}

TEST(the_example_s_two_scenarios_meet_without_any_fom_file) {
    expect(0, ORRERY("fom", "export", airspace, "--out", "fom"));
    join("Airspace", "fom/FOM.xml");
    save("traffic.json", "");
    Process traffic =
        start((Launch){.output = "traffic.json"}, WORDS("run", intruders, RTI, "--json"));
    await_others("Airspace", 1);
    Process run = start((Launch){0}, WORDS("run", airspace, RTI, "--json"));
    await_others("Airspace", 2);
    MUST(orr_hla_resign(hla, ORR_HLA_DELETE));
    expect(0, finish(traffic));
    run = expect(0, finish(run));
    assert_close(metric(run, "hla.outside.arrived"), 3, 0);
    assert_close(metric(run, "station.radar.in_range"), 4, 0.02);
    assert_close(metric(run, "hla.hla.rejected"), 0, 0);
}

#define DUEL(side, east, rounds)                                                                   \
    "name: " side "\nfederation: {name: Duel}\n"                                                   \
    "until: 1 min\nclasses: {Ship: ENTITY, Round: ENTITY}\n"                                       \
    "places: {O: {latitude: 0 deg, longitude: 0 deg}}\n"                                           \
    "hla:\n  detonations: [{type: '2:6:225', radius: 0, damage: 0.5}]\n  objects:\n"               \
    "    Ship: {as: SurfaceVessel, attributes: {side: {is: ForceIdentifier, values: {blue: "       \
    "Friendly, red: Opposing}}},\n"                                                                \
    "      turret: true, parts: [{type: 3073, value: 1}], emitters: {radar: {frequency: 9 "        \
    "GHz}}}\n"                                                                                     \
    "    Round: {as: Munition, share: publish, constants: {EntityType: 2.6.225.1}}\n"              \
    "entities:\n  " side ":\n    components:\n"                                                    \
    "      hull: {type: platform, class: Ship, side: " side ", wreck: 1 h}\n"                      \
    "      helm: {type: motion, from: {place: O, east: " east "}}\n"                               \
    "      radar: {type: radar, range: 20 km, scan: 1 s, sees: Ship}\n"                            \
    "      tracker: {type: tracker}\n"                                                             \
    "      gun: {type: weapon, fires: round.fly, rounds: " rounds ", range: 9 km}\n"               \
    "      crew: {type: commander, rules: [{sees: hostile, do: fire}]}\n"                          \
    "  round:\n    template: true\n    components:\n"                                              \
    "      body: {type: platform, class: Round}\n"                                                 \
    "      fly: {type: munition, speed: 800 m/s, seeker: 5 km, seeks: Ship}\n"

static const char *parameter_text(const char *class_name, const OrrHlaCallback *callback,
                                  const char *name) {
    OrrBytes bytes =
        orr_hla_value(callback->values, orr_hla_parameter(hla, callback->interaction_class, name));
    const char *type = orr_fom_parameter_type(fom, class_name, name);
    const char *text = orr_decode_json(encoder, type, bytes, &(OrrError){0});
    assert_non_null(text);
    return text;
}

static OrrHlaCallback assert_shot(const char *class_name) {
    OrrHlaCallback shot = next_of(ORR_HLA_INTERACTION);
    assert_int_equal(shot.interaction_class, orr_hla_interaction_class(hla, class_name));
    assert_string_equal(parameter_text(class_name, &shot, "FiringObjectIdentifier"), "\"blue\"");
    assert_string_equal(parameter_text(class_name, &shot, "TargetObjectIdentifier"), "\"red\"");
    assert_holds(parameter_text(class_name, &shot, "MunitionObjectIdentifier"), "round[");
    assert_holds(parameter_text(class_name, &shot, "EventIdentifier"), "\"blue\"");
    assert_holds(parameter_text(class_name, &shot, "MunitionType"), "6,\"CountryCode\":225,");
    return shot;
}

/* Each hit takes half, and the shooter goes on until the owner reports a wreck. */
TEST(shots_cross_as_interactions_and_the_owner_takes_the_damage) {
    save("blue.yaml", DUEL("blue", "0", "5"));
    save("red.yaml", DUEL("red", "4 km", "0"));
    expect(0, ORRERY("fom", "export", "blue.yaml"));
    bool has_rpr = access(RPR_FILE, R_OK) == 0;
    join("Duel", has_rpr ? RPR_FILE : "fom/FOM.xml");
    OrrHlaHandle detonation = orr_hla_interaction_class(hla, "MunitionDetonation");
    MUST(orr_hla_subscribe_interaction(hla, orr_hla_interaction_class(hla, "WeaponFire"), NULL) &&
         orr_hla_subscribe_interaction(hla, detonation, NULL) &&
         orr_hla_publish_interaction(hla, detonation));
    save("blue.json", "");
    Process blue = start((Launch){.output = "blue.json"}, WORDS("run", "blue.yaml", RTI, "--json"));
    await_others("Duel", 1);
    Process red = start((Launch){0}, WORDS("run", "red.yaml", RTI, "--json", "--out", "red"));
    await_others("Duel", 2);
    OrrHlaValue junk = {orr_hla_parameter(hla, detonation, "DetonationLocation"), {"junk", 4}};
    MUST(orr_hla_send(hla, detonation, &(OrrHlaMessage){{&junk, 1}}));
    MUST(orr_hla_advance(hla, ORR_HLA_TO_TIME, 100));
    double fired = (double)assert_shot("WeaponFire").time;
    OrrHlaCallback burst = assert_shot("MunitionDetonation");
    assert_close((double)burst.time - fired, 4000.0 / 800, 0.1);

    /* Only the real FOM has the enumerator's name. */
    assert_string_equal(parameter_text("MunitionDetonation", &burst, "DetonationResultCode"),
                        has_rpr ? "\"EntityImpact\"" : "1");
    expect(0, finish(blue));
    red = expect(0, finish(red));
    assert_close(metric(red, "hla.hla.fires"), 2, 0);
    assert_close(metric(red, "hla.hla.hits"), 2, 0);
    assert_close(metric(red, "hla.hla.rejected"), 1, 0);
    assert_close(metric(red, "red.hull.destroyed"), 1, 0);
    Process replay = ORRERY("run", "red.yaml", "--json", "--replay", "red", "--workers", "2",
                            "--sync", "time-warp");
    assert_string_equal(digest_of(expect(0, replay)), digest_of(red));
}

/* It asks for one save after another, so that the run's calls fall into them. The run aborts
 * one that begins as it leaves, and the answer is then refused. */
static void count_shots_between_saves(int wanted) {
    OrrHlaHandle fire = orr_hla_interaction_class(hla, "WeaponFire");
    int fires = 0;
    int saves = 0;
    MUST(orr_hla_request_save(hla, "theirs"));
    for (int shots = 0; shots < 2 * wanted;) {
        OrrHlaCallback callback = next();
        if (callback.kind == ORR_HLA_INITIATE_SAVE && orr_hla_begin_save(hla))
            orr_hla_end_save(hla, true);
        if (callback.kind == ORR_HLA_NOT_SAVED && ++saves < 300)
            MUST(orr_hla_request_save(hla, "theirs"));
        if (callback.kind != ORR_HLA_INTERACTION) continue;
        shots++;
        fires += callback.interaction_class == fire;
    }
    assert_int_equal(fires, wanted);
}

/* The buoy outlasts all rounds. */
#define PRACTICE                                                                                   \
    DUEL("blue", "0", "12")                                                                        \
    "  buoy: {components: {hull: {type: platform, class: Ship, side: red, endurance: 100},\n"      \
    "                      helm: {type: motion, from: {place: O, east: 800 m}}}}\n"

static void join_practice(const char *more) {
    char text[4096];
    snprintf(text, sizeof text, "%s%s", PRACTICE, more);
    save("blue.yaml", text);
    expect(0, ORRERY("fom", "export", "blue.yaml"));
    enter(access(RPR_FILE, R_OK) == 0 ? RPR_FILE : "fom/FOM.xml", (OrrHlaJoin){"Duel", "partner"});
}

static void outlast_saves(const char *const *words) {
    join_practice("");
    const char *const *heard = WORDS("WeaponFire", "MunitionDetonation");
    for (; *heard; heard++)
        MUST(orr_hla_subscribe_interaction(hla, orr_hla_interaction_class(hla, *heard), NULL));
    declare(VESSEL, WORDS("Spatial"));
    Process run = start((Launch){0}, words);
    next_of(ORR_HLA_DISCOVER);
    count_shots_between_saves(12);
    MUST(orr_hla_resign(hla, ORR_HLA_DELETE));
    expect(0, finish(run));
}

TEST(a_run_loses_nothing_to_another_s_saves) {
    outlast_saves(WORDS("run", "blue.yaml", RTI, "--until=5min"));
}

TEST(nor_does_a_paced_one) {
    outlast_saves(WORDS("run", "blue.yaml", RTI, "--until=5min", "--speed=2000"));
}

/* The next update that has the attribute. */
static const char *await_value(const Kind *kind, const char *name) {
    for (;;) {
        OrrHlaCallback callback = next_of(ORR_HLA_REFLECT);
        const char *json = decoded(kind, &callback, name);
        if (json) return json;
    }
}

static double part_value(const char *text, size_t index) {
    json_t *parts = json_loads(text, 0, NULL);
    assert_int_equal(json_array_size(parts), 3);
    const json_t *part = AT(json_array_get(parts, index), "ParameterValue", "ArticulatedParts");
    double value = json_number_value(AT(part, "Value"));
    json_decref(parts);
    return value;
}

/* The ship faces north, and the buoy lies east of it. */
TEST(a_turret_turns_to_its_shot) {
    join_practice("");
    Kind kind = declare(VESSEL, WORDS("ArticulatedParametersArray"));
    Process run = start((Launch){0}, WORDS("run", "blue.yaml", RTI));
    const char *parts = await_value(&kind, "ArticulatedParametersArray");
    assert_close(part_value(parts, 2), 1, 0);
    while (part_value(parts, 0) == 0) parts = await_value(&kind, "ArticulatedParametersArray");
    assert_close(part_value(parts, 0), M_PI / 2, 0.1);
    expect(0, finish(run));
}

TEST(a_radar_has_a_system_and_while_it_is_on_a_beam) {
    join_practice("schedule: [{at: 10 s, command: blue.hull.destroy}]\n");
    manage_time(0.001);
    Kind system =
        declare("EmbeddedSystem.EmitterSystem", WORDS("HostObjectIdentifier", "EntityIdentifier"));
    Kind beam =
        declare("EmitterBeam.RadarBeam", WORDS("EmitterSystemIdentifier", "EmissionFrequency"));
    Process run = start((Launch){0}, WORDS("run", "blue.yaml", RTI, "--until=2h"));
    await_others("Duel", 1);
    MUST(orr_hla_advance(hla, ORR_HLA_TO_TIME, 5));
    OrrHlaCallback callback = next_of(ORR_HLA_REFLECT);
    OrrHlaHandle carrier = callback.object;
    assert_string_equal(decoded(&system, &callback, "HostObjectIdentifier"), "\"blue\"");
    assert_holds(decoded(&system, &callback, "EntityIdentifier"), "\"SiteID\":1,");
    callback = next_of(ORR_HLA_REFLECT);
    OrrHlaHandle shone = callback.object;
    assert_close(strtod(decoded(&beam, &callback, "EmissionFrequency"), NULL), 9e9, 1e3);
    assert_holds(decoded(&beam, &callback, "EmitterSystemIdentifier"),
                 orr_hla_object_name(hla, carrier));
    next_of(ORR_HLA_GRANT);
    MUST(orr_hla_request_update(hla, shone, ORR_HLA_SET(attribute(&beam, "EmissionFrequency")),
                                ORR_HLA_NO_TAG));
    await_value(&beam, "EmissionFrequency");
    MUST(orr_hla_advance(hla, ORR_HLA_TO_TIME, 9000));
    callback = next_of(ORR_HLA_REMOVE);
    assert_int_equal(callback.object, shone);
    assert_close((double)callback.time, 10.1, 1e-9);
    callback = next_of(ORR_HLA_REMOVE);
    assert_int_equal(callback.object, carrier);
    assert_close((double)callback.time, 3610.2, 1e-9);
    expect(0, finish(run));
}

static void order(const char *class_name, int application, int reason) {
    json_t *parameters = json_pack("{s{s{sisi}si}si}", "ReceivingEntity", "FederateIdentifier",
                                   "SiteID", 1, "ApplicationID", application, "EntityNumber", 65535,
                                   "RequestIdentifier", application);
    if (reason) json_object_set_new(parameters, "Reason", json_integer(reason));
    send_json(class_name, parameters, 0);
}

TEST(a_paced_run_freezes_resumes_and_stops_as_it_is_told) {
    enum { RECESS = 1, TERMINATION = 2, ALL = 65535 };
    join_practice("");
    Kind kind = declare(VESSEL, WORDS("Spatial"));
    MUST(orr_hla_subscribe_interaction(hla, orr_hla_interaction_class(hla, "Acknowledge"), NULL));
    Process run = start((Launch){0}, WORDS("run", "blue.yaml", RTI, "--realtime", "--until=1d"));
    await_value(&kind, "Spatial");
    order("StopFreeze", 7, TERMINATION);
    order("StopFreeze", 1, RECESS);
    OrrHlaCallback answer = next_of(ORR_HLA_INTERACTION);
    assert_string_equal(parameter_text("Acknowledge", &answer, "RequestIdentifier"), "1");
    while (!strstr(await_value(&kind, "Spatial"), "\"IsFrozen\":\"True")) continue;
    order("StartResume", ALL, 0);
    while (!strstr(await_value(&kind, "Spatial"), "\"IsFrozen\":\"False")) continue;
    order("StopFreeze.StopFreezeR", ALL, TERMINATION);
    expect(0, finish(run));
}

/* The scenario's own classes */

#define HARBOUR(type)                                                                              \
    "name: Harbour\nuntil: 1 min\nmodels: ['" SOURCE_DIR "/tests/objects/models/cargo.c']\n"       \
    "classes:\n  Box: {attributes: {mass: {kind: number, unit: kg}, label: text}}\n"               \
    "  Vessel: {attributes: {afloat: logical, crew: integer, draught: number, flag: text}}\n"      \
    "  Ship:\n    is: Vessel\n"                                                                    \
    "    attributes: {bound: position, cargo: {kind: list, of: Box}, fuel: dynamic-number}\n"      \
    "entities: {Ariel: {components: {it: {type: " type "}}}}\n"
#define SHIP "OrreryObject.Vessel.Ship"
#define OUTPUT "SELECT group_concat(text, ' ') FROM output"

TEST(every_kind_of_attribute_goes_out_as_the_exported_fom_says) {
    save("ship.yaml", HARBOUR("ship") "hla: {objects: {Vessel: publish}}\n");
    expect(0, ORRERY("fom", "export", "ship.yaml", "--out", "fom"));
    expect(0, ORRERY("fom", "check", "fom/FOM.xml", "--som", "fom/SOM-Ariel.xml"));
    join("Harbour", "fom/FOM.xml");
    Kind kind = declare(SHIP, WORDS("afloat", "crew", "draught", "flag", "bound", "cargo", "fuel"));
    Process run = start((Launch){0}, WORDS("run", "ship.yaml", RTI, "--json"));
    await_others("Harbour", 1);
    MUST(orr_hla_advance(hla, ORR_HLA_TO_TIME, 15));
    OrrHlaCallback callback = next_of(ORR_HLA_DISCOVER);
    assert_string_equal(callback.text, "Ariel");
    OrrHlaHandle ship = callback.object;
    callback = next_of(ORR_HLA_REFLECT);
    assert_string_equal(decoded(&kind, &callback, "afloat"), "true");
    assert_string_equal(decoded(&kind, &callback, "crew"), "-9007199254740993");
    assert_string_equal(decoded(&kind, &callback, "draught"), "7.25");
    assert_string_equal(decoded(&kind, &callback, "flag"), "\"Åland\"");
    assert_string_equal(decoded(&kind, &callback, "bound"), "{\"x\":1.0,\"y\":2.0,\"z\":3.0}");
    assert_string_equal(decoded(&kind, &callback, "cargo"),
                        "[{\"OrreryIndex\":0,\"label\":\"tea\",\"mass\":300.0},"
                        "{\"OrreryIndex\":1,\"label\":\"salt\",\"mass\":400.0}]");
    assert_close(strtod(decoded(&kind, &callback, "fuel") + strlen("{\"value\":"), NULL),
                 100 - 2 * (double)callback.time, 1e-9);
    callback = next_of(ORR_HLA_REFLECT);
    assert_close((double)callback.time, 10.2, 1e-9);
    assert_int_equal(callback.values.count, 1);
    next_of(ORR_HLA_GRANT);

    MUST(orr_hla_request_update(hla, ship, ORR_HLA_SET(attribute(&kind, "flag")), ORR_HLA_NO_TAG));
    callback = next_of(ORR_HLA_REFLECT);
    assert_string_equal(decoded(&kind, &callback, "flag"), "\"Åland\"");
    MUST(orr_hla_advance(hla, ORR_HLA_TO_TIME, 100));
    callback = next_of(ORR_HLA_REFLECT);
    assert_close((double)callback.time, 20, 1e-8);
    assert_string_equal(decoded(&kind, &callback, "fuel"),
                        "{\"value\":60.0,\"rate\":0.0,\"acceleration\":0.0}");
    assert_close((double)next_of(ORR_HLA_REMOVE).time, 40.2, 1e-9);
    expect(0, finish(run));
}

TEST(every_kind_of_attribute_comes_in) {
    save("office.yaml", HARBOUR("office") "hla: {objects: {Vessel: {name: flag}}}\n");
    expect(0, ORRERY("fom", "export", "office.yaml", "--out", "fom"));
    join("Harbour", "fom/FOM.xml");
    Kind kind = declare(SHIP, WORDS("afloat", "crew", "draught", "flag", "bound", "cargo", "fuel",
                                    "HLAprivilegeToDeleteObject"));
    Process run = start((Launch){0}, WORDS("run", "office.yaml", RTI, "--json", "--out", "out"));
    await_others("Harbour", 1);
    MUST(orr_hla_reserve_name(hla, "Taeping"));
    next_of(ORR_HLA_NAME_RESERVED);
    OrrHlaHandle ship = orr_hla_register(hla, kind.handle, "Taeping");
    update(&kind, ship, "afloat", "true", 1);
    update(&kind, ship, "crew", "12", 1);
    update(&kind, ship, "draught", "3.5", 1);
    update(&kind, ship, "flag", "\"Türkiye\"", 10);
    update(&kind, ship, "bound", "{\"x\": 4, \"y\": 5, \"z\": 6}", 1);
    update(&kind, ship, "cargo", "[{\"OrreryIndex\": 0, \"label\": \"rye\", \"mass\": 9}]", 1);
    update(&kind, ship, "cargo",
           "[{\"OrreryIndex\": 0, \"label\": \"a\", \"mass\": 1},"
           "{\"OrreryIndex\": 1, \"label\": \"b\", \"mass\": 2}]",
           10);
    update(&kind, ship, "fuel", "{\"value\": 50, \"rate\": -10, \"acceleration\": 0}", 10);
    update(&kind, ship, "draught", "\"NaN\"", 20);
    OrrHlaValues endless = ORR_HLA_VALUES({attribute(&kind, "cargo"), {"\x7f\xff\xff\xff", 4}},
                                          {attribute(&kind, "flag"), {"\0\0\0\x09\0a", 6}});
    MUST(orr_hla_update(hla, ship, &(OrrHlaMessage){endless, .timed = true, .time = 20}));
    MUST(orr_hla_delete(hla, ship, &(OrrHlaMessage){.timed = true, .time = 30}));
    MUST(orr_hla_advance(hla, ORR_HLA_TO_TIME, 100));
    run = expect(0, finish(run));
    assert_string_equal(query("out", OUTPUT),
                        "1 12 3.5 Taeping 6 0 rye 9 1 12 3.5 Türkiye 6 49 a 1 b 2 gone;");
    assert_string_equal(query("out", "SELECT time FROM output WHERE text = 'gone'"), "30.1;");
    assert_close(metric(run, "hla.hla.rejected"), 3, 0);
}

/* A FOM of the user's */

static const char port_model[] =
    "<objectModel xmlns='http://standards.ieee.org/IEEE1516-2025'><objects><objectClass "
    "name='Hull'>"
    "<attribute name='Facts' dataType='Facts'/><attribute name='Nation' dataType='HLAASCIIstring'/>"
    "<attribute name='Port' dataType='Three'/><attribute name='Oil' dataType='HLAfloat32LE'/>"
    "</objectClass></objects><dataTypes><arrayDataTypes><arrayData name='Three' "
    "dataType='HLAfloat32BE' cardinality='3' encoding='HLAfixedArray'/></arrayDataTypes>"
    "<fixedRecordDataTypes><fixedRecordData name='Facts' encoding='HLAfixedRecord'>"
    "<field name='Up' dataType='HLAboolean'/><field name='Depth' dataType='HLAinteger16BE'/>"
    "<field name='Built' dataType='HLAinteger16BE'/></fixedRecordData></fixedRecordDataTypes>"
    "</dataTypes></objectModel>";

#define MAPPED(entry) "federation: {modules: [port.xml]}\nhla:\n  objects:\n    Ship: " entry "\n"
#define HULL                                                                                       \
    MAPPED(                                                                                        \
        "{as: Hull, every: 25 s, constants: {Facts.Built: 1865}, attributes: {afloat: Facts.Up, "  \
        "draught: Facts.Depth, flag: {is: Nation, values: {Åland: AX}}, bound: Port, fuel: Oil}}")

TEST(attributes_go_into_the_fields_of_another_fom) {
    save("port.xml", port_model);
    save("ship.yaml", HARBOUR("ship") HULL);
    join("Harbour", "port.xml");
    Kind kind = declare("Hull", WORDS("Facts", "Nation", "Port", "Oil"));
    Process run = start((Launch){0}, WORDS("run", "ship.yaml", RTI, "--json"));
    await_others("Harbour", 1);
    MUST(orr_hla_advance(hla, ORR_HLA_TO_TIME, 100));
    OrrHlaCallback callback = next_of(ORR_HLA_REFLECT);
    assert_string_equal(decoded(&kind, &callback, "Facts"),
                        "{\"Up\":true,\"Depth\":7,\"Built\":1865}");
    assert_string_equal(decoded(&kind, &callback, "Nation"), "\"AX\"");
    assert_string_equal(decoded(&kind, &callback, "Port"), "[1.0,2.0,3.0]");
    callback = next_of(ORR_HLA_REFLECT);
    assert_string_equal(decoded(&kind, &callback, "Oil"), "60.0");
    expect(0, finish(run));
}

TEST(attributes_come_out_of_the_fields_of_another_fom) {
    save("port.xml", port_model);
    save("office.yaml", HARBOUR("office") HULL);
    join("Harbour", "port.xml");
    Kind kind = declare("Hull", WORDS("Facts", "Nation", "Port", "Oil"));
    OrrHlaHandle hull = orr_hla_register(hla, kind.handle, NULL);
    Process run = start((Launch){0}, WORDS("run", "office.yaml", RTI, "--json", "--out", "out"));
    await_others("Harbour", 1);
    update(&kind, hull, "Facts", "{\"Up\": true, \"Depth\": -4, \"Built\": 1}", 1);
    update(&kind, hull, "Nation", "\"AX\"", 1);
    update(&kind, hull, "Port", "[7, 8, 9]", 1);
    update(&kind, hull, "Oil", "0.5", 1);
    MUST(orr_hla_advance(hla, ORR_HLA_TO_TIME, 100));
    expect(0, finish(run));
    assert_string_equal(query("out", OUTPUT), "1 0 -4 Åland 9 0.5;");
}

static void assert_refused(const char *text, const char *words) {
    save("wrong.yaml", text);
    const char *message = expect(2, ORRERY("run", "wrong.yaml", RTI)).err;
    assert_holds(message, words);
    assert_holds(message, "wrong.yaml:14:");
    assert_holds(expect(2, ORRERY("check", "wrong.yaml")).err, words);
}

#define REFUSED(entry, words) assert_refused(HARBOUR("ship") MAPPED(entry), words)

TEST(a_mapping_that_does_not_fit_is_refused_with_its_place) {
    save("port.xml", port_model);
    REFUSED("{as: Hul, attributes: {flag: Nation}}", "did you mean 'Hull'?");
    REFUSED("{as: Hull}", "nothing is mapped");
    REFUSED("{as: Hull, attributes: {flg: Nation}}", "did you mean 'flag'?");
    REFUSED("{as: Hull, attributes: {flag: Natio}}", "did you mean 'Nation'?");
    REFUSED("{as: Hull, attributes: {crew: Facts.Dept}}", "did you mean 'Depth'?");
    REFUSED("{as: Hull, attributes: {crew: Nation}}", "it needs a number");
    REFUSED("{as: Hull, attributes: {fuel: Oil}}", "say how often");
    REFUSED("{as: Hull, attributes: {cargo: Oil}}", "a list cannot be mapped");
    REFUSED("{as: Hull, constants: {Facts.Built: 70000}}", "from -32768 to 32767");
    REFUSED("{as: Hull, turret: true}", "no entity of the RPR FOM");
    REFUSED("{attributes: {flag: Nation}}", "name it with `as`");
    REFUSED("{defaults: {cross_section: 3 kg}}", "m^2");
}

/* Values */

static const char chain[] =
    "name: Chain\nuntil: 2 d\nentities:\n"
    "  works:\n    components:\n"
    "      door: {type: source, every: {exponential: 1 min}, to: line}\n"
    "      line: {type: queue, to: lathe}\n"
    "      lathe: {type: machine, time: {exponential: 50 s}, to: done}\n"
    "      done: {type: sink}\n"
    "      backlog: {type: value, of: line.length, delay: 1 min, every: 1 h, to: office.told}\n"
    "  office:\n    components:\n"
    "      told: {type: remote_value}\n"
    "      asked: {type: remote_value, from: works.backlog, delay: 30 s, every: 50 min}\n";

TEST(values_give_the_same_digest_federated_as_in_one_process) {
    save("chain.yaml", chain);
    Process whole = expect(0, ORRERY("run", "chain.yaml", "--json"));
    Process split = expect(0, ORRERY("federation", "run", "chain.yaml", "--json"));
    assert_string_equal(digest_of(split), digest_of(whole));
    assert_true(json_equal(AT(json_of(split), "metrics"), AT(json_of(whole), "metrics")));
    assert_close(metric(split, "office.asked.received"), 58, 0);
}

static json_t *parameter(const char *class_name, const OrrHlaCallback *callback, const char *name) {
    return json_loads(parameter_text(class_name, callback, name), JSON_DECODE_ANY, NULL);
}

#define MANAGEMENT "OrreryManagement."
#define QUESTION "OrreryEvent.To_works.Question"
#define VALUE "OrreryEvent.To_office.Value"

static void await_memo(const char *class_name) {
    OrrHlaHandle class = orr_hla_interaction_class(hla, class_name);
    while (next_of(ORR_HLA_INTERACTION).interaction_class != class) continue;
}

/* It supplies 7 after a day, and answers each question with 100 more than its number. */
static void stand_in_for_works(void) {
    static const int64_t minute = 60000000000;
    static const int64_t until = 2880 * minute;
    await_memo(MANAGEMENT "RollCall");
    send_json(MANAGEMENT "Hello",
              json_pack("{ssss}", "Federate", "works", "Content",
                        "{\"protocol\": 1, \"entities\": [\"works\"]}"),
              0);
    await_memo(MANAGEMENT "Run");
    manage_time(1);
    send_json(MANAGEMENT "Ready", json_pack("{ss}", "Federate", "works"), 0);
    await_memo(MANAGEMENT "Go");
    send_json(VALUE,
              json_pack("{sssssf}", "Target", "office.told.value", "Sender", "works", "value", 7.0),
              until / 2);
    for (OrrHlaCallback callback = {0}; callback.time < until;) {
        MUST(orr_hla_advance(hla, ORR_HLA_TO_NEXT_MESSAGE, until));
        while ((callback = next()).kind != ORR_HLA_GRANT) {
            if (callback.interaction_class != orr_hla_interaction_class(hla, QUESTION)) continue;
            json_t *number = parameter(QUESTION, &callback, "question");
            send_json(VALUE,
                      json_pack("{sosssfso}", "Target", parameter(QUESTION, &callback, "reply_to"),
                                "Sender", "works", "value", 100 + json_number_value(number),
                                "question", number),
                      (int64_t)callback.time + minute);
        }
    }
    MUST(orr_hla_disable_regulation(hla) && orr_hla_set_constrained(hla, false));
    send_json(MANAGEMENT "Result",
              json_pack("{sssI}", "Federate", "works", "Time", (json_int_t)until), 0);
    await_memo(MANAGEMENT "Finish");
    MUST(orr_hla_resign(hla, ORR_HLA_DELETE));
}

TEST(another_program_supplies_a_value_and_answers_for_one) {
    save("chain.yaml", chain);
    expect(0, ORRERY("fom", "export", "chain.yaml"));
    enter("fom/FOM.xml", (OrrHlaJoin){"Chain", "works", .integer_time = true});
    const char *const *heard = WORDS(MANAGEMENT "RollCall", MANAGEMENT "Run", MANAGEMENT "Go",
                                     MANAGEMENT "Finish", QUESTION);
    for (; *heard; heard++)
        MUST(orr_hla_subscribe_interaction(hla, orr_hla_interaction_class(hla, *heard), NULL));
    Process office =
        start((Launch){0}, WORDS("run", "chain.yaml", RTI, "--federate", "office", "--json"));
    stand_in_for_works();
    office = expect(0, finish(office));
    assert_close(metric(office, "office.told.mean"), 3.5, 1e-12);
    assert_close(metric(office, "office.asked.value"), 158, 0);
}

#define WITH_RTI(test) cmocka_unit_test_setup_teardown(test, begin, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_RTI(a_radar_tracks_an_aircraft_of_the_rpr_fom_and_a_replay_repeats_it),
        WITH_RTI(the_example_s_two_scenarios_meet_without_any_fom_file),
        WITH_RTI(shots_cross_as_interactions_and_the_owner_takes_the_damage),
        WITH_RTI(a_run_loses_nothing_to_another_s_saves),
        WITH_RTI(nor_does_a_paced_one),
        WITH_RTI(a_turret_turns_to_its_shot),
        WITH_RTI(a_radar_has_a_system_and_while_it_is_on_a_beam),
        WITH_RTI(a_paced_run_freezes_resumes_and_stops_as_it_is_told),
        WITH_RTI(every_kind_of_attribute_goes_out_as_the_exported_fom_says),
        WITH_RTI(every_kind_of_attribute_comes_in),
        WITH_RTI(attributes_go_into_the_fields_of_another_fom),
        WITH_RTI(attributes_come_out_of_the_fields_of_another_fom),
        WITH_RTI(a_mapping_that_does_not_fit_is_refused_with_its_place),
        WITH_RTI(values_give_the_same_digest_federated_as_in_one_process),
        WITH_RTI(another_program_supplies_a_value_and_answers_for_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
