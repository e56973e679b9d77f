/* What a gateway does over time, with a foreign RPR federate on its far side. */
#include "world.h"

#include <unistd.h>

#define OUT ORR_GATEWAY_OUTWARD
#define IN ORR_GATEWAY_INWARD
#define TRANSMITTER "EmbeddedSystem.RadioTransmitter"

#define ID(name, number)                                                                           \
    "'" name                                                                                       \
    "': {'FederateIdentifier': {'SiteID': 9, 'ApplicationID': 8}, 'EntityNumber': " #number "}"
#define JET_TYPE "'EntityType': '0x010200e101030000'"

/* At (1000, 0, 0), flying at (100, 0, 0) and turning at (0, 0, 0.5). */
#define FLYING                                                                                     \
    "'Spatial': {'DeadReckoningAlgorithm': 'DRM_RPW', 'SpatialRPW': {'IsFrozen': 'False',"         \
    "'WorldLocation': {'X': 1000, 'Y': 0, 'Z': 0}, 'Orientation': {'Psi': 0, 'Theta': 0, 'Phi': "  \
    "0},"                                                                                          \
    "'VelocityVector': {'XVelocity': 100, 'YVelocity': 0, 'ZVelocity': 0}, 'AngularVelocity':"     \
    "{'XAngularVelocity': 0, 'YAngularVelocity': 0, 'ZAngularVelocity': 0.5}}}"
#define JET(number) "{" ID("EntityIdentifier", number) "," JET_TYPE "," FLYING "}"

static const OrrGatewayOptions quiet = {.heartbeat = 3600, .timeout = 3600};
static OrrError error;

static OrrHlaHandle launch_jet(Watcher *watcher, const char *tag) {
    OrrHlaHandle jet = create_object(watcher, AIRCRAFT, "Viper");
    tell(watcher, AIRCRAFT, jet, JET(7), tag);
    return jet;
}

/* All that the station has said before this has reached the watcher when it returns. */
static void catch_up(Station *station, const Watcher *watcher) {
    size_t events = json_array_size(watcher->events);
    OrrDisPdu marker = shot((uint16_t)(1000 + events));
    say(station, &marker);
    UNTIL(json_array_size(watcher->events) > events);
}

TEST(an_entity_is_an_object_of_its_class_with_its_appearance_and_parts) {
    Station *station = connected_station(quiet);
    Watcher *watcher = new_watcher(NULL);
    OrrDisPdu pdu = tank(3);
    OrrDisParameter parts[] = {{2},
                               {0, .articulation = {5, 0, 4096 + 11, 0.25F}},
                               {1, .attachment = {0, 2, 512, {2, 1, 225, 1}}}};
    pdu.timestamp = 0x80000001;
    pdu.entity_state.appearance = 1 | 2 << 3 | 1 << 12 | 1 << 16 | 1 << 17 | 1 << 22;
    pdu.entity_state.capabilities = 2;
    pdu.entity_state.parameters = parts;
    pdu.entity_state.parameter_count = 3;
    say(station, &pdu);
    UNTIL(object_named(watcher, "1:2:3"));
    assert_has(object_named(watcher, "1:2:3"),
               "{'class': 'GroundVehicle', 'tag': '80000001', 'DamageState': 'ModerateDamage',"
               "'HeadLightsOn': 'True', 'TailLightsOn': 'False', 'LauncherRaised': 'True',"
               "'PowerPlantOn': 'True', 'HasFuelSupplyCap': 'True', 'HasRepairCap': 'False',"
               "'Marking': {'MarkingData': '54414e4b00000000000000'},"
               "'ArticulatedParametersArray': [{'ArticulatedParameterChange': 5, 'ParameterValue':"
               "{'ArticulatedParts': {'Value': 0.25}}}, {'PartAttachedTo': 1, 'ParameterValue':"
               "{'AttachedParts': {'StoreType': {'EntityKind': 2, 'CountryCode': 225}}}}]}");
    assert_null(json_object_get(object_named(watcher, "1:2:3"), "AfterburnerOn"));
    if (access(REAL_FOM, R_OK) == 0) {
        assert_has(object_named(watcher, "1:2:3"),
                   "{'CamouflageType': 'WinterCamouflage', 'ForceIdentifier': 'Friendly',"
                   "'ArticulatedParametersArray': [{'ParameterValue': {'ArticulatedParts':"
                   "{'Class': 'PrimaryTurretNumber1', 'TypeMetric': 'Azimuth'}}}, {}]}");
    }

    pdu.entity_state.entity_type.domain = 2;
    say(station, &pdu);
    UNTIL(watcher->removed && object_named(watcher, "1:2:3"));
    assert_has(object_named(watcher, "1:2:3"),
               "{'class': 'Aircraft', 'LandingLightsOn': 'True', 'AfterburnerOn': 'True'}");
}

TEST(only_changes_are_sent) {
    Station *station = connected_station(quiet);
    Watcher *watcher = new_watcher(NULL);
    OrrDisPdu pdu = tank(3);
    say(station, &pdu);
    pdu.timestamp += 2;
    say(station, &pdu);
    catch_up(station, watcher);
    assert_int_equal(updates_of(watcher, "1:2:3"), 1);
    pdu.entity_state.appearance = 1 << 15;
    say(station, &pdu);
    catch_up(station, watcher);
    assert_has(object_named(watcher, "1:2:3"), "{'updates': 2, 'last': ['FlamesPresent']}");
    OrrDisPdu update = {
        7, 1, ORR_DIS_ENTITY_STATE_UPDATE,
        .entity_state_update = {{1, 2, 3}, .location = {1, 2, 3}, .appearance = 1 << 15}};
    say(station, &update);
    catch_up(station, watcher);
    assert_has(object_named(watcher, "1:2:3"),
               "{'last': ['Spatial'], 'Spatial': {'SpatialStatic': {'WorldLocation': {'Z': 3}}}}");
}

TEST(an_entity_that_turns_on_the_spot_is_not_static) {
    Station *far = connected_station(quiet);
    Station *station = connected_station(quiet);
    Watcher *watcher = new_watcher(NULL);
    OrrDisPdu pdu = tank(3);
    pdu.entity_state.algorithm = 0;
    pdu.entity_state.angular_velocity.z = 0.5F;
    say(station, &pdu);
    UNTIL(object_named(watcher, "1:2:3"));
    assert_has(object_named(watcher, "1:2:3"),
               "{'Spatial': {'SpatialRPW': {'AngularVelocity': {'ZAngularVelocity': 0.5}}}}");
    assert_near(orr_dis_reckon(&hear(far)->entity_state, 2).orientation.psi, 1, 1e-6);
}

TEST(the_tag_is_the_timestamp_and_heartbeats_move_on) {
    Watcher *watcher = new_watcher(NULL);
    Station *station = connected_station((OrrGatewayOptions){.heartbeat = 0.05});
    OrrHlaHandle jet = launch_jet(watcher, "80000001 and more");
    assert_int_equal(hear(station)->timestamp, 0x80000001);
    assert_memory_equal(station->heard.items[0]->bytes + 4, "\x80\0\0\1", 4);
    double before = 0;
    for (int i = 0; i < 3; i++) {
        const OrrDisPdu *pdu = hear(station);
        double elapsed = orr_dis_elapsed(0x80000001, pdu->timestamp);
        assert_true(elapsed > before + 0.049 && pdu->timestamp & 1);
        assert_near(pdu->entity_state.location.x, 1000 + 100 * elapsed, 1e-3);
        assert_near(remainder(pdu->entity_state.orientation.psi - elapsed / 2, 2 * M_PI), 0, 1e-5);
        before = elapsed;
    }
    tell(watcher, AIRCRAFT, jet, "{'DamageState': 'Destroyed'}", NULL);
    const OrrDisPdu *pdu = hear(station);
    while (!pdu->entity_state.appearance) pdu = hear(station);
    assert_true(pdu->entity_state.location.x > 1000 + 100 * before);
    assert_true(orr_hla_delete(watcher->hla, jet, NULL));
    while (!(pdu->entity_state.appearance & ORR_DIS_DEACTIVATED)) pdu = hear(station);
    assert_int_equal(pdu->entity_state.appearance, ORR_DIS_DEACTIVATED | ORR_DIS_DAMAGE);
    assert_true(orr_gateway_counts(station->gateway)->heartbeats >= 3);
}

TEST(a_silent_entity_times_out_with_its_radio) {
    Station *station = connected_station((OrrGatewayOptions){.timeout = 0.25});
    Watcher *watcher = new_watcher(NULL);
    OrrDisPdu pdu = tank(3);
    pdu.version = 6;
    OrrDisPdu radio = {7, 1, ORR_DIS_TRANSMITTER, .transmitter = {{1, 2, 3}, 1}};
    double start = orr_dis_now();
    MUST(orr_dis_queue(station->mouth, &pdu, &error));
    say(station, &radio);
    UNTIL(watcher->removed == 2);
    assert_true(orr_dis_now() - start >= 0.25);
    assert_int_equal(orr_gateway_counts(station->gateway)->timeouts, 1);
    say(station, &pdu);
    UNTIL(watcher->callbacks[ORR_HLA_DISCOVER] == 3);
}

TEST(those_who_join_late_get_everything) {
    Station *first = connected_station(quiet);
    for (uint16_t i = 1; i <= 100; i++) {
        OrrDisPdu pdu = tank(i);
        say(first, &pdu);
    }
    UNTIL(counted(first->gateway, OUT, 1, ORR_GATEWAY_CARRIED) == 100);
    Watcher *watcher = new_watcher(NULL);
    OrrHlaHandle jet = launch_jet(watcher, NULL);
    Station *second = connected_station(quiet);
    UNTIL(second->heard.count >= 100 && object_named(watcher, "1:2:100") &&
          watcher->callbacks[ORR_HLA_PROVIDE_UPDATE] >= 2);
    assert_string_equal(hear(second)->entity_state.marking.text, "TANK");
    assert_has(object_named(watcher, "1:2:100"), "{'DamageState': 'NoDamage'}");
    tell(watcher, AIRCRAFT, jet, JET(7), NULL);
    while (hear(second)->entity_state.entity.site != 9) continue;
}

TEST(events_name_the_objects_of_either_side) {
    Watcher *watcher = new_watcher(NULL);
    Station *station = connected_station(quiet);
    OrrHlaHandle jet = launch_jet(watcher, NULL);
    hear(station);
    OrrDisPdu fire = shot(5);
    fire.fire.target = (OrrDisId){9, 8, 7};
    say(station, &fire);
    UNTIL(json_array_size(watcher->events));
    assert_has(
        json_array_get(watcher->events, 0),
        "{'TargetObjectIdentifier': 'Viper', 'MunitionObjectIdentifier': '', 'tag': '0000000A',"
        "'EventIdentifier': {'EventCount': 5, 'IssuingObjectIdentifier': '1:2:3'}}");

    assert_true(orr_hla_delete(watcher->hla, jet, NULL));
    tell(watcher, "MunitionDetonation", 0,
         "{'FiringObjectIdentifier': 'Viper', 'TargetObjectIdentifier': '1:2:3',"
         "'MunitionObjectIdentifier': 'unheard of', 'DetonationResultCode': 1,"
         "'EventIdentifier': {'EventCount': 6, 'IssuingObjectIdentifier': 'Viper'}}",
         "00000abc");
    hear(station);
    assert_same_pdu(
        hear(station),
        &(OrrDisPdu){7, 1, ORR_DIS_DETONATION, .timestamp = 0xabc,
                     .detonation = {{9, 8, 7}, {1, 2, 3}, .event = {9, 8, 6}, .result = 1}});
}

TEST(foreign_radios_and_radars_reach_dis) {
    Watcher *watcher = new_watcher(NULL);
    Station *station = connected_station(quiet);
    OrrHlaHandle radio = create_object(watcher, TRANSMITTER, "UHF");
    tell(watcher, TRANSMITTER, radio,
         "{" ID("EntityIdentifier", 7) ", 'RadioIndex': 2, 'StreamTag': 77, 'Frequency': 243000000,"
                                       "'TransmitterOperationalStatus': 2, 'RFModulationType': "
                                       "{'MajorModulationType': 'Other'}}",
         NULL);
    assert_int_equal(hear(station)->transmitter.frequency, 243000000);
    tell(watcher, "RadioSignal.EncodedAudioRadioSignal", 0,
         "{'AudioData': {'StreamTag': 77, 'EncodingType': 1, 'SampleRate': 8000, 'DataLength': 16,"
         "'SampleCount': 2, 'Data': 'abcd'}}",
         "00000002");
    assert_same_pdu(
        hear(station),
        &(OrrDisPdu){7, 1, ORR_DIS_SIGNAL, .timestamp = 2,
                     .signal = {{9, 8, 7}, 2, 1, 0, 8000, 16, 2, (const uint8_t *)"\xab\xcd"}});
    assert_true(orr_hla_delete(watcher->hla, radio, NULL));
    assert_int_equal(hear(station)->transmitter.state, 0);

    /* The beam comes before its emitter. */
    OrrHlaHandle beam = create_object(watcher, "EmitterBeam.RadarBeam", "Search");
    tell(watcher, "EmitterBeam.RadarBeam", beam,
         "{'EmitterSystemIdentifier': 'Radar', 'BeamIdentifier': 4, 'EmissionFrequency': 9e9,"
         "'TrackObjectIdentifiers': ['1:2:3', 'unheard of']}",
         NULL);
    tell(watcher, "EmbeddedSystem.EmitterSystem",
         create_object(watcher, "EmbeddedSystem.EmitterSystem", "Radar"),
         "{" ID("EntityIdentifier", 7) ", 'EmitterIndex': 1, 'EmitterType': 2000}", NULL);
    const OrrDisEmitter *system = hear(station)->emission.systems;
    if (!system->beam_count) system = hear(station)->emission.systems;
    assert_true(system->emitter_name == 2000 && system->beams->number == 4);
    assert_true(system->beams->frequency == 9e9F && system->beams->target_count == 1);
    assert_true(orr_hla_delete(watcher->hla, beam, NULL));
    assert_int_equal(hear(station)->emission.systems->beam_count, 0);
}

TEST(iff_and_management_mean_the_same_in_rpr) {
    Station *station = connected_station(quiet);
    Watcher *watcher = new_watcher(NULL);
    say(station,
        &(OrrDisPdu){7, 1, ORR_DIS_IFF,
                     .iff = {{1, 2, 3},
                             .system_type = 1,
                             .system_status = 1 | 4,
                             .data_2 = 2,
                             .parameters = {0, 0, 0x2000 | 07700, 0, 0x4000 | 12 << 1 | 1}}});
    say(station,
        &(OrrDisPdu){7, 1, ORR_DIS_STOP_FREEZE_R,
                     .stop_freeze_r = {.real_time = {5, 6}, .frozen_behaviour = 4, .request = 40}});
    OrrDisDatum datum = {9, 24, (const uint8_t *)"abc"};
    say(station, &(OrrDisPdu){7, 1, ORR_DIS_COMMENT, .comment.datums = {0, 1, NULL, &datum}});
    UNTIL(json_array_size(watcher->events) == 2);
    assert_has(
        object_named(watcher, "1:2:3/iff/1"),
        "{'class': 'NatoIFFTransponder', 'HostObjectIdentifier': '1:2:3', 'SystemIsOn': 'True',"
        "'SystemIsOperational': 'True', 'Mode1Enabled': 'True', 'Mode2Enabled': 'False',"
        "'Mode3ACode': 4032, 'Mode3AIsOn': 'True', 'Mode5CAltitude': -12,"
        "'Mode5CIsDamaged': 'True', 'EmergencyOn': 'True'}");
    assert_has(watcher->events,
               "[{'class': 'StopFreezeR', 'RequestIdentifier': 40, 'ReflectValues': 'True',"
               "'UpdateAttributes': 'False', 'RealWorldTime': {'Hours': 5, 'TimePastTheHour': 6}},"
               "{'VariableDatumSet': [{'DatumLength': 24, 'DatumValue': [7017280021047803904]}]}]");
}

TEST(filters_and_rewriting_work_each_way) {
    Watcher *watcher = new_watcher(NULL);
    Station *station = connected_station((OrrGatewayOptions){
        .heartbeat = 3600,
        .types = "entity state,fire",
        .entities = "1:*:*,9:8:7",
        .entity_types = "1:1, 1:2",
        .rewrites = {"\ufeff1:1:225:1=*:*:222:*:9\r\n2=2:9\r\n", "1:2=1:2:78"}});
    OrrDisPdu pdus[] = {
        tank(1), tank(2), tank(3), tank(4), {7, 1, ORR_DIS_COLLISION, .collision.entity = {1}}};
    pdus[1].entity_state.entity.site = 2;
    pdus[2].entity_state.entity_type.domain = 3;
    pdus[3].exercise = 2;
    for (size_t i = 0; i < COUNT_OF(pdus); i++) say(station, &pdus[i]);
    catch_up(station, watcher);
    assert_int_equal(json_object_size(watcher->objects), 1);
    assert_has(
        object_named(watcher, "1:2:1"),
        "{'EntityType': {'CountryCode': 222, 'Category': 1, 'Subcategory': 9, 'Specific': 3}}");
    assert_has(watcher->events, "[{'MunitionType': {'Domain': 9, 'CountryCode': 225}}]");
    assert_int_equal(counted(station->gateway, OUT, 1, ORR_GATEWAY_FILTERED), 2);
    assert_int_equal(counted(station->gateway, OUT, 4, ORR_GATEWAY_FILTERED), 1);
    assert_int_equal(counted(station->gateway, OUT, 1, ORR_GATEWAY_OTHER_EXERCISE), 1);
    tell(watcher, AIRCRAFT, create_object(watcher, AIRCRAFT, "Other"), JET(6), NULL);
    launch_jet(watcher, NULL);
    assert_string_equal(orr_dis_entity_type_text(hear(station)->entity_state.entity_type).text,
                        "1:2:78:1:3:0:0");
    assert_int_equal(counted(station->gateway, IN, 1, ORR_GATEWAY_FILTERED), 1);
}

TEST(what_is_malformed_is_counted_and_harms_nothing_else) {
    Watcher *watcher = new_watcher(NULL);
    Station *station = connected_station(quiet);
    OrrHlaHandle jet = launch_jet(watcher, "not hex!");
    hear(station);
    static const char *const bad[] = {
        "{'Spatial': '0x04'}",           "{'Spatial': '0x'}",
        "{'DamageState': '0x00000009'}", "{'FlamesPresent': '0x00000001'}",
        "{'Marking': '0x0141'}",         "{'ArticulatedParametersArray': '0x000000000000000000'}"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) tell(watcher, AIRCRAFT, jet, bad[i], NULL);
    tell(watcher, "Data", 0, "{'VariableDatumSet': '0xffffffff00000000'}", NULL);
    tell(watcher, "RadioSignal.RawBinaryRadioSignal", 0,
         "{'SignalDataLength': 99, 'SignalData': 'ab'}", NULL);
    tell(watcher, AIRCRAFT, jet, "{'AfterburnerOn': 'True', 'Marking': '0x01'}", NULL);
    assert_int_equal(hear(station)->entity_state.appearance, 1 << 16);
    assert_int_equal(counted(station->gateway, IN, 1, ORR_GATEWAY_MALFORMED), COUNT_OF(bad) + 1);
    assert_int_equal(counted(station->gateway, IN, 20, ORR_GATEWAY_MALFORMED), 1);
    assert_int_equal(counted(station->gateway, IN, 26, ORR_GATEWAY_MALFORMED), 1);

    OrrDisPdu pdu = tank(3);
    pdu.entity_state.location.y = NAN;
    say(station, &pdu);
    const Bytes *cut = hex("07010202 00000000 00100000 00010002");
    MUST(orr_dis_queue_bytes(station->mouth, cut->at, cut->size, &error));
    MUST(orr_dis_queue_bytes(station->mouth, "junk", 4, &error));
    catch_up(station, watcher);
    for (int type = 0; type <= 2; type++)
        assert_int_equal(counted(station->gateway, OUT, type, ORR_GATEWAY_MALFORMED), 1);
    assert_null(object_named(watcher, "1:2:3"));
}

TEST(objects_are_refused_past_the_limit_of_memory) {
    Station *station = connected_station((OrrGatewayOptions){.memory = 10000});
    Watcher *watcher = new_watcher(NULL);
    for (uint16_t i = 1; i <= 100; i++) {
        OrrDisPdu pdu = tank(i);
        say(station, &pdu);
    }
    catch_up(station, watcher);
    size_t kept = json_object_size(watcher->objects);
    assert_in_range(kept, 5, 40);
    assert_int_equal(counted(station->gateway, OUT, 1, ORR_GATEWAY_NO_ROOM), 100 - kept);
}

TEST(a_save_holds_nothing_up_and_loses_nothing) {
    Station *station = connected_station(quiet);
    Watcher *watcher = new_watcher(NULL);
    OrrDisPdu pdu = tank(3);
    say(station, &pdu);
    catch_up(station, watcher);
    assert_true(orr_hla_request_save(watcher->hla, "gateway"));
    pdu.entity_state.appearance = ORR_DIS_DAMAGE;
    say(station, &pdu);
    UNTIL(watcher->callbacks[ORR_HLA_SAVED]);
    UNTIL(watcher->callbacks[ORR_HLA_REFLECT] == 2);
    assert_has(object_named(watcher, "1:2:3"), "{'DamageState': 'Destroyed'}");
}

/* DIS is not restored, so the federation gets its present, and DIS gets the federation's past. */
TEST(a_restore_brings_the_two_sides_together_again) {
    Station *station = connected_station(quiet);
    Watcher *watcher = new_watcher(NULL);
    OrrDisPdu pdu = tank(3);
    say(station, &pdu);
    catch_up(station, watcher);
    assert_true(orr_hla_request_save(watcher->hla, "before"));
    UNTIL(watcher->callbacks[ORR_HLA_SAVED]);
    pdu.entity_state.appearance = ORR_DIS_DAMAGE;
    OrrDisPdu other = tank(4);
    say(station, &pdu);
    say(station, &other);
    launch_jet(watcher, NULL);
    hear(station);
    catch_up(station, watcher);
    assert_true(orr_hla_request_restore(watcher->hla, "before"));
    UNTIL(watcher->callbacks[ORR_HLA_RESTORED]);
    json_object_del(watcher->objects, "1:2:4");
    assert_true(hear(station)->entity_state.appearance & ORR_DIS_DEACTIVATED);
    UNTIL(watcher->removed && object_named(watcher, "1:2:3") && object_named(watcher, "1:2:4"));
    assert_has(object_named(watcher, "1:2:3"), "{'DamageState': 'Destroyed'}");
}

TEST(it_reconnects_and_publishes_again) {
    Watcher *watcher = new_watcher(NULL);
    Station *station = connected_station((OrrGatewayOptions){.heartbeat = 3600, .reconnect = true});
    OrrDisPdu pdu = tank(3);
    say(station, &pdu);
    launch_jet(watcher, NULL);
    hear(station);
    catch_up(station, watcher);
    stop_rti();
    end_watcher();
    assert_true(hear(station)->entity_state.appearance & ORR_DIS_DEACTIVATED);
    assert_true(was_logged("waiting for the RTI"));
    pdu.entity_state.appearance = ORR_DIS_DAMAGE;
    say(station, &pdu);
    UNTIL(counted(station->gateway, OUT, 1, ORR_GATEWAY_UNSENT));
    watcher = new_watcher(NULL);
    UNTIL(object_named(watcher, "1:2:3"));
    assert_has(object_named(watcher, "1:2:3"), "{'DamageState': 'Destroyed'}");
}

TEST(it_takes_some_of_the_modules_or_netn) {
    static const char *const some[] = {
        FOMS "rpr2-modules/RPR-Foundation_v2.0.xml", FOMS "rpr2-modules/RPR-Enumerations_v2.0.xml",
        FOMS "rpr2-modules/RPR-Base_v2.0.xml", FOMS "rpr2-modules/RPR-Physical_v2.0.xml"};
    static const char *const netn[] = {FOMS "netn-merged/NETN-Merged-With-RPR.xml"};
    need_samples();
    Station *near = connected_station((OrrGatewayOptions){.fom_files = {some, COUNT_OF(some)}});
    Station *far = connected_station((OrrGatewayOptions){.fom_files = {netn, 1}});
    OrrDisPdu fire = shot(1);
    OrrDisPdu pdu = tank(3);
    say(near, &fire);
    say(near, &pdu);
    assert_same_pdu(hear(far), &pdu);
    assert_int_equal(counted(near->gateway, OUT, 2, ORR_GATEWAY_UNMAPPED), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_WORLD(an_entity_is_an_object_of_its_class_with_its_appearance_and_parts),
        IN_WORLD(only_changes_are_sent),
        IN_WORLD(an_entity_that_turns_on_the_spot_is_not_static),
        IN_WORLD(the_tag_is_the_timestamp_and_heartbeats_move_on),
        IN_WORLD(a_silent_entity_times_out_with_its_radio),
        IN_WORLD(those_who_join_late_get_everything),
        IN_WORLD(events_name_the_objects_of_either_side),
        IN_WORLD(foreign_radios_and_radars_reach_dis),
        IN_WORLD(iff_and_management_mean_the_same_in_rpr),
        IN_WORLD(filters_and_rewriting_work_each_way),
        IN_WORLD(what_is_malformed_is_counted_and_harms_nothing_else),
        IN_WORLD(objects_are_refused_past_the_limit_of_memory),
        IN_WORLD(a_save_holds_nothing_up_and_loses_nothing),
        IN_WORLD(a_restore_brings_the_two_sides_together_again),
        IN_WORLD(it_reconnects_and_publishes_again),
        IN_WORLD(it_takes_some_of_the_modules_or_netn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
