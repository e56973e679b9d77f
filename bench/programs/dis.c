/* dis decode|encode RECORDS   Entity States a second, each with that many variable records
 * dis capture FILE            writes a file of PDUs: entities, shots, radios and radars
 * dis send HOST:PORT RATE     100,000 entities report in turn, for three seconds */
#include <orrery/dis.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { VARIETY = 256, ROUNDS = 40000, MOST_RECORDS = 16, ROOM = 144 + 16 * MOST_RECORDS };
enum { ENTITIES = 100000, SECONDS = 3, CAPTURED = 20000 };

static OrrError error;

static OrrDisPdu entity_state(int number, int records, double now) {
    static OrrDisParameter parts[MOST_RECORDS];
    for (int i = 0; i < records; i++) {
        parts[i].articulation.type = (uint32_t)(4107 + 32 * i);
        parts[i].articulation.value = (float)i / 7;
    }
    OrrDisPdu pdu = orr_dis_pdu(&(OrrDisSimulation){0}, ORR_DIS_ENTITY_STATE, now);
    pdu.entity_state = (OrrDisEntityState){
        .entity = {1, (uint16_t)(1 + number / 50000), (uint16_t)(1 + number % 50000)},
        .force = ORR_DIS_FRIENDLY,
        .entity_type = {1, 1, 225, 1, 1, 3},
        .velocity = {9.81F, -3.3F, 0.7F},
        .location = {-2707488.25 + number / 3.0, -4353661.5 + number / 7.0, 3781430.75},
        .orientation = {(float)(number % 21) / 7, -0.51F, 2.27F},
        .algorithm = ORR_DIS_RVW,
        .acceleration = {0.11F, 0.23F, -0.07F},
        .angular_velocity = {0.013F, 0.002F, 0.05F},
        .marking = orr_dis_marking("TANK"),
        .parameter_count = (uint8_t)records,
        .parameters = parts};
    return pdu;
}

static bool time_codec(bool decoding, int records) {
    static OrrDisPdu pdus[VARIETY];
    static uint8_t bytes[VARIETY][ROOM];
    static OrrDisDatagram datagram;
    size_t size = 0;
    for (int i = 0; i < VARIETY; i++) {
        pdus[i] = entity_state(i, records, i);
        size = orr_dis_encode(&pdus[i], bytes[i], ROOM, &error);
    }
    size_t sound = 0;
    double start = orr_dis_now();
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; decoding && i < VARIETY; i++) {
            sound += orr_dis_decode(&datagram, bytes[i], size) &&
                     datagram.pdus->entity_state.entity.entity == i + 1;
        }
        for (int i = 0; !decoding && i < VARIETY; i++) {
            sound += orr_dis_encode(&pdus[i], bytes[i], ROOM, &error) == size;
        }
    }
    printf("%.0f\n", (double)sound / (orr_dis_now() - start));
    return sound == (size_t)ROUNDS * VARIETY;
}

/* Four in five are Entity States, as in an exercise. */
static bool write_capture(const char *path) {
    static const OrrDisType others[] = {ORR_DIS_FIRE, ORR_DIS_DETONATION, ORR_DIS_TRANSMITTER,
                                        ORR_DIS_EMISSION};
    FILE *file = fopen(path, "w");
    for (int i = 0; file && i < CAPTURED; i++) {
        uint8_t bytes[ROOM];
        OrrDisPdu pdu = i % 5 ? entity_state(i, i % 2 * 4, i)
                              : orr_dis_pdu(&(OrrDisSimulation){0}, others[i / 5 % 4], i);
        fwrite(bytes, 1, orr_dis_encode(&pdu, bytes, sizeof bytes, &error), file);
    }
    return file && fclose(file) == 0;
}

static bool send_entities(const char *address, double rate) {
    OrrDisLink *link = orr_dis_open(&(OrrDisLinkOptions){.send_to = address}, &error);
    bool sound = link;
    double start = orr_dis_now();
    int sent = 0;
    while (sound && sent < rate * SECONDS) {
        double now = orr_dis_now();
        for (; sound && sent < fmin(now - start, SECONDS) * rate; sent++) {
            OrrDisPdu pdu = entity_state(sent % ENTITIES, 0, now);
            sound = orr_dis_queue(link, &pdu, &error);
        }
        sound = sound && orr_dis_flush(link, &error);
        usleep(100);
    }
    printf("%d %.0f\n", sent, sent / (orr_dis_now() - start));
    orr_dis_close(link);
    return sound;
}

static bool run(int argc, char **argv) {
    if (argc == 4 && strcmp(argv[1], "send") == 0) {
        return send_entities(argv[2], strtod(argv[3], NULL));
    }
    if (argc != 3) return false;
    if (strcmp(argv[1], "capture") == 0) return write_capture(argv[2]);
    long records = strtol(argv[2], NULL, 10);
    return records >= 0 && records <= MOST_RECORDS &&
           time_codec(strcmp(argv[1], "decode") == 0, (int)records);
}

int main(int argc, char **argv) {
    if (run(argc, argv)) return 0;
    fprintf(stderr, "failed: %s\n", error.kind ? error.message : "see the head of its source");
    return 1;
}
