/* Drives a tank round a circle of 100 m at 10 m/s, until it is stopped: tank [HOST:PORT] */
#include <err.h>
#include <orrery/dis.h>
#include <unistd.h>

int main(int argc, char **argv) {
    OrrError error;
    OrrDisLink *link = orr_dis_sender(argc > 1 ? argv[1] : NULL, &error);
    OrrLocalFrame field = orr_east_north_up((OrrGeodetic){36.6 * ORR_DEGREE, -121.9 * ORR_DEGREE});
    OrrDisEntityState tank = {{1, 1, 1}, ORR_DIS_FRIENDLY, .entity_type = {1, 1, 225, 1, 1, 3}};
    tank.marking = orr_dis_marking("TANK 1");
    for (OrrDisPublisher publisher = {0}; link; usleep(20000)) {
        double turn = orr_dis_now() / 10;
        OrrDisLocal motion = {{-100 * cos(turn), 100 * sin(turn)}, .attitude.heading = turn};
        motion.velocity = (OrrVector){10 * sin(turn), 10 * cos(turn)};
        orr_dis_place(&tank, &field, &motion);
        if (!orr_dis_send_state(link, &publisher, NULL, &tank, orr_dis_now(), &error)) break;
    }
    errx(1, "%s", error.message);
}
