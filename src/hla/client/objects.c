/* The services of object and ownership management. */
#include "hla/client/client.h"

static const OrrHlaMessage empty = {0};

bool orr_hla_reserve_name(OrrHla *hla, const char *name) {
    return client_call(hla, CALL_RESERVE_OBJECT_INSTANCE_NAME, ARGUMENTS({.text = name}), NULL);
}

bool orr_hla_release_name(OrrHla *hla, const char *name) {
    return client_call(hla, CALL_RELEASE_OBJECT_INSTANCE_NAME, ARGUMENTS({.text = name}), NULL);
}

bool orr_hla_reserve_names(OrrHla *hla, OrrHlaNames names) {
    return client_call(hla, CALL_RESERVE_MULTIPLE_OBJECT_INSTANCE_NAMES,
                       ARGUMENTS({.names = names}), NULL);
}

bool orr_hla_release_names(OrrHla *hla, OrrHlaNames names) {
    return client_call(hla, CALL_RELEASE_MULTIPLE_OBJECT_INSTANCE_NAMES,
                       ARGUMENTS({.names = names}), NULL);
}

OrrHlaHandle orr_hla_register(OrrHla *hla, OrrHlaHandle object_class, const char *name) {
    HlaCall call = name ? CALL_REGISTER_OBJECT_INSTANCE_WITH_NAME : CALL_REGISTER_OBJECT_INSTANCE;
    return client_handle(hla, call, ARGUMENTS({.handle = object_class}, {.text = name}));
}

void client_register_all(OrrHla *hla, Registration *items, size_t count) {
    const HlaCall call = CALL_REGISTER_OBJECT_INSTANCE_WITH_NAME;
    Channel *channel = &hla->channel;
    channel_await_answers(channel);
    channel->response.count = 0;
    channel->gathering = true;
    for (size_t i = 0; i < count; i++) {
        client_post(hla, call,
                    ARGUMENTS({.handle = items[i].object_class}, {.text = items[i].name}),
                    SEND_SOON);
    }
    Span rest = channel_await_answers(channel) ? wire_span(&channel->response) : (Span){0};
    channel->gathering = false;
    for (size_t i = 0; i < count; i++) {
        WireField response;
        wire_next(&rest, &response);
        WireField answer = wire_find(response.bytes, call + 1);
        Value result = {0};
        if (answer.number) read_result(hla, HLA_TYPE_OBJECT, wire_find(answer.bytes, 1), &result);
        items[i].object = result.handle;
    }
}

/* `call` is the form without a time, which the form with one follows. */
static bool send_message(OrrHla *hla, HlaCall call, const OrrHlaMessage *message,
                         const Value *arguments) {
    if (message->retraction) *message->retraction = (OrrBytes){0};
    if (!message->timed || !message->retraction)
        return client_post(hla, call + message->timed, arguments, SEND_SOON);
    Value result = {0};
    bool done = client_call(hla, call + 1, arguments, &result);
    *message->retraction = result.bytes;
    return done;
}

bool orr_hla_update(OrrHla *hla, OrrHlaHandle object, const OrrHlaMessage *message) {
    if (!message) message = &empty;
    return send_message(hla, CALL_UPDATE_ATTRIBUTE_VALUES, message,
                        ARGUMENTS({.handle = object}, {.values = message->values},
                                  {.bytes = message->tag}, {.time = &message->time}));
}

bool orr_hla_send(OrrHla *hla, OrrHlaHandle interaction_class, const OrrHlaMessage *message) {
    if (!message) message = &empty;
    if (message->regions.count) {
        return send_message(hla, CALL_SEND_INTERACTION_WITH_REGIONS, message,
                            ARGUMENTS({.handle = interaction_class}, {.values = message->values},
                                      {.set = message->regions}, {.bytes = message->tag},
                                      {.time = &message->time}));
    }
    return send_message(hla, CALL_SEND_INTERACTION, message,
                        ARGUMENTS({.handle = interaction_class}, {.values = message->values},
                                  {.bytes = message->tag}, {.time = &message->time}));
}

bool orr_hla_send_directed(OrrHla *hla, OrrHlaHandle interaction_class, OrrHlaHandle object,
                           const OrrHlaMessage *message) {
    if (!message) message = &empty;
    return send_message(hla, CALL_SEND_DIRECTED_INTERACTION, message,
                        ARGUMENTS({.handle = interaction_class}, {.handle = object},
                                  {.values = message->values}, {.bytes = message->tag},
                                  {.time = &message->time}));
}

bool orr_hla_delete(OrrHla *hla, OrrHlaHandle object, const OrrHlaMessage *message) {
    if (!message) message = &empty;
    return send_message(
        hla, CALL_DELETE_OBJECT_INSTANCE, message,
        ARGUMENTS({.handle = object}, {.bytes = message->tag}, {.time = &message->time}));
}

bool orr_hla_delete_locally(OrrHla *hla, OrrHlaHandle object) {
    return client_call(hla, CALL_LOCAL_DELETE_OBJECT_INSTANCE, ARGUMENTS({.handle = object}), NULL);
}

bool orr_hla_request_update(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes, OrrBytes tag) {
    return client_call(hla, CALL_REQUEST_INSTANCE_ATTRIBUTE_VALUE_UPDATE,
                       ARGUMENTS({.handle = object}, {.set = attributes}, {.bytes = tag}), NULL);
}

bool orr_hla_request_class_update(OrrHla *hla, OrrHlaHandle object_class, OrrHlaSet attributes,
                                  OrrBytes tag) {
    return client_call(hla, CALL_REQUEST_CLASS_ATTRIBUTE_VALUE_UPDATE,
                       ARGUMENTS({.handle = object_class}, {.set = attributes}, {.bytes = tag}),
                       NULL);
}

bool orr_hla_change_transportation(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes,
                                   OrrHlaHandle transportation) {
    return client_call(
        hla, CALL_REQUEST_ATTRIBUTE_TRANSPORTATION_TYPE_CHANGE,
        ARGUMENTS({.handle = object}, {.set = attributes}, {.handle = transportation}), NULL);
}

bool orr_hla_change_default_transportation(OrrHla *hla, OrrHlaHandle object_class,
                                           OrrHlaSet attributes, OrrHlaHandle transportation) {
    return client_call(
        hla, CALL_CHANGE_DEFAULT_ATTRIBUTE_TRANSPORTATION_TYPE,
        ARGUMENTS({.handle = object_class}, {.set = attributes}, {.handle = transportation}), NULL);
}

bool orr_hla_query_transportation(OrrHla *hla, OrrHlaHandle object, OrrHlaHandle attribute) {
    return client_call(hla, CALL_QUERY_ATTRIBUTE_TRANSPORTATION_TYPE,
                       ARGUMENTS({.handle = object}, {.handle = attribute}), NULL);
}

bool orr_hla_change_interaction_transportation(OrrHla *hla, OrrHlaHandle interaction_class,
                                               OrrHlaHandle transportation) {
    return client_call(hla, CALL_REQUEST_INTERACTION_TRANSPORTATION_TYPE_CHANGE,
                       ARGUMENTS({.handle = interaction_class}, {.handle = transportation}), NULL);
}

bool orr_hla_query_interaction_transportation(OrrHla *hla, OrrHlaHandle federate,
                                              OrrHlaHandle interaction_class) {
    return client_call(hla, CALL_QUERY_INTERACTION_TRANSPORTATION_TYPE,
                       ARGUMENTS({.handle = federate}, {.handle = interaction_class}), NULL);
}

bool orr_hla_divest(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes, OrrBytes tag) {
    return client_call(hla, CALL_UNCONDITIONAL_ATTRIBUTE_OWNERSHIP_DIVESTITURE,
                       ARGUMENTS({.handle = object}, {.set = attributes}, {.bytes = tag}), NULL);
}

bool orr_hla_negotiate_divestiture(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes,
                                   OrrBytes tag) {
    return client_call(hla, CALL_NEGOTIATED_ATTRIBUTE_OWNERSHIP_DIVESTITURE,
                       ARGUMENTS({.handle = object}, {.set = attributes}, {.bytes = tag}), NULL);
}

bool orr_hla_confirm_divestiture(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes,
                                 OrrBytes tag) {
    return client_call(hla, CALL_CONFIRM_DIVESTITURE,
                       ARGUMENTS({.handle = object}, {.set = attributes}, {.bytes = tag}), NULL);
}

bool orr_hla_cancel_divestiture(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes) {
    return client_call(hla, CALL_CANCEL_NEGOTIATED_ATTRIBUTE_OWNERSHIP_DIVESTITURE,
                       ARGUMENTS({.handle = object}, {.set = attributes}), NULL);
}

bool orr_hla_divest_if_wanted(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes, OrrBytes tag,
                              OrrHlaSet *divested) {
    Value result = {0};
    bool done =
        client_call(hla, CALL_ATTRIBUTE_OWNERSHIP_DIVESTITURE_IF_WANTED,
                    ARGUMENTS({.handle = object}, {.set = attributes}, {.bytes = tag}), &result);
    *divested = result.set;
    return done;
}

bool orr_hla_deny_release(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes, OrrBytes tag) {
    return client_call(hla, CALL_ATTRIBUTE_OWNERSHIP_RELEASE_DENIED,
                       ARGUMENTS({.handle = object}, {.set = attributes}, {.bytes = tag}), NULL);
}

bool orr_hla_acquire(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes, OrrBytes tag) {
    return client_call(hla, CALL_ATTRIBUTE_OWNERSHIP_ACQUISITION,
                       ARGUMENTS({.handle = object}, {.set = attributes}, {.bytes = tag}), NULL);
}

bool orr_hla_acquire_if_available(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes,
                                  OrrBytes tag) {
    return client_call(hla, CALL_ATTRIBUTE_OWNERSHIP_ACQUISITION_IF_AVAILABLE,
                       ARGUMENTS({.handle = object}, {.set = attributes}, {.bytes = tag}), NULL);
}

bool orr_hla_cancel_acquisition(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes) {
    return client_call(hla, CALL_CANCEL_ATTRIBUTE_OWNERSHIP_ACQUISITION,
                       ARGUMENTS({.handle = object}, {.set = attributes}), NULL);
}

bool orr_hla_query_ownership(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes) {
    return client_call(hla, CALL_QUERY_ATTRIBUTE_OWNERSHIP,
                       ARGUMENTS({.handle = object}, {.set = attributes}), NULL);
}

bool orr_hla_owns(OrrHla *hla, OrrHlaHandle object, OrrHlaHandle attribute, bool *owned) {
    Value result = {0};
    bool done = client_call(hla, CALL_IS_ATTRIBUTE_OWNED_BY_FEDERATE,
                            ARGUMENTS({.handle = object}, {.handle = attribute}), &result);
    *owned = result.number;
    return done;
}
