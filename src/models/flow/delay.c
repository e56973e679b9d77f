#include "models/flow/metrics.h"

#include "models/flow/part.h"

typedef struct Delay {
    OrrStation station;
    OrrTimes time;
    OrrLevel length;
} Delay;

enum { END_DELAY, END_SHIPMENT };

static void enter(OrrContext *sim, Delay *delay, OrrPart *part) {
    orr_change_level(sim, &delay->length, 1);
    OrrTime time = orr_draw_work(sim, &delay->time, part);
    if (orr_ship(sim, &delay->station, part, time)) {
        orr_send(sim, orr_port(sim, END_SHIPMENT), time ? time : 1, &part, sizeof part);
    } else if (time == 0) {
        orr_offer(sim, &delay->station, part, 0);
    } else {
        orr_send(sim, orr_port(sim, END_DELAY), time, &part, sizeof part);
    }
}

static void leave(OrrContext *sim, Delay *delay, OrrPart *part) {
    (void)part;
    orr_change_level(sim, &delay->length, -1);
}

static void end_delay(OrrContext *sim, Delay *delay, OrrPart *const *part) {
    orr_offer(sim, &delay->station, *part, 0);
}

static void end_shipment(OrrContext *sim, Delay *delay, OrrPart *const *part) {
    leave(sim, delay, *part);
    orr_destroy_part(sim, &delay->station, *part, ORR_SHIPPED);
}

static OrrTraits describe(const Delay *delay) {
    return (OrrTraits){ORR_ROLE_TRANSPORT, ORR_UNLIMITED, .instant = takes_no_time(&delay->time)};
}

static bool prepare(OrrSetup *setup, Delay *delay) {
    return orr_prepare_station(setup, &delay->station) &&
           orr_declare_capacity(setup, &delay->station, &(OrrCapacity){.times = &delay->time});
}

static bool review(OrrSetup *setup, const Delay *delay) {
    return orr_check_times(setup, &delay->time);
}

static OrrTime lookahead(const Delay *delay) {
    OrrTime floor = orr_station_lookahead(&delay->station);
    OrrTime least = least_time(&delay->station, &delay->time);
    return least > floor ? least : floor;
}

const OrrComponentType orr_delay_type = {
    .name = "delay",
    .help = "Holds any number of parts, each for its own time, also on the way to another entity",
    .size = sizeof(Delay),
    .fields = ORR_FIELDS(
        {ORR_TIMES_FIELD(Delay, time), .required = true,
         .help = "The time that a part takes, also by product; to another entity, at least a tick"},
        ORR_STATION_TO),
    .events =
        ORR_EVENTS([END_DELAY] = ORR_EVENT(end_delay, sizeof(OrrPart *)),
                   [END_SHIPMENT] = ORR_EVENT(end_shipment, sizeof(OrrPart *)), ORR_STATION_EVENTS),
    .metrics = ORR_METRICS({ORR_METRIC(Delay, length),
                            .help = "Parts under way or waiting for room, as a time average"},
                           {ORR_METRIC_OF("length_max", Delay, length), .statistic = ORR_MAX,
                            .help = "The most parts that it held at once"},
                           INSIDE_METRIC(Delay, length)),
    .prepare = ORR_PREPARE(prepare),
    .review = ORR_PREPARE(review),
    .lookahead = ORR_LOOKAHEAD(lookahead),
    .start = ORR_START(orr_start_station),
    ORR_STATION_INTERFACE(ORR_DESCRIBE(describe), ORR_PART_HANDLER(enter), ORR_PART_HANDLER(leave)),
};
