/* Places, attitudes and motion on the WGS 84 ellipsoid, in metres, radians and seconds. It needs
 * nothing else of Orrery: link liborrery-geo. */
#ifndef ORRERY_GEO_H
#define ORRERY_GEO_H

#include <math.h>

#include <orrery/error.h>

#define ORR_PI 3.14159265358979323846
#define ORR_DEGREE (ORR_PI / 180)
#define ORR_EQUATORIAL_RADIUS 6378137.0
#define ORR_FLATTENING (1 / 298.257223563)

/* Vectors. A position or velocity is geocentric unless it is called local: x points to latitude 0
 * and longitude 0, z to the north pole, and the axes turn with the earth. */

typedef struct OrrVector {
    double x;
    double y;
    double z;
} OrrVector;

static inline OrrVector orr_plus(OrrVector a, OrrVector b) {
    return (OrrVector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline OrrVector orr_minus(OrrVector a, OrrVector b) {
    return (OrrVector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline OrrVector orr_times(OrrVector a, double factor) {
    return (OrrVector){a.x * factor, a.y * factor, a.z * factor};
}

static inline OrrVector orr_cross(OrrVector a, OrrVector b) {
    return (OrrVector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double orr_dot(OrrVector a, OrrVector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline double orr_length(OrrVector a) { return sqrt(orr_dot(a, a)); }

/* Three perpendicular unit vectors: a local or a body's frame, seen from the frame around it. */
typedef struct OrrAxes {
    OrrVector x;
    OrrVector y;
    OrrVector z;
} OrrAxes;

/* A vector's components along the axes, and the vector that has such components. */
static inline OrrVector orr_into_axes(const OrrAxes *axes, OrrVector outer) {
    return (OrrVector){orr_dot(axes->x, outer), orr_dot(axes->y, outer), orr_dot(axes->z, outer)};
}

static inline OrrVector orr_from_axes(const OrrAxes *axes, OrrVector inner) {
    return orr_plus(orr_plus(orr_times(axes->x, inner.x), orr_times(axes->y, inner.y)),
                    orr_times(axes->z, inner.z));
}

/* Places */

typedef struct OrrGeodetic {
    double latitude;  /* from -pi/2 to pi/2; beyond that, conversions give NaN */
    double longitude; /* positive to the east; results lie between -pi and pi */
    double height;    /* above the ellipsoid */
} OrrGeodetic;

ORR_API OrrVector orr_geocentric(OrrGeodetic place);
ORR_API OrrGeodetic orr_geodetic(OrrVector position);

/* A local frame. At a pole, north is the direction in which the given meridian arrives there. Use
 * `axes` alone for velocities. */
typedef struct OrrLocalFrame {
    OrrVector origin;
    OrrAxes axes;
} OrrLocalFrame;

ORR_API OrrLocalFrame orr_east_north_up(OrrGeodetic origin);
ORR_API OrrLocalFrame orr_north_east_down(OrrGeodetic origin);

static inline OrrVector orr_to_local(const OrrLocalFrame *frame, OrrVector position) {
    return orr_into_axes(&frame->axes, orr_minus(position, frame->origin));
}

static inline OrrVector orr_from_local(const OrrLocalFrame *frame, OrrVector local) {
    return orr_plus(frame->origin, orr_from_axes(&frame->axes, local));
}

/* The shortest way over the ellipsoid. Heights play no part, and a destination keeps its own. */
typedef struct OrrCourse {
    double distance;
    double bearing; /* at the start, clockwise from north, between -pi and pi */
} OrrCourse;

ORR_API OrrCourse orr_course(OrrGeodetic from, OrrGeodetic to);
ORR_API OrrGeodetic orr_destination(OrrGeodetic from, OrrCourse course);

/* UTM in the standard zone, with the exceptions of Norway and Svalbard, or UPS near the poles. */
typedef struct OrrUtm {
    int zone; /* 1 to 60, or 0 for UPS */
    bool north;
    double easting;
    double northing;
} OrrUtm;

ORR_API bool orr_to_utm(OrrGeodetic place, OrrUtm *utm, OrrError *error);
ORR_API bool orr_from_utm(OrrUtm utm, OrrGeodetic *place, OrrError *error);

/* MGRS, such as "10SFF0044950532". `digits` counts those of each coordinate, from 0 to 11: 5 names
 * the square metre that holds the place. Reading takes blanks and either case, and gives the
 * middle of the square at height 0. */
typedef struct OrrMgrs {
    char text[28];
} OrrMgrs;

ORR_API bool orr_to_mgrs(OrrGeodetic place, int digits, OrrMgrs *mgrs, OrrError *error);
ORR_API bool orr_from_mgrs(const char *text, OrrGeodetic *place, OrrError *error);

/* Attitudes. A body's axes are x forward, y right and z down. Both kinds of angles turn it about z,
 * then y, then x. Where the second is a right angle, the third comes back as 0. */

/* From north, east and down at the body's place. A heading comes back between 0 and 2 pi. */
typedef struct OrrAttitude {
    double heading;
    double pitch;
    double roll;
} OrrAttitude;

/* From the geocentric axes, as DIS and the RPR FOM have them. */
typedef struct OrrEuler {
    double psi;
    double theta;
    double phi;
} OrrEuler;

ORR_API OrrEuler orr_euler_at(OrrGeodetic place, OrrAttitude attitude);
ORR_API OrrAttitude orr_attitude_at(OrrGeodetic place, OrrEuler angles);
ORR_API OrrAxes orr_axes_of(OrrEuler angles);
ORR_API OrrEuler orr_euler_of(const OrrAxes *body);

/* Motion. A segment is a plain value, without pointers, that gives position and velocity at any
 * time. Before `start` and from `end` on it stands still, at its first and its last position. */

typedef enum OrrSegmentKind {
    ORR_SEGMENT_CONSTANT,
    ORR_SEGMENT_STRAIGHT,
    ORR_SEGMENT_GREAT_CIRCLE,
    ORR_SEGMENT_RHUMB_LINE,
    ORR_SEGMENT_LOITER,
    ORR_SEGMENT_ACCELERATED,
} OrrSegmentKind;

enum { ORR_PACE_TERMS = 12 };

/* How a leg over the ellipsoid is flown. Its height changes evenly with time. Where x goes from -1
 * at `start` to 1 at `end`, the share of the way that lies behind is (1 + x) / 2 + (1 - x * x)
 * times the sum of pace[k] * T_k(x), with Chebyshev's polynomials T_k. */
typedef struct OrrLeg {
    double height;
    double climb; /* over the whole leg */
    float pace[ORR_PACE_TERMS];
} OrrLeg;

typedef struct OrrSegment {
    OrrSegmentKind kind;
    double start;
    double end;   /* may be INFINITY */
    double speed; /* through space, so a climb takes its part; it holds to one part in a million */
    union {
        struct {
            OrrVector from; /* also of a constant segment */
            OrrVector velocity;
            OrrVector acceleration; /* only of an accelerated one */
        } straight;
        struct {
            OrrLeg leg;
            OrrVector up;    /* the ellipsoid's normal at the start... */
            OrrVector ahead; /* ...turns towards this unit vector... */
            double sweep;    /* ...through this angle */
        } great_circle;
        struct {
            OrrLeg leg;
            double latitude; /* at the start */
            double longitude;
            double northward; /* the change of latitude */
            double eastward;  /* the change of longitude over that of the isometric latitude, times
                                 `northward`; or the limit of that along a parallel */
        } rhumb_line;
        struct {
            OrrVector centre;
            OrrVector outward; /* to the position at the start... */
            OrrVector ahead;   /* ...and a quarter of a turn later */
            double rate;       /* radians a second */
        } loiter;
    };
} OrrSegment;

typedef struct OrrKinematics {
    OrrVector position;
    OrrVector velocity;
} OrrKinematics;

ORR_API OrrKinematics orr_segment_at(const OrrSegment *segment, double time);

/* It stays there for ever. */
ORR_API OrrSegment orr_constant_segment(OrrVector position, double start);

/* A line through space, which does not follow the earth's curve. */
ORR_API OrrSegment orr_straight_segment(OrrVector from, OrrVector velocity, double start,
                                        double duration);

/* A parabola, for a finite duration. Its `speed` is the greatest that it has. */
ORR_API OrrSegment orr_accelerated_segment(OrrKinematics from, OrrVector acceleration, double start,
                                           double duration);

/* These end on arrival. They refuse a latitude beyond a pole, a speed that is not positive, and a
 * great circle between antipodes (to within 6 m), which has no direction. A rhumb line keeps its
 * heading, and goes the shorter way round. */
ORR_API bool orr_great_circle_segment(OrrGeodetic from, OrrGeodetic to, double speed, double start,
                                      OrrSegment *segment, OrrError *error);
ORR_API bool orr_rhumb_line_segment(OrrGeodetic from, OrrGeodetic to, double speed, double start,
                                    OrrSegment *segment, OrrError *error);

typedef struct OrrLoiter {
    OrrGeodetic from; /* on the circle */
    double heading;   /* there */
    double radius;    /* positive turns right and negative left; at most 1,000 km */
    double speed;
    double duration; /* may be INFINITY */
} OrrLoiter;

/* A true circle, whose height varies by about 2 m at a radius of 50 km. */
ORR_API bool orr_loiter_segment(const OrrLoiter *loiter, double start, OrrSegment *segment,
                                OrrError *error);

#endif
