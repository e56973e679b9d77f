/* DIS to a federation and back to DIS, through two gateways, beside a federate that decodes all. */
#include "world.h"

#include <glob.h>
#include <stdlib.h>

static const OrrGatewayOptions quiet = {.heartbeat = 3600, .timeout = 3600};
static OrrError error;

/* What RPR has no place for, as docs/gateway.md lists it. These turn a PDU into what must arrive.
 */

static void lose_parts(const OrrDisParameter *list, uint8_t *count) {
    OrrDisParameter *parts = (OrrDisParameter *)list;
    for (size_t i = *count; i--;) {
        if (parts[i].kind == 0) parts[i].articulation.padding = 0;
        if (parts[i].kind < 2) continue;
        for (size_t k = 0; k < *count; k++) {
            uint16_t *to = &parts[k].articulation.attached_to;
            if (*to == i + 1) *to = 0;
            if (*to > i + 1 && *to <= *count) --*to;
        }
        memmove(parts + i, parts + i + 1, (--*count - i) * sizeof *parts);
    }
}

static uint32_t kept_appearance(const OrrDisEntityState *state) {
    static const uint32_t platforms[] = {0x608039,   0x3f6fffff, 0x3161fffb,
                                         0x306091fb, 0x609ffb,   0x6081fb};
    static const uint32_t kinds[] = {0x608039,   0,        0x6181f9, 0x7f2f11f9, 0x608039,
                                     0x30608039, 0x608039, 0x608039, 0x608039,   0x256f91ff};
    OrrDisEntityType type = state->entity_type;
    uint32_t kept = type.kind == 1 ? platforms[type.domain % 6 == type.domain ? type.domain : 0]
                                   : kinds[type.kind < 10 ? type.kind : 0];
    if (!(state->appearance & 1)) kept &= type.kind == 3 ? ~(3U << 28) : ~(3U << 17);
    return state->appearance & kept;
}

static void lose_of_entity(OrrDisEntityState *state) {
    if (state->algorithm < 2) state->velocity = (OrrDisVector){0};
    if (!strchr("\4\5\10\11", state->algorithm)) state->acceleration = (OrrDisVector){0};
    if (!strchr("\3\4\7\10", state->algorithm)) state->angular_velocity = (OrrDisVector){0};
    memset(state->other_reckoning, 0, sizeof state->other_reckoning);
    state->appearance = kept_appearance(state);
    state->capabilities &= 15;
    lose_parts(state->parameters, &state->parameter_count);
}

static void lose_of_transmitter(OrrDisTransmitter *radio) {
    static uint8_t pattern[40];
    static uint8_t hopping[16];
    OrrDisModulation *modulation = &radio->modulation;
    bool has_beam = radio->pattern_type == 1 && radio->pattern_size >= 36;
    if (has_beam) radio->pattern = memcpy(pattern, radio->pattern, 36);
    radio->pattern_type = has_beam;
    radio->pattern_size = has_beam ? 40 : 0;
    bool hops =
        modulation->spread_spectrum & 1 && (modulation->system == 5 || modulation->system == 6);
    memset(hopping, 0, sizeof hopping);
    if (hops && radio->modulation_size >= 14) memcpy(hopping, radio->modulation_parameters, 14);
    hopping[6] = hopping[7] = 0;
    radio->modulation_parameters = hopping;
    radio->modulation_size = hops ? 16 : 0;
    modulation->spread_spectrum &= 5;
    if (modulation->major < 1 || modulation->major > 6) modulation->detail = 0;
    radio->record_count = 0;
    memset(radio->padding_2, 0, sizeof radio->padding_2);
}

static void lose_of_signal(OrrDisSignal *signal) {
    *(signal->encoding >> 14 ? &signal->samples : &signal->link_type) = 0;
    memset(signal->padding, 0, sizeof signal->padding);
    if (signal->encoding >> 14 != 3) return;
    signal->sample_rate = 0;
    signal->bits = 96;
}

static void lose_of_iff(OrrDisIff *iff) {
    static const uint16_t masks[][6] = {{0},
                                        {0xe03f, 0xefff, 0xefff, 0xefff, 0xefff, 0xf000},
                                        {0xe000, 0xe000, 0xe000, 0xefff, 0xe000, 0xf000},
                                        {0xe000, 0xe000, 0xe000, 0xe000, 0xe000, 0xe000},
                                        {0xe000, 0xe000, 0xe000, 0xe000, 0xe000, 0xe000},
                                        {0xf81f}};
    int type = iff->system_type;
    for (size_t i = 0; i < 6; i++) iff->parameters[i] &= masks[type][i];
    if ((iff->parameters[4] & 0xfff) == 1) iff->parameters[4]--; /* an altitude of minus 0 */
    if (type == 0 || type == 5) iff->system_status &= 0x81;
    iff->options = 1 | (iff->options & (type == 1 ? 6 : type == 2 ? 2 : 0));
    if (type != 1 && type != 2) iff->data_1 = 0;
    iff->data_2 &= type == 1 ? 14 : 0;
    iff->system_data = 0;
    iff->layer_count = iff->layer_count && iff->layers->number == 2;
    iff->layer_flags = iff->layer_count ? 6 : 2;
    OrrDisIffLayer *layer = (OrrDisIffLayer *)iff->layers;
    if (iff->layer_count) *layer = (OrrDisIffLayer){2, .emission = layer->emission};
}

static void lose_of_emission(OrrDisEmission *emission) {
    OrrDisEmitter *system = (OrrDisEmitter *)emission->systems;
    emission->changes_only = 0;
    emission->padding = system->padding = 0;
    for (size_t i = 0; i < system->beam_count; i++) {
        OrrDisBeam *beam = (OrrDisBeam *)&system->beams[i];
        beam->high_density = beam->high_density != 0;
        beam->status = 0;
    }
}

static void lose_of_datums(OrrDisDatums *datums) {
    for (size_t i = 0; i < datums->variable_count; i++)
        memset(((OrrDisDatum *)datums->variable)[i].padding, 0, sizeof datums->variable->padding);
}

static void lose_of_sets(const OrrDisRecordSet *sets, size_t count) {
    for (OrrDisRecordSet *set = (OrrDisRecordSet *)sets; count--; set++) {
        set->padding = 0;
        memset(set->padding_2, 0, sizeof set->padding_2);
        if (!set->records) set->record_bits = 0;
    }
}

#define CLEAR(member) memset(&(member), 0, sizeof(member))

static void lose_of_management(OrrDisPdu *pdu) {
    int type = pdu->type;
    if (type == 14) pdu->stop_freeze.padding = 0, pdu->stop_freeze.frozen_behaviour &= 7;
    if (type == 54) pdu->stop_freeze_r.padding = 0, pdu->stop_freeze_r.frozen_behaviour &= 7;
    if (type == 16 || type == 17 || type == 57) lose_of_datums(&pdu->action_request.datums);
    if (type >= 19 && type <= 21) pdu->data.padding = 0, lose_of_datums(&pdu->data.datums);
    if (type == 22) pdu->comment.datums.fixed_count = 0, lose_of_datums(&pdu->comment.datums);
    if (type == 51 || type == 52 || type == 56 || type == 58 || type == 59)
        CLEAR(pdu->create_entity_r.padding);
    if (type == 53) CLEAR(pdu->start_resume_r.padding);
    if (type == 56)
        pdu->action_request_r.padding_2 = 0, lose_of_datums(&pdu->action_request_r.datums);
    if (type == 59) lose_of_datums(&pdu->set_data_r.datums);
    if (type == 60) CLEAR(pdu->data_r.padding), lose_of_datums(&pdu->data_r.datums);
    if (type == 63 || type == 65) pdu->record_r.padding = 0;
    if (type == 63) lose_of_sets(pdu->record_r.sets, pdu->record_r.set_count);
    if (type == 64) CLEAR(pdu->set_record_r.padding);
    if (type == 64) lose_of_sets(pdu->set_record_r.sets, pdu->set_record_r.set_count);
}

static void lose(OrrDisPdu *pdu) {
    if (pdu->type == 61 || pdu->type == 62) pdu->type -= 40;
    pdu->version = 7;
    pdu->family = pdu->status = pdu->header_padding = pdu->quirks = 0;
    pdu->extra_size = 0;
    if (pdu->type == ORR_DIS_ENTITY_STATE) lose_of_entity(&pdu->entity_state);
    if (pdu->type == ORR_DIS_DETONATION) {
        pdu->detonation.padding_2 = 0;
        lose_parts(pdu->detonation.parameters, &pdu->detonation.parameter_count);
    }
    if (pdu->type == ORR_DIS_COLLISION) pdu->collision.padding = 0;
    if (pdu->type == ORR_DIS_COLLISION_ELASTIC) pdu->collision_elastic.padding = 0;
    if (pdu->type == ORR_DIS_DESIGNATOR) CLEAR(pdu->designator.padding);
    if (pdu->type == ORR_DIS_RECEIVER) pdu->receiver.padding = 0;
    if (pdu->type == ORR_DIS_TRANSMITTER) lose_of_transmitter(&pdu->transmitter);
    if (pdu->type == ORR_DIS_SIGNAL) lose_of_signal(&pdu->signal);
    if (pdu->type == ORR_DIS_IFF) lose_of_iff(&pdu->iff);
    if (pdu->type == ORR_DIS_EMISSION) lose_of_emission(&pdu->emission);
    lose_of_management(pdu);
}

/* Random PDUs, of which only what tells one object from another, and its class, is fixed. */

static float number(uint64_t *seed) { return (float)(draw(seed) % 2000001) / 1000 - 1000; }

static OrrDisVector vector(uint64_t *seed) {
    return (OrrDisVector){number(seed), number(seed), number(seed)};
}

static void shape_entity(OrrDisEntityState *state, uint8_t which, uint64_t *seed) {
    state->entity_type.kind = which < 7 ? 1 : which - 7;
    state->entity_type.domain = which % 7;
    state->entity_type.category &= 127;
    state->appearance = (uint32_t)draw(seed) & ~(uint32_t)ORR_DIS_DEACTIVATED;
    state->algorithm = (uint8_t)(1 + draw(seed) % 9);
    state->location = orr_times(orr_dis_widen(vector(seed)), 6378.137);
    state->orientation = (OrrDisAngles){number(seed), number(seed), number(seed)};
    state->velocity = vector(seed);
    state->acceleration = vector(seed);
    state->angular_velocity = vector(seed);
}

static void shape_emission(OrrDisEmission *emission) {
    OrrDisEmitter *system = (OrrDisEmitter *)emission->systems;
    emission->system_count = 1;
    emission->changes_only = 0;
    system->number = 3;
    for (uint8_t i = 0; i < system->beam_count; i++) {
        OrrDisBeam *beam = (OrrDisBeam *)&system->beams[i];
        beam->number = i;
        beam->status = 0;
        if (i % 2) CLEAR(beam->jamming);
        for (size_t k = 0; k < beam->target_count; k++)
            ((OrrDisBeamTarget *)beam->targets)[k].entity.site |= 1;
    }
}

static OrrDisPdu shaped(uint64_t *seed, uint8_t type, uint8_t which, Region *lists) {
    static const uint8_t bytes[] = "of an antenna's pattern, or of the hopping";
    OrrDisPdu pdu = random_pdu(seed, type, 7, lists);
    while ((type == ORR_DIS_EMISSION && !pdu.emission.system_count) ||
           (type == ORR_DIS_SIGNAL && pdu.signal.bits < 96))
        pdu = random_pdu(seed, type, 7, lists);
    pdu.exercise = 1;
    pdu.fire.entity = (OrrDisId){1, type, which};
    if (type == ORR_DIS_ENTITY_STATE) shape_entity(&pdu.entity_state, which, seed);
    if (type == ORR_DIS_EMISSION) shape_emission(&pdu.emission);
    if (type == ORR_DIS_SIGNAL) pdu.signal.encoding = (uint16_t)draw(seed);
    if (type == ORR_DIS_IFF) pdu.iff.system_type = which % 6;
    if (type != ORR_DIS_TRANSMITTER) return pdu;
    pdu.transmitter.radio = which;
    pdu.transmitter.pattern = pdu.transmitter.modulation_parameters = bytes + which % 2;
    pdu.transmitter.pattern_type = which % 3;
    pdu.transmitter.pattern_size = 40;
    pdu.transmitter.modulation_size = which % 4 ? 16 : 8;
    pdu.transmitter.modulation.system = 4 + which % 3;
    return pdu;
}

/* An emitter may be heard while only some of its beams have come. */
static void expect_at(Station *station, const OrrDisPdu *expected) {
    const OrrDisPdu *found = hear(station);
    while (expected->type == ORR_DIS_EMISSION && !is_same_pdu(found, expected))
        found = hear(station);
    assert_same_pdu(found, expected);
}

TEST(random_pdus_of_each_mapped_type_come_through) {
    static const uint8_t types[] = {1,  2,  3,  4,  11, 12, 13, 14, 15, 16, 17, 18, 19,
                                    20, 21, 22, 24, 25, 26, 27, 28, 51, 52, 53, 54, 55,
                                    56, 57, 58, 59, 60, 61, 62, 63, 64, 65, 66, 23};
    Station *near = connected_station(quiet);
    Station *far = connected_station(quiet);
    Watcher *watcher = new_watcher(NULL);
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        int trials = types[i] == 1 ? 400 : types[i] >= 23 && types[i] <= 28 ? 80 : 20;
        Region lists = {0};
        for (int trial = 0; trial < trials; trial++) {
            OrrDisPdu pdu = shaped(&seed, types[i], (uint8_t)(trial % 18), &lists);
            say(near, &pdu);
            lose(&pdu);
            expect_at(far, &pdu);
        }
        region_free(&lists);
    }
    assert_int_equal(watcher->undecoded, 0);
    assert_true(json_array_size(watcher->events) > 600);
    assert_int_equal(near->heard.count, 0);
}

static size_t read_file(const char *path, uint8_t *bytes, size_t capacity) {
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    size_t size = fread(bytes, 1, capacity, file);
    fclose(file);
    return size;
}

TEST(the_sample_pdus_come_through) {
    static OrrDisDatagram datagram;
    static uint8_t bytes[ORR_DIS_LARGEST];
    need_samples();
    Station *near = connected_station(quiet);
    Station *far = connected_station(quiet);
    Watcher *watcher = new_watcher(NULL);
    glob_t files;
    assert_int_equal(glob(SAMPLES "pdus/*.bin", 0, NULL, &files), 0);
    size_t carried = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        size_t size = read_file(files.gl_pathv[i], bytes, sizeof bytes);
        orr_dis_decode(&datagram, bytes, size);
        if (bytes[2] > ORR_DIS_IFF) continue;
        OrrDisPdu pdu = *datagram.pdus;
        pdu.exercise = 1;
        pdu.fire.entity.site = (uint16_t)(100 + i); /* several samples are of one radio */
        say(near, &pdu);
        if (pdu.type == ORR_DIS_ENTITY_STATE && !pdu.entity_state.algorithm)
            pdu.entity_state.algorithm = ORR_DIS_FPW;
        lose(&pdu);
        expect_at(far, &pdu);
        carried++;
    }
    globfree(&files);
    assert_int_equal(carried, 23);
    assert_int_equal(watcher->undecoded, 0);
}

static void assert_name(const json_t *name, OrrDisId id) {
    assert_string_equal(json_string_value(name), id.site ? orr_dis_id_text(id).text : "");
}

static void assert_place(const json_t *place, OrrVector expected) {
    assert_true(json_number_value(json_object_get(place, "X")) == expected.x);
    assert_true(json_number_value(json_object_get(place, "Y")) == expected.y);
    assert_true(json_number_value(json_object_get(place, "Z")) == expected.z);
}

static void check_entity(const Watcher *watcher, const OrrDisEntityState *state) {
    OrrDisText name = orr_dis_id_text(state->entity);
    const json_t *object = object_named(watcher, name.text);
    const json_t *spatial = json_object_get(json_object_get(object, "Spatial"), "SpatialRVW");
    OrrDisEntityType type = state->entity_type;
    char text[1000];
    snprintf(
        text, sizeof text,
        "{'class': '%s', 'EntityType': {'CountryCode': %d, 'Category': %d}, 'DamageState': '%s',"
        "'EntityIdentifier': {'EntityNumber': %d}, 'Spatial': {'SpatialRVW': {'IsFrozen': '%s',"
        "'Orientation': {'Theta': %.9g}, 'VelocityVector': {'ZVelocity': %.9g}}}}",
        type.kind == 2     ? "Munition"
        : type.domain == 2 ? "Aircraft"
                           : "GroundVehicle",
        type.country, type.category, state->appearance & 0x18 ? "Destroyed" : "NoDamage",
        state->entity.entity, state->appearance & ORR_DIS_FROZEN ? "True" : "False",
        state->orientation.theta, state->velocity.z);
    assert_has(object, text);
    assert_place(json_object_get(spatial, "WorldLocation"), state->location);
    assert_int_equal(json_array_size(json_object_get(object, "ArticulatedParametersArray")),
                     state->parameter_count);
}

static void check_shot(const json_t *event, const OrrDisPdu *pdu) {
    bool fires = pdu->type == ORR_DIS_FIRE;
    assert_has(event,
               fires ? "{'class': 'WeaponFire', 'QuantityFired': 1}"
                     : "{'class': 'MunitionDetonation', 'MunitionType': {'CountryCode': 225}}");
    assert_name(json_object_get(event, "FiringObjectIdentifier"), pdu->fire.entity);
    assert_name(json_object_get(event, "TargetObjectIdentifier"), pdu->fire.target);
    assert_name(json_object_get(event, "MunitionObjectIdentifier"), pdu->fire.munition);
    assert_place(json_object_get(event, fires ? "FiringLocation" : "DetonationLocation"),
                 fires ? pdu->fire.location : pdu->detonation.location);
}

/* Whatever was sent before a marker has reached the far side and the watcher before it. */
static void send_marker(Station *near, const Watcher *watcher, size_t events) {
    OrrDisPdu marker = {7, 1, ORR_DIS_CREATE_ENTITY, .timestamp = 1};
    say(near, &marker);
    UNTIL(json_array_size(watcher->events) == events);
}

static bool is_same_state(OrrDisPdu one, OrrDisPdu other) {
    one.timestamp = other.timestamp;
    return is_same_pdu(&one, &other);
}

/* A heartbeat of an entity at rest is no news, and ends at the first gateway. */
static void follow_entity(Station *far, const OrrDisPdu *sent, OrrDisPdu *last, Region *lists) {
    bool leaves = sent->entity_state.appearance & ORR_DIS_DEACTIVATED;
    const OrrDisPdu *found = hear(far);
    if (found->type == ORR_DIS_CREATE_ENTITY) {
        assert_true(is_same_state(*last, *sent));
        return;
    }
    if (leaves && !(found->entity_state.appearance & ORR_DIS_DEACTIVATED)) found = hear(far);
    OrrDisPdu expected = *sent;
    if (leaves) expected.timestamp = found->timestamp;
    assert_near(orr_dis_elapsed(sent->timestamp, found->timestamp), 0, 2e-6);
    assert_same_pdu(found, &expected);
    assert_int_equal(hear(far)->type, ORR_DIS_CREATE_ENTITY);
    *last = *sent;
    size_t size = sent->entity_state.parameter_count * sizeof(OrrDisParameter);
    if (size)
        last->entity_state.parameters = region_copy(lists, sent->entity_state.parameters, size);
}

TEST(the_convoy_arrives_with_all_its_values) {
    static OrrDisDatagram datagram;
    static OrrDisPdu last[256];
    need_samples();
    Watcher *watcher = new_watcher(REAL_FOM);
    Station *near = connected_station(quiet);
    Station *far = connected_station((OrrGatewayOptions){.dis.version = 5, .heartbeat = 3600});
    OrrDisCapture *capture =
        orr_dis_capture_open(SAMPLES "captures/vrforces3-v5-convoy.pcap", 0, &error);
    Region lists = {0};
    size_t events = 0;
    for (const OrrDisPacket *packet; (packet = orr_dis_capture_next(capture, &error));) {
        assert_true(orr_dis_decode(&datagram, packet->bytes, packet->size));
        OrrDisPdu pdu = *datagram.pdus;
        MUST(orr_dis_queue_bytes(near->mouth, packet->bytes, packet->size, &error));
        bool is_shot = pdu.type == ORR_DIS_FIRE || pdu.type == ORR_DIS_DETONATION;
        events += is_shot || pdu.type == ORR_DIS_DATA ? 2 : 1;
        send_marker(near, watcher, events);
        if (pdu.type == ORR_DIS_ENTITY_STATE) {
            follow_entity(far, &pdu, &last[pdu.entity_state.entity.entity], &lists);
            if (!(pdu.entity_state.appearance & ORR_DIS_DEACTIVATED))
                check_entity(watcher, &pdu.entity_state);
            continue;
        }
        if (is_shot) check_shot(json_array_get(watcher->events, events - 2), &pdu);
        if (pdu.type != ORR_DIS_ENVIRONMENTAL_PROCESS) assert_same_pdu(hear(far), &pdu);
        assert_int_equal(hear(far)->type, ORR_DIS_CREATE_ENTITY);
    }
    orr_dis_capture_close(capture);
    region_free(&lists);
    assert_int_equal(watcher->callbacks[ORR_HLA_DISCOVER], 22);
    assert_int_equal(watcher->undecoded, 0);
    assert_int_equal(counted(near->gateway, ORR_GATEWAY_OUTWARD, 1, ORR_GATEWAY_CARRIED), 462);
    assert_int_equal(counted(far->gateway, ORR_GATEWAY_INWARD, 2, ORR_GATEWAY_CARRIED), 15);
    assert_int_equal(counted(far->gateway, ORR_GATEWAY_INWARD, 3, ORR_GATEWAY_CARRIED), 13);
    assert_int_equal(counted(near->gateway, ORR_GATEWAY_OUTWARD, 41, ORR_GATEWAY_UNMAPPED), 76);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_WORLD(random_pdus_of_each_mapped_type_come_through),
        IN_WORLD(the_sample_pdus_come_through),
        IN_WORLD(the_convoy_arrives_with_all_its_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
