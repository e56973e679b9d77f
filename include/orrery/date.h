/* Dates. They are civil time without zones or daylight saving: every day has 24 hours. */
#ifndef ORRERY_DATE_H
#define ORRERY_DATE_H

#include <orrery/context.h>

/* Where time 0 lies in the calendar. Without a `start` it is Monday 00:00 of no date. */
typedef struct OrrEpoch {
    bool dated;          /* the model has a `start` */
    int64_t day;         /* since 1970-01-01, if it is dated */
    int weekday;         /* 0 is Monday */
    OrrTime time_of_day; /* since midnight */
    double ticks_per_second;
} OrrEpoch;

enum { ORR_INSTANT_SIZE = 48 };

/* Writes "2027-03-01 06:30:00", or "day 3 06:30:00" if there is no `start`, and returns `buffer`.
 * Parts of a second are dropped. */
ORR_API const char *orr_format_instant(const OrrEpoch *epoch, OrrTime time, char *buffer,
                                       size_t size);

#endif
