/* Any lines as a client's messages, and the first three as a visit's path, host and origin: nobody
 * without the token comes in, each message gets one reply, and all that is sent is JSON. */
#include "target.h"

#include "live/access.h"
#include "live/audience.h"

enum { MOST_LINES = 64 };

static void check_visit(char *const *lines) {
    static const Access access = {"0123456789abcdef0123456789abcdef", "127.0.0.1"};
    const char *reason = NULL;
    NetVisit visit = {lines[0], lines[1], lines[2], true};
    REQUIRE(access_check(&access, &visit, &reason) ? strstr(lines[0], access.token) : reason);
}

/* Returns how many were replies. */
static size_t read_all(Viewer *viewer) {
    Draft message = {0};
    size_t replies = 0;
    while (viewer_has_news(viewer)) {
        if (!viewer_write(viewer, &message)) continue;
        json_t *json = json_loadb(message.bytes.items, message.bytes.count, 0, NULL);
        REQUIRE(json);
        replies += json_object_get(json, "ok") != NULL;
        json_decref(json);
    }
    free(message.bytes.items);
    return replies;
}

/* The source also puts each line into a table, as it would a text from a network. */
static void converse(Audience *audience, Viewer *viewer, const char *line, size_t size) {
    LiveTableSpec spec = {"lines", LIVE_NAMES("time", "component"), LIVE_NAMES("component"), 1, 8};
    Board *board = audience->board;
    viewer_hear(viewer, line, size);
    board_change(board, board_table(board, &spec), CHANGE_PUT,
                 (LiveCell[]){LIVE_INTEGER(size), LIVE_TEXT(line)});
    board_apply(board);
    LiveRequest *request = audience_take_request(audience);
    if (request) audience_answer(audience, request, NULL, size % 2 ? request->type : NULL);
    REQUIRE(read_all(viewer) == 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Audience audience = {board_create("run", "fuzz")};
    char *text = calloc(1, size + 1);
    REQUIRE(audience.board && text);
    if (size) memcpy(text, bytes, size);
    Viewer *viewer = audience_admit(&audience, NULL);
    char *lines[MOST_LINES] = {0};
    char *next = text;
    for (size_t i = 0; i < MOST_LINES && next <= text + size; i++) {
        char *end = memchr(next, '\n', (size_t)(text + size - next));
        if (!end) end = text + size;
        *end = '\0';
        lines[i] = next;
        converse(&audience, viewer, next, (size_t)(end - next));
        next = end + 1;
    }
    check_visit(lines);
    audience_free(&audience);
    board_destroy(audience.board);
    free(text);
    return 0;
}
