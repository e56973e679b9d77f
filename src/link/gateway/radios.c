/* The forms of radios, their signals and IFF. */
#include "link/gateway/coder.h"

#include "dis/codec/wire.h"

#include <stdlib.h>

static RPR_PUT(put_radio_type) {
    OrrDisRadioType type = record->pdu.transmitter.radio_type;
    type.country = htobe16(type.country);
    type.nomenclature = htobe16(type.nomenclature);
    return mempcpy(at, &type, sizeof type);
}

static RPR_GET(get_radio_type) {
    OrrDisRadioType *type = &record->pdu.transmitter.radio_type;
    if (bytes.size != sizeof *type) return false;
    memcpy(type, bytes.data, sizeof *type);
    type->country = be16toh(type->country);
    type->nomenclature = be16toh(type->nomenclature);
    return true;
}

const RprFormCoder rpr_radio_type = {put_radio_type, get_radio_type};

/* A beam has the same bytes in both, and DIS pads them. No pattern means all directions. */
enum { BEAM_PATTERN = 1, BEAM_SIZE = 36, PADDED_BEAM_SIZE = 40 };

static RPR_PUT(put_antenna) {
    const OrrDisTransmitter *radio = &record->pdu.transmitter;
    if (radio->pattern_type != BEAM_PATTERN || radio->pattern_size < BEAM_SIZE) return at;
    return mempcpy(store_be32(at, BEAM_PATTERN), radio->pattern, BEAM_SIZE);
}

static RPR_GET(get_antenna) {
    const uint8_t *kind = rpr_skip(&bytes, 4);
    if (!kind) return !bytes.size;
    if (load_be32(kind) != BEAM_PATTERN) return true;
    uint8_t *pattern = bytes.size >= BEAM_SIZE ? rpr_coder_take(coder, PADDED_BEAM_SIZE, 1) : NULL;
    if (!pattern) return false;
    OrrDisTransmitter *radio = &record->pdu.transmitter;
    radio->pattern_type = BEAM_PATTERN;
    radio->pattern_size = PADDED_BEAM_SIZE;
    radio->pattern = memcpy(pattern, bytes.data, BEAM_SIZE);
    return true;
}

const RprFormCoder rpr_antenna = {put_antenna, get_antenna};

static bool has_detail(uint16_t major) { return major >= 1 && major <= 6; }

static RPR_PUT(put_modulation) {
    const OrrDisModulation *modulation = &record->pdu.transmitter.modulation;
    at = store_be(at, modulation->major, 2);
    return has_detail(modulation->major) ? store_be(at, modulation->detail, 2) : at;
}

static RPR_GET(get_modulation) {
    OrrDisModulation *modulation = &record->pdu.transmitter.modulation;
    if (bytes.size < 2) return false;
    modulation->major = load_be16(bytes.data);
    if (!has_detail(modulation->major)) return true;
    if (bytes.size < 4) return false;
    modulation->detail = load_be16(bytes.data + 2);
    return true;
}

const RprFormCoder rpr_modulation = {put_modulation, get_modulation};

/* RPR knows frequency hopping only as that of SINCGARS: the net, the hop set and the lockout set,
 * then the key and the offset of time, which DIS has the other way round. */
enum { HOPS = 1, SINCGARS = 5, CCTT_SINCGARS = 6, HOPPING_SIZE = 16, SETS_SIZE = 6 };
enum { RPR_KEY_AT = 10, RPR_OFFSET_AT = 12, DIS_OFFSET_AT = 8, DIS_KEY_AT = 12 };

static bool is_sincgars(const OrrDisTransmitter *radio) {
    return radio->modulation.system == SINCGARS || radio->modulation.system == CCTT_SINCGARS;
}

static RPR_PUT(put_hopping) {
    const OrrDisTransmitter *radio = &record->pdu.transmitter;
    if (!(radio->modulation.spread_spectrum & HOPS)) return store_be(at, 0, 2);
    store_be(memset(at, 0, HOPPING_SIZE), HOPS, 2);
    if (is_sincgars(radio) && radio->modulation_size >= DIS_KEY_AT + 2) {
        memcpy(at + 4, radio->modulation_parameters, SETS_SIZE);
        memcpy(at + RPR_KEY_AT, radio->modulation_parameters + DIS_KEY_AT, 2);
        memcpy(at + RPR_OFFSET_AT, radio->modulation_parameters + DIS_OFFSET_AT, 4);
    }
    return at + HOPPING_SIZE;
}

static RPR_GET(get_hopping) {
    OrrDisTransmitter *radio = &record->pdu.transmitter;
    if (bytes.size < 2) return false;
    if (load_be16(bytes.data) != HOPS) return true;
    uint8_t *parameters =
        bytes.size == HOPPING_SIZE ? rpr_coder_take(coder, HOPPING_SIZE, 1) : NULL;
    if (!parameters) return false;
    radio->modulation.spread_spectrum |= HOPS;
    if (!is_sincgars(radio)) return true;
    memcpy(parameters, bytes.data + 4, SETS_SIZE);
    memcpy(parameters + DIS_KEY_AT, bytes.data + RPR_KEY_AT, 2);
    memcpy(parameters + DIS_OFFSET_AT, bytes.data + RPR_OFFSET_AT, 4);
    radio->modulation_parameters = parameters;
    radio->modulation_size = HOPPING_SIZE;
    return true;
}

const RprFormCoder rpr_hopping = {put_hopping, get_hopping};

/* RPR wants at least one byte. */
static RPR_PUT(put_signal_data) {
    if (!record->signal_size) return store_be(at, 0, 1);
    return mempcpy(at, record->pdu.signal.data, record->signal_size);
}

static RPR_GET(get_signal_data) {
    record->pdu.signal.data = bytes.data;
    record->signal_size = bytes.size;
    return true;
}

const RprFormCoder rpr_signal_data = {put_signal_data, get_signal_data};

enum { AUDIO_HEAD = 24, ENCODING_TYPES = 1 << 14 };

/* Audio names its radio only by the tag of its stream. Ours is the radio's key. */
static RPR_PUT(put_audio) {
    const OrrDisSignal *signal = &record->pdu.signal;
    RprKey key = {signal->entity, signal->radio, RPR_TRANSMITTER};
    const RprObject *radio = rpr_objects_find(coder->objects, key);
    at = store_be64(at, radio && radio->stream ? radio->stream : rpr_key_bits(key));
    at = store_be32(store_be32(at, signal->encoding), signal->sample_rate);
    at = store_be32(store_be32(at, (uint32_t)signal->bits << 16), signal->samples);
    return put_signal_data(coder, field, record, at);
}

static RPR_GET(get_audio) {
    const uint8_t *head = rpr_skip(&bytes, AUDIO_HEAD);
    if (!head || load_be32(head + 8) >= ENCODING_TYPES || load_be32(head + 20) > UINT16_MAX)
        return false;
    const RprObject *radio = numbered_pointer(&coder->objects->streams, load_be64(head));
    RprKey key = {{load_be16(head), load_be16(head + 2), load_be16(head + 4)}, load_be16(head + 6)};
    if (radio) key = radio->key;
    record->pdu.signal = (OrrDisSignal){key.id,
                                        key.number,
                                        .encoding = load_be16(head + 10),
                                        .sample_rate = load_be32(head + 12),
                                        .bits = load_be16(head + 16),
                                        .samples = load_be16(head + 22)};
    return get_signal_data(coder, field, bytes, record);
}

const RprFormCoder rpr_audio = {put_audio, get_audio};

/* Mode C has a sign in its lowest bit, and hundreds of feet above that. */
enum { MODE_C = 4, HIGHEST = 2047 };

static RPR_PUT(put_altitude) {
    uint16_t code = record->pdu.iff.parameters[MODE_C];
    int height = code >> 1 & HIGHEST;
    return store_be(at, (uint16_t)(code & 1 ? -height : height), 2);
}

static RPR_GET(get_altitude) {
    if (bytes.size != 2) return false;
    int height = (int16_t)load_be16(bytes.data);
    if (abs(height) > HIGHEST) return false;
    record->pdu.iff.parameters[MODE_C] |= (uint16_t)(abs(height) << 1 | (height < 0));
    return true;
}

const RprFormCoder rpr_altitude = {put_altitude, get_altitude};

enum { IFF_WORDS_SIZE = 20, IFF_SIGNAL_SIZE = 24 };

static RPR_PUT(put_iff_signals) {
    const OrrDisIffEmission *emission = &record->layer.emission;
    for (size_t i = 0; i < emission->signal_count; i++) {
        const OrrDisIffSignal *signal = &emission->signals[i];
        swap_words(at, signal, IFF_WORDS_SIZE, 4);
        at[IFF_WORDS_SIZE] = signal->applicable_modes;
        at = mempcpy(at + IFF_WORDS_SIZE + 1, signal->system_data, sizeof signal->system_data);
    }
    return at;
}

static RPR_GET(get_iff_signals) {
    size_t count = bytes.size / IFF_SIGNAL_SIZE;
    if (bytes.size % IFF_SIGNAL_SIZE || count > UINT16_MAX) return false;
    OrrDisIffSignal *signals = rpr_coder_take(coder, count, sizeof *signals);
    for (size_t i = 0; signals && i < count; i++) {
        const uint8_t *at = bytes.data + i * IFF_SIGNAL_SIZE;
        swap_words(&signals[i], at, IFF_WORDS_SIZE, 4);
        signals[i].applicable_modes = at[IFF_WORDS_SIZE];
        memcpy(signals[i].system_data, at + IFF_WORDS_SIZE + 1, sizeof signals->system_data);
    }
    record->layer.emission.signals = signals;
    record->layer.emission.signal_count = (uint16_t)count;
    return signals;
}

const RprFormCoder rpr_iff_signals = {put_iff_signals, get_iff_signals};
