/* What sending and receiving share. */
#ifndef LINK_CROSSING_CODEC_H
#define LINK_CROSSING_CODEC_H

#include "link/crossing/classes.h"
#include "link/crossing/datum.h"

struct Codec {
    const OrrModel *model;
    Names names;
    Classes classes;
    uint64_t fingerprint;

    Buffer encoded;
    OrrBytes *values;

    Buffer envelope;
    Buffer decoded;
    OrrTime time; /* of the latest arrival */
    Map keys;     /* of those of that time */
    Region key_texts;
};

/* The event whose table describes the payload: for an answer, the process that was asked. */
static inline uint32_t describing_handler(const Envelope *envelope) {
    return (envelope->kind == ORR_CROSSING_ANSWER ? envelope->question.port : envelope->target)
        .handler;
}

static inline bool has_question(const Envelope *envelope) {
    return envelope->kind == ORR_CROSSING_ASK || envelope->kind == ORR_CROSSING_ANSWER;
}

#endif
