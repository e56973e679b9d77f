/* Another simulator in plant B's place, written against orrery/hla.h and the exported FOM alone. It
 * orders a lot of housings each day, but for the last three weeks, and counts what comes.
 *
 *     orrery rti &
 *     orrery fom export ../plants/federated.yaml --links-only
 *     plant_b fom/FOM.xml &
 *     orrery run ../plants/federated.yaml --federate plant_a
 *
 * docs/federation-protocol.md explains the manager's side, and docs/federation-fom.md the events.
 */
#include <orrery/hla.h>

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FEDERATION "Pumps"
#define NAME "plant_b"
#define MANAGEMENT "HLAinteractionRoot.OrreryManagement."
#define EVENT "HLAinteractionRoot.OrreryEvent."

enum { LOT = 60, QUIET_DAYS = 21, ENDED_AT_LIMIT = 0, INTERRUPTED = 4 };

enum { HELLO, READY, RESULT, REQUISITION, ROLL_CALL, RUN, GO, STOP, FINISH, SHIPMENT, ENDING };
enum { FIRST_HEARD = ROLL_CALL, CLASS_COUNT = ENDING + 1 };

static const char *const class_names[CLASS_COUNT] = {[HELLO] = MANAGEMENT "Hello",
                                                     [READY] = MANAGEMENT "Ready",
                                                     [RESULT] = MANAGEMENT "Result",
                                                     [REQUISITION] = EVENT "To_plant_a.Requisition",
                                                     [ROLL_CALL] = MANAGEMENT "RollCall",
                                                     [RUN] = MANAGEMENT "Run",
                                                     [GO] = MANAGEMENT "Go",
                                                     [STOP] = MANAGEMENT "Stop",
                                                     [FINISH] = MANAGEMENT "Finish",
                                                     [SHIPMENT] = EVENT "To_plant_b.Shipment",
                                                     [ENDING] = EVENT "To_plant_b.OrderEnding"};

enum { ORDERED, RECEIVED, WRITTEN_OFF, LEAD_TIME, METRIC_COUNT };

static const char description[] =
    "{\"protocol\": 1, \"entities\": [\"plant_b\"], \"agreement\": \"version: 1\", \"metrics\": ["
    "{\"name\": \"plant_b.housings.ordered\"}, {\"name\": \"plant_b.housings.received\"},"
    "{\"name\": \"plant_b.housings.written_off\"},"
    "{\"name\": \"plant_b.housings.lead_time\", \"unit\": \"s\"}]}";

typedef struct Plant {
    OrrHla *hla;
    const char *fom;
    OrrHlaHandle classes[CLASS_COUNT];
    OrrHlaCallback callback;
    int heard; /* the class of that callback, or -1 */

    /* Of the present run. Times are in ticks. */
    int64_t until;
    int64_t hour;
    int64_t now;
    int64_t events;
    double metrics[METRIC_COUNT];
} Plant;

static void check(const Plant *plant, bool done) {
    if (done) return;
    fprintf(stderr, NAME ": %s\n", orr_hla_error(plant->hla)->message);
    exit(1);
}

/* The standard's encodings */

typedef struct Value {
    const char *parameter;
    size_t size;
    unsigned char bytes[2 * sizeof description + 4];
} Value;

static void add_word(Value *value, const void *word) {
    uint64_t bits;
    memcpy(&bits, word, sizeof bits);
    memcpy(value->bytes + value->size, &(uint64_t){htobe64(bits)}, sizeof bits);
    value->size += sizeof bits;
}

static Value integer(const char *parameter, int64_t number) {
    Value value = {parameter};
    add_word(&value, &number);
    return value;
}

static Value text(const char *parameter, const char *words) {
    Value value = {parameter};
    value.size = orr_encode_text(words, value.bytes, sizeof value.bytes).size;
    return value;
}

/* A count of four bytes, padded to the elements' eight. */
static Value numbers(const char *parameter, const double *items, unsigned char count) {
    Value value = {parameter, 8, {[3] = count}};
    for (int i = 0; i < count; i++) add_word(&value, &items[i]);
    return value;
}

typedef struct Reader {
    OrrBytes bytes;
    size_t offset;
} Reader;

/* Each number begins at a multiple of its size. Past the end all are 0. */
static int64_t read_number(Reader *reader, size_t size) {
    uint64_t number = 0;
    reader->offset = (reader->offset + size - 1) / size * size + size;
    for (size_t i = reader->offset - size; i < reader->offset && i < reader->bytes.size; i++)
        number = number << 8 | ((const unsigned char *)reader->bytes.data)[i];
    return (int64_t)number;
}

static void skip_text(Reader *reader) {
    size_t length = (size_t)read_number(reader, 4);
    reader->offset += 2 * length;
}

static Reader parameter(const Plant *plant, const char *name) {
    OrrHlaHandle handle = orr_hla_parameter(plant->hla, plant->callback.interaction_class, name);
    return (Reader){orr_hla_value(plant->callback.values, handle)};
}

static int64_t integer_parameter(const Plant *plant, const char *name) {
    Reader reader = parameter(plant, name);
    return read_number(&reader, 8);
}

/* The federation */

#define VALUES(...) (Value[]){__VA_ARGS__}, sizeof((Value[]){__VA_ARGS__}) / sizeof(Value)

/* Without a time if that is 0. */
static void post(const Plant *plant, int class, int64_t time, const Value *values, size_t count) {
    OrrHlaValue pairs[count];
    for (size_t i = 0; i < count; i++) {
        pairs[i].handle = orr_hla_parameter(plant->hla, plant->classes[class], values[i].parameter);
        pairs[i].bytes = (OrrBytes){values[i].bytes, values[i].size};
    }
    OrrHlaMessage message = {{pairs, count}, .timed = time > 0, .time = (OrrHlaTime)time};
    check(plant, orr_hla_send(plant->hla, plant->classes[class], &message));
}

static void join(Plant *plant) {
    check(plant, orr_hla_join(plant->hla, &(OrrHlaJoin){FEDERATION, NAME, "stand-in",
                                                        ORR_HLA_MODULES({plant->fom}),
                                                        .create = true, .integer_time = true}));
    for (int i = 0; i < CLASS_COUNT; i++) {
        OrrHlaHandle class = plant->classes[i] =
            orr_hla_interaction_class(plant->hla, class_names[i]);
        check(plant,
              class && (i < FIRST_HEARD ? orr_hla_publish_interaction(plant->hla, class)
                                        : orr_hla_subscribe_interaction(plant->hla, class, NULL)));
    }
}

static _Noreturn void finish(Plant *plant) {
    char reason[1024];
    orr_decode_text(parameter(plant, "Reason").bytes, reason, sizeof reason);
    if (*reason) fprintf(stderr, NAME ": %s\n", reason);
    orr_hla_disconnect(plant->hla, NULL);
    exit(*reason != 0);
}

static OrrHlaCallbackKind hear(Plant *plant) {
    check(plant, orr_hla_next(plant->hla, 3600, &plant->callback));
    plant->heard = -1;
    for (int i = FIRST_HEARD; i < CLASS_COUNT; i++) {
        if (plant->callback.interaction_class == plant->classes[i]) plant->heard = i;
    }

    /* One that names a federate turns only that one away. */
    char named[64] = "";
    if (plant->heard == FINISH)
        orr_decode_text(parameter(plant, "Federate").bytes, named, sizeof named);
    if (plant->heard == FINISH && (!*named || strcmp(named, NAME) == 0)) finish(plant);
    return plant->callback.kind;
}

/* The model */

/* An order's item is its day, so a part's `order` tells how long it has taken. */
static void order(Plant *plant) {
    static const char *const products[] = {"small", "medium", "small", "large", "medium", "small"};
    int64_t day = plant->now / (24 * plant->hour);
    post(plant, REQUISITION, plant->now + 2 * plant->hour,
         VALUES(text("Target", "plant_a.release.order"), text("Sender", NAME),
                text("write_off", "plant_b.housings.write_off"), text("product", products[day % 6]),
                integer("item", day), integer("quantity", LOT)));
    plant->metrics[ORDERED] += LOT;
    plant->events++;
}

static void unload(Plant *plant) {
    Reader parts = parameter(plant, "parts");
    for (int64_t count = read_number(&parts, 4); count > 0; count--) {
        for (int i = 0; i < 4; i++) read_number(&parts, 8); /* created, due, work, priority */
        double quantity = (double)read_number(&parts, 8);
        int64_t order = read_number(&parts, 8);
        skip_text(&parts);                                  /* owner */
        for (int i = 0; i < 3; i++) read_number(&parts, 8); /* id, moves_since, moves */
        skip_text(&parts);                                  /* product */
        read_number(&parts, 8);                             /* contents */
        skip_text(&parts);                                  /* name */

        /* Containers, and what plant A had begun before the run, are for no order of ours. */
        if (order == 0) continue;
        double hours =
            (double)plant->callback.time / (double)plant->hour - 24 * (double)(order - 1);
        plant->metrics[RECEIVED] += quantity;
        plant->metrics[LEAD_TIME] += quantity * hours * 3600;
    }
}

/* False if the study is stopped on the way. */
static bool advance_to(Plant *plant, int64_t time) {
    check(plant, orr_hla_advance(plant->hla, ORR_HLA_TO_TIME, (OrrHlaTime)time));
    while (hear(plant) != ORR_HLA_GRANT) {
        if (plant->heard == STOP) return false;
        if (plant->heard == SHIPMENT) unload(plant);
        if (plant->heard == ENDING)
            plant->metrics[WRITTEN_OFF] += (double)integer_parameter(plant, "quantity");
        plant->events += plant->heard == SHIPMENT || plant->heard == ENDING;
    }
    plant->now = time;
    return true;
}

static bool simulate(Plant *plant) {
    int64_t day = 24 * plant->hour;
    while (plant->now + QUIET_DAYS * day < plant->until) {
        order(plant);
        if (!advance_to(plant, plant->now + day)) return false;
    }
    return advance_to(plant, plant->until);
}

/* The manager's protocol */

/* HLA time never goes back, but a federate that joins starts at 0. */
static void get_ready(Plant *plant) {
    check(plant, orr_hla_resign(plant->hla, ORR_HLA_NO_ACTION));
    join(plant);
    check(plant, orr_hla_set_asynchronous_delivery(plant->hla, true));
    check(plant, orr_hla_enable_regulation(plant->hla, (OrrHlaTime)(2 * plant->hour)));
    while (hear(plant) != ORR_HLA_REGULATION_ENABLED) continue;
    check(plant, orr_hla_set_constrained(plant->hla, true));
    while (hear(plant) != ORR_HLA_CONSTRAINT_ENABLED) continue;
    post(plant, READY, 0, VALUES(text("Federate", NAME)));
    while (plant->heard != GO) hear(plant);
}

static void make_run(Plant *plant) {
    double ticks_per_second;
    memcpy(&ticks_per_second, &(int64_t){integer_parameter(plant, "TicksPerSecond")},
           sizeof(double));
    *plant = (Plant){plant->hla, plant->fom, .until = integer_parameter(plant, "Until"),
                     .hour = (int64_t)(3600 * ticks_per_second)};
    get_ready(plant);
    bool whole = simulate(plant);
    check(plant,
          orr_hla_disable_regulation(plant->hla) && orr_hla_set_constrained(plant->hla, false));
    plant->metrics[LEAD_TIME] /= plant->metrics[RECEIVED];
    post(plant, RESULT, 0,
         VALUES(text("Federate", NAME), integer("Ending", whole ? ENDED_AT_LIMIT : INTERRUPTED),
                integer("Time", plant->now), integer("Events", plant->events),
                numbers("Metrics", plant->metrics, METRIC_COUNT)));
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) {
        fputs("Usage: plant_b FOM.xml [HOST:PORT]\n", stderr);
        return 2;
    }
    OrrError error;
    Plant plant = {orr_hla_connect(&(OrrHlaOptions){argv[2]}, &error), argv[1], .heard = ROLL_CALL};
    if (!plant.hla) {
        fprintf(stderr, NAME ": %s\n", error.message);
        return 1;
    }
    join(&plant);
    for (;; hear(&plant)) {
        if (plant.heard == ROLL_CALL)
            post(&plant, HELLO, 0, VALUES(text("Federate", NAME), text("Content", description)));
        if (plant.heard == RUN) make_run(&plant);
    }
}
