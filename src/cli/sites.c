/* The command lines with which `orrery federation run` starts its sites. */
#include "cli/federating.h"
#include "cli/live.h"

#include <string.h>

typedef struct SiteCommand {
    const Arguments *arguments;
    const char *rti;
    OrrText page;
    const char **words;
} SiteCommand;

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
    /* The results are the host's to replace. */
    if (arguments->given[OPTION_REPLACE] && arguments->given[OPTION_PDUS_OUT])
        next = add_option(next, option_name(OPTION_REPLACE), NULL);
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

static const char *const *words_of_site(void *user, const char *federate) {
    const SiteCommand *command = user;
    const char **next = add_option(command->words, "orrery", "run");
    next = add_option(next, option_name(OPTION_FEDERATE), federate);
    next = add_option(next, option_name(OPTION_RTI), command->rti);
    next = add_option(next, option_name(OPTION_SITE_ONLY), NULL);
    if (*command->page.text != ':')
        next = add_option(next, option_name(OPTION_LISTEN), command->page.text);
    *add_option(pass_on_options(next, command->arguments), "--", command->arguments->operand) =
        NULL;
    return command->words;
}

static bool start_page(Federating *federating, const Arguments *arguments, OrrError *error) {
    if (!arguments->given[OPTION_LIVE]) return true;
    const OrrFederationOptions *options = &federating->options;
    OrrLiveOptions page = live_options(arguments);
    federating->view = orr_view_start(&(OrrHlaOptions){options->address},
                                      orr_scenario_sites(options->scenario)->name, &page, error);
    return federating->view;
}

bool federating_host(Federating *federating, const Arguments *arguments, OrrError *error) {
    federating->hosting = orr_hosting_start(federating->options.scenario, error);
    if (!federating->hosting) return false;
    const char *rti = federating->options.address = orr_hosting_address(federating->hosting);
    if (!start_page(federating, arguments, error)) return false;
    fprintf(stderr, "Steer it with: orrery federation status|pause|resume|stop --rti %s\n", rti);
    const char *words[2 * (OPTION_END + arguments->scenario.setting_count)];
    const char *listen = arguments->texts[OPTION_LISTEN];
    SiteCommand command = {arguments, rti, page_address(listen ? listen : ""), words};
    OrrSiteLaunch launch = {"/proc/self/exe", words_of_site, &command,
                            .output_to_stderr = arguments->given[OPTION_JSON]};
    return orr_hosting_launch(federating->hosting, &launch, error);
}
