/* Reading constants and the distributions that have a few parameters. */
#include "kernel/random/law.h"

#include "base/fail.h"
#include "base/parameters.h"
#include "base/values.h"

#include <math.h>
#include <string.h>

#define MOST_NEGATIVE_SHARE 0.05

enum { MOST_ARGUMENTS = 3, LONG_LIST = 16 };

typedef struct Arguments {
    LawReader *reader;
    OrrPlace place;
    const char *form;
    Wide exact[MOST_ARGUMENTS];
    double values[MOST_ARGUMENTS];
} Arguments;

bool law_make_outcome(const LawReader *reader, Wide value, OrrPlace place, Outcome *outcome) {
    *outcome = (Outcome){.value = wide_to_double(value), .share = 1};
    if (dimension_equal(reader->dimension, DIMENSION_TIME))
        return seconds_to_ticks(value, reader->ticks_per_second, place, &outcome->ticks,
                                reader->error);
    /* A plain number that a model draws as a time counts as seconds, as it does in orr_seconds. */
    if (!wide_to_integer(value * reader->ticks_per_second, &outcome->ticks))
        outcome->ticks = ORR_NEVER;
    return true;
}

bool law_check_negative_share(const LawReader *reader, double share, OrrPlace place) {
    if (!reader->never_negative || share <= MOST_NEGATIVE_SHARE) return true;
    char percent[NUMBER_TEXT_SIZE];
    return FAIL_INPUT(reader->error, place,
                      "%s%% of the draws would be negative, and at most 5%% may be drawn again; "
                      "narrow the distribution, or use a lognormal or a gamma",
                      number_format(percent, sizeof percent, 100 * share, 3));
}

static bool require(const Arguments *arguments, bool holds, const char *rule) {
    return holds ||
           FAIL_INPUT(arguments->reader->error, arguments->place,
                      "the distribution is impossible; write %s with %s", arguments->form, rule);
}

/* The lower bound in both forms, raised to 0 where negative values are drawn again. */
static bool set_least(const LawReader *reader, Wide least, OrrPlace place, Law *law) {
    Outcome outcome;
    if (!law_make_outcome(reader, reader->never_negative && least < 0 ? 0 : least, place, &outcome))
        return false;
    law->head.least = outcome.value;
    law->head.least_ticks = outcome.ticks;
    return true;
}

static bool make_constant(const LawReader *reader, Wide value, OrrPlace place, Law *law) {
    if (reader->never_negative && value < 0)
        return FAIL_INPUT(reader->error, place, "the value is negative; it must be at least 0");
    double mean = wide_to_double(value);
    *law = (Law){{ORR_LAW_CONSTANT, .mean = mean, .greatest = mean}};
    return set_least(reader, value, place, law);
}

static bool make_degenerate(const Arguments *arguments, Law *law) {
    return make_constant(arguments->reader, arguments->exact[0], arguments->place, law);
}

static bool make_exponential(const Arguments *arguments, Law *law) {
    *law = (Law){{ORR_LAW_EXPONENTIAL, .mean = arguments->values[0], .greatest = INFINITY}};
    law->head.mean_ticks = (double)(law->head.mean * arguments->reader->ticks_per_second);
    if (arguments->values[0] == 0) return make_degenerate(arguments, law);
    return require(arguments, law->head.mean > 0, "a MEAN that is not negative");
}

static bool make_uniform(const Arguments *arguments, Law *law) {
    const LawReader *reader = arguments->reader;
    double low = arguments->values[0];
    double high = arguments->values[1];
    if (!require(arguments, low <= high, "LOW <= HIGH")) return false;
    if (low == high) return make_degenerate(arguments, law);
    *law = (Law){{.greatest = high}, LAW_UNIFORM, .range = {low, high}};
    if (!law_check_negative_share(reader, fmin(-low / (high - low), 1), arguments->place) ||
        !set_least(reader, arguments->exact[0], arguments->place, law))
        return false;
    law->head.mean = (law->head.least + high) / 2;
    return true;
}

/* The probability that a triangular draw is negative, and the mean of min(draw, 0). */
static double negative_part(double low, double mode, double high, double *mean) {
    *mean = 0;
    if (low >= 0 || high <= 0) return low < 0;
    if (mode >= 0) {
        double share = low * low / ((high - low) * (mode - low));
        *mean = share * low / 3;
        return share;
    }
    double rest = high * high / ((high - low) * (high - mode));
    *mean = (low + mode + high) / 3 - rest * high / 3;
    return 1 - rest;
}

static bool make_triangular(const Arguments *arguments, Law *law) {
    const LawReader *reader = arguments->reader;
    double low = arguments->values[0];
    double mode = arguments->values[1];
    double high = arguments->values[2];
    if (!require(arguments, low <= mode && mode <= high, "LOW <= MODE <= HIGH")) return false;
    if (low == high) return make_degenerate(arguments, law);
    double cut_mean = 0;
    double cut = reader->never_negative ? negative_part(low, mode, high, &cut_mean) : 0;
    if (!law_check_negative_share(reader, cut, arguments->place)) return false;
    *law = (Law){{.mean = ((low + mode + high) / 3 - cut_mean) / (1 - cut), .greatest = high},
                 LAW_TRIANGULAR,
                 .range = {low, high, (mode - low) / (high - low)}};
    return set_least(reader, arguments->exact[0], arguments->place, law);
}

static bool make_normal(const Arguments *arguments, Law *law) {
    double mean = arguments->values[0];
    double deviation = arguments->values[1];
    if (!require(arguments, deviation >= 0, "an SD that is not negative")) return false;
    if (deviation == 0) return make_degenerate(arguments, law);
    *law = (Law){{.mean = mean, .least = -INFINITY, .greatest = INFINITY},
                 LAW_NORMAL,
                 .bell = {mean, deviation}};
    if (!arguments->reader->never_negative) return true;
    double score = mean / deviation;
    double cut = erfc(score / M_SQRT2) / 2;
    if (!law_check_negative_share(arguments->reader, cut, arguments->place)) return false;
    law->head.least = 0;
    law->head.mean += deviation * exp(-score * score / 2) / sqrt(2 * M_PI) / (1 - cut);
    return true;
}

static bool check_mean_and_deviation(const Arguments *arguments) {
    double ratio = arguments->values[1] / arguments->values[0];
    return require(arguments, arguments->values[0] > 0 && ratio >= 0,
                   "a MEAN above 0 and an SD that is not negative") &&
           require(arguments, ratio == 0 || (ratio >= 1e-9 && ratio <= 1e9),
                   "an SD within a factor of 1e9 of the MEAN");
}

static bool make_lognormal(const Arguments *arguments, Law *law) {
    if (!check_mean_and_deviation(arguments)) return false;
    double mean = arguments->values[0];
    double ratio = arguments->values[1] / mean;
    if (ratio == 0) return make_degenerate(arguments, law);
    double variance = log1p(ratio * ratio);
    *law = (Law){{.mean = mean, .greatest = INFINITY},
                 LAW_LOGNORMAL,
                 .bell = {log(mean) - variance / 2, sqrt(variance)}};
    return true;
}

static Law gamma_law(double shape, double mean) {
    double offset = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
    return (Law){{.mean = mean, .greatest = INFINITY},
                 LAW_GAMMA,
                 .gamma = {shape, mean / shape, offset, 1 / sqrt(9 * offset)}};
}

static bool make_gamma(const Arguments *arguments, Law *law) {
    if (!check_mean_and_deviation(arguments)) return false;
    if (arguments->values[1] == 0) return make_degenerate(arguments, law);
    double ratio = arguments->values[0] / arguments->values[1];
    *law = gamma_law(ratio * ratio, arguments->values[0]);
    return true;
}

static bool make_erlang(const Arguments *arguments, Law *law) {
    double stages = arguments->values[0];
    if (!require(arguments, stages >= 1 && stages <= 1e18 && stages == floor(stages),
                 "a whole K from 1 to 1e18") ||
        !require(arguments, arguments->values[1] > 0, "a MEAN above 0"))
        return false;
    *law = gamma_law(stages, arguments->values[1]);
    return true;
}

static bool make_weibull(const Arguments *arguments, Law *law) {
    double shape = arguments->values[0];
    double scale = arguments->values[1];
    if (!require(arguments, shape >= 0.01 && scale > 0,
                 "a SHAPE of 0.01 or more and a SCALE above 0"))
        return false;
    *law = (Law){{.mean = scale * tgamma(1 + 1 / shape), .greatest = INFINITY},
                 LAW_WEIBULL,
                 .weibull = {1 / shape, scale}};
    return true;
}

typedef struct Family {
    const char *name;
    const char *form;
    const char *arguments; /* for each, 'q' for the field's quantity or 'n' for a plain number */
    bool (*make)(const Arguments *arguments, Law *law);
    LawRead *read;
} Family;

static const Family families[] = {
    {"exponential", "{exponential: MEAN}", "q", make_exponential},
    {"uniform", "{uniform: [LOW, HIGH]}", "qq", make_uniform},
    {"triangular", "{triangular: [LOW, MODE, HIGH]}", "qqq", make_triangular},
    {"normal", "{normal: [MEAN, SD]}", "qq", make_normal},
    {"lognormal", "{lognormal: [MEAN, SD]}", "qq", make_lognormal},
    {"gamma", "{gamma: [MEAN, SD]}", "qq", make_gamma},
    {"erlang", "{erlang: [K, MEAN]}", "nq", make_erlang},
    {"weibull", "{weibull: [SHAPE, SCALE]}", "nq", make_weibull},
    {"choice", .read = law_read_choice},
    {"sequence", .read = law_read_sequence},
    {"empirical", .read = law_read_empirical},
    {0},
};

static const Family *family_named(const char *name) {
    for (const Family *family = families; family->name; family++)
        if (strcmp(family->name, name) == 0) return family;
    return NULL;
}

LawFamily law_family(size_t index) {
    const Family *family = &families[index];
    return (LawFamily){family->name, family->form,
                       family->arguments ? strlen(family->arguments) : 0};
}

bool law_is_named(const char *name) { return family_named(name) != NULL; }

bool law_takes_plain(const char *name, size_t argument) {
    const char *arguments = family_named(name)->arguments;
    return arguments && argument < strlen(arguments) && arguments[argument] == 'n';
}

static bool read_arguments(LawReader *reader, const Family *family, const OrrValue *value,
                           Law *law) {
    size_t count = strlen(family->arguments);
    bool bare = count == 1 && value->kind == ORR_VALUE_TEXT;
    if (!bare && !value_expect(value, ORR_VALUE_LIST, family->form, reader->error)) return false;
    if (!bare && value->count != count)
        return FAIL_INPUT(reader->error, value->place, "%s takes %zu value%s, not %zu; write %s%s",
                          family->name, count, count == 1 ? "" : "s", value->count, family->form,
                          value->count > count ? ", with decimal points rather than commas" : "");
    Arguments arguments = {reader, value->place, family->form};
    for (size_t i = 0; i < count; i++) {
        Dimension dimension = family->arguments[i] == 'q' ? reader->dimension : DIMENSION_PLAIN;
        if (!formula_evaluate(bare ? value : value->items[i], reader->parameters, dimension,
                              &arguments.exact[i], reader->error))
            return false;
        arguments.values[i] = wide_to_double(arguments.exact[i]);
    }
    Outcome mean;
    return family->make(&arguments, law) &&
           require(&arguments, isfinite(law->head.mean), "smaller values") &&
           law_make_outcome(reader, law->head.mean, value->place, &mean);
}

static const Family *find_family(const LawReader *reader, const OrrValue *value) {
    const char *wanted = "a quantity, or one distribution such as {exponential: MEAN}";
    if (!value_expect(value, ORR_VALUE_MAP, wanted, reader->error) ||
        !value_check_keys(value, &families->name, sizeof *families, reader->error))
        return NULL;
    if (value->count == 1) return family_named(value->pairs[0].key);
    orr_error_set(reader->error, ORR_ERROR_INPUT, value->place,
                  "%zu distributions are named; write %s", value->count, wanted);
    return NULL;
}

/* A parameter's list is one value, however many components name it. */
static bool read_shared(LawReader *reader, const Family *family, const OrrValue *value, Law *law) {
    if (value->count < LONG_LIST) return family->read(reader, value, law);
    Phrase key = phrase_format("%p %s", (const void *)value, family->name);
    return law_read_once(reader, key.text, family->read, value, law);
}

bool law_read_once(LawReader *reader, const char *source, LawRead *read, const OrrValue *value,
                   Law *law) {
    char *key = region_format(reader->region, "%d %s %s", reader->never_negative,
                              dimension_example(reader->dimension).text, source);
    if (!key) return fail_memory(reader->error);
    const MapEntry *known = map_find(&reader->shared, key);
    if (known) {
        *law = *(const Law *)known->pointer;
        return true;
    }
    if (!read(reader, value, law)) return false;
    bool added;
    MapEntry *entry = map_insert(&reader->shared, key, &added);
    if (!entry) return fail_memory(reader->error);
    entry->pointer = law;
    return true;
}

/* A CSV cell has exponential(4 min), and so do many other programs. */
static bool refuse_call(const LawReader *reader, const OrrValue *value) {
    const char *bracket = strchr(value->text, '(');
    if (!bracket) return true;
    const Family *family =
        family_named(phrase_format("%.*s", (int)(bracket - value->text), value->text).text);
    return !family ||
           FAIL_INPUT(reader->error, value->place,
                      "%s is no formula; write a distribution as a map, such as %s",
                      phrase_quote(value->text).text, (family->form ? family : families)->form);
}

static bool read_law(LawReader *reader, const OrrValue *value, Law *law) {
    if (value->kind == ORR_VALUE_TEXT) {
        Wide constant;
        return refuse_call(reader, value) &&
               formula_evaluate(value, reader->parameters, reader->dimension, &constant,
                                reader->error) &&
               make_constant(reader, constant, value->place, law);
    }
    const Family *family = find_family(reader, value);
    if (!family) return false;
    value = parameters_expand(reader->parameters, value->pairs[0].value, reader->error);
    return value && (family->read ? read_shared : read_arguments)(reader, family, value, law);
}

const OrrLaw *law_read(LawReader *reader, const OrrValue *value) {
    Law *law = region_allocate(reader->region, sizeof *law);
    if (!law) fail_memory(reader->error);
    value = law ? parameters_expand(reader->parameters, value, reader->error) : NULL;
    return value && read_law(reader, value, law) ? &law->head : NULL;
}

const OrrLaw *law_make_constant(LawReader *reader, Wide value, OrrPlace place) {
    Law *law = region_allocate(reader->region, sizeof *law);
    if (!law) fail_memory(reader->error);
    return law && make_constant(reader, value, place, law) ? &law->head : NULL;
}

bool law_is_random(const OrrLaw *law) {
    return law->least != law->greatest && ((const Law *)law)->kind != LAW_SEQUENCE;
}
