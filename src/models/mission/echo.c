#include "models/mission/echo.h"

#define LIGHT_SPEED 299792458.0
#define THERMAL_NOISE (1.380649e-23 * 290) /* W/Hz */
#define REFRACTED_RADIUS (4.0 / 3 * MEAN_RADIUS)
#define MOST_BENDING (0.75 * ORR_DEGREE)
#define DENSE_AIR 20e3
#define HIGHEST_ALARM (10 * ORR_DEGREE)
#define FASTEST_ALARM 300.0
#define MOST_FALSE_ALARMS 1e4

const OrrField equation_fields[] = {
    {ORR_FIELD(Equation, power), .unit = "W", .required = true, .min = "1 mW",
     .help = "The peak power"},
    {ORR_FIELD(Equation, gain_db), .required = true, .min = "0", .max = "80",
     .help = "The antenna's gain in dB, from which the width of its beam follows"},
    {ORR_FIELD(Equation, frequency), .unit = "1/s", .required = true, .min = "1 MHz",
     .help = "Of the carrier"},
    {ORR_FIELD(Equation, bandwidth), .unit = "1/s", .fallback = "1 MHz", .min = "1 Hz",
     .help = "The receiver's, which also gives the depth of a cell"},
    {ORR_FIELD(Equation, noise_figure_db), .fallback = "3", .min = "0", .max = "100",
     .help = "Over the noise of 290 K"},
    {ORR_FIELD(Equation, losses_db), .fallback = "6", .min = "0", .max = "100",
     .help = "All other losses"},
    {ORR_FIELD(Equation, pulses), .fallback = "1", .min = "1",
     .help = "The gain of coherent integration and pulse compression, as a factor"},
    {ORR_FIELD(Equation, false_alarm_probability), .fallback = "1e-6", .min = "1e-30", .max = "0.1",
     .help = "In one cell, which sets the threshold"},
    {0},
};

const OrrField clutter_fields[] = {
    {ORR_FIELD(Clutter, returns), .fallback = "0", .min = "0", .max = "10000",
     .help = "Plots from the surface in a scan, on average"},
    {ORR_FIELD(Clutter, reflectivity_db), .max = "20",
     .help = "Of the surface, such as -40 for a rough sea; it masks low targets. Needs `equation`"},
    {ORR_FIELD(Clutter, improvement_db), .fallback = "0", .min = "0", .max = "200",
     .help = "How much of that the radar's filters take out"},
    {0},
};

static double from_decibels(double decibels) { return pow(10, decibels / 10); }

static Budget budget_of(const Equation *equation) {
    double gain = from_decibels(equation->gain_db);
    double wavelength = LIGHT_SPEED / equation->frequency;
    double noise = THERMAL_NOISE * equation->bandwidth *
                   from_decibels(equation->noise_figure_db + equation->losses_db);
    return (Budget){.strength = equation->power * equation->pulses * gain * gain * wavelength *
                                wavelength / (pow(4 * ORR_PI, 3) * noise),
                    .beamwidth = sqrt(4 * ORR_PI / gain),
                    .threshold = -log(equation->false_alarm_probability)};
}

bool prepare_echoes(OrrSetup *setup, Receiver *receiver) {
    bool masks = orr_is_given(setup, "clutter.reflectivity_db");
    if (!orr_is_given(setup, "equation"))
        return !masks || orr_reject(setup, "clutter.reflectivity_db",
                                    "clutter is weighed against the echo; add `equation`");
    Budget *budget = orr_keep(setup, sizeof *budget);
    if (!budget) return false;
    const Equation *equation = &receiver->equation;
    const Clutter *clutter = &receiver->clutter;
    double depth = LIGHT_SPEED / (2 * equation->bandwidth);
    *budget = budget_of(equation);
    if (masks)
        budget->clutter_spread = from_decibels(clutter->reflectivity_db - clutter->improvement_db) *
                                 budget->beamwidth * depth;
    receiver->budget = budget;
    if (orr_is_given(setup, "false_alarms")) return true;
    double cells = receiver->range / depth * 2 * ORR_PI / budget->beamwidth;
    receiver->false_alarms = equation->false_alarm_probability * cells;
    return receiver->false_alarms <= MOST_FALSE_ALARMS ||
           orr_reject(setup, "equation",
                      "a scan would have %.0f false alarms; lower `false_alarm_probability`",
                      receiver->false_alarms);
}

void start_echoes(OrrContext *sim, Receiver *receiver) {
    receiver->noise = orr_stream(sim, "errors");
    receiver->fading = orr_stream(sim, "fading");
    receiver->ghosts = orr_stream(sim, "false alarms");
}

static double horizon_of(double top, double radius) { return sqrt(top * (2 * radius + top)); }

/* Only the air bends a ray, and by no more than three quarters of a degree in all. */
static double radio_horizon(double top) {
    double reach = horizon_of(top > 0 ? top : 0, REFRACTED_RADIUS);
    return top < DENSE_AIR ? reach
                           : fmin(reach, horizon_of(top, MEAN_RADIUS) + MOST_BENDING * MEAN_RADIUS);
}

bool is_in_sight(double first_top, double second_top, double distance) {
    /* What lies on the surface may be rounded to just under it. */
    if (first_top < -1 || second_top < -1) return false;
    return distance <= radio_horizon(first_top) + radio_horizon(second_top);
}

/* Swerling's first case: the echo's power is exponential from scan to scan. */
bool is_detected(Receiver *receiver, const Station *radar, const Station *target,
                 double cross_section) {
    const Budget *budget = receiver->budget;
    if (!budget) return true;
    double distance = fmax(distance_between(radar->state.position, target->state.position), 1);
    double gain = budget->strength / (distance * distance * distance * distance);
    bool lights_surface =
        target->top < distance * budget->beamwidth / 2 && is_in_sight(radar->top, 0, distance);
    double clutter = lights_surface ? budget->clutter_spread * distance : 0;
    double ratio = gain * cross_section / (1 + gain * clutter);
    return orr_exponential(&receiver->fading) * (1 + ratio) > budget->threshold;
}

void measure_echo(Receiver *receiver, const OrrKinematics *radar, const OrrKinematics *target,
                  OrrDetection *detection) {
    OrrVector offset = orr_minus(target->position, radar->position);
    OrrAxes axes = axes_around(unit_of(offset));
    const OrrSensorErrors *errors = &receiver->errors;
    OrrStream *noise = &receiver->noise;
    detection->range = orr_length(offset) + errors->range * orr_normal(noise);
    detection->range_rate = orr_dot(axes.x, orr_minus(target->velocity, radar->velocity)) +
                            errors->range_rate * orr_normal(noise);
    double across = errors->angle * orr_normal(noise);
    double upward = errors->angle * orr_normal(noise);
    detection->direction = unit_of(orr_from_axes(&axes, (OrrVector){1, across, upward}));
}

static size_t draw_poisson(OrrStream *stream, double mean) {
    size_t count = 0;
    while (mean > 0 && (mean -= orr_exponential(stream)) > 0) count++;
    return count;
}

/* How far away the surface can be, where it gives returns. */
static double clutter_reach(const Receiver *receiver, const Station *radar) {
    return radar->top > 0 ? fmin(horizon_of(radar->top, MEAN_RADIUS), receiver->range) : 0;
}

Ghosts count_ghosts(Receiver *receiver, const Station *radar) {
    Ghosts ghosts = {draw_poisson(&receiver->ghosts, receiver->false_alarms)};
    if (receiver->clutter.returns > 0 && clutter_reach(receiver, radar) > fabs(radar->top))
        ghosts.returns = draw_poisson(&receiver->ghosts, receiver->clutter.returns);
    return ghosts;
}

static OrrDetection ghost_at(OrrStream *stream, const OrrAxes *axes, double range, double rise) {
    double bearing = 2 * ORR_PI * orr_uniform(stream);
    double level = sqrt(fmax(1 - rise * rise, 0));
    OrrVector local = {level * sin(bearing), level * cos(bearing), rise};
    return (OrrDetection){orr_from_axes(axes, local), range, .truth.target = ORR_NO_TARGET};
}

void make_ghosts(Receiver *receiver, const Station *radar, Ghosts ghosts,
                 OrrDetection *detections) {
    OrrStream *stream = &receiver->ghosts;
    OrrAxes axes = orr_east_north_up(orr_geodetic(radar->state.position)).axes;
    for (size_t i = 0; i < ghosts.alarms; i++, detections++) {
        double range = receiver->range * orr_uniform(stream);
        *detections = ghost_at(stream, &axes, range, sin(HIGHEST_ALARM * orr_uniform(stream)));
        detections->range_rate = FASTEST_ALARM * (2 * orr_uniform(stream) - 1);
    }
    double altitude = fmax(altitude_of(radar->state.position), 0);
    for (size_t i = 0; i < ghosts.returns; i++, detections++) {
        double range =
            radar->top + (clutter_reach(receiver, radar) - radar->top) * orr_uniform(stream);
        double drop = (range * range + altitude * (2 * MEAN_RADIUS + altitude)) /
                      (2 * range * (MEAN_RADIUS + altitude));
        *detections = ghost_at(stream, &axes, range, -fmin(drop, 1));
        detections->range_rate = receiver->errors.range_rate * orr_normal(stream) -
                                 orr_dot(detections->direction, radar->state.velocity);
    }
}
