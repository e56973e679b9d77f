/* Follows an exercise, and says where each entity is when it reports: watch [HOST:PORT] */
#include <err.h>
#include <orrery/dis.h>
#include <stdio.h>

int main(int argc, char **argv) {
    OrrError error;
    OrrDisLink *link = orr_dis_listener(argc > 1 ? argv[1] : NULL, &error);
    OrrDisTable *table = link ? orr_dis_table_create(NULL, &error) : NULL;
    if (!table) errx(1, "%s", error.message);
    printf("on %s\n", orr_dis_endpoint_text(orr_dis_listening_on(link)).text);
    while (fflush(stdout) == 0) {
        const OrrDisEntity *entity = orr_dis_follow(link, table, 1);
        if (!entity) continue;
        OrrGeodetic place = orr_geodetic(orr_dis_table_pose(table, entity, orr_dis_now()).location);
        printf("%s at %.5f, %.5f\n", orr_dis_marking_text(&entity->state.marking).text,
               place.latitude / ORR_DEGREE, place.longitude / ORR_DEGREE);
    }
    return 1;
}
