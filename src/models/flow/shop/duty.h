/* What the library's own types know of calendars and crews, beyond orrery/shop.h. */
#ifndef MODELS_FLOW_SHOP_DUTY_H
#define MODELS_FLOW_SHOP_DUTY_H

#include <orrery/shop.h>

typedef struct Helpers {
    OrrLink crew;
    int64_t people;
} Helpers;

/* For a record that starts with its Helpers. */
#define CREW_FIELD(text) ORR_FIELD(Helpers, crew), .help = (text)
#define PEOPLE_FIELD                                                                               \
    ORR_FIELD(Helpers, people), .fallback = "1", .min = "1", .help = "How many of them, all at once"

/* The people that a unit's work, or its repair, has asked for. */
typedef struct Help {
    OrrRequest request;
    void *unit;
    OrrCrew *crew;
    bool there;
} Help;

static inline bool awaits_people(const Help *help) { return help->crew && !help->there; }

/* Keeps, asks for or lets go the people, and returns whether the work can go on. */
static inline bool engage(OrrContext *sim, Help *help, Helpers helpers) {
    OrrCrew *crew = orr_crew(sim, &helpers.crew);
    if (crew != help->crew || (crew && helpers.people != help->request.people)) {
        orr_release(sim, &help->request);
        help->crew = crew;
        help->there = false;
        help->request.people = helpers.people;
        if (crew) orr_request(sim, crew, &help->request);
    }
    return !awaits_people(help);
}

/* These may be called once orr_check_calendar has accepted the link, which may be left out. */

int64_t most_on_duty(OrrSetup *setup, const OrrLink *link);
OrrTime longest_duty(OrrSetup *setup, const OrrLink *link);

/* How often in the run one of `units` is on duty at `phase` plus a multiple of `period`. This link
 * must be given. */
double count_on_duty_at(OrrSetup *setup, const OrrLink *link, int64_t units, OrrTime phase,
                        OrrTime period);

bool are_ever_open_together(OrrSetup *setup, const OrrLink *one, const OrrLink *other);

/* Warns if the crew, which may be left out, is never on duty while the calendar is open. */
void check_hours_of_crew(OrrSetup *setup, const OrrLink *crew, const OrrLink *calendar);

/* For the load check: the people that the crew must give on average, and its verdict. */
double *crew_demand(OrrSetup *setup, const OrrLink *crew);
void judge_crew(OrrSetup *setup, const OrrLink *link);

/* The load of that many units needed and usable, with a warning if it is too much. */
double judge(OrrSetup *setup, OrrSpot spot, double needed, double usable);

#define LOAD_HELP "The work that it is sent on average, as a share of the time that it has"

#endif
