#include "base/suggest.h"

#include "base/letters.h"
#include "base/phrase.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST = sizeof(((Suggestion *)0)->best) - 1, SHORTEST_PART = 3, MOST_EDITS = 3 };

static size_t least(size_t first, size_t second) { return first < second ? first : second; }

/* Insertions, deletions, replacements and swaps of neighbours, ignoring case. It gives up, with a
 * result above `limit`, once that is certain. */
static size_t count_edits(const char *from, const char *to, size_t limit) {
    size_t rows[3][LONGEST + 1];
    size_t length = strlen(to);
    for (size_t j = 0; j <= length; j++) rows[0][j] = j;
    size_t i = 0;
    for (; from[i]; i++) {
        size_t *row = rows[(i + 1) % 3];
        const size_t *above = rows[i % 3];
        size_t nearest = row[0] = i + 1;
        for (size_t j = 0; j < length; j++) {
            size_t edits = above[j] + (fold_case(from[i]) != fold_case(to[j]));
            edits = least(edits, least(above[j + 1], row[j]) + 1);
            if (i && j && fold_case(from[i]) == fold_case(to[j - 1]) &&
                fold_case(from[i - 1]) == fold_case(to[j]))
                edits = least(edits, rows[(i + 2) % 3][j - 1] + 1);
            row[j + 1] = edits;
            nearest = least(nearest, edits);
        }
        if (nearest > limit) return nearest;
    }
    return rows[i % 3][length];
}

/* An abbreviation ("exp"), or a path without its beginning ("line.wait" for "bank.line.wait"). */
static bool is_part(const char *part, const char *whole) {
    size_t length = strlen(part);
    size_t whole_length = strlen(whole);
    if (length < SHORTEST_PART || length >= whole_length) return false;
    const char *tail = whole + whole_length - length;
    return strncmp(part, whole, length) == 0 || (tail[-1] == '.' && strcmp(part, tail) == 0);
}

static void add_to_list(Suggestion *suggestion, const char *name) {
    if (suggestion->listed != suggestion->offered++) return;
    size_t used = strlen(suggestion->list);
    if (used + strlen(name) + sizeof ", " > sizeof suggestion->list) return;
    snprintf(suggestion->list + used, sizeof suggestion->list - used, "%s%s", used ? ", " : "",
             name);
    suggestion->listed++;
}

void suggestion_offer(Suggestion *suggestion, const char *name) {
    add_to_list(suggestion, name);
    const char *wanted = suggestion->wanted;
    size_t length = strnlen(wanted, LONGEST + 1);
    if (length > LONGEST || strlen(name) > LONGEST) return;
    size_t limit = least((length + 1) / 3, MOST_EDITS);
    size_t distance = count_edits(wanted, name, limit);
    if (distance > limit) {
        if (!is_part(wanted, name) && !is_part(name, wanted)) return;
        distance = MOST_EDITS + 1;
    }
    if (suggestion->best[0] && distance >= suggestion->distance) return;
    suggestion->distance = distance;
    snprintf(suggestion->best, sizeof suggestion->best, "%s", name);
}

const char *suggestion_text(Suggestion *suggestion) {
    if (!suggestion->offered) return "there are none";
    if (suggestion->best[0]) {
        snprintf(suggestion->text, sizeof suggestion->text, "did you mean '%s'?", suggestion->best);
    } else {
        snprintf(suggestion->text, sizeof suggestion->text, "use %s%s%s",
                 suggestion->offered > 1 ? "one of " : "", suggestion->list,
                 suggestion->listed < suggestion->offered ? ", ..." : "");
    }
    return phrase_flatten(suggestion->text);
}
