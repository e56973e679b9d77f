#include "base/date.h"

#include "base/array.h"
#include "base/fail.h"
#include "base/letters.h"
#include "base/phrase.h"
#include "base/values.h"

#include <orrery/date.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MONTHS = 12, SHORTEST_NAME = 3, EVERY_DAY = 0x7f };

static const char *const month_names[MONTHS] = {"january",   "february", "march",    "april",
                                                "may",       "june",     "july",     "august",
                                                "september", "october",  "november", "december"};
static const char *const day_names[DAYS_A_WEEK] = {"monday", "tuesday",  "wednesday", "thursday",
                                                   "friday", "saturday", "sunday"};

/* One of the three parts of a date. */
typedef struct Part {
    int value;
    int digits; /* 0 for the name of a month */
} Part;

typedef struct Parts {
    Part parts[3];
    char separator;
    const char *rest;
} Parts;

/* Passes one of the names, or its first three letters or more; -1 if there is none. */
static int scan_name(const char **text, const char *const *names, int count) {
    size_t length = 0;
    while (fold_case((*text)[length]) >= 'a' && fold_case((*text)[length]) <= 'z') length++;
    for (int i = 0; length >= SHORTEST_NAME && i < count; i++) {
        size_t same = 0;
        while (same < length && fold_case((*text)[same]) == names[i][same]) same++;
        if (same < length) continue;
        *text += length;
        return i;
    }
    return -1;
}

static Part scan_digits(const char **text, int most) {
    Part part = {0};
    for (; is_digit(**text) && part.digits < most; part.digits++)
        part.value = 10 * part.value + (*(*text)++ - '0');
    return part;
}

static bool scan_part(const char **text, Part *part) {
    *part = scan_digits(text, 4);
    if (part->digits) return part->digits != 3 && !is_digit(**text);
    part->value = scan_name(text, month_names, MONTHS) + 1;
    return part->value > 0;
}

static const char *skip_mark(const char *text, const char *marks) {
    return skip_spaces(text + (*text && strchr(marks, *text)));
}

static bool scan_parts(const char *text, Parts *date) {
    text = skip_spaces(text);
    if (scan_name(&text, day_names, DAYS_A_WEEK) >= 0) text = skip_mark(text, ",");
    char separators[2];
    int names = 0;
    for (int i = 0; i < 3; i++) {
        if (!scan_part(&text, &date->parts[i])) return false;
        names += !date->parts[i].digits;
        if (i == 2) break;
        separators[i] = *text;
        text = skip_mark(text, "-/.,");
    }
    date->separator = separators[0];
    date->rest = text;
    if (names) return names == 1 && date->parts[2].digits;
    bool has_year = date->parts[0].digits == 4 || date->parts[2].digits >= 2;
    return has_year && separators[0] == separators[1] && strchr("-/.", separators[0]);
}

bool date_is_meant(const char *text) {
    Parts date;
    return scan_parts(text, &date);
}

static DateOrder order_of(const Parts *date) {
    const Part *parts = date->parts;
    if (!parts[0].digits) return DATE_MONTH_FIRST;
    if (!parts[1].digits || date->separator == '.') return DATE_DAY_FIRST;
    /* With a year of two digits, the year might as well come first. */
    if (parts[2].digits != 4) return DATE_ORDER_UNKNOWN;
    if (parts[0].value > MONTHS) return DATE_DAY_FIRST;
    return parts[1].value > MONTHS ? DATE_MONTH_FIRST : DATE_ORDER_UNKNOWN;
}

static bool is_all_digits(const Parts *date) {
    return date->parts[0].digits && date->parts[1].digits;
}

DateOrder date_shown_order(const char *text) {
    Parts date;
    if (scan_digits(&(const char *){skip_spaces(text)}, 4).digits == 4 ||
        !scan_parts(text, &date) || !is_all_digits(&date) || date.separator == '.')
        return DATE_ORDER_UNKNOWN;
    return order_of(&date);
}

/* False if the order matters and is not known. */
static bool arrange(const Parts *date, DateOrder order, struct tm *civil) {
    const Part *parts = date->parts;
    Part year = parts[0];
    Part month = parts[1];
    Part day = parts[2];
    if (year.digits != 4) {
        if (!order || !is_all_digits(date)) order = order_of(date);
        if (!order && (parts[0].value != parts[1].value || parts[2].digits != 4)) return false;
        year = parts[2];
        month = parts[order != DATE_MONTH_FIRST];
        day = parts[order == DATE_MONTH_FIRST];
    }
    *civil = (struct tm){.tm_year = year.value + (year.digits == 4 ? -1900 : 100),
                         .tm_mon = month.value - 1,
                         .tm_mday = day.value};
    return true;
}

/* Passes AM or PM, and moves the hour to the clock of 24 hours; false if it does not fit. */
static bool scan_half_day(const char **text, int *hour) {
    const char *word = skip_spaces(*text);
    int half = fold_case(*word);
    if ((half != 'a' && half != 'p') || fold_case(word[1]) != 'm') return true;
    *text = word + 2;
    if (*hour < 1 || *hour > 12) return false;
    *hour = *hour % 12 + (half == 'p' ? 12 : 0);
    return true;
}

/* Returns the end of the time, or NULL. */
static const char *scan_time(const char *text, Wide *seconds) {
    Part hour = scan_digits(&text, 2);
    if (!hour.digits || *text++ != ':') return NULL;
    Part minute = scan_digits(&text, 2);
    Wide second = 0;
    if (*text == ':') {
        if (!is_digit(text[1]) || !is_digit(text[2])) return NULL;
        text = wide_scan(text + 1, &second);
    }
    if (minute.digits != 2 || minute.value > 59 || second >= 60 ||
        !scan_half_day(&text, &hour.value))
        return NULL;
    *seconds = second + (3600 * hour.value + 60 * minute.value);
    return *seconds <= SECONDS_A_DAY ? skip_spaces(text) : NULL;
}

static bool read_time_part(const OrrValue *value, const char *text, Date *date, OrrError *error) {
    text = skip_mark(text, "T,");
    date->has_time = *text != 0;
    date->second = 0;
    const char *end = date->has_time ? scan_time(text, &date->second) : text;
    if (end && !*end) return true;
    bool zoned = end && strchr("Z+-UG", *end);
    return FAIL_INPUT(error, value->place, "%s has %s, as in 2027-03-01 06:30",
                      phrase_quote(value->text).text,
                      zoned ? "a time zone, but dates here have none; write the local time alone"
                            : "no valid time after its date; write one up to 24:00");
}

bool date_read(const OrrValue *value, DateOrder order, const char *remedy, Date *date,
               OrrError *error) {
    if (!value_expect(value, ORR_VALUE_TEXT, "a date such as 2027-03-01", error)) return false;
    Parts parts;
    struct tm civil;
    if (!scan_parts(value->text, &parts))
        return FAIL_INPUT(error, value->place,
                          "%s is not a date; write one such as 2027-03-01 or 2027-03-01 06:30",
                          phrase_quote(value->text).text);
    if (!arrange(&parts, order, &civil))
        return FAIL_INPUT(error, value->place, "%s may have the day or the month first; %s",
                          phrase_quote(value->text).text, remedy);
    struct tm written = civil;
    date->day = timegm(&civil) / SECONDS_A_DAY;
    if (civil.tm_mon == written.tm_mon && civil.tm_mday == written.tm_mday)
        return read_time_part(value, parts.rest, date, error);
    return FAIL_INPUT(error, value->place,
                      "%s is not in the calendar, which has no day %d in month %d of %d; correct "
                      "it, or write it as in 2027-03-01",
                      phrase_quote(value->text).text, written.tm_mday, written.tm_mon + 1,
                      written.tm_year + 1900);
}

bool date_read_time_of_day(const OrrValue *value, Wide *second, OrrError *error) {
    if (!value_expect(value, ORR_VALUE_TEXT, "a time of day such as 22:00", error)) return false;
    const char *end = scan_time(skip_spaces(value->text), second);
    return (end && !*end) ||
           FAIL_INPUT(error, value->place,
                      "%s is not a time of day; write one from 00:00 to 24:00, such as 06:30",
                      phrase_quote(value->text).text);
}

/* A day, a range of days, which may pass Sunday, or a word for several; 0 if there is none. */
static int64_t scan_days(const char **text) {
    static const char *const words[] = {"daily", "all", "weekdays", "weekends"};
    static const int64_t days_of_words[] = {EVERY_DAY, EVERY_DAY, 0x1f, 0x60};
    int first = scan_name(text, day_names, DAYS_A_WEEK);
    if (first < 0) {
        int word = scan_name(text, words, COUNT_OF(words));
        return word < 0 ? 0 : days_of_words[word];
    }
    const char *dash = skip_spaces(*text);
    size_t length = *dash == '-' ? 1 : strncmp(dash, "\u2013", 3) == 0 ? 3 : 0;
    if (!length) return 1 << first;
    *text = skip_spaces(dash + length);
    int last = scan_name(text, day_names, DAYS_A_WEEK);
    if (last < 0) return 0;
    int64_t range = (2 << (last + DAYS_A_WEEK - first) % DAYS_A_WEEK) - 1;
    return (range << first | range << first >> DAYS_A_WEEK) & EVERY_DAY;
}

bool date_read_weekdays(const OrrValue *value, int64_t *days, OrrError *error) {
    const char *wanted = "days such as sat, mon-fri, [mon, wed] or daily";
    if (!value_expect(value, ORR_VALUE_TEXT, wanted, error)) return false;
    const char *text = skip_spaces(value->text);
    do {
        int64_t more = scan_days(&text);
        if (!more)
            return FAIL_INPUT(error, value->place, "%s does not name days of the week; write %s",
                              phrase_quote(value->text).text, wanted);
        *days |= more;
        text = skip_mark(skip_spaces(text), ",;|");
    } while (*text);
    return true;
}

/* Since 1970, rounded down. */
static time_t second_of(const OrrEpoch *epoch, OrrTime time) {
    /* The usual clock, of nanoseconds or finer, needs no wide numbers and ends within 300 years. */
    int64_t rate = epoch->ticks_per_second < 0x1p62 ? (int64_t)epoch->ticks_per_second : 0;
    if (rate >= 1000000000 && (double)rate == epoch->ticks_per_second && time >= 0 &&
        time <= INT64_MAX - epoch->time_of_day)
        return (time + epoch->time_of_day) / rate + epoch->day * SECONDS_A_DAY;

    /* The last instant of the year 9999; a coarse clock can go far beyond it. */
    const Wide last = 253402300799;
    Wide exact = ((Wide)time + epoch->time_of_day) / epoch->ticks_per_second +
                 (Wide)(epoch->day * SECONDS_A_DAY);
    /* A tick of several seconds has no exact double, which must not cost a whole second. */
    if (epoch->ticks_per_second < 1) exact += 1e-3;
    exact = exact > last ? last : exact < -last ? -last : exact;
    return (time_t)exact - ((Wide)(time_t)exact > exact);
}

static char *put_part(char *text, char mark, int number) {
    *text = mark;
    return number_put_digits(text + 1, (uint64_t)number, 2);
}

/* A study's results hold up to a million dates, too many for printf. */
const char *orr_format_instant(const OrrEpoch *epoch, OrrTime time, char *buffer, size_t size) {
    time_t seconds = second_of(epoch, time);
    struct tm civil;
    gmtime_r(&seconds, &civil);
    char text[NUMBER_TEXT_SIZE] = "-";
    char *next = text;
    if (epoch->dated) {
        int year = civil.tm_year + 1900;
        next = number_put_digits(next + (year < 0), (uint64_t)abs(year), 4);
        next = put_part(put_part(next, '-', civil.tm_mon + 1), '-', civil.tm_mday);
    } else {
        next += snprintf(text, sizeof text, "day %.0f", floor((double)seconds / SECONDS_A_DAY) + 1);
    }
    put_part(put_part(put_part(next, ' ', civil.tm_hour), ':', civil.tm_min), ':', civil.tm_sec);
    if (size > 0) *(char *)mempcpy(buffer, text, strnlen(text, size - 1)) = '\0';
    return buffer;
}
