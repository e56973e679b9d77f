/* The orders of the desk that manages. */
#include "base/clock.h"
#include "link/federation/annex.h"
#include "link/federation/description.h"
#include "link/federation/desk.h"
#include "results/values.h"

void manager_finish(Desk *desk) {
    char text[sizeof(OrrError)] = "";
    if (desk->failure.kind != ORR_ERROR_NONE) orr_error_format(&desk->failure, text, sizeof text);
    int64_t runs = desk->started ? (int64_t)desk->merger.joint.study->job_count : 0;
    desk_send(desk, (Memo){MEMO_FINISH, .reason = text, .run = runs});
    desk->phase = FINISHED;
}

static const Case *case_at_head(const Desk *desk) {
    const Combiner *combiner = &desk->merger.combiner;
    size_t last = combiner->study->case_count - 1;
    return &combiner->study->cases[combiner->current < last ? combiner->current : last];
}

static json_t *variant_json(const OrrVariant *variant) {
    json_t *settings = json_object();
    for (size_t i = 0; i < variant->count; i++)
        settings = put(settings, variant->names[i], text_json(variant->texts[i]));
    return put(put(json_object(), "variant", text_json(orr_variant_text(variant).text)), "set",
               settings);
}

/* Seconds of running after which a study is worth side federations, and listeners have joined. */
static const double long_study = 0.5;

/* As a share of the study's time. */
static const double price_of_showing = 0.04;

static int64_t offer_in(const json_t *description, const OrrStudyResult *so_far) {
    size_t room = (size_t)integer_in(description, "room");
    bool suits = room == 0 || (so_far->seconds > long_study && so_far->profile.peak_memory < room);
    return suits ? integer_in(description, "runs_at_once") : 1;
}

static bool is_steered(const Desk *desk) {
    for (size_t i = 0; i < desk->merger.count; i++) {
        if (desk->attendance[i].steered) return true;
    }
    return false;
}

/* Whoever listens to the federation, or steers a site, would miss the runs made beside it. */
static int64_t runs_at_once(const Desk *desk) {
    const json_t *descriptions = desk->merger.joint.descriptions;
    if (desk->overheard || is_steered(desk) || desk->merger.count > MOST_SITES_WITH_ANNEXES)
        return 1;
    int64_t least = ORR_MAX_RUNS_AT_ONCE;
    for (size_t i = 0; i < desk->merger.count; i++) {
        int64_t offer =
            offer_in(json_array_get(descriptions, i), &desk->merger.combiner.outcome->result);
        if (offer < least) least = offer;
    }
    return least;
}

static bool is_watched(const Desk *desk) {
    for (size_t i = 0; i < desk->merger.count; i++) {
        if (flag_in(json_array_get(desk->merger.joint.descriptions, i), "watched")) return true;
    }
    return desk->viewed;
}

static double time_of_order(const Desk *desk, uint64_t back) {
    return desk->order_times[(desk->orders - back) % ORR_MAX_RUNS_AT_ONCE];
}

/* The job that the sites are to make themselves, so that it is shown, or 0. It is the one that
 * would begin early now. It must then wait until those before it are reported, which takes about as
 * long as it did one round ago, and the study loses that time. Whoever steers a site gets the
 * next run, even if that has begun early. */
static uint64_t choose_shown(Desk *desk, uint64_t at_once) {
    const Combiner *combiner = &desk->merger.combiner;
    if (!is_watched(desk)) return 0;
    if (is_steered(desk)) return combiner->head;
    bool begins_one = at_once > 1 && desk->merger.attempts == 0;
    if (!begins_one || desk->orders < at_once || desk->last_shown >= combiner->head) return 0;
    double loss = time_of_order(desk, 1) - time_of_order(desk, at_once);
    double paid_until = desk->paid_until + loss / price_of_showing;
    if (paid_until > wall_seconds()) return 0;
    desk->paid_until = paid_until;
    return desk->last_shown = combiner->head + at_once - 1;
}

static void order_run(Desk *desk) {
    const Combiner *combiner = &desk->merger.combiner;
    const Case *plan = case_at_head(desk);
    json_t *variant = variant_json(&plan->variant);
    if (desk->orders == 0) desk->paid_until = wall_seconds();
    int64_t at_once = runs_at_once(desk);
    uint64_t shown = choose_shown(desk, (uint64_t)at_once);
    if (at_once > 1) variant = put(variant, "runs_at_once", json_integer(at_once));
    if (shown) variant = put(variant, "shown", count_json(shown));
    char *content = json_dumps(variant, JSON_COMPACT);
    for (size_t i = 0; i < desk->merger.count; i++) desk->attendance[i].ready = false;
    desk->phase = PREPARING;
    desk->order_times[desk->orders++ % ORR_MAX_RUNS_AT_ONCE] = wall_seconds();
    desk_send(desk, (Memo){MEMO_RUN, .content = content, .run = (int64_t)combiner->head,
                           .variant = (int64_t)combiner->current,
                           .replication = (int64_t)(combiner->head - plan->first_job),
                           .seed = plan->variant.seed, .until = orr_model_until(plan->model),
                           .warmup = plan->warmup, .ticks_per_second = plan->ticks_per_second});
    free(content);
    json_decref(variant);
}

static bool are_all_ready(const Desk *desk) {
    for (size_t i = 0; i < desk->merger.count; i++) {
        if (!desk->attendance[i].ready && !desk->attendance[i].lost) return false;
    }
    return true;
}

static void order_go(Desk *desk) {
    Merger *merger = &desk->merger;
    merger_open(merger);
    desk->phase = RUNNING;
    desk->went = true;
    for (size_t i = 0; i < merger->count; i++) desk->attendance[i].paused = false;
    if (merger->halter) {
        desk_send(desk, (Memo){MEMO_HALT, merger->halter->name, merger->halt_reason.message,
                               .key = merger->halt});
    }
    desk_send(desk, (Memo){MEMO_GO, .paused = desk->paused});
}

void manager_conduct(Desk *desk) {
    const Combiner *combiner = &desk->merger.combiner;
    bool stopping = desk->stopping > 0;
    if (desk->phase == GATHERING && stopping) {
        manager_finish(desk);
    } else if (desk->phase == BETWEEN) {
        bool done = stopping || combiner->head == combiner->study->job_count;
        (done ? manager_finish : order_run)(desk);
    } else if (desk->phase == PREPARING && are_all_ready(desk)) {
        (stopping ? manager_finish : order_go)(desk);
    }
}

/* The status */

static bool is_foreign_site(const Desk *desk, size_t site) {
    return is_foreign(json_array_get(desk->merger.joint.descriptions, site));
}

/* A foreign federate need not say that it has paused, since the others hold its time back. */
static bool has_come_to_rest(const Desk *desk) {
    for (size_t i = 0; i < desk->merger.count; i++) {
        if (!desk->attendance[i].paused && !desk->merger.shares[i].ended &&
            !is_foreign_site(desk, i))
            return false;
    }
    return desk->phase == RUNNING;
}

static const char *state_of(const Desk *desk) {
    if (desk->stopping > 0) return "stopping";
    if (desk->phase == GATHERING) return "waiting";
    if (!desk->paused) return "running";
    return has_come_to_rest(desk) ? "paused" : "pausing";
}

static json_t *put_progress(json_t *json, const Desk *desk) {
    const Merger *merger = &desk->merger;
    const Case *plan = case_at_head(desk);
    json_t *sites = json_array();
    for (size_t i = 0; i < merger->count; i++) {
        const Share *share = &merger->shares[i];
        double seconds = merger->open && share->time > 0 ? (double)share->time : 0;
        sites = append(sites, json_pack("{ss sf sb}", "name", share->name, "seconds",
                                        seconds / plan->ticks_per_second, "foreign",
                                        (int)is_foreign_site(desk, i)));
    }
    json = put(json, "run", count_json(merger->combiner.head));
    json = put(json, "runs", count_json(merger->joint.study->job_count));
    json = put(json, "variant", text_json(orr_variant_text(&plan->variant).text));
    json = put(json, "replication", count_json(merger->combiner.head - plan->first_job));
    json = put(json, "seconds", number_json(merger_progress(merger).seconds));
    return put(json, "federates", sites);
}

void manager_answer(Desk *desk) {
    json_t *json = put(json_object(), "state", text_json(state_of(desk)));
    json = put(json, "paused", json_boolean(desk->paused));
    json = desk->started ? put_progress(json, desk) : put(json, "missing", gather_missing(desk));
    char *content = json_dumps(json, JSON_COMPACT);
    if (content) desk_send(desk, (Memo){MEMO_STATUS, .content = content});
    free(content);
    json_decref(json);
}
