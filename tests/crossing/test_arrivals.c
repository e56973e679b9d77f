/* What a foreign federate sends. It is encoded by the exported FOM alone. */
#include "split.h"

#include "base/region.h"

#include <stdlib.h>
#include <string.h>

#define TO_A "OrreryEvent.To_plant_a."
#define TO_B "OrreryEvent.To_plant_b."
#define HOUR INT64_C(3600000000000)

/* Parameters and their JSON. A later one replaces an earlier, and "" leaves it out. */
#define REQUISITION                                                                                \
    "Target", "\"plant_a.release.order\"", "Sender", "\"plant_b\"", "write_off",                   \
        "\"plant_b.housings.write_off\"", "product", "\"small\"", "quantity", "60"
#define SHIPMENT "Target", "\"plant_b.housings.arrive\"", "Sender", "\"plant_a\"", "parts"
#define ENDING "Target", "\"plant_b.housings.write_off\"", "Sender", "\"plant_a\""
#define PART(created, quantity, order, owner, product, contents)                                   \
    "{\"created\":" #created ",\"due\":9223372036854775807,\"work\":-1,\"priority\":0,"            \
    "\"quantity\":" #quantity ",\"order\":" #order ",\"owner\":\"" owner "\",\"id\":0,"            \
    "\"moves_since\":0,\"moves\":0,\"product\":\"" product "\",\"contents\":" #contents            \
    ",\"name\":\"\"}"
#define CRATE(contents) PART(0, 0, 0, "", "", contents)
#define LOT PART(0, 7, 0, "", "small", 0)

enum { MOST_PARAMETERS = 24 };

typedef struct Bench {
    Site site;
    Region region;
    OrrBytes values[MOST_PARAMETERS];
    CrossingMessage message;
} Bench;

static Bench open_plant(const char *plant) {
    OrrScenarioOptions options = {.until = "2 d", .federate = plant};
    Bench bench = {try_site(EXAMPLE("plants/federated.yaml"), options, 0)};
    assert_non_null(bench.site.model);
    return bench;
}

static void close_bench(Bench *bench) {
    close_site(&bench->site);
    region_free(&bench->region);
}

static OrrBytes *value_named(Bench *bench, const char *parameter) {
    const CrossingClass *class = codec_class(bench->site.codec, bench->message.class_index);
    size_t i = 0;
    while (strcmp(class->parameters[i], parameter) != 0) assert_true(++i < class->parameter_count);
    return &bench->values[i];
}

static void compose(Bench *bench, const char *class_name, const char *const *pairs) {
    Site *site = &bench->site;
    memset(bench->values, 0, sizeof bench->values);
    bench->message = (CrossingMessage){find_class(site, class_name), HOUR, bench->values};
    for (; *pairs; pairs += 2) {
        OrrBytes *value = value_named(bench, pairs[0]);
        *value = (OrrBytes){0};
        if (!*pairs[1]) continue;
        const char *type = orr_fom_parameter_type(site->fom, class_name, pairs[0]);
        if (!orr_encode_json(site->encoder, type, pairs[1], value, &site->error))
            fail_msg("%s", site->error.message);
        value->data = region_copy(&bench->region, value->data, value->size);
    }
}

static const OrrCrossing *decode(Bench *bench) {
    return codec_decode(bench->site.codec, &bench->message, &bench->site.error);
}

static void check_refused(Bench *bench, const char *words) {
    if (decode(bench)) fail_msg("expected a refusal with: %s", words);
    assert_holds(bench->site.error.message, words);
}

static void refuse(Bench *bench, const char *class_name, const char *const *pairs,
                   const char *words) {
    compose(bench, class_name, pairs);
    check_refused(bench, words);
}

/* The caller frees it. */
static OrrResult *run_with(Bench *bench, const OrrCrossing *crossing) {
    OrrError *error = &bench->site.error;
    if (!crossing) fail_msg("%s", error->message);
    OrrRun *run =
        orr_run_create(bench->site.model, &(OrrRunOptions){.sync = ORR_SYNC_SEQUENTIAL}, error);
    if (!orr_run_admit(run, crossing, error)) fail_msg("%s", error->message);
    orr_run_advance(run, ORR_NEVER);
    return orr_run_finish(run, error);
}

static double metric_after(Bench *bench, const char *metric) {
    OrrResult *result = run_with(bench, decode(bench));
    assert_string_equal(result->error.message, "");
    size_t index = 0;
    assert_true(orr_model_find_metric(bench->site.model, metric, (OrrPlace){0}, &index,
                                      &bench->site.error));
    double value = result->metrics[index];
    orr_result_destroy(result);
    return value;
}

static void check_failure(Bench *bench, const char *words) {
    OrrResult *result = run_with(bench, decode(bench));
    assert_holds(result->error.message, words);
    orr_result_destroy(result);
}

TEST(the_fewest_parameters_will_do) {
    Bench a = open_plant("plant_a");
    compose(&a, TO_A "Requisition", NAMES(REQUISITION));
    assert_exact(metric_after(&a, "plant_a.release.created"), 60);
    for (uint32_t count = 1; count < 4; count++) {
        OrrKey key = decode(&a)->key;
        assert_int_equal(key.count, count);
        assert_int_equal(key.sent_at, HOUR - 1);
        assert_int_equal(key.priority, 0);
    }
    close_bench(&a);

    Bench b = open_plant("plant_b");
    compose(&b, TO_B "Shipment", NAMES(SHIPMENT, "[" CRATE(2) "," CRATE(1) "," LOT "," LOT "]"));
    assert_exact(metric_after(&b, "plant_b.plant.received"), 14);
    close_bench(&b);
}

TEST(a_bad_key_or_address_is_refused) {
    static const char *const cases[][3] = {
        {"Target", "", "the parameter 'Target' is missing"},
        {"Target", "\"\"", "Target: it is empty"},
        {"Target", "\"plant_a.release\"", "is not a port; write ENTITY.COMPONENT.EVENT"},
        {"Target", "\"plant_a.release.ordr\"", "did you mean 'release.order'?"},
        {"Target", "\"plant_a.mill.arrive\"", "no port 'mill.arrive' that other federates may"},
        {"Target", "\"plant_a.release.release\"", "the event 'release' is private to its type"},
        {"Target", "\"plant_a.release.arrive\"", "the event 'arrive' takes Shipment"},
        {"Target", "\"plant_b.housings.arrive\"", "its Target is not in 'plant_a'"},
        {"Sender", "\"plant_c\"", "Sender: there is no entity 'plant_c'"},
        {"Sender", "\"plant_b[0]\"", "did you mean 'plant_b'?"},
        {"Sender", "\"plant_a\"", "its Sender runs at this site"},
        {"SentAt", "3600000000000", "so it has no delay"},
        {"SentAt", "-1", "SentAt: -1 is out of range"},
        {"Count", "4294967296", "Count: 4294967296 is out of range"},
        {"Priority", "127", "Priority: 127 is out of range; send -128 to 126"},
        {"Kind", "\"create\"", "'plant_a' is no template"},
        {"Kind", "\"ask\"", "the parameter 'Question' is missing"},
        {"quantity", "",
         "refused the Requisition from 'plant_b' to plant_a.release.order for tick 3600000000000: "
         "the parameter 'quantity' is missing"},
        {"quantity", "0", "quantity: 0 is out of range"},
        {"product", "\"smal\"",
         "knows no product 'smal'; add it to 'federation.terms.product', or"},
        {"write_off", "\"plant_b.housings.review_item\"", "does not take the payload OrderEnding"},
    };
    Bench a = open_plant("plant_a");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        refuse(&a, TO_A "Requisition", NAMES(REQUISITION, cases[i][0], cases[i][1]), cases[i][2]);
    compose(&a, TO_A "Requisition", NAMES(REQUISITION, "Count", "5"));
    assert_non_null(decode(&a));
    check_refused(&a, "an earlier one has the same Sender, SentAt and Count");
    a.message.time = 0;
    check_refused(&a, "its time is out of range");
    close_bench(&a);
}

TEST(a_bad_encoding_is_refused) {
    Bench a = open_plant("plant_a");
    compose(&a, TO_A "Requisition", NAMES(REQUISITION));
    *value_named(&a, "quantity") = (OrrBytes){"\0\0\0\1", 4};
    check_refused(&a, "quantity: the value ends after 4 bytes");
    *value_named(&a, "quantity") = (OrrBytes){"\0\0\0\0\0\0\0\1\1", 9};
    check_refused(&a, "quantity: 1 bytes follow the value");
    *value_named(&a, "product") = (OrrBytes){"\xff\xff\xff\xff\0a", 6};
    check_refused(&a, "product: the value ends");
    *value_named(&a, "product") = (OrrBytes){"\0\0\0\1\0\0", 6};
    check_refused(&a, "product: the text holds a zero");
    *value_named(&a, "Kind") = (OrrBytes){"\0\0\0\4", 4};
    check_refused(&a, "Kind: 4 is no enumerator; send 0 to 3");
    close_bench(&a);
}

TEST(a_shipment_must_be_one_sound_part) {
#define FOUR_DEEP CRATE(1) "," CRATE(1) "," CRATE(1) "," CRATE(1) ","
    static const char *const cases[][2] = {
        {"[]", "there is no part"},
        {"[" CRATE(2) "," LOT "]", "count more parts than follow it"},
        {"[" LOT "," LOT "]", "there are parts that are not in the first"},
        {"[" FOUR_DEEP FOUR_DEEP FOUR_DEEP FOUR_DEEP CRATE(1) "," LOT "]", "too deep"},
        {"[" CRATE(1) "," PART(0, -1, 0, "", "small", 0) "]", "parts[1].quantity: -1 is out of"},
        {"[" PART(0, 1, 1, "", "small", 0) "]", "has an `order` but no `owner`"},
    };
    Bench b = open_plant("plant_b");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        refuse(&b, TO_B "Shipment", NAMES(SHIPMENT, cases[i][0]), cases[i][1]);
    refuse(&b, TO_B "Shipment", NAMES(SHIPMENT, "[" LOT "]", "labels", "[\"a\", \"b\"]"),
           "not as many labels as parts");
    *value_named(&b, "parts") = (OrrBytes){"\x7f\xff\xff\xff", 4};
    check_refused(&b, "items are too many");
    close_bench(&b);
}

TEST(what_does_not_fit_the_state_is_a_model_error) {
    Bench b = open_plant("plant_b");
    compose(&b, TO_B "OrderEnding",
            NAMES(ENDING, "order", "99", "quantity", "1", "fate", "\"scrapped\""));
    check_failure(&b, "1 pieces of the order 99 were written off, but are not on order");
    compose(&b, TO_B "Shipment",
            NAMES(SHIPMENT, "[" PART(0, 9999, 1, "plant_b.housings.write_off", "small", 0) "]"));
    check_failure(&b, "9999 pieces of 'small' came as its own, but are not on order");
    compose(&b, TO_B "Shipment",
            NAMES(SHIPMENT, "[" PART(3600000000001, 1, 0, "", "small", 0) "]"));
    check_failure(&b, "a part arrived before it was created");
    close_bench(&b);

    Bench a = open_plant("plant_a");
    compose(&a, TO_A "Shipment",
            NAMES("Target", "\"plant_a.release.arrive\"", "Sender", "\"plant_b\"", "parts",
                  "[" LOT "]"));
    check_failure(&a, "there is no room");
    close_bench(&a);
}

TEST(opaque_bytes_need_the_fingerprint_of_the_model) {
    Bench b = {open_site(EXAMPLE("plants/plants.yaml"), "plant_b")};
    refuse(&b, TO_B "Opaque",
           NAMES("Target", "\"plant_b.housings.review_item\"", "Sender", "\"plant_a\"", "Model",
                 "1", "Bytes", "[9, 9, 9, 9, 9, 9, 9, 9]"),
           "its bytes are those of another model");
    refuse(&b, TO_B "OrderEnding",
           NAMES(ENDING, "Target", "\"plant_b.orders.end_pieces\"", "Kind", "\"answer\"",
                 "Question",
                 "{\"port\": \"plant_a.release.order\", \"wait\": 1, \"frame\": 0, \"delay\": 1}"),
           "its Target is no process");
    compose(&b, TO_B "OrderEnding",
            NAMES(ENDING, "Target", "\"plant_b.orders.end_pieces\"", "order", "-5", "quantity", "1",
                  "fate", "\"scrapped\""));
    check_failure(&b, "1 pieces of the order -5 have ended, but are not open");
    close_bench(&b);
}

static void damage(Bench *bench, unsigned *seed) {
    size_t count = codec_class(bench->site.codec, bench->message.class_index)->parameter_count;
    OrrBytes *value = &bench->values[(size_t)rand_r(seed) % count];
    if (rand_r(seed) % 2) value = value_named(bench, "parts");
    if (!value->size) return;
    size_t at = (size_t)rand_r(seed) % value->size;
    if (rand_r(seed) % 8 == 0) {
        value->size = at;
        return;
    }
    static const unsigned char edges[] = {0, 1, 2, 0x7f, 0x80, 0xd8, 0xff};
    ((unsigned char *)value->data)[at] = edges[(size_t)rand_r(seed) % sizeof edges];
}

TEST(damaged_shipments_are_refused_or_keep_the_books_balanced) {
    put_file("yard.yaml",
             "until: 2 h\nentities:\n"
             "  plant_a: {components: {out: {type: sink}}}\n"
             "  plant_b:\n    components:\n"
             "      housings: {type: queue, order: edd, to: open}\n"
             "      open: {type: unpacker, time: 1 s, to: sorted}\n"
             "      sorted: {type: queue, order: priority, to: lathe}\n"
             "      lathe: {type: machine, time: 1 ms, to: out}\n"
             "      out: {type: sink}\n"
             "federation: {links: {plant_b.housings: {type: queue}}, terms: {product: small}}\n");
    Bench b = {open_site("yard.yaml", "plant_b")};
    size_t balance = 0;
    assert_true(orr_model_find_metric(b.site.model, "plant_b.plant.imbalance", (OrrPlace){0},
                                      &balance, &b.site.error));
    size_t accepted = 0;
    for (unsigned round = 0, seed = 1; round < 3000; round++) {
        compose(&b, TO_B "Shipment",
                NAMES(SHIPMENT, "[" CRATE(2) "," CRATE(1) "," LOT "," LOT "]", "SentAt", "5",
                      "labels", "[\"a\", \"b\", \"c\", \"d\"]"));
        for (unsigned i = 0; i <= round % 3; i++) damage(&b, &seed);
        const OrrCrossing *crossing = decode(&b);
        if (!crossing) {
            assert_holds(b.site.error.message, "refused the Shipment");
            continue;
        }
        OrrResult *result = run_with(&b, crossing);
        if (result->ending != ORR_ENDED_BY_ERROR) assert_exact(result->metrics[balance], 0);
        orr_result_destroy(result);
        accepted++;
    }
    assert_in_range(accepted, 300, 2700);
    close_bench(&b);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fewest_parameters_will_do),
        cmocka_unit_test(a_bad_key_or_address_is_refused),
        cmocka_unit_test(a_bad_encoding_is_refused),
        cmocka_unit_test(a_shipment_must_be_one_sound_part),
        cmocka_unit_test(what_does_not_fit_the_state_is_a_model_error),
        cmocka_unit_test(opaque_bytes_need_the_fingerprint_of_the_model),
        IN_SCRATCH(damaged_shipments_are_refused_or_keep_the_books_balanced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
