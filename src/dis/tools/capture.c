#include "dis/tools/capture.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/paths.h"
#include "dis/codec/wire.h"
#include "dis/tools/frames.h"
#include "dis/tools/pcapng.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pcap/pcap.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OLDEST_LIKELY_VERSION = 4 };

struct OrrDisCapture {
    char name[sizeof(((OrrError *)0)->file)];
    FILE *file;
    bool regular;
    bool ended;
    OrrDisPacket packet;

    bool framed;  /* or else a file of PDUs */
    pcap_t *pcap; /* NULL for pcapng */
    DisPcapng pcapng;
    DisCapturedFrame last;
    bool readable; /* some frame had a known link type */
    int port;
    uint64_t frame;
    uint64_t foreign;
    size_t missing; /* bytes of the last packet that the capture left out */
    DisFragments fragments;
    bool has_dis[UINT16_MAX + 1];

    uint64_t offset; /* of `bytes` in the file */
    size_t size;
    uint8_t bytes[ORR_DIS_LARGEST];
};

static bool is_standard_input(const char *path) { return !path || strcmp(path, "-") == 0; }

const char *dis_input_name(const char *path) { return is_standard_input(path) ? "<stdin>" : path; }

FILE *dis_open_input(const char *path, bool waits, OrrError *error) {
    FILE *file = is_standard_input(path) ? fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "r")
                 : waits                 ? fopen(path, "re")
                                         : file_open(path);
    if (!file) path_fail(error, dis_input_name(path));
    return file;
}

bool dis_is_stored(FILE *file) {
    struct stat status;
    return fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode);
}

bool dis_would_wait(FILE *file) { return poll(&(struct pollfd){fileno(file), POLLIN}, 1, 0) == 0; }

bool dis_capture_is_stored(const OrrDisCapture *capture) { return capture->regular; }

bool dis_capture_would_wait(const OrrDisCapture *capture) {
    return !capture->regular && dis_would_wait(capture->file);
}

static bool refuse_format(const OrrDisCapture *capture, const char *reason, OrrError *error) {
    return FAIL_INPUT(error, (OrrPlace){capture->name}, "%s; give a file of pcap, pcapng or PDUs",
                      reason);
}

static bool refuse_link(const OrrDisCapture *capture, OrrError *error) {
    return FAIL_INPUT(error, (OrrPlace){capture->name},
                      "its frames are %s; capture on Ethernet, loopback or 'any'",
                      pcap_datalink_val_to_description_or_dlt(capture->last.link));
}

static bool open_pcap(OrrDisCapture *capture, OrrError *error) {
    char message[PCAP_ERRBUF_SIZE];
    capture->pcap = pcap_fopen_offline_with_tstamp_precision(capture->file,
                                                             PCAP_TSTAMP_PRECISION_NANO, message);
    if (!capture->pcap) return refuse_format(capture, message, error);
    capture->last.link = pcap_datalink(capture->pcap);
    return dis_link_is_known(capture->last.link) || refuse_link(capture, error);
}

/* No capture format starts with a byte as low as a DIS version. */
static bool recognise(OrrDisCapture *capture, OrrError *error) {
    OrrPlace place = {capture->name};
    int first = getc(capture->file);
    if (ferror(capture->file)) return path_fail(error, capture->name);
    ungetc(first, capture->file);
    if (first == 0x1f) return FAIL_INPUT(error, place, "it is compressed; unpack it with gunzip");
    if (first == '{') return FAIL_INPUT(error, place, "it is JSON; `orrery dis encode` reads that");
    capture->framed = first >= '\n';
    if (first != '\n') return !capture->framed || open_pcap(capture, error);
    return dis_pcapng_begin(&capture->pcapng, capture->file) ||
           refuse_format(capture, capture->pcapng.fault, error);
}

OrrDisCapture *dis_capture_of(FILE *file, const char *name, int port, OrrError *error) {
    OrrDisCapture *capture = calloc(1, sizeof *capture);
    if (!capture) {
        fclose(file);
        fail_memory(error);
        return NULL;
    }
    snprintf(capture->name, sizeof capture->name, "%s", name);
    capture->file = file;
    capture->regular = dis_is_stored(file);
    capture->port = port;
    capture->has_dis[ORR_DIS_PORT] = true;
    if (recognise(capture, error)) return capture;
    orr_dis_capture_close(capture);
    return NULL;
}

OrrDisCapture *orr_dis_capture_open(const char *path, int port, OrrError *error) {
    FILE *file = dis_open_input(path, true, error);
    return file ? dis_capture_of(file, dis_input_name(path), port, error) : NULL;
}

void orr_dis_capture_close(OrrDisCapture *capture) {
    if (!capture) return;
    if (capture->pcap) {
        pcap_close(capture->pcap);
    } else {
        fclose(capture->file);
    }
    dis_pcapng_free(&capture->pcapng);
    dis_fragments_free(&capture->fragments);
    free(capture);
}

Phrase dis_capture_place(const OrrDisCapture *capture, size_t offset) {
    if (!capture->framed) return phrase_format("byte %" PRIu64, capture->offset + offset);
    return phrase_format("frame %" PRIu64 ", byte %zu", capture->frame, offset);
}

uint64_t dis_capture_foreign(const OrrDisCapture *capture) { return capture->foreign; }

static void fill(OrrDisCapture *capture, size_t size) {
    if (capture->size >= size) return;
    capture->size += fread(capture->bytes + capture->size, 1, size - capture->size, capture->file);
}

static void advance(OrrDisCapture *capture, size_t size) {
    capture->offset += size;
    capture->size -= size;
    memmove(capture->bytes, capture->bytes + size, capture->size);
    fill(capture, ORR_DIS_HEADER_SIZE);
}

/* The gap of a bundle, or a run of zeros that is too long to be the start of a header. */
static void skip_padding(OrrDisCapture *capture) {
    size_t gap = dis_gap(capture->offset, DIS_BUNDLE_ALIGNMENT);
    bool run = capture->offset && dis_all_zero(capture->bytes, capture->size);
    while (run && capture->size && !capture->bytes[0]) advance(capture, 1);
    if (!run && gap <= capture->size && dis_all_zero(capture->bytes, gap)) advance(capture, gap);
}

/* What cannot be framed is the last packet, of which the decoder tells what is wrong. */
static const OrrDisPacket *next_pdu(OrrDisCapture *capture, OrrError *error) {
    if (capture->ended) return NULL;
    advance(capture, capture->packet.size);
    skip_padding(capture);
    size_t length =
        capture->size < ORR_DIS_HEADER_SIZE ? 0 : load_be16(capture->bytes + DIS_LENGTH_AT);
    fill(capture, length);
    capture->ended = length < ORR_DIS_HEADER_SIZE || length > capture->size;
    if (ferror(capture->file)) {
        orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){capture->name}, "cannot read it: %s",
                      strerror(errno));
        return NULL;
    }
    capture->packet = (OrrDisPacket){.time = NAN, .bytes = capture->bytes, .size = capture->size};
    return capture->size ? &capture->packet : NULL;
}

static bool looks_like_dis(const uint8_t *bytes, size_t size) {
    if (size < ORR_DIS_HEADER_SIZE || bytes[0] < OLDEST_LIKELY_VERSION ||
        bytes[0] > DIS_NEWEST_VERSION) {
        return false;
    }
    const DisType *type = &dis_types[bytes[DIS_TYPE_AT]];
    size_t length = load_be16(bytes + DIS_LENGTH_AT);
    return length == size ||
           (length >= ORR_DIS_HEADER_SIZE && type->name && type->family == bytes[DIS_FAMILY_AT]);
}

/* Takes off the UDP header; false if the datagram is not one that is wanted. */
static bool select_datagram(OrrDisCapture *capture, OrrDisPacket *packet, size_t *missing) {
    size_t length = packet->size < UDP_HEADER ? 0 : load_be16(packet->bytes + 4);
    if (length <= UDP_HEADER) return false;
    packet->from.port = load_be16(packet->bytes);
    packet->to.port = load_be16(packet->bytes + 2);
    *missing = length > packet->size ? length - packet->size : 0;
    packet->bytes += UDP_HEADER;
    packet->size = length - *missing - UDP_HEADER;
    if (capture->port)
        return packet->from.port == capture->port || packet->to.port == capture->port;
    if (looks_like_dis(packet->bytes, packet->size)) capture->has_dis[packet->to.port] = true;
    return capture->has_dis[packet->to.port];
}

static bool report_loss(OrrDisCapture *capture, OrrError *error) {
    DisPiece lost;
    while (dis_give_up(&capture->fragments, capture->last.time, &lost)) {
        size_t missing = 0;
        if (!select_datagram(capture, &lost.packet, &missing)) continue;
        orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){capture->name},
                      "frame %" PRIu64 ": IP fragments of this datagram are missing; a capture "
                      "filter on the port keeps only the first, and a snap length cuts them",
                      lost.frame);
        return true;
    }
    return false;
}

/* False at the end, with a fault if that has come too soon. */
static bool read_frame(OrrDisCapture *capture, const char **fault) {
    DisCapturedFrame *frame = &capture->last;
    if (!capture->pcap) {
        bool found = dis_pcapng_next(&capture->pcapng, capture->file, frame);
        *fault = capture->pcapng.fault;
        return found;
    }
    struct pcap_pkthdr *header = NULL;
    int outcome = pcap_next_ex(capture->pcap, &header, &frame->bytes);
    *fault = outcome == PCAP_ERROR ? pcap_geterr(capture->pcap) : NULL;
    if (outcome != 1) return false;
    /* libpcap takes the seconds for signed, which they stop being in 2038. */
    frame->time = (uint32_t)header->ts.tv_sec + (double)header->ts.tv_usec * 1e-9;
    frame->size = header->caplen;
    return true;
}

/* True if it completes a datagram that is wanted. */
static bool take_frame(OrrDisCapture *capture) {
    const DisCapturedFrame *frame = &capture->last;
    DisPiece piece = {.packet.time = frame->time, .frame = ++capture->frame};
    bool known = dis_link_is_known(frame->link);
    capture->readable = capture->readable || known;
    bool udp = known && dis_unwrap(frame->link, frame->bytes, frame->size, &piece);
    if (udp && (piece.more || piece.offset) && !dis_assemble(&capture->fragments, &piece)) {
        return false;
    }
    size_t missing = 0;
    if (!udp || !select_datagram(capture, &piece.packet, &missing)) {
        capture->foreign++;
        return false;
    }
    capture->packet = piece.packet;
    capture->missing = missing;
    return true;
}

static const OrrDisPacket *next_datagram(OrrDisCapture *capture, OrrError *error) {
    OrrPlace place = {capture->name};
    if (capture->missing) {
        orr_error_set(error, ORR_ERROR_INPUT, place,
                      "frame %" PRIu64
                      ": its last %zu bytes were not captured; raise the snap length",
                      capture->frame, capture->missing);
        capture->missing = 0;
        return NULL;
    }
    while (!report_loss(capture, error) && !capture->ended) {
        const char *fault = NULL;
        capture->ended = !read_frame(capture, &fault);
        if (!capture->ended && take_frame(capture)) return &capture->packet;
        if (!capture->ended) continue;
        capture->last.time = INFINITY;
        if (fault) {
            orr_error_set(error, ORR_ERROR_INPUT, place,
                          "frame %" PRIu64 ": %s; the rest cannot be read", capture->frame + 1,
                          fault);
            break;
        }
        if (capture->frame && !capture->readable) refuse_link(capture, error);
    }
    return NULL;
}

const OrrDisPacket *orr_dis_capture_next(OrrDisCapture *capture, OrrError *error) {
    error->kind = ORR_ERROR_NONE;
    return capture->framed ? next_datagram(capture, error) : next_pdu(capture, error);
}
