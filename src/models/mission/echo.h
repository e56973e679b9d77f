/* What a radar receives: the horizon, the radar equation, clutter, noise and errors. */
#ifndef MODELS_MISSION_ECHO_H
#define MODELS_MISSION_ECHO_H

#include "models/mission/places.h"

typedef struct Equation {
    double power;
    double gain_db;
    double frequency;
    double bandwidth;
    double noise_figure_db;
    double losses_db;
    double pulses;
    double false_alarm_probability;
} Equation;

typedef struct Clutter {
    double returns;
    double reflectivity_db;
    double improvement_db;
} Clutter;

/* What prepare_echoes makes of those two. */
typedef struct Budget {
    double strength; /* signal over noise, of 1 m^2 at 1 m */
    double beamwidth;
    double clutter_spread; /* the cross section of the surface in one cell, for each metre away */
    double threshold;      /* over the mean of noise and clutter */
} Budget;

typedef struct Receiver {
    double range;
    OrrSensorErrors errors;
    OrrStream noise;
    bool horizon;
    const Budget *budget; /* NULL without an equation */
    double false_alarms;
    Clutter clutter;
    OrrStream fading;
    OrrStream ghosts;
    Equation equation;
} Receiver;

extern const OrrField equation_fields[];
extern const OrrField clutter_fields[];

/* One end of a line of sight. */
typedef struct Station {
    OrrKinematics state;
    double top; /* above the ellipsoid */
} Station;

bool prepare_echoes(OrrSetup *setup, Receiver *receiver);
void start_echoes(OrrContext *sim, Receiver *receiver);

/* With the usual refraction, by which the earth seems 4/3 as large. */
bool is_in_sight(double first_top, double second_top, double distance);

/* Draws whether a target in range and in sight is detected in this scan. */
bool is_detected(Receiver *receiver, const Station *radar, const Station *target,
                 double cross_section);

/* Fills in the direction, the range and the range rate. */
void measure_echo(Receiver *receiver, const OrrKinematics *radar, const OrrKinematics *target,
                  OrrDetection *detection);

/* How many false alarms, and how many returns of clutter, a scan has. */
typedef struct Ghosts {
    size_t alarms;
    size_t returns;
} Ghosts;

Ghosts count_ghosts(Receiver *receiver, const Station *radar);
void make_ghosts(Receiver *receiver, const Station *radar, Ghosts ghosts, OrrDetection *detections);

#endif
