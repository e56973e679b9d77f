/* Motion segments. A leg over the ellipsoid is a path of its normal, which has no singular point at
 * a pole or the date line. */
#include "geo/pace.h"

#include <string.h>

#define ECCENTRICITY_SQUARED (ORR_FLATTENING * (2 - ORR_FLATTENING))

/* A leg stays well away from the centres of curvature, where a place has no single normal. */
#define LOWEST_HEIGHT (-1e6)
#define HIGHEST_HEIGHT 2e6
#define WIDEST_LOITER 1e6

typedef struct Curvature {
    double across;   /* the radius in the prime vertical, N */
    double meridian; /* M / N */
} Curvature;

static Curvature curvature_at(double sine_of_latitude) {
    double squeeze = 1 / (1 - ECCENTRICITY_SQUARED * sine_of_latitude * sine_of_latitude);
    return (Curvature){ORR_EQUATORIAL_RADIUS * sqrt(squeeze), (1 - ECCENTRICITY_SQUARED) * squeeze};
}

/* The point at a height over a normal, and how it moves as those two change. */
static OrrKinematics over_normal(OrrVector up, OrrVector turning, double height, double rising) {
    Curvature curvature = curvature_at(up.z);
    double radius = curvature.across;
    double growth = radius * curvature.meridian * up.z * turning.z *
                    (ECCENTRICITY_SQUARED / (1 - ECCENTRICITY_SQUARED));
    OrrKinematics state = {
        orr_times(up, radius + height),
        orr_plus(orr_times(turning, radius + height), orr_times(up, growth + rising))};
    state.position.z -= ECCENTRICITY_SQUARED * radius * up.z;
    state.velocity.z -= ECCENTRICITY_SQUARED * (radius * turning.z + growth * up.z);
    return state;
}

/* Evaluating */

/* A vector turned towards its perpendicular, and its rate of change. */
static OrrKinematics turn(OrrVector from, OrrVector towards, double angle, double rate) {
    double sine = sin(angle);
    double cosine = cos(angle);
    return (OrrKinematics){
        orr_plus(orr_times(from, cosine), orr_times(towards, sine)),
        orr_minus(orr_times(towards, cosine * rate), orr_times(from, sine * rate))};
}

static OrrKinematics great_circle_normal(const OrrSegment *segment, double share, double rate) {
    double sweep = segment->great_circle.sweep;
    return turn(segment->great_circle.up, segment->great_circle.ahead, share * sweep, rate * sweep);
}

/* The change of the isometric latitude over that of the latitude, without cancellation. */
static double mercator_scale(double latitude, double change) {
    double half = sin(change / 2);
    double rise = 2 * cos(latitude + change / 2) * half;
    if (fabs(change) < 1e-100) return curvature_at(sin(latitude)).meridian / cos(latitude);
    double eccentricity = sqrt(ECCENTRICITY_SQUARED);
    double sines = sin(latitude) * sin(latitude + change);
    double spherical = asinh(rise / (cos(latitude) * cos(latitude + change)));
    double correction = atanh(eccentricity * rise / (1 - ECCENTRICITY_SQUARED * sines));
    return (spherical - eccentricity * correction) / change;
}

static OrrKinematics rhumb_line_normal(const OrrSegment *segment, double share, double rate) {
    double northward = segment->rhumb_line.northward;
    double eastward = segment->rhumb_line.eastward;
    double first = segment->rhumb_line.latitude;
    double longitude = segment->rhumb_line.longitude;
    if (eastward != 0) longitude += eastward * share * mercator_scale(first, share * northward);

    OrrVector east = {-sin(longitude), cos(longitude), 0};
    OrrKinematics up = turn((OrrVector){east.y, -east.x, 0}, (OrrVector){0, 0, 1},
                            first + share * northward, rate * northward);
    double sideways = rate * eastward * curvature_at(up.position.z).meridian;
    return (OrrKinematics){up.position, orr_plus(up.velocity, orr_times(east, sideways))};
}

typedef OrrKinematics Normal(const OrrSegment *segment, double share, double rate);

static inline OrrKinematics fly(const OrrSegment *segment, const OrrLeg *leg, Normal *normal,
                                double elapsed) {
    double frequency = 1 / (segment->end - segment->start);
    double done = elapsed * frequency;
    Progress progress = pace_at(leg, done);
    OrrKinematics up = normal(segment, progress.share, progress.rate * frequency);
    return over_normal(up.position, up.velocity, leg->height + leg->climb * done,
                       leg->climb * frequency);
}

static OrrKinematics under_way(const OrrSegment *segment, double elapsed) {
    switch (segment->kind) {
    case ORR_SEGMENT_GREAT_CIRCLE:
        return fly(segment, &segment->great_circle.leg, great_circle_normal, elapsed);
    case ORR_SEGMENT_RHUMB_LINE:
        return fly(segment, &segment->rhumb_line.leg, rhumb_line_normal, elapsed);
    case ORR_SEGMENT_LOITER: {
        double rate = segment->loiter.rate;
        OrrKinematics state =
            turn(segment->loiter.outward, segment->loiter.ahead, rate * elapsed, rate);
        return (OrrKinematics){orr_plus(segment->loiter.centre, state.position), state.velocity};
    }
    case ORR_SEGMENT_STRAIGHT: {
        OrrVector velocity = segment->straight.velocity;
        return (OrrKinematics){orr_plus(segment->straight.from, orr_times(velocity, elapsed)),
                               velocity};
    }
    case ORR_SEGMENT_ACCELERATED: {
        OrrVector gain = orr_times(segment->straight.acceleration, elapsed);
        OrrVector mean = orr_plus(segment->straight.velocity, orr_times(gain, 0.5));
        return (OrrKinematics){orr_plus(segment->straight.from, orr_times(mean, elapsed)),
                               orr_plus(segment->straight.velocity, gain)};
    }
    default:
        return (OrrKinematics){segment->straight.from};
    }
}

OrrKinematics orr_segment_at(const OrrSegment *segment, double time) {
    if (time >= segment->start && time < segment->end) {
        return under_way(segment, time - segment->start);
    }
    double elapsed = time < segment->start ? 0 : segment->end - segment->start;
    return (OrrKinematics){under_way(segment, elapsed).position};
}

/* Making. Segments are compared and sent as bytes, so their padding is cleared too. */

static void begin(OrrSegment *segment, OrrSegmentKind kind, double start, double duration,
                  double speed) {
    memset(segment, 0, sizeof *segment);
    segment->kind = kind;
    segment->start = start;
    segment->end = start + duration;
    segment->speed = speed;
}

OrrSegment orr_constant_segment(OrrVector position, double start) {
    OrrSegment segment;
    begin(&segment, ORR_SEGMENT_CONSTANT, start, INFINITY, 0);
    segment.straight.from = position;
    return segment;
}

OrrSegment orr_straight_segment(OrrVector from, OrrVector velocity, double start, double duration) {
    OrrSegment segment;
    begin(&segment, ORR_SEGMENT_STRAIGHT, start, duration, orr_length(velocity));
    segment.straight.from = from;
    segment.straight.velocity = velocity;
    return segment;
}

OrrSegment orr_accelerated_segment(OrrKinematics from, OrrVector acceleration, double start,
                                   double duration) {
    OrrSegment segment = orr_straight_segment(from.position, from.velocity, start, duration);
    double last = orr_length(orr_plus(from.velocity, orr_times(acceleration, duration)));
    segment.kind = ORR_SEGMENT_ACCELERATED;
    segment.speed = segment.speed > last ? segment.speed : last;
    segment.straight.acceleration = acceleration;
    return segment;
}

#define REFUSE(error, ...) orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){0}, __VA_ARGS__)

static bool check_place(OrrGeodetic place, OrrError *error) {
    if (!(fabs(place.latitude) <= ORR_PI / 2 + 1e-15)) {
        return REFUSE(error, "a latitude of %g deg is beyond the pole; give -90 to 90 deg",
                      place.latitude / ORR_DEGREE);
    }
    if (!isfinite(place.longitude)) return REFUSE(error, "the longitude is not a number");
    if (place.height >= LOWEST_HEIGHT && place.height <= HIGHEST_HEIGHT) return true;
    return REFUSE(error, "a height of %g km is too far from the surface; give %g to %g km",
                  place.height / 1e3, LOWEST_HEIGHT / 1e3, HIGHEST_HEIGHT / 1e3);
}

static bool check_speed(double speed, OrrError *error) {
    if (speed > 0 && isfinite(speed)) return true;
    return REFUSE(error, "a speed of %g m/s leads nowhere; give one above 0", speed);
}

static double great_circle_stretch(const OrrSegment *segment, double share, double height) {
    OrrKinematics up = great_circle_normal(segment, share, 1);
    return orr_length(over_normal(up.position, up.velocity, height, 0).velocity);
}

static double rhumb_line_stretch(const OrrSegment *segment, double share, double height) {
    OrrKinematics up = rhumb_line_normal(segment, share, 1);
    return orr_length(over_normal(up.position, up.velocity, height, 0).velocity);
}

/* Times a leg whose way is laid out. One of less than a millimetre is a straight line. */
static bool time_leg(OrrSegment *segment, OrrLeg *leg, Stretch *stretch, OrrGeodetic from,
                     OrrGeodetic to) {
    leg->height = from.height;
    leg->climb = to.height - from.height;
    if (stretch(segment, 0, 0) > 1e-3) {
        segment->end += hypot(pace_fit(leg, stretch, segment), leg->climb) / segment->speed;
        if (segment->end > segment->start) return true;
    }
    OrrVector first = orr_geocentric(from);
    OrrVector way = orr_minus(orr_geocentric(to), first);
    double duration = orr_length(way) / segment->speed;
    OrrVector velocity = orr_times(way, duration > 0 ? 1 / duration : 0);
    *segment = orr_straight_segment(first, velocity, segment->start, duration);
    return true;
}

static OrrVector normal_at(OrrGeodetic place) {
    double level = cos(place.latitude);
    return (OrrVector){level * cos(place.longitude), level * sin(place.longitude),
                       sin(place.latitude)};
}

bool orr_great_circle_segment(OrrGeodetic from, OrrGeodetic to, double speed, double start,
                              OrrSegment *segment, OrrError *error) {
    if (!check_place(from, error) || !check_place(to, error)) return false;
    if (!check_speed(speed, error)) return false;
    OrrVector up = normal_at(from);
    OrrVector goal = normal_at(to);
    OrrVector ahead = orr_cross(orr_cross(up, goal), up);
    double sine = orr_length(ahead);
    double cosine = orr_dot(up, goal);
    if (cosine < 0 && sine < 1e-6) {
        return REFUSE(error, "the ends of this leg are antipodes, so it could go any way round; "
                             "add a place between them");
    }
    begin(segment, ORR_SEGMENT_GREAT_CIRCLE, start, 0, speed);
    segment->great_circle.up = up;
    segment->great_circle.ahead = orr_times(ahead, sine > 0 ? 1 / sine : 0);
    segment->great_circle.sweep = atan2(sine, cosine);
    return time_leg(segment, &segment->great_circle.leg, great_circle_stretch, from, to);
}

static bool is_pole(OrrGeodetic place) { return cos(place.latitude) < 1e-12; }

bool orr_rhumb_line_segment(OrrGeodetic from, OrrGeodetic to, double speed, double start,
                            OrrSegment *segment, OrrError *error) {
    if (!check_place(from, error) || !check_place(to, error)) return false;
    if (!check_speed(speed, error)) return false;
    begin(segment, ORR_SEGMENT_RHUMB_LINE, start, 0, speed);
    double northward = to.latitude - from.latitude;
    segment->rhumb_line.latitude = from.latitude;
    segment->rhumb_line.northward = northward;

    /* The only rhumb line that reaches a pole without circling it for ever is a meridian. */
    segment->rhumb_line.longitude = is_pole(from) ? to.longitude : from.longitude;
    if (!is_pole(from) && !is_pole(to)) {
        double change = remainder(to.longitude - from.longitude, 2 * ORR_PI);
        segment->rhumb_line.eastward = change / mercator_scale(from.latitude, northward);
    }
    return time_leg(segment, &segment->rhumb_line.leg, rhumb_line_stretch, from, to);
}

bool orr_loiter_segment(const OrrLoiter *loiter, double start, OrrSegment *segment,
                        OrrError *error) {
    if (!check_place(loiter->from, error) || !check_speed(loiter->speed, error)) return false;
    double radius = fabs(loiter->radius);
    if (!(radius > 0 && radius <= WIDEST_LOITER)) {
        return REFUSE(error, "a loiter cannot have a radius of %g m; give more than 0, up to %g km",
                      radius, WIDEST_LOITER / 1e3);
    }
    if (!(loiter->duration >= 0) || !isfinite(loiter->heading)) {
        return REFUSE(error, "a loiter needs a heading, and a duration that is not negative");
    }

    /* The circle lies on the sphere that fits the ellipsoid across the heading. */
    OrrVector ahead = {sin(loiter->heading), cos(loiter->heading), 0};
    Curvature curvature = curvature_at(sin(loiter->from.latitude));
    double sphere = curvature.across / (ahead.x * ahead.x / curvature.meridian + ahead.y * ahead.y);
    double drop = radius * radius / (sphere + loiter->from.height);
    double level = copysign(sqrt(radius * radius - drop * drop), loiter->radius);
    OrrVector inward = {ahead.y * level, -ahead.x * level, -drop};

    OrrLocalFrame frame = orr_east_north_up(loiter->from);
    begin(segment, ORR_SEGMENT_LOITER, start, loiter->duration, loiter->speed);
    segment->loiter.centre = orr_from_local(&frame, inward);
    segment->loiter.outward = orr_from_axes(&frame.axes, orr_times(inward, -1));
    segment->loiter.ahead = orr_from_axes(&frame.axes, orr_times(ahead, radius));
    segment->loiter.rate = loiter->speed / radius;
    return true;
}
