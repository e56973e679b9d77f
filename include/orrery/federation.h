/* A scenario in an HLA federation. Each *site* runs some of its entities as one federate. The
 * simulation manager steps the sites through the study's runs, and their results merge into those
 * of one process, bit for bit. docs/federation.md is the guide.
 *
 *     OrrScenario *scenario = orr_scenario_load(path, &(OrrScenarioOptions){.federate = "a"}, ...);
 *     OrrFederation *federation = orr_federation_join(&(OrrFederationOptions){
 *         .scenario = scenario, .study = study, .pilot = pilot, .address = "rti:15164"}, &error);
 *     OrrStudyResult *result = orr_federation_run(federation, NULL, &error);
 */
#ifndef ORRERY_FEDERATION_H
#define ORRERY_FEDERATION_H

#include <orrery/pilot.h>

typedef struct OrrFederation OrrFederation;

/* The federate that manages has this name. */
#define ORR_MANAGER_NAME "Orrery manager"

/* Of a study that is federated. */
enum { ORR_MAX_FEDERATED_CASES = 10000, ORR_MAX_RUNS_AT_ONCE = 64 };

/* Runs that begin early have federations of their own, with this in their names. */
#define ORR_SIDE_FEDERATION " (side runs "

/* Zero means the default. All that it points to outlives whatever is made with it. */
typedef struct OrrFederationOptions {
    const char *address; /* these three as in OrrHlaOptions */
    const char *password;
    const char *trusted;
    const char *name; /* of the federation; default: the scenario's */

    /* Seconds after which a silent RTI is given up, and the RTI gives this program up. 8. */
    double patience;

    /* A site has all three. A manager that runs nothing has at most the scenario. */
    const OrrScenario *scenario;
    const OrrStudy *study;
    OrrPilot *pilot;

    /* How many of the study's runs a site may have under way; the least of all sites counts.
     * By default 8, once the study has proved long and its runs small. */
    int runs_at_once;

    /* Federates or entities, with commas between them, that a manager waits for besides those that
     * its scenario or the sites name. */
    const char *awaited;

    /* Is told who is missing and the like, a line each, on the calling thread. */
    void (*on_notice)(void *user, const char *line);
    void *user;
} OrrFederationOptions;

/* Connects. A site becomes a peer of its pilot, and is to be destroyed after that. */
ORR_API OrrFederation *orr_federation_join(const OrrFederationOptions *options, OrrError *error);

/* Takes part until the study ends, and returns the merged result, which lives no longer than the
 * federation. A site manages the study too, unless another program does. The runs take place on a
 * thread of their own, and by default on one worker.
 *
 * NULL means that the study did not begin: the sites do not agree, for instance, or it was
 * interrupted, and the error's kind is then ORR_ERROR_NONE. `options` may be NULL. */
ORR_API OrrStudyResult *orr_federation_run(OrrFederation *federation,
                                           const OrrStudyOptions *options, OrrError *error);

/* The same for a site that neither manages nor wants the result. False if the study did not begin
 * or has failed. */
ORR_API bool orr_federation_serve(OrrFederation *federation, const OrrStudyOptions *options,
                                  OrrError *error);

/* Why the result is partial, such as a lost federate; NULL if it is whole or was stopped. */
ORR_API const OrrError *orr_federation_failure(const OrrFederation *federation);

/* Writes the input logs of all sites as one. Each site's pilot finds its own part in it. */
ORR_API void orr_federation_write_log(const OrrFederation *federation, FILE *file);

/* Accepts NULL. */
ORR_API void orr_federation_destroy(OrrFederation *federation);

/* Makes a whole scenario one federate in somebody else's federation, without a manager: a peer of
 * the pilot, for orr_study_run. Its time begins where it joins, and is managed unless it is paced.
 */
ORR_API bool orr_federation_visit(const OrrFederationOptions *options, OrrError *error);

/* Holds the mappings under the scenario's key `hla` against its FOM, as joining would. */
ORR_API bool orr_check_shared_objects(const OrrScenario *scenario, const OrrStudy *study,
                                      OrrError *error);

/* An RTI's federations, or the one named, with their federates: the object that `orrery federation
 * list --json` prints, or `with_times` that of `status`. The caller frees it. */
ORR_API char *orr_federation_list(const OrrFederationOptions *options, bool with_times,
                                  OrrError *error);

/* The name of the RTI's only federation, which the caller frees. It fails if there are more. */
ORR_API char *orr_federation_find(const OrrFederationOptions *options, OrrError *error);

/* Steering a managed federation from outside. These need only its name and the RTI's address. */

typedef enum OrrFederationOrder {
    ORR_FEDERATION_STATUS,
    ORR_FEDERATION_PAUSE,
    ORR_FEDERATION_RESUME,
    ORR_FEDERATION_STOP,
} OrrFederationOrder;

/* Waits until the order has taken effect. Returns the manager's status as one JSON object, which
 * the caller frees; docs/federation-protocol.md has its members. */
ORR_API char *orr_federation_order(const OrrFederationOptions *options, OrrFederationOrder order,
                                   OrrError *error);

/* Pauses the federation, saves it to a new file, which appears whole or not at all, and lets it go
 * on if it was running. The file is an input log: sites that replay it check their digests where it
 * was saved, and go on from there. Returns the status at that point, as above. */
ORR_API char *orr_federation_save(const OrrFederationOptions *options, const char *path,
                                  OrrError *error);

/* The path of the scenario that a save was made from, which the caller frees. It fails if that file
 * has changed since. */
ORR_API char *orr_federation_saved_scenario(const char *path, OrrError *error);

#endif
