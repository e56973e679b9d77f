#include "support.h"

double task_metric(const Trial *trial, const char *task, const char *metric) {
    char name[128];
    snprintf(name, sizeof name, "cpu.%s.%s", task, metric);
    return mean(trial, name);
}

double task_minutes(const Trial *trial, const char *task, const char *metric) {
    return task_metric(trial, task, metric) / 60;
}

/* The cells of a row of the schedule. */
enum { TABLE, MINUTE, COMPONENT, OWNER, LANE, STATE, CORE, CELLS };

void spell_schedule(const Trial *trial, int core, char *letters, size_t minute_count) {
    memset(letters, '.', minute_count);
    letters[minute_count] = 0;
    char running = '.';
    for (const char *row = trial->rows; *row; row = strchr(row, '\n') + 1) {
        if (strncmp(row, "schedule|", strlen("schedule|")) != 0) continue;
        const char *cells[CELLS] = {row};
        for (int i = 1; i < CELLS; i++) cells[i] = strchr(cells[i - 1], '|') + 1;
        if (strncmp(cells[STATE], "running", 7) == 0 && strtol(cells[CORE], NULL, 10) == core) {
            running = *cells[LANE];
        } else if (*cells[LANE] == running) {
            running = '.';
        }
        size_t from = strtoul(cells[MINUTE], NULL, 10);
        if (from < minute_count) memset(letters + from, running, minute_count - from);
    }
}

Trial *check_schedule(const char *text, const char *letters, const char *file, int line) {
    Trial *trial = simulate_in_detail(text);
    char found[256];
    spell_schedule(trial, 0, found, strlen(letters));
    _assert_string_equal(found, letters, file, line);
    return trial;
}

char *write_steps(char *text, const char *letters) {
    for (; *letters; letters++) {
        if (*letters <= '9') {
            text += sprintf(text, "execute: %c min, ", *letters);
        } else {
            text += sprintf(text, "%slock: %c, ", *letters < 'a' ? "un" : "", *letters | 0x20);
        }
    }
    return text;
}

void check_failure(const char *text, const char *words) {
    Trial *trial = try_text(text, NULL);
    if (!trial->model || !strstr(trial->error.message, words))
        fail_msg("%swanted a model error: %s\ngot: %s", text, words, trial->error.message);
    discard(trial);
}

void check_rollbacks(const char *text) {
    Trial *plain = completed(try_text(text, NULL));
    OrrRunOptions options = {
        .sync = ORR_SYNC_TIME_WARP, .workers = 1, .force_rollbacks = true, .detail = true};
    Trial *forced = completed(try_text(text, &options));
    assert_true(forced->rolled_back > 0);
    assert_int_equal(forced->digest, plain->digest);
    assert_string_equal(forced->output, plain->output);
    discard(plain);
    discard(forced);
}
