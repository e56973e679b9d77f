#include "cli/arguments.h"

#include "cli/terminal.h"

#include <orrery/text.h>

#include <math.h>
#include <popt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_MEMORY = 1024 };

Option arguments_any(const Arguments *arguments, const Option *options) {
    while (*options && !arguments->given[*options]) options++;
    return *options;
}

bool arguments_lack(const Arguments *arguments, const Option *options, const char *purpose,
                    OrrError *error) {
    Option stray = arguments_any(arguments, options);
    return !stray || REFUSE(error, "%s is for %s", option_name(stray), purpose);
}

bool arguments_whole(const Arguments *arguments, Option option, int least, int most, int *number,
                     OrrError *error) {
    const char *text = arguments->texts[option];
    if (!text) return true;
    char *end = NULL;
    long read = strtol(text, &end, 10);
    if (*end || end == text || read < least || read > most) {
        return REFUSE(error, "%s cannot be '%.100s'; use a whole number from %d to %d",
                      option_name(option), text, least, most);
    }
    *number = (int)read;
    return true;
}

static bool read_sync(const char *text, OrrSync *sync, OrrError *error) {
    const char *names[ORR_SYNC_COUNT + 1] = {0};
    for (*sync = ORR_SYNC_AUTO; *sync < ORR_SYNC_COUNT; ++*sync) {
        names[*sync] = orr_sync_name(*sync);
        if (strcmp(text, names[*sync]) == 0) return true;
    }
    return REFUSE(error, "unknown --sync mode '%.100s'; %s", text,
                  orr_suggestion_text(text, names).text);
}

/* Sizes are typed in any case, and other programs take a lone K, M or G for the binary unit. */
static OrrText respell_size(const char *text) {
    static const char *const spellings[][2] = {
        {"kb", "kB"},   {"mb", "MB"},   {"gb", "GB"}, {"tb", "TB"}, {"kib", "KiB"}, {"mib", "MiB"},
        {"gib", "GiB"}, {"tib", "TiB"}, {"k", "KiB"}, {"m", "MiB"}, {"g", "GiB"},   {"t", "TiB"}};
    int length = (int)strspn(text, "0123456789. ");
    const char *unit = text + length;
    for (size_t i = 0; i < sizeof spellings / sizeof spellings[0]; i++) {
        if (strcasecmp(text + length, spellings[i][0]) == 0) unit = spellings[i][1];
    }
    OrrText size;
    snprintf(size.text, sizeof size.text, "%.*s%s", length, text, unit);
    return size;
}

bool arguments_size(const Arguments *arguments, Option option, size_t *size, OrrError *error) {
    const char *text = arguments->texts[option];
    if (!text) return true;
    double bytes = 0;
    if (!orr_read_quantity(respell_size(text).text, "B", &bytes, error) || bytes < LEAST_MEMORY ||
        bytes > 0x1p62) {
        return REFUSE(error, "%s cannot be '%.100s'; give 1KiB or more, such as 512MB or 2GiB",
                      option_name(option), text);
    }
    *size = (size_t)bytes;
    return true;
}

bool arguments_duration(const Arguments *arguments, Option option, double *seconds,
                        OrrError *error) {
    const char *text = arguments->texts[option];
    return !text || (orr_read_quantity(text, "s", seconds, error) && *seconds >= 0) ||
           REFUSE(error, "%s cannot be '%.100s'; give a time with its unit, such as 10s or 2min",
                  option_name(option), text);
}

bool arguments_period(const Arguments *arguments, Option option, double *seconds, OrrError *error) {
    return arguments_duration(arguments, option, seconds, error) &&
           (!arguments->given[option] || *seconds > 0 ||
            REFUSE(error, "%s cannot be 0; give a longer time, or leave it out",
                   option_name(option)));
}

bool arguments_speed(const Arguments *arguments, Option option, double *speed, OrrError *error) {
    const char *text = arguments->texts[option];
    if (text && strcmp(text, "max") == 0) {
        *speed = INFINITY;
        return true;
    }
    return !text || (orr_read_quantity(text, "", speed, error) && *speed > 0) ||
           REFUSE(error, "--speed cannot be '%.100s'; give a number above 0, or max", text);
}

static bool interpret(Arguments *arguments, OrrError *error) {
    char *const *texts = arguments->texts;
    arguments->scenario.settings = (const char *const *)arguments->settings;
    arguments->scenario.seed = texts[OPTION_SEED];
    arguments->scenario.replications = texts[OPTION_REPLICATIONS];
    arguments->scenario.until = texts[OPTION_UNTIL];
    OrrStudyOptions *study = &arguments->study;
    study->profile = arguments->given[OPTION_PROFILE];
    if (arguments->given[OPTION_REPLACE] && !texts[OPTION_OUT] && !texts[OPTION_PDUS_OUT]) {
        return REFUSE(error, "--replace has nothing to replace; name the folder with --out");
    }
    return arguments_whole(arguments, OPTION_WORKERS, 1, ORR_MAX_WORKERS, &study->workers, error) &&
           arguments_whole(arguments, OPTION_REPLICATION, 0, ORR_MAX_REPLICATIONS - 1,
                           &arguments->replication, error) &&
           (!texts[OPTION_SYNC] || read_sync(texts[OPTION_SYNC], &study->sync, error)) &&
           arguments_size(arguments, OPTION_MEMORY, &study->memory, error);
}

static bool refuse_bare(Option option, OrrError *error) {
    const char *name = option_name(option);
    return REFUSE(error, "%s needs a value; write %s %s", name, name, option_value(option));
}

static bool refuse_option(const Syntax *syntax, const char *word, int failure, OrrError *error) {
    char name[100];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    const char *names[OPTION_END] = {0};
    for (int i = 0; syntax->options[i]; i++) {
        names[i] = option_name(syntax->options[i]);
        if (strcmp(name, names[i]) != 0) continue;
        if (failure == POPT_ERROR_NOARG) return refuse_bare(syntax->options[i], error);
        return REFUSE(error, "%s takes no value; leave it out", name);
    }
    for (int i = 0; syntax->options[i] && strcmp(name, option_name(OPTION_UNTIL)) == 0; i++) {
        if (syntax->options[i] == OPTION_DURATION)
            return REFUSE(error, "--until is for simulated time; did you mean '--duration'?");
    }
    return REFUSE(error, "unknown option '%s'; %s", name, orr_suggestion_text(name, names).text);
}

/* A list that is given twice grows. Takes over the text. */
static bool extend_list(char **list, char *text, OrrError *error) {
    char *joined = NULL;
    bool extended = asprintf(&joined, "%s,%s", *list, text) >= 0;
    free(text);
    free(*list);
    *list = extended ? joined : NULL;
    return extended || fail_memory(error);
}

/* Takes over the text. */
static bool take_option(Arguments *arguments, Option option, char *text, OrrError *error) {
    if (option == OPTION_LISTEN && arguments->given[option]) {
        free(text);
        return REFUSE(error, "--listen is given twice; put commas between the addresses");
    }
    arguments->given[option] = true;
    if (arguments->texts[option] && text && strcmp(option_value(option), "LIST") == 0) {
        return extend_list(&arguments->texts[option], text, error);
    }
    if (option == OPTION_SET) {
        arguments->settings[arguments->scenario.setting_count++] = text;
    } else {
        free(arguments->texts[option]);
        arguments->texts[option] = text;
    }
    return !option_value(option) || (text && strncmp(text, "--", 2) != 0) ||
           refuse_bare(option, error);
}

static bool read_operands(Arguments *arguments, poptContext context, OrrError *error) {
    for (const char *word = poptGetArg(context); word; word = poptGetArg(context)) {
        char *copy = strdup(word);
        if (!copy) return fail_memory(error);
        arguments->operands[arguments->operand_count++] = copy;
    }
    return true;
}

static bool read_operand(Arguments *arguments, const Syntax *syntax, poptContext context,
                         OrrError *error) {
    if (syntax->takes_many) return read_operands(arguments, context, error);
    const char *operand = poptGetArg(context);
    const char *second = syntax->second ? poptGetArg(context) : NULL;
    const char *extra = poptGetArg(context);
    if (extra) {
        return REFUSE(error,
                      "'%.200s' is left over; write orrery %s, and put quotes around a value that "
                      "has a space in it",
                      extra, syntax->usage);
    }
    if (!operand) {
        return !syntax->first ||
               REFUSE(error, "%s is missing; write orrery %s", syntax->first, syntax->usage);
    }
    if (syntax->second && !second) {
        return REFUSE(error, "%s is missing; write orrery %s", syntax->second, syntax->usage);
    }
    arguments->operand = strdup(operand);
    arguments->second = second ? strdup(second) : NULL;
    return (arguments->operand && (!second || arguments->second)) || fail_memory(error);
}

static bool read_words(Arguments *arguments, const Syntax *syntax, poptContext context,
                       OrrError *error) {
    for (int found = poptGetNextOpt(context); found != -1; found = poptGetNextOpt(context)) {
        if (found < 0) {
            const char *word = poptBadOption(context, POPT_BADOPTION_NOALIAS);
            return refuse_option(syntax, word, found, error);
        }
        if (!take_option(arguments, (Option)found, poptGetOptArg(context), error)) return false;
        if (found == OPTION_HELP) return true;
    }
    return read_operand(arguments, syntax, context, error) && interpret(arguments, error);
}

bool arguments_read(Arguments *arguments, const Syntax *syntax, int argc, const char **argv,
                    OrrError *error) {
    struct poptOption table[OPTION_END] = {0};
    for (int i = 0; syntax->options[i]; i++) {
        Option option = syntax->options[i];
        table[i] =
            (struct poptOption){.longName = option_name(option) + strlen("--"),
                                .shortName = option == OPTION_HELP ? 'h' : '\0',
                                .argInfo = option_value(option) ? POPT_ARG_STRING : POPT_ARG_NONE,
                                .val = (int)option};
    }
    arguments->settings = calloc((size_t)argc, sizeof *arguments->settings);
    arguments->operands = calloc((size_t)argc, sizeof *arguments->operands);
    if (!arguments->settings || !arguments->operands) return fail_memory(error);
    poptContext context = poptGetContext("orrery", argc, argv, table, POPT_CONTEXT_NO_EXEC);
    if (!context) return fail_memory(error);
    bool read = read_words(arguments, syntax, context, error);
    poptFreeContext(context);
    return read;
}

void arguments_free(Arguments *arguments) {
    for (size_t i = 0; i < arguments->scenario.setting_count; i++) free(arguments->settings[i]);
    for (int option = 0; option < OPTION_END; option++) free(arguments->texts[option]);
    for (size_t i = 0; i < arguments->operand_count; i++) free(arguments->operands[i]);
    free(arguments->operands);
    free(arguments->settings);
    free(arguments->operand);
    free(arguments->second);
}
