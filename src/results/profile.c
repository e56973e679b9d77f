#include "results/profile.h"

#include "results/words.h"

#include <math.h>

/* Where a cost is large enough to be named as a cause. */
static const double poor_efficiency = 0.8;
static const double long_waiting = 0.25;
static const double heavy_traffic = 0.2;
static const double short_round = 100;  /* events a worker */
static const double light_event = 1e-6; /* seconds */

enum { SHOWN_ENTITIES = 5 };

static double ratio(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : NAN;
}

double profile_efficiency(const OrrStudyResult *study) {
    return ratio(study->events, study->events + study->rolled_back);
}

double profile_possible_speedup(const OrrStudyResult *study) {
    return ratio(study->events, study->profile.critical_path);
}

static OrrText percent_text(double share) { return number_text(100 * share, 3); }

static OrrText bytes_text(uint64_t bytes) {
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 1000; unit++) amount /= 1000;
    OrrText result = number_text(amount, 3);
    text_extend(&result, " %s", units[unit]);
    return result;
}

static double waiting_share(const OrrStudyResult *study) {
    return study->seconds > 0 ? study->profile.waiting_seconds / study->seconds / study->workers
                              : 0;
}

static double events_a_round(const OrrStudyResult *study) {
    return ratio(study->events, study->profile.rounds * (uint64_t)study->workers);
}

static void add_optimism(Page *page, const OrrStudyResult *study) {
    const OrrProfile *profile = &study->profile;
    page_cell(page, TONE_FAINT, "efficiency");
    page_cell(
        page, TONE_PLAIN, "%s%%: %s committed, %s rolled back, %s run again to rebuild states",
        percent_text(profile_efficiency(study)).text, counted_text(study->events, "event").text,
        orr_count_text(study->rolled_back).text, orr_count_text(profile->coasted).text);
    page_cell(page, TONE_FAINT, "rollbacks");
    page_cell(page, TONE_PLAIN, "%s by stragglers, %s by cancellations, %s by the engine",
              orr_count_text(profile->rollbacks_by_straggler).text,
              orr_count_text(profile->rollbacks_by_cancellation).text,
              orr_count_text(profile->rollbacks_by_engine).text);
    page_cell(page, TONE_FAINT, "cancellation");
    page_cell(page, TONE_PLAIN, "%s; %s kept, being the same after the rollback",
              counted_text(profile->anti_messages, "anti-message").text,
              counted_text(profile->sends_kept, "send").text);
    page_cell(page, TONE_FAINT, "state saved");
    page_cell(page, TONE_PLAIN, "%s", bytes_text(profile->saved_bytes).text);
}

static void add_synchronisation(Page *page, const OrrStudyResult *study) {
    const OrrProfile *profile = &study->profile;
    page_cell(page, TONE_FAINT, "rounds");
    page_cell(page, TONE_PLAIN, "%s, of %s events a worker", orr_count_text(profile->rounds).text,
              number_text(events_a_round(study), 3).text);
    page_cell(page, TONE_FAINT, "messages");
    page_cell(page, TONE_PLAIN, "%s between workers (%s%% of the events); entities moved: %s",
              orr_count_text(profile->messages).text,
              percent_text(ratio(profile->messages, study->events)).text,
              orr_count_text(profile->entities_moved).text);
    page_cell(page, TONE_FAINT, "waiting");
    page_cell(page, TONE_PLAIN, "%s, %s%% of the workers' time",
              orr_quantity_text(profile->waiting_seconds, "s").text,
              percent_text(waiting_share(study)).text);
}

static void add_structure(Page *page, const OrrStudyResult *study) {
    const OrrProfile *profile = &study->profile;
    page_cell(page, TONE_FAINT, "peak memory");
    page_cell(page, TONE_PLAIN, "%s", bytes_text(profile->peak_memory).text);
    page_cell(page, TONE_FAINT, "critical path");
    page_cell(page, TONE_PLAIN, "%s of %s, which allows a speed-up of at most %s",
              orr_count_text(profile->critical_path).text,
              counted_text(study->events, "event").text,
              number_text(profile_possible_speedup(study), 3).text);
    for (size_t i = 0; i < profile->busiest_count && i < SHOWN_ENTITIES; i++) {
        const OrrBusyEntity *entity = &profile->busiest[i];
        page_cell(page, TONE_FAINT, "%s", i ? "" : "busiest");
        page_cell(page, TONE_PLAIN, "%s: %s, %s%%", entity->name[0] ? entity->name : "the entity",
                  counted_text(entity->events, "event").text,
                  percent_text(ratio(entity->events, study->first_events)).text);
    }
}

/* These return whether they found something that holds the model back. */

static bool explain_structure(Page *page, const OrrStudyResult *study) {
    const OrrProfile *profile = &study->profile;
    double speedup = profile_possible_speedup(study);
    double wanted = study->pooled || study->workers < 2 ? 2 : study->workers;
    if (!(speedup < wanted)) return false;
    double busiest =
        profile->busiest_count ? ratio(profile->busiest[0].events, study->first_events) : 0;
    if (busiest == 1) {
        page_paragraph(page, TONE_PLAIN,
                       "All events belong to one entity, which runs on one worker. For one run to "
                       "use more, split the model into entities where there is a delay between its "
                       "parts.");
    } else if (busiest * wanted > 1) {
        page_paragraph(page, TONE_PLAIN,
                       "%s has %s%% of the events, and an entity runs on one worker, so the others "
                       "wait for it. Split it, or take work away from it.",
                       profile->busiest[0].name, percent_text(busiest).text);
    } else {
        page_paragraph(page, TONE_PLAIN,
                       "Most events are caused by the one before, so they cannot run side by side: "
                       "no mode and no number of workers makes one run more than %s times as fast.",
                       number_text(speedup, 3).text);
    }
    return true;
}

static bool explain_rollbacks(Page *page, const OrrStudyResult *study) {
    if (!(profile_efficiency(study) < poor_efficiency)) return false;
    const OrrProfile *profile = &study->profile;
    page_paragraph(page, TONE_PLAIN, "%s%% of the work is undone, %s",
                   percent_text(1 - profile_efficiency(study)).text,
                   profile->rollbacks_by_cancellation > profile->rollbacks_by_straggler
                       ? "mostly because one rollback sets off others. The breathing modes hold "
                         "doubtful messages back."
                       : "because events arrive in their entity's past. Longer delays between "
                         "entities help, and so does joining those that talk most.");
    return true;
}

static bool explain_waiting(Page *page, const OrrStudyResult *study) {
    if (events_a_round(study) < short_round) {
        page_paragraph(page, TONE_PLAIN,
                       "A worker runs only %s events between two meetings with the others, too few "
                       "to pay for them unless they are heavy. A longer lookahead, more entities "
                       "or an optimistic mode makes the rounds longer.",
                       number_text(events_a_round(study), 3).text);
        return true;
    }
    if (waiting_share(study) < long_waiting) return false;
    page_paragraph(page, TONE_PLAIN,
                   "The workers wait for each other %s%% of the time: their load is uneven, or "
                   "there are more workers than free cores.",
                   percent_text(waiting_share(study)).text);
    return true;
}

static bool explain_traffic(Page *page, const OrrStudyResult *study) {
    double traffic = ratio(study->profile.messages, study->events);
    double event_seconds = study->seconds * study->workers / (double)study->events;
    if (traffic < heavy_traffic || event_seconds > light_event) return false;
    page_paragraph(page, TONE_PLAIN,
                   "%s%% of the events cross to another worker, and an event takes only %s, so "
                   "passing them on is much of the work.",
                   percent_text(traffic).text, orr_quantity_text(event_seconds, "s").text);
    return true;
}

static void explain_sequential(Page *page, const OrrStudyResult *study, bool limited) {
    if (study->pooled) {
        page_paragraph(page, TONE_PLAIN,
                       "The workers took whole replications, which do not depend on each other: "
                       "this study can keep up to %s busy.",
                       counted_text(study->runs, "worker").text);
    } else if (!limited) {
        page_paragraph(page, TONE_PLAIN,
                       "The run stayed on one worker, though its events could run side by side. "
                       "That pays once they outweigh the cost of passing them between workers; "
                       "name a mode with --sync to see that cost.");
    }
}

void profile_explain(Page *page, const OrrStudyResult *study) {
    page_paragraph(page, TONE_STRONG, "Profile");
    if (study->events == 0) {
        page_paragraph(page, TONE_PLAIN, "No event ran.");
        return;
    }
    bool parallel = study->sync != ORR_SYNC_SEQUENTIAL;
    if (study->rolled_back > 0 || (parallel && study->sync != ORR_SYNC_BUCKETS)) {
        add_optimism(page, study);
    }
    if (parallel && study->profile.rounds > 0) add_synchronisation(page, study);
    add_structure(page, study);
    page_table(page, "ll");
    fputc('\n', page->stream);

    bool limited = explain_structure(page, study);
    if (!parallel || study->workers == 1) {
        explain_sequential(page, study, limited);
        return;
    }
    limited = explain_rollbacks(page, study) || limited;
    limited = explain_waiting(page, study) || limited;
    limited = explain_traffic(page, study) || limited;
    if (limited) return;
    page_paragraph(
        page, TONE_PLAIN,
        "The model scales: little work is undone, the workers seldom wait, and the "
        "critical path leaves room for %s.",
        counted_text((uint64_t)fmin(profile_possible_speedup(study), 1e15), "worker").text);
}
