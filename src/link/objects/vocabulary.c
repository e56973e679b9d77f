#include "link/objects/vocabulary.h"

#include "base/fail.h"
#include "link/gateway/rpr.h"
#include "link/recorder/visitor.h"

#include <stdlib.h>

static const struct Use {
    RprClassId id;
    unsigned sharing;
} uses[] = {
    {RPR_WEAPON_FIRE, FOM_PUBLISH | FOM_SUBSCRIBE},
    {RPR_MUNITION_DETONATION, FOM_PUBLISH | FOM_SUBSCRIBE},
    {RPR_START_RESUME, FOM_SUBSCRIBE},
    {RPR_START_RESUME_R, FOM_SUBSCRIBE},
    {RPR_STOP_FREEZE, FOM_SUBSCRIBE},
    {RPR_STOP_FREEZE_R, FOM_SUBSCRIBE},
    {RPR_ACKNOWLEDGE, FOM_PUBLISH},
    {RPR_ACKNOWLEDGE_R, FOM_PUBLISH},
    {RPR_EMITTER_SYSTEM, FOM_PUBLISH},
    {RPR_RADAR_BEAM, FOM_PUBLISH},
};

static bool look_up(OrrHla *hla, const Fom *fom, RprClassId id, RprHandles *handles) {
    bool is_object = rpr_is_object_class(id);
    RprClassName name;
    rpr_class_name(id, name.text, sizeof name.text);
    rpr_lay_out(id, &handles->layout);
    for (size_t i = 0; i < handles->layout.count; i++) {
        const RprField *field = handles->layout.fields[i];
        const char *type = (is_object ? orr_fom_attribute_type
                                      : orr_fom_parameter_type)(fom, name.text, field->name);
        if (!type || strcmp(type, field->type) != 0 || field->form == RPR_PARTS) continue;
        if (!handles->class)
            handles->class =
                (is_object ? orr_hla_object_class : orr_hla_interaction_class)(hla, name.text);
        handles->members[i] =
            (is_object ? orr_hla_attribute : orr_hla_parameter)(hla, handles->class, field->name);
        if (!handles->members[i]) return false;
        handles->known |= field_bit(i);
    }
    return true;
}

bool publish_in_order(OrrHla *hla, OrrHlaHandle class, OrrHlaSet attributes) {
    OrrHlaHandle reliable = orr_hla_transportation(hla, "HLAreliable");
    return orr_hla_publish(hla, class, attributes) &&
           orr_hla_change_default_transportation(hla, class, attributes, reliable) &&
           orr_hla_change_default_order(hla, class, attributes, ORR_HLA_TIMESTAMP_ORDER);
}

static bool publish(OrrHla *hla, const RprHandles *handles) {
    OrrHlaHandle class = handles->class;
    if (!rpr_is_object_class(handles->layout.id))
        return orr_hla_publish_interaction(hla, class) &&
               orr_hla_change_interaction_order(hla, class, ORR_HLA_TIMESTAMP_ORDER) &&
               orr_hla_change_interaction_transportation(
                   hla, class, orr_hla_transportation(hla, "HLAreliable"));
    OrrHlaHandle all[RPR_MOST_FIELDS] = {
        orr_hla_attribute(hla, class, "HLAprivilegeToDeleteObject")};
    size_t count = 1;
    EACH_FIELD(i, handles->known) all[count++] = handles->members[i];
    return publish_in_order(hla, class, (OrrHlaSet){all, count});
}

static bool declare(OrrHla *hla, const Fom *fom, const struct Use *use, RprHandles *handles) {
    if (!look_up(hla, fom, use->id, handles)) return false;
    if (!handles->class) return true;
    return (!(use->sharing & FOM_PUBLISH) || publish(hla, handles)) &&
           (!(use->sharing & FOM_SUBSCRIBE) ||
            orr_hla_subscribe_interaction(hla, handles->class, NULL));
}

Vocabulary *vocabulary_declare(OrrHla *hla, const Fom *fom, OrrError *error) {
    Vocabulary *vocabulary = calloc(1, sizeof *vocabulary);
    bool declared = vocabulary || fail_memory(error);
    if (vocabulary) vocabulary->coder.objects = &vocabulary->nobody;
    for (size_t i = 0; vocabulary && declared && i < COUNT_OF(uses); i++)
        declared = declare(hla, fom, &uses[i], &vocabulary->classes[uses[i].id]) ||
                   visitor_fail(hla, error);
    if (declared) return vocabulary;
    free(vocabulary);
    return NULL;
}

const RprHandles *vocabulary_find(const Vocabulary *vocabulary, const OrrHlaCallback *callback) {
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        const RprHandles *handles = &vocabulary->classes[uses[i].id];
        if (uses[i].sharing & FOM_SUBSCRIBE && handles->class == callback->interaction_class)
            return handles;
    }
    return NULL;
}

void vocabulary_encode(Vocabulary *vocabulary, RprClassId id, const RprRecord *record,
                       RprValues *values) {
    const RprHandles *handles = &vocabulary->classes[id];
    rpr_encode(&vocabulary->coder, &handles->layout, handles->known, record, values);
}

Span vocabulary_name(Vocabulary *vocabulary, Span before, const char *name) {
    size_t size = before.size + strlen(name) + 1;
    uint8_t *at = rpr_coder_take(&vocabulary->coder, size, 1);
    if (!at) return (Span){0};
    if (before.size) memcpy(at, before.data, before.size);
    stpcpy((char *)at + before.size, name);
    return (Span){at, size};
}

OrrHlaValues vocabulary_list(const RprHandles *handles, const RprValues *values,
                             OrrHlaValue items[RPR_MOST_FIELDS]) {
    size_t count = 0;
    EACH_FIELD(i, values->present & handles->known) {
        items[count++] =
            (OrrHlaValue){handles->members[i], {values->items[i].data, values->items[i].size}};
    }
    return (OrrHlaValues){items, count};
}

bool vocabulary_decode(Vocabulary *vocabulary, const RprHandles *handles,
                       const OrrHlaCallback *callback, RprValues *values, OrrDisPdu *pdu) {
    *values = (RprValues){0};
    EACH_FIELD(i, handles->known) {
        OrrBytes bytes = orr_hla_value(callback->values, handles->members[i]);
        uint8_t form = handles->layout.fields[i]->form;
        values->items[i] = (Span){bytes.data, bytes.size};
        if (bytes.data && form != RPR_ENTITY_NAME && form != RPR_EVENT_NAME)
            values->present |= field_bit(i);
    }
    RprRecord record = {
        orr_dis_pdu(&(OrrDisSimulation){0}, rpr_classes[handles->layout.id].type, 0)};
    bool sound = rpr_decode(&vocabulary->coder, &handles->layout, values, &record);
    *pdu = record.pdu;
    return sound;
}
