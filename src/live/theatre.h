/* A DIS exercise as the globe's tables: entities, emissions, tracks and shots. Times are in seconds
 * since 1970, and the tables count them from the theatre's origin. */
#ifndef LIVE_THEATRE_H
#define LIVE_THEATRE_H

#include "live/source.h"

#include <orrery/dis_tools.h>

typedef struct Theatre {
    OrrLive *live;
    const OrrDisNames *names; /* may be NULL */
    bool recorded;
    double origin;

    /* The rest starts zeroed. */
    double now;
    size_t rows; /* that it has put */
    bool has_home;
    uint8_t home; /* the first exercise that was heard, whose entities go by their numbers alone */
    OrrDisTable *table;
    LiveTable *entities;
    LiveTable *emissions;
} Theatre;

/* It must stay where it is until it is closed. */
bool theatre_open(Theatre *theatre, OrrError *error);
void theatre_close(Theatre *theatre);

/* Lets time pass, in which entities may time out. An earlier time changes nothing. */
void theatre_advance(Theatre *theatre, double now);

void theatre_take(Theatre *theatre, const OrrDisPdu *pdu);

#endif
