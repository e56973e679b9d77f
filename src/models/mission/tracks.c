#include "models/mission/tracks.h"

#include "models/mission/drawing.h"

#include <stdio.h>

static void draw_track(OrrContext *sim, const OrrTrack *track) {
    OrrGeodetic place = drawn_place(orr_track_position(sim, track));
    EntityName name;
    orr_add_row(sim, &orr_track_table,
                &(OrrTrackRow){NULL, track->number, name_entity(sim, track->truth.target, &name),
                               place.latitude, place.longitude, place.height,
                               sqrt(position_variance(&track->covariance))});
}

void note_track(OrrContext *sim, TrackQuality *quality, const OrrTrack *track) {
    const OrrKinematics *truth = &track->truth.state;
    if (track->truth.target != ORR_NO_TARGET) {
        const OrrKinematics *estimate = &track->estimate;
        orr_tally(sim, &quality->position_error,
                  distance_between(estimate->position, truth->position));
        orr_tally(sim, &quality->velocity_error,
                  distance_between(estimate->velocity, truth->velocity));
        orr_tally(sim, &quality->nees, orr_normalized_error(track, *truth));
    }
    if (wants_close_picture(sim)) draw_track(sim, track);
}

void show_tracks(OrrContext *sim, OrrTracks picture) {
    if (!wants_close_picture(sim)) return;
    for (size_t i = 0; i < picture.count; i++) draw_track(sim, picture.tracks[i]);
}

void answer_picture(const OrrContext *sim, OrrTracks picture, OrrAnswer *answer) {
    orr_answer(answer, "tracks", (double)picture.count, NULL);
    for (size_t i = 0; i < picture.count; i++) {
        const OrrTrack *track = picture.tracks[i];
        char prefix[32];
        char name[48];
        snprintf(prefix, sizeof prefix, "%lld.", (long long)track->number);
        snprintf(name, sizeof name, "%sidentity", prefix);
        orr_answer_text(answer, name, identity_names[track->identity]);
        answer_state(answer, prefix,
                     (OrrKinematics){orr_track_position(sim, track), track->estimate.velocity});
    }
}
