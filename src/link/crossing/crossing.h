/* What sites say to each other: their events as HLA interactions, the object model of those, and
 * the agreement that they compare at the start. Nothing here calls an RTI. docs/federation-fom.md
 * describes it all from the other side. The federates are listed by orr_scenario_sites. */
#ifndef LINK_CROSSING_CROSSING_H
#define LINK_CROSSING_CROSSING_H

#include <orrery/fom.h>
#include <orrery/scenario.h>
#include <orrery/site.h>

/* Events */

/* It serves one run on one thread, and the model outlives it. */
typedef struct Codec Codec;

Codec *codec_create(const OrrModel *model, OrrError *error);
void codec_free(Codec *codec);

/* Each entity has a class for each payload that it takes, so a site hears only what is its own. */
typedef struct CrossingClass {
    const char *name; /* such as "OrreryEvent.To_plant_b.Shipment" */
    bool inbound;     /* the site subscribes to it; it publishes the others */
    size_t parameter_count;
    const char *const *parameters; /* the inherited ones too */
} CrossingClass;

size_t codec_class_count(const Codec *codec);
const CrossingClass *codec_class(const Codec *codec, size_t index);

/* An interaction in timestamp order, whose HLAinteger64Time is in ticks. */
typedef struct CrossingMessage {
    size_t class_index;
    OrrTime time;
    const OrrBytes *values; /* one for each parameter of the class; `data` is NULL if left out */
} CrossingMessage;

/* What these two give lasts until the same one is next called. Errors name the link. */
bool codec_encode(Codec *codec, const OrrCrossing *crossing, CrossingMessage *message,
                  OrrError *error);

/* Trusts nothing but `class_index`. Messages come in the order of their times. The result is for
 * orr_run_admit; NULL on an error. */
const OrrCrossing *codec_decode(Codec *codec, const CrossingMessage *message, OrrError *error);

/* The object model */

/* The scenario's FOM, or with a federate its SOM, as one module: the events' classes and those of
 * every ModuleMaker. `model` is the base case's, of any site. The caller frees the text. */
char *crossing_fom(const OrrScenario *scenario, const OrrModel *model, const OrrFederate *federate,
                   OrrError *error);

/* Another part's classes and data types, as an <objectModel> in the 2025 format that the caller
 * frees. With a federate, `sharing` is that federate's. The makers are listed in merge.c. */
typedef char *ModuleMaker(const OrrModel *model, const OrrFederate *federate, OrrError *error);

/* The agreement */

/* Lines of `SUBJECT: VALUE` on all that sites must have in common, and on nothing that is private
 * or secret. `model` is the base case's. The caller frees the text. */
char *agreement_write(const OrrScenario *scenario, const OrrModel *model, OrrError *error);

/* Says what differs, naming both sides, such as "plant_a" and "the manager". A foreign federate may
 * leave out any line, or all. Compare every pair of sites, or each with all the earlier ones. */
bool agreement_check(const char *one, const char *one_name, const char *other,
                     const char *other_name, OrrError *error);

/* False is worth a warning: the run is sound, but one process might give other last bits. */
bool agreement_has_same_maths(const char *one, const char *other);

#endif
