/* What the two radio protocols share: a frame, its acknowledgement and the retries. Each has its
 * own way to win the medium. */
#ifndef MODELS_NETWORK_PROTOCOLS_EXCHANGE_H
#define MODELS_NETWORK_PROTOCOLS_EXCHANGE_H

#include <orrery/medium.h>

typedef enum Timing { STANDARD, BARE } Timing;

typedef struct Transceiver {
    OrrAdapter adapter;
    int64_t failures; /* of the frame in hand */
    bool delivered;   /* only the acknowledgement was lost */
    OrrWave wave;
} Transceiver;

typedef struct Radio Radio;

/* Calls begin_exchange once the medium is won, or abandon_frame. */
typedef void Contend(OrrContext *sim, Radio *radio, Transceiver *transceiver);

struct Radio {
    OrrNetwork network;
    Timing timing;
    OrrTime preamble;
    int64_t header;
    OrrTime ack_gap;
    int64_t ack;
    OrrTime ack_timeout;
    int64_t retries;
    Contend *contend;
    bool reserves; /* those who hear a frame keep still for its acknowledgement */
};

/* Applies `timing`, and checks the time-out. */
bool prepare_exchange(OrrSetup *setup, Radio *radio, Contend *contend);

void offer_to_radio(OrrContext *sim, Radio *radio, Transceiver *transceiver);
void begin_exchange(OrrContext *sim, Radio *radio, Transceiver *transceiver);
void abandon_frame(OrrContext *sim, Radio *radio, Transceiver *transceiver);

/* clang-format off */
#define EXCHANGE_FIELDS(usual_preamble, usual_header, usual_gap, usual_ack, usual_retries)         \
    {ORR_CHOICE(Radio, timing, "standard", "bare"), .fallback = "standard",                        \
     .help = "`bare` makes the next four 0, unless they are given"},                               \
    {ORR_FIELD(Radio, preamble), .unit = ORR_TICKS, .fallback = (usual_preamble), .min = "0",      \
     .max = "1 h", .help = "The time before each frame and acknowledgement"},                      \
    {ORR_FIELD(Radio, header), .unit = "bit", .fallback = (usual_header), .min = "0",              \
     .max = "1 GB", .help = "What the protocol adds to each frame"},                               \
    {ORR_FIELD(Radio, ack_gap), .unit = ORR_TICKS, .fallback = (usual_gap), .min = "0",            \
     .max = "1 h", .help = "The time from a frame to its acknowledgement"},                        \
    {ORR_FIELD(Radio, ack), .unit = "bit", .fallback = (usual_ack), .min = "0", .max = "1 GB",     \
     .help = "The length of an acknowledgement; with 0 it takes no time and is never lost"},       \
    {ORR_FIELD(Radio, ack_timeout), .unit = ORR_TICKS, .min = "0", .max = "1 h",                   \
     .help = "From a frame's end until it counts as failed; by default the ACK's end"},            \
    {ORR_FIELD(Radio, retries), .fallback = (usual_retries), .min = "0",                           \
     .help = "How often a frame that is not acknowledged is sent again"}
/* clang-format on */

#endif
