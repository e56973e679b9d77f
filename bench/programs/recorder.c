/* recorder FILE UPDATES ATTRIBUTES: records that many updates of 1,000 objects, each with a place,
 * an attitude and a velocity like RPR's Spatial, and that many plain attributes besides. Then it
 * plays them back. It prints both rates, and the file's bytes for an update. */
#include <orrery/recorder.h>
#include <orrery/rti.h>

#include <endian.h>
#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#define FIELD(name, type) "<field name='" name "' dataType='" type "'/>"
#define RECORD(name, fields)                                                                       \
    "<fixedRecordData name='" name "' encoding='HLAfixedRecord'>" fields "</fixedRecordData>"
#define TRIPLE(type) FIELD("X", type) FIELD("Y", type) FIELD("Z", type)
#define PLAIN(name) "<attribute name='" name "' dataType='HLAinteger32BE'/>"

/* clang-format off */
static const char model[] =
    "<objectModel xmlns='http://standards.ieee.org/IEEE1516-2025'><objects>"
    "<objectClass name='Craft'><attribute name='Spatial' dataType='Spatial'/>"
    PLAIN("A") PLAIN("B") PLAIN("C") PLAIN("D")
    "</objectClass></objects><dataTypes><fixedRecordDataTypes>"
    RECORD("Wide", TRIPLE("HLAfloat64BE"))
    RECORD("Narrow", TRIPLE("HLAfloat32BE"))
    RECORD("Spatial", FIELD("WorldLocation", "Wide") FIELD("Orientation", "Narrow")
                      FIELD("VelocityVector", "Narrow"))
    "</fixedRecordDataTypes></dataTypes></objectModel>";
/* clang-format on */

enum { OBJECTS = 1000, MOST_ATTRIBUTES = 5 };

typedef struct Spatial {
    uint64_t wide[3];
    uint32_t narrow[6];
} Spatial;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void need(bool done, const OrrError *error) {
    if (done) return;
    fprintf(stderr, "%s\n", error->message);
    exit(1);
}

static void on_joined(void *semaphore, const char *federation) {
    (void)federation;
    sem_post(semaphore);
}

static void *record(void *job) {
    OrrError error;
    need(orr_record_federation(job, &(OrrRecorderTotals){0}, &error), &error);
    return NULL;
}

/* Numbers with all their digits, as real ones have. */
static Spatial spatial_of(long step) {
    Spatial spatial;
    for (int i = 0; i < 9; i++) {
        double wide = sqrt((double)(step * 9 + i) + 0.5);
        float narrow = (float)wide;
        if (i < 3) memcpy(&spatial.wide[i], &wide, sizeof wide);
        if (i >= 3) memcpy(&spatial.narrow[i - 3], &narrow, sizeof narrow);
    }
    for (int i = 0; i < 3; i++) spatial.wide[i] = htobe64(spatial.wide[i]);
    for (int i = 0; i < 6; i++) spatial.narrow[i] = htobe32(spatial.narrow[i]);
    return spatial;
}

static void send_all(OrrHla *hla, long updates, size_t count) {
    static const char *const names[MOST_ATTRIBUTES] = {"Spatial", "A", "B", "C", "D"};
    OrrHlaHandle class = orr_hla_object_class(hla, "Craft");
    Spatial spatial;
    OrrHlaValue values[MOST_ATTRIBUTES];
    for (size_t i = 0; i < count; i++) {
        values[i] = (OrrHlaValue){orr_hla_attribute(hla, class, names[i]),
                                  {&spatial, i ? sizeof(uint32_t) : sizeof spatial}};
        need(orr_hla_publish(hla, class, ORR_HLA_SET(values[i].handle)), orr_hla_error(hla));
    }
    OrrHlaHandle objects[OBJECTS];
    for (int i = 0; i < OBJECTS; i++) objects[i] = orr_hla_register(hla, class, NULL);
    for (long i = 0; i < updates; i++) {
        spatial = spatial_of(i);
        need(orr_hla_update(hla, objects[i % OBJECTS], &(OrrHlaMessage){{values, count}}),
             orr_hla_error(hla));
    }
}

int main(int argc, char **argv) {
    long updates = argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    size_t count = argc == 4 ? 1 + strtoul(argv[3], NULL, 10) : 0;
    need(updates > 0 && count <= MOST_ATTRIBUTES,
         &(OrrError){.message = "Usage: recorder FILE UPDATES ATTRIBUTES"});
    OrrError error;
    OrrRti *rti = orr_rti_start(&(OrrRtiOptions){.listen = "127.0.0.1:0"}, &error);
    need(rti, &error);
    sem_t joined;
    sem_init(&joined, 0, 0);
    OrrRecorderJob job = {argv[1],
                          {orr_rti_address(rti, 0)},
                          .speed = INFINITY,
                          .on_joined = on_joined,
                          .user = &joined};
    OrrHla *hla = orr_hla_connect(&job.connection, &error);
    need(hla, &error);
    OrrHlaJoin join = {"Bench", .modules = ORR_HLA_MODULES({"bench.xml", model}), .create = true};
    need(orr_hla_join(hla, &join), orr_hla_error(hla));
    pthread_t recorder;
    pthread_create(&recorder, NULL, record, &job);
    sem_wait(&joined);

    double start = now();
    send_all(hla, updates, count);
    need(orr_hla_disconnect(hla, &error), &error);
    pthread_join(recorder, NULL);
    double recorded = now();
    OrrRecorderTotals totals;
    need(orr_replay_federation(&job, &totals, &error), &error);
    double played = now();
    need(totals.updates == (uint64_t)updates, &(OrrError){.message = "updates were lost"});
    struct stat file = {0};
    stat(argv[1], &file);
    printf("%g %g %g\n", (double)updates / (recorded - start),
           (double)updates / (played - recorded), (double)file.st_size / (double)updates);
    orr_rti_stop(rti);
    return 0;
}
