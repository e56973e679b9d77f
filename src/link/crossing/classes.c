#include "link/crossing/classes.h"

#include "base/fail.h"

#include <stdlib.h>
#include <string.h>

#define PARAMETER(text, member, datum_kind)                                                        \
    text, datum_kind, offsetof(Envelope, member), sizeof(((Envelope *)0)->member)

static const OrrDatum question_data[] = {
    {ORR_DATUM(Asker, port), .takes = &any_event, .required = true,
     .help = "The process that asks; in an answer, the one that was asked"},
    {ORR_DATUM(Asker, wait), .min = 1, .max = 0x1p64, .help = "The asker's own; echo it"},
    {ORR_DATUM(Asker, frame), .help = "The asker's own; echo it"},
    {ORR_DATUM(Asker, delay), .unit = ORR_TICKS, .min = 1, .max = 0x1p63,
     .help = "The least time that the answer takes on its way"},
    {0},
};

const OrrPayload envelope_payload = {
    EVENT_CLASS, sizeof(Envelope),
    ORR_DATA(
        {PARAMETER("Target", target, ORR_DATUM_PORT), .takes = &any_event, .required = true,
         .help = "Where it goes"},
        {PARAMETER("Sender", sender, ORR_DATUM_TEXT), .required = true,
         .help = "The entity that sends it, such as plant_b or ships[2]"},
        {PARAMETER("SentAt", sent_at, ORR_DATUM_SIGNED), .unit = ORR_TICKS, .max = 0x1p63,
         .help = "When it was sent, which is before its time; if left out, one tick before"},
        {PARAMETER("Count", count, ORR_DATUM_UNSIGNED),
         .help = "How many events the sender had sent in that tick; if left out, as they arrive"},
        {PARAMETER("Priority", priority, ORR_DATUM_SIGNED), .min = ORR_PRIORITY_FIRST,
         .max = ORR_PRIORITY_LAST, .help = "Of one time, the lower goes first"},
        {PARAMETER("Kind", kind, ORR_DATUM_CHOICE),
         .choices = (const char *const[]){"send", "create", "ask", "answer", NULL},
         .help = "An event, the creation of a template's member, a question or its answer"},
        {PARAMETER("Question", question, ORR_DATUM_RECORD), .data = question_data,
         .help = "Needed in a question and in its answer"}),
    "An event for a component of another federate. Its time stamp is in ticks. Events are run in "
    "the order of their time, Priority, Sender's identity, SentAt and Count"};

const OrrPayload opaque_payload = {
    "Opaque", sizeof(Opaque),
    ORR_DATA({"Model", ORR_DATUM_UNSIGNED, 0, sizeof(uint64_t), .required = true,
              .help = "The fingerprint of the whole model, and of the program"}),
    "An event whose payload is not described. Only sites with the same whole model send it"};

typedef struct Listing {
    Classes *classes;
    const OrrModel *model;
    Map parameters; /* from a payload's name to a Class with what all of its classes share */
    ARRAY(const OrrPayload *) frames; /* of the processes that may be asked */
    OrrError *error;
} Listing;

static bool list_parameters(Listing *listing, Class *shared, OrrPlace place) {
    const OrrPayload *payload = shared->payload;
    size_t most = ENVELOPE_PARAMETERS + 1;
    for (const OrrDatum *datum = payload->data; datum && datum->name; datum++) most++;
    const char **names = region_allocate(&listing->classes->region, most * sizeof *names);
    if (!names) return fail_memory(listing->error);
    size_t count = 0;
    for (; count < ENVELOPE_PARAMETERS; count++) names[count] = envelope_payload.data[count].name;
    for (const OrrDatum *datum = payload->data; datum && datum->name; datum++) {
        for (size_t i = 0; i < ENVELOPE_PARAMETERS; i++)
            if (strcmp(names[i], datum->name) == 0)
                return FAIL_INPUT(listing->error, place,
                                  "the payload %s has a '%s', as every event has; rename it",
                                  payload->name, datum->name);
        if (datum->kind != ORR_DATUM_LOCAL) names[count++] = datum->name;
    }
    if (payload == &opaque_payload) names[count++] = OPAQUE_BYTES_NAME;
    shared->public = (CrossingClass){.parameter_count = count, .parameters = names};
    if (count > listing->classes->most_parameters) listing->classes->most_parameters = count;
    return ARRAY_PUSH(&listing->classes->payloads, payload) || fail_memory(listing->error);
}

static const Class *find_shared(Listing *listing, const OrrPayload *payload, OrrPlace place) {
    bool added;
    MapEntry *entry = map_insert(&listing->parameters, payload->name, &added);
    if (entry && added)
        entry->pointer =
            region_copy(&listing->classes->region, &(Class){.payload = payload}, sizeof(Class));
    Class *shared = entry ? entry->pointer : NULL;
    if (!shared) return fail_memory(listing->error), NULL;
    if (shared->payload == payload && strcmp(payload->name, EVENT_CLASS) != 0)
        return !added || list_parameters(listing, shared, place) ? shared : NULL;
    orr_error_set(listing->error, ORR_ERROR_INPUT, place,
                  "two payloads are named %s; rename one, or let the events share one table",
                  payload->name);
    return NULL;
}

static bool add_class(Listing *listing, const Component *component, const OrrPayload *payload) {
    Classes *classes = listing->classes;
    const Group *group = component->group;
    size_t index = (size_t)(group - listing->model->groups);
    if (classes_find(classes, index, payload)) return true;
    const Class *shared = find_shared(listing, payload, component->place);
    if (!shared) return false;
    Class class = {shared->public, group, payload};
    class.public.inbound = !group->remote;
    class.public.name = region_format(&classes->region, EVENT_CLASS "." ENTITY_CLASS_PREFIX "%s.%s",
                                      group->name, payload->name);
    if (!class.public.name || !ARRAY_PUSH(&classes->all, class)) return fail_memory(listing->error);
    classes->first[index + 1]++;
    return true;
}

/* An answer has the frame of the process that was asked, and may come to any process. */
static bool add_classes(Listing *listing, const Component *component) {
    for (const OrrEventType *event = component->type->events; event && event->name; event++) {
        if (event->payload && !add_class(listing, component, event->payload)) return false;
        for (size_t i = 0; event->process && i < listing->frames.count; i++)
            if (!add_class(listing, component, listing->frames.items[i])) return false;
    }
    return listing->model->has_links || add_class(listing, component, &opaque_payload);
}

static bool note_frames(Listing *listing, const Component *component) {
    for (const OrrEventType *event = component->type->events; event && event->name; event++) {
        bool is_new = event->process && event->payload;
        for (size_t i = 0; is_new && i < listing->frames.count; i++)
            is_new = listing->frames.items[i] != event->payload;
        if (is_new && !ARRAY_PUSH(&listing->frames, event->payload))
            return fail_memory(listing->error);
    }
    return true;
}

static bool visit_reachable(Listing *listing, bool (*visit)(Listing *, const Component *)) {
    const OrrModel *model = listing->model;
    size_t *first = listing->classes->first;
    for (size_t i = 0; i < model->group_count; i++) {
        const Group *group = &model->groups[i];
        first[i + 1] = first[i];
        for (size_t j = 0; j < group->component_count; j++) {
            const Component *component = &group->components[j];
            if (is_reachable(model, component) && !visit(listing, component)) return false;
        }
    }
    return true;
}

bool classes_list(Classes *classes, const OrrModel *model, OrrError *error) {
    classes->first = region_allocate(&classes->region, (model->group_count + 1) * sizeof(size_t));
    if (!classes->first) return fail_memory(error);
    classes->most_parameters = ENVELOPE_PARAMETERS;
    Listing listing = {classes, model, .error = error};
    bool good = visit_reachable(&listing, note_frames) && visit_reachable(&listing, add_classes);
    map_free(&listing.parameters);
    free(listing.frames.items);
    return good;
}

void classes_free(Classes *classes) {
    region_free(&classes->region);
    free(classes->all.items);
    free(classes->payloads.items);
}

const Class *classes_find(const Classes *classes, size_t group, const OrrPayload *payload) {
    for (size_t i = classes->first[group]; i < classes->first[group + 1]; i++)
        if (classes->all.items[i].payload == payload) return &classes->all.items[i];
    return NULL;
}
