/* Effects on their way out. Each is an event of kind EVENT_EFFECT that has its cause's key. */
#ifndef KERNEL_EFFECT_H
#define KERNEL_EFFECT_H

#include "kernel/event.h"
#include "kernel/model.h"

#include <orrery/effect.h>

/* The public form of an effect. It points into `event` and `name`. */
OrrEffect effect_describe(const OrrModel *model, const Event *event, char *name, size_t name_size);

#endif
