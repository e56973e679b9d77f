/* How a run ends together with the other sites. */
#include "kernel/crossing.h"
#include "sync/engine.h"

bool orr_run_halted(OrrRun *run, OrrKey *key, OrrError *error) {
    if (run->halt.time == ORR_NEVER) return false;
    run_announce(run, (Call){CALL_HALTED});
    *key = key_to_public(&run->halt);
    error->kind = ORR_ERROR_NONE;
    run_is_free_of_errors(run, error);
    return true;
}

void orr_run_halt_at(OrrRun *run, const OrrKey *key, const OrrError *error) {
    run->foreign_halt = (Halt){key_from_public(key), .error = error ? *error : (OrrError){0}};
    run_announce(run, (Call){CALL_HALT_AT, .bytes = &run->foreign_halt, .size = sizeof(Halt)});
    bool leads = run->leads;
    run->leads = false;
    orr_run_advance(run, key->time - 1);
    if (run->time < key->time - 1 && run->empty) run->time = key->time - 1;
    if (!orr_run_has_ended(run) && run->time < key->time)
        run_halt_within_tick(run, run->foreign_halt.key);
    run->leads = leads;
}

OrrTime orr_run_last_event(const OrrRun *run) { return run->last_event; }

void orr_run_end_at(OrrRun *run, OrrTime time) {
    run_announce(run, (Call){CALL_END_AT, time});
    if (time > run->last_event) run->last_event = time;
    if (run->empty && run->model->until == ORR_NEVER && !orr_run_has_ended(run))
        run->time = run->last_event;
}
