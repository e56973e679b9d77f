/* The Kalman filter of a target whose velocity drifts as a random walk, and the fusion of two. */
#ifndef MODELS_MISSION_KALMAN_H
#define MODELS_MISSION_KALMAN_H

#include <orrery/mission.h>

/* A position with the covariance of its error. */
typedef struct Fix {
    OrrVector position;
    double spread[3][3];
} Fix;

typedef struct Filter {
    double drift; /* the least of a track */
    bool splits;  /* whether it keeps OrrTrack.shared */
} Filter;

/* A detection, as errors that are independent along three axes and in the range rate. */
typedef struct Plot {
    OrrVector position;
    OrrAxes axes;
    double along; /* variances */
    double across;
    double range_rate;
    double range_rate_variance;
} Plot;

Plot plot_of(const OrrScan *scan, const OrrDetection *detection);
Fix fix_of_plot(const Plot *plot);

/* Where a track is expected so many seconds after its time. */
Fix fix_of_track(const OrrTrack *track, double elapsed);

/* What the sharpest turn in that time adds to the variance on each axis. */
double turn_variance(const OrrTrack *track, double elapsed);

/* The squared distance in units of both spreads, and the determinant of their sum. `slack` is a
 * further variance on each axis. */
double separation(const Fix *first, const Fix *second, double slack, double *determinant);

/* Whether the plot's range rate bears out a turn that could have brought the track there. That of
 * a neighbour in formation does not. */
bool fits_a_turn(const OrrTrack *track, double elapsed, const Plot *plot,
                 const OrrKinematics *sensor, double gate);

/* These leave a track's time to the caller. */
void begin_estimate(const Filter *filter, OrrTrack *track, const Plot *plot,
                    const OrrKinematics *sensor, double max_speed);
void predict_estimate(OrrTrack *track, bool splits, double elapsed);

/* Predicts and updates. If it `adapts`, a plot that is too surprising raises the track's drift,
 * which then falls back as the target steadies. */
void update_estimate(const Filter *filter, OrrTrack *track, double elapsed, const Plot *plot,
                     const OrrKinematics *sensor, bool adapts);

/* Whether two tracks for the same time could be of one target, by position and velocity. */
bool estimates_agree(const OrrTrack *track, const OrrTrack *other);

/* Split covariance intersection: exact for the parts of the errors that are independent, and safe
 * for any correlation of the shared ones. Both tracks hold for the same time. */
void fuse_estimates(OrrTrack *track, const OrrTrack *other);

static inline double position_variance(const OrrCovariance *covariance) {
    return covariance->at[0][0] + covariance->at[1][1] + covariance->at[2][2];
}

#endif
