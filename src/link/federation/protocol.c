#include "link/federation/protocol.h"

#include "base/fail.h"
#include "hla/wire/protobuf.h"
#include "kernel/crossing.h"

#include <stdio.h>
#include <stdlib.h>

typedef enum Type { TEXT, INTEGER, REAL, FLAG, KEY, NUMBERS, BYTES } Type;

static const char *const type_names[] = {
    [TEXT] = "HLAunicodeString", [INTEGER] = "HLAinteger64BE", [REAL] = "HLAfloat64BE",
    [FLAG] = "HLAboolean",       [KEY] = "OrreryHaltKey",      [NUMBERS] = "OrreryMetricValues",
    [BYTES] = "HLAopaqueData"};

enum { KEY_PARTS = 6 };

static const char *const key_parts[KEY_PARTS] = {"Time",   "Priority", "Step",
                                                 "Sender", "SentAt",   "Count"};

enum {
    FEDERATE,
    REASON,
    CONTENT,
    RUN,
    VARIANT,
    REPLICATION,
    SEED,
    UNTIL,
    WARMUP,
    TICKS_PER_SECOND,
    TIME,
    EVENTS,
    ENDING,
    DIGEST,
    DETAIL,
    PAUSED,
    RANDOM,
    REPEATABLE,
    STEERED,
    HALT_KEY,
    METRICS,
    RECORDS,
};

_Static_assert(RECORDS + 1 == MEMO_FIELD_COUNT, "every field is counted");

static const struct {
    const char *name;
    Type type;
    size_t offset;
} fields[MEMO_FIELD_COUNT] = {
    [FEDERATE] = {"Federate", TEXT, offsetof(Memo, federate)},
    [REASON] = {"Reason", TEXT, offsetof(Memo, reason)},
    [CONTENT] = {"Content", TEXT, offsetof(Memo, content)},
    [RUN] = {"Run", INTEGER, offsetof(Memo, run)},
    [VARIANT] = {"Variant", INTEGER, offsetof(Memo, variant)},
    [REPLICATION] = {"Replication", INTEGER, offsetof(Memo, replication)},
    [SEED] = {"Seed", INTEGER, offsetof(Memo, seed)},
    [UNTIL] = {"Until", INTEGER, offsetof(Memo, until)},
    [WARMUP] = {"Warmup", INTEGER, offsetof(Memo, warmup)},
    [TICKS_PER_SECOND] = {"TicksPerSecond", REAL, offsetof(Memo, ticks_per_second)},
    [TIME] = {"Time", INTEGER, offsetof(Memo, time)},
    [EVENTS] = {"Events", INTEGER, offsetof(Memo, events)},
    [ENDING] = {"Ending", INTEGER, offsetof(Memo, ending)},
    [DIGEST] = {"Digest", INTEGER, offsetof(Memo, digest)},
    [DETAIL] = {"Detail", FLAG, offsetof(Memo, detail)},
    [PAUSED] = {"Paused", FLAG, offsetof(Memo, paused)},
    [RANDOM] = {"Random", FLAG, offsetof(Memo, random)},
    [REPEATABLE] = {"Repeatable", FLAG, offsetof(Memo, repeatable)},
    [STEERED] = {"Steered", FLAG, offsetof(Memo, steered)},
    [HALT_KEY] = {"Key", KEY, offsetof(Memo, key)},
    [METRICS] = {"Metrics", NUMBERS, offsetof(Memo, metrics)},
    [RECORDS] = {"Records", BYTES, offsetof(Memo, records)},
};

static const struct {
    const char *name;
    unsigned fields;
    const char *meaning;
} classes[MEMO_KIND_COUNT] = {
    [MEMO_ROLL_CALL] = {"RollCall", 0, "The manager asks every federate for its Hello."},
    [MEMO_HELLO] = {"Hello", ONE(FEDERATE) | ONE(CONTENT),
                    "A federate says which entities it runs and which metrics it reports."},
    [MEMO_START] = {"Start", ONE(CONTENT) | ONE(DETAIL),
                    "All federates are there and agree. It lists what each has said."},
    [MEMO_RUN] = {"Run",
                  ONE(RUN) | ONE(VARIANT) | ONE(REPLICATION) | ONE(SEED) | ONE(UNTIL) |
                      ONE(WARMUP) | ONE(TICKS_PER_SECOND) | ONE(CONTENT),
                  "Join again at time 0, enable time management and answer Ready."},
    [MEMO_READY] = {"Ready", ONE(FEDERATE), "A federate is regulating and constrained."},
    [MEMO_GO] = {"Go", ONE(PAUSED), "All are ready, and may send events and advance."},
    [MEMO_PROGRESS] = {"Progress",
                       ONE(FEDERATE) | ONE(TIME) | ONE(EVENTS) | ONE(PAUSED) | ONE(RECORDS),
                       "How far a federate has committed."},
    [MEMO_HALT] = {"Halt", ONE(FEDERATE) | ONE(HALT_KEY) | ONE(REASON),
                   "A model has stopped the run at this key or, with a reason, has failed there."},
    [MEMO_IDLE] = {"Idle", ONE(FEDERATE) | ONE(TIME),
                   "In a run without an end time: no event is left, and the last was at Time."},
    [MEMO_RESULT] = {"Result",
                     ONE(FEDERATE) | ONE(ENDING) | ONE(TIME) | ONE(EVENTS) | ONE(DIGEST) |
                         ONE(RANDOM) | ONE(REPEATABLE) | ONE(STEERED) | ONE(HALT_KEY) |
                         ONE(REASON) | ONE(METRICS),
                     "A federate has ended the run, and is no longer regulating or constrained."},
    [MEMO_FINISH] = {"Finish", ONE(FEDERATE) | ONE(REASON) | ONE(RUN),
                     "There are no more runs, for all or for the one named."},
    [MEMO_PAUSE] = {"Pause", 0, "Commit no more until Resume."},
    [MEMO_RESUME] = {"Resume", 0, "Go on."},
    [MEMO_STOP] = {"Stop", ONE(REASON),
                   "End the run at the committed time, and the study with it."},
    [MEMO_SAVE] = {"Save", 0, "Asks the paused federates of Orrery for Saved."},
    [MEMO_SAVED] = {"Saved", ONE(FEDERATE) | ONE(CONTENT) | ONE(RECORDS) | ONE(REASON),
                    "A federate's scenario and input log, with its time and digest."},
    [MEMO_LOG] = {"Log", ONE(FEDERATE) | ONE(RECORDS), "A federate's input log, for the results."},
    [MEMO_QUERY] = {"Query", 0, "Asks the manager for its Status."},
    [MEMO_STATUS] = {"Status", ONE(CONTENT), "What the manager is doing."},
};

const char *memo_name(MemoKind kind) { return classes[kind].name; }
const char *memo_field_name(int field) { return fields[field].name; }
bool memo_has_field(MemoKind kind, int field) { return classes[kind].fields & ONE(field); }

/* Values */

static uint8_t *store_word(uint8_t *at, const void *word) {
    uint64_t bits;
    memcpy(&bits, word, sizeof bits);
    return store_be64(at, bits);
}

static void load_word(const uint8_t *at, void *word) {
    uint64_t bits = load_be64(at);
    memcpy(word, &bits, sizeof bits);
}

static uint8_t *store_key(uint8_t *at, const OrrKey *key) {
    int64_t parts[KEY_PARTS] = {key->time,    key->priority, key->step, (int64_t)key->sender,
                                key->sent_at, key->count};
    for (int i = 0; i < KEY_PARTS; i++) at = store_word(at, &parts[i]);
    return at;
}

static OrrKey load_key(const uint8_t *at) {
    int64_t parts[KEY_PARTS];
    for (size_t i = 0; i < KEY_PARTS; i++) load_word(at + 8 * i, &parts[i]);
    return (OrrKey){parts[0],           (int32_t)parts[1], (uint32_t)parts[2],
                    (uint64_t)parts[3], parts[4],          (uint32_t)parts[5]};
}

/* The count is padded to the elements' boundary, unless there are none. */
static uint8_t *store_numbers(uint8_t *at, const Numbers *numbers) {
    at = store_be32(at, (uint32_t)numbers->count) + (numbers->count ? 4 : 0);
    for (size_t i = 0; i < numbers->count; i++) at = store_word(at, &numbers->items[i]);
    return at;
}

static bool load_numbers(Numbers *numbers, Region *region, Span bytes) {
    size_t count = load_be32(bytes.data);
    if (count > 0 && bytes.size != 8 + 8 * count) return false;
    double *items = region_allocate(region, 8 + 8 * count);
    for (size_t i = 0; items && i < count; i++) load_word(bytes.data + 8 + 8 * i, &items[i]);
    *numbers = (Numbers){items, count};
    return items != NULL;
}

static const char *text_at(const void *member) {
    const char *text = *(const char *const *)member;
    return text ? text : "";
}

static size_t room_for(Type type, const void *member) {
    if (type == TEXT) return 4 + 2 * strlen(text_at(member));
    if (type == NUMBERS) return 8 + 8 * ((const Numbers *)member)->count;
    return type == BYTES ? 4 + ((const OrrBytes *)member)->size : (size_t)8 * KEY_PARTS;
}

static uint8_t *store_value(uint8_t *at, Type type, const void *member) {
    const OrrBytes *bytes = member;
    switch (type) {
    case TEXT:
        return at + orr_encode_text(text_at(member), at, room_for(type, member)).size;
    case FLAG:
        return store_be32(at, *(const bool *)member);
    case KEY:
        return store_key(at, member);
    case NUMBERS:
        return store_numbers(at, member);
    case BYTES:
        return wire_store_span(store_be32(at, (uint32_t)bytes->size),
                               (Span){bytes->data, bytes->size});
    default:
        return store_word(at, member);
    }
}

bool memo_encode(const Memo *memo, int field, Region *region, OrrBytes *bytes) {
    const void *member = (const char *)memo + fields[field].offset;
    uint8_t *room = region_allocate(region, room_for(fields[field].type, member));
    if (!room) return false;
    *bytes = (OrrBytes){room, (size_t)(store_value(room, fields[field].type, member) - room)};
    return true;
}

static bool load_text(const char **text, Region *region, OrrBytes bytes) {
    char *room = region_allocate(region, 2 * bytes.size);
    if (room) *text = orr_decode_text(bytes, room, 2 * bytes.size);
    return room != NULL;
}

bool memo_decode(Memo *memo, int field, Region *region, OrrBytes bytes) {
    void *member = (char *)memo + fields[field].offset;
    const uint8_t *at = bytes.data;
    if (bytes.size < 4) return false;
    switch (fields[field].type) {
    case TEXT:
        return bytes.size == 4 + 2 * (size_t)load_be32(at) && load_text(member, region, bytes);
    case FLAG:
        *(bool *)member = load_be32(at) != 0;
        return bytes.size == 4;
    case KEY:
        if (bytes.size != (size_t)8 * KEY_PARTS) return false;
        *(OrrKey *)member = load_key(at);
        return true;
    case NUMBERS:
        return load_numbers(member, region, (Span){at, bytes.size});
    case BYTES:
        *(OrrBytes *)member = (OrrBytes){at + 4, bytes.size - 4};
        return load_be32(at) == bytes.size - 4;
    default:
        if (bytes.size == 8) load_word(at, member);
        return bytes.size == 8;
    }
}

bool key_is_before(const OrrKey *one, const OrrKey *other) {
    Key first = key_from_public(one);
    Key second = key_from_public(other);
    return key_less(&first, &second);
}

bool keys_are_equal(const OrrKey *one, const OrrKey *other) {
    return !key_is_before(one, other) && !key_is_before(other, one);
}

/* The object model */

static void write_class_head(FILE *out, const char *name, bool published, bool subscribed) {
    static const char *const sharings[] = {"Neither", "Publish", "Subscribe", "PublishSubscribe"};
    fprintf(out,
            "<interactionClass><name>%s</name><sharing>%s</sharing>"
            "<transportation>HLAreliable</transportation><order>Receive</order>",
            name, sharings[published + 2 * subscribed]);
}

static void write_class(FILE *out, MemoKind kind, unsigned published, unsigned subscribed) {
    write_class_head(out, memo_name(kind), published & ONE(kind), subscribed & ONE(kind));
    fprintf(out, "<semantics>%s</semantics>", classes[kind].meaning);
    for (int field = 0; field < MEMO_FIELD_COUNT; field++) {
        if (!memo_has_field(kind, field)) continue;
        fprintf(out, "<parameter><name>%s</name><dataType>%s</dataType></parameter>",
                fields[field].name, type_names[fields[field].type]);
    }
    fputs("</interactionClass>\n", out);
}

static void write_types(FILE *out) {
    fprintf(out,
            "<dataTypes><arrayDataTypes><arrayData><name>%s</name><dataType>HLAfloat64BE</dataType>"
            "<cardinality>Dynamic</cardinality><encoding>HLAvariableArray</encoding></arrayData>"
            "</arrayDataTypes><fixedRecordDataTypes><fixedRecordData><name>%s</name>"
            "<encoding>HLAfixedRecord</encoding>",
            type_names[NUMBERS], type_names[KEY]);
    for (int i = 0; i < KEY_PARTS; i++)
        fprintf(out, "<field><name>%s</name><dataType>HLAinteger64BE</dataType></field>",
                key_parts[i]);
    fputs("</fixedRecordData></fixedRecordDataTypes></dataTypes>\n", out);
}

char *memo_module(unsigned published, unsigned subscribed) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out) return NULL;
    fputs("<objectModel xmlns=\"http://standards.ieee.org/IEEE1516-2025\">\n"
          "<interactions><interactionClass><name>HLAinteractionRoot</name>\n",
          out);
    write_class_head(out, MEMO_ROOT, false, false);
    for (MemoKind kind = 0; kind < MEMO_KIND_COUNT; kind++)
        write_class(out, kind, published, subscribed);
    fputs("</interactionClass></interactionClass></interactions>\n", out);
    write_types(out);
    fputs("</objectModel>\n", out);
    if (fclose(out) == 0) return text;
    free(text);
    return NULL;
}

char *management_module(const OrrModel *model, const OrrFederate *federate, OrrError *error) {
    (void)model;
    char *text = federate ? memo_module(SITE_SENDS, SITE_HEARS) : memo_module(ALL_MEMOS, ALL_MEMOS);
    if (!text) fail_memory(error);
    return text;
}
