/* Signals: how the components of one entity are wired. A component offers named outputs, and a
 * formula anywhere in the entity names them as `component.output`, or as `component` if that has
 * only one. `t` is the time in seconds. Between entities a signal passes through a `dead_time`.
 *
 *     prepare:  self->valve = orr_offer_output(setup, "valve", 0);
 *               self->level = orr_want_signal(setup, &self->input);     an OrrFormula field
 *     later:    orr_set_output(sim, self->valve, orr_read_signal(sim, self->level) < 2);
 *
 * A type that uses any of this has `.companion = &orr_signals_type`, and makes all calls that take
 * a `setup` or a scope in `prepare`. They return NULL or false with the error set. Names are looked
 * up once every component has been prepared, so their order does not matter. What the calls return
 * belongs to the model, and may be kept anywhere. The other calls work from `start` on, whichever
 * component of the entity is running. */
#ifndef ORRERY_SIGNAL_H
#define ORRERY_SIGNAL_H

#include <orrery/formula.h>

/* Holds an entity's signals and solves its equations. It costs no events while there are none. */
ORR_API const OrrComponentType orr_signals_type;

/* Outputs */

typedef struct OrrOutput OrrOutput;

/* An output of the component that is being prepared, which holds its value until it is set. It also
 * becomes the metric COMPONENT.NAME, which `record` can sample, so the type must have no other
 * metric of that name. */
ORR_API const OrrOutput *orr_offer_output(OrrSetup *setup, const char *name, double initial);

/* Takes effect at once. A value that is not finite is a model error. */
ORR_API void orr_set_output(OrrContext *sim, const OrrOutput *output, double value);
ORR_API double orr_output_value(const OrrContext *sim, const OrrOutput *output);

/* Reading */

typedef struct OrrSignal OrrSignal;

/* Any formula of outputs and time, such as `plant.y` or `ref - plant.y`. */
ORR_API const OrrSignal *orr_want_signal(OrrSetup *setup, const OrrFormula *formula);

/* Its value now. A source whose edge falls on this very tick has its new value already. */
ORR_API double orr_read_signal(OrrContext *sim, const OrrSignal *signal);

/* The same for a metric's reader: it changes nothing. */
ORR_API double orr_peek_signal(const OrrContext *sim, const OrrSignal *signal);

/* Assignments, as for orr_compile, in which a name that the scope lacks is a signal. Declare the
 * scope's variables first. A run reads those signals, and then evaluates. */
typedef struct OrrScript OrrScript;

ORR_API const OrrScript *orr_compile_script(OrrScope *scope, const OrrAssignment *assignments,
                                            size_t count);
ORR_API void orr_run_script(OrrContext *sim, const OrrScript *script, double *frame);

/* Being told */

typedef enum OrrTrigger {
    ORR_ON_RISING,  /* the formula turns positive, or a condition such as `tank.h > 2` true */
    ORR_ON_FALLING, /* it ceases to be */
    ORR_ON_EITHER,
    ORR_ON_CHANGE, /* it takes another value; refused for one that moves continuously */
} OrrTrigger;

typedef struct OrrSignalNotice {
    size_t tag;
    double value; /* of the formula, just after */
} OrrSignalNotice;

/* Has the entry `event` of this component's table of events sent an OrrSignalNotice, at the first
 * tick that is not before the crossing or change. The value at the start is neither. Outputs that
 * change within one tick are looked at when the entity settles, in phase 0. */
ORR_API bool orr_watch_signal(OrrSetup *setup, const OrrFormula *formula, OrrTrigger trigger,
                              int event, size_t tag);

#endif
