#include "models/dynamics/machine.h"

#include "models/dynamics/hub.h"

/* Terms */

OrrTerm link_state(Linker *linker, const Machine *machine, size_t state) {
    OrrScope *scope = linker_scope(linker);
    OrrTerm current = link_output(linker, machine->state);
    return orr_combine(scope, ORR_OP_EQUAL, current, orr_number_term(scope, (double)state));
}

static OrrTerm make_indicator(Linker *linker, const Block *block, size_t state) {
    return link_state(linker, block->self, state);
}

static OrrTerm truth_of(Linker *linker, const Block *block, const OrrFormula *formula) {
    OrrScope *scope = linker_scope(linker);
    OrrTerm term = link_expression(linker, block, wired(formula));
    return orr_combine(scope, ORR_OP_UNEQUAL, term, orr_number_term(scope, 0));
}

static OrrTerm make_input(Linker *linker, const Block *block, size_t index) {
    const Machine *machine = block->self;
    return truth_of(linker, block, &machine->inputs.items[index].set);
}

/* What an input that is set and cleared should be now. Setting wins. */
static OrrTerm make_latch(Linker *linker, const Block *block, size_t index) {
    const Machine *machine = block->self;
    OrrScope *scope = linker_scope(linker);
    OrrTerm cleared = truth_of(linker, block, &machine->inputs.items[index].clear);
    OrrTerm kept =
        orr_combine(scope, ORR_OP_GREATER, link_output(linker, machine->flags[index]), cleared);
    return orr_combine(scope, ORR_OP_OR, make_input(linker, block, index), kept);
}

static OrrTerm make_latch_guard(Linker *linker, const Block *block, size_t index) {
    const Machine *machine = block->self;
    OrrTerm wanted = make_latch(linker, block, index);
    return orr_combine(linker_scope(linker), ORR_OP_UNEQUAL, wanted,
                       link_output(linker, machine->flags[index]));
}

static OrrTerm make_guard(Linker *linker, const Block *block, size_t index) {
    const Machine *machine = block->self;
    const Transition *transition = machine->arrows.items[index].transition;
    OrrScope *scope = linker_scope(linker);
    OrrTerm guard = link_state(linker, machine, machine->arrows.items[index].from);
    if (transition->when.text)
        guard = orr_combine(scope, ORR_OP_AND, guard,
                            link_expression(linker, block, local(&transition->when)));
    if (!transition->after.text) return guard;
    OrrTerm due = link_expression(linker, block, local(&transition->after));
    due = orr_combine(scope, ORR_OP_ADD, link_output(linker, machine->since), due);
    due = orr_combine(scope, ORR_OP_GREATER_OR_EQUAL, link_time(linker), due);
    return orr_combine(scope, ORR_OP_AND, guard, due);
}

static OrrTerm make_output(Linker *linker, const Block *block, size_t index) {
    const Machine *machine = block->self;
    const Formulas *values = &machine->outputs.items[index];
    OrrTerm term = 0;
    for (size_t state = 0; state < machine->states.count; state++) {
        const OrrFormula *formula = find_formula(values, machine->states.items[state]);
        if (!formula) formula = find_formula(values, ORR_DEFAULT_KEY);
        OrrTerm value = link_expression(linker, block, local(formula));
        term = state ? orr_select(linker_scope(linker), link_state(linker, machine, state), value,
                                  term)
                     : value;
    }
    return term;
}

/* Declarations */

static bool add_states(OrrSetup *setup, Machine *machine, Block *block) {
    const Names *states = &machine->states;
    if (!states->count) return orr_reject(setup, "states", "there are none; list their names");
    size_t initial = machine->initial ? find_among(setup, ORR_AT(machine->initial), "state",
                                                   machine->initial, states)
                                      : 0;
    if (initial == states->count) return false;
    double warmup = (double)orr_setup_warmup(setup) / orr_setup_ticks_per_second(setup);
    machine->state = add_output(setup, block,
                                (OrrOutput){.name = "state",
                                            ROLE_DISCRETE,
                                            .offered = true,
                                            .summary = true,
                                            .initial = number((double)initial)});
    machine->since = add_hidden(setup, block, "state.since", ROLE_DISCRETE, spelt(setup, "t"));
    add_hidden(setup, block, "run.warmup", ROLE_DEFINED, number(warmup));
    add_hidden(setup, block, "state.warmup", ROLE_DISCRETE, spelt(setup, "max(t, run.warmup)"));
    add_hidden(setup, block, "elapsed", ROLE_DEFINED, spelt(setup, "t - state.since"));
    add_hidden(setup, block, "state.measured", ROLE_DEFINED,
               spelt(setup, "max(t - max(state.since, state.warmup), 0)"));
    for (size_t i = 0; i < states->count; i++) {
        const char *name = states->items[i];
        OrrOutput indicator = {.name = name,
                               ROLE_DEFINED,
                               .offered = true,
                               .unlisted = true,
                               .value = made(make_indicator, i),
                               .spot = ORR_AT(states->items[i])};
        if (!check_local_name(setup, indicator.spot, name)) return false;
        OrrOutput share = {
            .name = keep_text(setup, "%s.share", name),
            ROLE_DEFINED,
            .offered = true,
            .summary = true,
            .value =
                spelt(setup, "(%s.spent + %s * state.measured) / (t - state.warmup)", name, name)};
        if (!add_output(setup, block, indicator) || !add_output(setup, block, share) ||
            !add_hidden(setup, block, keep_text(setup, "%s.spent", name), ROLE_DISCRETE, number(0)))
            return false;
    }
    return machine->state && machine->since;
}

/* Their rules come before the transitions', so that those see the inputs as they now are. */
static bool add_inputs(OrrSetup *setup, Machine *machine, Block *block) {
    machine->flags = orr_keep(setup, machine->inputs.count * sizeof *machine->flags);
    for (size_t i = 0; machine->flags && i < machine->inputs.count; i++) {
        const char *name = machine->inputs.keys[i];
        bool latched = machine->inputs.items[i].clear.text != NULL;
        OrrOutput flag = {.name = name,
                          latched ? ROLE_DISCRETE : ROLE_DEFINED,
                          .offered = true,
                          .summary = true,
                          .value = latched ? number(0) : made(make_input, i),
                          .spot = ORR_AT(machine->inputs.items[i])};
        if (!check_local_name(setup, flag.spot, name)) return false;
        machine->flags[i] = add_output(setup, block, flag);
        if (!machine->flags[i]) return false;
        if (!latched) continue;
        Rule *rule = add_rule(setup, block, (Rule){RULE_LEVEL, name, made(make_latch_guard, i)});
        if (!add_change(setup, rule, (Change){name, flag.spot, spelt(setup, "!%s", name)}))
            return false;
    }
    return machine->flags != NULL;
}

static bool add_outputs(OrrSetup *setup, Machine *machine, Block *block) {
    const Names *states = &machine->states;
    for (size_t i = 0; i < machine->outputs.count; i++) {
        const Formulas *values = &machine->outputs.items[i];
        for (size_t j = 0; j < values->count; j++)
            if (strcmp(values->keys[j], ORR_DEFAULT_KEY) != 0 &&
                find_among(setup, ORR_AT(values->items[j]), "state", values->keys[j], states) ==
                    states->count)
                return false;
        for (size_t j = 0; j < states->count && !find_formula(values, ORR_DEFAULT_KEY); j++)
            if (!find_formula(values, states->items[j]))
                return orr_reject_at(setup, ORR_AT(*values),
                                     "it has no value in the state '%s'; give one, or a `default`",
                                     states->items[j]);
        OrrOutput output = {.name = machine->outputs.keys[i],
                            ROLE_DEFINED,
                            .offered = true,
                            .value = made(make_output, i),
                            .spot = ORR_AT(*values)};
        if (!check_local_name(setup, output.spot, output.name) || !add_output(setup, block, output))
            return false;
    }
    return true;
}

static bool list_arrows(OrrSetup *setup, Machine *machine, const Transition *transition,
                        bool is_row) {
    const Names *states = &machine->states;
    const Names *from = &transition->from;
    Arrow arrow = {transition, .to = find_among(setup, ORR_AT(transition->to), "state",
                                                transition->to, states)};
    if (arrow.to == states->count) return false;
    for (size_t i = 0; i < (from->count ? from->count : states->count); i++) {
        arrow.from =
            from->count ? find_among(setup, ORR_AT(from->items[i]), "state", from->items[i], states)
                        : i;
        if (arrow.from == states->count) return false;
        if (!from->count && !is_row && arrow.from == arrow.to) continue;
        if (!APPEND(setup, &machine->arrows, arrow)) return false;
    }
    return true;
}

static bool is_same_text(const OrrFormula *first, const OrrFormula *second) {
    return strcmp(first->text ? first->text : "", second->text ? second->text : "") == 0;
}

/* The first transition that applies is taken, so one with an earlier one's guard never is. */
static bool check_guards(OrrSetup *setup, const Machine *machine) {
    const Arrow *arrows = machine->arrows.items;
    for (size_t i = 0; i < machine->arrows.count; i++) {
        const Transition *later = arrows[i].transition;
        for (size_t j = 0; j < i; j++) {
            const Transition *earlier = arrows[j].transition;
            if (arrows[j].from != arrows[i].from) continue;
            bool always = !earlier->when.text && !earlier->after.text;
            if (always || (is_same_text(&earlier->when, &later->when) &&
                           is_same_text(&earlier->after, &later->after)))
                return orr_reject_at(
                    setup, ORR_AT(*later),
                    "it contradicts an earlier transition, which leads from '%s' to "
                    "'%s' whenever this one applies; change a guard, or remove one",
                    machine->states.items[arrows[i].from], earlier->to);
        }
    }
    return true;
}

static bool add_arrows(OrrSetup *setup, Machine *machine, Block *block) {
    const Tally **tallies = orr_keep(setup, machine->states.count * sizeof *tallies);
    for (size_t i = 0; tallies && i < machine->states.count; i++)
        tallies[i] = add_tally(setup, block, machine->states.items[i]);
    for (size_t i = 0; tallies && i < machine->arrows.count; i++) {
        const Arrow *arrow = &machine->arrows.items[i];
        if (machine->table.count && arrow->from == arrow->to) continue;
        const char *from = machine->states.items[arrow->from];
        const char *spent = keep_text(setup, "%s.spent", from);
        const char *name = keep_text(setup, "%s -> %s", from, arrow->transition->to);
        Rule *rule = add_rule(setup, block,
                              (Rule){RULE_LEVEL, name, made(make_guard, i), arrow->transition->stop,
                                     tallies[arrow->to], arrow->transition->to});
        if (!add_changes(setup, rule, &arrow->transition->set) ||
            !add_change(setup, rule, (Change){"state", .value = number((double)arrow->to)}) ||
            !add_change(setup, rule, (Change){"state.since", .value = spelt(setup, "t")}) ||
            !add_change(setup, rule,
                        (Change){spent, .value = spelt(setup, "%s + state.measured", spent)}))
            return false;
    }
    return tallies != NULL;
}

static bool prepare(OrrSetup *setup, Machine *machine) {
    bool tabled = orr_is_given(setup, "table");
    if (tabled == orr_is_given(setup, "transitions"))
        return orr_reject(setup, tabled ? "table" : NULL, "give either `transitions` or a `table`");
    Block *block = open_block(setup, machine);
    OrrOutput variable = {.role = ROLE_DISCRETE, .offered = true};
    if (!add_states(setup, machine, block) || !add_inputs(setup, machine, block) ||
        !add_formulas(setup, block, &machine->variables, variable) ||
        !add_outputs(setup, machine, block))
        return false;
    const Transitions *list = tabled ? &machine->table : &machine->transitions;
    for (size_t i = 0; i < list->count; i++)
        if (!list_arrows(setup, machine, &list->items[i], tabled)) return false;
    return (tabled ? check_table : check_guards)(setup, machine) &&
           add_arrows(setup, machine, block);
}

static void start(OrrContext *sim, Machine *machine) {
    draw_machine_state(sim, machine->state->block,
                       machine->initial ? machine->initial : *machine->states.items);
}

static void show(OrrContext *sim, const Machine *machine) {
    double state = orr_peek_signal(sim, &machine->state->signal);
    if (state >= 0 && state < (double)machine->states.count)
        draw_machine_state(sim, machine->state->block, machine->states.items[(size_t)state]);
}

static const OrrField input_fields[] = {
    {ORR_FIELD(Input, set), .required = true, .help = "The condition that makes it true"},
    {ORR_FIELD(Input, clear), .help = "With this, it stays true until this condition holds"},
    {0},
};

#define FROM_AND_TO(from_help)                                                                     \
    {ORR_LIST_FIELD(Transition, from, ORR_ITEM(const char *)), .help = (from_help)}, {             \
        ORR_FIELD(Transition, to), .required = true, .help = "The next state"                      \
    }

static const OrrField row_fields[] = {
    FROM_AND_TO("The present state, or several; by default any"),
    {ORR_FIELD(Transition, when), .help = "A condition on the inputs; by default always"},
    {0},
};

static const OrrField transition_fields[] = {
    FROM_AND_TO("The present state, or several; by default any but the next"),
    {ORR_FIELD(Transition, when), .help = "The guard: any condition"},
    {ORR_FIELD(Transition, after), .help = "The least time in the present state"},
    {FORMULAS_FIELD(Transition, set), .help = "New values of variables, or of an ode's states"},
    {ORR_FIELD(Transition, stop), .help = "Ends the run"},
    {0},
};

const OrrComponentType orr_state_machine_type = {
    .name = "state_machine",
    .help = "States and the transitions between them. It reports `state` (from 0), its inputs, "
            "variables and outputs, and for each state NAME.share, NAME.count, NAME.first and "
            "NAME.last.",
    BLOCK_TYPE(Machine, prepare),
    .lookahead = stays_home,
    .start = ORR_START(start),
    .show = ORR_SHOW(show),
    .fields = ORR_FIELDS(
        {ORR_LIST_FIELD(Machine, states, ORR_ITEM(const char *)), .required = true,
         .help = "Their names"},
        {ORR_FIELD(Machine, initial), .help = "The state at the start; by default the first"},
        {ORR_MAP_FIELD(Machine, inputs, ORR_RECORD_ITEM(Input, input_fields), .shorthand = true),
         .in_order = true, .help = "Named conditions"},
        {FORMULAS_FIELD(Machine, variables),
         .help = "Numbers that transitions set, and their initial values"},
        {ORR_MAP_FIELD(Machine, outputs, ORR_MAP_ITEM(ORR_ITEM(OrrFormula)), .shorthand = true),
         .help = "For each output, its formula in each state or by `default`"},
        {ORR_LIST_FIELD(Machine, table, ORR_RECORD_ITEM(Transition, row_fields)),
         .help = "The next state for every state and every combination of the inputs"},
        {ORR_LIST_FIELD(Machine, transitions, ORR_RECORD_ITEM(Transition, transition_fields)),
         .help = "Guarded transitions, of which the first that applies is taken"}),
};
