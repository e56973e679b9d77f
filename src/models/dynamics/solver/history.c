/* Dead times of continuous signals. Each step leaves a quartic of the input behind. No step is
 * longer than the delay, nor passes a jump or kink as that comes out again. */
#include "models/dynamics/solver/solver.h"

static void add_piece(OrrContext *sim, History *history, Piece piece) {
    if (history->count == history->capacity && history->first > history->count / 2) {
        history->count -= history->first;
        history->smooth_end -= history->first;
        memmove(history->pieces, history->pieces + history->first, history->count * sizeof piece);
        history->first = 0;
    } else if (history->count == history->capacity) {
        history->capacity = 2 * history->capacity + 8;
        history->pieces = orr_reallocate(sim, history->pieces, history->capacity * sizeof piece);
    }
    if (history->smooth_end == history->count && !piece.sharp) history->smooth_end++;
    history->pieces[history->count++] = piece;
}

void begin_histories(OrrContext *sim, Solver *solver) {
    const System *system = solver->system;
    if (!system->delays.count) return;
    solver->histories = orr_allocate(sim, system->delays.count * sizeof(History));
    for (size_t i = 0; i < system->delays.count; i++) {
        const OrrOutput *delay = system->delays.items[i];
        add_piece(
            sim, &solver->histories[i],
            (Piece){solver->origin, solver->origin + delay->delay, {solver->frame[delay->slot]}});
    }
}

void extend_histories(OrrContext *sim, Solver *solver, double from, double to) {
    const System *system = solver->system;
    size_t count = system->delays.count;
    double samples[count][QUARTIC];
    for (int point = 0; point < QUARTIC; point++) {
        solver_load(solver, from + (to - from) * point / (QUARTIC - 1));
        orr_evaluate(solver->unlocked ? system->unlocked_rates : system->rates, solver->frame);
        const OrrSlot *slots = solver->unlocked ? system->unlocked_slots : system->rate_slots;
        for (size_t i = 0; i < count; i++)
            samples[i][point] = solver->frame[slots[solver->count + i]];
    }
    bool added = false;
    for (size_t i = 0; i < count; i++) {
        History *history = &solver->histories[i];
        const Piece *last = &history->pieces[history->count - 1];
        Piece piece = {last->end, solver_time(solver, to) + system->delays.items[i]->delay};
        if (piece.end <= piece.begin) continue;
        Enclosure fit = enclose_samples(samples[i]);
        memcpy(piece.c, fit.c, sizeof piece.c);
        double jump = fabs(samples[i][0] - quartic_at(last->c, 1));
        piece.sharp = solver->sharp || jump > 1e-7 * (fabs(fit.c[0]) + enclosure_spread(&fit));
        add_piece(sim, history, piece);
        added = true;
    }
    if (added) solver->sharp = false;
}

double history_at(const History *history, double seconds) {
    size_t low = history->first;
    for (size_t high = history->smooth_end; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(history->pieces[middle].begin <= seconds ? &low : &high) = middle;
    }
    const Piece *piece = &history->pieces[low];
    double share = (seconds - piece->begin) / (piece->end - piece->begin);
    return quartic_at(piece->c, 2 * fmax(-1, fmin(share, 2)) - 1);
}

bool follow_histories(Solver *solver, double *limit) {
    bool crossed = false;
    for (size_t i = 0; i < solver->system->delays.count; i++) {
        History *history = &solver->histories[i];
        const Piece *pieces = history->pieces;
        while (history->first + 1 < history->count &&
               pieces[history->first + 1].begin <= solver->start) {
            if (++history->first < history->smooth_end) continue;
            crossed = true;
            do history->smooth_end++;
            while (history->smooth_end < history->count && !pieces[history->smooth_end].sharp);
        }
        *limit = fmin(*limit, pieces[history->smooth_end - 1].end);
    }
    return crossed;
}
