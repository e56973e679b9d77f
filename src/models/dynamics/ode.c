/* Differential equations from formulas or C, with events. */
#include "models/dynamics/machine.h"

typedef struct Event {
    OrrFormula when;
    Formulas set;
    bool stop;
} Event;

typedef struct Ode {
    Formulas states;
    Formulas constants;
    Formulas inputs;
    Formulas derivatives;
    Formulas outputs;
    ORR_MAP_OF(Event) events;
    OrrLink machine;
    ORR_MAP_OF(Formulas) modes;
    OrrLink code;
    Names path;
    Method method;
    double tolerance;
    double absolute_tolerance;
    double step;
    double max_step;

    const Machine *switcher;
} Ode;

/* Derivatives */

/* `mode` is a position among the machine's states. NULL if the state has no formula of its own
 * there. */
static const OrrFormula *find_in_mode(const Ode *ode, size_t mode, const char *state) {
    size_t found =
        orr_find_key(ode->modes.keys, ode->modes.count, ode->switcher->states.items[mode]);
    return found < ode->modes.count ? find_formula(&ode->modes.items[found], state) : NULL;
}

static size_t count_modes(const Ode *ode) {
    return ode->switcher ? ode->switcher->states.count : 0;
}

static OrrTerm make_derivative(Linker *linker, const Block *block, size_t index) {
    const Ode *ode = block->self;
    const char *state = ode->states.keys[index];
    const OrrFormula *usual = find_formula(&ode->derivatives, state);
    OrrTerm term = usual ? link_expression(linker, block, local(usual)) : 0;
    for (size_t mode = 0; mode < count_modes(ode); mode++) {
        const OrrFormula *formula = find_in_mode(ode, mode, state);
        if (!formula) continue;
        OrrTerm own = link_expression(linker, block, local(formula));
        term = term ? orr_select(linker_scope(linker), link_state(linker, ode->switcher, mode), own,
                                 term)
                    : own;
    }
    return term;
}

static bool is_set(const Ode *ode, const char *state) {
    for (size_t i = 0; i < ode->events.count; i++)
        if (find_formula(&ode->events.items[i].set, state)) return true;
    return false;
}

/* A state without a derivative only jumps. */
static bool find_role(OrrSetup *setup, const Ode *ode, OrrOutput *state) {
    state->role = ROLE_STATE;
    if (ode->code.count || find_formula(&ode->derivatives, state->name)) return true;
    const char *lacking = NULL;
    bool has_any = false;
    for (size_t mode = 0; mode < count_modes(ode); mode++) {
        bool has = find_in_mode(ode, mode, state->name) != NULL;
        has_any |= has;
        if (!has) lacking = ode->switcher->states.items[mode];
    }
    if (has_any)
        return !lacking || orr_reject(setup, "modes",
                                      "'%s' has no derivative in the mode '%s'; give one there, or "
                                      "under `derivatives` for all other modes",
                                      state->name, lacking);
    state->role = ROLE_DISCRETE;
    return is_set(ode, state->name) ||
           orr_reject_at(
               setup, state->spot,
               "'%s' has no derivative, and no event sets it; add it to `derivatives`, or "
               "move it to `constants`",
               state->name);
}

static bool add_states(OrrSetup *setup, Ode *ode, Block *block) {
    if (!ode->states.count)
        return orr_reject(setup, "states", "there are none; write {NAME: INITIAL VALUE, ...}");
    for (size_t i = 0; i < ode->states.count; i++) {
        OrrOutput state = {.name = ode->states.keys[i],
                           .offered = true,
                           .initial = local(&ode->states.items[i]),
                           .spot = ORR_AT(ode->states.items[i])};
        if (!check_local_name(setup, state.spot, state.name) || !find_role(setup, ode, &state))
            return false;
        if (state.role == ROLE_STATE && !ode->code.count) state.value = made(make_derivative, i);
        if (!add_output(setup, block, state)) return false;
    }
    return true;
}

/* Both maps have distinct keys, so counting shows whether there is a stranger to look for. */
static bool check_derivatives(OrrSetup *setup, const Ode *ode, const Formulas *derivatives) {
    Names states = {ode->states.count, ode->states.keys};
    size_t known = 0;
    for (size_t i = 0; i < states.count; i++)
        known += find_formula(derivatives, states.items[i]) != NULL;
    for (size_t i = 0; known < derivatives->count && i < derivatives->count; i++)
        if (find_among(setup, ORR_AT(derivatives->items[i]), "state", derivatives->keys[i],
                       &states) == states.count)
            return false;
    return true;
}

static bool check_modes(OrrSetup *setup, Ode *ode) {
    if (!ode->machine.count)
        return !ode->modes.count ||
               orr_reject(setup, "modes",
                          "modes are a state_machine's states; name it as `machine`");
    if (orr_linked_type(setup, &ode->machine) != &orr_state_machine_type ||
        ode->machine.entity != ORR_OWN_ENTITY)
        return orr_reject(setup, "machine", "it must be a state_machine of this entity");
    ode->switcher = orr_linked_struct(setup, &ode->machine);
    const Names *modes = &ode->switcher->states;
    for (size_t i = 0; i < ode->modes.count; i++)
        if (find_among(setup, ORR_AT(ode->modes.items[i]), "mode", ode->modes.keys[i], modes) ==
                modes->count ||
            !check_derivatives(setup, ode, &ode->modes.items[i]))
            return false;
    return true;
}

/* The block has its states and inputs, and nothing else yet. */
static bool attach_code(OrrSetup *setup, const Ode *ode, Block *block) {
    const OrrComponentType *type = orr_linked_type(setup, &ode->code);
    if (!type->interface_name || strcmp(type->interface_name, ORR_EQUATIONS_INTERFACE) != 0)
        return orr_reject(setup, "code",
                          "the type '%s' offers no equations; give it ORR_OFFER_EQUATIONS",
                          type->name);
    const OrrEquations *equations = type->interface;
    if (ode->derivatives.count || ode->modes.count)
        return orr_reject(setup, "code",
                          "the code gives all derivatives; remove `derivatives` and `modes`");
    if (!equations->derivatives ||
        !equations->measure != !(equations->outputs && *equations->outputs))
        return orr_reject(
            setup, "code",
            "its equations need `derivatives`, and `measure` with `outputs` or neither");
    if (equations->states != ode->states.count || equations->inputs != ode->inputs.count)
        return orr_reject(
            setup, "code", "'%s' takes %zu states and %zu inputs, but the ode lists %zu and %zu",
            type->name, equations->states, equations->inputs, ode->states.count, ode->inputs.count);
    block->equations = equations;
    block->parameters = orr_linked_struct(setup, &ode->code);
    for (const char *const *name = equations->outputs; name && *name; name++)
        if (!check_local_name(setup, ORR_AT(ode->code), *name) ||
            !add_output(setup, block, (OrrOutput){.name = *name, ROLE_MEASURED, .offered = true}))
            return false;
    return true;
}

static bool set_method(OrrSetup *setup, const Ode *ode, Block *block) {
    bool fixed = ode->method == METHOD_EULER || ode->method == METHOD_RK4;
    if (fixed && !(ode->step > 0))
        return orr_reject(setup, "method",
                          "this method has a fixed step; give it as `step`, as in 10 ms");
    if (!fixed && orr_is_given(setup, "step"))
        return orr_reject(
            setup, "step",
            "only euler and rk4 have a fixed step; choose one as `method`, or give a `max_step`");
    double tick = 1 / orr_setup_ticks_per_second(setup);
    const char *bound = fixed ? "step" : "max_step";
    if (orr_is_given(setup, bound) && (fixed ? ode->step : ode->max_step) < tick)
        return orr_reject(setup, bound,
                          "it is shorter than a tick; lengthen it, or set a finer `resolution`");
    block->method = ode->method;
    block->step = ode->step;
    block->max_step = ode->max_step;
    block->tolerance = ode->tolerance;
    block->absolute_tolerance = ode->absolute_tolerance;
    return true;
}

static bool add_events(OrrSetup *setup, const Ode *ode, Block *block) {
    for (size_t i = 0; i < ode->events.count; i++) {
        const Event *event = &ode->events.items[i];
        const char *name = ode->events.keys[i];
        Rule rule = {RULE_EDGE, name, local(&event->when), event->stop,
                     add_tally(setup, block, name)};
        if (!add_changes(setup, add_rule(setup, block, rule), &event->set)) return false;
    }
    return true;
}

static bool set_path(OrrSetup *setup, const Ode *ode, Block *block) {
    if (ode->path.count != 0 && ode->path.count != 2)
        return orr_reject(setup, "path", "name two states, as in [x, y]");
    Names states = {ode->states.count, ode->states.keys};
    for (size_t i = 0; i < ode->path.count; i++) {
        size_t state =
            find_among(setup, ORR_AT(ode->path.items[i]), "state", ode->path.items[i], &states);
        if (state == states.count) return false;
        block->path[i] = block->outputs.items[state];
    }
    return true;
}

static bool prepare(OrrSetup *setup, Ode *ode) {
    Block *block = open_block(setup, ode);
    OrrOutput constant = {.role = ROLE_CONSTANT, .value.local = true};
    OrrOutput output = {.role = ROLE_DEFINED, .offered = true, .value.local = true};
    return block && set_method(setup, ode, block) &&
           check_derivatives(setup, ode, &ode->derivatives) && check_modes(setup, ode) &&
           add_states(setup, ode, block) && set_path(setup, ode, block) &&
           add_formulas(setup, block, &ode->inputs, (OrrOutput){.role = ROLE_DEFINED}) &&
           (!ode->code.count || attach_code(setup, ode, block)) &&
           add_formulas(setup, block, &ode->constants, constant) &&
           add_formulas(setup, block, &ode->outputs, output) && add_events(setup, ode, block);
}

static const OrrField event_fields[] = {
    {ORR_FIELD(Event, when), .required = true, .help = "It fires each time this turns true"},
    {FORMULAS_FIELD(Event, set), .help = "New values of states, all worked out from the old ones"},
    {ORR_FIELD(Event, stop), .help = "Ends the run"},
    {0},
};

const OrrComponentType orr_ode_type = {
    .name = "ode",
    .help = "Differential equations with events. It reports each state's and output's last value, "
            "and NAME.count, NAME.first and NAME.last for each event.",
    BLOCK_TYPE(Ode, prepare),
    .lookahead = stays_home,
    .fields = ORR_FIELDS(
        {FORMULAS_FIELD(Ode, states), .required = true, .in_order = true,
         .help = "Their names and initial values"},
        {FORMULAS_FIELD(Ode, constants), .help = "Named numbers"},
        {FORMULAS_FIELD(Ode, inputs), .in_order = true,
         .help = "Short names for other components' signals"},
        {FORMULAS_FIELD(Ode, derivatives), .help = "Each state's rate of change, a second"},
        {FORMULAS_FIELD(Ode, outputs), .in_order = true,
         .help = "Named formulas, which the derivatives may use too"},
        {ORR_MAP_FIELD(Ode, events, ORR_RECORD_ITEM(Event, event_fields), .shorthand = true),
         .in_order = true, .help = "Those of one instant fire in this order"},
        {ORR_FIELD(Ode, machine), .help = "The state machine whose states are the modes"},
        {ORR_MAP_FIELD(Ode, modes, ORR_MAP_ITEM(ORR_ITEM(OrrFormula))),
         .help = "For each mode, the derivatives that differ in it"},
        {ORR_FIELD(Ode, code), .help = "A component whose C code gives the derivatives"},
        {ORR_LIST_FIELD(Ode, path, ORR_ITEM(const char *)),
         .help = "Two states, in metres, that the report draws as a path on a plane"},
        {ORR_CHOICE(Ode, method, "auto", "dormand-prince", "rosenbrock", "euler", "rk4"),
         .fallback = "auto",
         .help = "`auto` changes between the first two as the equations turn stiff"},
        {ORR_FIELD(Ode, tolerance), .fallback = "1e-6", .min = "1e-14", .max = "0.1",
         .help = "The relative error of one step"},
        {ORR_FIELD(Ode, absolute_tolerance), .min = "0",
         .help = "The error that is always allowed; by default it follows each state's size"},
        {ORR_FIELD(Ode, step), .unit = "s", .min = "0", .help = "Of `euler` and `rk4`"},
        {ORR_FIELD(Ode, max_step), .unit = "s", .min = "0",
         .help = "The longest step; by default a fiftieth of the run"}),
};
