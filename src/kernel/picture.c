#include <orrery/picture.h>

const OrrTable orr_signal_table = {
    "signals",
    ORR_COLUMNS({ORR_COLUMN(OrrSignalRow, name)}, {ORR_COLUMN(OrrSignalRow, unit)},
                {ORR_COLUMN(OrrSignalRow, at)}, {ORR_COLUMN(OrrSignalRow, value)},
                {ORR_COLUMN(OrrSignalRow, held)}),
    ORR_TABLE_PICTURE};

const OrrTable orr_schedule_table = {
    "schedule",
    ORR_COLUMNS({ORR_COLUMN(OrrScheduleRow, owner)}, {ORR_COLUMN(OrrScheduleRow, lane)},
                {ORR_COLUMN(OrrScheduleRow, state)}, {ORR_COLUMN(OrrScheduleRow, core)},
                {ORR_COLUMN(OrrScheduleRow, note)}, {ORR_DURATION(OrrScheduleRow, offset)}),
    ORR_TABLE_PICTURE};

const OrrTable orr_mark_table = {
    "marks",
    ORR_COLUMNS({ORR_COLUMN(OrrMarkRow, owner)}, {ORR_COLUMN(OrrMarkRow, lane)},
                {ORR_COLUMN(OrrMarkRow, mark)}, {ORR_DURATION(OrrMarkRow, offset)}),
    ORR_TABLE_PICTURE};

const OrrTable orr_position_table = {
    "positions",
    ORR_COLUMNS({ORR_COLUMN(OrrPositionRow, node)}, {ORR_COLUMN(OrrPositionRow, x)},
                {ORR_COLUMN(OrrPositionRow, y)}, {ORR_COLUMN(OrrPositionRow, estimated)},
                {ORR_COLUMN(OrrPositionRow, radius)}, {ORR_COLUMN(OrrPositionRow, off)},
                {ORR_COLUMN(OrrPositionRow, vx)}, {ORR_COLUMN(OrrPositionRow, vy)}),
    ORR_TABLE_PICTURE};

const OrrTable orr_scenery_table = {
    "scenery",
    ORR_COLUMNS({ORR_COLUMN(OrrSceneryRow, shape)}, {ORR_COLUMN(OrrSceneryRow, label)},
                {ORR_COLUMN(OrrSceneryRow, x)}, {ORR_COLUMN(OrrSceneryRow, y)},
                {ORR_COLUMN(OrrSceneryRow, x2)}, {ORR_COLUMN(OrrSceneryRow, y2)},
                {ORR_COLUMN(OrrSceneryRow, radius)}),
    ORR_TABLE_PICTURE};

const OrrTable orr_hop_table = {"hops",
                                ORR_COLUMNS({ORR_COLUMN(OrrHopRow, node)},
                                            {ORR_COLUMN(OrrHopRow, destination)},
                                            {ORR_COLUMN(OrrHopRow, next)}),
                                ORR_TABLE_PICTURE};

const OrrTable orr_object_table = {
    "objects",
    ORR_COLUMNS({ORR_COLUMN(OrrObjectRow, object)}, {ORR_COLUMN(OrrObjectRow, side)},
                {ORR_COLUMN(OrrObjectRow, kind)}, {ORR_COLUMN(OrrObjectRow, status)}),
    ORR_TABLE_PICTURE};

const OrrTable orr_waypoint_table = {
    "waypoints",
    ORR_COLUMNS({ORR_COLUMN(OrrWaypointRow, object)}, {ORR_INSTANT(OrrWaypointRow, at)},
                {ORR_COLUMN(OrrWaypointRow, latitude)}, {ORR_COLUMN(OrrWaypointRow, longitude)},
                {ORR_COLUMN(OrrWaypointRow, altitude)}, {ORR_COLUMN(OrrWaypointRow, place)}),
    ORR_TABLE_PICTURE};

#define PART(name, member)                                                                         \
    { name, ORR_COLUMN_NUMBER, offsetof(OrrMotionRow, member) }
#define VECTOR(prefix, member)                                                                     \
    PART(prefix "x", member[0]), PART(prefix "y", member[1]), PART(prefix "z", member[2])
#define PACE(k) PART("pace" #k, pace[k])

const OrrTable orr_motion_table = {
    "motions",
    ORR_COLUMNS({ORR_COLUMN(OrrMotionRow, object)}, {ORR_COLUMN(OrrMotionRow, kind)},
                {ORR_COLUMN(OrrMotionRow, start)}, {ORR_COLUMN(OrrMotionRow, end)},
                VECTOR("", position), VECTOR("u", u), VECTOR("w", w),
                {ORR_COLUMN(OrrMotionRow, turn)}, {ORR_COLUMN(OrrMotionRow, height)},
                {ORR_COLUMN(OrrMotionRow, climb)}, PACE(0), PACE(1), PACE(2), PACE(3), PACE(4),
                PACE(5), PACE(6), PACE(7), PACE(8), PACE(9), PACE(10), PACE(11)),
    ORR_TABLE_LIVE};

const OrrTable orr_place_table = {"places",
                                  ORR_COLUMNS({ORR_COLUMN(OrrPlaceRow, name)},
                                              {ORR_COLUMN(OrrPlaceRow, latitude)},
                                              {ORR_COLUMN(OrrPlaceRow, longitude)}),
                                  ORR_TABLE_LIVE};

const OrrTable orr_sensor_table = {
    "sensors", ORR_COLUMNS({ORR_COLUMN(OrrSensorRow, object)}, {ORR_COLUMN(OrrSensorRow, range)}),
    ORR_TABLE_PICTURE};

const OrrTable orr_detection_table = {
    "detections",
    ORR_COLUMNS({ORR_COLUMN(OrrDetectionRow, object)}, {ORR_COLUMN(OrrDetectionRow, target)},
                {ORR_COLUMN(OrrDetectionRow, latitude)}, {ORR_COLUMN(OrrDetectionRow, longitude)},
                {ORR_COLUMN(OrrDetectionRow, altitude)}),
    ORR_TABLE_PICTURE};

const OrrTable orr_track_table = {
    "tracks",
    ORR_COLUMNS({ORR_COLUMN(OrrTrackRow, object)}, {ORR_COLUMN(OrrTrackRow, track)},
                {ORR_COLUMN(OrrTrackRow, target)}, {ORR_COLUMN(OrrTrackRow, latitude)},
                {ORR_COLUMN(OrrTrackRow, longitude)}, {ORR_COLUMN(OrrTrackRow, altitude)},
                {ORR_COLUMN(OrrTrackRow, deviation)}),
    ORR_TABLE_PICTURE};

const OrrTable orr_shot_table = {
    "shots",
    ORR_COLUMNS({ORR_COLUMN(OrrShotRow, object)}, {ORR_COLUMN(OrrShotRow, shot)},
                {ORR_COLUMN(OrrShotRow, event)}, {ORR_COLUMN(OrrShotRow, target)},
                {ORR_COLUMN(OrrShotRow, latitude)}, {ORR_COLUMN(OrrShotRow, longitude)},
                {ORR_COLUMN(OrrShotRow, altitude)}),
    ORR_TABLE_PICTURE};

const OrrTable orr_station_table = {
    "stations",
    ORR_COLUMNS({ORR_COLUMN(OrrStationRow, role)}, {ORR_COLUMN(OrrStationRow, x)},
                {ORR_COLUMN(OrrStationRow, y)}, {ORR_COLUMN(OrrStationRow, places)}),
    ORR_TABLE_PICTURE};

const OrrTable orr_trip_table = {
    "trips",
    ORR_COLUMNS({ORR_COLUMN(OrrTripRow, origin)}, {ORR_COLUMN(OrrTripRow, destination)},
                {ORR_COLUMN(OrrTripRow, unit)}, {ORR_COLUMN(OrrTripRow, pieces)},
                {ORR_COLUMN(OrrTripRow, wait)}, {ORR_COLUMN(OrrTripRow, duration)}),
    ORR_TABLE_PICTURE};
