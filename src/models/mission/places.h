/* Places as a scenario writes them, and the earth's shape as missions need it. */
#ifndef MODELS_MISSION_PLACES_H
#define MODELS_MISSION_PLACES_H

#include <orrery/inquiry.h>
#include <orrery/mission.h>

#define MEAN_RADIUS 6371e3
#define LOWEST_ALTITUDE (-12e3)
#define HIGHEST_ALTITUDE 1000e3

typedef struct Location {
    const char *place;
    double latitude;
    double longitude;
    double altitude;
    const char *mgrs;
    double east;
    double north;
    OrrGeodetic found; /* by find_location; its height is NaN if none was given */
} Location;

/* The fields of a Location that lies at the start of a record. */
/* clang-format off */
#define COORDINATE_FIELDS                                                                          \
    {ORR_FIELD(Location, latitude), .unit = "rad", .min = "-90 deg", .max = "90 deg",              \
     .hemispheres = "NS", .help = "Geodetic, positive to the north"},                              \
    {ORR_FIELD(Location, longitude), .unit = "rad", .min = "-360 deg", .max = "360 deg",           \
     .hemispheres = "EW", .help = "Positive to the east"},                                         \
    {ORR_FIELD(Location, mgrs), .help = "A grid reference, in place of those two"},                \
    {ORR_FIELD(Location, altitude), .unit = "m", .min = "-12 km", .max = "1000 km",                \
     .help = "Above the ellipsoid"}
#define LOCATION_FIELDS                                                                            \
    {ORR_FIELD(Location, place), .help = "One of the scenario's `places`, or a position"},         \
    COORDINATE_FIELDS,                                                                             \
    {ORR_FIELD(Location, east), .unit = "m", .min = "-5000 km", .max = "5000 km",                  \
     .help = "An offset from there, over the ground"},                                             \
    {ORR_FIELD(Location, north), .unit = "m", .min = "-5000 km", .max = "5000 km",                 \
     .help = "Likewise"}
/* clang-format on */

extern const OrrField location_fields[];

/* The service that holds the scenario's `places`. */
extern const OrrComponentType places_type;

/* Fills in `found`, or refuses the model. */
bool find_location(OrrSetup *setup, Location *location);

/* The same for a text that names a place. */
bool find_named_position(OrrSetup *setup, const char *const *name, OrrVector *position);

/* Whether any part of it was written. */
bool is_located(const OrrSetup *setup, const Location *location);

/* Good to a few centimetres near the surface, and far quicker than orr_geodetic. */
static inline double altitude_of(OrrVector position) {
    const double stretch = 1 / ((1 - ORR_FLATTENING) * (1 - ORR_FLATTENING)) - 1;
    double square = orr_dot(position, position);
    return sqrt(square) *
           (1 - ORR_EQUATORIAL_RADIUS / sqrt(square + stretch * position.z * position.z));
}

static inline double distance_between(OrrVector first, OrrVector second) {
    return orr_length(orr_minus(first, second));
}

static inline OrrVector unit_of(OrrVector vector) {
    double length = orr_length(vector);
    return length > 0 ? orr_times(vector, 1 / length) : (OrrVector){0, 0, 1};
}

/* Axes whose x is the given unit vector. */
static inline OrrAxes axes_around(OrrVector x) {
    OrrVector y = unit_of(fabs(x.z) < 0.7 ? (OrrVector){-x.y, x.x, 0} : (OrrVector){0, -x.z, x.y});
    return (OrrAxes){x, y, orr_cross(x, y)};
}

static inline double now_in_seconds(const OrrContext *sim) {
    return orr_to_seconds(sim, orr_now(sim));
}

/* The ticks from now to a time, rounded up; 0 if it has passed, and ORR_NEVER beyond the clock. */
OrrTime ticks_until(const OrrContext *sim, double seconds);

/* As the tables of picture.h have it: in degrees. */
OrrGeodetic drawn_place(OrrVector position);

typedef struct EntityName {
    char text[112];
} EntityName;

/* Also of an outsider. NULL for ORR_NO_TARGET. */
const char *name_entity(const OrrContext *sim, uint64_t id, EntityName *name);

/* Answers with latitude, longitude, altitude, speed and heading, each name after the prefix. */
void answer_state(OrrAnswer *answer, const char *prefix, OrrKinematics state);

#endif
