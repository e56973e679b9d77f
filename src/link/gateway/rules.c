#include "link/gateway/rules.h"

#include "base/fail.h"
#include "base/hash.h"
#include "base/phrase.h"
#include "base/unicode.h"
#include "link/gateway/coder.h"

#include <stdlib.h>

#define BLANKS " \t\r\n"

static bool read_pattern(const char *text, size_t length, OrrDisPattern *pattern, OrrError *error) {
    while (length && strchr(BLANKS, text[length - 1])) length--;
    size_t blanks = length ? strspn(text, BLANKS) : 0;
    return orr_dis_read_pattern(phrase_part(text + blanks, length - blanks).text, pattern, error);
}

static bool read_rewriting(const char *text, size_t length, TypeRule *rule, OrrError *error) {
    size_t first = strcspn(text, "=");
    if (first >= length) {
        return FAIL_INPUT(error, (OrrPlace){0},
                          "%s is not a rewriting; write FROM=TO, such as 1:1:225:1=1:1:222:*",
                          phrase_quote_part(text, length).text);
    }
    return read_pattern(text, first, &rule->from, error) &&
           read_pattern(text + first + 1, length - first - 1, &rule->to, error);
}

/* Line breaks part them as commas do, so that a file's text is a list. */
static bool read_rules(TypeRules *rules, const char *list, bool rewrites, OrrError *error) {
    if (list) list += utf8_mark_length(list, strlen(list));
    while (list) {
        list += strspn(list, "," BLANKS);
        if (!*list && rules->count) return true;
        size_t length = strcspn(list, ",\n");
        TypeRule rule = {0};
        if (rewrites ? !read_rewriting(list, length, &rule, error)
                     : !read_pattern(list, length, &rule.from, error))
            return false;
        if (!ARRAY_PUSH(rules, rule)) return fail_memory(error);
        list += length;
    }
    return true;
}

static uint64_t digest_of(const OrrGatewayOptions *options) {
    const char *texts[] = {options->types, options->entities, options->entity_types,
                           options->rewrites[0], options->rewrites[1]};
    uint64_t digest = hash_bytes(options->closed, sizeof options->closed);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        digest = hash_pair(digest, texts[i] ? hash_text(texts[i]) : 0);
    return digest;
}

bool gateway_rules_read(GatewayRules *rules, const OrrGatewayOptions *options, OrrError *error) {
    *rules = (GatewayRules){.closed = {options->closed[0], options->closed[1]},
                            .digest = digest_of(options)};
    if (!orr_dis_filter_read(&rules->filter, NULL, options->types, options->entities, error))
        return false;
    rules->filter.types[ORR_DIS_ENTITY_STATE_UPDATE] |= rules->filter.types[ORR_DIS_ENTITY_STATE];
    return read_rules(&rules->entity_types, options->entity_types, false, error) &&
           read_rules(&rules->rewrites[0], options->rewrites[0], true, error) &&
           read_rules(&rules->rewrites[1], options->rewrites[1], true, error);
}

void gateway_rules_free(GatewayRules *rules) {
    free(rules->entity_types.items);
    free(rules->rewrites[0].items);
    free(rules->rewrites[1].items);
}

static const TypeRule *rule_for(const TypeRules *rules, OrrDisEntityType type) {
    for (size_t i = 0; i < rules->count; i++) {
        if (orr_dis_fits(rules->items[i].from, type)) return &rules->items[i];
    }
    return NULL;
}

/* A type of all zeros means that there is none. */
static void rewrite(const TypeRules *rules, OrrDisEntityType *type) {
    const TypeRule *rule = dis_load(type, sizeof *type) ? rule_for(rules, *type) : NULL;
    if (!rule) return;
    OrrDisEntityType to = rule->to.type;
    unsigned given = rule->to.given;
    if (given & 1) type->kind = to.kind;
    if (given & 2) type->domain = to.domain;
    if (given & 4) type->country = to.country;
    if (given & 8) type->category = to.category;
    if (given & 16) type->subcategory = to.subcategory;
    if (given & 32) type->specific = to.specific;
    if (given & 64) type->extra = to.extra;
}

typedef struct Parts {
    OrrDisParameter *items;
    uint8_t *count; /* NULL if the PDU has no such list */
} Parts;

#define PARTS_OF(body) ((Parts){(OrrDisParameter *)(body).parameters, &(body).parameter_count})

static Parts parts_of(OrrDisPdu *pdu) {
    if (pdu->type == ORR_DIS_ENTITY_STATE) return PARTS_OF(pdu->entity_state);
    if (pdu->type == ORR_DIS_ENTITY_STATE_UPDATE) return PARTS_OF(pdu->entity_state_update);
    return pdu->type == ORR_DIS_DETONATION ? PARTS_OF(pdu->detonation) : (Parts){0};
}

static void rewrite_all(const TypeRules *rules, OrrDisPdu *pdu) {
    if (pdu->type == ORR_DIS_FIRE) rewrite(rules, &pdu->fire.munition_type);
    if (pdu->type == ORR_DIS_DETONATION) rewrite(rules, &pdu->detonation.munition_type);
    if (pdu->type == ORR_DIS_ENTITY_STATE) {
        rewrite(rules, &pdu->entity_state.entity_type);
        rewrite(rules, &pdu->entity_state.alternative_type);
    }
    Parts parts = parts_of(pdu);
    for (size_t i = 0; parts.count && i < *parts.count; i++) {
        if (parts.items[i].kind == 1) rewrite(rules, &parts.items[i].attachment.part_type);
    }
}

bool gateway_rules_apply(const GatewayRules *rules, OrrGatewayWay way, OrrDisPdu *pdu) {
    if (rules->closed[way] || !orr_dis_filter_passes(&rules->filter, pdu)) return false;
    if (rules->entity_types.count && pdu->type == ORR_DIS_ENTITY_STATE &&
        !rule_for(&rules->entity_types, pdu->entity_state.entity_type))
        return false;
    if (rules->rewrites[way].count) rewrite_all(&rules->rewrites[way], pdu);
    return true;
}

/* Versions */

enum { LAST_OF_5 = ORR_DIS_RECEIVER, LAST_OF_6 = ORR_DIS_ENTITY_STATE_UPDATE };

/* Before version 7 a beam's status is padding, and one that has stopped has no power. */
static void clear_statuses(OrrDisEmission *emission, bool from_seven) {
    for (size_t i = 0; i < emission->system_count; i++) {
        OrrDisBeam *beams = (OrrDisBeam *)emission->systems[i].beams;
        for (size_t k = 0; k < emission->systems[i].beam_count; k++) {
            if (from_seven && beams[k].status & 1) beams[k].power = 0;
            beams[k].status = 0;
        }
    }
}

static void keep_old_layers(OrrDisIff *iff) {
    iff->designator = 0;
    iff->system_data = 0;
    iff->layer_flags &= 7;
    iff->layer_count = iff->layer_count && iff->layers->number == 2;
}

/* What one side of the step between 6 and 7 means, the other takes for padding. */
static void cross_seven(OrrDisPdu *pdu, bool from_seven) {
    pdu->status = 0;
    pdu->quirks &= (uint8_t)~ORR_DIS_OTHER_LAYOUT;
    Parts parts = parts_of(pdu);
    if (parts.count) *parts.count = rpr_keep_parts(parts.items, *parts.count, parts.items);
    if (pdu->type == ORR_DIS_EMISSION) clear_statuses(&pdu->emission, from_seven);
    if (pdu->type == ORR_DIS_IFF) keep_old_layers(&pdu->iff);
}

bool gateway_change_version(OrrDisPdu *pdu, uint8_t version) {
    if (!version || version == pdu->version) return true;
    bool too_new = pdu->type > (version == 5 ? LAST_OF_5 : LAST_OF_6) && version < 7;
    if (too_new && pdu->type <= ORR_DIS_LAST_TYPE && version < pdu->version) return false;
    if ((version >= 7) != (pdu->version >= 7)) cross_seven(pdu, pdu->version >= 7);
    pdu->version = version;
    return true;
}
