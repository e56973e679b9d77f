#include "drill.h"

#include "base/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Drill *plan_drill(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    assert_true(vasprintf(&text, format, arguments) > 0);
    va_end(arguments);
    Drill *drill = calloc(1, sizeof *drill);
    drill->trial = completed(try_text(text, NULL));
    free(text);
    return drill;
}

void feed(Drill *drill, double time, OrrDisPdu pdu) {
    assert_true(ARRAY_PUSH(&drill->inputs, (Timed){time, pdu}));
}

static void keep_pdu(Drill *drill, const OrrEffect *effect) {
    OrrDisSingle single;
    assert_true(orr_dis_decode_first(&single, effect->data, effect->size));
    assert_int_equal(single.pdu.length, effect->size);
    Timed sent = {(double)effect->time * 1e-9, single.pdu};
    const OrrDisEmission *emission = &single.pdu.emission;
    for (size_t i = 0; sent.pdu.type == ORR_DIS_EMISSION && i < emission->system_count; i++) {
        sent.systems[i] = emission->systems[i];
        if (emission->systems[i].beam_count) sent.beams[i] = emission->systems[i].beams[0];
    }
    const OrrDisEntityState *state = &single.pdu.entity_state;
    for (size_t i = 0; sent.pdu.type == ORR_DIS_ENTITY_STATE && i < state->parameter_count; i++)
        sent.parts[i] = state->parameters[i].articulation;
    assert_true(ARRAY_PUSH(&drill->sent, sent));
    for (size_t i = 0; i < effect->size; i++)
        drill->bytes_hash = hash_pair(drill->bytes_hash, ((const uint8_t *)effect->data)[i]);
}

static void collect(void *user, const OrrEffect *effect) {
    Drill *drill = user;
    if (effect->kind != ORR_EFFECT_DATA) return;
    if (strcmp(effect->channel, ORR_EXERCISE_CHANNEL) == 0) {
        keep_pdu(drill, effect);
        return;
    }
    Sighting seen;
    memcpy(&seen, effect->data, sizeof seen);
    assert_true(ARRAY_PUSH(&drill->sightings, seen));
}

/* A second at a time, as a link would, so that the input takes no memory of the run. */
static void inject_inputs(const Drill *drill, OrrRun *run) {
    OrrError error;
    OrrPort port;
    assert_true(orr_model_find_port(drill->trial->model, ORR_EXERCISE_COMPONENT, ORR_EXERCISE_EVENT,
                                    &port, &error));
    for (size_t i = 0; i < drill->inputs.count; i++) {
        uint8_t bytes[256];
        OrrTime time = llround(drill->inputs.items[i].time * 1e9);
        size_t size = orr_dis_encode(&drill->inputs.items[i].pdu, bytes, sizeof bytes, &error);
        if (time > orr_run_time(run) + 1000000000) orr_run_advance(run, time - 1);
        assert_true(size && orr_run_inject(run, port, time, bytes, size, &error));
    }
}

Drill *run_drill(Drill *drill, const OrrRunOptions *options) {
    OrrRunOptions own = options ? *options : (OrrRunOptions){.sync = ORR_SYNC_SEQUENTIAL};
    own.user = drill;
    own.on_effect = collect;
    drill->sent.count = drill->sightings.count = drill->bytes_hash = 0;
    orr_result_destroy(drill->result);
    OrrError error;
    OrrRun *run = orr_run_create(drill->trial->model, &own, &error);
    assert_non_null(run);
    inject_inputs(drill, run);
    orr_run_advance(run, ORR_NEVER);
    drill->result = orr_run_finish(run, &error);
    assert_non_null(drill->result);
    if (drill->result->ending == ORR_ENDED_BY_ERROR) fail_msg("%s", drill->result->error.message);
    return drill;
}

void compare_modes(Drill *drill) {
    uint64_t digest = run_drill(drill, NULL)->result->digest;
    uint64_t bytes = drill->bytes_hash;
    for (OrrSync sync = ORR_SYNC_AUTO; sync < ORR_SYNC_COUNT; sync++) {
        bool alone = sync == ORR_SYNC_SEQUENTIAL;
        run_drill(drill, &(OrrRunOptions){.sync = sync,
                                          .workers = alone ? 1 : 2,
                                          .detail = alone,
                                          .force_rollbacks = sync == ORR_SYNC_TIME_WARP});
        assert_int_equal(drill->result->digest, digest);
        assert_int_equal(drill->bytes_hash, bytes);
    }
}

void end_drill(Drill *drill) {
    orr_result_destroy(drill->result);
    discard(drill->trial);
    free(drill->inputs.items);
    free(drill->sent.items);
    free(drill->sightings.items);
    free(drill);
}

double measured(const Drill *drill, const char *metric) {
    size_t index = 0;
    OrrError error;
    if (!orr_model_find_metric(drill->trial->model, metric, (OrrPlace){0}, &index, &error))
        fail_msg("%s", error.message);
    return drill->result->metrics[index];
}

static bool is_wanted(const Timed *sent, OrrDisType type, int entity) {
    return sent->pdu.type == type && (!entity || sent->pdu.entity_state.entity.entity == entity);
}

const Timed *sent_pdu(const Drill *drill, OrrDisType type, int entity, size_t index) {
    for (size_t i = 0; i < drill->sent.count; i++)
        if (is_wanted(&drill->sent.items[i], type, entity) && !index--)
            return &drill->sent.items[i];
    return NULL;
}

size_t sent_count(const Drill *drill, OrrDisType type, int entity) {
    size_t count = 0;
    for (size_t i = 0; i < drill->sent.count; i++)
        count += is_wanted(&drill->sent.items[i], type, entity);
    return count;
}

const Sighting *sighting(const Drill *drill, const char *name, double time) {
    for (size_t i = 0; i < drill->sightings.count; i++) {
        const Sighting *seen = &drill->sightings.items[i];
        if (fabs(seen->time - time) < 1e-6 && strcmp(seen->name, name) == 0) return seen;
    }
    return NULL;
}

static OrrLocalFrame centre_frame(void) {
    return orr_east_north_up((OrrGeodetic){40 * ORR_DEGREE, 20 * ORR_DEGREE});
}

OrrVector around_centre(double east, double north, double up) {
    OrrLocalFrame frame = centre_frame();
    return orr_from_local(&frame, (OrrVector){east, north, up});
}

OrrVector centre_velocity(double east, double north, double up) {
    OrrLocalFrame frame = centre_frame();
    return orr_from_axes(&frame.axes, (OrrVector){east, north, up});
}

OrrDisPdu state_pdu(int entity, double time, OrrVector position, OrrVector velocity) {
    OrrDisPdu pdu = orr_dis_pdu(&(OrrDisSimulation){.version = 6}, ORR_DIS_ENTITY_STATE, time);
    pdu.entity_state = (OrrDisEntityState){{7, 8, (uint16_t)entity},
                                           ORR_DIS_OPPOSING,
                                           .entity_type = {1, 1, 222, 1},
                                           .velocity = orr_dis_narrow(velocity),
                                           .location = position,
                                           .algorithm = ORR_DIS_FPW,
                                           .marking = orr_dis_marking("T-72")};
    return pdu;
}

OrrDisPdu detonation_pdu(OrrVector position, OrrDisId target, int result) {
    OrrDisPdu pdu = orr_dis_pdu(&(OrrDisSimulation){0}, ORR_DIS_DETONATION, 0);
    pdu.detonation = (OrrDisDetonation){{7, 8, 1},
                                        target,
                                        .event = {7, 8, 1},
                                        .location = position,
                                        .munition_type = {2, 9, 222, 2},
                                        .burst = {1000, 1000, 1},
                                        .result = (uint8_t)result};
    return pdu;
}
