/* What a fleet knows of the stations that come and go, to which it delivers. */
#ifndef MODELS_FLOW_LOGISTICS_VISITS_H
#define MODELS_FLOW_LOGISTICS_VISITS_H

#include <orrery/flow.h>

typedef struct Visitor {
    struct Visitor *next;
    OrrVisit visit;       /* the latest, less the room that has been taken since */
    OrrTime since;        /* when it came */
    OrrTime last_arrival; /* of the loads that were sent to it */
} Visitor;

typedef struct Visits {
    bool awaited;  /* its `to` names such stations */
    size_t agreed; /* how many entries of its `to` have said that they will visit */
    Visitor *visitors;
} Visits;

bool prepare_visits(OrrSetup *setup, Visits *visits, const OrrStation *fleet);
bool review_visits(OrrSetup *setup, const Visits *visits, const OrrStation *fleet);

/* Refuses a visitor that the fleet's `to` does not name. */
bool expect_visitor(OrrSetup *setup, Visits *visits, const OrrStation *fleet, OrrSpot spot);

void note_visit(OrrContext *sim, Visits *visits, const OrrStation *fleet, const OrrVisit *visit);

/* Of those that are there with room, the first that came; or NULL. */
Visitor *find_visitor(const OrrContext *sim, const Visits *visits);

#endif
