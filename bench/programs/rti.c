/* The RTI on loopback, with each federate on a thread of its own.
 *
 *     rti updates|round-trips|grants FEDERATES COUNT   deliveries, round trips or grants a second
 *     rti endurance FEDERATES COUNT    grants a second; kilobytes in use after a tenth, and after
 * all rti regions REGIONS COUNT        sends a second that each overlap one region; moves a second
 */
#include "race.h"

#include <orrery/hla.h>
#include <orrery/rti.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static const char model[] =
    "<objectModel><objects><objectClass name='Ship'><attribute name='State'/></objectClass>"
    "</objects><interactions><interactionClass name='Hail' dimensions='X Y'>"
    "<parameter name='Words'/></interactionClass></interactions>"
    "<dimensions><dimension name='X'/><dimension name='Y'/></dimensions></objectModel>";

enum { REQUESTS_AHEAD = 500, GRID_WIDTH = 320, CELL_SIZE = 10 };

static const char payload[MESSAGE_SIZE];
static OrrHla *federates[MOST_RUNNERS];
static long count;
static long granted; /* the time that all have reached */
static OrrHlaHandle object;

static void check(OrrHla *hla, bool well) {
    if (well) return;
    fprintf(stderr, "%s\n", orr_hla_error(hla)->message);
    exit(1);
}

static OrrHlaCallback await(OrrHla *hla, OrrHlaCallbackKind kind) {
    OrrHlaCallback callback;
    do check(hla, orr_hla_next(hla, INFINITY, &callback));
    while (callback.kind != kind);
    return callback;
}

static void join(const OrrRti *rti, int parties) {
    for (int i = 0; i < parties; i++) {
        OrrError error;
        federates[i] = orr_hla_connect(&(OrrHlaOptions){orr_rti_address(rti, 0)}, &error);
        if (!federates[i]) exit(1);
        OrrHlaJoin how = {"Bench", .modules = ORR_HLA_MODULES({"bench", model}), .create = true};
        check(federates[i], orr_hla_join(federates[i], &how));
    }
}

static void stream(int index) {
    OrrHla *hla = federates[index];
    OrrHlaHandle state = orr_hla_attribute(hla, orr_hla_object_class(hla, "Ship"), "State");
    OrrHlaMessage message = {ORR_HLA_VALUES({state, {payload, sizeof payload}})};
    for (long i = 0; i < count; i++) {
        if (!index) check(hla, orr_hla_update(hla, object, &message));
        if (index)
            check(hla, await(hla, ORR_HLA_REFLECT).values.items[0].bytes.size == MESSAGE_SIZE);
    }
    check(hla, orr_hla_sync(hla));
}

static void updates(int parties) {
    for (int i = 0; i < parties; i++) {
        OrrHla *hla = federates[i];
        OrrHlaHandle ship = orr_hla_object_class(hla, "Ship");
        OrrHlaSet state = ORR_HLA_SET(orr_hla_attribute(hla, ship, "State"));
        check(hla,
              i ? orr_hla_subscribe(hla, ship, state, NULL) : orr_hla_publish(hla, ship, state));
        if (!i) object = orr_hla_register(hla, ship, NULL);
    }
    printf("%.0f\n", (double)count * (parties - 1) / race(parties, stream));
}

static void volley(int index) {
    OrrHla *hla = federates[index];
    OrrHlaHandle hail = orr_hla_interaction_class(hla, "Hail");
    OrrHlaMessage message = {
        ORR_HLA_VALUES({orr_hla_parameter(hla, hail, "Words"), {payload, sizeof payload}})};
    for (long i = 0; i < count; i++) {
        if (!index) check(hla, orr_hla_send(hla, hail, &message));
        await(hla, ORR_HLA_INTERACTION);
        if (index) check(hla, orr_hla_send(hla, hail, &message));
    }
    check(hla, orr_hla_flush(hla));
}

static void round_trips(void) {
    for (int i = 0; i < 2; i++) {
        OrrHla *hla = federates[i];
        OrrHlaHandle hail = orr_hla_interaction_class(hla, "Hail");
        check(hla, orr_hla_publish_interaction(hla, hail) &&
                       orr_hla_subscribe_interaction(hla, hail, NULL));
    }
    printf("%.0f\n", (double)count / race(2, volley));
}

static void manage_time(int parties, OrrHlaTime lookahead) {
    for (int i = 0; i < parties; i++) {
        OrrHla *hla = federates[i];
        check(hla, orr_hla_enable_regulation(hla, lookahead));
        await(hla, ORR_HLA_REGULATION_ENABLED);
        check(hla, orr_hla_set_constrained(hla, true));
        await(hla, ORR_HLA_CONSTRAINT_ENABLED);
    }
}

static void step(int index) {
    OrrHla *hla = federates[index];
    for (long time = 1; time <= count; time++) {
        check(hla, orr_hla_advance(hla, ORR_HLA_TO_TIME, time));
        await(hla, ORR_HLA_GRANT);
    }
}

/* With a long lookahead, a run of requests is sure to be granted, and need not wait for each. */
static void advance_in_runs(int parties, long until) {
    for (; granted < until; granted += REQUESTS_AHEAD) {
        for (int i = 0; i < parties; i++) {
            for (long ahead = 1; ahead <= REQUESTS_AHEAD; ahead++)
                check(federates[i],
                      orr_hla_advance(federates[i], ORR_HLA_TO_TIME, granted + ahead));
            for (long ahead = 1; ahead <= REQUESTS_AHEAD; ahead++)
                await(federates[i], ORR_HLA_GRANT);
        }
    }
}

static long peak_kilobytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void endurance(int parties) {
    manage_time(parties, 2 * REQUESTS_AHEAD);
    double began = seconds_now();
    advance_in_runs(parties, count / 10);
    long early = peak_kilobytes();
    advance_in_runs(parties, count);
    printf("%.0f %ld %ld\n", (double)granted * parties / (seconds_now() - began), early,
           peak_kilobytes());
}

/* Puts a region over one cell of a grid. */
static void place(OrrHla *hla, OrrHlaHandle region, const OrrHlaHandle axes[2], long cell) {
    uint32_t corner[] = {(uint32_t)(cell % GRID_WIDTH) * CELL_SIZE,
                         (uint32_t)(cell / GRID_WIDTH) * CELL_SIZE};
    for (int i = 0; i < 2; i++)
        check(hla, orr_hla_set_range(hla, region, axes[i], corner[i], corner[i] + CELL_SIZE));
    check(hla, orr_hla_commit_regions(hla, ORR_HLA_SET(region)));
}

static void regions(long cells) {
    OrrHla *sender = federates[0];
    OrrHla *watcher = federates[1];
    OrrHlaHandle hail = orr_hla_interaction_class(sender, "Hail");
    OrrHlaHandle axes[] = {orr_hla_dimension(sender, "X"), orr_hla_dimension(sender, "Y")};
    OrrHlaHandle *watched = calloc((size_t)cells, sizeof *watched);
    if (!watched) exit(1);
    for (long i = 0; i < cells; i++) {
        watched[i] = orr_hla_create_region(watcher, (OrrHlaSet){axes, 2});
        place(watcher, watched[i], axes, i);
    }
    check(watcher, orr_hla_subscribe_interaction(
                       watcher, hail, &(OrrHlaSubscription){.regions = {watched, (size_t)cells}}));
    check(sender, orr_hla_publish_interaction(sender, hail));
    OrrHlaHandle spot = orr_hla_create_region(sender, (OrrHlaSet){axes, 2});

    double began = seconds_now();
    for (long i = 0; i < count; i += REQUESTS_AHEAD) {
        for (long next = i; next < i + REQUESTS_AHEAD; next++) {
            place(sender, spot, axes, next * 7919 % cells);
            check(sender,
                  orr_hla_send(sender, hail, &(OrrHlaMessage){.regions = ORR_HLA_SET(spot)}));
        }
        check(sender, orr_hla_sync(sender));
        for (long next = 0; next < REQUESTS_AHEAD; next++) await(watcher, ORR_HLA_INTERACTION);
    }
    double sent = seconds_now();
    for (long i = 0; i < count; i++)
        place(watcher, watched[i * 7919 % cells], axes, i * 104729 % cells);
    check(watcher, orr_hla_sync(watcher));
    printf("%.0f %.0f\n", (double)count / (sent - began), (double)count / (seconds_now() - sent));
    free(watched);
}

int main(int argc, char **argv) {
    if (argc < 4) return 2;
    long size = strtol(argv[2], NULL, 10);
    count = strtol(argv[3], NULL, 10);
    bool has_regions = strcmp(argv[1], "regions") == 0;
    int parties = has_regions ? 2 : (int)size;
    OrrError error;
    OrrRti *rti = orr_rti_start(&(OrrRtiOptions){.listen = ":0"}, &error);
    if (!rti || size < 2 || parties > MOST_RUNNERS) return 2;
    join(rti, parties);
    if (has_regions) regions(size);
    if (strcmp(argv[1], "updates") == 0) updates(parties);
    if (strcmp(argv[1], "round-trips") == 0) round_trips();
    if (strcmp(argv[1], "endurance") == 0) endurance(parties);
    if (strcmp(argv[1], "grants") == 0) {
        manage_time(parties, 1);
        printf("%.0f\n", (double)count * parties / race(parties, step));
    }
    for (int i = 0; i < parties; i++) orr_hla_disconnect(federates[i], NULL);
    orr_rti_stop(rti);
    return 0;
}
