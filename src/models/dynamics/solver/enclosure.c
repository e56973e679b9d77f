#include "models/dynamics/solver/enclosure.h"

static const Enclosure unknown = {.error = INFINITY};
static const Enclosure nowhere = {{NAN}};

Enclosure enclose_quartic(const double *c, double centre, double radius) {
    Enclosure x = {{c[0], c[1], c[2], c[3], c[4]}};
    double scale = 1;
#pragma GCC unroll 5
    for (int i = 0; i < QUARTIC; i++) {
#pragma GCC unroll 4
        for (int j = QUARTIC - 2; j >= i; j--) x.c[j] += centre * x.c[j + 1];
        x.c[i] *= scale;
        scale *= radius;
    }
    return x;
}

Enclosure enclose_samples(const double *values) {
    double even_near = (values[3] + values[1]) / 2 - values[2];
    double even_far = (values[4] + values[0]) / 2 - values[2];
    double odd_near = (values[3] - values[1]) / 2;
    double odd_far = (values[4] - values[0]) / 2;
    double cubic = (odd_far - 2 * odd_near) * 4 / 3;
    double quartic = (even_far - 4 * even_near) * 4 / 3;
    return (Enclosure){{values[2], odd_far - cubic, even_far - quartic, cubic, quartic},
                       fabs(cubic) + fabs(quartic)};
}

/* offset + slope * (x - x.c[0]), give or take `error` */
static Enclosure line_of(const Enclosure *x, double offset, double slope, double error) {
    Enclosure line = {{offset}, error + fabs(slope) * x->error};
    for (int i = 1; i < QUARTIC; i++) line.c[i] = slope * x->c[i];
    return isfinite(offset + enclosure_spread(&line)) ? line : unknown;
}

static Enclosure between(double low, double high) {
    return isfinite(low + high) ? (Enclosure){{(low + high) / 2}, (high - low) / 2} : unknown;
}

static Enclosure product(const Enclosure *x, const Enclosure *y) {
    if (isnan(x->c[0] + y->c[0])) return nowhere;
    double c[2 * QUARTIC - 1] = {0};
    for (int i = 0; i < QUARTIC; i++)
        for (int j = 0; j < QUARTIC; j++) c[i + j] += x->c[i] * y->c[j];
    double error = fabs(c[5]) + fabs(c[6]) + fabs(c[7]) + fabs(c[8]) +
                   x->error * (fabs(y->c[0]) + enclosure_spread(y)) +
                   y->error * (fabs(x->c[0]) + enclosure_spread(x));
    return isfinite(error) ? (Enclosure){{c[0], c[1], c[2], c[3], c[4]}, error} : unknown;
}

/* A function of one value: one of math.h, or else a power. */
typedef struct Function {
    double (*unary)(double);
    double power;
} Function;

static double call(Function function, double value) {
    if (function.unary) return function.unary(value);
    return function.power == -1 ? 1 / value : pow(value, function.power);
}

/* Of a function that is convex or concave on either side of 0, and monotonic there too. Such a one
 * is no farther from a line parallel to its chord than its middle is from the chord. */
static Enclosure bend(Function function, const Enclosure *x) {
    double centre = x->c[0];
    double spread = enclosure_spread(x);
    double middle = call(function, centre);
    if (spread == 0 || isnan(centre)) return isfinite(middle) ? (Enclosure){{middle}} : nowhere;
    if (isinf(spread) && function.unary != tanh && function.unary != atan) return unknown;
    double low = call(function, centre - spread);
    double high = call(function, centre + spread);
    bool spans_zero = fabs(centre) <= spread;
    if (isnan(low) && isnan(middle) && isnan(high) && !spans_zero) return nowhere;
    if (isnan(low + high)) return unknown;
    if (!spans_zero)
        return line_of(x, middle, (high - low) / (2 * spread), fabs((low + high) / 2 - middle));
    double at_zero = call(function, 0);
    return between(fmin(fmin(low, high), at_zero), fmax(fmax(low, high), at_zero));
}

static Enclosure quotient(const Enclosure *x, const Enclosure *y) {
    Enclosure inverse = bend((Function){.power = -1}, y);
    return product(x, &inverse);
}

/* A sine or a cosine, whose second derivative is at most 1. */
static Enclosure wave(const Enclosure *x, double value, double slope) {
    double spread = enclosure_spread(x);
    if (isnan(value)) return nowhere;
    return spread < 1 ? line_of(x, value, slope, spread * spread / 2) : between(-1, 1);
}

static Enclosure enclose_unary(double (*function)(double), const Enclosure *x) {
    double centre = x->c[0];
    if (function == sin) return wave(x, sin(centre), cos(centre));
    if (function == cos) return wave(x, cos(centre), -sin(centre));
    if (function == tan) {
        Enclosure sine = enclose_unary(sin, x);
        Enclosure cosine = enclose_unary(cos, x);
        return quotient(&sine, &cosine);
    }
    double spread = enclosure_spread(x);
    bool has_pole =
        function == tgamma && centre <= spread && ceil(centre - spread) <= centre + spread;
    return has_pole ? unknown : bend((Function){function}, x);
}

static Enclosure power(const Enclosure *x, const Enclosure *y) {
    if (enclosure_spread(y) == 0) return bend((Function){.power = y->c[0]}, x);
    Enclosure exponent = enclose_unary(log, x);
    exponent = product(&exponent, y);
    return enclose_unary(exp, &exponent);
}

static Enclosure hypotenuse(const Enclosure *x, const Enclosure *y) {
    Enclosure first = product(x, x);
    Enclosure second = product(y, y);
    Enclosure sum = enclosure_sum(&first, 1, &second);
    return enclose_unary(sqrt, &sum);
}

/* atan2 jumps where x is negative and y passes 0. */
static Enclosure angle(const Enclosure *y, const Enclosure *x) {
    bool by_slope = x->c[0] > enclosure_spread(x) || enclosure_spread(y) + fabs(y->c[0]) == 0;
    if (!by_slope && !(fabs(y->c[0]) > enclosure_spread(y))) return between(-M_PI, M_PI);
    Enclosure ratio = by_slope ? quotient(y, x) : quotient(x, y);
    Enclosure arc = enclose_unary(atan, &ratio);
    if (by_slope) return line_of(&arc, arc.c[0] + (x->c[0] < 0 ? M_PI : 0), 1, 0);
    return line_of(&arc, copysign(M_PI_2, y->c[0]) - arc.c[0], -1, 0);
}

Enclosure enclose_operation(const OrrOperation *operation, const Enclosure *earlier) {
    const Enclosure *x = &earlier[operation->operands[0]];
    const Enclosure *y = &earlier[operation->operands[1]];
    switch (operation->opcode) {
    case ORR_OP_NEGATE:
        return enclosure_sum(&(Enclosure){0}, -1, x);
    case ORR_OP_ADD:
        return enclosure_sum(x, 1, y);
    case ORR_OP_SUBTRACT:
        return enclosure_sum(x, -1, y);
    case ORR_OP_MULTIPLY:
        return product(x, y);
    case ORR_OP_DIVIDE:
        return quotient(x, y);
    case ORR_OP_POWER:
        return power(x, y);
    case ORR_OP_CALL_UNARY:
        return enclose_unary(operation->detail.unary, x);
    case ORR_OP_CALL_BINARY:
        return operation->detail.binary == hypot ? hypotenuse(x, y) : angle(x, y);
    case ORR_OP_SELECT:
        return earlier[operation->operands[x->c[0] != 0 ? 1 : 2]];
    default:
        return unknown;
    }
}
