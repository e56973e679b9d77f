/* The objects that describe the federation and each federate. */
#include "hla/rti/mom.h"

#include <math.h>
#include <stdlib.h>

typedef enum Content {
    HANDLE,
    NAME,
    TYPE,
    HOST,
    VERSION,
    MODULES,
    SWITCH,
    CONSTRAINED,
    REGULATING,
    ASYNCHRONOUS,
    PHASE,
    ADVANCING,
    TIME,
    LOOKAHEAD,
    GALT,
    LITS,
    HELD,
    QUEUED,
    TALLY,
    DELETABLE,
    SPENT,
    RESIGN_ACTION,
    REPORT_FILE,
    MEMBERS,
    MIM,
    MODEL,
    TIME_TYPE,
    SAVE_NAME,
    SAVE_TIME,
} Content;

typedef struct MomAttribute {
    const char *name; /* without "HLA" */
    Content content;
    unsigned changes; /* that have it sent */
    unsigned detail;
} MomAttribute;

#define SWITCH_ROW(name, which)                                                                    \
    { name, SWITCH, 1U << (which), which }

static const MomAttribute attributes[] = {
    {"federateHandle", HANDLE},
    {"federateName", NAME},
    {"federateType", TYPE},
    {"federateHost", HOST},
    {"RTIversion", VERSION},
    {"FOMmoduleDesignatorList", MODULES, ON_MODULES},
    {"timeConstrained", CONSTRAINED, ON_CONSTRAINT},
    {"timeRegulating", REGULATING, ON_REGULATION},
    {"asynchronousDelivery", ASYNCHRONOUS, ON_ASYNCHRONY},
    {"federateState", PHASE, ON_PHASE},
    {"timeManagerState", ADVANCING, ON_ADVANCE},
    {"logicalTime", TIME, ON_PERIOD},
    {"lookahead", LOOKAHEAD, ON_PERIOD},
    {"GALT", GALT, ON_PERIOD},
    {"LITS", LITS, ON_PERIOD},
    {"ROlength", HELD, ON_PERIOD},
    {"TSOlength", QUEUED, ON_PERIOD},
    {"reflectionsReceived", TALLY, ON_PERIOD, REFLECTIONS_RECEIVED},
    {"updatesSent", TALLY, ON_PERIOD, UPDATES_SENT},
    {"interactionsReceived", TALLY, ON_PERIOD, INTERACTIONS_RECEIVED},
    {"interactionsSent", TALLY, ON_PERIOD, INTERACTIONS_SENT},
    {"directedInteractionsReceived", TALLY, ON_PERIOD, DIRECTED_RECEIVED},
    {"directedInteractionsSent", TALLY, ON_PERIOD, DIRECTED_SENT},
    {"objectInstancesThatCanBeDeleted", DELETABLE, ON_PERIOD},
    {"objectInstancesUpdated", TALLY, ON_PERIOD, OBJECTS_UPDATED},
    {"objectInstancesReflected", TALLY, ON_PERIOD, OBJECTS_REFLECTED},
    {"objectInstancesDeleted", TALLY, ON_PERIOD, OBJECTS_DELETED},
    {"objectInstancesRemoved", TALLY, ON_PERIOD, OBJECTS_REMOVED},
    {"objectInstancesRegistered", TALLY, ON_PERIOD, OBJECTS_REGISTERED},
    {"objectInstancesDiscovered", TALLY, ON_PERIOD, OBJECTS_DISCOVERED},
    {"timeGrantedTime", SPENT, ON_PERIOD, false},
    {"timeAdvancingTime", SPENT, ON_PERIOD, true},
    SWITCH_ROW("conveyRegionDesignatorSets", FOM_CONVEY_REGION_DESIGNATOR_SETS),
    SWITCH_ROW("conveyProducingFederate", FOM_CONVEY_PRODUCING_FEDERATE),
    SWITCH_ROW("objectClassRelevanceAdvisory", FOM_OBJECT_CLASS_RELEVANCE_ADVISORY),
    SWITCH_ROW("attributeRelevanceAdvisory", FOM_ATTRIBUTE_RELEVANCE_ADVISORY),
    SWITCH_ROW("attributeScopeAdvisory", FOM_ATTRIBUTE_SCOPE_ADVISORY),
    SWITCH_ROW("interactionRelevanceAdvisory", FOM_INTERACTION_RELEVANCE_ADVISORY),
    SWITCH_ROW("serviceReporting", FOM_SERVICE_REPORTING),
    SWITCH_ROW("exceptionReporting", FOM_EXCEPTION_REPORTING),
    SWITCH_ROW("sendServiceReportsToFile", FOM_SEND_SERVICE_REPORTS_TO_FILE),
    {"automaticResignAction", RESIGN_ACTION, ON_RESIGN_ACTION},
    {"reportServiceFile", REPORT_FILE, ON_REPORT_FILE},

    {"federationName", NAME},
    {"federatesInFederation", MEMBERS, ON_MEMBERS},
    {"MIMdesignator", MIM},
    {"currentFDD", MODEL, ON_MODULES},
    {"timeImplementationName", TIME_TYPE},
    {"lastSaveName", SAVE_NAME, ON_LAST_SAVE, false},
    {"lastSaveTime", SAVE_TIME, ON_LAST_SAVE, false},
    {"nextSaveName", SAVE_NAME, ON_NEXT_SAVE, true},
    {"nextSaveTime", SAVE_TIME, ON_NEXT_SAVE, true},
    SWITCH_ROW("autoProvide", FOM_AUTO_PROVIDE),
    SWITCH_ROW("delaySubscriptionEvaluation", FOM_DELAY_SUBSCRIPTION_EVALUATION),
    SWITCH_ROW("advisoriesUseKnownClass", FOM_ADVISORIES_USE_KNOWN_CLASS),
    SWITCH_ROW("allowRelaxedDDM", FOM_ALLOW_RELAXED_DDM),
    SWITCH_ROW("nonRegulatedGrant", FOM_NON_REGULATED_GRANT),
};

static uint32_t class_describing(const Execution *execution, bool federate) {
    return fom_find_class(&execution->fom->objects,
                          federate ? "HLAmanager.HLAfederate" : "HLAmanager.HLAfederation");
}

/* The standard attributes come first in their classes. Those that a module adds are not the RTI's.
 */
void mom_fit(Execution *execution) {
    execution->manager = fom_find_class(&execution->fom->interactions, "HLAmanager");
    for (int federate = 0; federate < 2; federate++) {
        FomHandles members = attributes_of(execution, class_describing(execution, federate));
        for (size_t slot = 0; slot < members.count && slot < MAX_STANDARD_SLOTS; slot++) {
            const FomMember *member =
                &execution->fom->objects.members.items[members.items[slot] - 1];
            for (size_t row = 0; member->stated.standard && row < COUNT_OF(attributes); row++) {
                if (strcmp(member->name + strlen("HLA"), attributes[row].name) == 0)
                    execution->described[federate][slot] = &attributes[row];
            }
        }
    }
}

static Object *add_description(Execution *execution, uint32_t subject) {
    Object *object = object_add(execution, ++execution->last_object,
                                class_describing(execution, subject), (Span){0});
    object->subject = subject;
    for (size_t slot = 0; slot < object->slots.count && slot < MAX_STANDARD_SLOTS; slot++)
        object->slots.items[slot].by_rti = !slot || execution->described[subject != 0][slot];
    return object;
}

void mom_create(Execution *execution) {
    execution->description.object = add_description(execution, 0);
}

void mom_join(Federate *federate) {
    Execution *execution = federate->execution;
    Object *object = add_description(execution, federate->handle);
    federate->ledger.description.object = object;

    RtiRegion *region = regions_add(execution, ++execution->last_region, NULL, 1);
    region->dimensions[0] = fom_find_entry(&execution->fom->dimensions, "HLAfederate");
    region->ranges[0] = (Range){federate->handle, federate->handle + 1};
    for (uint32_t slot = 0; slot < object->slots.count; slot++)
        association_add(execution, object, region, slot);
    scope_refresh(execution, object, NULL);
    mom_federation_changed(execution, ON_MEMBERS);
}

void mom_leave(Federate *federate) {
    Ledger *ledger = &federate->ledger;
    send_removal(ledger->description.object, NULL, &(Message){0}, NULL);
    object_collect(federate->execution, ledger->description.object);
    vault_drop(ledger->counts.items);
    vault_drop(ledger->modules.items);
    mom_federation_changed(federate->execution, ON_MEMBERS);
}

static void note_changes(Execution *execution, Description *description, unsigned changes) {
    if (!description->object->knowers) return;
    description->changes |= changes;
    execution->has_news = true;
}

void mom_federate_changed(Federate *federate, unsigned changes) {
    note_changes(federate->execution, &federate->ledger.description, changes);
}

void mom_federation_changed(Execution *execution, unsigned changes) {
    note_changes(execution, &execution->description, changes);
}

void mom_ask(Execution *execution, const Object *object, uint32_t slot) {
    Federate *subject = federate_at(execution, object->subject);
    if (object->subject && !subject) return;
    (subject ? &subject->ledger.description : &execution->description)->asked |= 1ULL << slot;
    execution->has_news = true;
}

static void add_spent_time(Federate *federate) {
    Ledger *ledger = &federate->ledger;
    ledger->spent[federate->clock.advance != 0] += federate->execution->rti->now - ledger->since;
    ledger->since = federate->execution->rti->now;
}

void mom_note_time(Federate *federate) {
    add_spent_time(federate);
    mom_federate_changed(federate, ON_ADVANCE);
}

double mom_tick(Execution *execution) {
    double now = execution->rti->now;
    double next = INFINITY;
    EACH_OF(federate, &execution->federates) {
        Ledger *ledger = &federate->ledger;
        if (!ledger->period) continue;
        if (ledger->due <= now) {
            mom_federate_changed(federate, ON_PERIOD);
            ledger->due += ledger->period * (floor((now - ledger->due) / ledger->period) + 1);
        }
        next = fmin(next, ledger->due);
    }
    return next;
}

uint64_t mom_total(const Federate *federate, Tally tally, uint32_t class, uint32_t transportation) {
    const Lookup *counts = &federate->ledger.counts;
    if (class)
        return counts->used ? lookup_probe(counts, tally_key(tally, class, transportation))->count
                            : 0;
    uint64_t total = 0;
    EACH(entry, counts) total += entry->key >> TALLY_SHIFT == tally ? entry->count : 0;
    return total;
}

uint64_t mom_deletable(const Federate *federate, uint32_t class) {
    uint64_t count = 0;
    EACH_OF(object, &federate->execution->instances.items[class - 1]) {
        count += !object->deleted && object->slots.items[0].owner == federate;
    }
    return count;
}

const FomSource *mom_module(const Execution *execution, const Federate *federate, size_t place) {
    const Fom *fom = execution->fom;
    if (federate) {
        const Handles *modules = &federate->ledger.modules;
        return place < modules->count ? &fom->sources.items[modules->items[place]] : NULL;
    }
    place += execution->own_mim;
    return place < fom->sources.count ? &fom->sources.items[place] : NULL;
}

void mom_put_model(WireBuffer *value, const Fom *fom) {
    size_t size;
    char *text = fom ? fom_write(fom, FOM_2025, &size) : NULL;
    if (text)
        encoding_put_text(value, (Span){(uint8_t *)text, size});
    else
        value->failed = true;
    free(text);
}

static uint64_t number_of(Federate *federate, const MomAttribute *attribute) {
    const Clock *clock = &federate->clock;
    uint64_t total = 0;
    switch (attribute->content) {
    case CONSTRAINED:
        return clock->constrained;
    case REGULATING:
        return clock->regulating;
    case ASYNCHRONOUS:
        return clock->asynchronous;
    case PHASE:
        return 1 + 2 * federate->execution->phase;
    case ADVANCING:
        return clock->advance != 0;
    case HELD:
        return federate->inbox.held;
    case QUEUED:
        return federate->inbox.timed.count;
    case TALLY:
        return mom_total(federate, attribute->detail, 0, 0);
    case RESIGN_ACTION:
        return federate->automatic_resign;
    case DELETABLE:
        for (uint32_t class = 1; class <= federate->execution->instances.count; class ++)
            total += mom_deletable(federate, class);
        return total;
    case SPENT:
        add_spent_time(federate);
        total = (uint64_t)(1000 * federate->ledger.spent[attribute->detail]);
        federate->ledger.spent[attribute->detail] = 0;
        return total;
    default:
        return federate->switches[attribute->detail];
    }
}

static void put_of_federate(WireBuffer *value, Federate *federate, const MomAttribute *attribute) {
    char path[PATH_MAX];
    switch (attribute->content) {
    case HANDLE:
        encoding_put_handle(value, federate->handle);
        break;
    case NAME:
        encoding_put_text(value, blob_span(federate->name));
        break;
    case TYPE:
        encoding_put_text(value, blob_span(federate->type));
        break;
    case HOST:
        encoding_put_text(value, span_of_text(federate->session->host));
        break;
    case TIME:
        encoding_put_time(value, federate->clock.time);
        break;
    case LOOKAHEAD:
        encoding_put_time(value, federate->clock.regulating ? time_lookahead(federate) : NEVER);
        break;
    case GALT:
        encoding_put_time(value, advance_galt(federate));
        break;
    case LITS:
        encoding_put_time(value, advance_lits(federate));
        break;
    case REPORT_FILE:
        encoding_put_text(
            value,
            span_of_text(federate->ledger.file_bytes ? reporting_path(federate, false, path) : ""));
        break;
    default:
        encoding_put_number(value, number_of(federate, attribute));
    }
}

static void put_of_federation(WireBuffer *value, const Execution *execution,
                              const MomAttribute *attribute) {
    const SavePlan *plan = attribute->detail ? &execution->next_save : &execution->last_save;
    switch (attribute->content) {
    case NAME:
        encoding_put_text(value, blob_span(execution->name));
        break;
    case MEMBERS:
        encoding_put_number(value, execution->federates.count);
        EACH_OF(federate, &execution->federates) encoding_put_handle(value, federate->handle);
        break;
    case MIM:
        encoding_put_text(value, span_of_text(execution->own_mim
                                                  ? execution->fom->sources.items->designator
                                                  : "HLAstandardMIM"));
        break;
    case MODEL:
        mom_put_model(value, execution->fom);
        break;
    case TIME_TYPE:
        encoding_put_text(value, span_of_text(execution_time_name(execution)));
        break;
    case SAVE_NAME:
        encoding_put_text(value, blob_span(plan->label));
        break;
    case SAVE_TIME:
        encoding_put_time(value, plan->time);
        break;
    default:
        encoding_put_number(value, execution->switches[attribute->detail]);
    }
}

static void put_attribute(WireBuffer *value, const Execution *execution, Federate *federate,
                          const MomAttribute *attribute) {
    if (attribute->content == VERSION) {
        encoding_put_text(value, span_of_text("Orrery " ORRERY_VERSION));
    } else if (attribute->content == MODULES) {
        encoding_begin_list(value);
        const FomSource *source;
        for (size_t place = 0; (source = mom_module(execution, federate, place)); place++) {
            encoding_add_element(value);
            encoding_put_text(value, span_of_text(source->designator));
        }
    } else if (federate) {
        put_of_federate(value, federate, attribute);
    } else {
        put_of_federation(value, execution, attribute);
    }
}

static bool is_watched(const Object *object, size_t slot) {
    EACH(viewer, &object->viewers) {
        if (viewer->sights[slot].interest.level) return true;
    }
    return false;
}

static void send_description(Execution *execution, Federate *federate, Description *description) {
    Description due = *description;
    if (!due.changes && !due.asked) return;
    *description = (Description){due.object};
    Rti *rti = execution->rti;
    buffer_begin(&rti->report);
    for (size_t slot = 0; slot < MAX_STANDARD_SLOTS; slot++) {
        const MomAttribute *attribute = execution->described[federate != NULL][slot];
        if (!attribute || !(attribute->changes & due.changes || due.asked >> slot & 1)) continue;
        if (!is_watched(due.object, slot)) continue;
        put_attribute(buffer_begin(&rti->argument), execution, federate, attribute);
        mom_put_value(rti, attributes_of(execution, due.object->class).items[slot], &rti->argument);
    }
    send_own_update(execution, due.object, buffer_end(rti, &rti->report));
}

/* Nothing but the save or restore itself may reach a federate while one is under way. */
void mom_flush(Execution *execution) {
    while (execution->has_news && execution->phase == RUNNING) {
        execution->has_news = false;
        send_description(execution, NULL, &execution->description);
        EACH_OF(federate, &execution->federates) {
            send_description(execution, federate, &federate->ledger.description);
        }
        reporting_flush(execution);
    }
}
