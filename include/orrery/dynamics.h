/* Equations, signal blocks and state machines. See docs/dynamics.md.
 *
 * An `ode` takes its derivatives from C if its field `code` names a component whose type offers
 * them. That component's fields are the equations' parameters:
 *
 *     static void swing(const Pendulum *self, double t, const double *x, const double *u,
 *                       double *rates) {
 *         rates[0] = x[1];
 *         rates[1] = u[0] - 9.81 / self->length * sin(x[0]);
 *     }
 *     static const OrrComponentType pendulum_type = {
 *         .name = "pendulum",
 *         .size = sizeof(Pendulum),
 *         .fields = ORR_FIELDS({ORR_FIELD(Pendulum, length), .unit = "m"}),
 *         ORR_OFFER_EQUATIONS(.states = 2, .inputs = 1, .derivatives = ORR_DERIVATIVES(swing)),
 *     };
 */
#ifndef ORRERY_DYNAMICS_H
#define ORRERY_DYNAMICS_H

#include <orrery/signal.h>

/* States and inputs come in the order in which the `ode` lists them. The solver calls these
 * functions at trial points, ahead of the clock, so they must depend on nothing that changes in the
 * run but their arguments. */
typedef void OrrDerivatives(const void *self, double seconds, const double *states,
                            const double *inputs, double *rates);
typedef void OrrMeasure(const void *self, double seconds, const double *states, double *values);

#define ORR_DERIVATIVES(function) ORR_AS(OrrDerivatives, function)
#define ORR_MEASURE(function) ORR_AS(OrrMeasure, function)

typedef struct OrrEquations {
    size_t states;
    size_t inputs;
    OrrDerivatives *derivatives;

    /* Optional outputs, which guards and other formulas name; NULL ends the names. The solver can
     * only sample them, so `max_step` must be shorter than the briefest excursion that counts. */
    const char *const *outputs;
    OrrMeasure *measure;
} OrrEquations;

#define ORR_EQUATIONS_INTERFACE "equations"
#define ORR_OFFER_EQUATIONS(...)                                                                   \
    .interface_name = ORR_EQUATIONS_INTERFACE, .interface = (&(const OrrEquations){__VA_ARGS__})

ORR_API const OrrComponentType orr_ode_type;
ORR_API const OrrComponentType orr_linear_type;
ORR_API const OrrComponentType orr_state_machine_type;
ORR_API const OrrComponentType orr_step_type;
ORR_API const OrrComponentType orr_square_type;
ORR_API const OrrComponentType orr_sine_type;
ORR_API const OrrComponentType orr_noise_type;
ORR_API const OrrComponentType orr_series_type;
ORR_API const OrrComponentType orr_formula_type;
ORR_API const OrrComponentType orr_saturation_type;
ORR_API const OrrComponentType orr_quantizer_type;
ORR_API const OrrComponentType orr_lookup_type;
ORR_API const OrrComponentType orr_discrete_type;
ORR_API const OrrComponentType orr_dead_time_type;
ORR_API const OrrComponentType orr_inlet_type;
ORR_API const OrrComponentType orr_cost_type;
ORR_API const OrrComponentType orr_step_response_type;

#endif
