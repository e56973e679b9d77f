/* The model's clock: its tick, the date of time 0, and the ends of the warm-up and the run. */
#include "kernel/build/builder.h"

#include "base/fail.h"

enum { FIRST_WEEKDAY = 3 }; /* 1970-01-01 was a Thursday */

static bool read_resolution(OrrBuilder *builder) {
    OrrModel *model = builder->model;
    model->exact_ticks_per_second = 1e9;
    if (builder->resolution) {
        Wide tick;
        if (!formula_evaluate(builder->resolution, &model->parameters, DIMENSION_TIME, &tick,
                              &builder->error))
            return false;
        if (wide_to_double(tick) < 1e-15 || wide_to_double(tick) > 86400)
            return FAIL_INPUT(&builder->error, builder->resolution->place,
                              "the tick is out of range; make it from 1e-15 s to 1 d");
        model->exact_ticks_per_second = 1 / tick;
    }
    model->ticks_per_second = wide_to_double(model->exact_ticks_per_second);
    return true;
}

bool read_written_date(const OrrValue *value, Date *date, OrrError *error) {
    return date_read(value, DATE_ORDER_UNKNOWN, "write the year first, as in 2027-03-01", date,
                     error);
}

static bool read_start(OrrBuilder *builder) {
    OrrModel *model = builder->model;
    OrrEpoch *epoch = &model->epoch;
    epoch->ticks_per_second = model->ticks_per_second;
    if (!builder->start) return true;
    const OrrValue *value = parameters_expand(&model->parameters, builder->start, &builder->error);
    Date date;
    if (!value || !read_written_date(value, &date, &builder->error)) return false;
    if (date.second == SECONDS_A_DAY) date = (Date){date.day + 1};
    epoch->dated = true;
    epoch->day = date.day;
    epoch->weekday = (int)((date.day % DAYS_A_WEEK + DAYS_A_WEEK + FIRST_WEEKDAY) % DAYS_A_WEEK);
    model->start_second = date.second;
    return seconds_to_ticks(date.second, model->exact_ticks_per_second, value->place,
                            &epoch->time_of_day, &builder->error);
}

bool time_of_date(const OrrModel *model, const Date *date, const OrrValue *value, OrrTime *time,
                  OrrError *error) {
    if (!model->epoch.dated)
        return FAIL_INPUT(error, value->place,
                          "%s is a date, but the scenario has none for time 0; add `start: DATE`",
                          phrase_quote(value->text).text);
    Wide seconds =
        (date->day - model->epoch.day) * SECONDS_A_DAY + (date->second - model->start_second);
    return wide_to_integer(seconds * model->exact_ticks_per_second, time) ||
           FAIL_INPUT(error, value->place,
                      "%s is too far from `start` for the clock; check its year, or set a coarser "
                      "`resolution`",
                      phrase_quote(value->text).text);
}

bool read_moment(const OrrModel *model, const OrrValue *value, OrrTime *time, OrrError *error) {
    value = parameters_expand(&model->parameters, value, error);
    if (!value) return false;
    if (value->kind != ORR_VALUE_TEXT || !date_is_meant(value->text))
        return orr_model_evaluate_time(model, value, time, error);
    Date date;
    if (!read_written_date(value, &date, error) || !time_of_date(model, &date, value, time, error))
        return false;
    return *time >= 0 || FAIL_INPUT(error, value->place, "%s is before `start`; make it later",
                                    phrase_quote(value->text).text);
}

bool read_clock(OrrBuilder *builder) {
    OrrModel *model = builder->model;
    OrrError *error = &builder->error;
    model->until = ORR_NEVER;
    if (!read_resolution(builder)) return fail_within(error, "resolution");
    if (!read_start(builder)) return fail_within(error, "start");
    if (builder->until && !read_moment(model, builder->until, &model->until, error))
        return fail_within(error, "until");
    if (!builder->warmup) return true;
    if (!read_moment(model, builder->warmup, &model->warmup, error))
        return fail_within(error, "warmup");
    if (model->warmup == 0 || model->warmup < model->until) return true;
    char warmup[64];
    char until[64];
    quantity_format(warmup, sizeof warmup, (double)model->warmup / model->ticks_per_second, "s");
    quantity_format(until, sizeof until, (double)model->until / model->ticks_per_second, "s");
    return FAIL_INPUT(error, builder->warmup->place,
                      "a warm-up of %s leaves nothing of a run of %s to measure; make `warmup` "
                      "less than `until`",
                      warmup, until);
}
