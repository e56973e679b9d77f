/* What the files of the client share. The table of services drives both directions: a call's
 * arguments are written, and results and callbacks read, by the types that it gives. */
#ifndef HLA_CLIENT_CLIENT_H
#define HLA_CLIENT_CLIENT_H

#include "base/map.h"
#include "base/region.h"
#include "hla/client/channel.h"
#include "hla/wire/services.h"

/* A handle of up to 7 bytes is packed into an OrrHlaHandle, under its length. A longer one is kept
 * here, and stands as its index. */
typedef struct Handles {
    ARRAY(Span) kept;
    Map indices;
    Region region;
} Handles;

/* Memory for what was last returned, which is used again for the next. */
typedef struct Store {
    ARRAY(OrrHlaHandle) handles;
    ARRAY(OrrHlaValue) values;
    ARRAY(OrrHlaRow) rows;
    ARRAY(OrrHlaRange) ranges;
    Region region;
} Store;

struct OrrHla {
    Channel channel;
    Failure failure;
    bool failed; /* while writing or reading the present call or callback */
    bool joined;
    bool integer_time;
    Handles handles;
    Store results;
    Store callbacks;
    uint8_t unpacked[8]; /* the last handle whose bytes were asked for */
};

typedef struct Bounds {
    uint32_t lower;
    uint32_t upper;
} Bounds;

/* An argument or a result. */
typedef union Value {
    OrrHlaHandle handle;
    uint64_t number;
    double real;
    const char *text;
    OrrBytes bytes; /* also credentials: the encoded password */
    OrrHlaSet set;
    OrrHlaValues values;
    OrrHlaNames names;
    OrrHlaPairs pairs;
    OrrHlaModules modules;
    Bounds bounds;
    const OrrHlaTime *time;
    OrrHlaTime time_result;
} Value;

#define ARGUMENTS(...) ((const Value[]){__VA_ARGS__})

/* Waits for the answer; `result` may be NULL. */
bool client_call(OrrHla *hla, HlaCall call, const Value *arguments, Value *result);
bool client_post(OrrHla *hla, HlaCall call, const Value *arguments, Haste haste);

/* For calls that return a handle or a text. */
OrrHlaHandle client_handle(OrrHla *hla, HlaCall call, const Value *arguments);
const char *client_text(OrrHla *hla, HlaCall call, const Value *arguments);

typedef struct Registration {
    OrrHlaHandle object_class;
    const char *name;    /* a reserved one */
    OrrHlaHandle object; /* the result; 0 if it was refused */
} Registration;

/* Registers them all in two round trips, however many they are. */
void client_register_all(OrrHla *hla, Registration *items, size_t count);

/* For faults that are found on this side. Returns false. */
bool client_refuse(OrrHla *hla, const char *exception, const char *message);

void write_arguments(OrrHla *hla, WireBuffer *buffer, HlaCall call, const Value *arguments);
void read_result(OrrHla *hla, HlaType type, WireField field, Value *result);
void read_callback(OrrHla *hla, Span request, OrrHlaCallback *callback);
void store_reset(Store *store);
void store_free(Store *store);

enum { PACKED_SIZE = 7, KEPT_MARK = 0xff };

OrrHlaHandle handle_keep(OrrHla *hla, Span bytes);

static inline OrrHlaHandle handle_from(OrrHla *hla, Span bytes) {
    if (bytes.size == 4) return (uint64_t)4 << 56 | load_be32(bytes.data);
    if (bytes.size > PACKED_SIZE) return handle_keep(hla, bytes);
    return (uint64_t)bytes.size << 56 | load_be(bytes.data, bytes.size);
}

/* Empty for what is no handle. */
static inline Span handle_bytes(const OrrHla *hla, OrrHlaHandle handle, uint8_t room[8]) {
    size_t size = handle >> 56;
    store_be64(room, handle);
    if (size <= PACKED_SIZE) return (Span){room + 8 - size, size};
    size_t index = handle - ((uint64_t)KEPT_MARK << 56);
    return index < hla->handles.kept.count ? hla->handles.kept.items[index] : (Span){0};
}

#endif
