/* Types that a user might write against signal.h and dynamics.h. */
#include <orrery/dynamics.h>
#include <orrery/orrery.h>

#include <math.h>

/* A mass on a spring, pushed by its input. `wave` is a fast guard of time alone. */
typedef struct Spring {
    double stiffness;
} Spring;

static void pull(const Spring *spring, double t, const double *x, const double *u, double *rates) {
    rates[0] = x[1];
    rates[1] = u[0] - spring->stiffness * x[0];
    rates[2] = t >= 0.5;
}

static void measure(const Spring *spring, double t, const double *x, double *values) {
    values[0] = (spring->stiffness * x[0] * x[0] + x[1] * x[1]) / 2;
    values[1] = sin(2 * 3.14159265358979323846 * 10000 * t);
}

static const char *const measured[] = {"energy", "wave", NULL};

static const OrrComponentType spring_type = {
    .name = "spring",
    .size = sizeof(Spring),
    .fields = ORR_FIELDS({ORR_FIELD(Spring, stiffness)}),
    ORR_OFFER_EQUATIONS(3, 1, ORR_DERIVATIVES(pull), measured, ORR_MEASURE(measure)),
};

/* A sampled controller: its assignments are a script, and it puts out `u`. */
typedef struct Controller {
    OrrTime every;
    ORR_MAP_OF(OrrFormula) steps;
    const OrrScope *scope;
    const OrrScript *script;
    const OrrOutput *output;
    OrrSlot result;
    double *frame;
} Controller;

static bool prepare_controller(OrrSetup *setup, Controller *self) {
    OrrScope *scope = orr_open_scope(setup);
    OrrAssignment *steps = orr_keep(setup, self->steps.count * sizeof *steps);
    if (!steps) return false;
    orr_define(scope, "half", 0.5);
    for (size_t i = 0; i < self->steps.count; i++)
        steps[i] =
            (OrrAssignment){orr_declare(scope, self->steps.keys[i], 0), &self->steps.items[i]};
    self->scope = scope;
    self->result = orr_find_variable(scope, "u");
    self->script = orr_compile_script(scope, steps, self->steps.count);
    self->output = orr_offer_output(setup, "u", 0);
    return self->script && self->output;
}

static void control(OrrContext *sim, Controller *self, const void *nothing) {
    if (!self->frame) self->frame = orr_new_frame(sim, self->scope);
    orr_run_script(sim, self->script, self->frame);
    orr_set_output(sim, self->output, self->frame[self->result]);
    orr_send_with_priority(sim, orr_port(sim, 0), self->every, ORR_PRIORITY_FIRST, nothing, 0);
}

static void start_controller(OrrContext *sim, Controller *self) { control(sim, self, NULL); }

static const OrrComponentType controller_type = {
    .name = "controller",
    .size = sizeof(Controller),
    .fields =
        ORR_FIELDS({ORR_FIELD(Controller, every), .unit = ORR_TICKS},
                   {ORR_MAP_FIELD(Controller, steps, ORR_ITEM(OrrFormula)), .in_order = true}),
    .events = ORR_EVENTS(ORR_EVENT(control, 0)),
    .prepare = ORR_PREPARE(prepare_controller),
    .start = ORR_START(start_controller),
    .companion = &orr_signals_type,
};

/* Prints the tick of each notice. */
typedef struct Watcher {
    OrrFormula signal;
    OrrTrigger on;
} Watcher;

static bool prepare_watcher(OrrSetup *setup, Watcher *self) {
    return orr_watch_signal(setup, &self->signal, self->on, 0, 7);
}

static void told(OrrContext *sim, Watcher *self, const OrrSignalNotice *notice) {
    if (notice->tag != 7) orr_fail(sim, "the tag is lost");
    orr_print(sim, self->on == ORR_ON_CHANGE ? "%lld=%g" : "%lld", (long long)orr_now(sim),
              notice->value);
}

static const OrrComponentType watcher_type = {
    .name = "watcher",
    .size = sizeof(Watcher),
    .fields = ORR_FIELDS({ORR_FIELD(Watcher, signal)},
                         {ORR_CHOICE(Watcher, on, "rising", "falling", "either", "change")}),
    .events = ORR_EVENTS(ORR_EVENT(told, sizeof(OrrSignalNotice))),
    .prepare = ORR_PREPARE(prepare_watcher),
    .companion = &orr_signals_type,
};

ORR_EXPORT_TYPES(&spring_type, &controller_type, &watcher_type);
