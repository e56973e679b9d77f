/* What is kept of the part of a step that has passed: histories, peaks and the report's curves. */
#include "models/dynamics/solver/solver.h"

#include "models/dynamics/hub.h"

enum { PEAK_PROBES = 8, GOLDEN_ROUNDS = 40 };

static double height_at(Solver *solver, const Peak *peak, double offset) {
    solver_load(solver, offset);
    orr_evaluate(peak->program, solver->frame);
    return solver->frame[peak->slot];
}

static double climb(Solver *solver, const Peak *peak, double low, double high) {
    for (int round = 0; round < GOLDEN_ROUNDS; round++) {
        double inset = 0.382 * (high - low);
        bool rises = height_at(solver, peak, low + inset) < height_at(solver, peak, high - inset);
        *(rises ? &low : &high) += rises ? inset : -inset;
    }
    return (low + high) / 2;
}

static void offer_peak(Solver *solver, const Peak *peak, double offset) {
    double height = height_at(solver, peak, offset);
    if (!(height > solver->frame[peak->height->slot])) return;
    solver->frame[peak->height->slot] = height;
    solver->frame[peak->time->slot] = solver_time(solver, offset);
}

static void follow_peak(Solver *solver, const Peak *peak, double from, double to) {
    double spacing = (to - from) / PEAK_PROBES;
    double best = from;
    double highest = -INFINITY;
    double lowest = INFINITY;
    for (int probe = 0; probe <= PEAK_PROBES; probe++) {
        double offset = probe == PEAK_PROBES ? to : from + probe * spacing;
        double height = height_at(solver, peak, offset);
        if (height > highest) best = offset;
        highest = fmax(highest, height);
        lowest = fmin(lowest, height);
    }
    if (!(2 * highest - lowest > solver->frame[peak->height->slot])) return;
    offer_peak(solver, peak, best);
    bool still_rises = best == to && height_at(solver, peak, to - 1e-6 * spacing) < highest;
    if (!still_rises)
        offer_peak(solver, peak,
                   climb(solver, peak, fmax(from, best - spacing), fmin(to, best + spacing)));
}

static double read_solver(void *solver, const OrrSignal *signal, double seconds) {
    return solver_read(solver, signal, seconds);
}

void trace_span(OrrContext *sim, Solver *solver, double from, double to) {
    const System *system = solver->system;
    if (!(to > from)) return;
    if (system->delays.count) extend_histories(sim, solver, from, to);
    for (size_t i = 0; i < system->peaks.count; i++)
        follow_peak(solver, system->peaks.items[i], from, to);
    if (!orr_wants_picture(sim)) return;
    draw_outputs(sim, system, &solver->plots, solver_time(solver, from), solver_time(solver, to),
                 &(Source){read_solver, solver});
    solver_load(solver, to);
    draw_paths(sim, system, solver->frame);
}
