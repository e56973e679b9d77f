/* Values as a careless or hostile federate might send them. */
#include "../dis/kit.h"

#include "link/gateway/coder.h"
#include "link/gateway/rpr.h"

#include <stdlib.h>

static RprObjects objects;
static RprCoder encoder;
static RprCoder decoder;

/* A copy of just its size, cut or lengthened at times, and with a few bytes changed. */
static Span spoil(Span value, uint64_t *seed) {
    size_t size = draw(seed) % 3 ? value.size : draw(seed) % (value.size + 9);
    if (!size) return (Span){0};
    uint8_t *copy = calloc(size, 1);
    assert_non_null(copy);
    memcpy(copy, value.data, size < value.size ? size : value.size);
    for (uint64_t changes = draw(seed) % 3; changes; changes--)
        copy[draw(seed) % size] = (uint8_t)(draw(seed) % 2 ? draw(seed) : draw(seed) % 4);
    return (Span){copy, size};
}

static RprRecord random_record(uint64_t *seed, uint8_t type, Region *lists) {
    RprRecord record = {random_pdu(seed, type, 7, lists)};
    if (type == ORR_DIS_SIGNAL) record.signal_size = (record.pdu.signal.bits + 7U) / 8;
    if (type == ORR_DIS_IFF || type == ORR_DIS_TRANSMITTER) rpr_split(&record);
    const OrrDisEmission *emission = &record.pdu.emission;
    if (type == ORR_DIS_EMISSION && emission->system_count && emission->systems->beam_count)
        record.beam = *emission->systems->beams;
    return record;
}

/* False if it was refused. */
static bool try_spoiled(const RprLayout *layout, uint64_t *seed) {
    static uint8_t bytes[ORR_DIS_LARGEST];
    Region lists = {0};
    RprRecord record = random_record(seed, rpr_classes[layout->id].type, &lists);
    RprValues values;
    assert_true(rpr_encode(&encoder, layout, UINT64_MAX, &record, &values));
    size_t victim = draw(seed) % layout->count;
    bool spoils = values.present & field_bit(victim);
    if (spoils) values.items[victim] = spoil(values.items[victim], seed);
    record = (RprRecord){0};
    decoder.used = 0;
    bool taken =
        rpr_decode(&decoder, layout, &values, &record) && rpr_join(&decoder, layout->id, &record);
    if (taken) {
        size_t size = orr_dis_encode(&record.pdu, bytes, sizeof bytes, &(OrrError){0});
        assert_int_equal(decode(bytes, size, true)->count, 1);
    }
    if (spoils) free((void *)values.items[victim].data);
    region_free(&lists);
    return taken;
}

TEST(a_spoiled_value_is_refused_or_gives_a_sound_pdu) {
    uint64_t seed = 4;
    encoder.objects = decoder.objects = &objects;
    for (RprClassId id = 1; id < RPR_CLASS_COUNT; id++) {
        if (!rpr_classes[id].type) continue;
        RprLayout layout;
        rpr_lay_out(id, &layout);
        int taken = 0;
        for (int trial = 0; trial < 1000; trial++) taken += try_spoiled(&layout, &seed);
        assert_in_range(taken, 100, 999);
    }
}

TEST(spatial_has_the_size_of_its_algorithm) {
    static const size_t sizes[] = {48, 48, 60, 72, 84, 72, 60, 72, 84, 72, 48};
    uint8_t bytes[RPR_SPATIAL_MOST];
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        OrrDisEntityState motion = {.algorithm = (uint8_t)i};
        assert_int_equal(rpr_put_spatial(bytes, &motion), sizes[i]);
        assert_true(rpr_get_spatial((OrrBytes){bytes, sizes[i]}, &motion));
        assert_false(rpr_get_spatial((OrrBytes){bytes, sizes[i] - 1}, &motion));
    }
}

TEST(only_whole_names_tell_a_key) {
    static const char *const others[] = {
        "", "1:2", "1:2:3:4", "1:2:65536", "1:2:3/beam/", "1:2:3/radar/1", "1:2:-3"};
    RprKey key;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(rpr_read_own_name(span_of_text(others[i]), &key));
    assert_true(rpr_read_own_name(span_of_text("1:2:65535/beam/258"), &key));
    assert_true(key.kind == RPR_BEAM && rpr_key_bits(key) == 0x00010002ffff0102);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spoiled_value_is_refused_or_gives_a_sound_pdu),
        cmocka_unit_test(spatial_has_the_size_of_its_algorithm),
        cmocka_unit_test(only_whole_names_tell_a_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
