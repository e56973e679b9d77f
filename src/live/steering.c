/* The requests that a run takes. */
#include "base/fail.h"
#include "live/watcher.h"
#include "results/values.h"
#include "study/rows.h"

#include <orrery/text.h>

#include <math.h>
#include <stdlib.h>

enum { MOST_ANSWERS = 1000, LOGGED_INPUTS = 1000 };

#define REFUSE(order, ...) FAIL_INPUT(&(order)->error, (OrrPlace){0}, __VA_ARGS__)

typedef struct Order {
    Watcher *watcher;
    const LiveRequest *request;
    json_t *reply;
    OrrError error;
} Order;

static const json_t *member(const Order *order, const char *name) {
    const json_t *value = json_object_get(order->request->message, name);
    return json_is_null(value) ? NULL : value;
}

static bool read_seconds(Order *order, const char *name, double *seconds) {
    const json_t *value = member(order, name);
    *seconds = json_is_number(value) ? json_number_value(value) : NAN;
    if (json_is_string(value) &&
        !orr_read_quantity(json_string_value(value), "s", seconds, &order->error))
        return fail_within(&order->error, name);
    if (!(*seconds >= 0))
        return REFUSE(order, "`%s` must be 0 or more seconds, or a text such as \"90 min\"", name);
    return *seconds * order->watcher->ticks_per_second < 0x1p63 ||
           REFUSE(order, "`%s` lies beyond the end of the clock", name);
}

static const char *read_name(Order *order, const char *example) {
    const char *name = json_string_value(member(order, "name"));
    if (!name) (void)REFUSE(order, "`name` must be a text such as \"%s\"", example);
    return name;
}

static bool pause_run(Order *order) {
    orr_pilot_pause(order->watcher->pilot);
    return true;
}

static bool resume(Order *order) {
    orr_pilot_resume(order->watcher->pilot);
    order->watcher->stepping = false;
    thrift_forgive(&order->watcher->thrift);
    return true;
}

static bool step(Order *order) {
    double seconds = 0;
    if (member(order, "seconds") && !read_seconds(order, "seconds", &seconds)) return false;
    orr_pilot_step(order->watcher->pilot, seconds);
    order->watcher->stepping = true;
    thrift_forgive(&order->watcher->thrift);
    return true;
}

static bool set_speed(Order *order) {
    const json_t *factor = member(order, "factor");
    if (!json_is_number(factor) || json_number_value(factor) < 0)
        return REFUSE(order, "`factor` must be a number above 0, or 0 for as fast as possible");
    orr_pilot_set_speed(order->watcher->pilot, json_number_value(factor));
    thrift_forgive(&order->watcher->thrift);
    return true;
}

static bool pause_at(Order *order) {
    const OrrPilotStatus *status = &order->watcher->status;
    double time = 0;
    if (!read_seconds(order, "time", &time)) return false;
    if (orr_pilot_pause_at(order->watcher->pilot, time)) return true;
    if (time > status->seconds || order->watcher->between)
        return REFUSE(order, "%d pauses are set already; cancel one", ORR_MAX_PAUSES);
    return REFUSE(order, "that time has passed; the run is at %s",
                  orr_quantity_text(status->seconds, "s").text);
}

static bool cancel_pause(Order *order) {
    double time = 0;
    if (!read_seconds(order, "time", &time)) return false;
    orr_pilot_cancel_pause(order->watcher->pilot, time);
    return true;
}

static bool stop(Order *order) {
    orr_pilot_stop(order->watcher->pilot);
    return true;
}

static bool sample(Order *order) {
    return watcher_choose_samples(order->watcher, order->request->client, member(order, "metrics"),
                                  &order->error);
}

static bool give_pdu(Order *order) {
    return traffic_give(order->watcher, order->request, &order->error);
}

static void log_command(Order *order, double time, const char *name, const char *with) {
    OrrLive *live = order->watcher->live;
    LiveTableSpec spec = {"inputs", LIVE_NAMES("time", "name", "with"), .keep = LOGGED_INPUTS};
    live_put(live, live_table(live, &spec),
             (LiveCell[]){LIVE_NUMBER(time), LIVE_TEXT(name), LIVE_JSON(with)});
    order->reply = put(json_object(), "time", number_json(time));
}

static bool command(Order *order) {
    Watcher *watcher = order->watcher;
    const char *name = read_name(order, "ships[2].redirect");
    const json_t *fields = member(order, "with");
    double seconds = 0;
    if (!name || (member(order, "time") && !read_seconds(order, "time", &seconds))) return false;
    if (fields && !json_is_object(fields))
        return REFUSE(order, "`with` must be an object of the command's fields");
    OrrTime time = member(order, "time") ? llround(seconds * watcher->ticks_per_second)
                                         : orr_pilot_next_tick(watcher->pilot);
    char *with = json_object_size(fields) ? json_dumps(fields, JSON_REAL_PRECISION(15)) : NULL;
    if (json_object_size(fields) && !with) return fail_memory(&order->error);
    bool taken = orr_pilot_command(watcher->pilot, name, with, time, &order->error);
    if (taken) log_command(order, (double)time / watcher->ticks_per_second, name, with);
    free(with);
    return taken;
}

void watcher_take_answer(Watcher *watcher, const OrrEffect *effect) {
    OrrAnswerRow row;
    if (!row_unpack((Row){effect->source, effect->channel, effect->data, effect->size},
                    &orr_answer_table, &row))
        return;
    if (json_array_size(watcher->answers) == MOST_ANSWERS) {
        watcher->omitted_answers++;
        return;
    }
    json_t *json = put(json_object(), "component", text_json(effect->source));
    json = put(json, "name", text_json(row.name));
    json = put(json, "value", number_json(row.value));
    json = put(json, "unit", text_json(row.unit));
    json_array_append_new(watcher->answers, put(json, "text", text_json(row.text)));
}

static bool query(Order *order) {
    Watcher *watcher = order->watcher;
    const char *name = read_name(order, "ships[2].position");
    if (!name) return false;
    watcher->answers = json_array();
    watcher->omitted_answers = 0;
    bool answered = watcher->answers ? orr_run_ask(watcher->voyage.run, name, &order->error)
                                     : fail_memory(&order->error);
    order->reply = put(json_object(), "time", number_json(watcher->status.seconds));
    order->reply = put(order->reply, "answers", watcher->answers);
    order->reply = put(order->reply, "omitted", count_json(watcher->omitted_answers));
    watcher->answers = NULL;
    return answered;
}

static bool come_too_late(Order *order) {
    return REFUSE(order, "that run has ended; pause, and the next one waits for you");
}

void watcher_obey(Watcher *watcher, LiveRequest *request) {
    enum { CONTROLS = 6 }; /* so many of the first need no run */
    static const char *const types[] = {"pause",    "resume",       "step", "speed",
                                        "pause_at", "cancel_pause", "stop", "sample",
                                        "command",  "query",        "pdu",  NULL};
    static bool (*const actions[])(Order *) = {pause_run, resume,       step,    set_speed,
                                               pause_at,  cancel_pause, stop,    sample,
                                               command,   query,        give_pdu};
    size_t i = 0;
    while (types[i] && strcmp(types[i], request->type) != 0) i++;
    if (!types[i]) {
        live_refuse_type(watcher->live, request, types);
        return;
    }
    Order order = {watcher, request};
    if ((watcher->between && i >= CONTROLS ? come_too_late : actions[i])(&order)) {
        watcher_publish(watcher);
        live_reply(watcher->live, request, order.reply);
    } else {
        json_decref(order.reply);
        live_refuse(watcher->live, request, &order.error);
    }
}
