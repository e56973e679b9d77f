/* What a run does for somebody who watches it. */
#include "sync/engine.h"
#include "sync/leader.h"

void orr_run_watch(OrrRun *run, bool watched) {
    if (run->watched == watched) return;
    run_announce(run, (Call){CALL_WATCH, .number = watched});
    /* Events that are run again must do just what they did the first time. */
    if (run->started) run_guarded(run, history_forget);
    run->watched = run->world.watched = watched;
    for (int i = 0; i < run->lane_count; i++) run->lanes[i]->worker.sim.watched = watched;
}

/* A saved state would lack what the `show` functions change. */
static void collect_picture(OrrRun *run) {
    history_forget(run);
    worker_show(&run->lanes[0]->worker, run->time < 0 ? 0 : run->time);
}

void orr_run_show(OrrRun *run) {
    run_announce(run, (Call){CALL_SHOW});
    if (!run_is_sound(run) || run->halt.time != ORR_NEVER) return;
    run_guarded(run, collect_picture);
    deliver_effects(run);
    run_agree(run, &(int64_t){0});
}
