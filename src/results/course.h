/* A way over the globe, as lines that are straight in longitude and latitude. */
#ifndef RESULTS_COURSE_H
#define RESULTS_COURSE_H

#include "base/array.h"

/* In degrees, metres and seconds. */
typedef struct Fix {
    double longitude;
    double latitude;
    double altitude;
    double time;
    bool begins; /* it is the first of a line */
} Fix;

/* Starts zeroed, and `free(course.items)` ends it. */
typedef ARRAY(Fix) Course;

/* That share of the way along the great circle. */
Fix fix_between(Fix from, Fix to, double share);

/* Goes on along a great circle, with as many fixes as it takes to follow it. At the antimeridian
 * one line ends and another begins. False if there is no memory. */
bool course_extend(Course *course, Fix to);

#endif
