/* What the files of the management object model share. */
#ifndef HLA_RTI_MOM_H
#define HLA_RTI_MOM_H

#include "hla/rti/encoding.h"
#include "hla/rti/management.h"
#include "hla/rti/parts.h"

/* An interaction that the RTI is putting together. */
typedef struct Report {
    Execution *execution;
    uint32_t class;
    uint32_t about;    /* the federate; 0 for the federation */
    HlaGroup group;    /* of a reported service */
    WireBuffer *value; /* empty, for the next parameter */
} Report;

/* `name` is what follows "HLAreport" in the name of the class. */
Report report_begin(Execution *execution, const char *name, uint32_t about);

/* Adds what has been encoded in `value` as that parameter. */
void report_add(Report *report, const char *parameter);
void report_number(Report *report, const char *parameter, uint64_t number);
void report_handle(Report *report, const char *parameter, uint32_t handle);
void report_text(Report *report, const char *parameter, Span text);
void report_send(const Report *report, unsigned editions);

/* Moves an encoded value into a map of values. */
void mom_put_value(Rti *rti, uint32_t member, WireBuffer *value);

/* One of a federate's counts or, for class 0, the sum over all classes and transportations. */
uint64_t mom_total(const Federate *federate, Tally tally, uint32_t class, uint32_t transportation);

/* How many objects of exactly that class the federate may delete. */
uint64_t mom_deletable(const Federate *federate, uint32_t class);

/* The nth module of a federate or, without one, of the federation; NULL past the last. */
const FomSource *mom_module(const Execution *execution, const Federate *federate, size_t place);

/* A model as text. */
void mom_put_model(WireBuffer *value, const Fom *fom);

/* An interaction that a federate has sent to the RTI. The call is made in the name of the federate
 * that it concerns, or else of its sender, and is refused if something is wrong. */
typedef struct Order {
    Call call;
    bool evolved; /* its sender is, and so encodes by the MIM of 2010 */
    uint32_t class;
    Span values;
    bool bad_parameter;
} Order;

/* False if it was not sent. */
bool order_find(const Order *order, const char *parameter, Span *value);

/* Reads a parameter as a call's argument of that type. Texts and sets last until the next. */
bool order_need(Order *order, const char *parameter, HlaType type, Value *argument);

/* `name` is what follows "HLArequest" in the name of the class. */
void mom_answer(Order *order, const char *name);
void mom_answer_for_federation(Order *order, const char *name);

#endif
