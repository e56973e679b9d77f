#include "solving.h"

#include <stdlib.h>

Trial *solve(double until, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *fields = NULL;
    assert_true(vasprintf(&fields, format, arguments) > 0);
    va_end(arguments);
    Trial *trial = simulate("until: %.17g s\ncomponents:\n  o: {type: ode, %s}\n", until, fields);
    free(fields);
    return trial;
}

double take(Trial *trial, const char *metric) {
    double value = mean(trial, metric);
    discard(trial);
    return value;
}

double failure_time(const char *text, const char *words) {
    Trial *trial = try_text(text, NULL);
    const char *time = strstr(trial->error.message, "t = ");
    if (!trial->model || !time || !strstr(trial->error.message, words))
        fail_msg("%swanted: %s\ngot: %s", text, words, trial->error.message);
    double seconds = time ? strtod(time + strlen("t = "), NULL) : NAN;
    discard(trial);
    return seconds;
}

double count_events(const Trial *trial) {
    OrrError error;
    OrrResult *result =
        orr_run(trial->model, &(OrrRunOptions){.sync = ORR_SYNC_SEQUENTIAL}, &error);
    assert_non_null(result);
    double events = result ? (double)result->events : NAN;
    orr_result_destroy(result);
    return events;
}
