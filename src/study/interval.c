#include "study/interval.h"

#include <math.h>

/* P(|T| < t) where t = sqrt(degrees) tan(angle): a finite series in the angle's cosine. */
static double central_probability(double angle, uint32_t degrees) {
    double cosine = cos(angle);
    bool odd = degrees % 2;
    double term = odd ? cosine : 1;
    double sum = 0;
    for (uint32_t power = odd; power + 2 <= degrees; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return odd ? (angle + sin(angle) * sum) * M_2_PI : sin(angle) * sum;
}

static double quantile_by_bisection(uint32_t degrees) {
    double low = 0;
    double high = M_PI_2;
    for (int step = 0; step < 60; step++) {
        double middle = (low + high) / 2;
        if (central_probability(middle, degrees) < 0.95) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return sqrt(degrees) * tan(high);
}

/* The Cornish-Fisher expansion around the normal quantile, to the fourth power of 1/degrees. */
static double quantile_by_expansion(double degrees) {
    const double normal = 1.959963984540054;
    const double square = normal * normal;
    double first = (square + 1) / 4;
    double second = ((5 * square + 16) * square + 3) / 96;
    double third = (((3 * square + 19) * square + 17) * square - 15) / 384;
    double fourth =
        ((((79 * square + 776) * square + 1482) * square - 1920) * square - 945) / 92160;
    return normal *
           (1 + (first + (second + (third + fourth / degrees) / degrees) / degrees) / degrees);
}

double student_quantile(StudentTable *table, uint32_t degrees) {
    if (degrees >= EXACT_DEGREES) return quantile_by_expansion(degrees);
    if (table->quantiles[degrees] == 0) table->quantiles[degrees] = quantile_by_bisection(degrees);
    return table->quantiles[degrees];
}

void sample_add(Sample *sample, double value) {
    if (!isnan(value)) orr_tally(&(OrrContext){0}, sample, value);
}

void sample_add_difference(Sample *sample, double value, double other) {
    sample_add(sample, value == other ? 0 : value - other);
}

static bool is_unbounded(const Sample *sample) { return isinf(sample->min) || isinf(sample->max); }

double sample_mean(const Sample *sample) {
    if (sample->count == 0) return NAN;
    if (is_unbounded(sample)) return sample->min + sample->max;
    return sample->origin + sample->sum / (double)sample->count;
}

/* The sum of the squared distances from the mean. */
static double scatter(const Sample *sample) {
    return fmax(0, sample->squares - sample->sum * sample->sum / (double)sample->count);
}

OrrEstimate sample_estimate(const Sample *sample, StudentTable *table) {
    if (sample->count == 0) return (OrrEstimate){NAN, NAN, NAN, NAN, 0};
    OrrEstimate estimate = {sample_mean(sample), NAN, sample->min, sample->max,
                            (uint32_t)sample->count};
    if (sample->count == 1 || is_unbounded(sample)) return estimate;
    double count = (double)sample->count;
    double variance = scatter(sample) / (count - 1);
    estimate.half_width = student_quantile(table, estimate.count - 1) * sqrt(variance / count);
    return estimate;
}

/* docs/studies.md derives it. */
double sample_anytime_half_width(const Sample *sample) {
    const double risk = 0.05;
    if (sample->count < 2 || is_unbounded(sample)) return NAN;
    double count = (double)sample->count;
    double share = -expm1(log(risk * risk / (count + 1)) / count) * (count + 1) / count;
    return share < 1 ? sqrt(scatter(sample) / count * share / (1 - share)) : NAN;
}
