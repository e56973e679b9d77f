#include "results/geojson.h"

#include "base/number.h"
#include "results/course.h"
#include "results/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A millionth of a degree is 11 cm. */
enum { DEGREE_DECIMALS = 6, METRE_DECIMALS = 1, SECOND_DECIMALS = 3 };

/* What the table of objects says of one. */
typedef struct Identity {
    size_t side;
    size_t kind;
    size_t status; /* the last */
    double gone;   /* when it was destroyed or removed, or else the run ended */
} Identity;

typedef struct Writer {
    FILE *stream;
    size_t features;
    size_t variant;
    const OrrPicture *picture;
    const OrrLayer *layer;
    Identity *identities; /* for each of the picture's texts */
    Course course;
} Writer;

static double cell_named(const OrrLayer *layer, const double *row, const char *name) {
    size_t column = 0;
    while (strcmp(layer->columns[column].name, name) != 0) column++;
    return row[column];
}

static json_t *name_json(const Writer *writer, size_t text) {
    return text_json(text ? writer->picture->texts.items[text] : NULL);
}

/* NULL if there is no memory. */
static Identity *identify(const OrrPicture *picture) {
    Identity *identities = calloc(picture->texts.count, sizeof *identities);
    if (!identities) return NULL;
    for (size_t i = 0; i < picture->texts.count; i++) identities[i].gone = picture->end;
    const OrrLayer *objects = &picture->layers[ORR_LAYER_OBJECTS];
    for (size_t i = 0; i < objects->count; i++) {
        const double *row = objects->cells + i * objects->width;
        Identity *identity = &identities[(size_t)row[ORR_CELL_SUBJECT]];
        identity->side = (size_t)cell_named(objects, row, "side");
        identity->kind = (size_t)cell_named(objects, row, "kind");
        identity->status = (size_t)cell_named(objects, row, "status");
        const char *status = picture->texts.items[identity->status];
        if (strcmp(status, "destroyed") == 0 || strcmp(status, "removed") == 0)
            identity->gone = fmin(identity->gone, row[ORR_CELL_TIME]);
    }
    return identities;
}

/* As far as it has come by `end`. Rows without a place on the globe are passed over. */
static bool trace(Writer *writer, const double *row, size_t count, double end) {
    const OrrLayer *layer = writer->layer;
    Course *course = &writer->course;
    course->count = 0;
    for (; count > 0; count--, row += layer->width) {
        Fix fix = {cell_named(layer, row, "longitude"), cell_named(layer, row, "latitude"),
                   cell_named(layer, row, "altitude"), row[ORR_CELL_TIME]};
        if (!(fabs(fix.latitude) <= 90) || !isfinite(fix.longitude)) continue;
        if (!isfinite(fix.altitude)) fix.altitude = 0;
        if (fix.time > end && course->count > 0) {
            Fix last = course->items[course->count - 1];
            double share = (end - last.time) / (fix.time - last.time);
            return !(share > 0) || course_extend(course, fix_between(last, fix, share));
        }
        if (!course_extend(course, fix)) return false;
    }
    return true;
}

/* Far faster than printf, and the same in any locale. Returns the end of the text. */
static char *put_decimal(char *text, double value, int decimals) {
    uint64_t scale = 1;
    for (int i = 0; i < decimals; i++) scale *= 10;
    uint64_t units = (uint64_t)llround(fmin(fabs(value) * (double)scale, 0x1p62));
    if (value < 0 && units > 0) *text++ = '-';
    text = number_put_digits(text, units / scale, 1);
    if (units % scale == 0) return text;
    *text = '.';
    return number_put_digits(text + 1, units % scale, decimals);
}

typedef char *FixWriter(char *text, const Fix *fix);

static char *put_position(char *text, const Fix *fix) {
    text = put_decimal(stpcpy(text, "["), fix->longitude, DEGREE_DECIMALS);
    text = put_decimal(stpcpy(text, ","), fix->latitude, DEGREE_DECIMALS);
    return stpcpy(put_decimal(stpcpy(text, ","), fix->altitude, METRE_DECIMALS), "]");
}

static char *put_time(char *text, const Fix *fix) {
    return put_decimal(text, fix->time, SECOND_DECIMALS);
}

static bool stands_still(const Course *course) {
    for (size_t i = 1; i < course->count; i++) {
        if (course->items[i].longitude != course->items[0].longitude ||
            course->items[i].latitude != course->items[0].latitude)
            return false;
    }
    return true;
}

/* Nested as the coordinates of a Point or of a MultiLineString are. */
static void write_fixes(const Writer *writer, FixWriter *put_fix, bool point) {
    for (size_t i = 0; i < (point ? 1 : writer->course.count); i++) {
        const Fix *fix = &writer->course.items[i];
        char text[4 * NUMBER_TEXT_SIZE];
        const char *before = fix->begins ? "],[" : ",";
        if (i == 0) before = point ? "" : "[[";
        fwrite(text, 1, (size_t)(put_fix(stpcpy(text, before), fix) - text), writer->stream);
    }
    if (!point) fputs("]]", writer->stream);
}

static json_t *properties_json(const Writer *writer, const double *first, const double *last) {
    size_t object = (size_t)first[ORR_CELL_SUBJECT];
    const Identity *identity = &writer->identities[object];
    json_t *json = put(json_object(), "variant", count_json(writer->variant));
    json = put(json, "object", name_json(writer, object));
    json = put(json, "side", name_json(writer, identity->side));
    if (writer->layer == &writer->picture->layers[ORR_LAYER_WAYPOINTS]) {
        json = put(json, "kind", name_json(writer, identity->kind));
        json = put(json, "status", name_json(writer, identity->status));
    } else {
        double number = fmin(cell_named(writer->layer, first, "track"), 0x1p62);
        json = put(json, "component", name_json(writer, (size_t)first[ORR_CELL_COMPONENT]));
        json = put(json, "track", json_integer((json_int_t)number));
        json = put(json, "target",
                   name_json(writer, (size_t)cell_named(writer->layer, last, "target")));
    }
    const Course *course = &writer->course;
    json = put(json, "start", number_json(course->items[0].time));
    return put(json, "end", number_json(course->items[course->count - 1].time));
}

static bool write_feature(Writer *writer, const double *first, size_t count) {
    const OrrPicture *picture = writer->picture;
    bool route = writer->layer == &picture->layers[ORR_LAYER_WAYPOINTS];
    double end = route ? writer->identities[(size_t)first[ORR_CELL_SUBJECT]].gone : picture->end;
    if (!trace(writer, first, count, end)) return false;
    if (writer->course.count == 0) return true;
    json_t *properties = properties_json(writer, first, first + (count - 1) * writer->layer->width);
    char *text = json_dumps(properties, JSON_COMPACT | JSON_EMBED | JSON_REAL_PRECISION(15));
    json_decref(properties);
    if (!text) return false;
    bool point = stands_still(&writer->course);
    fprintf(writer->stream, "%s\n{\"type\":\"Feature\",\"properties\":{%s,\"times\":",
            writer->features++ ? "," : "", text);
    free(text);
    write_fixes(writer, put_time, point);
    fprintf(writer->stream, "},\"geometry\":{\"type\":\"%s\",\"coordinates\":",
            point ? "Point" : "MultiLineString");
    write_fixes(writer, put_position, point);
    fputs("}}", writer->stream);
    return true;
}

static bool write_case(Writer *writer, OrrLayerKind kind) {
    const OrrLayer *layer = writer->layer = &writer->picture->layers[kind];
    writer->identities = identify(writer->picture);
    bool written = writer->identities != NULL;
    const double *row = layer->cells;
    for (size_t i = 0; written && i < layer->strands.count; i++) {
        written = write_feature(writer, row, layer->strands.items[i].count);
        row += layer->strands.items[i].count * layer->width;
    }
    free(writer->identities);
    return written;
}

bool geojson_write(FILE *stream, const OrrStudyResult *study, OrrLayerKind layer) {
    Writer writer = {stream};
    fputs("{\"type\":\"FeatureCollection\",\"features\":[", stream);
    bool written = true;
    for (; written && writer.variant < study->case_count; writer.variant++) {
        writer.picture = study->cases[writer.variant].account.picture;
        if (writer.picture) written = write_case(&writer, layer);
    }
    fputs("\n]}\n", stream);
    free(writer.course.items);
    return written;
}
