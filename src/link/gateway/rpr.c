#include "link/gateway/rpr.h"

#include "dis/exercise/state.h"
#include "link/gateway/words.h"

enum { LOCATION_AT = 8, FROZEN_AT = 32, ANGLES_AT = 36, RATES_AT = 48, RATE_SIZE = 12 };

size_t rpr_put_type(uint8_t *at, OrrDisEntityType type) {
    type.country = htobe16(type.country);
    memcpy(at, &type, RPR_TYPE_SIZE);
    return RPR_TYPE_SIZE;
}

bool rpr_get_type(OrrBytes bytes, OrrDisEntityType *type) {
    if (bytes.size != RPR_TYPE_SIZE) return false;
    memcpy(type, bytes.data, RPR_TYPE_SIZE);
    type->country = be16toh(type->country);
    return true;
}

enum { MOVES = 1, ACCELERATES = 2, TURNS = 4 };

static const uint8_t rates_of[] = {
    [ORR_DIS_FPW] = MOVES,
    [ORR_DIS_RPW] = MOVES | TURNS,
    [ORR_DIS_RVW] = MOVES | ACCELERATES | TURNS,
    [ORR_DIS_FVW] = MOVES | ACCELERATES,
    [ORR_DIS_FPB] = MOVES,
    [ORR_DIS_RPB] = MOVES | TURNS,
    [ORR_DIS_RVB] = MOVES | ACCELERATES | TURNS,
    [ORR_DIS_FVB] = MOVES | ACCELERATES,
};

static bool has_variant(unsigned algorithm) {
    return algorithm >= ORR_DIS_STATIC && algorithm <= ORR_DIS_FVB;
}

size_t rpr_put_spatial(uint8_t *at, const OrrDisEntityState *state) {
    unsigned algorithm = state->algorithm;
    if (!has_variant(algorithm)) algorithm = dis_simplest_algorithm(state);
    store_be(at, (uint64_t)algorithm << 56, 8);
    swap_words(at + LOCATION_AT, &state->location, sizeof state->location, 8);
    store_be(at + FROZEN_AT, state->appearance & ORR_DIS_FROZEN ? 1 << 24 : 0, 4);
    swap_words(at + ANGLES_AT, &state->orientation, RATE_SIZE, 4);
    const OrrDisVector *rates[] = {&state->velocity, &state->acceleration,
                                   &state->angular_velocity};
    size_t size = RATES_AT;
    for (int i = 0; i < 3; i++) {
        if (!(rates_of[algorithm] >> i & 1)) continue;
        swap_words(at + size, rates[i], RATE_SIZE, 4);
        size += RATE_SIZE;
    }
    return size;
}

/* A number is not finite if its exponent is all ones. */
static bool is_finite(const uint8_t *spatial, size_t size) {
    bool finite = true;
    for (size_t at = LOCATION_AT; at < FROZEN_AT; at += 8)
        finite &= (load_be(spatial + at, 2) & 0x7ff0) != 0x7ff0;
    for (size_t at = ANGLES_AT; at < size; at += 4)
        finite &= (load_be(spatial + at, 2) & 0x7f80) != 0x7f80;
    return finite;
}

size_t rpr_spatial_size(OrrBytes bytes) {
    const uint8_t *at = bytes.data;
    if (bytes.size < RATES_AT || !has_variant(*at)) return 0;
    unsigned rates = rates_of[*at];
    size_t size = RATES_AT + RATE_SIZE * ((rates & 1) + (rates >> 1 & 1) + (rates >> 2));
    return bytes.size >= size && is_finite(at, size) ? size : 0;
}

bool rpr_get_spatial(OrrBytes bytes, OrrDisEntityState *state) {
    if (!rpr_spatial_size(bytes)) return false;
    const uint8_t *at = bytes.data;
    state->algorithm = *at;
    swap_words(&state->location, at + LOCATION_AT, sizeof state->location, 8);
    state->appearance &= ~(uint32_t)ORR_DIS_FROZEN;
    if (at[FROZEN_AT]) state->appearance |= ORR_DIS_FROZEN;
    swap_words(&state->orientation, at + ANGLES_AT, RATE_SIZE, 4);
    OrrDisVector *rates[] = {&state->velocity, &state->acceleration, &state->angular_velocity};
    at += RATES_AT;
    for (int i = 0; i < 3; i++) {
        *rates[i] = (OrrDisVector){0};
        if (!(rates_of[state->algorithm] >> i & 1)) continue;
        swap_words(rates[i], at, RATE_SIZE, 4);
        at += RATE_SIZE;
    }
    return true;
}

size_t rpr_put_tag(uint8_t *at, uint32_t timestamp) {
    for (int i = 0; i < 8; i++)
        at[i] = (uint8_t) "0123456789ABCDEF"[timestamp >> (28 - 4 * i) & 15];
    at[8] = 0;
    return RPR_TAG_SIZE;
}

bool rpr_get_tag(OrrBytes tag, uint32_t *timestamp) {
    if (tag.size < 8) return false;
    const uint8_t *at = tag.data;
    uint32_t read = 0;
    bool sound = true;
    for (int i = 0; i < 8; i++) {
        sound &= (at[i] - (unsigned)'0' < 10) | ((at[i] | 0x20U) - 'a' < 6);
        read = read << 4 | ((at[i] & 15U) + 9 * (at[i] >> 6U));
    }
    if (sound) *timestamp = read;
    return sound;
}
