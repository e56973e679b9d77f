/* Bytes from several connections, through the session layer to the services.
 *
 * The input is a list of steps: a byte that names a connection and an action, a length, and that
 * many bytes. Most actions wrap their bytes in a valid frame, so that they reach the services. */
#include "target.h"

#include "hla/server/hub.h"
#include "hla/session/frame.h"
#include "hla/wire/services.h"

#include <ftw.h>
#include <unistd.h>

enum { LINES = 4 };
enum { CALL, SHORT_CALL, FRAME, RAW, HANG_UP, RESUME, WAIT, STALL };

static const char model[] =
    "(FED (spaces (space S (dimension X) (dimension Y)))"
    " (objects (class A (attribute a reliable timestamp S) (attribute b best_effort receive)"
    " (class B (attribute c reliable timestamp S))))"
    " (interactions (class I reliable timestamp S (parameter p))))";

typedef struct Line {
    NetStream stream;
    bool open;
    bool stalled;
    Outbox outbox;
} Line;

static double now;
static double read_clock(void) { return now; }

static size_t take_message(NetStream *stream, const uint8_t *bytes, size_t size) {
    Line *line = (Line *)stream;
    REQUIRE(line->open && size >= FRAME_HEADER_SIZE && size == frame_size(bytes));
    if (line->stalled) return 0;
    Frame frame = frame_read(bytes);
    if (frame.type == FRAME_NEW_SESSION_STATUS) line->outbox.session_id = frame.session_id;
    if (frame.type < FRAME_CALL) return size;
    size_t skipped = frame.type == FRAME_CALL_RESPONSE ? 4 : 0;
    Span rest = {frame.payload.data + skipped, frame.payload.size - skipped};
    WireField choice;
    REQUIRE(wire_next(&rest, &choice) && !rest.size && wire_split(choice.bytes, &choice, 0));
    line->outbox.last_received = frame.sequence;
    return size;
}

static void ignore_pause(NetStream *stream, bool paused) { (void)stream, (void)paused; }
static void ignore_finish(NetStream *stream) { (void)stream; }
static void close_line(NetStream *stream) { ((Line *)stream)->open = false; }

static void send_bytes(Line *line, Span bytes) {
    if (line->open && bytes.size)
        line->stream.handler->received(line->stream.owner, bytes.data, bytes.size);
}

/* From memory of just its size, so that a read past its end is seen. */
static void send_frame(Line *line, uint32_t type, Span payload) {
    size_t size = FRAME_HEADER_SIZE + payload.size;
    uint8_t *frame = malloc(size);
    wire_store_span(outbox_store_header(&line->outbox, frame, type, payload.size), payload);
    send_bytes(line, (Span){frame, size});
    free(frame);
}

static void send_call(Line *line, uint32_t number, Span arguments) {
    WireBuffer request = {0};
    wire_put_bytes(&request, number, arguments);
    send_frame(line, FRAME_CALL, wire_span(&request));
    free(request.items);
}

static void hang_up(Line *line) {
    if (!line->open) return;
    line->open = false;
    line->stream.handler->closed(line->stream.owner, "it hung up");
}

static void dial(Line *line, Hub *hub) {
    static const NetTransport transport = {take_message, ignore_pause, ignore_finish, close_line,
                                           true};
    hang_up(line);
    line->stream = (NetStream){&transport, hub_handler(hub)};
    line->open = true;
    line->stalled = false;
    line->stream.owner =
        line->stream.handler->opened(line->stream.handler->user, &line->stream, "");
}

static void join(Line *line, Hub *hub, bool creates) {
    dial(line, hub);
    line->outbox = (Outbox){.last_received = NO_SEQUENCE};
    send_frame(line, FRAME_NEW_SESSION, (Span){(uint8_t[]){0, 0, 0, PROTOCOL_VERSION}, 4});
    send_call(line, CALL_CONNECT, (Span){0});
    WireBuffer arguments = {0};
    wire_put_text(&arguments, 1, "F");
    size_t module = wire_open(&arguments, 2);
    size_t file = wire_open(&arguments, 1);
    wire_put_text(&arguments, 2, model);
    wire_close(&arguments, file);
    wire_close(&arguments, module);
    wire_put_text(&arguments, 3, "HLAinteger64Time");
    if (creates) send_call(line, CALL_CREATE_FEDERATION_EXECUTION_WITH_TIME, wire_span(&arguments));
    free(arguments.items);
    send_call(line, CALL_JOIN_FEDERATION_EXECUTION,
              span_of_text("\x0a\x01t\x12\x01"
                           "F"));
}

static void put_short_handle(WireBuffer *buffer, uint32_t number, HlaType type, uint8_t value) {
    size_t size = type >= HLA_TYPE_RETRACTION && type <= HLA_TYPE_INTERVAL ? 8 : 4;
    uint8_t bytes[8] = {[7] = value};
    wire_put_wrapped(buffer, number, (Span){bytes + 8 - size, size});
}

/* Makes a well-formed argument of one byte: a number, a handle, or a list of one handle. */
static void put_short_argument(WireBuffer *buffer, uint32_t number, HlaType type, uint8_t value) {
    if (type <= HLA_TYPE_RESTORE_FAILURE) {
        wire_put_varint(buffer, number, value);
    } else if (type <= HLA_TYPE_STRINGS) {
        wire_put_bytes(buffer, number, (Span){&value, value != 0});
    } else if (type <= HLA_TYPE_INTERVAL) {
        put_short_handle(buffer, number, type, value);
    } else {
        size_t list = wire_open(buffer, number);
        if (type <= HLA_TYPE_REGION_SET) {
            put_short_handle(buffer, 1, type, value);
        } else if (type == HLA_TYPE_RANGE_BOUNDS) {
            wire_put_varint(buffer, 1, value % 16);
            wire_put_varint(buffer, 2, value / 16);
        } else {
            bool pairs = type == HLA_TYPE_REGION_PAIRS;
            size_t entry = wire_open(buffer, 1);
            put_short_argument(buffer, 1, pairs ? HLA_TYPE_ATTRIBUTE_SET : HLA_TYPE_ATTRIBUTE,
                               value % 128);
            put_short_argument(buffer, 2, pairs ? HLA_TYPE_REGION_SET : HLA_TYPE_BYTES,
                               1 + value / 128);
            wire_close(buffer, entry);
        }
        wire_close(buffer, list);
    }
}

static void send_short_call(Line *line, Span bytes) {
    uint32_t number = 1 + (bytes.data[0] + HLA_CALL_COUNT - 1U) % HLA_CALL_COUNT;
    const HlaArgument *wanted = hla_calls[number].arguments;
    WireBuffer arguments = {0};
    for (uint32_t i = 1; i < bytes.size && wanted[i - 1].name; i++)
        put_short_argument(&arguments, i, wanted[i - 1].type, bytes.data[i]);
    send_call(line, number, wire_span(&arguments));
    free(arguments.items);
}

static void take_step(Hub *hub, Line *line, int action, Span bytes) {
    Span rest = {bytes.data + 1, bytes.size - 1};
    if (action == CALL && bytes.size) send_call(line, bytes.data[0], rest);
    if (action == SHORT_CALL && bytes.size) send_short_call(line, bytes);
    if (action == FRAME && bytes.size) send_frame(line, bytes.data[0], rest);
    if (action == RAW) send_bytes(line, bytes);
    if (action == HANG_UP) bytes.size ? join(line, hub, false) : hang_up(line);
    if (action == RESUME) {
        uint8_t numbers[8] = {0};
        store_be32(numbers, line->outbox.last_received - (uint32_t)bytes.size);
        dial(line, hub);
        send_frame(line, FRAME_RESUME, (Span){numbers, sizeof numbers});
    }
    if (action == WAIT) {
        now += (double)bytes.size * (double)bytes.size;
        hub_tick(hub);
    }
    if (action == STALL) line->stalled = !line->stalled;
    if (action == STALL && line->open) line->stream.handler->writable(line->stream.owner);
}

static int remove_file(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char folder[256];
    snprintf(folder, sizeof folder, "%s/fuzz-saves-%d",
             getenv("TMPDIR") ? getenv("TMPDIR") : BUILD_DIR, getpid());
    now = 1;
    Hub *hub = hub_create(&(OrrRtiOptions){.save_folder = folder, .max_waiting = 4096}, read_clock);
    Line lines[LINES] = {0};
    for (int i = 0; i < LINES - 1; i++) join(&lines[i], hub, i == 0);
    dial(&lines[LINES - 1], hub);
    for (size_t at = 0; at + 2 <= size;) {
        size_t length = bytes[at + 1] < size - at - 2 ? bytes[at + 1] : size - at - 2;
        take_step(hub, &lines[bytes[at] % LINES], bytes[at] / LINES % 8,
                  (Span){bytes + at + 2, length});
        at += 2 + length;
    }
    hub_destroy(hub);
    nftw(folder, remove_file, 8, FTW_DEPTH | FTW_PHYS);
    return 0;
}
