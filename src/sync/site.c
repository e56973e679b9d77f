/* How a run ends together with the other sites. */
#include "kernel/crossing.h"
#include "sync/engine.h"

bool orr_run_halted(const OrrRun *run, OrrKey *key) {
    *key = key_to_public(&run->halt);
    return run->halt.time != ORR_NEVER;
}

void orr_run_halt_at(OrrRun *run, const OrrKey *key) {
    run_announce(run, (Call){CALL_HALT_AT, .bytes = key, .size = sizeof *key});
    bool leads = run->leads;
    run->leads = false;
    orr_run_advance(run, key->time - 1);
    if (run->time < key->time - 1 && run->empty) run->time = key->time - 1;
    if (!orr_run_has_ended(run) && run->time < key->time)
        run_halt_within_tick(run, key_from_public(key));
    run->leads = leads;
}

OrrTime orr_run_last_event(const OrrRun *run) { return run->last_event; }

void orr_run_end_at(OrrRun *run, OrrTime time) {
    run_announce(run, (Call){CALL_END_AT, time});
    if (time > run->last_event) run->last_event = time;
    if (run->empty && run->model->until == ORR_NEVER && !orr_run_has_ended(run))
        run->time = run->last_event;
}
