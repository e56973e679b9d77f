/* The names of objects. A name is taken while it is reserved or an object has it. Those that the
 * RTI chooses begin with "HLA", as no reserved one may, and are not stored. */
#include "hla/rti/parts.h"

#include <stdio.h>
#include <stdlib.h>

#define CHOSEN_PREFIX "HLAobject"

static Name *find(const Execution *execution, Span text) {
    if (!text.size) return NULL;
    MapEntry *entry = map_find_part(&execution->names, (const char *)text.data, text.size);
    return entry ? entry->pointer : NULL;
}

Name *names_add(Execution *execution, Span text) {
    Name *name = find(execution, text);
    if (name) return name;
    name = vault_take(&execution->vault, sizeof *name + text.size + 1);
    wire_store_span((uint8_t *)name->text, text);
    bool added;
    MapEntry *entry = map_insert(&execution->names, name->text, &added);
    if (!entry) vault_give_up(&execution->vault);
    entry->pointer = name;
    return name;
}

static void drop_if_unused(Execution *execution, Name *name) {
    if (name->holder || name->object) return;
    map_remove(&execution->names, map_find(&execution->names, name->text));
    vault_drop(name);
}

static Name *need_reservation(Call *call, Span text) {
    Name *name = call_is_text(text) ? find(call->execution, text) : NULL;
    if (name && name->holder == call->federate) return name;
    call_refuse(call, HLA_OBJECT_INSTANCE_NAME_NOT_RESERVED, "the federate has not reserved '%.*s'",
                (int)text.size, text.size ? (const char *)text.data : "");
    return NULL;
}

bool need_reserved_name(Call *call, const char *text) {
    const Name *name = find(call->execution, span_of_text(text));
    if (name && name->object)
        return REFUSE(call, HLA_OBJECT_INSTANCE_NAME_IN_USE, "an object is named '%s'", text);
    return need_reservation(call, span_of_text(text));
}

const char *names_of_object(const Object *object, char buffer[CHOSEN_NAME_SIZE]) {
    if (object->name) return object->name->text;
    snprintf(buffer, CHOSEN_NAME_SIZE, CHOSEN_PREFIX "%u", object->handle);
    return buffer;
}

Object *names_find_object(const Execution *execution, const char *text) {
    if (strncmp(text, CHOSEN_PREFIX, strlen(CHOSEN_PREFIX)) != 0) {
        const Name *name = find(execution, span_of_text(text));
        return name ? name->object : NULL;
    }
    Object *object =
        lookup_find(&execution->objects, strtoull(text + strlen(CHOSEN_PREFIX), NULL, 10));
    char buffer[CHOSEN_NAME_SIZE];
    return object && strcmp(names_of_object(object, buffer), text) == 0 ? object : NULL;
}

void names_release_object(Execution *execution, const Object *object) {
    if (!object->name) return;
    object->name->object = NULL;
    drop_if_unused(execution, object->name);
}

void names_leave(Federate *federate) {
    Execution *execution = federate->execution;
    for (size_t i = 0; i < execution->names.capacity;) {
        Name *name = execution->names.entries[i].pointer;
        if (!name || name->holder != federate) {
            i++;
            continue;
        }
        name->holder = NULL;
        drop_if_unused(execution, name);
    }
}

/* The call's names as a repeated field, whether it takes one or many. */
static Span names_in(Call *call) {
    WireBuffer *names = buffer_begin(&call->rti->argument);
    Span rest = call->body;
    if (hla_calls[call->number].arguments[0].type == HLA_TYPE_STRING)
        wire_put_bytes(names, 1, call->arguments[0].bytes);
    else
        for (WireField field; wire_next(&rest, &field);) wire_put_bytes(names, 1, field.bytes);
    return buffer_end(call->rti, names);
}

/* Of several names, all are reserved or none. */
static bool reserve(Call *call) {
    Span names = names_in(call);
    if (!names.size) return REFUSE(call, HLA_NAME_SET_WAS_EMPTY, "give at least one name");
    bool available = true;
    WireField field;
    for (Span rest = names; wire_next(&rest, &field);) {
        Span text = field.bytes;
        if (!text.size || !call_is_text(text) ||
            (text.size >= 3 && memcmp(text.data, "HLA", 3) == 0))
            return REFUSE(call, HLA_ILLEGAL_NAME, "a name may not be empty or begin with 'HLA'");
        available &= !find(call->execution, text);
    }
    for (Span rest = names; available && wire_next(&rest, &field);)
        names_add(call->execution, field.bytes)->holder = call->federate;

    bool single = call->number == CALL_RESERVE_OBJECT_INSTANCE_NAME;
    HlaCallback success = single ? CALLBACK_OBJECT_INSTANCE_NAME_RESERVATION_SUCCEEDED
                                 : CALLBACK_MULTIPLE_OBJECT_INSTANCE_NAME_RESERVATION_SUCCEEDED;
    call_back(call->session, success + !available,
              (Value[]){single ? call->arguments[0] : of_bytes(names)});
    return true;
}

static bool release(Call *call) {
    Span names = names_in(call);
    WireField field;
    for (Span rest = names; wire_next(&rest, &field);) {
        if (!need_reservation(call, field.bytes)) return false;
    }
    for (Span rest = names; wire_next(&rest, &field);) {
        Name *name = find(call->execution, field.bytes);
        if (!name) continue; /* it was given twice */
        name->holder = NULL;
        drop_if_unused(call->execution, name);
    }
    return true;
}

const Service name_services[] = {
    {reserve, CALL_RESERVE_OBJECT_INSTANCE_NAME},
    {reserve, CALL_RESERVE_MULTIPLE_OBJECT_INSTANCE_NAMES},
    {release, CALL_RELEASE_OBJECT_INSTANCE_NAME},
    {release, CALL_RELEASE_MULTIPLE_OBJECT_INSTANCE_NAMES},
    {0},
};
