/* Drives a tank round a circle of 100 m at 10 m/s, until it is stopped: tank [HOST:PORT] */
#include <orrery/dis.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
    OrrError error;
    OrrDisLinkOptions options = {.send_to = argc > 1 ? argv[1] : NULL};
    OrrDisLink *link = orr_dis_open(&options, &error);
    OrrLocalFrame field = orr_east_north_up((OrrGeodetic){36.6 * ORR_DEGREE, -121.9 * ORR_DEGREE});
    OrrDisEntityState tank = {{1, 1, 1}, ORR_DIS_FRIENDLY, .entity_type = {1, 1, 225, 1, 1, 3}};
    tank.marking = orr_dis_marking("TANK 1");
    OrrDisSimulation me = {.site = 1, .application = 1};
    OrrDisPublisher publisher = {0};
    for (OrrDisPdu pdu; link; usleep(20000)) {
        double now = orr_dis_now();
        OrrDisLocal motion = {.position = {-100 * cos(now / 10), 100 * sin(now / 10)},
                              .velocity = {10 * sin(now / 10), 10 * cos(now / 10)},
                              .attitude.heading = now / 10};
        orr_dis_place(&tank, &field, &motion);
        if (!orr_dis_publish(&publisher, &me, &tank, now, &pdu)) continue;
        if (!orr_dis_send(link, &pdu, &error)) break;
    }
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
