/* Effects on their way out. Each is an event of kind EVENT_EFFECT that has its cause's key. */
#ifndef KERNEL_EFFECT_H
#define KERNEL_EFFECT_H

#include "kernel/worker.h"

#include <orrery/effect.h>

/* The public form of an effect. It points into `event` and `name`. */
OrrEffect effect_describe(const OrrModel *model, const Event *event, char *name, size_t name_size);

/* Making an effect: create it, fill in its `size` bytes of data, and post it. */
Event *effect_create(Worker *worker, OrrEffectKind kind, const char *channel, size_t size);
unsigned char *effect_data(Event *effect);
OrrEffectKind effect_kind(Event *effect);
void effect_leave_unrecorded(Event *effect);
void effect_post(Worker *worker, Event *effect);

/* See orr_run_end_table. */
bool table_has_ended(OrrContext *sim, const OrrTable *table);

#endif
