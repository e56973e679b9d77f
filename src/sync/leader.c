#include "sync/leader.h"

#include "kernel/crossing.h"
#include "sync/engine.h"

#include <stdlib.h>

typedef ARRAY(unsigned char) Bytes;

/* From malloc. Only rank 0 gives any. */
static void *share(const OrrRun *run, const void *bytes, size_t size) {
    const OrrCluster *cluster = run->options.cluster;
    size_t sizes[cluster->size];
    return cluster->gather(cluster->state, bytes, size, sizes);
}

void run_announce(OrrRun *run, Call call) {
    if (!run->leads) return;
    free(share(run, &call, sizeof call));
    if (call.size) free(share(run, call.bytes, call.size));
}

bool run_has_ranks(const OrrRun *run) { return run->options.cluster != NULL; }

bool run_is_follower(const OrrRun *run) { return run_rank(run) > 0; }

int64_t run_time_worked(const OrrRun *run) { return run->elapsed; }

bool run_ask_leader(OrrRun *run, bool opinion) {
    OrrVote vote = {.sums[0] = opinion && !run_is_follower(run)};
    cluster_vote(run->options.cluster, &vote, true);
    return vote.sums[0] > 0;
}

void run_begin_leading(OrrRun *run) { run->leads = run->options.cluster != NULL; }

void run_end_leading(OrrRun *run, bool outcome, Leeway leeway) {
    run_announce(run, (Call){CALL_RETURN, .number = outcome, .leeway = leeway});
    run->leads = false;
}

/* A command travels as its name and its fields: each value its kind, its count, and its text or its
 * members, with a key before each of a map's. */

static bool put_text(Bytes *bytes, const char *text) {
    return ARRAY_APPEND(bytes, text, strlen(text) + 1);
}

static bool put_value(Bytes *bytes, const OrrValue *value) {
    size_t head[] = {value->kind, value->count};
    bool ok = ARRAY_APPEND(bytes, head, sizeof head);
    if (value->kind == ORR_VALUE_TEXT) return ok && put_text(bytes, value->text);
    for (size_t i = 0; ok && i < value->count; i++) {
        ok = value->kind == ORR_VALUE_LIST
                 ? put_value(bytes, value->items[i])
                 : put_text(bytes, value->pairs[i].key) && put_value(bytes, value->pairs[i].value);
    }
    return ok;
}

bool run_announce_command(OrrRun *run, const char *name, const OrrValue *with, OrrTime time) {
    if (!run->leads) return true;
    Bytes bytes = {0};
    bool ok = put_text(&bytes, name) && (!with || put_value(&bytes, with));
    if (ok) {
        run_announce(run, (Call){CALL_COMMAND, time, .number = with != NULL, .bytes = bytes.items,
                                 .size = bytes.count});
    }
    free(bytes.items);
    return ok;
}

static const char *take_text(const char **next) {
    const char *text = *next;
    *next += strlen(text) + 1;
    return text;
}

/* NULL if there is no memory. */
static const OrrValue *take_value(Region *region, const char **next) {
    size_t head[2];
    memcpy(head, *next, sizeof head);
    *next += sizeof head;
    OrrValue *value = region_allocate(region, sizeof *value);
    const OrrValue **items = region_allocate(region, head[1] * sizeof(OrrValue *));
    OrrPair *pairs = region_allocate(region, head[1] * sizeof *pairs);
    if (!value || !items || !pairs) return NULL;
    *value = (OrrValue){(OrrValueKind)head[0], NULL, head[1], items, pairs};
    if (value->kind == ORR_VALUE_TEXT) value->text = take_text(next);
    for (size_t i = 0; !value->text && i < value->count; i++) {
        if (value->kind == ORR_VALUE_MAP) pairs[i].key = take_text(next);
        pairs[i].value = items[i] = take_value(region, next);
        if (!items[i]) return NULL;
    }
    return value;
}

static void repeat_command(OrrRun *run, const Call *call) {
    Region region = {0};
    const char *next = call->bytes;
    const char *name = take_text(&next);
    const OrrValue *with = call->number ? take_value(&region, &next) : NULL;
    if (call->number && !with) run->failure = FAILURE_MEMORY;
    orr_run_command(run, name, with, call->time, &(OrrError){0});
    region_free(&region);
}

static void repeat_halt(OrrRun *run, const Halt *halt) {
    OrrKey key = key_to_public(&halt->key);
    orr_run_halt_at(run, &key, &halt->error);
}

/* Rank 0 gets the same answers and errors, and sees to them. */
static void repeat(OrrRun *run, const Call *call) {
    OrrError error;
    switch (call->kind) {
    case CALL_RETURN:
        break;
    case CALL_STEP:
        orr_run_step(run, call->time);
        break;
    case CALL_STOP:
        orr_run_stop(run);
        break;
    case CALL_INJECT:
        orr_run_inject(run, call->port, call->time, call->bytes, call->size, &error);
        break;
    case CALL_ADMIT:
        orr_run_admit(run, call->bytes, &error);
        break;
    case CALL_COMMAND:
        repeat_command(run, call);
        break;
    case CALL_ASK:
        orr_run_ask(run, call->bytes, &error);
        break;
    case CALL_WATCH:
        orr_run_watch(run, call->number);
        break;
    case CALL_SHOW:
        orr_run_show(run);
        break;
    case CALL_SIGNAL:
        orr_run_member_signal(run, call->number, call->port.entity);
        break;
    case CALL_SHAPE:
        orr_run_shape(run, call->number, &(OrrShape){0});
        break;
    case CALL_DIGEST:
        orr_run_digest(run);
        break;
    case CALL_LOAD:
        orr_run_load(run, &(OrrLoad){0});
        break;
    case CALL_NEXT_TIME:
        orr_run_next_time(run);
        break;
    case CALL_HALTED:
        orr_run_halted(run, &(OrrKey){0}, &error);
        break;
    case CALL_HALT_AT:
        repeat_halt(run, call->bytes);
        break;
    case CALL_END_AT:
        orr_run_end_at(run, call->time);
        break;
    }
}

bool run_follow(OrrRun *run, Leeway *leeway) {
    for (;;) {
        Call *heard = share(run, NULL, 0);
        Call call = *heard;
        free(heard);
        *leeway = call.leeway;
        if (call.kind == CALL_RETURN) return call.number;
        void *bytes = call.size ? share(run, NULL, 0) : NULL;
        call.bytes = bytes ? bytes : "";
        repeat(run, &call);
        free(bytes);
    }
}
