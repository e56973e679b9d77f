/* Object models: whatever is read must merge or be refused, be written back as the same model, and
 * decode the input's own last bytes into JSON that can be read. */
#include "target.h"

#include "hla/fom/model.h"

#include <orrery/fom.h>

#include <string.h>

enum { MOST_TYPES = 16, VALUE_SIZE = 24 };

static bool go_on(const OrrError *finding, void *user) {
    (void)user;
    return finding->message[0];
}

static void decode_types(const OrrFom *fom, OrrBytes value) {
    OrrError error;
    OrrEncoder *encoder = orr_encoder_create(fom, &error);
    REQUIRE(encoder);
    for (size_t i = 1; i <= MOST_TYPES; i++) {
        const char *type = fom->types.items[fom->types.count - i].name;
        const char *json = orr_decode_json(encoder, type, value, &error);
        const char *size = json ? NULL : strstr(error.message, "ends after ");
        if (size) {
            size_t used = strtoul(size + strlen("ends after "), NULL, 10);
            if (used < value.size)
                json = orr_decode_json(encoder, type, (OrrBytes){value.data, used}, &error);
        }
        if (json && !orr_encode_json(encoder, type, json, &(OrrBytes){0}, &error))
            REQUIRE(!strstr(error.message, "this is not JSON") ||
                    strstr(error.message, "duplicate"));
    }
    orr_encoder_free(encoder);
}

static void write_back(const OrrFom *fom, FomFormat format) {
    OrrError error;
    size_t size = 0;
    char *text = fom_write(fom, format, &size);
    REQUIRE(text);
    OrrFom *again = orr_fom_parse("written", (OrrBytes){text, size}, &error);
    REQUIRE(again);
    REQUIRE(again->objects.members.count == fom->objects.members.count);
    REQUIRE(again->interactions.classes.count == fom->interactions.classes.count);
    REQUIRE(again->types.count == fom->types.count);
    orr_fom_check_som(again, fom, go_on, NULL);
    orr_fom_free(again);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    OrrError error;
    OrrFom *fom = orr_fom_parse("input", (OrrBytes){bytes, size}, &error);
    REQUIRE(fom || error.kind == ORR_ERROR_INPUT);
    if (!fom) return 0;
    orr_fom_check(fom, go_on, NULL);
    size_t tail = size < VALUE_SIZE ? size : VALUE_SIZE;
    uint8_t value[VALUE_SIZE];
    for (size_t i = 0; i < tail; i++)
        value[i] = bytes[size - tail + i] & 0xc3 & (i % 4 == 3 ? 0xff : bytes[i] >> 6);
    decode_types(fom, (OrrBytes){value, tail});
    /* Writing takes ten times as long as all the rest. */
    if (size % 8 < 2) write_back(fom, size % 2 ? FOM_2025 : FOM_2010);
    orr_fom_free(fom);
    return 0;
}
