#include "cli/terminal.h"

#include "base/clock.h"
#include "cli/commands.h"

#include <orrery/text.h>

#include <stdarg.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, USUAL_COLUMNS = 80 };

/* A quick study never shows the bar. */
static const double first_draw_seconds = 0.25;
static const double redraw_seconds = 0.1;

int report_error(const OrrError *error) {
    char text[sizeof *error + 32];
    fflush(stdout);
    fprintf(stderr, "%s%s\n",
            error->file[0] ? "" : "orrery: ", orr_error_format(error, text, sizeof text));
    return error->kind == ORR_ERROR_MODEL ? STATUS_FAILED : STATUS_BAD_INPUT;
}

int refuse(const char *format, ...) {
    OrrError error = {.kind = ORR_ERROR_INPUT};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    return report_error(&error);
}

void write_foreign(FILE *stream, const char *text) {
    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        bool is_wide_control = *next == 0xc2 && next[1] >= 0x80 && next[1] < 0xa0;
        fputc(*next < ' ' || *next == 0x7f || is_wide_control ? '?' : *next, stream);
        next += is_wide_control;
    }
}

void write_log_line(void *user, const char *line) {
    (void)user;
    char clock[16];
    struct tm parts;
    strftime(clock, sizeof clock, "%T ", localtime_r(&(time_t){time(NULL)}, &parts));
    fputs(clock, stderr);
    write_foreign(stderr, line);
    fputc('\n', stderr);
}

int print_json(json_t *json) {
    if (!json)
        return report_error(&(OrrError){
            ORR_ERROR_SYSTEM,
            .message = "cannot make JSON of it: a name is not UTF-8, or memory ran out"});
    json_dumpf(json, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(json);
    return STATUS_DONE;
}

bool is_terminal(FILE *stream) {
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && !(kind && strcmp(kind, "dumb") == 0);
}

bool wants_colour(FILE *stream) {
    const char *refusal = getenv("NO_COLOR");
    return is_terminal(stream) && !(refusal && *refusal);
}

ProgressBar progress_begin(void) {
    return (ProgressBar){.enabled = is_terminal(stderr), .started = wall_seconds()};
}

static int terminal_columns(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col
                                                                       : USUAL_COLUMNS;
}

static void describe(FILE *line, const OrrStudyProgress *progress, double elapsed) {
    if (progress->fraction > 0) {
        fputc('[', line);
        for (int i = 0; i < BAR_WIDTH; i++) {
            fputc(i + 0.5 < progress->fraction * BAR_WIDTH ? '#' : '.', line);
        }
        double left = elapsed * (1 - progress->fraction) / progress->fraction;
        fprintf(line, "] %d%%, %s left, ", (int)(100 * progress->fraction),
                orr_quantity_text(left < 1e9 ? (double)(long)left + 1 : left, "s").text);
    }
    if (progress->runs > 1) {
        fprintf(line, "%s of %s runs", orr_count_text(progress->runs_done).text,
                orr_count_text(progress->runs).text);
    } else {
        fprintf(line, "at %s", orr_quantity_text(progress->time, "s").text);
    }
    fprintf(line, ", %s events", orr_count_text(progress->events).text);
}

void progress_draw(ProgressBar *bar, const OrrStudyProgress *progress) {
    double elapsed = wall_seconds() - bar->started;
    if (!bar->enabled || elapsed < first_draw_seconds || elapsed < bar->drawn + redraw_seconds) {
        return;
    }
    char text[256] = "";
    FILE *line = fmemopen(text, sizeof text - 1, "w");
    if (!line) return;
    describe(line, progress, elapsed);
    fclose(line);

    /* A line that wrapped could not be erased. */
    fprintf(stderr, "\r%.*s\033[K", terminal_columns() - 1, text);
    bar->drawn = elapsed;
    bar->visible = true;
}

void progress_erase(ProgressBar *bar) {
    if (bar->visible) fputs("\r\033[K", stderr);
    bar->visible = false;
}
