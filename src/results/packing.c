/* A picture for the report's document. Its columns are packed as bytes, which keeps every digit and
 * is many times faster to write and to read than decimal text. */
#include "results/document.h"

#include <orrery/picture.h>

#include <endian.h>
#include <math.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

typedef struct Column {
    const double *first;
    size_t stride;
    size_t count;
} Column;

/* The bytes that each value needs: 0 if all are the same, 1 or 2 for small counts, else 8. */
static size_t size_needed(Column column) {
    size_t size = 1;
    bool same = true;
    for (size_t i = 0; i < column.count; i++) {
        double value = column.first[i * column.stride];
        same = same && value == *column.first;
        if (!(value >= 0 && value <= UINT16_MAX && value == (uint16_t)value)) size = sizeof value;
        if (size == 1 && value > UINT8_MAX) size = 2;
        if (!same && size == sizeof value) break;
    }
    return same && isfinite(*column.first) ? 0 : size;
}

static void pack(Column column, size_t size, unsigned char *bytes) {
    for (size_t i = 0; i < column.count; i++) {
        double value = column.first[i * column.stride];
        uint64_t bits = size < sizeof value ? (uint64_t)value : 0;
        if (size == sizeof value) memcpy(&bits, &value, sizeof value);
        bits = htole64(bits);

        /* The next value overwrites what is too much. */
        memcpy(bytes + i * size, &bits, sizeof bits);
    }
}

static json_t *column_json(Column column) {
    size_t size = size_needed(column);
    if (size == 0) column.count = 1;
    if (size == 0) size = sizeof(double);
    size_t length = size * column.count;
    unsigned char *bytes = malloc(length + sizeof(double));
    unsigned char *text = malloc(length / 3 * 4 + 8);
    json_t *json = NULL;
    if (bytes && text) {
        pack(column, size, bytes);
        int letters = EVP_EncodeBlock(text, bytes, (int)length);
        json = append(append(json_array(), count_json(size)),
                      json_stringn_nocheck((const char *)text, (size_t)letters));
    }
    free(bytes);
    free(text);
    return json;
}

static json_t *strands_json(const OrrLayer *layer) {
    json_t *list = json_array();
    for (size_t i = 0; i < layer->strands.count; i++) {
        const OrrStrand *strand = &layer->strands.items[i];
        json_t *json = put(json_object(), "count", count_json(strand->count));
        if (isfinite(strand->end)) json = put(json, "end", number_json(strand->end));
        if (strand->sample > 1) json = put(json, "sample", number_json(strand->sample));
        if (strand->grain > 0) {
            json = put(json, "grain", number_json(strand->grain));
            json = put(json, "thinned_from", number_json(strand->thinned_from));
        }
        list = append(list, json);
    }
    return list;
}

static json_t *layer_json(const OrrLayer *layer) {
    json_t *columns = json_object();
    json_t *texts = json_array();
    for (size_t i = 0; i < layer->width; i++) {
        const OrrColumn *column = &layer->columns[i];
        columns = put(columns, column->name,
                      column_json((Column){layer->cells + i, layer->width, layer->count}));
        if (column->kind == ORR_COLUMN_TEXT) texts = append(texts, text_json(column->name));
    }
    json_t *json = put(put(json_object(), "columns", columns), "text_columns", texts);
    json = put(json, "strands", strands_json(layer));
    return put(json, "omitted", count_json(layer->omitted_strands));
}

bool is_in_report(const OrrPicture *picture) {
    for (OrrLayerKind kind = 0; picture && kind < ORR_LAYER_STATIONS; kind++) {
        if (picture->layers[kind].count > 0) return true;
    }
    return false;
}

json_t *picture_json(const OrrPicture *picture) {
    if (!is_in_report(picture)) return json_null();
    json_t *texts = json_array();
    for (size_t i = 0; i < picture->texts.count; i++) {
        texts = append(texts, text_json(picture->texts.items[i]));
    }
    json_t *layers = json_object();
    for (const OrrLayer *layer = picture->layers; layer < picture->layers + ORR_LAYER_STATIONS;
         layer++) {
        if (layer->count > 0) layers = put(layers, layer->name, layer_json(layer));
    }
    json_t *crowds = json_array();
    for (size_t i = 0; i < picture->crowds.count; i++) {
        json_t *crowd = put(json_object(), "name", text_json(picture->crowds.items[i].name));
        crowd = put(crowd, "count", count_json(picture->crowds.items[i].count));
        crowds = append(crowds, put(crowd, "drawn", count_json(ORR_MAX_DRAWN_COPIES)));
    }
    json_t *json = put(json_object(), "end", number_json(picture->end));
    return put(put(put(json, "texts", texts), "layers", layers), "crowds", crowds);
}
