/* Checking a state machine's table, by trying every combination of its inputs. */
#include "models/dynamics/machine.h"

#include <stdio.h>

enum { MOST_INPUTS = 16 };

typedef struct Case {
    char text[240];
} Case;

static Case describe(const Machine *machine, size_t state, size_t combination) {
    Case words;
    size_t length =
        (size_t)snprintf(words.text, sizeof words.text, "'%s'", machine->states.items[state]);
    for (size_t i = 0; i < machine->inputs.count && length < sizeof words.text; i++)
        length += (size_t)snprintf(words.text + length, sizeof words.text - length, " %s %s%s",
                                   i ? "&&" : "when", combination >> i & 1 ? "" : "!",
                                   machine->inputs.keys[i]);
    return words;
}

/* `applies` has each row's condition. `chosen` is scratch, for the row of each state. */
static bool check_combination(OrrSetup *setup, const Machine *machine, size_t combination,
                              const double *frame, const OrrSlot *applies, const Arrow **chosen) {
    memset(chosen, 0, machine->states.count * sizeof *chosen);
    for (size_t i = 0; i < machine->arrows.count; i++) {
        const Arrow *arrow = &machine->arrows.items[i];
        if (frame[applies[i]] == 0) continue;
        const Arrow *other = chosen[arrow->from];
        if (other && other->to != arrow->to)
            return orr_reject_at(
                setup, ORR_AT(*arrow->transition),
                "the table contradicts itself: from %s, this row leads to '%s' and "
                "an earlier one to '%s'; narrow one's condition",
                describe(machine, arrow->from, combination).text, arrow->transition->to,
                other->transition->to);
        chosen[arrow->from] = arrow;
    }
    for (size_t state = 0; state < machine->states.count; state++)
        if (!chosen[state])
            return orr_reject(
                setup, "table",
                "the table has a gap: no row leads from %s; add one, to '%s' itself if it stays",
                describe(machine, state, combination).text, machine->states.items[state]);
    return true;
}

bool check_table(OrrSetup *setup, const Machine *machine) {
    size_t inputs = machine->inputs.count;
    size_t rows = machine->arrows.count;
    if (inputs > MOST_INPUTS)
        return orr_reject(setup, "inputs", "a table has at most %d inputs; use `transitions`",
                          MOST_INPUTS);
    OrrScope *scope = orr_open_scope(setup);
    OrrTerm *terms = orr_keep(setup, rows * sizeof *terms);
    OrrSlot *slots = orr_keep(setup, rows * sizeof *slots);
    const Arrow **chosen = orr_keep(setup, machine->states.count * sizeof *chosen);
    if (!terms || !slots || !chosen) return false;
    for (size_t i = 0; i < inputs; i++) orr_declare(scope, machine->inputs.keys[i], 0);
    for (size_t i = 0; i < rows; i++) {
        const OrrFormula *when = &machine->arrows.items[i].transition->when;
        terms[i] = when->text ? orr_parse_formula(scope, when, NULL) : orr_number_term(scope, 1);
        slots[i] = ORR_NO_SLOT;
    }
    const OrrProgram *program = orr_compile_terms(scope, terms, slots, rows);
    double *frame = program ? orr_keep_frame(scope) : NULL;
    for (size_t combination = 0; frame && combination < (size_t)1 << inputs; combination++) {
        for (size_t i = 0; i < inputs; i++) frame[i] = (double)(combination >> i & 1);
        orr_evaluate(program, frame);
        if (!check_combination(setup, machine, combination, frame, slots, chosen)) return false;
    }
    return frame != NULL;
}
