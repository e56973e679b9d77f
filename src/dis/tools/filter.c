#include "base/fail.h"
#include "base/letters.h"
#include "base/phrase.h"
#include "dis/tools/fields.h"

#include <orrery/dis_tools.h>

#include <stdlib.h>

typedef struct Search {
    const OrrDisPdu *pdu;
    bool (*wanted)(void *user, OrrDisId id);
    void *user;
} Search;

static bool search_record(const Search *search, const DisLayout *layout, const void *record) {
    if (layout == &dis_layout_OrrDisId) {
        return search->wanted(search->user, *(const OrrDisId *)record);
    }
    if (layout == &dis_layout_OrrDisLiveId) {
        const OrrDisLiveId *id = record;
        return search->wanted(search->user, (OrrDisId){id->site, id->application, id->entity});
    }
    for (size_t i = 0; i < layout->field_count; i++) {
        const DisField *field = &layout->fields[i];
        const DisLayout *inner = field->layout;
        if (inner->kind != DIS_RECORD || !dis_is_present(field, search->pdu, record)) continue;
        DisItems items = dis_items(field, search->pdu, record);
        for (size_t k = 0; k < items.count; k++) {
            if (search_record(search, inner, items.first + k * inner->size)) return true;
        }
    }
    return false;
}

bool dis_find_id(const OrrDisPdu *pdu, bool (*wanted)(void *user, OrrDisId id), void *user) {
    const DisLayout *body = dis_bodies[pdu->type];
    return body && search_record(&(Search){pdu, wanted, user}, body, &pdu->entity_state);
}

static bool fits(uint16_t pattern, uint16_t number) {
    return pattern == ORR_DIS_ALL || pattern == number;
}

static bool is_listed(void *user, OrrDisId id) {
    const OrrDisFilter *filter = user;
    for (size_t i = 0; i < filter->entity_count; i++) {
        OrrDisId pattern = filter->entities[i];
        if (fits(pattern.site, id.site) && fits(pattern.application, id.application) &&
            fits(pattern.entity, id.entity)) {
            return true;
        }
    }
    return false;
}

bool orr_dis_filter_passes(const OrrDisFilter *filter, const OrrDisPdu *pdu) {
    return (!filter->by_exercise || filter->exercises[pdu->exercise]) &&
           (!filter->by_type || filter->types[pdu->type]) &&
           (!filter->entity_count || dis_find_id(pdu, is_listed, (void *)filter));
}

/* Returns what follows the number, or NULL. */
static const char *read_number(const char *text, unsigned long most, uint16_t *number) {
    char *end = NULL;
    unsigned long read = strtoul(text, &end, 10);
    *number = (uint16_t)read;
    return is_digit(*text) && read <= most ? end : NULL;
}

static bool add_exercise(OrrDisFilter *filter, const char *text, OrrError *error) {
    uint16_t exercise = 0;
    const char *end = read_number(text, UINT8_MAX, &exercise);
    if (!end || *end) {
        return FAIL_INPUT(error, (OrrPlace){0}, "%s is not an exercise; use a number up to 255",
                          phrase_quote(text).text);
    }
    filter->by_exercise = true;
    filter->exercises[exercise] = true;
    return true;
}

static bool add_type(OrrDisFilter *filter, const char *text, OrrError *error) {
    uint8_t type = 0;
    if (!orr_dis_read_type(text, &type, error)) return false;
    filter->by_type = true;
    filter->types[type] = true;
    return true;
}

static bool add_entity(OrrDisFilter *filter, const char *text, OrrError *error) {
    uint16_t parts[3] = {ORR_DIS_ALL, ORR_DIS_ALL, ORR_DIS_ALL};
    const char *at = text;
    for (int i = 0; i < 3; i++) {
        at = *at == '*' ? at + 1 : read_number(at, UINT16_MAX, &parts[i]);
        if (!at || *at++ != (i < 2 ? ':' : '\0')) {
            return FAIL_INPUT(error, (OrrPlace){0},
                              "%s is not an entity; write SITE:APPLICATION:ENTITY, each a number "
                              "or *, such as 1:3001:*",
                              phrase_quote(text).text);
        }
    }
    if (filter->entity_count == ORR_DIS_FILTER_ENTITIES) {
        return FAIL_INPUT(error, (OrrPlace){0}, "a filter holds %d entities; use * for more",
                          ORR_DIS_FILTER_ENTITIES);
    }
    filter->entities[filter->entity_count++] = (OrrDisId){parts[0], parts[1], parts[2]};
    return true;
}

static bool add_each(OrrDisFilter *filter, const char *list,
                     bool (*add)(OrrDisFilter *, const char *, OrrError *), OrrError *error) {
    while (list) {
        list = skip_spaces(list);
        size_t length = strcspn(list, ",");
        const char *next = list[length] ? list + length + 1 : NULL;
        while (length && list[length - 1] == ' ') length--;
        if (!add(filter, phrase_format("%.*s", (int)length, list).text, error)) return false;
        list = next;
    }
    return true;
}

bool orr_dis_filter_read(OrrDisFilter *filter, const char *exercises, const char *types,
                         const char *entities, OrrError *error) {
    *filter = (OrrDisFilter){0};
    return add_each(filter, exercises, add_exercise, error) &&
           add_each(filter, types, add_type, error) &&
           add_each(filter, entities, add_entity, error);
}
