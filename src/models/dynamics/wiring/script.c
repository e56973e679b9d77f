/* Scripts: a component's own formulas, whose other names are signals. */
#include "models/dynamics/wiring/block.h"

typedef struct Sample {
    const OrrSignal *signal;
    OrrSlot slot;
} Sample;

struct OrrScript {
    OrrScope *scope;
    const OrrProgram *program;
    LIST(Sample) samples;
};

static OrrTerm want(void *context, const char *name, const OrrFormula *formula) {
    OrrScript *script = context;
    OrrSetup *setup = orr_scope_setup(script->scope);
    for (size_t i = 0; i < script->samples.count; i++)
        if (strcmp(script->samples.items[i].signal->name, name) == 0)
            return orr_variable_term(script->scope, script->samples.items[i].slot);
    OrrSignal *signal = add_signal(setup, open_block(setup, NULL), wired(formula));
    Sample sample = {signal, orr_declare(script->scope, NULL, 0)};
    if (!signal || !APPEND(setup, &script->samples, sample)) return 0;
    signal->script = script->scope;
    signal->name = keep_text(setup, "%s", name);
    return orr_variable_term(script->scope, sample.slot);
}

static const char *known_name(void *context, size_t index) {
    (void)context;
    return index ? NULL : "t";
}

const OrrScript *orr_compile_script(OrrScope *scope, const OrrAssignment *assignments,
                                    size_t count) {
    OrrScript *script = scope ? orr_keep(orr_scope_setup(scope), sizeof *script) : NULL;
    if (!script) return NULL;
    script->scope = scope;
    script->program =
        orr_compile(scope, assignments, count, &(OrrResolver){want, known_name, script});
    return script->program ? script : NULL;
}

void orr_run_script(OrrContext *sim, const OrrScript *script, double *frame) {
    for (size_t i = 0; i < script->samples.count; i++)
        frame[script->samples.items[i].slot] =
            orr_read_signal(sim, script->samples.items[i].signal);
    orr_evaluate(script->program, frame);
}
