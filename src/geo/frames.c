/* Local frames and attitudes. */
#include <orrery/geo.h>

OrrLocalFrame orr_east_north_up(OrrGeodetic origin) {
    double sine = sin(origin.latitude);
    double cosine = cos(origin.latitude);
    OrrVector east = {-sin(origin.longitude), cos(origin.longitude), 0};
    OrrVector north = {-sine * east.y, sine * east.x, cosine};
    return (OrrLocalFrame){orr_geocentric(origin), {east, north, orr_cross(east, north)}};
}

OrrLocalFrame orr_north_east_down(OrrGeodetic origin) {
    OrrLocalFrame frame = orr_east_north_up(origin);
    frame.axes = (OrrAxes){frame.axes.y, frame.axes.x, orr_times(frame.axes.z, -1)};
    return frame;
}

OrrAxes orr_axes_of(OrrEuler angles) {
    OrrVector level = {cos(angles.psi), sin(angles.psi), 0};
    OrrVector right = {-level.y, level.x, 0};
    double sine = sin(angles.theta);
    double cosine = cos(angles.theta);
    OrrAxes pitched = {{level.x * cosine, level.y * cosine, -sine},
                       right,
                       {level.x * sine, level.y * sine, cosine}};
    OrrVector rolled = {0, cos(angles.phi), sin(angles.phi)};
    return (OrrAxes){pitched.x, orr_from_axes(&pitched, rolled),
                     orr_from_axes(&pitched, (OrrVector){0, -rolled.z, rolled.y})};
}

OrrEuler orr_euler_of(const OrrAxes *body) {
    double level = hypot(body->x.x, body->x.y);
    double phi = level > 1e-12 ? atan2(body->y.z, body->z.z) : 0;

    /* Near the vertical, phi is mostly rounding. Psi comes from the y axis with that very roll
     * undone, so the two always make the right attitude together. */
    OrrVector right = orr_minus(orr_times(body->y, cos(phi)), orr_times(body->z, sin(phi)));
    return (OrrEuler){atan2(-right.x, right.y), atan2(-body->x.z, level), phi};
}

OrrEuler orr_euler_at(OrrGeodetic place, OrrAttitude attitude) {
    OrrAxes local = orr_north_east_down(place).axes;
    OrrAxes body = orr_axes_of((OrrEuler){attitude.heading, attitude.pitch, attitude.roll});
    return orr_euler_of(&(OrrAxes){orr_from_axes(&local, body.x), orr_from_axes(&local, body.y),
                                   orr_from_axes(&local, body.z)});
}

OrrAttitude orr_attitude_at(OrrGeodetic place, OrrEuler angles) {
    OrrAxes local = orr_north_east_down(place).axes;
    OrrAxes body = orr_axes_of(angles);
    OrrEuler seen =
        orr_euler_of(&(OrrAxes){orr_into_axes(&local, body.x), orr_into_axes(&local, body.y),
                                orr_into_axes(&local, body.z)});

    /* A rounding west of north is still north. */
    double heading = seen.psi < -1e-12 ? seen.psi + 2 * ORR_PI : fmax(seen.psi, 0);
    return (OrrAttitude){heading, seen.theta, seen.phi};
}
