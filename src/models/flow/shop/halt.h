/* The commands `break` and `repair`, for any station with units. They take effect after the work
 * that ends in their tick, as failures do. */
#ifndef MODELS_FLOW_SHOP_HALT_H
#define MODELS_FLOW_SHOP_HALT_H

#include <orrery/inquiry.h>
#include <orrery/shop.h>

typedef struct HaltRules {
    /* A unit is stopped or let go. The calls for one unit alternate. */
    void (*hold)(OrrContext *sim, OrrStation *station, int64_t unit, bool held);

    /* Ends a breakdown of the unit's own, if it has one. NULL where there are none. */
    void (*mend)(OrrContext *sim, OrrStation *station, int64_t unit);
} HaltRules;

typedef struct Halt {
    OrrTime length; /* ORR_NEVER until `repair` */
    int64_t units;
} Halt;

typedef enum HaltStep { BEGIN_HALT, END_HALTS_DUE, END_ALL_HALTS } HaltStep;

typedef struct HaltChange {
    int64_t step;
    Halt halt;
} HaltChange;

extern const OrrField halt_fields[];

/* In `start`. `event` is where the type's table has HALT_EVENT. */
void allow_halts(OrrContext *sim, OrrStation *station, int event, const HaltRules *rules);

void order_halt(OrrContext *sim, OrrStation *station, const Halt *halt);
void order_repair(OrrContext *sim, OrrStation *station, const void *nothing);
void change_halts(OrrContext *sim, OrrStation *station, const HaltChange *change);

/* clang-format off */
#define HALT_EVENT ORR_EVENT(change_halts, sizeof(HaltChange))
#define HALT_COMMANDS                                                                              \
    {"break", ORR_AS(OrrHandler, order_halt), sizeof(Halt), .command = true,                       \
     .fields = halt_fields, .help = "Stops it; the work in hand resumes afterwards"},              \
    {"repair", ORR_AS(OrrHandler, order_repair), 0, .command = true,                               \
     .help = "Ends every breakdown at once"}
/* clang-format on */

#endif
