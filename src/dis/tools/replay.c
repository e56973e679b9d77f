#include "base/clock.h"
#include "base/fail.h"
#include "dis/exercise/clock.h"
#include "dis/tools/source.h"

#include <time.h>

/* A sleep overshoots by about the first, so what is due within it leaves in the same batch. */
static const double shortest_sleep = 100e-6;
static const double longest_sleep = 0.1;

typedef struct Player {
    const OrrDisJob *job;
    OrrDisLink *link;
    double speed;
    double first;   /* the capture's time at the start; NaN until then */
    double started; /* on the steady clock */
    int64_t steps;  /* of the last timestamp */
} Player;

static bool wait_for(Player *player, double time, OrrError *error) {
    if (isnan(player->first)) {
        player->first = time;
        player->started = wall_seconds();
    }
    double due = player->started + (time - player->first) / player->speed;
    for (;;) {
        if (!(due - wall_seconds() > shortest_sleep) || dis_is_interrupted(player->job)) {
            return true;
        }
        if (!orr_dis_flush(player->link, error)) return false;
        double left = fmax(fmin(due - wall_seconds(), longest_sleep), 0);
        nanosleep(&(struct timespec){0, (long)(left * 1e9)}, NULL);
    }
}

static void scale(OrrDisVector *vector, double factor) {
    *vector = orr_dis_narrow(orr_times(orr_dis_widen(*vector), factor));
}

static void scale_motion(OrrDisPdu *pdu, double speed) {
    if (pdu->type == ORR_DIS_ENTITY_STATE_UPDATE) scale(&pdu->entity_state_update.velocity, speed);
    if (pdu->type != ORR_DIS_ENTITY_STATE) return;
    scale(&pdu->entity_state.velocity, speed);
    scale(&pdu->entity_state.angular_velocity, speed);
    scale(&pdu->entity_state.acceleration, speed * speed);
}

static bool play_packet(Player *player, DisSource *source, OrrError *error) {
    if (!source->pdus.count) return true;
    if (!wait_for(player, source->packet->time, error)) return false;
    if (dis_is_interrupted(player->job)) {
        source->totals->pdus -= source->pdus.count;
        return true;
    }
    for (size_t i = 0; i < source->pdus.count; i++) {
        OrrDisPdu *pdu = &source->pdus.items[i];
        if (player->job->scale_motion) scale_motion(pdu, player->speed);
        if (player->job->keep_timestamps) continue;
        player->steps = dis_steps_after(player->steps, orr_dis_now());
        pdu->timestamp = dis_stamp(player->steps, pdu->timestamp & 1);
    }
    OrrDisPacket packet = dis_source_rebuild(source);
    return orr_dis_queue_bytes(player->link, packet.bytes, packet.size, error);
}

static bool play(Player *player, DisSource *source, OrrError *error) {
    for (DisEvent event; (event = dis_source_next(source)) != DIS_END;) {
        bool played = event == DIS_PACKET ? play_packet(player, source, error)
                                          : orr_dis_flush(player->link, error);
        if (!played) return false;
    }
    return orr_dis_flush(player->link, error);
}

bool orr_dis_replay(const OrrDisJob *job, OrrDisTotals *totals, OrrError *error) {
    *totals = (OrrDisTotals){0};
    Player player = {.job = job, .speed = dis_or(job->speed, 1), .first = NAN};
    if (!job->capture) return FAIL_INPUT(error, (OrrPlace){0}, "there is no capture to replay");
    if (!(player.speed > 0) || (job->scale_motion && isinf(player.speed))) {
        return FAIL_INPUT(error, (OrrPlace){0},
                          "the speed must be above 0, and a number to scale by");
    }
    DisSource *source = dis_source_open(job, true, totals, error);
    player.link = source ? orr_dis_open(&job->link, error) : NULL;
    bool done = player.link && play(&player, source, error);
    if (player.link) totals->datagrams = orr_dis_counts(player.link).sent;
    orr_dis_close(player.link);
    dis_source_close(source);
    return done;
}
