/* Sends Entity States to a gateway for two seconds, and counts what comes out at the far end.
 *
 *     bench_gateway RATE ENTITIES BUNDLE [RTI]
 *
 * It prints an address, to which the gateways are to send, and reads that of the first gateway.
 * With an RTI it counts an RPR subscriber's reflections, and otherwise the PDUs at its address.
 * Then it prints how many were sent and counted, the rate of sending, and how long the last took.
 */
#include <orrery/dis.h>
#include <orrery/hla.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SECONDS = 2, BURST = 2048, PER_APPLICATION = 50000 };

static OrrError error;

typedef struct Trial {
    double rate;
    long entities;
    OrrDisLink *mouth;
    OrrDisLink *ears;
    OrrHla *hla;
    long sent;
    long counted;
    double last; /* when one was counted */
} Trial;

static bool subscribe(Trial *trial, const char *address) {
    OrrHla *hla = trial->hla = orr_hla_connect(&(OrrHlaOptions){address}, &error);
    if (!hla || !orr_hla_join(hla, &(OrrHlaJoin){"RPR"})) return false;
    OrrHlaHandle class = orr_hla_object_class(hla, "BaseEntity.PhysicalEntity");
    return orr_hla_subscribe(
        hla, class,
        ORR_HLA_SET(orr_hla_attribute(hla, class, "Spatial"),
                    orr_hla_attribute(hla, class, "ArticulatedParametersArray")),
        NULL);
}

/* A tank that drives, and turns its turret. */
static bool send_next(Trial *trial, double now) {
    long number = trial->sent++ % trial->entities;
    double step = (double)trial->sent;
    OrrDisParameter parts[] = {{.articulation = {.type = 4096 + 11, .value = (float)step}},
                               {.articulation = {.attached_to = 1, .type = 4416 + 13}}};
    OrrDisPdu pdu = orr_dis_pdu(&(OrrDisSimulation){0}, ORR_DIS_ENTITY_STATE, now);
    pdu.entity_state = (OrrDisEntityState){
        {1, (uint16_t)(1 + number / PER_APPLICATION), (uint16_t)(1 + number % PER_APPLICATION)},
        ORR_DIS_FRIENDLY,
        2,
        {1, 1, 225, 1, 1, 3},
        .velocity = {9, -3, 1},
        .location = {-2707488 + step / 1e3, -4353661, 3781430},
        .algorithm = ORR_DIS_RVW,
        .marking = {1, "TANK"},
        .parameters = parts};
    return orr_dis_queue(trial->mouth, &pdu, &error);
}

static void count(Trial *trial, bool rest) {
    long before = trial->counted;
    OrrHlaCallback callback;
    while (trial->hla && orr_hla_next(trial->hla, 0, &callback) && callback.kind)
        trial->counted += callback.kind == ORR_HLA_REFLECT;
    for (const OrrDisPdu *pdu; (pdu = orr_dis_receive(trial->ears, 0));)
        trial->counted += pdu->type == ORR_DIS_ENTITY_STATE;
    if (trial->counted > before) trial->last = orr_dis_now();
    if (rest) usleep(250);
}

static bool run(Trial *trial) {
    double start = orr_dis_now();
    bool sound = true;
    while (sound && (double)trial->sent < trial->rate * SECONDS) {
        double now = orr_dis_now();
        double due = fmin(now - start, SECONDS) * trial->rate;
        for (int i = 0; i < BURST && sound && (double)trial->sent < due; i++)
            sound = send_next(trial, now);
        sound = sound && orr_dis_flush(trial->mouth, &error);
        count(trial, (double)trial->sent >= due);
    }
    double end = orr_dis_now();
    while (trial->counted < trial->sent && orr_dis_now() < fmax(trial->last, end) + 0.5)
        count(trial, true);
    printf("%ld %ld %.0f %.3f\n", trial->sent, trial->counted, (double)trial->sent / (end - start),
           fmax(trial->last - end, 0));
    return sound;
}

int main(int argc, char **argv) {
    if (argc < 4) return 2;
    Trial trial = {strtod(argv[1], NULL), strtol(argv[2], NULL, 10),
                   .ears = orr_dis_listener("127.0.0.1:0", &error)};
    char address[64];
    if (trial.ears) puts(orr_dis_endpoint_text(orr_dis_listening_on(trial.ears)).text);
    fflush(stdout);
    OrrDisLinkOptions options = {.send_to = address, .bundle = strtoul(argv[3], NULL, 10)};
    bool sound = trial.ears && trial.entities > 0 && scanf("%63s", address) == 1 &&
                 (trial.mouth = orr_dis_open(&options, &error)) &&
                 (argc == 4 || subscribe(&trial, argv[4])) && run(&trial);
    if (!sound) fprintf(stderr, "failed: %s\n", error.message);
    orr_hla_disconnect(trial.hla, NULL);
    orr_dis_close(trial.mouth);
    orr_dis_close(trial.ears);
    return !sound;
}
