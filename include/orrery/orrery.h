/* Everything that a model is written with. */
#ifndef ORRERY_ORRERY_H
#define ORRERY_ORRERY_H

#include <orrery/component.h>
#include <orrery/context.h>
#include <orrery/date.h>
#include <orrery/effect.h>
#include <orrery/event.h>
#include <orrery/formula.h>
#include <orrery/inquiry.h>
#include <orrery/life.h>
#include <orrery/payload.h>
#include <orrery/picture.h>
#include <orrery/process.h>
#include <orrery/random.h>
#include <orrery/setup.h>
#include <orrery/signal.h>
#include <orrery/statistics.h>
#include <orrery/table.h>

#endif
