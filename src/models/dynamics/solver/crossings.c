/* The first root within a step. Intervals are halved until each switching function is either bound
 * to stay on its side, or so plainly monotonic that the interval's end tells. */
#include "models/dynamics/solver/solver.h"

#include <float.h>

/* After so many intervals in one search, the ends of the remaining ones decide. */
enum { MOST_INTERVALS = 1 << 15 };

typedef struct Search {
    Solver *solver;
    size_t intervals;
} Search;

/* Switches */

double switch_gap(const Solver *solver, size_t index) {
    const OrrSlot *sides = solver->system->switches.items[index].sides;
    return solver->frame[sides[0]] - solver->frame[sides[1]];
}

double switch_noise(const Solver *solver, size_t index) {
    const OrrSlot *sides = solver->system->switches.items[index].sides;
    return DBL_EPSILON * (fabs(solver->frame[sides[0]]) + fabs(solver->frame[sides[1]]));
}

double switch_level(const Solver *solver, size_t index, double bias) {
    const Switch *subject = &solver->system->switches.items[index];
    double gap = switch_gap(solver, index) - bias;
    switch (subject->kind) {
    case SWITCH_ABOVE:
        return gap > 0;
    case SWITCH_AT_LEAST:
        return gap >= 0;
    case SWITCH_SIGN:
        return isnan(gap) ? 1 : (gap > 0) - (gap < 0);
    case SWITCH_FLOOR:
        return floor(gap);
    default:
        return (double)orr_rank(subject->table, gap);
    }
}

static double lock_of(const Solver *solver, size_t index) {
    return solver->frame[solver->system->switches.items[index].lock];
}

Range switch_range(const Solver *solver, size_t index) {
    const Switch *subject = &solver->system->switches.items[index];
    double lock = lock_of(solver, index);
    if (subject->kind == SWITCH_FLOOR) return (Range){lock, lock + 1};
    if (subject->kind == SWITCH_RANK) {
        size_t rank = (size_t)lock;
        return (Range){rank ? subject->table->items[rank - 1] : -INFINITY,
                       rank < subject->table->count ? subject->table->items[rank] : INFINITY};
    }
    if (subject->kind == SWITCH_SIGN && lock == 0) return (Range){0, 0};
    return lock > 0 ? (Range){0, INFINITY} : (Range){-INFINITY, 0};
}

static bool has_flipped(const Solver *solver, size_t index) {
    double level = switch_level(solver, index, solver->locks[index].bias);
    return level != lock_of(solver, index) && !isnan(level);
}

void evaluate_sides(Solver *solver, double offset) {
    solver_load(solver, offset);
    orr_evaluate(solver->system->sides, solver->frame);
}

/* Bounds */

static bool is_sampled(const Solver *solver, const Bound *bound) {
    return bound->opcode == ORR_OP_VARIABLE && bound->detail.slot >= FIRST_STATE + solver->count;
}

static void sample_variables(Solver *solver, double centre, double radius) {
    const System *system = solver->system;
    for (int point = 0; point < QUARTIC; point++) {
        solver_load(solver, centre + radius * (point - 2) / 2);
        for (size_t i = 0; i < system->bounds.count; i++)
            if (is_sampled(solver, &system->bounds.items[i]))
                solver->enclosures[i].c[point] = solver->frame[system->bounds.items[i].detail.slot];
    }
}

void enclose_bounds(Solver *solver, size_t count, double centre, double radius) {
    const System *system = solver->system;
    Enclosure *enclosures = solver->enclosures;
    if (system->sampled) sample_variables(solver, centre, radius);
    for (size_t i = 0; i < count; i++) {
        const Bound *bound = &system->bounds.items[i];
        if (bound->opcode == ORR_OP_CONSTANT) {
            enclosures[i] = (Enclosure){{solver->frame[bound->detail.slot]}};
        } else if (bound->opcode != ORR_OP_VARIABLE) {
            enclosures[i] = enclose_operation(bound, enclosures);
        } else if (bound->detail.slot == TIME_SLOT) {
            enclosures[i] = (Enclosure){{solver->start + centre, radius}};
        } else if (is_sampled(solver, bound)) {
            enclosures[i] = enclose_samples(enclosures[i].c);
        } else {
            enclosures[i] = enclose_quartic(solver->dense[bound->detail.slot - FIRST_STATE],
                                            centre / solver->size, radius / solver->size);
        }
    }
}

void enclose_switches(Solver *solver, double centre, double radius) {
    enclose_bounds(solver, solver->system->switch_bounds, centre, radius);
}

double switch_slope(const Solver *solver, size_t index, double radius) {
    const uint32_t *bounds = solver->system->switches.items[index].bounds;
    return (solver->enclosures[bounds[0]].c[1] - solver->enclosures[bounds[1]].c[1]) / radius;
}

typedef enum Verdict { CLEAR, SUSPECT, UNSURE } Verdict;

/* `slack` is the share of the sides' magnitude under which an excursion does not count. */
static Verdict judge(const Solver *solver, size_t index, double slack) {
    const uint32_t *bounds = solver->system->switches.items[index].bounds;
    const Enclosure *left = &solver->enclosures[bounds[0]];
    const Enclosure *right = &solver->enclosures[bounds[1]];
    Enclosure gap = enclosure_sum(left, -1, right);
    double centre = gap.c[0] - solver->locks[index].bias;
    double spread = enclosure_spread(&gap);
    double magnitude = fabs(left->c[0]) + fabs(right->c[0]) + spread;
    if (!isfinite(centre)) return SUSPECT;
    if (!isfinite(spread)) return UNSURE;
    Range range = switch_range(solver, index);
    double rounding = 4 * DBL_EPSILON * magnitude;
    bool may_fall = centre - spread - rounding <= range.low;
    bool may_rise = centre + spread + rounding >= range.high;
    if (!may_fall && !may_rise) return CLEAR;
    if (gap.error > slack * magnitude + 1e-9 * fabs(gap.c[1])) return UNSURE;
    if (fabs(gap.c[1]) > 2 * fabs(gap.c[2]) + 3 * fabs(gap.c[3]) + 4 * fabs(gap.c[4]) + gap.error)
        return (gap.c[1] > 0 ? may_rise : may_fall) ? SUSPECT : CLEAR;
    return spread <= slack * magnitude ? SUSPECT : UNSURE;
}

/* Roots */

static double resolution(const Solver *solver, double offset) {
    return 2 * DBL_EPSILON * offset + DBL_EPSILON / 64 * solver->start + 1e-20;
}

/* The switch has flipped at `high`, where the frame is. Returns the first offset at which it has,
 * by the Illinois method with halving as a safeguard. */
static double locate(Solver *solver, size_t index, double low, double high) {
    Range range = switch_range(solver, index);
    double bias = solver->locks[index].bias;
    bool rises = switch_level(solver, index, bias) > lock_of(solver, index);
    double edge = (rises ? range.high : range.low) + bias;
    double beyond = fabs(switch_gap(solver, index) - edge);
    evaluate_sides(solver, low);
    double short_of = has_flipped(solver, index) ? 0 : fabs(switch_gap(solver, index) - edge);
    double weights[2] = {short_of, beyond};
    double margin = 0.5;
    for (int round = 0, last = -1; high - low > resolution(solver, high); round++) {
        if (round && (beyond == 0 || beyond + short_of < switch_noise(solver, index) / 2)) break;
        double width = high - low;
        double guess = width * weights[0] / (weights[0] + weights[1]);
        double least = margin * resolution(solver, low + (isnan(guess) ? 0 : guess));
        if (!(guess > least && guess < width - least)) margin *= 8;
        guess = fmin(fmax(guess, least), width - least);
        if (least > width / 2 || (round > 12 && round % 2)) guess = width / 2;
        evaluate_sides(solver, low + guess);
        int side = has_flipped(solver, index);
        *(side ? &high : &low) = low + guess;
        weights[side] = *(side ? &beyond : &short_of) = fabs(switch_gap(solver, index) - edge);
        if (side == last) weights[!side] /= 2;
        last = side;
    }
    return high;
}

static size_t count_flips(Solver *solver, double offset) {
    size_t count = 0;
    evaluate_sides(solver, offset);
    for (size_t i = 0; i < solver->system->switches.count; i++) count += has_flipped(solver, i);
    return count;
}

static bool locate_suspects(Solver *solver, double low, double high) {
    size_t count = solver->system->switches.count;
    bool found = false;
    evaluate_sides(solver, high);
    for (size_t i = 0; i < count; i++) {
        if (!solver->locks[i].suspect || !has_flipped(solver, i)) continue;
        high = locate(solver, i, low, high);
        evaluate_sides(solver, high);
        found = true;
    }
    if (!found) return false;
    /* Roots that differ only in their rounding are one instant. */
    double later = high + 256 * DBL_EPSILON * (solver->start + high);
    bool joins = count > 1 && count_flips(solver, later) > count_flips(solver, high);
    solver->to = joins ? later : high;
    return true;
}

static bool search_between(Search *search, double low, double high) {
    Solver *solver = search->solver;
    double middle = (low + high) / 2;
    enclose_switches(solver, middle, high - middle);
    /* A function that hugs its boundary is followed no more finely than the solution is known. */
    double effort = 1 + (double)search->intervals++ / 32;
    double slack = fmin(1e-14 * effort * effort * effort * effort, solver->system->tolerance);
    bool splits = search->intervals < MOST_INTERVALS && high - low > 64 * resolution(solver, high);
    bool any = false;
    for (size_t i = 0; i < solver->system->switches.count; i++) {
        Verdict verdict = judge(solver, i, slack);
        if (verdict == UNSURE && splits)
            return search_between(search, low, middle) || search_between(search, middle, high);
        solver->locks[i].suspect = verdict != CLEAR;
        any |= verdict != CLEAR;
    }
    return any && locate_suspects(solver, low, high);
}

void find_root(Solver *solver) {
    solver->to = solver->reach;
    solver->at_root = solver->system->switches.count &&
                      search_between(&(Search){solver}, solver->from, solver->reach);
}
