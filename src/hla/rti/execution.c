/* Creating and destroying federation executions, and their object models. */
#include "hla/rti/management.h"
#include "hla/rti/parts.h"

#include "base/suggest.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_MODULES = 256, MAX_MODULE_BYTES = 4 * FOM_MAX_SIZE };

Execution *execution_allocate(Rti *rti) {
    Execution *execution = calloc(1, sizeof *execution);
    if (!execution) longjmp(rti->escape, 1);
    execution->vault.escape = &rti->escape;
    execution->rti = rti;
    execution->edition = 1;
    execution->next_save.time = NEVER;
    execution->last_save.time = NEVER;
    return execution;
}

void execution_destroy(Execution *execution) {
    Rti *rti = execution->rti;
    EACH(listed, &rti->executions) {
        if (*listed == execution) REMOVE(&rti->executions, listed);
    }
    if (rti->current == execution) rti->current = NULL;
    if (execution->restored) {
        execution->restored->fom = NULL; /* it is this one's */
        execution_destroy(execution->restored);
    }
    if (execution->fom) fom_free(execution->fom);
    map_free(&execution->names);
    free(execution->invocations.items);
    vault_free(&execution->vault);
    free(execution);
}

Execution *execution_named(const Rti *rti, const char *name) {
    EACH_OF(execution, &rti->executions) {
        if (strcmp(execution->name.text, name) == 0) return execution;
    }
    return NULL;
}

Execution *need_execution(Call *call, const char *name) {
    Execution *found = execution_named(call->rti, name);
    if (found) return found;
    Suggestion suggestion = {.wanted = name};
    EACH_OF(execution, &call->rti->executions) suggestion_offer(&suggestion, execution->name.text);
    call_refuse(call, HLA_FEDERATION_EXECUTION_DOES_NOT_EXIST,
                "no federation execution is named '%s'; %s", name, suggestion_text(&suggestion));
    return NULL;
}

const char *execution_time_name(const Execution *execution) {
    return execution->integer_time ? "HLAinteger64Time" : "HLAfloat64Time";
}

void execution_fit(Execution *execution) {
    const Fom *fom = execution->fom;
    EXTEND(&execution->vault, &execution->instances, fom->objects.classes.count);
    EXTEND(&execution->vault, &execution->routes, fom->interactions.classes.count);
    EACH(dimension, &fom->dimensions.entries) {
        execution->has_default_ranges |= dimension->default_upper > 0;
    }
    mom_fit(execution);
    EACH_INSTANCE(object, execution, FOM_ROOT) object_fit(execution, object);
}

static bool refuse_model(Call *call, HlaException exception, const OrrError *error) {
    char text[sizeof *error];
    return REFUSE(call, error->kind == ORR_ERROR_INPUT ? exception : HLA_RTI_INTERNAL_ERROR, "%s",
                  orr_error_format(error, text, sizeof text));
}

static bool is_standard_mim(Span name) { return span_equals(name, span_of_text("HLAstandardMIM")); }

static Fom *read_module(Call *call, Span module, bool is_mim) {
    Span file = wire_find(module, 1).bytes;
    Span bytes = file.data ? wire_find(file, 2).bytes : wire_find(module, 2).bytes;
    Span name = file.data ? wire_find(file, 1).bytes : wire_find(module, 3).bytes;
    char designator[256] = "module";
    if (name.size) snprintf(designator, sizeof designator, "%.*s", (int)name.size, name.data);

    if (is_mim && is_standard_mim(name)) {
        call_refuse(call, HLA_DESIGNATOR_IS_HLA_STANDARD_MIM, "leave the MIM out to use that one");
        return NULL;
    }
    if (!file.data && !bytes.data) {
        call_refuse(call, is_mim ? HLA_COULD_NOT_OPEN_MIM : HLA_COULD_NOT_OPEN_FOM,
                    "the federate did not send the contents of '%s', and the RTI fetches nothing; "
                    "give the path of a file that the federate can read",
                    designator);
        return NULL;
    }
    OrrError error;
    Fom *read = fom_read(designator, bytes.data ? bytes.data : (uint8_t[1]){0}, bytes.size, &error);
    if (!read) refuse_model(call, is_mim ? HLA_ERROR_READING_MIM : HLA_ERROR_READING_FOM, &error);
    return read;
}

/* A module that was merged before keeps its first place. */
static uint32_t place_of_source(const Fom *fom, const FomSource *wanted) {
    uint32_t place = 0;
    EACH(source, &fom->sources) {
        if (source->size == wanted->size && memcmp(source->text, wanted->text, source->size) == 0)
            break;
        place++;
    }
    return place;
}

static void list_place(Handles *places, uint32_t place) {
    EACH(listed, places) {
        if (*listed == place) return;
    }
    places->items[places->count++] = place;
}

bool execution_add_modules(Call *call, Execution *execution, Span set, Handles *places) {
    /* Nothing may be taken from the vault while the modules are held. */
    VAULT_ROOM(&execution->vault, places, MAX_MODULES);
    Fom *modules[MAX_MODULES];
    size_t count = 0;
    bool good = true;
    size_t bytes = 0;
    for (WireField field; good && wire_next(&set, &field);) {
        good = (count < MAX_MODULES && bytes <= MAX_MODULE_BYTES) ||
               REFUSE(call, HLA_INVALID_FOM, "give at most %d modules at once, of %d MiB unpacked",
                      MAX_MODULES, MAX_MODULE_BYTES >> 20);
        good = good && (modules[count] = read_module(call, field.bytes, false));
        if (good) bytes += modules[count++]->sources.items->size;
    }
    OrrError error;
    good = good && (!set.size || REFUSE(call, HLA_RTI_INTERNAL_ERROR, "the modules are malformed"));
    good = good && (fom_merge(execution->fom, modules, count, &error) ||
                    refuse_model(call, HLA_INCONSISTENT_FOM, &error));
    for (size_t i = 0; i < count; i++) {
        uint32_t place = place_of_source(execution->fom, modules[i]->sources.items);
        if (good && place < execution->fom->sources.count) list_place(places, place);
        fom_free(modules[i]);
    }
    return good;
}

static bool add_mim(Call *call, Execution *execution, Span module) {
    Fom *mim = read_module(call, module, true);
    if (!mim) return false;
    OrrError error;
    bool merged = fom_merge(execution->fom, &mim, 1, &error);
    fom_free(mim);
    if (!merged) return refuse_model(call, HLA_INVALID_MIM, &error);
    execution->own_mim = execution->fom->sources.count > 0;
    return true;
}

static bool build_model(Call *call, Execution *execution) {
    OrrError error;
    execution->fom = fom_create(&error);
    if (!execution->fom) return refuse_model(call, HLA_RTI_INTERNAL_ERROR, &error);
    bool with_mim = call->number >= CALL_CREATE_FEDERATION_EXECUTION_WITH_MIM;
    if (with_mim && !add_mim(call, execution, call->arguments[2].bytes)) return false;

    Span modules = call->arguments[1].bytes;
    if (call->number <= CALL_CREATE_FEDERATION_EXECUTION_WITH_TIME) {
        wire_put_bytes(buffer_begin(&call->rti->argument), 1, modules);
        modules = buffer_end(call->rti, &call->rti->argument);
    }
    if (!modules.size) return REFUSE(call, HLA_INVALID_FOM, "give at least one FOM module");
    return execution_add_modules(call, execution, modules, &(Handles){0});
}

static const char *time_name_in(const Call *call) {
    bool timed = (call->number - CALL_CREATE_FEDERATION_EXECUTION) % 2;
    if (!timed) return "";
    return text_argument(call, call->number >= CALL_CREATE_FEDERATION_EXECUTION_WITH_MIM ? 3 : 2);
}

static bool create(Call *call) {
    Rti *rti = call->rti;
    const char *name = text_argument(call, 0);
    const char *time_name = time_name_in(call);
    bool integer_time = strcmp(time_name, "HLAinteger64Time") == 0;
    if (!integer_time && *time_name && strcmp(time_name, "HLAfloat64Time") != 0)
        return REFUSE(call, HLA_COULD_NOT_CREATE_LOGICAL_TIME_FACTORY,
                      "unknown time type '%s'; use HLAfloat64Time or HLAinteger64Time", time_name);
    if (!*name) return REFUSE(call, HLA_RTI_INTERNAL_ERROR, "a federation execution needs a name");
    if (execution_named(rti, name))
        return REFUSE(call, HLA_FEDERATION_EXECUTION_ALREADY_EXISTS, "'%s' already exists", name);
    if (rti->executions.count >= rti->options.max_executions || !ARRAY_RESERVE(&rti->executions, 1))
        return REFUSE(call, HLA_RTI_INTERNAL_ERROR,
                      "the RTI has no room for more than %zu federation executions; destroy one",
                      rti->executions.count);

    Execution *execution = rti->current = execution_allocate(rti);
    blob_set(&execution->vault, &execution->name, call->arguments[0].bytes);
    execution->integer_time = integer_time;
    bool built = build_model(call, execution);
    if (built) {
        memcpy(execution->switches, execution->fom->switches, sizeof execution->switches);
        execution_fit(execution);
        mom_create(execution);
        rti->executions.items[rti->executions.count++] = execution;
        rti_log(execution, "created");
    } else {
        execution_destroy(execution);
    }
    rti->current = call->execution;
    return built;
}

static bool destroy(Call *call) {
    Execution *execution = need_execution(call, text_argument(call, 0));
    if (!execution) return false;
    if (execution->federates.count)
        return REFUSE(call, HLA_FEDERATES_CURRENTLY_JOINED, "%zu still joined, among them '%s'",
                      execution->federates.count, execution->federates.items[0]->name.text);
    rti_log(execution, "destroyed");
    execution_destroy(execution);
    return true;
}

const Service execution_services[] = {
    {create, CALL_CREATE_FEDERATION_EXECUTION, CALL_CREATE_FEDERATION_EXECUTION_WITH_MIM_AND_TIME},
    {destroy, CALL_DESTROY_FEDERATION_EXECUTION},
    {0},
};
