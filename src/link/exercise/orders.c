#include "link/exercise/orders.h"

#include <string.h>

/* An order for later than this is taken to come from a clock that is wrong. */
#define FURTHEST_ORDER 3600.0

enum { KEEPS_SENDING = 1 << 1 };

/* The plain and the reliable types agree in what is read here. */
Order order_read(const OrrDisPdu *pdu) {
    double now = orr_dis_now();
    Order order = {RESUME, .due = orr_dis_clock_seconds(pdu->stop_freeze.real_time)};
    if (order.due > now + FURTHEST_ORDER) order.due = now;
    if (pdu->type == ORR_DIS_START_RESUME || pdu->type == ORR_DIS_START_RESUME_R) return order;
    order.action = pdu->stop_freeze.reason == ORR_DIS_TERMINATION ? TERMINATE : FREEZE;
    order.keeps_sending = pdu->stop_freeze.frozen_behaviour & KEEPS_SENDING;
    return order;
}

static Order take_out(Orders *orders, size_t index) {
    Order order = orders->items[index];
    memmove(orders->items + index, orders->items + index + 1,
            (--orders->count - index) * sizeof order);
    return order;
}

void orders_add(Orders *orders, Order order) {
    if (orders->count == MOST_ORDERS) take_out(orders, 0);
    orders->items[orders->count++] = order;
}

bool orders_carry_out(Orders *orders, OrrPilot *pilot, Order *done) {
    size_t index = 0;
    while (index < orders->count && orders->items[index].due > orr_dis_now()) index++;
    if (index == orders->count) return false;
    *done = take_out(orders, index);
    if (done->action == RESUME) orr_pilot_resume(pilot);
    if (done->action == FREEZE) orr_pilot_pause(pilot);
    if (done->action == TERMINATE) orr_pilot_stop(pilot);
    return true;
}
