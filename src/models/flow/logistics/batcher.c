#include "models/flow/logistics/batcher.h"

#include <inttypes.h>

bool prepare_batcher(OrrSetup *setup, Batcher *batcher, int64_t least, bool mix) {
    if (!orr_is_given(setup, "least")) batcher->least = least;
    if (!orr_is_given(setup, "mix")) batcher->mix = mix;
    if (!orr_is_given(setup, "longest_wait")) batcher->longest_wait = ORR_NEVER;
    return batcher->least <= batcher->size ||
           orr_reject(setup, "least",
                      "a load of %" PRId64 " does not fit; make `least` at most the `size`, "
                      "%" PRId64,
                      batcher->least, batcher->size);
}

Ticket *notice_for_batch(OrrContext *sim, Batcher *batcher, const OrrOffer *offer) {
    return line_up(sim, &batcher->bench, batcher->mix ? 0 : key_of(offer->part->product), offer);
}

void wake_batcher(OrrContext *sim, Batcher *batcher, const void *nothing) {
    (void)nothing;
    orr_settle(sim, batcher->bench.choose, ORR_PHASE_FETCH);
}

void wake_at(OrrContext *sim, Batcher *batcher, OrrTime time) {
    if (orr_due(sim, batcher->alarm) == time) return;
    orr_cancel(sim, batcher->alarm);
    if (time == ORR_NEVER) return;
    batcher->alarm = orr_schedule(sim, orr_port(sim, WAKE), time - orr_now(sim), NULL, 0);
}

static OrrTime ready_at(const Batcher *batcher, const Line *line) {
    if (line->size >= batcher->least) return 0;
    OrrTime since = oldest_ticket(line)->since;
    return batcher->longest_wait < ORR_NEVER - since ? since + batcher->longest_wait : ORR_NEVER;
}

Line *find_load(OrrContext *sim, Batcher *batcher) {
    Line *best = NULL;
    OrrTime soonest = ORR_NEVER;
    for (Node *node = batcher->bench.lobby.lines.first; node; node = node->next) {
        Line *line = line_at(node);
        OrrTime ready = ready_at(batcher, line);
        if (ready <= orr_now(sim) && goes_before(line, best)) best = line;
        if (ready < soonest) soonest = ready;
    }
    batcher->bench.lacks = soonest == ORR_NEVER;
    wake_at(sim, batcher, best ? ORR_NEVER : soonest);
    return best;
}

Unit *take_load(OrrContext *sim, Batcher *batcher, Line *line, int64_t most, bool splits) {
    Bench *bench = &batcher->bench;
    Unit *unit = engage_unit(sim, bench, NULL);
    int64_t room = most;
    while (room > 0 && line->turns) {
        int64_t size = next_ticket(line)->size;
        if (size > room && size <= most && !splits) break;
        OrrPart *part = take_part(sim, &bench->station, &bench->lobby, line, room);
        room -= pieces_to_work(part);
        load_part(unit, part);
    }
    orr_tally(sim, &batcher->load_size, (double)(most - room));
    /* A load that leaves parts behind is as full as their lots allow. */
    if (!line->turns && orr_now(sim) >= sim->counts_from) {
        bench->spare += (double)room / (double)most;
    }
    return unit;
}
