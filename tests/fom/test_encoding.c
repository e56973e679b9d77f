/* Values to and from JSON. The bytes are worked out by hand from the standard's rules. */
#include "support.h"

#include "base/hash.h"

#define ARRAY_TYPE(name_text, type, count, how)                                                    \
    TAG(arrayData,                                                                                 \
        TAG(name, name_text) TAG(dataType, type) TAG(cardinality, count) TAG(encoding, how))
#define ALTERNATIVE(when, name_text, type)                                                         \
    TAG(alternative, TAG(enumerator, when) TAG(name, name_text) TAG(dataType, type))
#define VARIANT(name_text, how, body)                                                              \
    TAG(variantRecordData, TAG(name, name_text) TAG(discriminant, "rank") TAG(dataType, "Rank")    \
                               TAG(encoding, how) body)

/* clang-format off */
static const char model[] = MODULE(
    TYPES(enumeratedDataTypes,
        ENUMERATED("Rank", "HLAoctet", ENUMERATOR("A", "0") ENUMERATOR("B", "1")
                   ENUMERATOR("C", "2") ENUMERATOR("D", "3") ENUMERATOR("E", "4")))
    TYPES(arrayDataTypes,
        ARRAY_TYPE("Three", "HLAinteger32BE", "3", "HLAfixedArray")
        ARRAY_TYPE("Grid", "HLAinteger16LE", "2,2", "HLAfixedArray")
        ARRAY_TYPE("Doubles", "HLAfloat64BE", "[0..2]", "HLAvariableArray")
        ARRAY_TYPE("Odds", "Odd", "2", "HLAfixedArray")
        ARRAY_TYPE("Marking", "HLAASCIIchar", "4", "HLAfixedArray")
        ARRAY_TYPE("Ended", "HLAASCIIchar", "Dynamic", "RPRnullTerminatedArray")
        ARRAY_TYPE("Rest", "HLAinteger16BE", "Dynamic", "RPRlengthlessArray")
        ARRAY_TYPE("To32", "HLAoctet", "Dynamic", "RPRpaddingTo32Array")
        ARRAY_TYPE("Tokens", "HLAtoken", "Dynamic", "HLAvariableArray")
        ARRAY_TYPE("Loop", "Loop", "Dynamic", "HLAvariableArray")
        ARRAY_TYPE("Sparse", "HLAoctet", "Dynamic", "pairs of index and value"))
    TYPES(fixedRecordDataTypes,
        RECORD("Pair", FIELD("small", "HLAoctet") FIELD("large", "HLAfloat64BE"))
        RECORD("Odd", FIELD("word", "HLAinteger32BE") FIELD("byte", "HLAoctet"))
        RECORD("Padded", FIELD("byte", "HLAoctet") FIELD("padding", "To32"))
        RECORD("Nested", FIELD("byte", "HLAoctet") FIELD("choice", "Open") FIELD("last", "HLAoctet")))
    TYPES(variantRecordDataTypes,
        VARIANT("Choice", "HLAvariantRecord", ALTERNATIVE("[A .. C]", "low", "HLAinteger16BE")
                ALTERNATIVE("D", "high", "HLAfloat64BE"))
        VARIANT("Fallback", "HLAvariantRecord", ALTERNATIVE("A, E", "none", "NA")
                ALTERNATIVE("HLAother", "other", "HLAoctet"))
        VARIANT("Open", "HLAextendableVariantRecord", ALTERNATIVE("B", "word", "HLAinteger16BE"))));
/* clang-format on */

static OrrBytes bytes_of(const char *hex, uint8_t *room) {
    size_t size = 0;
    for (; *(hex += strspn(hex, " ")); hex += 2)
        room[size++] = (uint8_t)strtoul((char[]){hex[0], hex[1], 0}, NULL, 16);
    return (OrrBytes){room, size};
}

static void assert_decodes(OrrEncoder *encoder, const char *type, const char *hex,
                           const char *json) {
    uint8_t room[100];
    OrrError error;
    const char *decoded = orr_decode_json(encoder, type, bytes_of(hex, room), &error);
    if (!decoded) fail_msg("%s", error.message);
    assert_string_equal(decoded, json);
}

static void assert_both_ways(OrrEncoder *encoder, const char *type, const char *json,
                             const char *hex) {
    uint8_t room[100];
    OrrBytes expected = bytes_of(hex, room);
    OrrBytes encoded;
    OrrError error;
    if (!orr_encode_json(encoder, type, json, &encoded, &error)) fail_msg("%s", error.message);
    if (encoded.size != expected.size) fail_msg("%s has %zu bytes", json, encoded.size);
    assert_memory_equal(encoded.data, expected.data, expected.size);
    assert_decodes(encoder, type, hex, json);
}

TEST(values_have_the_standards_bytes) {
    static const char *const cases[][3] = {
        {"Pair", "{\"small\":1,\"large\":1.0}", "01 00000000000000 3ff0000000000000"},
        {"Three", "[1,2,-3]", "00000001 00000002 fffffffd"},
        {"Grid", "[1,2,3,-2]", "0100 0200 0300 feff"},
        {"Doubles", "[2.0]", "00000001 00000000 4000000000000000"},
        {"Doubles", "[]", "00000000"},
        {"Odds", "[{\"word\":1,\"byte\":2},{\"word\":3,\"byte\":4}]",
         "00000001 02 000000 00000003 04"},
        {"HLAfloat32LE", "-2.5", "000020c0"},
        {"HLAfloat64BE", "\"-Infinity\"", "fff0000000000000"},
        {"HLAfloat64BE", "0.1", "3fb999999999999a"},
        {"HLAinteger64BE", "-9223372036854775808", "8000000000000000"},
        {"HLAunsignedInteger64BE", "\"18446744073709551615\"", "ffffffffffffffff"},
        {"HLAboolean", "true", "00000001"},
        {"HLAunicodeString", "\"é\\\"😀\"", "00000004 00e9 0022 d83d de00"},
        {"HLAASCIIstring", "\"hi\"", "00000002 6869"},
        {"HLAASCIIchar", "\"h\"", "68"},
        {"HLAopaqueData", "\"00ff\"", "00000002 00ff"},
        {"Marking", "\"hi\"", "68690000"},
        {"Ended", "\"hi\"", "686900"},
        {"Rest", "[1,2]", "0001 0002"},
        {"Padded", "{\"byte\":7}", "07000000"},
        {"Rank", "\"C\"", "02"},
        {"Rank", "200", "c8"},
        {"Choice", "{\"rank\":\"B\",\"low\":5}", "01 00000000000000 0005"},
        {"Choice", "{\"rank\":\"E\"}", "04"},
        {"Fallback", "{\"rank\":\"E\"}", "04"},
        {"Fallback", "{\"rank\":\"C\",\"other\":9}", "02 09"},
        {"Open", "{\"rank\":\"B\",\"word\":5}", "01000000 00000002 0005"},
    };
    OrrError error;
    OrrFom *fom = parse_model(model);
    OrrEncoder *encoder = orr_encoder_create(fom, &error);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_both_ways(encoder, cases[i][0], cases[i][1], cases[i][2]);
    /* An alternative that another module added is passed over; padding at the end is allowed. */
    assert_decodes(encoder, "Nested", "01 00000000000000 04000000 00000003 aabbcc 09",
                   "{\"byte\":1,\"choice\":{\"rank\":\"E\"},\"last\":9}");
    assert_decodes(encoder, "Choice", "04 00000000000000", "{\"rank\":\"E\"}");
    orr_encoder_free(encoder);
    orr_fom_free(fom);
}

TEST(wrong_values_are_named_by_their_path) {
    static const char *const wrong_json[][3] = {
        {"Odds", "[{\"word\":1,\"byte\":2},{\"word\":3,\"byte\":256}]",
         "Odds[1].byte: expected a whole number from 0 to 255"},
        {"Pair", "{\"small\":1}", "the field 'large' is missing"},
        {"Pair", "{\"small\":1,\"lage\":2}", "did you mean 'large'?"},
        {"Three", "[1,2]", "must have exactly 3"},
        {"Three", "[1,2,2.5]", "Three[2]: expected a whole number"},
        {"Doubles", "[1,2,3]", "at most 2"},
        {"Marking", "\"hello\"", "exactly 4"},
        {"HLAASCIIstring", "\"€\"", "U+20AC does not fit"},
        {"HLAfloat32BE", "1e39", "fits in 32 bits"},
        {"Choice", "{\"rank\":\"Z\"}", "unknown enumerator 'Z'"},
        {"Choice", "{\"rank\":\"A\",\"high\":1}", "unknown field 'high'"},
        {"Pairs", "1", "did you mean 'Pair'?"},
        {NULL, "1", "no data type is given"},
        {"Pair", "{", "this is not JSON"},
        {"Loop", "[]", "contains itself"},
        {"Sparse", "[]", "neither standard nor"},
    };
    static const char *const wrong_bytes[][3] = {
        {"Pair", "01 3ff0000000000000", "Pair.large: it needs 8 bytes"},
        {"Three", "00000003 00000001 00000002 00000003", "ends after 12 of the 16 bytes"},
        {"HLAunicodeString", "ffffffff 0041", "it needs 8589934590 bytes"},
        {"Tokens", "7fffffff", "too many empty parts"},
        {"Ended", "6869", "it needs 3 bytes"},
    };
    OrrError error;
    OrrFom *fom = parse_model(model);
    OrrEncoder *encoder = orr_encoder_create(fom, &error);
    for (size_t i = 0; i < COUNT_OF(wrong_json); i++) {
        assert_false(
            orr_encode_json(encoder, wrong_json[i][0], wrong_json[i][1], &(OrrBytes){0}, &error));
        assert_says(&error, wrong_json[i][2]);
    }
    for (size_t i = 0; i < COUNT_OF(wrong_bytes); i++) {
        assert_null(orr_decode_json(encoder, wrong_bytes[i][0],
                                    bytes_of(wrong_bytes[i][1], (uint8_t[32]){0}), &error));
        assert_says(&error, wrong_bytes[i][2]);
    }
    orr_encoder_free(encoder);
    orr_fom_free(fom);
}

TEST(rpr_values_have_the_sizes_of_their_dis_records) {
    need_shared_models();
    OrrError error;
    OrrFom *fom = load_matching("rpr2-whole/*", false);
    OrrEncoder *encoder = orr_encoder_create(fom, &error);
    assert_both_ways(encoder, "RFModulationTypeVariantStruct",
                     "{\"MajorModulationType\":\"Other\"}", "0000");
    assert_both_ways(
        encoder, "EntityIdentifierStruct",
        "{\"FederateIdentifier\":{\"SiteID\":1,\"ApplicationID\":2},\"EntityNumber\":65535}",
        "0001 0002 ffff");
    assert_both_ways(encoder, orr_fom_attribute_type(fom, "BaseEntity.PhysicalEntity", "Spatial"),
                     "{\"DeadReckoningAlgorithm\":\"Static\",\"SpatialStatic\":{\"WorldLocation\":{"
                     "\"X\":1.0,\"Y\":2.0,\"Z\":-2.0},\"IsFrozen\":\"True\",\"Orientation\":{"
                     "\"Psi\":1.0,\"Theta\":0.0,\"Phi\":0.5}}}",
                     "01 00000000000000 3ff0000000000000 4000000000000000 c000000000000000 01 "
                     "000000 3f800000 00000000 3f000000");
    orr_encoder_free(encoder);
    orr_fom_free(fom);
}

/* Tries random bytes of growing length, mostly zeros so that counts are small, until some decode.
 */
static const char *decode_at_random(OrrEncoder *encoder, const char *type, uint64_t seed) {
    uint8_t bytes[1024];
    for (uint64_t round = 0; round < 3; round++) {
        for (size_t i = 0; i < sizeof bytes; i++) {
            uint64_t draw = hash_pair(seed + round, i);
            bytes[i] = round < 2 && draw % 8 == 0 ? (uint8_t)(draw >> 8 & 3) : 0;
        }
        OrrError error;
        const char *json = orr_decode_json(encoder, type, (OrrBytes){bytes, sizeof bytes}, &error);
        const char *size = json ? NULL : strstr(error.message, "ends after ");
        if (size)
            json = orr_decode_json(
                encoder, type, (OrrBytes){bytes, strtoul(size + strlen("ends after "), NULL, 10)},
                &error);
        if (json) return json;
        if (error.file[0]) fail_msg("%s", error.message);
    }
    return NULL;
}

TEST(every_real_type_decodes_what_it_encodes) {
    need_shared_models();
    OrrError error;
    OrrFom *fom = load_matching("{rpr2-modules,netn-hla4,spacefom}/*", false);
    OrrEncoder *encoder = orr_encoder_create(fom, &error);
    size_t compared = 0;
    for (size_t i = 0; i < fom->types.count; i++) {
        const char *type = fom->types.items[i].name;
        const char *json = decode_at_random(encoder, type, 3 * i);
        OrrBytes bytes;
        if (!json) continue;
        /* Decoding does not insist on an array's least length, as senders do not. */
        if (!orr_encode_json(encoder, type, json, &bytes, &error)) {
            assert_says(&error, "elements, and must have at");
            continue;
        }
        char *first = strdup(json);
        assert_string_equal(orr_decode_json(encoder, type, bytes, &error), first);
        free(first);
        compared++;
    }
    assert_true(compared > fom->types.count * 9 / 10);
    orr_encoder_free(encoder);
    orr_fom_free(fom);
}

TEST(texts_are_cut_between_characters) {
    uint8_t room[9];
    char text[4];
    OrrBytes encoded = orr_encode_text("a😀", room, sizeof room);
    assert_int_equal(encoded.size, 6);
    assert_memory_equal(room, "\0\0\0\1\0a", 6);
    assert_string_equal(orr_decode_text(bytes_of("00000002 00e9 00e9", room), text, sizeof text),
                        "é");
    assert_string_equal(orr_decode_text(bytes_of("00000009 d83d", room), text, sizeof text),
                        "\uFFFD");
    assert_string_equal(orr_decode_text((OrrBytes){0}, text, sizeof text), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_have_the_standards_bytes),
        cmocka_unit_test(wrong_values_are_named_by_their_path),
        cmocka_unit_test(rpr_values_have_the_sizes_of_their_dis_records),
        cmocka_unit_test(every_real_type_decodes_what_it_encodes),
        cmocka_unit_test(texts_are_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
