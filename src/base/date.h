/* Reading dates, times of day and weekdays as people and spreadsheets write them. */
#ifndef BASE_DATE_H
#define BASE_DATE_H

#include "base/number.h"

#include <orrery/value.h>

enum { SECONDS_A_DAY = 86400, DAYS_A_WEEK = 7 };

/* How to read 03/04/2027. */
typedef enum DateOrder { DATE_ORDER_UNKNOWN, DATE_DAY_FIRST, DATE_MONTH_FIRST } DateOrder;

typedef struct Date {
    int64_t day; /* since 1970-01-01 */
    bool has_time;
    Wide second; /* since midnight */
} Date;

/* Whether the text has the shape of a date, be it a possible one or not. */
bool date_is_meant(const char *text);

/* The order that a date such as 25/03/2027 shows by itself. */
DateOrder date_shown_order(const char *text);

/* `remedy` ends the error for a date that could be read in two ways. */
bool date_read(const OrrValue *value, DateOrder order, const char *remedy, Date *date,
               OrrError *error);

/* From 00:00 to 24:00, with optional seconds and AM or PM. */
bool date_read_time_of_day(const OrrValue *value, Wide *second, OrrError *error);

/* Adds to `days`, whose bit 0 is Monday: `sat`, `Mon-Fri`, `mon, wed`, `weekdays`, `daily`. */
bool date_read_weekdays(const OrrValue *value, int64_t *days, OrrError *error);

#endif
