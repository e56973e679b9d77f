/* Follows an exercise, and says where each entity is when it reports: watch [HOST:PORT] */
#include <orrery/dis.h>
#include <stdio.h>

int main(int argc, char **argv) {
    OrrError error;
    OrrDisLinkOptions options = {.listen = argc > 1 ? argv[1] : "127.0.0.1:3000"};
    OrrDisLink *link = orr_dis_open(&options, &error);
    OrrDisTable *table = link ? orr_dis_table_create(NULL, &error) : NULL;
    if (table) printf("on %s\n", orr_dis_endpoint_text(orr_dis_listening_on(link)).text);
    while (table && fflush(stdout) == 0) {
        const OrrDisPdu *pdu = orr_dis_receive(link, 1);
        double now = orr_dis_now();
        orr_dis_table_expire(table, now);
        if (!pdu || orr_dis_table_update(table, pdu, now) > ORR_DIS_UPDATED) continue;
        OrrDisEntity *entity = orr_dis_table_find(table, pdu->exercise, pdu->entity_state.entity);
        OrrGeodetic place = orr_geodetic(orr_dis_table_pose(table, entity, now).location);
        printf("%s at %.5f, %.5f\n", orr_dis_marking_text(&entity->state.marking).text,
               place.latitude / ORR_DEGREE, place.longitude / ORR_DEGREE);
    }
    if (!table) fprintf(stderr, "%s\n", error.message);
    return 1;
}
