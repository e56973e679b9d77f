#include "models/mission/places.h"

#include <orrery/picture.h>
#include <orrery/text.h>

#include <stdio.h>

typedef struct Places {
    ORR_MAP_OF(Location) places;
    bool found; /* each entry has its position */
} Places;

const OrrField location_fields[] = {LOCATION_FIELDS, {0}};

static const OrrField coordinate_fields[] = {
    {"at", ORR_FIELD_TEXT, offsetof(Location, place),
     .help = "Its latitude and longitude in one line, or a grid reference"},
    COORDINATE_FIELDS,
    {0},
};

static bool has_coordinates(const OrrSetup *setup, const Location *location) {
    return orr_is_given_at(setup, ORR_AT(location->latitude)) ||
           orr_is_given_at(setup, ORR_AT(location->longitude));
}

bool is_located(const OrrSetup *setup, const Location *location) {
    return location->place || location->mgrs || has_coordinates(setup, location);
}

/* Rather than like a misspelt name, such as WP12. */
static bool looks_like_position(const char *text) {
    size_t letters = strspn(text, "NS +-\u2212");
    return text[letters] >= '0' && text[letters] <= '9' &&
           strpbrk(text + letters, " ,;/ABCDEFGHJKLMNPQRSTUVWX");
}

static bool read_position(OrrSetup *setup, const char *const *text, OrrGeodetic *found) {
    OrrError error;
    bool valid = orr_from_mgrs(*text, found, &error) ||
                 orr_read_coordinates(*text, &found->latitude, &found->longitude, &error);
    found->height = NAN;
    return valid || orr_reject_at(setup, ORR_AT(*text), "%s", error.message);
}

static bool find_coordinates(OrrSetup *setup, const Location *location, OrrGeodetic *found) {
    if (location->mgrs) {
        OrrError error;
        if (has_coordinates(setup, location))
            return orr_reject_at(setup, ORR_AT(location->mgrs),
                                 "the place is given twice; keep `mgrs`, or the coordinates");
        if (!orr_from_mgrs(location->mgrs, found, &error))
            return orr_reject_at(setup, ORR_AT(location->mgrs), "%s", error.message);
    } else if (orr_is_given_at(setup, ORR_AT(location->latitude)) &&
               orr_is_given_at(setup, ORR_AT(location->longitude))) {
        *found = (OrrGeodetic){location->latitude, location->longitude};
    } else {
        return orr_reject_at(setup, ORR_AT(*location),
                             "this does not say where; give both `latitude` and `longitude`, or "
                             "`mgrs`, or a place's name");
    }
    found->height = orr_is_given_at(setup, ORR_AT(location->altitude)) ? location->altitude : NAN;
    return true;
}

static bool is_given_once(OrrSetup *setup, const Location *location) {
    return !(location->mgrs || has_coordinates(setup, location)) ||
           orr_reject_at(setup, ORR_AT(location->place),
                         "the place is given twice; keep this, or its coordinates");
}

static bool find_entry(OrrSetup *setup, const Location *entry, OrrGeodetic *found) {
    if (!entry->place) return find_coordinates(setup, entry, found);
    if (!is_given_once(setup, entry) || !read_position(setup, &entry->place, found)) return false;
    if (orr_is_given_at(setup, ORR_AT(entry->altitude))) found->height = entry->altitude;
    return true;
}

static bool look_up(OrrSetup *setup, const char *const *name, OrrGeodetic *found) {
    OrrLink link = orr_service_link(setup, &places_type);
    const Places *table = orr_linked_struct(setup, &link);
    size_t count = table ? table->places.count : 0;
    size_t index = count ? orr_find_key(table->places.keys, count, *name) : 0;
    if (index < count && table->found) {
        *found = table->places.items[index].found;
        return true;
    }
    if (index < count) return find_entry(setup, &table->places.items[index], found);
    if (looks_like_position(*name)) return read_position(setup, name, found);
    if (count)
        return orr_reject_name(setup, ORR_AT(*name), "place", *name, table->places.keys, count);
    return orr_reject_at(setup, ORR_AT(*name),
                         "there is no place %s; name it under `places`, at the top of the "
                         "scenario, with its latitude and longitude",
                         orr_quote(*name).text);
}

bool find_named_position(OrrSetup *setup, const char *const *name, OrrVector *position) {
    OrrGeodetic found = {0};
    if (!look_up(setup, name, &found)) return false;
    if (isnan(found.height)) found.height = 0;
    *position = orr_geocentric(found);
    return true;
}

static bool find_named(OrrSetup *setup, Location *location) {
    if (!is_given_once(setup, location) || !look_up(setup, &location->place, &location->found))
        return false;
    if (orr_is_given_at(setup, ORR_AT(location->altitude)))
        location->found.height = location->altitude;
    return true;
}

bool find_location(OrrSetup *setup, Location *location) {
    if (!(location->place ? find_named(setup, location)
                          : find_coordinates(setup, location, &location->found)))
        return false;
    OrrCourse offset = {hypot(location->east, location->north),
                        atan2(location->east, location->north)};
    if (offset.distance > 0) location->found = orr_destination(location->found, offset);
    return true;
}

/* A command that comes during the run can no longer ask what was written here. */
static bool prepare(OrrSetup *setup, Places *table) {
    for (size_t i = 0; i < table->places.count; i++) {
        Location *entry = (Location *)&table->places.items[i];
        if (!find_entry(setup, entry, &entry->found)) return false;
    }
    table->found = true;
    return true;
}

static void show(OrrContext *sim, const Places *table) {
    for (size_t i = 0; i < table->places.count; i++) {
        OrrGeodetic place = table->places.items[i].found;
        orr_add_row(sim, &orr_place_table,
                    &(OrrPlaceRow){table->places.keys[i], place.latitude / ORR_DEGREE,
                                   place.longitude / ORR_DEGREE});
    }
}

const OrrComponentType places_type = {
    .name = "place_table",
    .size = sizeof(Places),
    .fields =
        ORR_FIELDS({ORR_MAP_FIELD(Places, places, ORR_RECORD_ITEM(Location, coordinate_fields),
                                  .shorthand = true),
                    .help = "Places on the globe by name, each with its latitude and longitude."}),
    .prepare = ORR_PREPARE(prepare),
    .lookahead = orr_sends_nothing,
    .show = ORR_SHOW(show),
};

OrrTime ticks_until(const OrrContext *sim, double seconds) {
    double ticks = ceil(seconds * sim->ticks_per_second);
    if (!(ticks < 0x1.fp62)) return ORR_NEVER;
    return ticks > 0 && (OrrTime)ticks > orr_now(sim) ? (OrrTime)ticks - orr_now(sim) : 0;
}

OrrGeodetic drawn_place(OrrVector position) {
    OrrGeodetic place = orr_geodetic(position);
    return (OrrGeodetic){place.latitude / ORR_DEGREE, place.longitude / ORR_DEGREE, place.height};
}

const char *name_entity(const OrrContext *sim, uint64_t id, EntityName *name) {
    return id == ORR_NO_TARGET ? NULL : orr_object_name(sim, id, name->text, sizeof name->text);
}

void answer_state(OrrAnswer *answer, const char *prefix, OrrKinematics state) {
    OrrGeodetic place = orr_geodetic(state.position);
    OrrLocalFrame frame = orr_north_east_down(place);
    OrrVector local = orr_into_axes(&frame.axes, state.velocity);
    const struct {
        const char *name;
        double value;
        const char *unit;
    } parts[] = {
        {"latitude", place.latitude / ORR_DEGREE, "deg"},
        {"longitude", place.longitude / ORR_DEGREE, "deg"},
        {"altitude", round(place.height * 1e3) / 1e3 + 0.0, "m"},
        {"speed", orr_length(local), "m/s"},
        {"heading", fmod(atan2(local.y, local.x + 0.0) / ORR_DEGREE + 360, 360), "deg"},
    };
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        char name[160];
        snprintf(name, sizeof name, "%s%s", prefix, parts[i].name);
        orr_answer(answer, name, parts[i].value, parts[i].unit);
    }
}
