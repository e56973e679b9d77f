/* The services of declaration and data distribution management. */
#include "hla/client/client.h"

static const OrrHlaSubscription usual = {0};

bool orr_hla_publish(OrrHla *hla, OrrHlaHandle object_class, OrrHlaSet attributes) {
    return client_call(hla, CALL_PUBLISH_OBJECT_CLASS_ATTRIBUTES,
                       ARGUMENTS({.handle = object_class}, {.set = attributes}), NULL);
}

bool orr_hla_unpublish(OrrHla *hla, OrrHlaHandle object_class, OrrHlaSet attributes) {
    HlaCall call =
        attributes.count ? CALL_UNPUBLISH_OBJECT_CLASS_ATTRIBUTES : CALL_UNPUBLISH_OBJECT_CLASS;
    return client_call(hla, call, ARGUMENTS({.handle = object_class}, {.set = attributes}), NULL);
}

bool orr_hla_publish_interaction(OrrHla *hla, OrrHlaHandle interaction_class) {
    return client_call(hla, CALL_PUBLISH_INTERACTION_CLASS,
                       ARGUMENTS({.handle = interaction_class}), NULL);
}

bool orr_hla_unpublish_interaction(OrrHla *hla, OrrHlaHandle interaction_class) {
    return client_call(hla, CALL_UNPUBLISH_INTERACTION_CLASS,
                       ARGUMENTS({.handle = interaction_class}), NULL);
}

bool orr_hla_publish_directed(OrrHla *hla, OrrHlaHandle object_class,
                              OrrHlaSet interaction_classes) {
    return client_call(hla, CALL_PUBLISH_OBJECT_CLASS_DIRECTED_INTERACTIONS,
                       ARGUMENTS({.handle = object_class}, {.set = interaction_classes}), NULL);
}

bool orr_hla_unpublish_directed(OrrHla *hla, OrrHlaHandle object_class,
                                OrrHlaSet interaction_classes) {
    HlaCall call = interaction_classes.count
                       ? CALL_UNPUBLISH_OBJECT_CLASS_DIRECTED_INTERACTIONS_WITH_SET
                       : CALL_UNPUBLISH_OBJECT_CLASS_DIRECTED_INTERACTIONS;
    return client_call(hla, call, ARGUMENTS({.handle = object_class}, {.set = interaction_classes}),
                       NULL);
}

/* The form with a rate follows each form without one. */
bool orr_hla_subscribe(OrrHla *hla, OrrHlaHandle object_class, OrrHlaSet attributes,
                       const OrrHlaSubscription *how) {
    if (!how) how = &usual;
    bool rated = how->rate;
    if (how->regions.count) {
        OrrHlaPair pair = {attributes, how->regions};
        return client_call(hla, CALL_SUBSCRIBE_OBJECT_CLASS_ATTRIBUTES_WITH_REGIONS + rated,
                           ARGUMENTS({.handle = object_class}, {.pairs = {&pair, 1}},
                                     {.number = !how->passive}, {.text = how->rate}),
                           NULL);
    }
    HlaCall call = how->passive ? CALL_SUBSCRIBE_OBJECT_CLASS_ATTRIBUTES_PASSIVELY
                                : CALL_SUBSCRIBE_OBJECT_CLASS_ATTRIBUTES;
    return client_call(
        hla, call + rated,
        ARGUMENTS({.handle = object_class}, {.set = attributes}, {.text = how->rate}), NULL);
}

bool orr_hla_unsubscribe(OrrHla *hla, OrrHlaHandle object_class, OrrHlaSet attributes) {
    HlaCall call =
        attributes.count ? CALL_UNSUBSCRIBE_OBJECT_CLASS_ATTRIBUTES : CALL_UNSUBSCRIBE_OBJECT_CLASS;
    return client_call(hla, call, ARGUMENTS({.handle = object_class}, {.set = attributes}), NULL);
}

bool orr_hla_subscribe_interaction(OrrHla *hla, OrrHlaHandle interaction_class,
                                   const OrrHlaSubscription *how) {
    if (!how) how = &usual;
    HlaCall call = how->passive ? CALL_SUBSCRIBE_INTERACTION_CLASS_PASSIVELY
                                : CALL_SUBSCRIBE_INTERACTION_CLASS;
    if (how->regions.count) call = CALL_SUBSCRIBE_INTERACTION_CLASS_WITH_REGIONS;
    return client_call(
        hla, call,
        ARGUMENTS({.handle = interaction_class}, {.number = !how->passive}, {.set = how->regions}),
        NULL);
}

bool orr_hla_unsubscribe_interaction(OrrHla *hla, OrrHlaHandle interaction_class) {
    return client_call(hla, CALL_UNSUBSCRIBE_INTERACTION_CLASS,
                       ARGUMENTS({.handle = interaction_class}), NULL);
}

bool orr_hla_subscribe_directed(OrrHla *hla, OrrHlaHandle object_class,
                                OrrHlaSet interaction_classes, bool universally) {
    HlaCall call = universally ? CALL_SUBSCRIBE_OBJECT_CLASS_DIRECTED_INTERACTIONS_UNIVERSALLY
                               : CALL_SUBSCRIBE_OBJECT_CLASS_DIRECTED_INTERACTIONS;
    return client_call(hla, call, ARGUMENTS({.handle = object_class}, {.set = interaction_classes}),
                       NULL);
}

bool orr_hla_unsubscribe_directed(OrrHla *hla, OrrHlaHandle object_class,
                                  OrrHlaSet interaction_classes) {
    HlaCall call = interaction_classes.count
                       ? CALL_UNSUBSCRIBE_OBJECT_CLASS_DIRECTED_INTERACTIONS_WITH_SET
                       : CALL_UNSUBSCRIBE_OBJECT_CLASS_DIRECTED_INTERACTIONS;
    return client_call(hla, call, ARGUMENTS({.handle = object_class}, {.set = interaction_classes}),
                       NULL);
}

OrrHlaHandle orr_hla_create_region(OrrHla *hla, OrrHlaSet dimensions) {
    return client_handle(hla, CALL_CREATE_REGION, ARGUMENTS({.set = dimensions}));
}

bool orr_hla_delete_region(OrrHla *hla, OrrHlaHandle region) {
    return client_call(hla, CALL_DELETE_REGION, ARGUMENTS({.handle = region}), NULL);
}

bool orr_hla_set_range(OrrHla *hla, OrrHlaHandle region, OrrHlaHandle dimension, uint32_t lower,
                       uint32_t upper) {
    return client_post(
        hla, CALL_SET_RANGE_BOUNDS,
        ARGUMENTS({.handle = region}, {.handle = dimension}, {.bounds = {lower, upper}}),
        SEND_SOON);
}

bool orr_hla_commit_regions(OrrHla *hla, OrrHlaSet regions) {
    return client_post(hla, CALL_COMMIT_REGION_MODIFICATIONS, ARGUMENTS({.set = regions}),
                       SEND_SOON);
}

bool orr_hla_range(OrrHla *hla, OrrHlaHandle region, OrrHlaHandle dimension, uint32_t *lower,
                   uint32_t *upper) {
    Value result = {0};
    bool done = client_call(hla, CALL_GET_RANGE_BOUNDS,
                            ARGUMENTS({.handle = region}, {.handle = dimension}), &result);
    *lower = result.bounds.lower;
    *upper = result.bounds.upper;
    return done;
}

bool orr_hla_region_dimensions(OrrHla *hla, OrrHlaHandle region, OrrHlaSet *dimensions) {
    Value result = {0};
    bool done =
        client_call(hla, CALL_GET_DIMENSION_HANDLE_SET, ARGUMENTS({.handle = region}), &result);
    *dimensions = result.set;
    return done;
}

OrrHlaHandle orr_hla_register_with_regions(OrrHla *hla, OrrHlaHandle object_class, const char *name,
                                           OrrHlaPairs pairs) {
    HlaCall call = name ? CALL_REGISTER_OBJECT_INSTANCE_WITH_NAME_AND_REGIONS
                        : CALL_REGISTER_OBJECT_INSTANCE_WITH_REGIONS;
    return client_handle(hla, call,
                         ARGUMENTS({.handle = object_class}, {.pairs = pairs}, {.text = name}));
}

bool orr_hla_associate(OrrHla *hla, OrrHlaHandle object, OrrHlaPairs pairs) {
    return client_call(hla, CALL_ASSOCIATE_REGIONS_FOR_UPDATES,
                       ARGUMENTS({.handle = object}, {.pairs = pairs}), NULL);
}

bool orr_hla_unassociate(OrrHla *hla, OrrHlaHandle object, OrrHlaPairs pairs) {
    return client_call(hla, CALL_UNASSOCIATE_REGIONS_FOR_UPDATES,
                       ARGUMENTS({.handle = object}, {.pairs = pairs}), NULL);
}

bool orr_hla_unsubscribe_regions(OrrHla *hla, OrrHlaHandle object_class, OrrHlaPairs pairs) {
    return client_call(hla, CALL_UNSUBSCRIBE_OBJECT_CLASS_ATTRIBUTES_WITH_REGIONS,
                       ARGUMENTS({.handle = object_class}, {.pairs = pairs}), NULL);
}

bool orr_hla_unsubscribe_interaction_regions(OrrHla *hla, OrrHlaHandle interaction_class,
                                             OrrHlaSet regions) {
    return client_call(hla, CALL_UNSUBSCRIBE_INTERACTION_CLASS_WITH_REGIONS,
                       ARGUMENTS({.handle = interaction_class}, {.set = regions}), NULL);
}

bool orr_hla_request_update_in_regions(OrrHla *hla, OrrHlaHandle object_class, OrrHlaPairs pairs,
                                       OrrBytes tag) {
    return client_call(hla, CALL_REQUEST_ATTRIBUTE_VALUE_UPDATE_WITH_REGIONS,
                       ARGUMENTS({.handle = object_class}, {.pairs = pairs}, {.bytes = tag}), NULL);
}
