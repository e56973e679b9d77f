/* What `orrery federation run` starts: an RTI, a process for each site, and a page of the whole.
 * Sites are processes so that a model's globals and its crashes stay its own. */
#include "base/clock.h"
#include "cli/commands.h"
#include "cli/federating.h"
#include "cli/terminal.h"
#include "cli/view.h"

#include <orrery/rti.h>

#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_SITES = 256, NAP_MICROSECONDS = 1000 };

/* Seconds. */
static const double resume_grace = 1;
static const double noticed_within = 3;

struct Hosting {
    OrrRti *rti;
    const char *federation;
    size_t count;
    pid_t sites[MOST_SITES]; /* 0 once it has ended */
    const char *names[MOST_SITES];
    const char *killed; /* the first that a signal has ended */
    int worst;
    double first_gone;

    OrrLiveOptions page;
    void (*announce)(void *stream, const OrrLive *live);
    void *stream;
    pthread_t viewer;
    bool viewing;
    atomic_bool ready; /* the page is, or has failed */
    atomic_bool closing;
    OrrError failure;
};

/* The page */

static void on_ready(void *user, const OrrLive *live) {
    Hosting *hosting = user;
    hosting->announce(hosting->stream, live);
    hosting->ready = true;
}

static bool goes_on(void *user) { return !((Hosting *)user)->closing; }

static void *view(void *argument) {
    Hosting *hosting = argument;
    OrrError error;
    if (!orr_view_federation(&(OrrHlaOptions){orr_rti_address(hosting->rti, 0)},
                             hosting->federation, &hosting->page, &error) &&
        !hosting->ready)
        hosting->failure = error;
    hosting->ready = true;
    return NULL;
}

static bool start_page(Hosting *hosting, const Arguments *arguments, OrrError *error) {
    if (!arguments->given[OPTION_LIVE]) return attach_live(arguments, NULL, "", NULL, error);
    OrrLiveOptions usual = live_options(arguments);
    hosting->announce = usual.on_ready;
    hosting->stream = usual.user;
    hosting->page =
        (OrrLiveOptions){usual.listen, usual.origin, .user = hosting, on_ready, goes_on};
    int fault = pthread_create(&hosting->viewer, NULL, view, hosting);
    if (fault) {
        return orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0}, "cannot start a thread: %s",
                             strerror(fault));
    }
    hosting->viewing = true;
    while (!hosting->ready) usleep(NAP_MICROSECONDS);
    *error = hosting->failure;
    return error->kind == ORR_ERROR_NONE;
}

/* The sites */

static const char **add_option(const char **next, const char *name, const char *value) {
    *next++ = name;
    if (value) *next++ = value;
    return next;
}

static const char **pass_on_options(const char **next, const Arguments *arguments) {
    static const Option passed[] = {
        OPTION_SEED,     OPTION_REPLICATIONS, OPTION_UNTIL,       OPTION_WORKERS, OPTION_SYNC,
        OPTION_MEMORY,   OPTION_PROFILE,      OPTION_REALTIME,    OPTION_SPEED,   OPTION_REPLAY,
        OPTION_LIVE,     OPTION_PAUSED,       OPTION_PATIENCE,    OPTION_OFFLINE, OPTION_PDUS_IN,
        OPTION_PDUS_OUT, OPTION_RUNS_AT_ONCE, OPTION_ALLOW_ORIGIN};
    for (size_t i = 0; i < sizeof passed / sizeof passed[0]; i++) {
        if (arguments->given[passed[i]])
            next = add_option(next, option_name(passed[i]), arguments->texts[passed[i]]);
    }
    for (size_t i = 0; i < arguments->scenario.setting_count; i++)
        next = add_option(next, option_name(OPTION_SET), arguments->settings[i]);
    return next;
}

/* Each site's own page is on the host that --listen names. */
static OrrText page_address(const char *listen) {
    const char *colon = strrchr(listen, ':');
    bool has_port = colon && !strchr(colon, ']');
    bool port_alone = !listen[strspn(listen, "0123456789")];
    OrrText address;
    snprintf(address.text, sizeof address.text, "%.*s:0",
             port_alone ? 0 : (int)(has_port ? (size_t)(colon - listen) : strlen(listen)), listen);
    return address;
}

static int spawn(pid_t *id, const char **words, bool keeps_output) {
    posix_spawn_file_actions_t actions;
    int fault = posix_spawn_file_actions_init(&actions);
    if (!fault && keeps_output)
        fault = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (!fault) fault = posix_spawn(id, "/proc/self/exe", &actions, NULL, (char **)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return fault;
}

static bool start_site(Hosting *hosting, const Arguments *arguments, const char *name,
                       OrrError *error) {
    const char *words[2 * (OPTION_END + arguments->scenario.setting_count)];
    const char *listen = arguments->texts[OPTION_LISTEN];
    OrrText page = page_address(listen ? listen : "");
    const char **next = add_option(words, "orrery", "run");
    next = add_option(next, option_name(OPTION_FEDERATE), name);
    next = add_option(next, option_name(OPTION_RTI), orr_rti_address(hosting->rti, 0));
    next = add_option(next, option_name(OPTION_SITE_ONLY), NULL);
    if (*page.text != ':') next = add_option(next, option_name(OPTION_LISTEN), page.text);
    *add_option(pass_on_options(next, arguments), "--", arguments->operand) = NULL;
    int fault = spawn(&hosting->sites[hosting->count], words, arguments->given[OPTION_JSON]);
    hosting->names[hosting->count] = name;
    hosting->count += fault == 0;
    return fault == 0 || orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0},
                                       "cannot start the federate %s: %s", name, strerror(fault));
}

static bool start_all(Hosting *hosting, const Arguments *arguments, const OrrSites *sites,
                      OrrError *error) {
    if (sites->federate_count > MOST_SITES) {
        return orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){arguments->operand},
                             "this makes %zu federates, and %d can run; group the entities in "
                             "`federation.federates`",
                             sites->federate_count, MOST_SITES);
    }
    hosting->federation = sites->name;
    hosting->rti =
        orr_rti_start(&(OrrRtiOptions){"127.0.0.1:0", .resume_grace = resume_grace}, error);
    if (!hosting->rti || !start_page(hosting, arguments, error)) return false;
    fprintf(stderr, "Steer it with: orrery federation status|pause|resume|stop --rti %s\n",
            orr_rti_address(hosting->rti, 0));
    if (sites->federate_count == 0) return start_site(hosting, arguments, sites->own.name, error);
    for (size_t i = 0; i < sites->federate_count; i++) {
        if (!start_site(hosting, arguments, sites->federates[i].name, error)) return false;
    }
    return true;
}

Hosting *hosting_start(const Arguments *arguments, OrrFederationOptions *options, OrrError *error) {
    Hosting *hosting = calloc(1, sizeof *hosting);
    if (!hosting) fail_memory(error);
    if (!hosting || !start_all(hosting, arguments, orr_scenario_sites(options->scenario), error)) {
        hosting_free(hosting);
        return NULL;
    }
    options->address = orr_rti_address(hosting->rti, 0);
    return hosting;
}

static void reap(Hosting *hosting, int flags) {
    for (pid_t *site = hosting->sites; site < hosting->sites + hosting->count; site++) {
        int status = 0;
        if (!*site || waitpid(*site, &status, flags) == 0) continue;
        *site = 0;
        if (hosting->first_gone == 0) hosting->first_gone = wall_seconds();
        if (WIFSIGNALED(status) && !hosting->killed)
            hosting->killed = hosting->names[site - hosting->sites];
        int own = WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_FAILED;
        if (own < STATUS_SIGNAL && own > hosting->worst) hosting->worst = own;
    }
}

bool hosting_is_sound(Hosting *hosting) {
    if (!hosting) return true;
    reap(hosting, WNOHANG);
    return hosting->first_gone == 0 || wall_seconds() - hosting->first_gone < noticed_within;
}

static bool has_sites(const Hosting *hosting) {
    for (size_t i = 0; i < hosting->count; i++) {
        if (hosting->sites[i]) return true;
    }
    return false;
}

static void signal_sites(const Hosting *hosting, int number) {
    for (size_t i = 0; i < hosting->count; i++) {
        if (hosting->sites[i]) kill(hosting->sites[i], number);
    }
}

/* A site has nothing to lose by now. One that had Ctrl-C would take another signal for a second. */
int hosting_wait(Hosting *hosting, bool abandon) {
    if (!hosting) return STATUS_DONE;
    for (double began = wall_seconds();
         !abandon && has_sites(hosting) && wall_seconds() - began < noticed_within;
         usleep(NAP_MICROSECONDS))
        reap(hosting, WNOHANG);
    int worst = hosting->worst;
    signal_sites(hosting, SIGKILL);
    reap(hosting, 0);
    return worst;
}

const char *hosting_killed(const Hosting *hosting) { return hosting ? hosting->killed : NULL; }

void hosting_free(Hosting *hosting) {
    if (!hosting) return;
    hosting_wait(hosting, true);
    hosting->closing = true;
    if (hosting->viewing) pthread_join(hosting->viewer, NULL);
    if (hosting->rti) orr_rti_stop(hosting->rti);
    free(hosting);
}
