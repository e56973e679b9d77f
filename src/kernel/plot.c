/* Signals as points between which a reader may draw steps or straight lines. */
#include "kernel/effect.h"

#include <orrery/picture.h>

#include <math.h>

/* A span is cut into at most 2^DEEPEST pieces. */
enum { DEEPEST = 16 };

/* How far a line may stray from the curve, as a share of the signal's range so far. */
static const double tolerance = 5e-4;

/* Rounding errors in a signal that is all but constant are not followed. */
static const double noise = 1e-9;

/* Where a piece is probed. No period divides both shares, so no oscillation hides between them. */
static const double middle = 0.4812118250596034;
static const double aside = 0.7853981633974483;

static void widen(OrrPlot *plot, double value) {
    if (!isfinite(value)) return;
    plot->low = fmin(plot->low, value);
    plot->high = fmax(plot->high, value);
}

static void add_point(OrrContext *sim, OrrPlot *plot, double time, double value, bool held) {
    if (!plot->begun) plot->low = plot->high = isfinite(value) ? value : 0;
    plot->begun = true;
    plot->time = time;
    plot->value = value;
    orr_add_row(sim, &orr_signal_table, &(OrrSignalRow){plot->name, plot->unit, time, value, held});
}

void orr_plot_value(OrrContext *sim, OrrPlot *plot, double value) {
    if (!orr_wants_picture(sim) || (plot->begun && plot->value == value)) return;
    add_point(sim, plot, orr_to_seconds(sim, orr_now(sim)), value, true);
}

typedef struct Span {
    OrrContext *sim;
    OrrPlot *plots;
    size_t count;
    OrrCurve *curve;
    void *user;
} Span;

static void evaluate(const Span *span, double time, double *values) {
    span->curve(span->user, time, values);
    for (size_t i = 0; i < span->count; i++) widen(&span->plots[i], values[i]);
}

/* Whether `probe`, at that share of the way from the last points to `ends`, lies on the lines. */
static bool is_straight(const Span *span, const double *ends, double share, const double *probe) {
    for (size_t i = 0; i < span->count; i++) {
        const OrrPlot *plot = &span->plots[i];
        double expected = plot->value + share * (ends[i] - plot->value);
        double allowed = tolerance * (plot->high - plot->low) + noise * fabs(expected);
        if (fabs(probe[i] - expected) > allowed) return false;
    }
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most DEEPEST deep */
static void follow(const Span *span, double from, double to, const double *ends, int depth) {
    if (depth < DEEPEST) {
        double probe[span->count];
        double other[span->count];
        double cut = from + middle * (to - from);
        evaluate(span, cut, probe);
        bool straight = is_straight(span, ends, middle, probe);
        if (straight) {
            evaluate(span, from + aside * (to - from), other);
            straight = is_straight(span, ends, aside, other);
        }
        if (!straight) {
            follow(span, from, cut, probe, depth + 1);
            follow(span, cut, to, ends, depth + 1);
            return;
        }
    }
    for (size_t i = 0; i < span->count; i++)
        add_point(span->sim, &span->plots[i], to, ends[i], false);
}

void orr_plot_span(OrrContext *sim, OrrPlot *plots, size_t count, double from, double to,
                   OrrCurve *curve, void *user) {
    if (!orr_wants_picture(sim) || count == 0 || !(to >= from)) return;
    if (!orr_is_watched(sim) && table_has_ended(sim, &orr_signal_table)) return;
    Span span = {sim, plots, count, curve, user};
    double values[count];
    evaluate(&span, from, values);
    for (size_t i = 0; i < count; i++) {
        OrrPlot *plot = &plots[i];
        bool joins = plot->begun && plot->time == from &&
                     fabs(values[i] - plot->value) <= noise * (plot->high - plot->low);
        if (!joins) add_point(sim, plot, from, values[i], false);
    }
    if (to == from) return;
    evaluate(&span, to, values);
    follow(&span, from, to, values, 0);
}
