/* What the robot's obstacle sensor and its navigator agree on. Lengths are in m, angles in rad. */
#ifndef ROBOT_H
#define ROBOT_H

#include <orrery/picture.h>
#include <orrery/realtime.h>

#include <math.h>

typedef struct {
    double x;
    double y;
    double heading;
} Pose;

/* A scan is one distance for each ray, from right to left; SIGHT if it meets nothing. */
enum { RAYS = 11 };

#define SIGHT 0.7
#define DEGREE (M_PI / 180)

static inline double ray_direction(Pose pose, int ray) {
    return pose.heading + (ray - (RAYS - 1) / 2.0) * 10 * DEGREE;
}

static inline Pose true_pose(OrrKernel *kernel) {
    return (Pose){orr_analog_in(kernel, "x"), orr_analog_in(kernel, "y"),
                  orr_analog_in(kernel, "heading")};
}

#endif
