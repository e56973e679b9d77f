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
    double drift; /* how fast the variance of the velocity grows, in m^2/s^3 */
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
Fix fix_of_track(const Filter *filter, const OrrTrack *track, double elapsed);

/* The squared distance in units of both spreads, and the determinant of their sum. */
double separation(const Fix *first, const Fix *second, double *determinant);

/* These leave a track's time to the caller. */
void begin_estimate(OrrTrack *track, const Plot *plot, const OrrKinematics *sensor,
                    double speed_deviation);
void predict_estimate(const Filter *filter, OrrTrack *track, double elapsed);
void update_estimate(const Filter *filter, OrrTrack *track, const Plot *plot,
                     const OrrKinematics *sensor);

/* Split covariance intersection: exact for the parts of the errors that are independent, and safe
 * for any correlation of the shared ones. Both tracks hold for the same time. */
void fuse_estimates(OrrTrack *track, const OrrTrack *other);

static inline double position_variance(const OrrCovariance *covariance) {
    return covariance->at[0][0] + covariance->at[1][1] + covariance->at[2][2];
}

#endif
