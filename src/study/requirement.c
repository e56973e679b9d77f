#include "study/requirement.h"

#include "base/array.h"
#include "base/fail.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define FORMS "write METRIC <= BOUND (or <, >=, >) or METRIC ~ VALUE +- TOLERANCE"

/* A longer sign comes before the shorter one that it starts with. */
static const char *const relation_signs[] = {"<=", "≤", "<", ">=", "≥", ">", "~", "≈"};
static const OrrRelation relations[] = {ORR_AT_MOST,  ORR_AT_MOST, ORR_BELOW, ORR_AT_LEAST,
                                        ORR_AT_LEAST, ORR_ABOVE,   ORR_NEAR,  ORR_NEAR};
static const char *const tolerance_signs[] = {"+-", "+/-", "±"};

/* A copy of the line, which is cut into its parts in place. */
typedef struct Reader {
    char *text;
    OrrPlace place;
    const OrrModel *model;
    OrrError *error;
} Reader;

static OrrPlace place_of(const Reader *reader, const char *part) {
    OrrPlace place = reader->place;
    if (place.column) place.column += (int)(part - reader->text);
    return place;
}

static char *trim(char *text) {
    text += strspn(text, " \t\n");
    size_t length = strlen(text);
    while (length > 0 && strchr(" \t\n", text[length - 1])) text[--length] = '\0';
    return text;
}

/* Ends the text at the first of the signs and returns what follows that, or NULL. */
static char *cut_at(char *text, const char *const *signs, size_t count, size_t *found) {
    for (; *text; text++) {
        for (*found = 0; *found < count; ++*found) {
            size_t length = strlen(signs[*found]);
            if (strncmp(text, signs[*found], length) != 0) continue;
            *text = '\0';
            return text + length;
        }
    }
    return NULL;
}

static bool evaluate(const Reader *reader, char *part, const char *unit, double *result) {
    OrrValue value = {.kind = ORR_VALUE_TEXT, .text = trim(part)};
    value.place = place_of(reader, value.text);
    if (!*value.text) return FAIL_INPUT(reader->error, value.place, "a value is missing; " FORMS);
    return orr_model_evaluate(reader->model, &value, unit, result, reader->error);
}

static bool read_tolerance(const Reader *reader, char *part, const char *unit,
                           OrrRequirement *requirement) {
    part = trim(part);
    size_t length = strlen(part);
    bool relative = length > 0 && part[length - 1] == '%';
    if (relative) part[length - 1] = '\0';
    if (!evaluate(reader, part, relative ? "" : unit, &requirement->tolerance)) return false;
    if (requirement->tolerance < 0) {
        return FAIL_INPUT(reader->error, place_of(reader, part),
                          "the tolerance is negative; use 0 or more");
    }
    if (relative) requirement->tolerance *= fabs(requirement->bound) / 100;
    return true;
}

static bool read_bound(const Reader *reader, char *bound, OrrRequirement *requirement) {
    size_t sign = 0;
    char *tolerance = cut_at(bound, tolerance_signs, COUNT_OF(tolerance_signs), &sign);
    if (tolerance && requirement->relation != ORR_NEAR) {
        return FAIL_INPUT(reader->error, place_of(reader, bound + strlen(bound)),
                          "only ~ takes a tolerance; " FORMS);
    }
    const char *unit = orr_model_metric(reader->model, requirement->metric)->unit;
    if (!evaluate(reader, bound, unit, &requirement->bound)) return false;
    if (requirement->relation != ORR_NEAR) return true;
    if (!tolerance) {
        return FAIL_INPUT(
            reader->error, place_of(reader, bound + strlen(bound)),
            "~ needs a tolerance; add one such as +- 2%%, or +- 0 for an exact value");
    }
    return read_tolerance(reader, tolerance, unit, requirement);
}

static bool read_parts(const Reader *reader, OrrRequirement *requirement) {
    size_t sign = 0;
    char *bound = cut_at(reader->text, relation_signs, COUNT_OF(relation_signs), &sign);
    char *name = trim(reader->text);
    if (!bound || !*name || strchr(name, '=') || *bound == '=') {
        return FAIL_INPUT(reader->error, reader->place, "'%.200s' is not a requirement; " FORMS,
                          requirement->text);
    }
    requirement->relation = relations[sign];
    return orr_model_find_metric(reader->model, name, place_of(reader, name), &requirement->metric,
                                 reader->error) &&
           read_bound(reader, bound, requirement);
}

bool requirement_read(OrrLine line, const OrrModel *model, OrrRequirement *requirement,
                      OrrError *error) {
    *requirement = (OrrRequirement){.text = line.text};
    char *copy = strdup(line.text);
    if (!copy) return fail_memory(error);
    bool read = read_parts(&(Reader){copy, line.place, model, error}, requirement);
    free(copy);
    return read;
}

static bool is_met_by(const OrrRequirement *requirement, double value) {
    /* A value that differs from a bound only by rounding lies on it. */
    double rounding = 4 * DBL_EPSILON * (fabs(requirement->bound) + requirement->tolerance);
    double excess = value - requirement->bound;
    switch (requirement->relation) {
    case ORR_AT_MOST:
        return excess <= rounding;
    case ORR_BELOW:
        return excess < -rounding;
    case ORR_AT_LEAST:
        return excess >= -rounding;
    case ORR_ABOVE:
        return excess > rounding;
    default:
        return fabs(excess) <= requirement->tolerance + rounding;
    }
}

bool requirement_is_settled(const OrrRequirement *requirement, double mean, double half_width) {
    if (isnan(mean) || isnan(half_width)) return false;
    bool met = is_met_by(requirement, mean - half_width);
    if (met != is_met_by(requirement, mean + half_width)) return false;

    /* Both ends also miss a tolerance that lies between them. */
    return met || requirement->relation != ORR_NEAR || fabs(mean - requirement->bound) > half_width;
}

OrrVerdict requirement_judge(const OrrRequirement *requirement, double mean, double half_width) {
    if (requirement->relation == ORR_NEAR) half_width = 0;
    if (!requirement_is_settled(requirement, mean, half_width)) return ORR_UNDECIDED;
    return is_met_by(requirement, mean) ? ORR_HOLDS : ORR_FAILS;
}

const char *orr_verdict_name(OrrVerdict verdict) {
    static const char *const names[] = {"holds", "undecided", "fails"};
    return names[verdict];
}
