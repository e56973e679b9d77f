/* orrery gateway. */
#include "base/clock.h"
#include "cli/commands.h"
#include "cli/hla.h"
#include "cli/signals.h"
#include "cli/terminal.h"

#include <orrery/gateway.h>
#include <orrery/text.h>

#include <string.h>

#define OF_FEDERATIONS                                                                             \
    OPTION_RTI, OPTION_GATEWAY_FEDERATION, OPTION_PASSWORD_FILE, OPTION_TRUST,                     \
        OPTION_GATEWAY_RECONNECT, OPTION_GATEWAY_BUNDLE
#define OF_RELAYS                                                                                  \
    OPTION_GATEWAY_FAR_LISTEN, OPTION_GATEWAY_FAR_TO, OPTION_GATEWAY_FAR_INTERFACE,                \
        OPTION_GATEWAY_FAR_EXERCISE, OPTION_GATEWAY_FAR_VERSION

static const Syntax syntax = {
    "gateway [FOM]...",
    "Joins a DIS exercise to an RPR FOM 2.0 federation, or to a second exercise, until Ctrl-C.\n"
    "Without FOM files it uses a small module with the same names.",
    .options = {OPTION_DIS_LISTEN,
                OPTION_DIS_TO,
                OPTION_DIS_INTERFACE,
                OPTION_DIS_HOPS,
                OPTION_GATEWAY_EXERCISE,
                OPTION_GATEWAY_VERSION,
                OF_FEDERATIONS,
                OF_RELAYS,
                OPTION_DIS_TYPE,
                OPTION_DIS_ENTITY,
                OPTION_GATEWAY_ENTITY_TYPE,
                OPTION_GATEWAY_REWRITE,
                OPTION_GATEWAY_REWRITE_BACK,
                OPTION_GATEWAY_ONE_WAY,
                OPTION_GATEWAY_HEARTBEAT,
                OPTION_GATEWAY_TIMEOUT,
                OPTION_GATEWAY_MEMORY,
                OPTION_DURATION,
                OPTION_JSON,
                OPTION_HELP},
    .takes_many = true};

static const char *const ways[] = {"out", "in", NULL};

static bool check_far_side(const Arguments *arguments, OrrError *error) {
    if (!arguments_any(arguments, OPTIONS(OF_RELAYS))) return true;
    if (arguments->operand_count || arguments_any(arguments, OPTIONS(OF_FEDERATIONS))) {
        return REFUSE(error,
                      "the far side is either DIS or a federation; leave out the --far "
                      "options, or else the FOM files and the options from --rti to --bundle");
    }
    return arguments->given[OPTION_GATEWAY_FAR_TO] || arguments->given[OPTION_GATEWAY_FAR_LISTEN] ||
           REFUSE(error, "the far side has no address; give it with --far-to and --far-listen");
}

static bool read_way(const char *text, OrrGatewayOptions *options, OrrError *error) {
    for (int way = 0; text && ways[way]; way++) {
        options->closed[!way] = strcmp(text, ways[way]) == 0;
    }
    return !text || options->closed[0] || options->closed[1] ||
           REFUSE(error, "--one-way cannot be '%.100s'; %s", text,
                  orr_suggestion_text(text, ways).text);
}

static bool read_options(const Arguments *arguments, OrrGatewayOptions *options,
                         OrrPassword *password, OrrError *error) {
    char *const *texts = arguments->texts;
    *options = (OrrGatewayOptions){
        .dis.link = {texts[OPTION_DIS_LISTEN], texts[OPTION_DIS_TO], texts[OPTION_DIS_INTERFACE]},
        .far.link = {texts[OPTION_GATEWAY_FAR_LISTEN], texts[OPTION_GATEWAY_FAR_TO],
                     texts[OPTION_GATEWAY_FAR_INTERFACE]},
        .federation = texts[OPTION_GATEWAY_FEDERATION],
        .fom_files = {(const char *const *)arguments->operands, arguments->operand_count},
        .reconnect = arguments->given[OPTION_GATEWAY_RECONNECT],
        .types = texts[OPTION_DIS_TYPE],
        .entities = texts[OPTION_DIS_ENTITY],
        .entity_types = texts[OPTION_GATEWAY_ENTITY_TYPE],
        .rewrites = {texts[OPTION_GATEWAY_REWRITE], texts[OPTION_GATEWAY_REWRITE_BACK]},
        .log = write_log_line};
    OrrGatewaySide *near = &options->dis;
    OrrGatewaySide *far = &options->far;
    return check_far_side(arguments, error) &&
           read_connection(arguments, password, &options->rti, error) &&
           read_way(texts[OPTION_GATEWAY_ONE_WAY], options, error) &&
           arguments_whole(arguments, OPTION_DIS_HOPS, 1, UINT8_MAX, &near->link.hops, error) &&
           arguments_whole(arguments, OPTION_DIS_HOPS, 1, UINT8_MAX, &far->link.hops, error) &&
           arguments_whole(arguments, OPTION_GATEWAY_EXERCISE, 1, UINT8_MAX, &near->exercise,
                           error) &&
           arguments_whole(arguments, OPTION_GATEWAY_FAR_EXERCISE, 1, UINT8_MAX, &far->exercise,
                           error) &&
           arguments_whole(arguments, OPTION_GATEWAY_VERSION, 5, 7, &near->version, error) &&
           arguments_whole(arguments, OPTION_GATEWAY_FAR_VERSION, 5, 7, &far->version, error) &&
           arguments_size(arguments, OPTION_GATEWAY_BUNDLE, &near->link.bundle, error) &&
           arguments_size(arguments, OPTION_GATEWAY_MEMORY, &options->memory, error) &&
           arguments_period(arguments, OPTION_GATEWAY_HEARTBEAT, &options->heartbeat, error) &&
           arguments_period(arguments, OPTION_GATEWAY_TIMEOUT, &options->timeout, error);
}

static bool is_empty(const uint64_t *fates) {
    static const uint64_t none[ORR_GATEWAY_FATES] = {0};
    return memcmp(fates, none, sizeof none) == 0;
}

static void write_row(int type, const uint64_t *fates) {
    printf("  %3d %-26s %12s", type, orr_dis_type_name(type),
           orr_count_text(fates[ORR_GATEWAY_CARRIED]).text);
    const char *before = "  ";
    for (OrrGatewayFate fate = ORR_GATEWAY_CARRIED + 1; fate < ORR_GATEWAY_FATES; fate++) {
        if (!fates[fate]) continue;
        printf("%s%s %s", before, orr_count_text(fates[fate]).text, orr_gateway_fate_name(fate));
        before = ", ";
    }
    putchar('\n');
}

static void write_counts(const OrrGatewayCounts *counts) {
    for (int way = 0; ways[way]; way++) {
        printf("%-32s %12s  dropped\n", way ? "Into DIS" : "Out of DIS", "carried");
        for (int type = 0; type <= UINT8_MAX; type++) {
            if (!is_empty(counts->fates[way][type])) write_row(type, counts->fates[way][type]);
        }
    }
    printf("%s heartbeats made, %s timed out, %s datagrams dropped by the system.\n",
           orr_count_text(counts->heartbeats).text, orr_count_text(counts->timeouts).text,
           orr_count_text(counts->lost).text);
}

static json_t *way_as_json(const OrrGatewayCounts *counts, OrrGatewayWay way) {
    json_t *rows = json_array();
    for (int type = 0; type <= UINT8_MAX; type++) {
        const uint64_t *fates = counts->fates[way][type];
        if (is_empty(fates)) continue;
        json_t *row = json_pack("{si ss}", "type", type, "name", orr_dis_type_name(type));
        for (OrrGatewayFate fate = 0; fate < ORR_GATEWAY_FATES; fate++)
            json_object_set_new(row, orr_gateway_fate_name(fate),
                                json_integer((json_int_t)fates[fate]));
        json_array_append_new(rows, row);
    }
    return rows;
}

static int report(const OrrGatewayCounts *counts, bool as_json) {
    if (!as_json) {
        write_counts(counts);
        return STATUS_DONE;
    }
    return print_json(json_pack("{so so sI sI sI}", "out", way_as_json(counts, ORR_GATEWAY_OUTWARD),
                                "in", way_as_json(counts, ORR_GATEWAY_INWARD), "heartbeats",
                                (json_int_t)counts->heartbeats, "timeouts",
                                (json_int_t)counts->timeouts, "lost", (json_int_t)counts->lost));
}

static int serve(const Arguments *arguments) {
    OrrGatewayOptions options;
    OrrPassword password;
    OrrError error;
    double duration = INFINITY;
    if (!read_options(arguments, &options, &password, &error) ||
        !arguments_period(arguments, OPTION_DURATION, &duration, &error))
        return report_error(&error);
    catch_interruptions();
    OrrGateway *gateway = orr_gateway_open(&options, &error);
    if (!gateway) return report_error(&error);
    double end = wall_seconds() + duration;
    bool sound = true;
    while (sound && !interruption() && wall_seconds() < end)
        sound = orr_gateway_step(gateway, 0.1, &error);
    int status = report(orr_gateway_counts(gateway), arguments->given[OPTION_JSON]);
    orr_gateway_close(gateway);
    fflush(stdout);
    return sound ? status : report_error(&error);
}

const Command command_gateway = {
    "gateway", "join a DIS exercise to an RPR FOM federation, or to another", &syntax, serve};
