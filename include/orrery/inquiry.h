/* Named commands and queries: what a scenario's `schedule`, or a person, can tell and ask a
 * component. They are part of its type's table.
 *
 *     typedef struct { const char *to; } Redirect;
 *     static void redirect(OrrContext *sim, Helm *helm, const Redirect *order);
 *     static void position(const OrrContext *sim, const Helm *helm, OrrAnswer *answer);
 *
 *     .events = ORR_EVENTS({ORR_COMMAND(redirect, Redirect, redirect_fields), .help = "..."}),
 *     .queries = ORR_QUERIES({ORR_QUERY(position), .help = "..."}),
 */
#ifndef ORRERY_INQUIRY_H
#define ORRERY_INQUIRY_H

#include <orrery/component.h>

/* A command is an event whose payload is described by fields, which may be NULL. Texts and lists in
 * a scheduled one belong to the model, and must not be sent on to other entities. */
#define ORR_COMMAND(function, Payload, table)                                                      \
    .name = #function, .handler = ORR_AS(OrrHandler, function), .size = sizeof(Payload),           \
    .command = true, .fields = (table)
#define ORR_BARE_COMMAND(function)                                                                 \
    .name = #function, .handler = ORR_AS(OrrHandler, function), .command = true

/* For a command's `.check`: bool f(OrrSetup *, const Self *, Payload *). It is called for each
 * entry of the schedule once all components are prepared, and may fill in more of the payload or
 * refuse it with orr_reject_at. It is also called for a command that comes during a run, so it must
 * change nothing else, and orr_is_given_at then knows only the payload. */
#define ORR_CHECK(function) ORR_AS(OrrCommandCheck, function)

/* A query reads the committed state. It changes nothing, so it leaves the digest alone. */
#define ORR_QUERY(function) .name = #function, .answer = ORR_AS(OrrQueryHandler, function)
#define ORR_QUERIES(...) ((const OrrQueryType[]){__VA_ARGS__, {0}})

/* Each adds one row to orr_answer_table (see table.h). `unit` may be NULL. */
ORR_API void orr_answer(OrrAnswer *answer, const char *name, double value, const char *unit);
ORR_API void orr_answer_text(OrrAnswer *answer, const char *name, const char *text);

#endif
