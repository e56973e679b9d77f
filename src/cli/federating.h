/* What `orrery run` and its relatives need to take part in a federation. */
#ifndef CLI_FEDERATING_H
#define CLI_FEDERATING_H

#include "cli/hla.h"

#include <orrery/federation.h>
#include <orrery/hosting.h>
#include <orrery/live.h>

#include <jansson.h>

typedef enum Role {
    ROLE_ALONE,
    ROLE_VISITOR, /* --rti without --federate */
    ROLE_SITE,
    ROLE_MANAGER,  /* orrery federation manage */
    ROLE_HOST,     /* orrery federation run: the RTI, the manager and a process for each site */
    ROLE_RESTORER, /* orrery federation restore, which becomes the host once it has read the save */
} Role;

/* Starts zeroed but for its role. */
typedef struct Federating {
    Role role;
    OrrPassword password;
    OrrFederationOptions options;
    OrrFederation *federation; /* NULL unless it has a part in a managed one */
    OrrHosting *hosting;       /* NULL unless it is the host */
    OrrView *view;             /* the host's page of the whole */
} Federating;

/* run.c: all of `orrery run` with that syntax. */
int run_in_role(const Syntax *syntax, Role role, int argc, const char **argv);

/* Settles the role by the options, and refuses those that do not suit it. */
bool federating_read(Federating *federating, Arguments *arguments, bool has_ranks, OrrError *error);

/* The address, name and credentials, from the options or else the scenario, which may be NULL. */
bool federating_connection(Federating *federating, const Arguments *arguments,
                           const OrrScenario *scenario, OrrError *error);

/* After `options` has the scenario, the study and the pilot. */
bool federating_join(Federating *federating, const Arguments *arguments, OrrError *error);

/* After the pilot has been destroyed. */
void federating_free(Federating *federating);

/* sites.c: starts an RTI, to which it sets `options.address`, and the sites. */
bool federating_host(Federating *federating, const Arguments *arguments, OrrError *error);

/* federation_text.c */

/* A table of its federates for each. */
void write_federations(const json_t *federations, bool with_times);

/* The manager's status in words, on one line. */
void write_study_status(const json_t *status);

#endif
