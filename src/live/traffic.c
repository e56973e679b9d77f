/* The PDUs of a run that takes part in a DIS exercise. */
#include "base/fail.h"
#include "live/pdus.h"
#include "live/watcher.h"

#include <orrery/exercise.h>

#include <stdlib.h>

struct Traffic {
    const OrrExercise *settings;
    OrrDisScribe *scribe;
    bool wanted;
    OrrDisDatagram datagram;
};

void traffic_end(Watcher *watcher) {
    if (watcher->traffic) orr_dis_scribe_destroy(watcher->traffic->scribe);
    free(watcher->traffic);
    watcher->traffic = NULL;
}

void traffic_begin(Watcher *watcher) {
    const OrrExercise *settings = orr_model_service(watcher->voyage.model, &orr_dis_type);
    Traffic *traffic = watcher->traffic = settings ? calloc(1, sizeof *traffic) : NULL;
    if (!traffic) return;
    traffic->settings = settings;
    traffic->scribe = orr_dis_scribe_create(NULL, &(OrrError){0});
    if (!traffic->scribe || !pdus_table(watcher->live)) traffic_end(watcher);
}

void traffic_look(Watcher *watcher) {
    if (watcher->traffic) watcher->traffic->wanted = live_is_wanted(watcher->live, "pdus");
}

static void put_bytes(Watcher *watcher, double time, const char *direction, const void *bytes,
                      size_t size) {
    Traffic *traffic = watcher->traffic;
    if (!traffic || !traffic->wanted || !watcher->streaming) return;
    orr_dis_decode(&traffic->datagram, bytes, size);
    for (size_t i = 0; i < traffic->datagram.count && thrift_takes_row(&watcher->thrift); i++) {
        const OrrDisPdu *pdu = &traffic->datagram.pdus[i];
        bool echo = *direction == 'i' ? orr_exercise_news(traffic->settings, pdu) == ORR_NEWS_OWN
                                      : orr_exercise_senses(traffic->settings, pdu);
        if (!echo) pdus_put(watcher->live, traffic->scribe, time, direction, pdu);
    }
}

void traffic_take_effect(Watcher *watcher, const OrrEffect *effect) {
    if (!watcher->traffic || strcmp(effect->channel, ORR_EXERCISE_CHANNEL) != 0) return;
    put_bytes(watcher, (double)effect->time / watcher->ticks_per_second, "out", effect->data,
              effect->size);
}

void orr_live_hear(OrrLive *live, const void *datagram, size_t size) {
    Watcher *watcher = live ? live->watcher : NULL;
    if (!watcher || !watcher->traffic) return;
    put_bytes(watcher, orr_pilot_status(watcher->pilot).seconds, "in", datagram, size);
}

static bool is_for_the_model(const OrrExercise *own, const OrrDisPdu *pdu, OrrError *error) {
    OrrPlace nowhere = {0};
    OrrExerciseNews news = orr_exercise_news(own, pdu);
    if (pdu->exercise != own->exercise) {
        return FAIL_INPUT(error, nowhere, "that PDU is of exercise %d; the run's is %d",
                          pdu->exercise, (int)own->exercise);
    }
    if (news == ORR_NEWS_OWN)
        return FAIL_INPUT(error, nowhere, "that site and application are the run's; choose others");
    if (news == ORR_NEWS_ORDER)
        return FAIL_INPUT(error, nowhere, "use the requests pause, resume and stop for that");
    return news != ORR_NEWS_NONE ||
           FAIL_INPUT(error, nowhere, "the run has no use for that PDU; it takes states and shots");
}

bool traffic_give(Watcher *watcher, const LiveRequest *request, OrrError *error) {
    Traffic *traffic = watcher->traffic;
    if (!traffic)
        return FAIL_INPUT(error, (OrrPlace){0}, "this scenario has no DIS link; give it `dis`");
    OrrDisPdu pdu;
    uint8_t bytes[ORR_DIS_LARGEST];
    if (!pdus_read(traffic->scribe, request, &pdu, bytes, error) ||
        !is_for_the_model(traffic->settings, &pdu, error) ||
        !orr_pilot_input(watcher->pilot, ORR_EXERCISE_COMPONENT, ORR_EXERCISE_RELAY, bytes,
                         pdu.length, ORR_NEXT_TICK, error))
        return false;
    put_bytes(watcher, watcher->status.seconds, "in", bytes, pdu.length);
    return true;
}
