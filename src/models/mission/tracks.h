/* What the tracker and fusion have in common: judging, drawing and listing tracks. */
#ifndef MODELS_MISSION_TRACKS_H
#define MODELS_MISSION_TRACKS_H

#include "models/mission/kalman.h"
#include "models/mission/platform.h"

typedef struct TrackQuality {
    OrrTally position_error;
    OrrTally velocity_error;
    OrrTally nees;
    OrrLevel tracks;
} TrackQuality;

/* The metrics of a type with a member `quality`. */
/* clang-format off */
#define QUALITY_METRICS(Type)                                                                      \
    {ORR_METRIC_OF("tracks", Type, quality.tracks), .help = "Confirmed tracks, as a time average"},\
    {ORR_METRIC_OF("position_error", Type, quality.position_error), .unit = "m",                   \
     .help = "The mean distance from a track to its target, after an update"},                     \
    {ORR_METRIC_OF("velocity_error", Type, quality.velocity_error), .unit = "m/s",                 \
     .help = "The same for the velocity"},                                                         \
    {ORR_METRIC_OF("nees", Type, quality.nees),                                                    \
     .help = "The squared error in units of the covariance: 6 if that is right, less if cautious"}
/* clang-format on */

/* For a confirmed track that has just been updated. */
void note_track(OrrContext *sim, TrackQuality *quality, const OrrTrack *track);

/* For a type's `show`. */
void show_tracks(OrrContext *sim, OrrTracks picture);

void answer_picture(const OrrContext *sim, OrrTracks picture, OrrAnswer *answer);

typedef struct Tracker Tracker;

/* For a sensor's OrrPrefetch, before a scan. */
void prefetch_tracker(const Tracker *tracker, int depth);

/* The tracks of one entity as a datalink carries them. They follow this head, by rising number. */
typedef struct Report {
    uint32_t sender;
    uint32_t count;
    OrrTime sent;
    OrrTime lifetime; /* from its arrival, unless a later one comes */
    OrrVector position;
    double top;
    double range;
    bool horizon;
} Report;

typedef struct Fusion Fusion;

void take_report(OrrContext *sim, Fusion *fusion, const Report *report);

#endif
