/* What a model tells the report to draw: signals, schedules, a plane and a globe. These are tables
 * in the manner of table.h, and their rows are added only where orr_wants_picture is true:
 *
 *     if (orr_wants_picture(sim)) {
 *         orr_add_row(sim, &orr_schedule_table, &(OrrScheduleRow){.lane = "pid", .state =
 * "ready"});
 *     }
 *
 * A study keeps a bounded number of each table's rows, of each case's first replication, and the
 * report says where it shows a part. The live view gets all rows of all entities while the run is
 * slow enough, and otherwise those of each type's `show` (see component.h). Drawing must never
 * change events, draws or metrics. */
#ifndef ORRERY_PICTURE_H
#define ORRERY_PICTURE_H

#include <orrery/table.h>

/* Of the entities that one `count` makes, the report draws only so many. */
enum { ORR_MAX_DRAWN_COPIES = 200 };

static inline bool orr_wants_picture(const OrrContext *sim) {
    return orr_wants_changes(sim) &&
           (orr_is_watched(sim) || orr_entity_index(sim) < ORR_MAX_DRAWN_COPIES);
}

/* Signals */

/* A signal that the report draws as COMPONENT.NAME, or as COMPONENT if `name` is NULL. It lies in
 * the arena and starts zeroed but for its first two members, whose texts must outlast the run.
 * Signals with one unit whose names end alike, digits aside, start out in one chart. */
typedef struct OrrPlot {
    const char *name;
    const char *unit; /* SI; NULL for a plain number */
    bool begun;
    double time; /* of the last point, in seconds */
    double value;
    double low; /* the range so far, to which the drawing's precision is relative */
    double high;
} OrrPlot;

/* The signal has this value from now on, and is drawn as steps. Call it at the start and at every
 * change. It does nothing where no picture is wanted, or if the value is the last one. */
ORR_API void orr_plot_value(OrrContext *sim, OrrPlot *plot, double value);

/* Writes one value for each plot, at a time in seconds. It must change nothing that the run reads.
 */
typedef void OrrCurve(void *user, double seconds, double *values);

/* Draws `count` signals that are smooth from `from` to `to` seconds, such as a solver's step with
 * its dense output. It calls `curve` at both ends and as often in between as straight lines need to
 * follow it, so a span may hold many oscillations. Give each span once it is final, in the order of
 * time, and the last one in `finish`; a signal may jump from one span to the next. It does nothing
 * where no picture is wanted. */
ORR_API void orr_plot_span(OrrContext *sim, OrrPlot *plots, size_t count, double from, double to,
                           OrrCurve *curve, void *user);

/* What those two add. */
typedef struct OrrSignalRow {
    const char *name;
    const char *unit;
    double at; /* in seconds */
    double value;
    int64_t held; /* 1 if the value holds until the next point, 0 if a line leads there */
} OrrSignalRow;

ORR_API const OrrTable orr_signal_table;

/* Schedules */

/* Begins an interval of one lane, which lasts until the lane's next row or the end of the run. Rows
 * that change nothing, and intervals of no length, are dropped. Lanes are drawn in the order of
 * their first rows, so add an "idle" row for each at the start. The states are
 *   of a task or handler:  "running", "ready", "blocked" (also asleep within a job) and "idle";
 *   of a network's node:   "sending", "waiting", "backoff", "collision", "idle" and "off".
 * Any other state, such as a state machine's, is drawn with its name in a colour of its own. */
typedef struct OrrScheduleRow {
    const char *owner; /* the full name of the processor or network; NULL for this component */
    const char *lane;  /* the task, handler or node */
    const char *state;
    int64_t core;     /* from 0, while running */
    const char *note; /* such as the frame that is sent or what a task is blocked on; may be NULL */
    OrrTime offset;   /* from now, also negative. A lane's rows must come in the order of time. */
} OrrScheduleRow;

ORR_API const OrrTable orr_schedule_table;

/* An instant on a lane: "release", or one of the troubles "missed" (a deadline), "overrun" (of a
 * budget), "killed" and "dropped" (a frame or a job). */
typedef struct OrrMarkRow {
    const char *owner;
    const char *lane;
    const char *mark;
    OrrTime offset; /* from now, also negative */
} OrrMarkRow;

ORR_API const OrrTable orr_mark_table;

/* The plane, in metres */

/* Where a node is now, or believes that it is. It moves in a straight line to its next row of the
 * same sort, so a fixed node needs one row, and one that starts to move needs another then. */
typedef struct OrrPositionRow {
    const char *node; /* unique in the model; NULL for this component's full name */
    double x;
    double y;
    int64_t estimated; /* 1 for a belief, of which only x, y and `radius` are read */
    double radius;     /* from now on: its radio's reach, or a belief's standard deviation; or 0 */
    int64_t off;       /* 1 from when it is switched off or has no energy left */
    double vx;         /* its velocity, if known, which a live view goes by until the next row */
    double vy;
} OrrPositionRow;

ORR_API const OrrTable orr_position_table;

/* Something that stands on the plane for the whole run. */
typedef struct OrrSceneryRow {
    const char *shape; /* "wall" from x, y to x2, y2; "box" with those corners; "disc"; "goal" */
    const char *label; /* may be NULL */
    double x;
    double y;
    double x2;
    double y2;
    double radius; /* of a disc or a goal, around x, y */
} OrrSceneryRow;

ORR_API const OrrTable orr_scenery_table;

/* From now on, `node` passes what is meant for `destination` to `next`. All three are named as in
 * the table of positions. */
typedef struct OrrHopRow {
    const char *node;
    const char *destination;
    const char *next; /* NULL once the route is lost */
} OrrHopRow;

ORR_API const OrrTable orr_hop_table;

/* The factory, with the states and the history of table.h. The floor is the entity's own plane. */

/* At the start, from each station. */
typedef struct OrrStationRow {
    const char *role; /* "server", "store", "source", "transport", "carrier" or "exit" */
    double x;         /* NaN if it has no place on the floor */
    double y;
    int64_t places; /* the parts that a store has room for; -1 if there is no limit */
} OrrStationRow;

ORR_API const OrrTable orr_station_table;

/* A vehicle of the component that adds it sets out. It stands at `origin` for `wait` seconds, takes
 * `duration` for the way, and stays at `destination` until its next row. */
typedef struct OrrTripRow {
    const char *origin; /* a station of the entity, or a full name; NULL for its own place */
    const char *destination;
    int64_t unit;   /* from 0 */
    int64_t pieces; /* on board */
    double wait;    /* negative if it is under way */
    double duration;
} OrrTripRow;

ORR_API const OrrTable orr_trip_table;

/* The globe. Latitudes and longitudes are geodetic, in degrees, and altitudes in metres. Each row
 * is about the entity that adds it, which is named as in the scenario: "frigate" or "jets[3]". In
 * a model of one entity, or to draw several objects from one, name them in `object`. */

/* At the start, or when it is created, and whenever its status changes. */
typedef struct OrrObjectRow {
    const char *object; /* NULL for this entity */
    const char *side;   /* may be NULL; "blue", "red", "green" and "neutral" get their colours */
    const char *kind;   /* its class, such as "Ship" */
    const char *status; /* such as "intact" or "damaged"; "destroyed" and "removed" end its route */
} OrrObjectRow;

ORR_API const OrrTable orr_object_table;

/* Where an object is at a time, which may lie ahead. It goes from one waypoint to the next along a
 * great circle at a steady speed, and stands still before the first and after the last. A waypoint
 * replaces those of its object that are not earlier, so a new plan begins with one for now. Give
 * any other curve enough of them: a loiter one every 15 degrees, a long leg one every 500 km. */
typedef struct OrrWaypointRow {
    const char *object;
    OrrTime at;
    double latitude;
    double longitude;
    double altitude;
    const char *place; /* its name, if it has one */
} OrrWaypointRow;

ORR_API const OrrTable orr_waypoint_table;

/* Where orr_is_watched is true: the segment of geo.h that an object follows from now on, which the
 * live view evaluates in place of its waypoints. Angles are in radians.
 *
 *     kind           x, y, z   u                     w                     turn
 *     constant       from
 *     straight       from      velocity
 *     accelerated    from      velocity              acceleration
 *     loiter         centre    outward               ahead                 rate
 *     great_circle             up                    ahead                 sweep
 *     rhumb_line               latitude, longitude   northward, eastward
 */
typedef struct OrrMotionRow {
    const char *object;
    const char *kind;
    double start; /* in seconds */
    double end;   /* NaN if it has none */
    double position[3];
    double u[3];
    double w[3];
    double turn;
    double height; /* these three are an OrrLeg's */
    double climb;
    double pace[12];
} OrrMotionRow;

ORR_API const OrrTable orr_motion_table;

/* Where orr_is_watched is true: a place that commands can name. */
typedef struct OrrPlaceRow {
    const char *name;
    double latitude;
    double longitude;
} OrrPlaceRow;

ORR_API const OrrTable orr_place_table;

/* The component that adds it sees this far from now on; 0 once it is off. */
typedef struct OrrSensorRow {
    const char *object;
    double range;
} OrrSensorRow;

ORR_API const OrrTable orr_sensor_table;

/* What the component that adds it has perceived. */
typedef struct OrrDetectionRow {
    const char *object; /* that carries the sensor */
    const char *target; /* the object that it truly was; NULL for a false alarm or clutter */
    double latitude;
    double longitude;
    double altitude;
} OrrDetectionRow;

ORR_API const OrrTable orr_detection_table;

/* A track's estimate, after an update. The track ends with its last row. */
typedef struct OrrTrackRow {
    const char *object; /* that keeps the track */
    int64_t track;      /* unique in the component that adds it */
    const char *target; /* the object that it truly follows, if that is known */
    double latitude;
    double longitude;
    double altitude;
    double deviation; /* of the position, in metres: the root of the covariance's trace */
} OrrTrackRow;

ORR_API const OrrTable orr_track_table;

/* One row as a shot is "fired", at the shooter's position, and one where it has "hit" or "missed".
 * If another entity adds the second, it names the shooter. */
typedef struct OrrShotRow {
    const char *object; /* that shoots */
    int64_t shot;       /* unique for that object */
    const char *event;
    const char *target;
    double latitude;
    double longitude;
    double altitude;
} OrrShotRow;

ORR_API const OrrTable orr_shot_table;

#endif
