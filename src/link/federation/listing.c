/* An RTI's federations, as they look from outside. */
#include "base/fail.h"
#include "link/federation/description.h"

#include <orrery/federation.h>
#include <orrery/hla.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ANSWER_SECONDS = 10 };

static OrrHla *connect_to(const OrrFederationOptions *options, OrrError *error) {
    OrrHlaOptions connection = {options->address, options->password, options->trusted,
                                .timeout = ANSWER_SECONDS};
    return orr_hla_connect(&connection, error);
}

static bool await_report(OrrHla *hla, OrrHlaCallback *report) {
    while (orr_hla_next(hla, ANSWER_SECONDS, report)) {
        if (report->kind <= ORR_HLA_REPORT_NO_FEDERATION) return true;
    }
    return false;
}

static json_t *rows_as_json(const OrrHlaCallback *report, const char *second_key) {
    json_t *list = json_array();
    for (size_t i = 0; i < report->row_count; i++)
        json_array_append_new(list, json_pack("{ss ss}", "name", report->rows[i].name, second_key,
                                              report->rows[i].type));
    return list;
}

static json_t *time_as_json(const OrrHla *hla, OrrHlaTime time) {
    if (!isfinite(time)) return json_null();
    return orr_hla_has_integer_time(hla) ? json_integer((json_int_t)time) : json_real((double)time);
}

static json_t *members_with_times(OrrHla *hla, const char *federation) {
    const OrrHlaMember *members = NULL;
    size_t count = 0;
    if (!orr_hla_survey(hla, federation, &members, &count)) return NULL;
    json_t *list = json_array();
    for (const OrrHlaMember *member = members; member < members + count; member++) {
        json_array_append_new(
            list,
            json_pack("{ss ss ss so so so sb sb sb sI sb}", "name", member->name, "type",
                      member->type, "host", member->host, "time", time_as_json(hla, member->time),
                      "lookahead", time_as_json(hla, member->regulating ? member->lookahead : NAN),
                      "galt", time_as_json(hla, member->galt), "regulating", member->regulating,
                      "constrained", member->constrained, "advancing", member->advancing, "waiting",
                      (json_int_t)member->waiting, "holds_time_back", member->holds_time_back));
    }
    return list;
}

/* NULL on failure. */
static json_t *gather(OrrHla *hla, bool with_times, const char *only) {
    OrrHlaCallback report;
    if (!orr_hla_list_federations(hla) || !await_report(hla, &report)) return NULL;
    json_t *all = rows_as_json(&report, "time_type");
    json_t *chosen = json_array();
    for (size_t i = 0; chosen && i < json_array_size(all); i++) {
        json_t *federation = json_array_get(all, i);
        const char *name = text_in(federation, "name");
        if (only && strcmp(name, only) != 0) continue;
        json_t *members = with_times ? members_with_times(hla, name) : NULL;
        if (!with_times && orr_hla_list_members(hla, name) && await_report(hla, &report))
            members = rows_as_json(&report, "type");
        if (members) {
            json_object_set_new(federation, "federates", members);
            json_array_append(chosen, federation);
        } else if (strcmp(orr_hla_exception(hla), "FederationExecutionDoesNotExist") != 0) {
            json_decref(chosen);
            chosen = NULL;
        }
    }
    json_decref(all);
    return chosen;
}

static bool has_manager(const json_t *members) {
    for (size_t i = 0; i < json_array_size(members); i++) {
        if (strcmp(text_in(json_array_get(members, i), "name"), ORR_MANAGER_NAME) == 0) return true;
    }
    return false;
}

/* A federation that has no manager, or has just lost it, has no more to show. */
static void add_studies(OrrFederationOptions options, json_t *federations) {
    for (size_t i = 0; i < json_array_size(federations); i++) {
        json_t *federation = json_array_get(federations, i);
        if (!has_manager(json_object_get(federation, "federates"))) continue;
        options.name = text_in(federation, "name");
        OrrError unused;
        char *status = orr_federation_order(&options, ORR_FEDERATION_STATUS, &unused);
        if (status) json_object_set_new(federation, "study", json_loads(status, 0, NULL));
        free(status);
    }
}

char *orr_federation_list(const OrrFederationOptions *options, bool with_times, OrrError *error) {
    OrrHla *hla = connect_to(options, error);
    if (!hla) return NULL;
    json_t *federations = gather(hla, with_times, options->name);
    if (!federations) *error = *orr_hla_error(hla);
    orr_hla_disconnect(hla, NULL);
    if (!federations) return NULL;
    if (options->name && !json_array_size(federations)) {
        json_decref(federations);
        orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){0},
                      "there is no federation '%.200s'; `orrery federation list` shows them",
                      options->name);
        return NULL;
    }
    if (with_times) add_studies(*options, federations);
    json_t *listing = json_pack("{so}", "federations", federations);
    char *text = json_dumps(listing, JSON_COMPACT);
    json_decref(listing);
    if (!text) fail_memory(error);
    return text;
}

static bool find_only_federation(OrrHla *hla, char **name, OrrError *error) {
    OrrHlaCallback report = {0};
    if (!orr_hla_list_federations(hla) || !await_report(hla, &report)) {
        *error = *orr_hla_error(hla);
        return false;
    }
    size_t count = 0;
    const char *last = "";
    for (size_t i = 0; i < report.row_count; i++) {
        if (strstr(report.rows[i].name, ORR_SIDE_FEDERATION)) continue;
        last = report.rows[i].name;
        count++;
    }
    if (count != 1) {
        return FAIL_INPUT(error, (OrrPlace){0}, "%s",
                          count ? "the RTI has several federations; name one of those that "
                                  "`orrery federation list` shows"
                                : "the RTI has no federation; start the sites first");
    }
    *name = strdup(last);
    return *name || fail_memory(error);
}

char *orr_federation_find(const OrrFederationOptions *options, OrrError *error) {
    OrrHla *hla = connect_to(options, error);
    char *name = NULL;
    if (hla) find_only_federation(hla, &name, error);
    orr_hla_disconnect(hla, NULL);
    return name;
}
