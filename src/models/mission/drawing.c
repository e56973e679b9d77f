#include "models/mission/drawing.h"

/* In metres: a term of a leg's pace that moves a body by less is sent as 0. */
#define LEAST_PACE_TERM 1e-3

_Static_assert(sizeof(OrrMotionRow){0}.pace == ORR_PACE_TERMS * sizeof(double), "a column a term");

static void put_vector(double parts[3], OrrVector vector) {
    parts[0] = vector.x;
    parts[1] = vector.y;
    parts[2] = vector.z;
}

static void put_leg(OrrMotionRow *row, const OrrSegment *segment, const OrrLeg *leg) {
    double length = segment->speed * (segment->end - segment->start);
    row->height = leg->height;
    row->climb = leg->climb;
    for (int k = 0; k < ORR_PACE_TERMS; k++)
        row->pace[k] = fabsf(leg->pace[k]) * length < LEAST_PACE_TERM ? 0 : leg->pace[k];
}

static OrrMotionRow motion_row(const char *object, const OrrSegment *segment) {
    static const char *const kinds[] = {[ORR_SEGMENT_CONSTANT] = "constant",
                                        [ORR_SEGMENT_STRAIGHT] = "straight",
                                        [ORR_SEGMENT_GREAT_CIRCLE] = "great_circle",
                                        [ORR_SEGMENT_RHUMB_LINE] = "rhumb_line",
                                        [ORR_SEGMENT_LOITER] = "loiter",
                                        [ORR_SEGMENT_ACCELERATED] = "accelerated"};
    OrrMotionRow row = {object, kinds[segment->kind], segment->start,
                        isfinite(segment->end) ? segment->end : NAN};
    switch (segment->kind) {
    case ORR_SEGMENT_GREAT_CIRCLE:
        put_leg(&row, segment, &segment->great_circle.leg);
        put_vector(row.u, segment->great_circle.up);
        put_vector(row.w, segment->great_circle.ahead);
        row.turn = segment->great_circle.sweep;
        break;
    case ORR_SEGMENT_RHUMB_LINE:
        put_leg(&row, segment, &segment->rhumb_line.leg);
        put_vector(row.u, (OrrVector){segment->rhumb_line.latitude, segment->rhumb_line.longitude});
        put_vector(row.w, (OrrVector){segment->rhumb_line.northward, segment->rhumb_line.eastward});
        break;
    case ORR_SEGMENT_LOITER:
        put_vector(row.position, segment->loiter.centre);
        put_vector(row.u, segment->loiter.outward);
        put_vector(row.w, segment->loiter.ahead);
        row.turn = segment->loiter.rate;
        break;
    default:
        put_vector(row.position, segment->straight.from);
        put_vector(row.u, segment->straight.velocity);
        put_vector(row.w, segment->straight.acceleration);
    }
    return row;
}

void draw_motion(OrrContext *sim, const char *object, const OrrSegment *segment) {
    if (!orr_is_watched(sim)) return;
    OrrMotionRow row = motion_row(object, segment);
    orr_add_row(sim, &orr_motion_table, &row);
}
