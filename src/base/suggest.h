/* "Did you mean", for every error about a name.
 *
 *     Suggestion suggestion = {.wanted = name};
 *     for (...) suggestion_offer(&suggestion, known[i]);
 *     orr_error_set(..., "unknown key '%s'; %s", name, suggestion_text(&suggestion));
 */
#ifndef BASE_SUGGEST_H
#define BASE_SUGGEST_H

#include <stddef.h>

typedef struct Suggestion {
    const char *wanted;
    size_t offered;
    size_t listed;
    size_t distance; /* of `best` */
    char best[200];  /* empty while no name is near */
    char list[240];
    char text[280];
} Suggestion;

/* The name is copied. Of names that are equally near, the first wins. */
void suggestion_offer(Suggestion *suggestion, const char *name);

/* "did you mean 'x'?" if a name is near, else "use one of a, b, c" (cut short if they are many) or
 * "there are none". It lives in the suggestion. */
const char *suggestion_text(Suggestion *suggestion);

#endif
