/* Joins the entity's own tracks and those that others report into one picture. It is made afresh
 * each time from the latest tracks of each source, and is never passed on, so that no detection
 * counts twice. */
#include "models/mission/association.h"
#include "models/mission/tracks.h"

#include <stdlib.h>

/* In place of a fused track's number, for what others report of this very platform. */
enum { ITSELF = -1 };

/* In seconds: how long a tracker may take to notice a turn. */
#define TURN_NOTICE 10.0

typedef struct Member {
    OrrTrack track;
    int64_t fused;   /* the number of the fused track that it was last part of, or 0 */
    OrrTime counted; /* its time then */
    uint32_t group;  /* UNPAIRED if it is of the platform itself */
} Member;

typedef struct Source {
    struct Source *next;
    uint32_t sender;
    OrrTime sent;
    OrrTime expires;
    size_t count;
    Member *members;
} Source;

typedef struct Group {
    OrrTrack track;
    size_t members;
    bool has_news;
} Group;

struct Fusion {
    OrrTime every;
    double gate;
    OrrLink link;
    uint32_t component;
    OrrPlatform *platform;
    Source own; /* the others follow it */
    Group *groups;
    size_t count;
    const OrrTrack **listed;
    int64_t latest_number;
    OrrTime next_turn;
    OrrHandle turn;
    TrackQuality quality;
    OrrTally sources;
};

enum { FUSE };

static void plan_turn(OrrContext *sim, Fusion *fusion, OrrTime time) {
    if (time < fusion->next_turn) time = fusion->next_turn;
    if (time >= orr_due(sim, fusion->turn)) return;
    orr_cancel(sim, fusion->turn);
    uint32_t caller = orr_act_as(sim, fusion->component);
    fusion->turn = orr_schedule(sim, orr_port(sim, FUSE), time - orr_now(sim), NULL, 0);
    orr_act_as(sim, caller);
}

/* `tracks` and the old members both rise by number. */
static void replace_members(OrrContext *sim, Source *source, OrrTracks picture) {
    Member *members = picture.count ? orr_allocate(sim, picture.count * sizeof *members) : NULL;
    size_t old = 0;
    for (size_t i = 0; i < picture.count; i++) {
        const OrrTrack *track = picture.tracks[i];
        while (old < source->count && source->members[old].track.number < track->number) old++;
        if (old < source->count && source->members[old].track.number == track->number)
            members[i] = source->members[old];
        members[i].track = *track;
    }
    orr_free(sim, source->members);
    source->members = members;
    source->count = picture.count;
}

static void take_own(OrrContext *sim, Fusion *fusion, const OrrTracks *picture) {
    replace_members(sim, &fusion->own, *picture);
    plan_turn(sim, fusion, orr_now(sim));
}

void take_report(OrrContext *sim, Fusion *fusion, const Report *report) {
    Source **link = &fusion->own.next;
    while (*link && (*link)->sender != report->sender) link = &(*link)->next;
    if (!*link) *link = orr_allocate(sim, sizeof **link);
    Source *source = *link;
    if (report->sent < source->sent) return;
    source->sender = report->sender;
    source->sent = report->sent;
    source->expires = orr_now(sim) + report->lifetime;
    const OrrTrack **tracks = orr_allocate(sim, report->count * sizeof(OrrTrack *));
    for (size_t i = 0; i < report->count; i++) tracks[i] = (const OrrTrack *)(report + 1) + i;
    replace_members(sim, source, (OrrTracks){report->count, tracks});
    orr_free(sim, tracks);
    plan_turn(sim, fusion, orr_now(sim));
}

/* The fused track holds for the time of its latest detection. Of two that disagree, the older has
 * missed a turn. */
static void join(const OrrContext *sim, OrrTrack *track, const OrrTrack *added) {
    OrrTrack older = *added;
    if (added->time > track->time) {
        older = *track;
        *track = *added;
        track->number = older.number;
    }
    if (track->identity == ORR_UNKNOWN) track->identity = older.identity;
    predict_estimate(&older, true, orr_to_seconds(sim, track->time - older.time));
    if (estimates_agree(track, &older)) fuse_estimates(track, &older);
}

static double age_of(const OrrContext *sim, const OrrTrack *track) {
    return orr_to_seconds(sim, orr_now(sim) - track->time);
}

static Candidate candidate_of(const OrrContext *sim, const OrrTrack *track, int64_t fused) {
    double age = age_of(sim, track);
    return (Candidate){fix_of_track(track, age), track->identity, .kin = fused,
                       turn_variance(track, age + TURN_NOTICE)};
}

/* Whether a turn that one of them has missed explains how far apart they are. */
static bool differ_by_a_turn(const OrrContext *sim, const OrrTrack *first, const OrrTrack *second) {
    double time = fmax(age_of(sim, first), age_of(sim, second)) + TURN_NOTICE;
    return distance_between(orr_track_position(sim, first), orr_track_position(sim, second)) <=
           time * distance_between(first->estimate.velocity, second->estimate.velocity);
}

static void add_member(const OrrContext *sim, Fusion *fusion, Member *member, uint32_t partner) {
    member->group = partner == UNPAIRED ? (uint32_t)fusion->count++ : partner;
    Group *group = &fusion->groups[member->group];
    if (partner == UNPAIRED) {
        *group = (Group){member->track};
        group->track.number = 0;
    } else {
        join(sim, &group->track, &member->track);
    }
    int64_t *number = &group->track.number;
    if (member->fused > 0 && (!*number || member->fused < *number)) *number = member->fused;
    group->members++;
    group->has_news |= member->fused <= 0 || member->counted != member->track.time;
}

/* The platform itself follows the groups as one more track, and what pairs with it is left out. */
static void add_source(OrrContext *sim, Fusion *fusion, Source *source, const OrrTrack *itself) {
    if (!source->count) return;
    size_t groups = fusion->count;
    Candidate *known = orr_allocate(sim, (groups + 1 + source->count) * sizeof *known);
    Candidate *added = known + groups + 1;
    for (size_t i = 0; i < groups; i++)
        known[i] = candidate_of(sim, &fusion->groups[i].track, fusion->groups[i].track.number);
    known[groups] = candidate_of(sim, itself, ITSELF);
    for (size_t i = 0; i < source->count; i++)
        added[i] = candidate_of(sim, &source->members[i].track, source->members[i].fused);
    associate(sim, (Candidates){known, groups + (source != &fusion->own)},
              (Candidates){added, source->count}, fusion->gate);
    for (size_t i = 0; i < source->count; i++) {
        Member *member = &source->members[i];
        uint32_t partner = added[i].partner;
        if (added[i].turned &&
            !differ_by_a_turn(sim, &member->track,
                              partner == groups ? itself : &fusion->groups[partner].track))
            partner = UNPAIRED;
        if (partner == groups) {
            member->group = UNPAIRED;
        } else {
            add_member(sim, fusion, member, partner);
        }
    }
    orr_free(sim, known);
}

/* Those without a number come last. */
static int by_number(const void *first_pointer, const void *second_pointer) {
    const OrrTrack *first = *(const OrrTrack *const *)first_pointer;
    const OrrTrack *second = *(const OrrTrack *const *)second_pointer;
    if (first->number == second->number) return (first > second) - (first < second);
    return (uint64_t)first->number - 1 < (uint64_t)second->number - 1 ? -1 : 1;
}

/* A fused track keeps the oldest number of its members. Where one has split, a part gets a new one.
 */
static void number_groups(Fusion *fusion) {
    for (size_t i = 0; i < fusion->count; i++) fusion->listed[i] = &fusion->groups[i].track;
    qsort(fusion->listed, fusion->count, sizeof(OrrTrack *), by_number);
    int64_t previous = 0;
    for (size_t i = 0; i < fusion->count; i++) {
        OrrTrack *track = (OrrTrack *)fusion->listed[i];
        int64_t number = track->number;
        if (!number || number == previous) track->number = ++fusion->latest_number;
        previous = number;
    }
    qsort(fusion->listed, fusion->count, sizeof(OrrTrack *), by_number);
    for (Source *source = &fusion->own; source; source = source->next) {
        for (size_t i = 0; i < source->count; i++) {
            Member *member = &source->members[i];
            member->fused =
                member->group == UNPAIRED ? ITSELF : fusion->groups[member->group].track.number;
            member->counted = member->track.time;
        }
    }
}

/* Returns how many tracks are left. */
static size_t forget_stale(OrrContext *sim, Fusion *fusion) {
    size_t total = fusion->own.count;
    for (Source *source = fusion->own.next; source; source = source->next) {
        if (source->expires <= orr_now(sim)) replace_members(sim, source, (OrrTracks){0});
        if (source->count) plan_turn(sim, fusion, source->expires);
        total += source->count;
    }
    return total;
}

static void fuse(OrrContext *sim, Fusion *fusion, const void *nothing) {
    (void)nothing;
    fusion->next_turn = orr_now(sim) + fusion->every;
    size_t most = forget_stale(sim, fusion);
    fusion->groups = orr_reallocate(sim, fusion->groups, most * sizeof(Group));
    fusion->listed = orr_reallocate(sim, fusion->listed, most * sizeof(OrrTrack *));
    fusion->count = 0;
    OrrTrack itself = {.time = orr_now(sim), ORR_FRIEND, orr_platform_state(sim, fusion->platform)};
    for (Source *source = &fusion->own; source; source = source->next)
        add_source(sim, fusion, source, &itself);
    number_groups(fusion);
    for (const Group *group = fusion->groups; group < fusion->groups + fusion->count; group++) {
        if (!group->has_news) continue;
        note_track(sim, &fusion->quality, &group->track);
        orr_tally(sim, &fusion->sources, (double)group->members);
    }
    orr_set_level(sim, &fusion->quality.tracks, (double)fusion->count);
    orr_inform(sim, &fusion->platform->pictures, &(OrrTracks){fusion->count, fusion->listed});
}

static void start(OrrContext *sim, Fusion *fusion) {
    fusion->platform = orr_platform(sim, &fusion->link);
    orr_listen(sim, &fusion->platform->own_tracks, ORR_LISTENER(take_own), fusion);
}

static void show(OrrContext *sim, const Fusion *fusion) {
    show_tracks(sim, (OrrTracks){fusion->count, fusion->listed});
}

static bool prepare(OrrSetup *setup, Fusion *fusion) {
    fusion->component = orr_own_link(setup).component;
    return is_only_one(setup, &orr_fusion_type) && join_platform(setup, &fusion->link);
}

static void picture(const OrrContext *sim, const Fusion *fusion, OrrAnswer *answer) {
    answer_picture(sim, (OrrTracks){fusion->count, fusion->listed}, answer);
}

const OrrComponentType orr_fusion_type = {
    .name = "fusion",
    .help = "Joins its entity's own tracks and those from datalinks; it comes with a datalink",
    .size = sizeof(Fusion),
    .fields =
        ORR_FIELDS({ORR_FIELD(Fusion, every), .unit = ORR_TICKS, .fallback = "2 s", .min = "0",
                    .max = "1 d", .help = "The least time between two pictures"},
                   {ORR_FIELD(Fusion, gate), .fallback = "5", .min = "1", .max = "100",
                    .help = "How many standard deviations apart two tracks of one target may be"}),
    .events = ORR_EVENTS([FUSE] = ORR_EVENT(fuse, 0)),
    .queries = ORR_QUERIES(
        {ORR_QUERY(picture), .help = "The fused tracks, as expected for the present time"}),
    .metrics =
        ORR_METRICS(QUALITY_METRICS(Fusion), {ORR_METRIC(Fusion, sources),
                                              .help = "Trackers behind a fused track, on average"}),
    .prepare = ORR_PREPARE(prepare),
    .companion = &orr_platform_type,
    .lookahead = orr_sends_nothing,
    .start = ORR_START(start),
    .show = ORR_SHOW(show),
};
