#include "link/federation/liaison.h"

#include "base/clock.h"
#include "base/fail.h"
#include "base/phrase.h"
#include "hla/client/client.h"

#include <stdlib.h>
#include <unistd.h>

/* Of the patience: the share in which silence is borne, and that in which a session may resume. */
static const double silent_share = 0.625;
static const double default_patience = 8;

/* For an RTI that one script has started together with the sites. */
static const double connection_start_limit = 2;

bool liaison_fail(Liaison *liaison) {
    liaison->error = *orr_hla_error(liaison->hla);
    return false;
}

bool liaison_failed_with(const Liaison *liaison, const char *exception) {
    return strcmp(orr_hla_exception(liaison->hla), exception) == 0;
}

bool liaison_connect(Liaison *liaison, const OrrFederationOptions *options) {
    liaison->federation = options->name;
    liaison->patience = options->patience > 0 ? options->patience : default_patience;
    OrrHlaOptions connection = {
        options->address, options->password, options->trusted,
        .timeout = liaison->patience * silent_share,
        .resume_limit = liaison->patience * (1 - silent_share), .watched = true,
        .start_limit = connection_start_limit,
        /* A run is restored by replay, so such a save would lack its state. */
        .declines_saves = true};
    liaison->hla = orr_hla_connect(&connection, &liaison->error);
    return liaison->hla != NULL;
}

bool liaison_has_own_rti(const Liaison *liaison) { return liaison->hla->channel.lazy; }

bool liaison_is_saving(const Liaison *liaison) { return liaison->hla->channel.saves.under_way; }

void liaison_cut_save_short(Liaison *liaison) {
    if (liaison_is_saving(liaison)) orr_hla_abort_save(liaison->hla);
}

bool liaison_resign(Liaison *liaison) {
    liaison_cut_save_short(liaison);
    liaison->joined = false;
    return orr_hla_resign(liaison->hla, ORR_HLA_CANCEL_THEN_DELETE_THEN_DIVEST) ||
           liaison_fail(liaison);
}

void liaison_close(Liaison *liaison) {
    if (liaison->joined && liaison_resign(liaison))
        orr_hla_destroy(liaison->hla, liaison->federation);
    orr_hla_disconnect(liaison->hla, NULL);
    liaison->hla = NULL;
    region_free(&liaison->incoming);
}

bool liaison_join_as(Liaison *liaison, const OrrHlaJoin *join) {
    double deadline = wall_seconds() + liaison->patience;
    while (!(liaison->joined = orr_hla_join(liaison->hla, join) != 0) &&
           liaison_failed_with(liaison, "SaveInProgress") && wall_seconds() < deadline)
        usleep((useconds_t)(SHORT_WAIT * 1e6));
    return liaison->joined || liaison_fail(liaison);
}

bool liaison_enter(Liaison *liaison, const char *name, const char *type) {
    char *module = memo_module(ALL_MEMOS, ALL_MEMOS);
    if (!module) return fail_memory(&liaison->error);
    bool entered =
        liaison_enter_with(liaison, name, type, ORR_HLA_MODULES({MEMO_ROOT ".xml", module}));
    free(module);
    return entered;
}

bool liaison_enter_with(Liaison *liaison, const char *name, const char *type,
                        OrrHlaModules modules) {
    memset(liaison->classes, 0, sizeof liaison->classes);
    memset(liaison->parameters, 0, sizeof liaison->parameters);
    orr_hla_destroy(liaison->hla, liaison->federation);
    bool joined = liaison_join_as(liaison, &(OrrHlaJoin){liaison->federation, name, type, modules,
                                                         .create = true, .integer_time = true});
    if (!joined || orr_hla_has_integer_time(liaison->hla)) return joined;
    return FAIL_INPUT(&liaison->error, (OrrPlace){0},
                      "the federation %s is there already, with HLAfloat64Time; end it, or give "
                      "the scenario another `federation.name`",
                      phrase_quote(liaison->federation).text);
}

bool liaison_join(Liaison *liaison, const char *name, const char *type, OrrHlaModules modules) {
    return liaison_join_as(liaison, &(OrrHlaJoin){liaison->federation, name, type, modules});
}

/* A site does all this for each run, so it does not wait for each answer. */
static bool post(Liaison *liaison, HlaCall call, const Value *arguments) {
    return client_post(liaison->hla, call, arguments, SEND_SOON) || liaison_fail(liaison);
}

bool liaison_enable_time(Liaison *liaison, OrrHlaTime lookahead) {
    return post(liaison, CALL_ENABLE_ASYNCHRONOUS_DELIVERY, NULL) &&
           post(liaison, CALL_ENABLE_TIME_REGULATION, ARGUMENTS({.time = &lookahead})) &&
           post(liaison, CALL_ENABLE_TIME_CONSTRAINED, NULL);
}

/* Constraint may still be pending, if the study has failed. */
void liaison_disable_time(Liaison *liaison) {
    if (post(liaison, CALL_DISABLE_TIME_REGULATION, NULL))
        orr_hla_set_constrained(liaison->hla, false);
}

bool liaison_ask_for_members(Liaison *liaison) {
    return post(liaison, CALL_LIST_FEDERATION_EXECUTION_MEMBERS,
                ARGUMENTS({.text = liaison->federation}));
}

bool liaison_subscribe(Liaison *liaison, OrrHlaHandle class, OrrHlaSet attributes) {
    return post(liaison, CALL_SUBSCRIBE_OBJECT_CLASS_ATTRIBUTES,
                ARGUMENTS({.handle = class}, {.set = attributes}));
}

bool liaison_declare_class(Liaison *liaison, OrrHlaHandle class, bool inbound) {
    HlaCall call = inbound ? CALL_SUBSCRIBE_INTERACTION_CLASS : CALL_PUBLISH_INTERACTION_CLASS;
    return class ? post(liaison, call, ARGUMENTS({.handle = class})) : liaison_fail(liaison);
}

bool liaison_declare(Liaison *liaison, unsigned published, unsigned subscribed) {
    for (MemoKind kind = 0; kind < MEMO_KIND_COUNT; kind++) {
        OrrHlaHandle *class = &liaison->classes[kind];
        if (!((published | subscribed) & ONE(kind))) continue;
        if (!*class) {
            Phrase name = phrase_format("HLAinteractionRoot." MEMO_ROOT ".%s", memo_name(kind));
            *class = orr_hla_interaction_class(liaison->hla, name.text);
        }
        if (published & ONE(kind) && !liaison_declare_class(liaison, *class, false)) return false;
        if (subscribed & ONE(kind) && !liaison_declare_class(liaison, *class, true)) return false;
    }
    return true;
}

static OrrHlaHandle parameter_of(Liaison *liaison, MemoKind kind, int field) {
    OrrHlaHandle *handle = &liaison->parameters[kind][field];
    if (!*handle)
        *handle = orr_hla_parameter(liaison->hla, liaison->classes[kind], memo_field_name(field));
    if (!*handle) liaison_fail(liaison);
    return *handle;
}

bool liaison_send(Liaison *liaison, const Memo *memo) {
    OrrHlaValue values[MEMO_FIELD_COUNT];
    size_t count = 0;
    Region region = {0};
    bool sent = true;
    for (int field = 0; sent && field < MEMO_FIELD_COUNT; field++) {
        if (!memo_has_field(memo->kind, field)) continue;
        OrrHlaValue *value = &values[count++];
        value->handle = parameter_of(liaison, memo->kind, field);
        sent = value->handle &&
               (memo_encode(memo, field, &region, &value->bytes) || fail_memory(&liaison->error));
    }
    OrrHlaMessage message = {{values, count}};
    sent = sent && (orr_hla_send(liaison->hla, liaison->classes[memo->kind], &message) ||
                    liaison_fail(liaison));
    region_free(&region);
    return sent;
}

static bool read_memo(Liaison *liaison, const OrrHlaCallback *callback, MemoKind kind, Memo *memo) {
    region_free(&liaison->incoming);
    *memo = (Memo){kind, "", "", ""};
    for (int field = 0; field < MEMO_FIELD_COUNT; field++) {
        if (!memo_has_field(kind, field)) continue;
        OrrHlaHandle handle = parameter_of(liaison, kind, field);
        if (!handle) return false;
        OrrBytes bytes = orr_hla_value(callback->values, handle);
        if (!bytes.data || memo_decode(memo, field, &liaison->incoming, bytes)) continue;
        const char *sender = orr_hla_federate_name(liaison->hla, callback->federate);
        return FAIL_INPUT(&liaison->error, (OrrPlace){0},
                          "the federate %s has sent a %s whose %s is malformed; encode it as "
                          "`orrery fom export` says",
                          phrase_quote(sender ? sender : "").text, memo_name(kind),
                          memo_field_name(field));
    }
    return true;
}

bool liaison_next(Liaison *liaison, double seconds, OrrHlaCallback *callback, Memo *memo) {
    memo->kind = MEMO_KIND_COUNT;
    if (!orr_hla_next(liaison->hla, seconds, callback)) {
        *callback = (OrrHlaCallback){ORR_HLA_NOTHING};
        return liaison_fail(liaison);
    }
    if (callback->kind == ORR_HLA_RESIGNED) {
        liaison->joined = false;
        return orr_error_set(&liaison->error, ORR_ERROR_SYSTEM, (OrrPlace){0},
                             "the RTI has resigned this federate: %s", callback->text);
    }
    if (callback->kind == ORR_HLA_POINT_ANNOUNCED)
        orr_hla_achieve_point(liaison->hla, callback->text, true);
    if (callback->kind != ORR_HLA_INTERACTION || callback->timed) return true;
    for (MemoKind kind = 0; kind < MEMO_KIND_COUNT; kind++) {
        if (liaison->classes[kind] == callback->interaction_class)
            return read_memo(liaison, callback, kind, memo);
    }
    return true;
}

bool is_member(const OrrHlaCallback *report, const char *name) {
    for (size_t i = 0; i < report->row_count; i++) {
        if (strcmp(report->rows[i].name, name) == 0) return true;
    }
    return false;
}

bool fail_lost(OrrError *error, const char *federate) {
    return orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0}, "the federate '%s'" LOSS_WORDS,
                         federate);
}

bool fail_name_taken(OrrError *error, const char *federate, const char *federation) {
    return FAIL_INPUT(
        error, (OrrPlace){0},
        "%s is in the federation %s already; end that program, or name another with --federation",
        federate, phrase_quote(federation).text);
}

OrrFederationOptions with_name(const OrrFederationOptions *options) {
    OrrFederationOptions named = *options;
    if (!named.name) named.name = named.scenario ? orr_scenario_sites(named.scenario)->name : "";
    return named;
}
