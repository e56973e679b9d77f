/* Notices of others' objects, which become outsiders. Nothing in them is trusted: a value that
 * makes no sense is counted, and the attribute stays as it was. */
#include "models/exchange/bridge.h"

#include <math.h>

static void align(Reader *reader, size_t boundary) {
    reader_bytes(reader, -reader->at & (boundary - 1));
}

static bool is_finite(OrrVector vector) {
    return isfinite(vector.x) && isfinite(vector.y) && isfinite(vector.z);
}

static bool read_text(OrrContext *sim, Reader *reader, OrrObject *object,
                      const OrrClassAttribute *which) {
    const unsigned char *start = reader->start + reader->at;
    size_t size = 4 + reader_bytes(reader, 2 * reader_integer(reader, 4)).size;
    if (reader->failed) return false;
    char *text = orr_allocate(sim, 2 * size);
    orr_put_text(sim, object, which, orr_decode_text((OrrBytes){start, size}, text, 2 * size));
    orr_free(sim, text);
    return true;
}

static bool read_plain(OrrContext *sim, Reader *reader, OrrObject *object,
                       const OrrClassAttribute *which) {
    OrrAttributeKind kind = which->kind;
    size_t size = kind == ORR_ATTRIBUTE_LOGICAL || kind == ORR_ATTRIBUTE_TEXT ? 4 : 8;
    align(reader, size);
    if (kind == ORR_ATTRIBUTE_TEXT) return read_text(sim, reader, object, which);
    uint64_t bits = 0;
    OrrVector numbers = {0};
    if (kind <= ORR_ATTRIBUTE_INTEGER) bits = reader_integer(reader, size);
    if (kind == ORR_ATTRIBUTE_NUMBER) numbers.x = reader_number(reader);
    if (kind >= ORR_ATTRIBUTE_POSITION) numbers = reader_vector(reader);
    if (reader->failed || !is_finite(numbers)) return false;
    if (kind == ORR_ATTRIBUTE_LOGICAL) orr_put_logical(sim, object, which, bits != 0);
    if (kind == ORR_ATTRIBUTE_INTEGER) orr_put_integer(sim, object, which, (int64_t)bits);
    if (kind == ORR_ATTRIBUTE_NUMBER) orr_put_number(sim, object, which, numbers.x);
    if (kind == ORR_ATTRIBUTE_POSITION) orr_put_position(sim, object, which, numbers);
    if (kind == ORR_ATTRIBUTE_DYNAMIC_NUMBER) {
        OrrPiece piece = {orr_to_seconds(sim, orr_now(sim)), numbers.x, numbers.y, numbers.z};
        orr_put_pieces(sim, object, which, &piece, 1);
    }
    return true;
}

/* Without an object, it only checks. */
static bool read_items(OrrContext *sim, Reader reader, OrrObject *object,
                       const OrrClassAttribute *which) {
    bool good = true;
    for (uint64_t left = reader_integer(&reader, 4); good && left; left--) {
        OrrObject item = {which->item_class};
        align(&reader, 8);
        reader_integer(&reader, 8);
        good = !reader.failed;
        for (const OrrClassAttribute *each = NULL;
             (each = next_attribute(which->item_class, each));)
            good = good && (!crosses_in_items(each) || read_plain(sim, &reader, &item, each));
        if (object) orr_append_item(sim, object, which, &item);
        orr_free(sim, item.bytes);
    }
    return good && !reader.failed;
}

static bool read_motion(OrrContext *sim, Reader *reader, OrrOutsider *outsider,
                        const OrrClassAttribute *which) {
    OrrKinematics state;
    state.position = reader_vector(reader);
    state.velocity = reader_vector(reader);
    OrrVector acceleration = reader_vector(reader);
    if (reader->failed || !is_finite(state.position) || !is_finite(state.velocity) ||
        !is_finite(acceleration))
        return false;
    if (strcmp(which->name, "motion") == 0)
        return orr_reckon_outsider(sim, outsider, state, acceleration);
    OrrSegment segment = orr_straight_segment(state.position, state.velocity,
                                              orr_to_seconds(sim, orr_now(sim)), INFINITY);
    orr_put_motion(sim, orr_edit_outsider(sim, outsider), which, (OrrMotion){1, &segment});
    return true;
}

static bool read_value(OrrContext *sim, OrrOutsider *outsider, const char *name, OrrBytes value) {
    const OrrClassAttribute *which =
        orr_find_attribute(orr_outsider_object(outsider)->object_class, name);
    Reader reader = reader_of(value);
    if (!which) return false;
    if (which->kind == ORR_ATTRIBUTE_MOTION) return read_motion(sim, &reader, outsider, which);
    OrrObject *object = orr_edit_outsider(sim, outsider);
    if (which->kind != ORR_ATTRIBUTE_LIST) return read_plain(sim, &reader, object, which);
    if (!read_items(sim, reader, NULL, which)) return false;
    orr_clear_items(sim, object, which);
    return read_items(sim, reader, object, which);
}

static OrrOutsider *add_outsider(OrrContext *sim, const Bridge *bridge, const Notice *notice) {
    const SharedClass *shared = bridge->classes;
    const SharedClass *end = shared + bridge->class_count;
    while (shared < end && strcmp(shared->object_class->name, notice->object_class) != 0) shared++;
    if (shared == end || !shared->subscribes) return NULL;
    OrrOutsider *added = orr_add_outsider(sim, bridge->outside, notice->key, shared->object_class);
    for (const Default *each = shared->defaults; added && each->attribute; each++) {
        OrrObject *object = orr_edit_outsider(sim, added);
        if (each->attribute->kind == ORR_ATTRIBUTE_TEXT)
            orr_put_text(sim, object, each->attribute, each->text);
        else
            orr_put_number(sim, object, each->attribute, each->number);
    }
    if (added && shared->name)
        orr_put_text(sim, orr_edit_outsider(sim, added), shared->name, notice->name);
    return added;
}

static void take_shot(OrrContext *sim, Bridge *bridge, Reader *reader) {
    ShotNotice shot;
    if (!notice_read_shot(reader, &shot)) {
        orr_count(sim, &bridge->rejected, 1);
        return;
    }
    uint64_t shooter = orr_outside_id(BRIDGE_PREFIX, shot.shooter);
    if (shot.pdu.type == ORR_DIS_FIRE) {
        orr_count(sim, &bridge->fires, 1);
        orr_take_fire(sim, &shot.pdu, shooter);
        return;
    }
    orr_count(sim, &bridge->detonations, 1);
    orr_count(sim, &bridge->hits,
              orr_take_detonation(sim, &bridge->impacts, &shot.pdu, shooter, shot.target));
}

void bridge_take_notice(OrrContext *sim, Bridge *bridge, const void *bytes) {
    Reader reader = reader_of((OrrBytes){bytes, orr_payload_size(sim)});
    Notice notice = notice_read_head(&reader);
    if (reader.failed) orr_fail(sim, "was given a notice that is cut short");
    if (notice.kind == NOTICE_SHOT) {
        take_shot(sim, bridge, &reader);
        return;
    }
    orr_count(sim, &bridge->received, 1);
    OrrOutsider *outsider = orr_find_outsider(bridge->outside, notice.key);
    if (notice.kind == NOTICE_REMOVAL) {
        if (outsider) orr_remove_outsider(sim, outsider);
        return;
    }
    if (!outsider) outsider = add_outsider(sim, bridge, &notice);
    const char *name = NULL;
    for (OrrBytes value; outsider && notice_read_value(&reader, &name, &value);)
        orr_count(sim, &bridge->rejected, !read_value(sim, outsider, name, value));
}
