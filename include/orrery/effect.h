/* Output. A handler may run speculatively and be undone, so it must not print, write or send
 * anything itself. An effect takes place once, when its event commits, in the order of events. */
#ifndef ORRERY_EFFECT_H
#define ORRERY_EFFECT_H

#include <orrery/context.h>

typedef enum OrrEffectKind {
    ORR_EFFECT_TEXT,     /* data: one line of text without its newline, ended by a zero byte */
    ORR_EFFECT_POINT,    /* data: a double, the next point of the series `channel` */
    ORR_EFFECT_DATA,     /* data: whatever the model and the program around it have agreed on */
    ORR_EFFECT_ROW,      /* data: a row of the table `channel`, for orr_read_row in table.h */
    ORR_EFFECT_CROSSING, /* data: an event for another site; see site.h */
} OrrEffectKind;

/* Valid during the callback that receives it. */
typedef struct OrrEffect {
    OrrEffectKind kind;
    OrrTime time;
    const char *source; /* the component's full name */
    const char *channel;
    const void *data;
    size_t size;
    bool unrecorded; /* a row that is there only because somebody watches or has asked */
} OrrEffect;

/* Whether this run is one whose bulky effects, such as every change of a machine's state, are
 * wanted. The answer may change what a model emits, but never its events, draws or metrics. */
static inline bool orr_wants_detail(const OrrContext *sim) { return sim->detail; }

/* Whether somebody follows each change as it commits. It turns on and off during a run: it is on
 * while the run is slow enough for that. See `show` in component.h. The same rule holds. */
static inline bool orr_is_watched(const OrrContext *sim) { return sim->watched; }

/* Whether to add rows to tables of ORR_TABLE_CHANGES. */
static inline bool orr_wants_changes(const OrrContext *sim) { return sim->changes; }

/* A line of the run's output. */
ORR_API void orr_print(OrrContext *sim, const char *format, ...) ORR_PRINTF(2, 3);

/* A point of the series COMPONENT.`name`. */
ORR_API void orr_record(OrrContext *sim, const char *name, double value);

/* Bytes for the program that runs the model. */
ORR_API void orr_emit(OrrContext *sim, const char *channel, const void *data, size_t size);

#endif
