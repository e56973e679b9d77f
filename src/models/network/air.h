/* The transmissions of a radio network that are recent enough to matter. Nothing is pushed to the
 * neighbours when one starts: whoever senses the carrier or receives a frame looks them up, so a
 * frame costs only as much as the transmissions near it. */
#ifndef MODELS_NETWORK_AIR_H
#define MODELS_NETWORK_AIR_H

#include "models/network/state.h"

typedef struct Ripple {
    GridEntry entry;
    OrrTime start;
    OrrTime end;
    double power;
    double reach;
    OrrAddress sender;
    uint32_t serial;
    bool silent; /* a reservation */
} Ripple;

/* Transmissions of like power, so that one loud node does not widen every search. */
typedef struct Layer {
    Grid grid;
    double power; /* the greatest so far */
    double reach; /* of that */
    OrrTime end;  /* the latest */
} Layer;

enum { LAYER_COUNT = 7 };

typedef struct Air {
    Layer layers[LAYER_COUNT];
    double usual_reach;
    double spread; /* of 1 m + a distance, by which the built-in law falls to `cutoff` */
    OrrTime longest;
    const void *law; /* the struct of the user's component */
    Scratch spans;
    Scratch overlaps;
    Scratch interferers;
} Air;

/* The power that arrives at a node, which is at `place`. */
double arriving_power(OrrContext *sim, OrrNetwork *network, const Ripple *ripple,
                      OrrAddress receiver, OrrPoint place);

/* Puts into air->overlaps the others that overlap the wave in time, and of which `least` or more
 * may arrive anywhere within `radius` of the centre. */
void gather_overlaps(OrrContext *sim, OrrNetwork *network, const OrrWave *wave, OrrPoint centre,
                     double radius, double least);

#endif
