#include "study/layers.h"

#include <orrery/picture.h>

/* So many cases have all the rows that a layer allows, and more share them. */
enum { FULL_SHARES = 2 };

/* How many rows are looked at for each that can be kept. They take time, so they have a bound. */
enum { INTAKE_IF_CUT = 4, INTAKE_IF_THINNED = 25 };

/* Every member of these rows takes eight bytes. */
#define AT(Row, member) (offsetof(Row, member) / 8)

const LayerRule layer_rules[ORR_LAYER_COUNT] = {
    [ORR_LAYER_SIGNALS] = {&orr_signal_table, SIGNAL_SUBJECT, ENVELOPE, 60000, 100,
                           .time = AT(OrrSignalRow, at), .watched = AT(OrrSignalRow, value)},
    [ORR_LAYER_SCHEDULE] = {&orr_schedule_table, COMPONENT_SUBJECT, CUT, 80000, 40,
                            .time = AT(OrrScheduleRow, offset)},
    [ORR_LAYER_MARKS] = {&orr_mark_table, COMPONENT_SUBJECT, CUT, 40000, 250,
                         .time = AT(OrrMarkRow, offset)},
    [ORR_LAYER_POSITIONS] = {&orr_position_table, COMPONENT_SUBJECT, THIN, 30000, 1000,
                             .key = AT(OrrPositionRow, estimated),
                             .watched = AT(OrrPositionRow, off)},
    [ORR_LAYER_SCENERY] = {&orr_scenery_table, NO_SUBJECT, CUT, 4000, 1},
    [ORR_LAYER_HOPS] = {&orr_hop_table, COMPONENT_SUBJECT, CUT, 20000, 1000},
    [ORR_LAYER_OBJECTS] = {&orr_object_table, ENTITY_SUBJECT, CUT, 20000, 1000},
    [ORR_LAYER_WAYPOINTS] = {&orr_waypoint_table, ENTITY_SUBJECT, CUT, 40000, 1000,
                             .time = AT(OrrWaypointRow, at)},
    [ORR_LAYER_SENSORS] = {&orr_sensor_table, ENTITY_SUBJECT, CUT, 20000, 1000},
    [ORR_LAYER_DETECTIONS] = {&orr_detection_table, ENTITY_SUBJECT, SAMPLE, 20000, 1000},
    [ORR_LAYER_TRACKS] = {&orr_track_table, ENTITY_SUBJECT, THIN, 32000, 2000,
                          .key = AT(OrrTrackRow, track), .by_component = true},
    [ORR_LAYER_SHOTS] = {&orr_shot_table, ENTITY_SUBJECT, CUT, 20000, 1000},
    [ORR_LAYER_STATIONS] = {&orr_station_table, NO_SUBJECT, CUT, 4000, 1},
    [ORR_LAYER_TRIPS] = {&orr_trip_table, NO_SUBJECT, CUT, 20000, 1},
};

OrrLayerKind layer_read(Row row, OrrCell cells[ORR_MAX_COLUMNS]) {
    for (OrrLayerKind layer = 0; layer < ORR_LAYER_COUNT; layer++) {
        if (row_read_as(row, layer_rules[layer].table, cells)) return layer;
    }
    return ORR_LAYER_COUNT;
}

const char *layer_subject(Subject subject, const char *source, const char *given,
                          char name[LONGEST_SUBJECT]) {
    if (subject == NO_SUBJECT || (subject != SIGNAL_SUBJECT && *given)) return given;
    if (subject == COMPONENT_SUBJECT || (subject == SIGNAL_SUBJECT && !*given)) return source;
    char *end =
        mempcpy(name, source, subject == ENTITY_SUBJECT ? strcspn(source, ".") : strlen(source));
    if (subject == SIGNAL_SUBJECT) {
        *end++ = '.';
        end = mempcpy(end, given, strnlen(given, LONGEST_SOURCE - 1));
    }
    *end = '\0';
    return name;
}

size_t layer_share(OrrLayerKind layer, size_t case_count) {
    size_t cases = case_count < ORR_MAX_PICTURED_CASES ? case_count : ORR_MAX_PICTURED_CASES;
    return layer_rules[layer].most_rows * FULL_SHARES / (cases < FULL_SHARES ? FULL_SHARES : cases);
}

size_t layer_intake(OrrLayerKind layer, size_t case_count) {
    bool cut = layer_rules[layer].excess == CUT;
    return layer_share(layer, case_count) * (cut ? INTAKE_IF_CUT : INTAKE_IF_THINNED);
}

size_t layer_cell(const LayerRule *rule, size_t column) {
    return ORR_CELL_SUBJECT + column - (rule->time && column > rule->time);
}
