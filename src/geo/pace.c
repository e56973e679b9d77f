/* The share of the way, u(x), solves u' = length / stretch(u, height(x)) from u(-1) = 0 to
 * u(1) = 1. The stretch varies by a percent or so, so Picard's iteration on a Chebyshev series
 * gains two digits a round. */
#include "geo/pace.h"

enum { NODES = ORR_PACE_TERMS + 1, MOST_ROUNDS = 12 };

/* T_k at each of the Chebyshev nodes. */
typedef struct Basis {
    double at[NODES][NODES + 1];
} Basis;

static void fill_basis(Basis *basis) {
    for (int node = 0; node < NODES; node++) {
        double *values = basis->at[node];
        values[0] = 1;
        values[1] = cos(ORR_PI * (node + 0.5) / NODES);
        for (int k = 2; k <= NODES; k++) values[k] = 2 * values[1] * values[k - 1] - values[k - 2];
    }
}

/* The series of the integral from -1 of what has these values at the nodes. Returns it at 1. */
static double integrate(const Basis *basis, const double values[NODES], double series[NODES + 1]) {
    double terms[NODES + 2] = {0};
    for (int node = 0; node < NODES; node++) {
        for (int k = 0; k < NODES; k++) terms[k] += values[node] * basis->at[node][k];
    }
    double total = 0;
    series[0] = 0;
    for (int k = 1; k <= NODES; k++) {
        series[k] = (terms[k - 1] - terms[k + 1]) / (k * NODES);
        series[0] += k % 2 ? series[k] : -series[k];
        total += k % 2 ? 2 * series[k] : 0;
    }
    return total;
}

/* What u has beyond (1 + x) / 2 is zero at both ends, and so has the factor 1 - x^2. Dividing it
 * out keeps the ends exact however the terms are rounded. Only T_0 and T_1 hold the linear part,
 * and (1 - x^2) T_k = T_k / 2 - T_(k+2) / 4 - T_|k-2| / 4. */
static void divide_out_ends(const double series[NODES + 1], double total, OrrLeg *leg) {
    double quotient[ORR_PACE_TERMS + 4] = {0};
    for (int k = ORR_PACE_TERMS - 1; k >= 0; k--) {
        quotient[k] = 2 * quotient[k + 2] - quotient[k + 4] - 4 * series[k + 2] / total;
        leg->pace[k] = (float)(k == 0 ? quotient[k] / 2 : quotient[k]);
    }
}

double pace_fit(OrrLeg *leg, Stretch *stretch, const OrrSegment *segment) {
    Basis basis;
    fill_basis(&basis);
    double shares[NODES];
    for (int node = 0; node < NODES; node++) shares[node] = (1 + basis.at[node][1]) / 2;

    double series[NODES + 1];
    double total = 0;
    double change = 1;
    for (int round = 0; round < MOST_ROUNDS && change > 1e-8; round++) {
        double slowness[NODES];
        for (int node = 0; node < NODES; node++) {
            double height = leg->height + leg->climb * (1 + basis.at[node][1]) / 2;
            slowness[node] = 1 / stretch(segment, shares[node], height);
        }
        total = integrate(&basis, slowness, series);
        change = 0;
        for (int node = 0; node < NODES; node++) {
            double sum = 0;
            for (int k = 0; k <= NODES; k++) sum += series[k] * basis.at[node][k];
            change += fabs(sum / total - shares[node]);
            shares[node] = sum / total;
        }
    }
    divide_out_ends(series, total, leg);
    return 2 / total;
}
