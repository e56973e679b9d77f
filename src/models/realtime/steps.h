/* A task's steps as a chain of operations on the cpu's frame of variables. */
#ifndef MODELS_REALTIME_STEPS_H
#define MODELS_REALTIME_STEPS_H

#include "models/realtime/plan.h"

typedef enum Action {
    DO_EVALUATE,       /* `program` */
    DO_READ,           /* `signal`, into `slot` */
    DO_WRITE,          /* `slot`, to `output` */
    DO_PID,            /* `pid`, on `slots` */
    DO_EXECUTE,        /* a draw of `work`, times `slot` if there is one */
    DO_LOAD_TIME,      /* into `slot` */
    DO_LOAD_ATTRIBUTE, /* `attribute` of the task `index`, into `slot` */
    DO_CHANGE,         /* the reverse */
    DO_JUMP,           /* to `target` */
    DO_JUMP_UNLESS,    /* `slot` is true */
    DO_SEND,           /* `slots`, as `message` through `node` */
    DO_RECEIVE,        /* into `slots`; `slot` is the task's `ok`, as in the next two */
    DO_POST,           /* `slots`, to the mailbox `index` */
    DO_FETCH,          /* into `slots`, the task's item or else one of the mailbox `index` */
    DO_AWAIT_MESSAGE,
    DO_AWAIT_ITEM,
    DO_LOCK, /* these take `index` */
    DO_UNLOCK,
    DO_AWAIT,
    DO_NOTIFY,
    DO_NOTIFY_ALL,
    DO_TAKE,
    DO_GIVE,
    DO_KILL,
    DO_STOP_TIMER,
    DO_CREATE,      /* at `slot` if there is one */
    DO_START_TIMER, /* at the first of `slots`, with the second as its period */
    DO_SLEEP,       /* these take `slot` */
    DO_SLEEP_UNTIL,
    DO_SET_SPEED,
    DO_SET_POWER,
    DO_SET_CLOCK,
    DO_SET_TRANSMIT_POWER,
} Action;

/* The slots of a PID controller. */
enum {
    PID_REFERENCE,
    PID_MEASUREMENT,
    PID_OUTPUT,
    PID_INTEGRAL,
    PID_DERIVATIVE,
    PID_LAST_MEASUREMENT, /* NaN before the first sample */
    PID_SLOTS
};

typedef struct Operation {
    Action action;
    OrrSlot slot;
    const struct Operation *next;
    union {
        const OrrProgram *program;
        const OrrSignal *signal;
        const OrrOutput *output;
        const PidPlan *pid;
        const OrrDistribution *work;
        const TransferPlan *transfer;
        const OrrMessage *message;
        const struct Operation *const *target; /* the link that leads to a step's first */
        Attribute attribute;
    };
    const OrrLink *node;
    const OrrSlot *slots;
    uint32_t count; /* of `slots` */
    uint32_t index;
} Operation;

/* Makes one task's chain. After a fault the model's error is set, and `failed` with it. */
typedef struct Compiler {
    OrrSetup *setup;
    CpuPlan *cpu;
    TaskPlan *task;
    uint32_t task_index;
    const Operation **end; /* where the next operation goes */
    bool failed;
} Compiler;

/* variables.c */

void steps_declare_shared(Compiler *compiler);
void steps_declare_variables(Compiler *compiler);

/* The slot of a variable of the task or the cpu; ORR_NO_SLOT if there is none. */
OrrSlot steps_variable(const Compiler *compiler, const char *name);

/* These add the operations that work formulas out. A value's slot holds it after them. */
void steps_assign(Compiler *compiler, const OrrAssignment *assignments, size_t count);
OrrSlot steps_value(Compiler *compiler, const OrrFormula *formula);

/* compile.c */

void steps_add(Compiler *compiler, Operation operation);

#endif
