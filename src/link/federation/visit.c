/* A whole scenario as one federate in somebody else's federation. */
#include "base/fail.h"
#include "link/federation/federate.h"

#include <stdlib.h>

typedef struct Visit {
    Federate federate; /* first, so that the peer's state is the federate's too */
    Liaison liaison;
    OrrFederationOptions options;
    OrrHlaModules modules;
} Visit;

static void begin(void *state, OrrPilot *pilot, const OrrVoyage *voyage) {
    federate_begin(state, pilot, voyage, orr_pilot_status(pilot).speed == 0);
}

static void effect(void *state, const OrrEffect *effect) { federate_effect(state, effect); }

/* Without `until`, the run ends once no other federate can send it anything. */
static OrrTime permit(void *state, OrrPilot *pilot, const OrrVoyage *voyage, OrrTime wanted) {
    (void)voyage;
    const Federate *federate = state;
    OrrTime allowed = federate_permit(state, wanted);
    if (federate->granted == END_OF_TIME) orr_pilot_release(pilot);
    return allowed;
}

static void ending(void *state, OrrPilot *pilot, const OrrVoyage *voyage) {
    (void)pilot;
    (void)voyage;
    Visit *visit = state;
    federate_ending(&visit->federate);
    liaison_close(&visit->liaison);
}

static void end_visit(void *state) {
    Visit *visit = state;
    liaison_close(&visit->liaison);
    federate_free(&visit->federate);
    federate_free_modules(visit->modules);
    free(visit);
}

static bool join(Visit *visit, OrrError *error) {
    const OrrFederationOptions *options = &visit->options;
    Liaison *liaison = &visit->liaison;
    if (!federate_equip(&visit->federate, options, &visit->modules, error)) return false;
    OrrHlaJoin join = {options->name,  orr_scenario_sites(options->scenario)->own.name,
                       "Orrery",       visit->modules,
                       .create = true, .integer_time = true};
    if (liaison_connect(liaison, options) && liaison_join_as(liaison, &join)) return true;
    *error = liaison->error;
    if (liaison->hla && liaison_failed_with(liaison, "FederateNameAlreadyInUse"))
        fail_name_taken(error, join.name, options->name);
    return false;
}

bool orr_federation_visit(const OrrFederationOptions *options, OrrError *error) {
    Visit *visit = calloc(1, sizeof *visit);
    if (!visit) return fail_memory(error);
    visit->options = with_name(options);
    visit->federate = (Federate){{.pilot = options->pilot}, &visit->liaison};
    if (!join(visit, error)) {
        end_visit(visit);
        return false;
    }
    OrrPeer peer = {visit,
                    .holds_open = true,
                    .begin = begin,
                    .effect = effect,
                    .turn = federate_turn,
                    .permit = permit,
                    .ending = ending,
                    .close = end_visit};
    return orr_pilot_add_peer(options->pilot, &peer, error);
}
