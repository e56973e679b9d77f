/* Makes tracks of the scans of all of its entity's sensors. */
#include "models/mission/association.h"
#include "models/mission/scratch.h"
#include "models/mission/tracks.h"

enum { FEW = 8 };

/* A tentative track may miss one scan. */
enum { TENTATIVE_SCANS = 2 };

/* For so many scans after its start or a miss, fading explains a miss better than a turn does. */
enum { FADING_SCANS = 10 };

typedef struct Entry {
    struct Entry *next; /* by rising number */
    OrrTime expires;
    OrrTime fades_until;
    int64_t hits;
    OrrTrack track;
} Entry;

struct Tracker {
    OrrPlatform *platform;
    Entry *entries;
    size_t count;
    size_t confirmed;
    Filter filter;
    double gate;
    int64_t confirm;
    int64_t coast;
    const OrrTrack **listed; /* the confirmed ones */
    bool sleeping;           /* the latest scan was a sensor's last */
    TrackQuality quality;
    OrrHandle sweep;
    double manoeuvre;
    double max_speed;
    int64_t latest_number;
    OrrCounter started;
    OrrCounter false_tracks;
    OrrCounter swaps;
    OrrLink link;
};

enum { SWEEP };

static bool is_confirmed(const Tracker *tracker, const Entry *entry) {
    return entry->hits >= tracker->confirm;
}

static void list_confirmed(OrrContext *sim, Tracker *tracker) {
    tracker->listed = orr_reallocate(sim, tracker->listed, tracker->count * sizeof(OrrTrack *));
    tracker->confirmed = 0;
    for (const Entry *entry = tracker->entries; entry; entry = entry->next)
        if (is_confirmed(tracker, entry)) tracker->listed[tracker->confirmed++] = &entry->track;
    orr_set_level(sim, &tracker->quality.tracks, (double)tracker->confirmed);
}

/* Returns whether a confirmed track was among them. */
static bool drop_expired(OrrContext *sim, Tracker *tracker) {
    bool changed = false;
    for (Entry **link = &tracker->entries; *link;) {
        Entry *entry = *link;
        if (entry->expires > orr_now(sim)) {
            link = &entry->next;
            continue;
        }
        changed |= is_confirmed(tracker, entry);
        *link = entry->next;
        tracker->count--;
        orr_free(sim, entry);
    }
    return changed;
}

static void show_picture(OrrContext *sim, const Tracker *tracker) {
    OrrTracks picture = {tracker->confirmed, tracker->listed};
    orr_inform(sim, &tracker->platform->own_tracks, &picture);
    if (!tracker->filter.splits) orr_inform(sim, &tracker->platform->pictures, &picture);
}

/* While sensors scan, tracks expire there. When one sleeps, this takes over. */
static void plan_sweep(OrrContext *sim, Tracker *tracker) {
    OrrTime first = ORR_NEVER;
    for (const Entry *entry = tracker->entries; entry; entry = entry->next)
        if (entry->expires < first) first = entry->expires;
    orr_cancel(sim, tracker->sweep);
    if (first != ORR_NEVER)
        tracker->sweep = orr_schedule(sim, orr_port(sim, SWEEP), first - orr_now(sim), NULL, 0);
}

static void sweep(OrrContext *sim, Tracker *tracker, const void *nothing) {
    (void)nothing;
    if (drop_expired(sim, tracker)) {
        list_confirmed(sim, tracker);
        show_picture(sim, tracker);
    }
    if (tracker->sleeping) plan_sweep(sim, tracker);
}

/* Returns whether the detection has confirmed the track. */
static bool credit(OrrContext *sim, Tracker *tracker, Entry *entry, const OrrScan *scan,
                   const OrrDetection *detection) {
    OrrTrack *track = &entry->track;
    bool swapped = is_confirmed(tracker, entry) && detection->truth.target != track->truth.target;
    if (swapped) orr_count(sim, &tracker->swaps, 1);
    if (entry->hits && orr_now(sim) - track->time > scan->period)
        entry->fades_until = orr_now(sim) + FADING_SCANS * scan->period;
    track->time = orr_now(sim);
    track->truth = detection->truth;
    if (detection->identity != ORR_UNKNOWN) track->identity = detection->identity;
    entry->hits++;
    int64_t scans = is_confirmed(tracker, entry) ? tracker->coast + 1 : TENTATIVE_SCANS;
    OrrTime expires = orr_now(sim) + scans * scan->period + 1;
    if (expires > entry->expires) entry->expires = expires;
    if (is_confirmed(tracker, entry)) note_track(sim, &tracker->quality, track);
    if (entry->hits != tracker->confirm) return false;
    orr_count(sim, &tracker->started, 1);
    orr_count(sim, &tracker->false_tracks, detection->truth.target == ORR_NO_TARGET);
    return true;
}

/* Updates the tracks that have a plot, and begins one for each plot that is left. Returns whether
 * any has been confirmed. */
static bool take_plots(OrrContext *sim, Tracker *tracker, const OrrScan *scan, const Plot *plots,
                       const Candidate *of_tracks, Candidate *of_plots) {
    bool confirmed = false;
    Entry **link = &tracker->entries;
    for (; *link; link = &(*link)->next) {
        OrrTrack *track = &(*link)->track;
        uint32_t partner = of_tracks++->partner;
        if (partner == UNPAIRED) continue;
        double elapsed = orr_to_seconds(sim, orr_now(sim) - track->time);
        if (of_plots[partner].turned &&
            !fits_a_turn(track, elapsed, &plots[partner], &scan->sensor, tracker->gate)) {
            of_plots[partner].partner = UNPAIRED;
            continue;
        }
        bool is_kin = of_plots[partner].kin && of_plots[partner].identity == track->identity;
        update_estimate(&tracker->filter, track, elapsed, &plots[partner], &scan->sensor, is_kin);
        confirmed |= credit(sim, tracker, *link, scan, &scan->detections[partner]);
    }
    for (size_t i = 0; i < scan->count; i++) {
        if (of_plots[i].partner != UNPAIRED) continue;
        Entry *entry = *link = orr_allocate(sim, sizeof *entry);
        link = &entry->next;
        tracker->count++;
        entry->track.number = ++tracker->latest_number;
        begin_estimate(&tracker->filter, &entry->track, &plots[i], &scan->sensor,
                       tracker->max_speed);
        confirmed |= credit(sim, tracker, entry, scan, &scan->detections[i]);
    }
    return confirmed;
}

/* Noise has no identity, so it cannot draw a track into a turn. */
static void describe(const OrrContext *sim, const Tracker *tracker, const Entry *entry,
                     OrrTime period, Candidate *candidate) {
    const OrrTrack *track = &entry->track;
    OrrTime age = orr_now(sim) - track->time;
    candidate->fix = fix_of_track(track, orr_to_seconds(sim, age));
    candidate->identity = track->identity;
    candidate->tentative = !is_confirmed(tracker, entry);
    bool is_settled = entry->hits >= FADING_SCANS || track->drift > tracker->filter.drift;
    bool is_firm =
        is_settled && !candidate->tentative && age <= period && orr_now(sim) >= entry->fades_until;
    candidate->kin = is_firm ? track->identity : ORR_UNKNOWN;
    candidate->turn = turn_variance(track, orr_to_seconds(sim, age));
}

static bool take_detections(OrrContext *sim, Tracker *tracker, const OrrScan *scan) {
    Plot local_plots[FEW];
    Candidate local_candidates[2 * FEW];
    Plot *plots = TAKE_SCRATCH(sim, local_plots, scan->count);
    Candidate *of_plots = TAKE_SCRATCH(sim, local_candidates, scan->count + tracker->count);
    Candidate *of_tracks = of_plots + scan->count;
    for (size_t i = 0; i < scan->count; i++) {
        plots[i] = plot_of(scan, &scan->detections[i]);
        of_plots[i].fix = fix_of_plot(&plots[i]);
        of_plots[i].kin = of_plots[i].identity = scan->detections[i].identity;
        of_plots[i].turn = 0;
    }
    Candidate *next = of_tracks;
    for (const Entry *entry = tracker->entries; entry; entry = entry->next)
        describe(sim, tracker, entry, scan->period, next++);
    associate(sim, (Candidates){of_tracks, tracker->count}, (Candidates){of_plots, scan->count},
              tracker->gate);
    bool confirmed = take_plots(sim, tracker, scan, plots, of_tracks, of_plots);
    leave_scratch(sim, local_plots, plots);
    leave_scratch(sim, local_candidates, of_plots);
    return confirmed;
}

static void take_scan(OrrContext *sim, Tracker *tracker, const OrrScan *scan) {
    bool changed = drop_expired(sim, tracker);
    if (scan->count) changed |= take_detections(sim, tracker, scan);
    if (changed) list_confirmed(sim, tracker);
    if (changed || (tracker->confirmed && scan->count)) show_picture(sim, tracker);
    tracker->sleeping = scan->last;
    if (scan->last) plan_sweep(sim, tracker);
}

void prefetch_tracker(const Tracker *tracker, int depth) {
    size_t used = offsetof(Entry, track.shared);
    if (depth == 0) orr_prefetch(tracker, offsetof(Tracker, quality.tracks));
    if (depth == 1) orr_prefetch(tracker->entries, used);
    if (depth == 2 && tracker->entries) orr_prefetch(tracker->entries->next, used);
}

static void prefetch(const Tracker *tracker, int event, int depth) {
    (void)event;
    if (depth == 0) orr_prefetch(tracker, sizeof *tracker);
    if (depth == 0) orr_prefetch(tracker->entries, 1);
    if (depth == 1) orr_prefetch(tracker->platform, offsetof(OrrPlatform, moves));
}

static void start(OrrContext *sim, Tracker *tracker) {
    tracker->platform = orr_platform(sim, &tracker->link);
    orr_listen(sim, &tracker->platform->scans, ORR_LISTENER(take_scan), tracker);
}

static void show(OrrContext *sim, const Tracker *tracker) {
    show_tracks(sim, (OrrTracks){tracker->confirmed, tracker->listed});
}

static bool prepare(OrrSetup *setup, Tracker *tracker) {
    tracker->filter = (Filter){tracker->manoeuvre * tracker->manoeuvre,
                               orr_sibling_of_type(setup, &orr_fusion_type).count > 0};
    return is_only_one(setup, &orr_tracker_type) && join_platform(setup, &tracker->link);
}

static void own_tracks(const OrrContext *sim, const Tracker *tracker, OrrAnswer *answer) {
    answer_picture(sim, (OrrTracks){tracker->confirmed, tracker->listed}, answer);
}

const OrrComponentType orr_tracker_type = {
    .name = "tracker",
    .help = "Associates the detections of its entity's sensors with tracks, each a Kalman filter",
    .size = sizeof(Tracker),
    .fields = ORR_FIELDS(
        {ORR_FIELD(Tracker, manoeuvre), .unit = "m/s^2", .fallback = "3 m/s^2", .min = "0",
         .max = "1000 m/s^2",
         .help = "The standard deviation of a steady target's acceleration over one second, on "
                 "each axis"},
        {ORR_FIELD(Tracker, max_speed), .unit = "m/s", .fallback = "700 m/s", .min = "1 m/s",
         .max = "100 km/s", .help = "Of the targets that it expects, for the start of a track"},
        {ORR_FIELD(Tracker, gate), .fallback = "5", .min = "1", .max = "100",
         .help = "How many standard deviations a plot may lie from a track"},
        {ORR_FIELD(Tracker, confirm), .fallback = "3", .min = "1",
         .help = "The plots that confirm a track; until then it may miss one scan at a time"},
        {ORR_FIELD(Tracker, coast), .fallback = "3", .min = "1", .max = "1000",
         .help = "The scans in a row that a confirmed track may miss"}),
    .events = ORR_EVENTS([SWEEP] = ORR_EVENT(sweep, 0)),
    .queries = ORR_QUERIES({"tracks", ORR_AS(OrrQueryHandler, own_tracks),
                            "Its confirmed tracks, as expected for the present time"}),
    .metrics = ORR_METRICS(
        QUALITY_METRICS(Tracker),
        {ORR_METRIC(Tracker, started), .help = "Tracks that it confirmed"},
        {ORR_METRIC(Tracker, false_tracks), .help = "Those confirmed by a false alarm or clutter"},
        {ORR_METRIC(Tracker, swaps),
         .help = "Plots that a confirmed track took from another source than the one before"}),
    .prepare = ORR_PREPARE(prepare),
    .companion = &orr_platform_type,
    .lookahead = orr_sends_nothing,
    .start = ORR_START(start),
    .show = ORR_SHOW(show),
    .prefetch = ORR_PREFETCH(prefetch),
};
