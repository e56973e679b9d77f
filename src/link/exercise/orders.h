/* Others' orders to start and stop, which DIS and the RPR FOM share, until they are due. */
#ifndef LINK_EXERCISE_ORDERS_H
#define LINK_EXERCISE_ORDERS_H

#include <orrery/dis.h>
#include <orrery/pilot.h>

typedef enum Action { RESUME, FREEZE, TERMINATE } Action;

typedef struct Order {
    Action action;
    bool keeps_sending;
    double due; /* by the wall clock */
} Order;

enum { MOST_ORDERS = 16 };

typedef struct Orders {
    size_t count;
    Order items[MOST_ORDERS];
} Orders;

/* Of a Start/Resume or Stop/Freeze PDU, plain or reliable. */
Order order_read(const OrrDisPdu *pdu);

/* The oldest makes room if there are too many. */
void orders_add(Orders *orders, Order order);

/* Takes the first that is due, and has the pilot carry it out; false if none is. */
bool orders_carry_out(Orders *orders, OrrPilot *pilot, Order *done);

#endif
