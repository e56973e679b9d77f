#include "link/pilot/pilot.h"

#include "base/fail.h"

#include <orrery/cluster.h>

#include <stdlib.h>

static bool has_input(OrrPilot *pilot) {
    pthread_mutex_lock(&pilot->lock);
    bool kept = pilot->first_input.bytes != NULL;
    pthread_mutex_unlock(&pilot->lock);
    return kept;
}

/* No run is being made. */
static void share_input(OrrPilot *pilot, const OrrCluster *cluster) {
    size_t sizes[cluster->size];
    Script *input = &pilot->first_input;
    char *bytes = cluster->gather(cluster->state, input->bytes, input->size, sizes);
    OrrError error;
    if (!input->bytes && !script_from_bytes(input, bytes, sizes[0], &error))
        orr_pilot_fail(pilot, &error);
    free(bytes);
}

static bool is_interrupted(OrrPilot *pilot) {
    pthread_mutex_lock(&pilot->lock);
    bool interrupted = pilot->orders.interrupt;
    pthread_mutex_unlock(&pilot->lock);
    return interrupted;
}

static void take_logged_overrides(OrrScenarioOptions *given, const OrrScenarioOptions *logged) {
    if (given->setting_count == 0) {
        given->settings = logged->settings;
        given->setting_count = logged->setting_count;
    }
    if (!given->until) given->until = logged->until;
    if (!given->seed) given->seed = logged->seed;
    if (!given->replications) given->replications = logged->replications;
}

OrrPilot *orr_pilot_create(const OrrPilotOptions *options, OrrError *error) {
    OrrPilot *pilot = malloc(sizeof *pilot);
    if (!pilot) {
        fail_memory(error);
        return NULL;
    }
    *pilot = (OrrPilot){
        .steering = {pilot, false, flight_begin, flight_advance, flight_land, flight_end,
                     flight_effect, has_input, share_input, is_interrupted},
        .log.overrides = &pilot->overrides,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .woken = PTHREAD_COND_INITIALIZER,
        .orders = {.paused = options->paused, .step = -1},
        .status = {.time = -1, .replaying = options->replay != NULL},
    };
    orr_pilot_set_speed(pilot, options->speed);
    if (options->overrides) pilot->overrides = *options->overrides;
    if (options->replay &&
        !script_open(&pilot->replay, options->replay, pilot->overrides.federate, error)) {
        orr_pilot_destroy(pilot);
        return NULL;
    }
    take_logged_overrides(&pilot->overrides, &pilot->replay.overrides);
    pilot->log.every_run = pilot->steering.every_run = pilot->replay.every_run;
    return pilot;
}

void orr_pilot_destroy(OrrPilot *pilot) {
    if (!pilot) return;
    while (pilot->peers.count > 0) {
        const OrrPeer *peer = &pilot->peers.items[--pilot->peers.count];
        if (peer->close) peer->close(peer->state);
    }
    free(pilot->peers.items);
    script_close(&pilot->replay);
    script_close(&pilot->first_input);
    if (pilot->log.file) fclose(pilot->log.file);
    free(pilot);
}

bool orr_pilot_add_peer(OrrPilot *pilot, const OrrPeer *peer, OrrError *error) {
    if (!ARRAY_PUSH(&pilot->peers, *peer)) {
        if (peer->close) peer->close(peer->state);
        return fail_memory(error);
    }
    pthread_mutex_lock(&pilot->lock);
    pilot->status.peer_count++;
    pthread_mutex_unlock(&pilot->lock);
    pilot->log.every_run = pilot->steering.every_run |= peer->every_run;
    return true;
}

const OrrScenarioOptions *orr_pilot_overrides(const OrrPilot *pilot) { return &pilot->overrides; }

const OrrSteering *orr_pilot_steering(OrrPilot *pilot) { return &pilot->steering; }

const OrrError *orr_pilot_failure(const OrrPilot *pilot) {
    if (pilot->failure.kind != ORR_ERROR_NONE) return &pilot->failure;
    return pilot->mismatch.kind == ORR_ERROR_NONE ? NULL : &pilot->mismatch;
}

bool orr_pilot_write_log(OrrPilot *pilot, FILE *file, OrrError *error) {
    return log_copy(&pilot->log, file, NULL, error);
}
