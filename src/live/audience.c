#include "live/audience.h"

#include "base/clock.h"
#include "base/phrase.h"

#include <stdlib.h>

/* Clients that have left may still have requests waiting. */
enum { MOST_WAITING = 2 * MOST_CLIENTS * MOST_OPEN_REQUESTS, MOST_NAMES = 256 };

enum { MOST_CREDIT = 1000 };

/* In seconds. A viewer that gives credit would rather be up to date than see everything. */
static const double tolerable_delay = 1;

Viewer *audience_find(Audience *audience, uint64_t number) {
    for (size_t i = 0; i < MOST_CLIENTS; i++) {
        if (audience->viewers[i].number == number) return &audience->viewers[i];
    }
    return NULL;
}

Viewer *audience_admit(Audience *audience, void *stream) {
    Viewer *viewer = audience_find(audience, 0);
    if (!viewer) return NULL;
    *viewer = (Viewer){++audience->admitted, stream, audience, audience->board};
    audience->count++;
    return viewer;
}

static void drop_reply(Viewer *viewer) {
    Reply *reply = viewer->replies;
    viewer->replies = reply->next;
    viewer->open_requests--;
    free(reply);
}

void audience_dismiss(Viewer *viewer) {
    board_leave(viewer->board, &viewer->reader);
    json_decref(viewer->subscription);
    while (viewer->replies) drop_reply(viewer);
    viewer->audience->count--;
    *viewer = (Viewer){0};
}

void audience_free(Audience *audience) {
    audience_refuse_all(audience, "the server has stopped");
    for (size_t i = 0; i < MOST_CLIENTS; i++) {
        if (audience->viewers[i].number) audience_dismiss(&audience->viewers[i]);
    }
    free(audience->draft.bytes.items);
}

static const char *write_reply(Draft *draft, const json_t *message, const json_t *members,
                               const char *error) {
    const json_t *id = json_object_get(message, "id");
    draft_begin(draft);
    draft_plain(draft, "{\"type\":\"reply\",\"id\":");
    draft_json(draft, json_is_number(id) || json_is_string(id) ? id : NULL, 0);
    draft_plain(draft, error ? ",\"ok\":false,\"error\":" : ",\"ok\":true");
    if (error) draft_cell(draft, LIVE_TEXT(error));
    if (json_object_size(members) > 0) {
        draft_plain(draft, ",");
        draft_json(draft, members, JSON_EMBED);
    }
    draft_plain(draft, "}");
    return draft_end(draft);
}

static void add_reply(Viewer *viewer, const json_t *message, const json_t *members,
                      const char *error, uint64_t after) {
    Draft *draft = &viewer->audience->draft;
    const char *text = write_reply(draft, message, members, error);
    Reply *reply = text ? malloc(sizeof *reply + draft->bytes.count + 1) : NULL;
    if (!reply) {
        viewer->open_requests--;
        return;
    }
    *reply = (Reply){.after = after};
    memcpy(reply->text, text, draft->bytes.count + 1);
    Reply **link = &viewer->replies;
    while (*link) link = &(*link)->next;
    *link = reply;
}

static bool is_list_of_names(const json_t *list) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!json_is_string(json_array_get(list, i))) return false;
    }
    return json_is_array(list) && json_array_size(list) <= MOST_NAMES;
}

/* These return why they refuse, or NULL. */

static const char *subscribe(Viewer *viewer, json_t *message) {
    const json_t *tables = json_object_get(message, "tables");
    const json_t *components = json_object_get(message, "components");
    if (!is_list_of_names(tables))
        return "`tables` must be a list of up to 256 names, such as [\"status\"], or [\"*\"]";
    if (components && !is_list_of_names(components))
        return "`components` must be a list of up to 256 names, such as [\"ships[2]\"]";
    json_decref(viewer->subscription);
    viewer->subscription = json_incref(message);
    board_join(viewer->board, &viewer->reader, tables, components);
    for (Reply *reply = viewer->replies; reply; reply = reply->next) reply->after = 0;
    return NULL;
}

static const char *take_credit(Viewer *viewer, const json_t *message) {
    json_int_t count = json_integer_value(json_object_get(message, "messages"));
    if (count < 1 || count > MOST_CREDIT) return "`messages` must be a whole number from 1 to 1000";
    viewer->rationed = true;
    viewer->credit += count;
    return NULL;
}

static const char *pass_on(Viewer *viewer, json_t *message, const char *type) {
    Audience *audience = viewer->audience;
    if (audience->refusal) return audience->refusal;
    Petition *petition = audience->waiting < MOST_WAITING ? malloc(sizeof *petition) : NULL;
    if (!petition) return "too many requests are waiting; try again later";
    *petition = (Petition){{type, message, viewer->number}, json_incref(message)};
    *(audience->first ? &audience->last->next : &audience->first) = petition;
    audience->last = petition;
    audience->waiting++;
    return NULL;
}

void viewer_hear(Viewer *viewer, const char *text, size_t size) {
    json_error_t fault;
    json_t *message = json_loadb(text, size, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &fault);
    const char *type = json_string_value(json_object_get(message, "type"));
    viewer->open_requests++;
    if (!message) {
        add_reply(viewer, NULL, NULL, phrase_format("that is not JSON: %s", fault.text).text, 0);
    } else if (!type) {
        add_reply(viewer, message, NULL,
                  "a request is an object with a `type`, such as {\"id\":1,\"type\":\"pause\"}", 0);
    } else if (strcmp(type, "subscribe") == 0) {
        add_reply(viewer, message, NULL, subscribe(viewer, message), 0);
    } else if (strcmp(type, "credit") == 0) {
        add_reply(viewer, message, NULL, take_credit(viewer, message), 0);
    } else {
        const char *refusal = pass_on(viewer, message, type);
        if (refusal) add_reply(viewer, message, NULL, refusal, 0);
    }
    json_decref(message);
}

bool viewer_has_news(const Viewer *viewer) {
    bool ready = !viewer->rationed || viewer->credit > 0 || viewer->reader.hurries ||
                 viewer->audience->parting;
    return !viewer->greeted || viewer->replies ||
           (ready && board_has_news(viewer->board, &viewer->reader));
}

/* What has gone into the sockets' buffers can no longer be skipped, and a page may need a minute
 * to work through that. Credit keeps its backlog here. */
static bool write_changes(Viewer *viewer, Draft *message) {
    BoardReader *reader = &viewer->reader;
    if (!viewer->rationed) return board_read(viewer->board, reader, message);
    if (!viewer_has_news(viewer)) return false;
    double now = wall_seconds();
    if (viewer->behind_since == 0) viewer->behind_since = now;
    reader->hurries |= now > viewer->behind_since + tolerable_delay;
    bool tells = board_read(viewer->board, reader, message);
    if (!board_has_news(viewer->board, reader)) viewer->behind_since = 0;
    viewer->credit -= tells;
    return tells;
}

bool viewer_write(Viewer *viewer, Draft *message) {
    draft_begin(message);
    if (!viewer->greeted) {
        viewer->greeted = true;
        draft_plain(message, viewer->board->greeting);
        return true;
    }
    if (!viewer->replies || viewer->replies->after > viewer->reader.seen)
        return write_changes(viewer, message);
    draft_plain(message, viewer->replies->text);
    drop_reply(viewer);
    return true;
}

LiveRequest *audience_take_request(Audience *audience) {
    Petition *petition = audience->first;
    if (!petition) return NULL;
    audience->first = petition->next;
    audience->waiting--;
    return &petition->request;
}

void audience_answer(Audience *audience, LiveRequest *request, const json_t *members,
                     const char *error) {
    Petition *petition = (Petition *)request;
    Viewer *viewer = audience_find(audience, request->client);
    if (viewer) {
        add_reply(viewer, request->message, members, error,
                  viewer->subscription ? viewer->board->applied : 0);
    }
    json_decref(petition->message);
    free(petition);
}

void audience_refuse_all(Audience *audience, const char *reason) {
    audience->refusal = reason;
    while (audience->first)
        audience_answer(audience, audience_take_request(audience), NULL, reason);
}
