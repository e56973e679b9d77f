/* What a run does for somebody who watches it. */
#include "sync/engine.h"
#include "sync/leader.h"

/* A picture is delivered some entities at a time, so that its rows stay in the cache. */
enum { LEAST_SLICE = 256, MOST_SLICES = 256 };

void orr_run_watch(OrrRun *run, bool watched) {
    if (run->watched == watched) return;
    run_announce(run, (Call){CALL_WATCH, .number = watched});
    /* Events that are run again must do just what they did the first time. */
    if (run->started) run_guarded(run, history_forget);
    run->watched = run->world.watched = watched;
    for (int i = 0; i < run->lane_count; i++)
        worker_set_wants(&run->lanes[i]->worker, run->world.detail, watched);
}

static void show_entities(OrrRun *run, uint32_t first, uint32_t end) {
    if (run->failure) return;
    if (setjmp(run->escape) == 0) {
        worker_show(&run->lanes[0]->worker, run->time < 0 ? 0 : run->time, first, end);
    } else {
        run->failure = FAILURE_MEMORY;
    }
}

void orr_run_show(OrrRun *run) {
    run_announce(run, (Call){CALL_SHOW});
    if (!run_is_sound(run) || run->halt.time != ORR_NEVER) return;

    /* A saved state would lack what the `show` functions change. */
    run_guarded(run, history_forget);
    uint32_t count = run->model->entity_count;
    uint32_t slice = count / MOST_SLICES > LEAST_SLICE ? count / MOST_SLICES : LEAST_SLICE;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        end = count - first > slice ? first + slice : count;
        show_entities(run, first, end);
        deliver_effects(run);
    }
    run_agree(run, &(int64_t){0});
}
