/* Sentences that say what the rosters come to. */
#include "base/letters.h"
#include "results/roster.h"
#include "results/words.h"

#include <math.h>
#include <stdlib.h>

typedef struct Total {
    double sum;
    const RosterRow *largest;
    size_t column;
} Total;

/* The roster has rows, and its kind has that column. */
static Total total_of(const Roster *roster, const char *metric, const OrrCaseResult *result) {
    Total total = {.largest = roster->rows.items};
    while (strcmp(roster->kind->columns[total.column].metric, metric) != 0) total.column++;
    for (size_t i = 0; i < roster->rows.count; i++) {
        const RosterRow *row = &roster->rows.items[i];
        double value = roster_value(row, total.column, result);
        total.sum += value;
        if (value > roster_value(total.largest, total.column, result)) total.largest = row;
    }
    return total;
}

/* A mean over replications need not be whole. */
static OrrText amount_text(double amount, const char *noun) {
    OrrText text = estimate_text((OrrEstimate){amount, NAN}, (DisplayUnit){"", 1});
    text_extend(&text, " %s%s", noun, amount == 1 ? "" : "s");
    return text;
}

static void tell_of_tasks(OrrText *text, const Roster *roster, const OrrCaseResult *result) {
    Total missed = total_of(roster, "missed", result);
    OrrText jobs = amount_text(total_of(roster, "jobs", result).sum, "job");
    if (!roster->filled[missed.column]) return;
    if (missed.sum == 0) {
        text_extend(text, " No deadline is missed in %s.", jobs.text);
        return;
    }
    bool alone = roster_value(missed.largest, missed.column, result) == missed.sum;
    text_extend(text, " %s %s missed, %sby %.*s.", amount_text(missed.sum, "deadline").text,
                missed.sum == 1 ? "is" : "are", alone ? "" : "most ", missed.largest->length,
                missed.largest->name);
}

static void tell_of_traffic(OrrText *text, const Roster *roster, const OrrCaseResult *result) {
    size_t column = total_of(roster, "delivered", result).column;
    if (!roster->filled[column]) return;
    const RosterRow *network = roster->rows.items;
    size_t networks = 1;
    double delivered = roster_value(network, column, result);
    for (const RosterRow *row = network + 1; row < roster->rows.items + roster->rows.count; row++) {
        if (roster_is_part(row, network)) continue;
        network = row;
        networks++;
        delivered += roster_value(row, column, result);
    }
    text_extend(text, " The %s %s", networks > 1 ? "networks deliver" : "network delivers",
                amount_text(delivered, "message").text);
    Total loss = total_of(roster, "loss", result);
    double worst = roster_value(loss.largest, loss.column, result);
    if (worst > 0) {
        text_extend(text, "; %.*s loses most, %s%%", loss.largest->length, loss.largest->name,
                    number_text(100 * worst, 3).text);
    }
    text_extend(text, ".");
}

static void tell_of_sensors(OrrText *text, const Roster *roster, const OrrCaseResult *result) {
    text_extend(text, " The sensors make %s.",
                amount_text(total_of(roster, "detections", result).sum, "detection").text);
}

static void tell_of_weapons(OrrText *text, const Roster *roster, const OrrCaseResult *result) {
    text_extend(text, " The weapons score %s with %s.",
                amount_text(total_of(roster, "hits", result).sum, "hit").text,
                amount_text(total_of(roster, "fired", result).sum, "shot").text);
}

static void tell_of_damage(OrrText *text, const Roster *roster, const OrrCaseResult *result) {
    double lost = total_of(roster, "destroyed", result).sum;
    if (lost == 0) return;
    text_extend(text, " %s %s destroyed.", amount_text(lost, "platform").text,
                lost == 1 ? "is" : "are");
}

typedef void Teller(OrrText *text, const Roster *roster, const OrrCaseResult *result);

OrrText roster_gist(const OrrStudyResult *study) {
    static Teller *const tellers[ROSTER_KINDS] = {[ROSTER_TASKS] = tell_of_tasks,
                                                  [ROSTER_TRAFFIC] = tell_of_traffic,
                                                  [ROSTER_SENSORS] = tell_of_sensors,
                                                  [ROSTER_WEAPONS] = tell_of_weapons,
                                                  [ROSTER_DAMAGE] = tell_of_damage};
    OrrText sentences = {""};
    Roster rosters[ROSTER_KINDS];
    bool had_memory = rosters_read(rosters, study->cases);
    for (size_t i = 0; i < ROSTER_KINDS; i++) {
        if (had_memory && tellers[i] && rosters[i].rows.count)
            tellers[i](&sentences, &rosters[i], study->cases);
        free(rosters[i].rows.items);
    }
    OrrText gist = {""};
    if (!sentences.text[0] || !orr_case_is_complete(study->cases)) return gist;
    bool mean = study->cases[0].replications > 1;
    if (study->case_count > 1) text_extend(&gist, "In the base case, ");
    if (mean) text_extend(&gist, gist.text[0] ? "on average, " : "On average, ");
    if (gist.text[0]) sentences.text[1] = (char)fold_case(sentences.text[1]);
    text_extend(&gist, "%s", sentences.text + 1);
    return gist;
}
