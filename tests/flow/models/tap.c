/* A station with no places, which watches the parts that go through it. */
#include <orrery/effect.h>
#include <orrery/flow.h>

typedef struct {
    OrrStation station;
    bool quiet;
    OrrTally age1; /* of the parts of priority 1 */
    OrrTally age2;
    OrrTally age3;
} Tap;

static void pass(OrrContext *sim, Tap *tap, OrrPart *part) {
    OrrTally *age = part->priority == 1   ? &tap->age1
                    : part->priority == 2 ? &tap->age2
                                          : &tap->age3;
    orr_tally(sim, age, (double)(orr_now(sim) - part->created));
    if (tap->quiet) return;
    orr_print(sim, "%s%g", part->product ? part->product->name : "",
              orr_to_seconds(sim, orr_now(sim)) / 60);
}

static void never(OrrContext *sim, Tap *tap, OrrPart *part) {
    (void)tap;
    (void)part;
    orr_fail(sim, "a part stopped in a station with no places");
}

static OrrTraits describe(const Tap *tap) {
    (void)tap;
    return (OrrTraits){.role = ORR_ROLE_STORE, .instant = true};
}

static const OrrComponentType tap_type = {
    .name = "tap",
    .size = sizeof(Tap),
    .fields = ORR_FIELDS({ORR_FIELD(Tap, quiet)}, ORR_STATION_TO),
    .events = ORR_EVENTS(ORR_STATION_EVENTS),
    .metrics = ORR_METRICS({ORR_METRIC(Tap, age1), .unit = ORR_TICKS},
                           {ORR_METRIC(Tap, age2), .unit = ORR_TICKS},
                           {ORR_METRIC(Tap, age3), .unit = ORR_TICKS}),
    .prepare = ORR_PREPARE(orr_prepare_station),
    .lookahead = ORR_LOOKAHEAD(orr_station_lookahead),
    .start = ORR_START(orr_start_station),
    ORR_STATION_INTERFACE(ORR_DESCRIBE(describe), ORR_PART_HANDLER(never), ORR_PART_HANDLER(never),
                          ORR_PART_HANDLER(pass)),
};
ORR_EXPORT_TYPES(&tap_type);
