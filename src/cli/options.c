#include "cli/options.h"

#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 23 };

typedef struct OptionText {
    const char *name;
    const char *value; /* NULL for a flag */
    const char *help;  /* a line break continues it in its column */
} OptionText;

static const OptionText options[OPTION_END] = {
    [OPTION_SET] = {"--set", "NAME=VALUE",
                    "replace a parameter, or a field by its path; may be repeated"},
    [OPTION_SEED] = {"--seed", "N", "replace the scenario's seed"},
    [OPTION_REPLICATIONS] = {"--replications", "N",
                             "replace its number of replications; may be auto"},
    [OPTION_UNTIL] = {"--until", "TIME", "replace its end in simulated time, such as 8h or '30 d'"},
    [OPTION_WORKERS] = {"--workers", "N", "threads in this process"},
    [OPTION_SYNC] = {"--sync", "MODE",
                     "auto (default), sequential, buckets, breathing-buckets,\n"
                     "time-warp or breathing-warp"},
    [OPTION_MEMORY] = {"--memory", "SIZE", "such as 512MB or 2GiB (default: 3/4 of what there is)"},
    [OPTION_OUT] = {"--out", "DIR",
                    "the results folder (default: a new one under results/,\n"
                    "or none with --json)"},
    [OPTION_REPLACE] = {"--replace", NULL, "let --out replace earlier results"},
    [OPTION_JSON] = {"--json", NULL, "print one JSON object, instead of text"},
    [OPTION_PROFILE] = {"--profile", NULL, "explain why the model does or does not scale"},
    [OPTION_REALTIME] = {"--realtime", NULL, "keep pace with the wall clock"},
    [OPTION_SPEED] = {"--speed", "FACTOR", "the same, so many times as fast: 0.5, 60 or max"},
    [OPTION_REPLAY] = {"--replay", "RESULTS", "repeat a run with the input that it logged there"},
    [OPTION_LIVE] = {"--live", NULL,
                     "watch and steer it in a browser, at the address that is printed"},
    [OPTION_PAUSED] = {"--paused", NULL,
                       "with --live: wait before the first event until it is resumed"},
    [OPTION_VIEW_DIS] = {"--dis", "HOST:PORT", "show the DIS exercise there, such as 3000"},
    [OPTION_OFFLINE] = {"--offline", NULL, "stay out of the DIS exercise, and run at full speed"},
    [OPTION_PDUS_IN] = {"--dis-in", "CAPTURE", "the same, with this capture as the exercise"},
    [OPTION_PDUS_OUT] = {"--dis-out", "FILE", "write the scenario's own PDUs to a new pcap file"},
    [OPTION_ALLOW_ORIGIN] = {"--allow-origin", "URL",
                             "let the pages of that site open the live feed too"},
    [OPTION_DIS_LISTEN] = {"--listen", "HOST:PORT",
                           "0.0.0.0 hears other machines and broadcasts, and a multicast\n"
                           "address joins that group (default: 127.0.0.1:3000)"},
    [OPTION_DIS_TO] = {"--to", "HOST:PORT",
                       "unicast, broadcast or multicast (default: 127.0.0.1:3000)"},
    [OPTION_DIS_INTERFACE] = {"--interface", "NAME", "for multicast, such as eth0"},
    [OPTION_DIS_HOPS] = {"--hops", "N", "routers that multicast may pass, plus one (default: 1)"},
    [OPTION_DIS_PORT] = {"--port", "N", "a capture's UDP port (default: all that look like DIS)"},
    [OPTION_DIS_STRICT] = {"--strict", NULL, "refuse PDUs with quirks, instead of warning"},
    [OPTION_DIS_EXERCISE] = {"--exercise", "LIST", "only these exercises, such as 1,2"},
    [OPTION_DIS_TYPE] = {"--type", "LIST",
                         "only these types of PDU, such as fire,detonation or 2,3"},
    [OPTION_DIS_ENTITY] = {"--entity", "LIST",
                           "only PDUs that name these, such as 1:3001:4 or '1:*:*'"},
    [OPTION_DIS_COUNT] = {"--count", "N", "stop after this many PDUs"},
    [OPTION_DURATION] = {"--duration", "TIME", "stop after this long, such as 90s"},
    [OPTION_DIS_FORMAT] = {"--format", "NAME",
                           "json, xml, sqlite, pcap or table (default: by the file's name)"},
    [OPTION_DIS_NAMES] = {"--names", "FILE",
                          "your SISO-REF-010.xml, for the names of entity types"},
    [OPTION_DIS_OUT] = {"--out", "FILE", "write to this new file"},
    [OPTION_DIS_REPLACE] = {"--replace", NULL, "let the output replace a file"},
    [OPTION_PLAY_SPEED] = {"--speed", "FACTOR", "such as 0.5, 10 or max (default: 1)"},
    [OPTION_DIS_KEEP_TIMESTAMPS] = {"--keep-timestamps", NULL,
                                    "send the original timestamps, not fresh ones"},
    [OPTION_DIS_SCALE_MOTION] = {"--scale-motion", NULL,
                                 "make entities' velocities suit the speed"},
    [OPTION_VARIANT] = {"--variant", "NAME", "a variant's name or number (default: the base case)"},
    [OPTION_REPLICATION] = {"--replication", "N", "counted from 0 (default: 0)"},
    [OPTION_SCENARIO] = {"--scenario", "FILE", "include the types of this scenario's C files"},
    [OPTION_MARKDOWN] = {"--markdown", NULL, "write a Markdown page"},
    [OPTION_FROM] = {"--from", "EXAMPLE", "copy this example, such as bank"},
    [OPTION_LISTEN] = {"--listen", "HOST:PORT", "where to listen; port 0 lets the system choose"},
    [OPTION_CERTIFICATE] = {"--certificate", "FILE", "for TLS, in PEM; it may hold a chain"},
    [OPTION_KEY] = {"--key", "FILE", "the certificate's private key, in PEM"},
    [OPTION_PASSWORD_FILE] = {"--password-file", "FILE", "its first line is the RTI's password"},
    [OPTION_OPEN] = {"--open-to-anyone", NULL, "let other machines connect without a password"},
    [OPTION_SAVES] = {"--saves", "DIR", "the folder for saves (default: orrery-saves)"},
    [OPTION_RESUME_GRACE] = {"--resume-grace", "TIME",
                             "before a lost federate is resigned (default: 10 s)"},
    [OPTION_STALL_LIMIT] = {"--stall-limit", "TIME",
                            "before one that stops reading is evicted (default: 60 s)"},
    [OPTION_MAX_FRAME] = {"--max-frame", "SIZE", "of one call (default: 32 MiB)"},
    [OPTION_MAX_WAITING] = {"--max-waiting", "SIZE",
                            "of messages that wait for one federate's time grants\n"
                            "(default: 256 MiB)"},
    [OPTION_RTI] = {"--rti", "HOST:PORT", "or tls://HOST:PORT (default: 127.0.0.1:15164)"},
    [OPTION_TRUST] = {"--trust", "FILE", "certificates to trust, in PEM (default: the system's)"},
    [OPTION_SOM] = {"--som", "FILE", "check this federate's SOM against the merged FOM"},
    [OPTION_FOM_OUT] = {"--out", "DIR", "the folder for the files (default: fom)"},
    [OPTION_FOM_REPLACE] = {"--replace", NULL, "let them replace earlier ones"},
    [OPTION_FOM_FEDERATE] = {"--federate", "LIST", "with links: read only these plants' files"},
    [OPTION_LINKS_ONLY] = {"--links-only", NULL, "with links: read no plant's file"},
    [OPTION_FEDERATION] = {"--federation", "NAME", "the federation, where there is a choice"},
    [OPTION_RECORD_FOM] = {"--fom", "LIST",
                           "create it from these files and wait in it, to miss nothing"},
    [OPTION_INTEGER_TIME] = {"--integer-time", NULL,
                             "with --fom: HLAinteger64Time, not HLAfloat64Time"},
    [OPTION_STAY] = {"--stay", NULL, "go on when all federates have left"},
    [OPTION_DELAY] = {"--delay", "TIME", "wait so long after joining, for others to get ready"},
    [OPTION_FEDERATE] = {"--federate", "LIST", "run only these entities, as one federate"},
    [OPTION_SITE_ONLY] = {"--site-only", NULL,
                          "with --federate: leave managing and results to others"},
    [OPTION_AWAIT] = {"--await", "LIST", "federates to wait for, besides the scenario's"},
    [OPTION_PATIENCE] = {"--patience", "TIME",
                         "before a silent RTI or federate counts as lost (default: 8 s)"},
    [OPTION_RUNS_AT_ONCE] = {"--runs-at-once", "N",
                             "a federated study's runs that may be under way together"},
    [OPTION_GATEWAY_EXERCISE] = {"--exercise", "N", "the exercise to carry (default: 1)"},
    [OPTION_GATEWAY_VERSION] = {"--dis-version", "N",
                                "of what is sent to it: 5, 6 or 7 (default: 7, or as it came)"},
    [OPTION_GATEWAY_BUNDLE] = {"--bundle", "SIZE",
                               "join the federation's PDUs into datagrams of up to this size"},
    [OPTION_GATEWAY_FEDERATION] = {"--federation", "NAME", "to join or create (default: RPR)"},
    [OPTION_GATEWAY_RECONNECT] = {"--reconnect", NULL,
                                  "wait for an absent or lost RTI, instead of ending"},
    [OPTION_GATEWAY_FAR_LISTEN] = {"--far-listen", "HOST:PORT",
                                   "relay from a second DIS network, instead of an RTI"},
    [OPTION_GATEWAY_FAR_TO] = {"--far-to", "HOST:PORT", "and to it"},
    [OPTION_GATEWAY_FAR_INTERFACE] = {"--far-interface", "NAME", "for its multicast"},
    [OPTION_GATEWAY_FAR_EXERCISE] = {"--far-exercise", "N", "its exercise (default: the same)"},
    [OPTION_GATEWAY_FAR_VERSION] = {"--far-version", "N",
                                    "its version (default: as each PDU came)"},
    [OPTION_GATEWAY_ENTITY_TYPE] = {"--entity-type", "LIST",
                                    "only entities of these types, such as 1:2 or '1:*:225'"},
    [OPTION_GATEWAY_REWRITE] = {"--rewrite", "LIST",
                                "entity types on their way out of DIS, such as 1:1:225=1:1:222"},
    [OPTION_GATEWAY_REWRITE_BACK] = {"--rewrite-back", "LIST", "the same on their way in"},
    [OPTION_GATEWAY_ONE_WAY] = {"--one-way", "WAY",
                                "out: only from DIS to the far side; in: only the reverse"},
    [OPTION_GATEWAY_HEARTBEAT] = {"--heartbeat", "TIME",
                                  "of the federation's entities in DIS (default: 5 s)"},
    [OPTION_GATEWAY_TIMEOUT] = {"--timeout", "TIME",
                                "after which a silent DIS entity is deleted (default: 12 s)"},
    [OPTION_GATEWAY_MEMORY] = {"--memory", "SIZE", "for objects (default: 1 GiB)"},
    [OPTION_HELP] = {"--help", NULL, "show this text"},
};

const char *option_name(Option option) { return options[option].name; }

const char *option_value(Option option) { return options[option].value; }

void write_usage(const Syntax *syntax) {
    printf("Usage: orrery %s [OPTION]...\n%s\n\n", syntax->usage, syntax->purpose);
    for (const Option *option = syntax->options; *option; option++) {
        const OptionText *text = &options[*option];
        int used = printf("  %s %s", text->name, text->value ? text->value : "");
        for (const char *line = text->help; *line; used = 0) {
            int length = (int)strcspn(line, "\n");
            printf("%*s%.*s\n", used < HELP_COLUMN ? HELP_COLUMN - used : 1, "", length, line);
            line += length + (line[length] == '\n');
        }
    }
    if (syntax->write_more) syntax->write_more();
}
