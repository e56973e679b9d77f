#include <orrery/hosting.h>

#include "base/clock.h"
#include "base/fail.h"

#include <orrery/rti.h>

#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NAP_MICROSECONDS = 1000, STATUS_OF_KILLED = 1, FIRST_STATUS_OF_SIGNALS = 128 };

/* Seconds. */
static const double resume_grace = 1;
static const double noticed_within = 3;

struct OrrHosting {
    OrrRti *rti;
    const OrrSites *plan;
    size_t count;
    pid_t sites[ORR_MAX_HOSTED_SITES]; /* 0 once it has ended */
    const char *names[ORR_MAX_HOSTED_SITES];
    const char *killed; /* the first that a signal has ended */
    int worst;
    double first_gone;
};

OrrHosting *orr_hosting_start(const OrrScenario *scenario, OrrError *error) {
    const OrrSites *plan = orr_scenario_sites(scenario);
    if (plan->federate_count > ORR_MAX_HOSTED_SITES) {
        orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){0},
                      "the scenario makes %zu federates, and %d can run; group the entities in "
                      "`federation.federates`",
                      plan->federate_count, ORR_MAX_HOSTED_SITES);
        return NULL;
    }
    OrrHosting *hosting = calloc(1, sizeof *hosting);
    if (!hosting) {
        fail_memory(error);
        return NULL;
    }
    hosting->plan = plan;
    hosting->rti =
        orr_rti_start(&(OrrRtiOptions){"127.0.0.1:0", .resume_grace = resume_grace}, error);
    if (hosting->rti) return hosting;
    free(hosting);
    return NULL;
}

const char *orr_hosting_address(const OrrHosting *hosting) {
    return orr_rti_address(hosting->rti, 0);
}

/* Returns an error number. */
static int spawn(pid_t *id, const OrrSiteLaunch *launch, const char *federate) {
    char *const *words = (char *const *)launch->words(launch->user, federate);
    posix_spawn_file_actions_t actions;
    int fault = posix_spawn_file_actions_init(&actions);
    if (!fault && launch->output_to_stderr)
        fault = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (!fault) fault = posix_spawn(id, launch->program, &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return fault;
}

bool orr_hosting_launch(OrrHosting *hosting, const OrrSiteLaunch *launch, OrrError *error) {
    const OrrSites *plan = hosting->plan;
    size_t count = plan->federate_count ? plan->federate_count : 1;
    for (; hosting->count < count; hosting->count++) {
        const char *name =
            plan->federate_count ? plan->federates[hosting->count].name : plan->own.name;
        hosting->names[hosting->count] = name;
        int fault = spawn(&hosting->sites[hosting->count], launch, name);
        if (fault)
            return orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0},
                                 "cannot start the federate %s: %s", name, strerror(fault));
    }
    return true;
}

static void reap(OrrHosting *hosting, int flags) {
    for (pid_t *site = hosting->sites; site < hosting->sites + hosting->count; site++) {
        int status = 0;
        if (!*site || waitpid(*site, &status, flags) == 0) continue;
        *site = 0;
        if (hosting->first_gone == 0) hosting->first_gone = wall_seconds();
        if (WIFSIGNALED(status) && !hosting->killed)
            hosting->killed = hosting->names[site - hosting->sites];
        int own = WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_OF_KILLED;
        if (own < FIRST_STATUS_OF_SIGNALS && own > hosting->worst) hosting->worst = own;
    }
}

bool orr_hosting_is_sound(OrrHosting *hosting) {
    if (!hosting) return true;
    reap(hosting, WNOHANG);
    return hosting->first_gone == 0 || wall_seconds() - hosting->first_gone < noticed_within;
}

static bool has_sites(const OrrHosting *hosting) {
    for (size_t i = 0; i < hosting->count; i++) {
        if (hosting->sites[i]) return true;
    }
    return false;
}

/* A site has nothing to lose by now. One that had Ctrl-C would take another signal for a second. */
int orr_hosting_wait(OrrHosting *hosting, bool abandon) {
    if (!hosting) return 0;
    for (double began = wall_seconds();
         !abandon && has_sites(hosting) && wall_seconds() - began < noticed_within;
         usleep(NAP_MICROSECONDS))
        reap(hosting, WNOHANG);
    int worst = hosting->worst;
    for (size_t i = 0; i < hosting->count; i++) {
        if (hosting->sites[i]) kill(hosting->sites[i], SIGKILL);
    }
    reap(hosting, 0);
    return worst;
}

const char *orr_hosting_killed(const OrrHosting *hosting) {
    return hosting ? hosting->killed : NULL;
}

void orr_hosting_destroy(OrrHosting *hosting) {
    if (!hosting) return;
    orr_hosting_wait(hosting, true);
    orr_rti_stop(hosting->rti);
    free(hosting);
}
