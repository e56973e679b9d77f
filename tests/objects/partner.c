#include "partner.h"

#include "base/array.h"

#include <string.h>
#include <unistd.h>

OrrRti *rti;
OrrHla *hla;
OrrFom *fom;
OrrEncoder *encoder;

void must(bool done, const char *call) {
    if (!done) fail_msg("%s: %s", call, orr_hla_error(hla)->message);
}

OrrHlaCallback next(void) {
    OrrHlaCallback callback;
    MUST(orr_hla_next(hla, PATIENCE, &callback));
    assert_int_not_equal(callback.kind, ORR_HLA_NOTHING);
    return callback;
}

OrrHlaCallback next_of(OrrHlaCallbackKind kind) {
    OrrHlaCallback callback = next();
    return callback.kind == kind ? callback : next_of(kind);
}

void enter(const char *path, OrrHlaJoin how) {
    OrrError error;
    fom = orr_fom_load(&path, 1, &error);
    encoder = fom ? orr_encoder_create(fom, &error) : NULL;
    hla = encoder ? orr_hla_connect(&(OrrHlaOptions){orr_rti_address(rti, 0)}, &error) : NULL;
    if (!hla) fail_msg("%s", error.message);
    how.modules = ORR_HLA_MODULES({path});
    how.create = true;
    MUST(orr_hla_join(hla, &how));
}

void manage_time(double lookahead) {
    MUST(orr_hla_enable_regulation(hla, lookahead));
    next_of(ORR_HLA_REGULATION_ENABLED);
    MUST(orr_hla_set_constrained(hla, true) && orr_hla_set_asynchronous_delivery(hla, true));
    next_of(ORR_HLA_CONSTRAINT_ENABLED);
}

void join(const char *federation, const char *path) {
    enter(path, (OrrHlaJoin){federation, "partner"});
    manage_time(0.001);
}

void await_others(const char *federation, size_t wanted) {
    OrrHla *looker = orr_hla_connect(&(OrrHlaOptions){orr_rti_address(rti, 0)}, &(OrrError){0});
    size_t waiting = 0;
    for (int tries = 0; waiting < wanted && tries < 100 * PATIENCE; tries++) {
        const OrrHlaMember *members = NULL;
        size_t count = 0;
        assert_true(orr_hla_survey(looker, federation, &members, &count));
        waiting = 0;
        for (size_t i = 0; i < count; i++) waiting += members[i].advancing;
        if (waiting < wanted) usleep(10000);
    }
    orr_hla_disconnect(looker, NULL);
    assert_int_equal(waiting, wanted);
}

OrrHlaHandle attribute(const Kind *kind, const char *name) {
    OrrHlaHandle handle = orr_hla_attribute(hla, kind->handle, name);
    MUST(handle);
    return handle;
}

Kind declare(const char *name, const char *const *attributes) {
    Kind kind = {name, attributes, orr_hla_object_class(hla, name)};
    for (; *attributes; attributes++) {
        OrrHlaSet one = ORR_HLA_SET(attribute(&kind, *attributes));
        MUST(orr_hla_publish(hla, kind.handle, one) &&
             orr_hla_subscribe(hla, kind.handle, one, NULL));
        MUST(orr_hla_change_default_order(hla, kind.handle, one, ORR_HLA_TIMESTAMP_ORDER));
    }
    return kind;
}

void update(const Kind *kind, OrrHlaHandle object, const char *name, const char *json,
            double time) {
    OrrError error;
    OrrHlaValue value = {attribute(kind, name)};
    if (!orr_encode_json(encoder, orr_fom_attribute_type(fom, kind->name, name), json, &value.bytes,
                         &error))
        fail_msg("%s", error.message);
    MUST(orr_hla_update(hla, object,
                        &(OrrHlaMessage){{&value, 1}, .timed = time > 0, .time = time}));
}

const char *decoded(const Kind *kind, const OrrHlaCallback *callback, const char *name) {
    OrrBytes bytes = orr_hla_value(callback->values, attribute(kind, name));
    OrrError error;
    const char *json =
        bytes.data
            ? orr_decode_json(encoder, orr_fom_attribute_type(fom, kind->name, name), bytes, &error)
            : NULL;
    if (bytes.data && !json) fail_msg("%s", error.message);
    return json;
}

void send_json(const char *class_name, json_t *parameters, int64_t time) {
    OrrHlaHandle class = orr_hla_interaction_class(hla, class_name);
    OrrHlaValue values[4];
    uint8_t rooms[COUNT_OF(values)][256];
    size_t count = 0;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(parameters, name, value) {
        char text[128] = {0};
        json_dumpb(value, text, sizeof text - 1, JSON_ENCODE_ANY);
        OrrBytes bytes;
        assert_true(orr_encode_json(encoder, orr_fom_parameter_type(fom, class_name, name), text,
                                    &bytes, &(OrrError){0}));
        values[count] = (OrrHlaValue){orr_hla_parameter(hla, class, name),
                                      {memcpy(rooms[count], bytes.data, bytes.size), bytes.size}};
        count++;
    }
    json_decref(parameters);
    MUST(orr_hla_publish_interaction(hla, class));
    MUST(orr_hla_send(hla, class, &(OrrHlaMessage){{values, count}, .timed = time, .time = time}));
}
