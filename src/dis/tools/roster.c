/* The table of entities: kept up to date on a terminal, and written in full at the end. */
#include "base/fail.h"
#include "base/format.h"
#include "dis/exercise/state.h"
#include "dis/tools/sink.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

enum { LINE_SIZE = 400, USUAL_ROWS = 24, USUAL_COLUMNS = 80, OTHER_LINES = 4 };

typedef struct Screen {
    FILE *stream;
    bool live;
    size_t rows;
    size_t columns;
} Screen;

typedef struct Entry {
    uint64_t order;
    const OrrDisEntity *entity;
} Entry;

static bool begin(DisSink *sink, OrrError *error) {
    sink->state = orr_dis_table_create(&(OrrDisTableOptions){.smoothing = -1}, error);
    return sink->state;
}

static bool take_packet(DisSink *sink, DisSource *source, OrrError *error) {
    orr_dis_table_expire(sink->state, source->now);
    for (size_t i = 0; i < source->pdus.count; i++) {
        const OrrDisPdu *pdu = &source->pdus.items[i];
        if (orr_dis_table_update(sink->state, pdu, source->now) != ORR_DIS_NO_ROOM) continue;
        return FAIL_INPUT(error, (OrrPlace){0},
                          "there is no room for more than %zu entities; use a filter",
                          orr_dis_table_count(sink->state));
    }
    return true;
}

/* A line that wrapped would push the top off the screen. */
static void put_line(const Screen *screen, const char *line) {
    size_t length = strnlen(line, screen->columns);
    while (length && (line[length] & 0xc0) == 0x80) length--;
    fprintf(screen->stream, "%.*s%s\n", (int)length, line, screen->live ? "\033[K" : "");
}

static void put_entity(const Screen *screen, const DisSink *sink, const OrrDisEntity *entity,
                       double now) {
    const OrrDisEntityState *state = &entity->state;
    DisWhereabouts where = dis_whereabouts(orr_dis_table_pose(sink->state, entity, now));
    const char *force = orr_dis_force_name(state->force);
    OrrDisText name;
    char line[LINE_SIZE];
    format_text(line, sizeof line,
                "%3d %-15s %-11s %-10s %9.5f %10.5f %6.0f %5.1f %4.0f %4.0f  %-20s %s",
                entity->exercise, orr_dis_id_text(state->entity).text,
                orr_dis_marking_text(&state->marking).text, force ? force : "?", where.latitude,
                where.longitude, where.height, where.speed, where.heading, now - entity->heard,
                orr_dis_entity_type_text(state->entity_type).text,
                orr_dis_entity_type_name(sink->job->names, state->entity_type, &name));
    put_line(screen, line);
}

static void put_heading(const Screen *screen, const DisSource *source, size_t count) {
    char line[LINE_SIZE];
    int used = snprintf(line, sizeof line, "%zu entities, %" PRIu64 " PDUs, %" PRIu64 " damaged",
                        count, source->totals->pdus, source->totals->damaged);
    if (source->link) {
        snprintf(line + used, sizeof line - (size_t)used, ", %" PRIu64 " dropped, on %s",
                 orr_dis_counts(source->link).dropped,
                 orr_dis_endpoint_text(orr_dis_listening_on(source->link)).text);
    }
    put_line(screen, line);
    put_line(screen, " ex entity          marking     force       latitude  longitude height   m/s"
                     " head  age  type");
}

static int compare_entries(const void *one, const void *other) {
    uint64_t first = ((const Entry *)one)->order;
    uint64_t second = ((const Entry *)other)->order;
    return (first > second) - (first < second);
}

static bool draw(const Screen *screen, const DisSink *sink, const DisSource *source,
                 OrrError *error) {
    orr_dis_table_expire(sink->state, source->now);
    size_t count = orr_dis_table_count(sink->state);
    Entry *entries = calloc(count + 1, sizeof *entries);
    if (!entries) return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        const OrrDisEntity *entity = orr_dis_table_at(sink->state, i);
        entries[i] = (Entry){dis_entity_key(entity->exercise, entity->state.entity), entity};
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    if (screen->live) fputs("\033[H", screen->stream);
    put_heading(screen, source, count);
    for (size_t i = 0; i < count && i < screen->rows; i++) {
        put_entity(screen, sink, entries[i].entity, source->now);
    }
    if (count > screen->rows) fprintf(screen->stream, "and %zu more", count - screen->rows);
    if (screen->live) fputs(count > screen->rows ? "\033[K\n\033[J" : "\033[J", screen->stream);
    free(entries);
    return true;
}

static Screen screen_of(const DisSink *sink, const DisSource *source) {
    Screen screen = {sink->stream, source->link && sink->job->redraw, SIZE_MAX, SIZE_MAX};
    if (!screen.live) return screen;
    struct winsize size = {0};
    ioctl(fileno(sink->stream), TIOCGWINSZ, &size);
    screen.rows = (size_t)(size.ws_row > OTHER_LINES ? size.ws_row : USUAL_ROWS) - OTHER_LINES;
    screen.columns = (size_t)(size.ws_col ? size.ws_col : USUAL_COLUMNS) - 1;
    return screen;
}

static bool finish(DisSink *sink, const DisSource *source, OrrError *error) {
    Screen screen = screen_of(sink, source);
    return draw(&screen, sink, source, error);
}

static bool refresh(DisSink *sink, const DisSource *source, OrrError *error) {
    return !sink->job->redraw || finish(sink, source, error);
}

static void release(DisSink *sink) { orr_dis_table_destroy(sink->state); }

const DisWriting dis_roster_writing = {begin, take_packet, refresh, finish, release};
