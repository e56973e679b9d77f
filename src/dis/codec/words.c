/* Names of types and codes, and identifiers as text. */
#include "base/array.h"
#include "base/fail.h"
#include "base/letters.h"
#include "base/phrase.h"
#include "base/suggest.h"
#include "dis/codec/wire.h"

#include <orrery/dis.h>

#include <stdio.h>
#include <stdlib.h>

#define NAME_IN(names, code) ((size_t)(code) < COUNT_OF(names) ? (names)[code] : NULL)

enum { MUNITION = 2, SUPPLY = 6, ASCII = 1, LAST_CODED_SET = 3 };

const char *orr_dis_type_name(int type) {
    return type > 0 && type <= ORR_DIS_LAST_TYPE ? dis_types[type].name : "Unknown";
}

static const char *next_letter(const char *text) { return text + strspn(text, " _-/"); }

static bool is_alike(const char *text, const char *name) {
    for (;; text++, name++) {
        text = next_letter(text);
        name = next_letter(name);
        if (!*name || fold_case(*text) != fold_case(*name)) return !*name && !*text;
    }
}

bool orr_dis_read_type(const char *text, uint8_t *type, OrrError *error) {
    char *end = NULL;
    unsigned long number = strtoul(text, &end, 10);
    *type = (uint8_t)number;
    if (is_digit(*text) && !*end) {
        return number <= UINT8_MAX ||
               FAIL_INPUT(error, (OrrPlace){0}, "no PDU has the type %.20s; use 0 to 255", text);
    }
    Suggestion suggestion = {.wanted = text};
    for (*type = 1; *type <= ORR_DIS_LAST_TYPE; ++*type) {
        const DisType *known = &dis_types[*type];
        if (is_alike(text, known->name) || is_alike(text, known->member)) return true;
        suggestion_offer(&suggestion, known->member);
    }
    return FAIL_INPUT(error, (OrrPlace){0}, "unknown PDU type %s; %s", phrase_quote(text).text,
                      suggestion_text(&suggestion));
}

#define FORCES(number) "friendly" number, "opposing" number, "neutral" number

const char *orr_dis_force_name(int force) {
    static const char *const names[] = {"other",      FORCES(""),   FORCES(" 2"), FORCES(" 3"),
                                        FORCES(" 4"), FORCES(" 5"), FORCES(" 6"), FORCES(" 7"),
                                        FORCES(" 8"), FORCES(" 9"), FORCES(" 10")};
    return NAME_IN(names, force);
}

const char *orr_dis_kind_name(int kind) {
    static const char *const names[] = {
        "other",  "platform", "munition",   "life form",        "environmental", "cultural feature",
        "supply", "radio",    "expendable", "sensor or emitter"};
    return NAME_IN(names, kind);
}

/* A munition's domain is what it is used against, and a supply's is its class. */
const char *orr_dis_domain_name(int kind, int domain) {
    static const char *const places[] = {"other", "land", "air", "surface", "subsurface", "space"};
    static const char *const targets[] = {"other",          "anti-air",
                                          "anti-armour",    "anti-guided-weapon",
                                          "anti-radar",     "anti-satellite",
                                          "anti-ship",      "anti-submarine",
                                          "anti-personnel", "battlefield support",
                                          "strategic",      "tactical"};
    if (kind == SUPPLY) return NULL;
    return kind == MUNITION ? NAME_IN(targets, domain) : NAME_IN(places, domain);
}

#define SIZES(what) "small " what, "medium " what, "large " what

const char *orr_dis_result_name(int result) {
    static const char *const names[] = {"other",
                                        "entity impact",
                                        "entity proximate detonation",
                                        "ground impact",
                                        "ground proximate detonation",
                                        "detonation",
                                        "dud",
                                        SIZES("high-explosive hit"),
                                        "armour-piercing hit",
                                        SIZES("dirt blast"),
                                        SIZES("water blast"),
                                        "air hit",
                                        SIZES("building hit"),
                                        "mine-clearing line charge",
                                        "environment object impact",
                                        "environment object proximate detonation",
                                        "water impact",
                                        "air burst",
                                        "kill with fragment type 1",
                                        "kill with fragment type 2",
                                        "kill with fragment type 3",
                                        "kill with fragment type 1 after fly-out failure",
                                        "kill with fragment type 2 after fly-out failure",
                                        "miss by fly-out failure",
                                        "miss by end-game failure",
                                        "miss by fly-out and end-game failure"};
    return NAME_IN(names, result);
}

OrrDisText orr_dis_id_text(OrrDisId id) {
    OrrDisText text;
    snprintf(text.text, sizeof text.text, "%d:%d:%d", id.site, id.application, id.entity);
    return text;
}

OrrDisText orr_dis_entity_type_text(OrrDisEntityType type) {
    OrrDisText text;
    snprintf(text.text, sizeof text.text, "%d:%d:%d:%d:%d:%d:%d", type.kind, type.domain,
             type.country, type.category, type.subcategory, type.specific, type.extra);
    return text;
}

enum { TYPE_PARTS = 7, COUNTRY = 2 };

bool orr_dis_read_pattern(const char *text, OrrDisPattern *pattern, OrrError *error) {
    unsigned long parts[TYPE_PARTS] = {0};
    unsigned given = 0;
    const char *at = text;
    for (int i = 0; i < TYPE_PARTS && (is_digit(*at) || *at == '*'); i++) {
        char *end = (char *)at + 1;
        if (*at != '*') parts[i] = strtoul(at, &end, 10);
        given |= (unsigned)(*at != '*') << i;
        if (parts[i] > (i == COUNTRY ? UINT16_MAX : UINT8_MAX)) break;
        *pattern = (OrrDisPattern){{(uint8_t)parts[0], (uint8_t)parts[1], (uint16_t)parts[2],
                                    (uint8_t)parts[3], (uint8_t)parts[4], (uint8_t)parts[5],
                                    (uint8_t)parts[6]},
                                   (uint8_t)given};
        if (!*end) return true;
        if (!strchr(":. ", *end)) break;
        at = end + 1;
    }
    return FAIL_INPUT(error, (OrrPlace){0},
                      "%s is not an entity type; write up to seven numbers, such as "
                      "1:1:225:1:1:3:0, each below 256 but for the country",
                      phrase_quote(text).text);
}

bool orr_dis_fits(OrrDisPattern pattern, OrrDisEntityType type) {
    OrrDisEntityType own = pattern.type;
    int differing = (own.kind != type.kind) | (own.domain != type.domain) << 1 |
                    (own.country != type.country) << 2 | (own.category != type.category) << 3 |
                    (own.subcategory != type.subcategory) << 4 |
                    (own.specific != type.specific) << 5 | (own.extra != type.extra) << 6;
    return !(differing & pattern.given);
}

OrrDisText orr_dis_marking_text(const OrrDisMarking *marking) {
    OrrDisText text = {0};
    bool coded = marking->character_set > ASCII && marking->character_set <= LAST_CODED_SET;
    for (size_t i = 0; i < sizeof marking->text && (coded || marking->text[i]); i++) {
        uint8_t byte = (uint8_t)marking->text[i];
        if (coded) {
            snprintf(text.text + 2 * i, 3, "%02x", byte);
        } else {
            text.text[i] = (char)(byte >= ' ' && byte <= '~' ? byte : '?');
        }
    }
    return text;
}

OrrDisMarking orr_dis_marking(const char *text) {
    OrrDisMarking marking = {.character_set = ASCII};
    memcpy(marking.text, text, strnlen(text, sizeof marking.text));
    return marking;
}
