/* The standard MIM: the names of both IEEE 1516.1-2010 and HLA 4, and where the two encode a value
 * differently, HLA 4's type. The tables leave out the "HLA" that every name starts with, except an
 * enumerator's. */
#include "hla/fom/builder.h"

#include <string.h>

typedef struct ClassRow {
    unsigned depth; /* a class lies under the last one that is less deep */
    const char *name;
    unsigned sharing;
    unsigned dimensions; /* how many of the federate and the service group */
    const char *members; /* NAME:TYPE ... */
} ClassRow;

typedef struct TypeRow {
    FomTypeKind kind;
    const char *name;
    const char *base;
    const char *parts; /* NAME:TYPE ... or NAME:VALUE ... */
    const char *size;
} TypeRow;

static const ClassRow object_classes[] = {
    {0, "objectRoot", 0, 0, "privilegeToDeleteObject:token"},
    {1, "manager", 0, 0},
    {2, "federate", FOM_PUBLISH, 1,
     "federateHandle:handle federateName:unicodeString federateType:unicodeString "
     "federateHost:unicodeString RTIversion:unicodeString "
     "FOMmoduleDesignatorList:moduleDesignatorList timeConstrained:boolean "
     "timeRegulating:boolean asynchronousDelivery:boolean federateState:federateState "
     "timeManagerState:timeState logicalTime:logicalTime lookahead:timeInterval "
     "GALT:logicalTime LITS:logicalTime ROlength:count TSOlength:count "
     "reflectionsReceived:count updatesSent:count interactionsReceived:count "
     "interactionsSent:count objectInstancesThatCanBeDeleted:count "
     "objectInstancesUpdated:count objectInstancesReflected:count "
     "objectInstancesDeleted:count objectInstancesRemoved:count "
     "objectInstancesRegistered:count objectInstancesDiscovered:count timeGrantedTime:msec "
     "timeAdvancingTime:msec conveyRegionDesignatorSets:switch "
     "conveyProducingFederate:switch objectClassRelevanceAdvisory:switch "
     "attributeRelevanceAdvisory:switch attributeScopeAdvisory:switch "
     "interactionRelevanceAdvisory:switch automaticResignAction:resignAction "
     "serviceReporting:switch exceptionReporting:switch sendServiceReportsToFile:switch "
     "reportServiceFile:unicodeString directedInteractionsReceived:count "
     "directedInteractionsSent:count"},
    {2, "federation", FOM_PUBLISH, 0,
     "federationName:unicodeString federatesInFederation:handleList RTIversion:unicodeString "
     "MIMdesignator:unicodeString FOMmoduleDesignatorList:moduleDesignatorList "
     "currentFDD:unicodeString timeImplementationName:unicodeString "
     "lastSaveName:unicodeString lastSaveTime:logicalTime nextSaveName:unicodeString "
     "nextSaveTime:logicalTime autoProvide:switch delaySubscriptionEvaluation:switch "
     "advisoriesUseKnownClass:switch allowRelaxedDDM:switch nonRegulatedGrant:switch"},
};

static const ClassRow interaction_classes[] = {
    {0, "interactionRoot", 0, 0},
    {1, "manager", 0, 0},
    {2, "federate", 0, 0, "federate:handle"},
    {3, "adjust", 0, 0},
    {4, "setTiming", FOM_SUBSCRIBE, 0, "reportPeriod:seconds"},
    {4, "modifyAttributeState", FOM_SUBSCRIBE, 0,
     "objectInstance:handle attribute:handle attributeState:ownership"},
    {4, "setServiceReporting", FOM_SUBSCRIBE, 0, "reportingState:boolean"},
    {4, "setExceptionReporting", FOM_SUBSCRIBE, 0, "reportingState:boolean"},
    {4, "setSwitches", FOM_SUBSCRIBE, 0,
     "conveyRegionDesignatorSets:switch conveyProducingFederate:switch "
     "objectClassRelevanceAdvisory:switch attributeRelevanceAdvisory:switch "
     "attributeScopeAdvisory:switch interactionRelevanceAdvisory:switch "
     "automaticResignAction:resignAction serviceReporting:switch exceptionReporting:switch "
     "sendServiceReportsToFile:switch"},
    {3, "request", 0, 0},
    {4, "requestPublications", FOM_SUBSCRIBE, 0},
    {4, "requestSubscriptions", FOM_SUBSCRIBE, 0},
    {4, "requestObjectInstancesThatCanBeDeleted", FOM_SUBSCRIBE, 0},
    {4, "requestObjectInstancesUpdated", FOM_SUBSCRIBE, 0},
    {4, "requestObjectInstancesReflected", FOM_SUBSCRIBE, 0},
    {4, "requestUpdatesSent", FOM_SUBSCRIBE, 0},
    {4, "requestInteractionsSent", FOM_SUBSCRIBE, 0},
    {4, "requestReflectionsReceived", FOM_SUBSCRIBE, 0},
    {4, "requestInteractionsReceived", FOM_SUBSCRIBE, 0},
    {4, "requestObjectInstanceInformation", FOM_SUBSCRIBE, 0, "objectInstance:handle"},
    {4, "requestFOMmoduleData", FOM_SUBSCRIBE, 0, "FOMmoduleIndicator:index"},
    {4, "requestDirectedInteractionsSent", FOM_SUBSCRIBE, 0},
    {4, "requestDirectedInteractionsReceived", FOM_SUBSCRIBE, 0},
    {3, "report", 0, 0},
    {4, "reportObjectClassPublication", FOM_PUBLISH, 1,
     "numberOfClasses:count objectClass:handle attributeList:handleList"},
    {4, "reportInteractionPublication", FOM_PUBLISH, 1, "interactionClassList:handleList"},
    {4, "reportObjectClassSubscription", FOM_PUBLISH, 1,
     "numberOfClasses:count objectClass:handle active:boolean maxUpdateRate:updateRateName "
     "attributeList:handleList"},
    {4, "reportInteractionSubscription", FOM_PUBLISH, 1, "interactionClassList:interactionSubList"},
    {4, "reportObjectInstancesThatCanBeDeleted", FOM_PUBLISH, 1,
     "objectInstanceCounts:objectClassBasedCounts"},
    {4, "reportObjectInstancesUpdated", FOM_PUBLISH, 1,
     "objectInstanceCounts:objectClassBasedCounts"},
    {4, "reportObjectInstancesReflected", FOM_PUBLISH, 1,
     "objectInstanceCounts:objectClassBasedCounts"},
    {4, "reportUpdatesSent", FOM_PUBLISH, 1,
     "transportation:transportationTypeHandle updateCounts:objectClassBasedCounts"},
    {4, "reportReflectionsReceived", FOM_PUBLISH, 1,
     "transportation:transportationTypeHandle reflectCounts:objectClassBasedCounts"},
    {4, "reportInteractionsSent", FOM_PUBLISH, 1,
     "transportation:transportationTypeHandle interactionCounts:interactionCounts"},
    {4, "reportInteractionsReceived", FOM_PUBLISH, 1,
     "transportation:transportationTypeHandle interactionCounts:interactionCounts"},
    {4, "reportObjectInstanceInformation", FOM_PUBLISH, 1,
     "objectInstance:handle ownedInstanceAttributeList:handleList registeredClass:handle "
     "knownClass:handle"},
    {4, "reportException", FOM_PUBLISH, 1, "service:unicodeString exception:unicodeString"},
    {4, "reportServiceInvocation", FOM_PUBLISH, 2,
     "service:unicodeString successIndicator:boolean suppliedArguments:argumentList "
     "returnedArguments:argumentList exception:unicodeString serialNumber:count "
     "serviceType:serviceTypeEnum returnedArgument:argument"},
    {4, "reportMOMexception", FOM_PUBLISH, 1,
     "service:unicodeString exception:unicodeString parameterError:boolean"},
    {4, "reportFederateLost", FOM_PUBLISH, 1,
     "federateName:unicodeString timeStamp:logicalTime faultDescription:unicodeString"},
    {4, "reportFOMmoduleData", FOM_PUBLISH, 1,
     "FOMmoduleIndicator:index FOMmoduleData:unicodeString"},
    {4, "reportDirectedInteractionsSent", FOM_PUBLISH, 1,
     "transportation:transportationTypeHandle interactionCounts:interactionCounts"},
    {4, "reportDirectedInteractionsReceived", FOM_PUBLISH, 1,
     "transportation:transportationTypeHandle interactionCounts:interactionCounts"},
    {4, "reportDirectedInteractionPublication", FOM_PUBLISH, 1,
     "numberOfClasses:count objectClass:handle interactionClassList:handleList"},
    {4, "reportDirectedInteractionSubscription", FOM_PUBLISH, 1,
     "numberOfClasses:count objectClass:handle interactionClassList:handleList "
     "universal:boolean"},
    {3, "service", 0, 0},
    {4, "resignFederationExecution", FOM_SUBSCRIBE, 0, "resignAction:resignAction"},
    {4, "synchronizationPointAchieved", FOM_SUBSCRIBE, 0, "label:unicodeString"},
    {4, "federateSaveBegun", FOM_SUBSCRIBE, 0},
    {4, "federateSaveComplete", FOM_SUBSCRIBE, 0, "successIndicator:boolean"},
    {4, "federateRestoreComplete", FOM_SUBSCRIBE, 0, "successIndicator:boolean"},
    {4, "publishObjectClassAttributes", FOM_SUBSCRIBE, 0,
     "objectClass:handle attributeList:handleList"},
    {4, "unpublishObjectClassAttributes", FOM_SUBSCRIBE, 0,
     "objectClass:handle attributeList:handleList"},
    {4, "publishInteractionClass", FOM_SUBSCRIBE, 0, "interactionClass:handle"},
    {4, "unpublishInteractionClass", FOM_SUBSCRIBE, 0, "interactionClass:handle"},
    {4, "subscribeObjectClassAttributes", FOM_SUBSCRIBE, 0,
     "objectClass:handle attributeList:handleList active:boolean"},
    {4, "unsubscribeObjectClassAttributes", FOM_SUBSCRIBE, 0,
     "objectClass:handle attributeList:handleList"},
    {4, "subscribeInteractionClass", FOM_SUBSCRIBE, 0, "interactionClass:handle active:boolean"},
    {4, "unsubscribeInteractionClass", FOM_SUBSCRIBE, 0, "interactionClass:handle"},
    {4, "deleteObjectInstance", FOM_SUBSCRIBE, 0,
     "objectInstance:handle tag:opaqueData timeStamp:logicalTime"},
    {4, "localDeleteObjectInstance", FOM_SUBSCRIBE, 0, "objectInstance:handle"},
    {4, "requestAttributeTransportationTypeChange", FOM_SUBSCRIBE, 0,
     "objectInstance:handle attributeList:handleList transportation:transportationTypeHandle"},
    {4, "requestInteractionTransportationTypeChange", FOM_SUBSCRIBE, 0,
     "interactionClass:handle transportation:transportationTypeHandle"},
    {4, "unconditionalAttributeOwnershipDivestiture", FOM_SUBSCRIBE, 0,
     "objectInstance:handle attributeList:handleList"},
    {4, "enableTimeRegulation", FOM_SUBSCRIBE, 0, "lookahead:timeInterval"},
    {4, "disableTimeRegulation", FOM_SUBSCRIBE, 0},
    {4, "enableTimeConstrained", FOM_SUBSCRIBE, 0},
    {4, "disableTimeConstrained", FOM_SUBSCRIBE, 0},
    {4, "timeAdvanceRequest", FOM_SUBSCRIBE, 0, "timeStamp:logicalTime"},
    {4, "timeAdvanceRequestAvailable", FOM_SUBSCRIBE, 0, "timeStamp:logicalTime"},
    {4, "nextMessageRequest", FOM_SUBSCRIBE, 0, "timeStamp:logicalTime"},
    {4, "nextMessageRequestAvailable", FOM_SUBSCRIBE, 0, "timeStamp:logicalTime"},
    {4, "flushQueueRequest", FOM_SUBSCRIBE, 0, "timeStamp:logicalTime"},
    {4, "enableAsynchronousDelivery", FOM_SUBSCRIBE, 0},
    {4, "disableAsynchronousDelivery", FOM_SUBSCRIBE, 0},
    {4, "modifyLookahead", FOM_SUBSCRIBE, 0, "lookahead:timeInterval"},
    {4, "changeAttributeOrderType", FOM_SUBSCRIBE, 0,
     "objectInstance:handle attributeList:handleList sendOrder:orderType"},
    {4, "changeInteractionOrderType", FOM_SUBSCRIBE, 0,
     "interactionClass:handle sendOrder:orderType"},
    {4, "publishObjectClassDirectedInteractions", FOM_SUBSCRIBE, 0,
     "objectClass:handle interactionClassList:handleList"},
    {4, "unpublishObjectClassDirectedInteractions", FOM_SUBSCRIBE, 0,
     "objectClass:handle interactionClassList:handleList"},
    {4, "subscribeObjectClassDirectedInteractions", FOM_SUBSCRIBE, 0,
     "objectClass:handle interactionClassList:handleList universal:boolean"},
    {4, "unsubscribeObjectClassDirectedInteractions", FOM_SUBSCRIBE, 0,
     "objectClass:handle interactionClassList:handleList"},
    {2, "federation", 0, 0},
    {3, "adjust", 0, 0},
    {4, "setSwitches", FOM_SUBSCRIBE, 0, "autoProvide:switch"},
    {3, "request", 0, 0},
    {4, "requestSynchronizationPoints", FOM_SUBSCRIBE, 0},
    {4, "requestSynchronizationPointStatus", FOM_SUBSCRIBE, 0, "syncPointName:unicodeString"},
    {4, "requestFOMmoduleData", FOM_SUBSCRIBE, 0, "FOMmoduleIndicator:index"},
    {4, "requestMIMdata", FOM_SUBSCRIBE, 0},
    {3, "report", 0, 0},
    {4, "reportSynchronizationPoints", FOM_PUBLISH, 0, "syncPoints:synchPointList"},
    {4, "reportSynchronizationPointStatus", FOM_PUBLISH, 0,
     "syncPointName:unicodeString syncPointFederates:synchPointFederateList"},
    {4, "reportFOMmoduleData", FOM_PUBLISH, 0,
     "FOMmoduleIndicator:index FOMmoduleData:unicodeString"},
    {4, "reportMIMdata", FOM_PUBLISH, 0, "MIMdata:unicodeString"},
};

static const TypeRow types[] = {
    {FOM_BASIC, "integer16BE", .size = "16"},
    {FOM_BASIC, "unsignedInteger16BE", .size = "16"},
    {FOM_BASIC, "integer32BE", .size = "32"},
    {FOM_BASIC, "unsignedInteger32BE", .size = "32"},
    {FOM_BASIC, "integer64BE", .size = "64"},
    {FOM_BASIC, "unsignedInteger64BE", .size = "64"},
    {FOM_BASIC, "float32BE", .size = "32"},
    {FOM_BASIC, "float64BE", .size = "64"},
    {FOM_BASIC, "octetPairBE", .size = "16"},
    {FOM_BASIC, "integer16LE", .size = "16"},
    {FOM_BASIC, "unsignedInteger16LE", .size = "16"},
    {FOM_BASIC, "integer32LE", .size = "32"},
    {FOM_BASIC, "unsignedInteger32LE", .size = "32"},
    {FOM_BASIC, "integer64LE", .size = "64"},
    {FOM_BASIC, "unsignedInteger64LE", .size = "64"},
    {FOM_BASIC, "float32LE", .size = "32"},
    {FOM_BASIC, "float64LE", .size = "64"},
    {FOM_BASIC, "octetPairLE", .size = "16"},
    {FOM_BASIC, "octet", .size = "8"},
    {FOM_BASIC, "unsignedInteger8", .size = "8"},
    {FOM_SIMPLE, "ASCIIchar", "octet"},
    {FOM_SIMPLE, "unicodeChar", "octetPairBE"},
    {FOM_SIMPLE, "byte", "octet"},
    {FOM_SIMPLE, "count", "integer32BE"},
    {FOM_SIMPLE, "seconds", "integer32BE"},
    {FOM_SIMPLE, "msec", "integer32BE"},
    {FOM_SIMPLE, "normalizedFederateHandle", "integer64BE"},
    {FOM_SIMPLE, "normalizedObjectClassHandle", "integer64BE"},
    {FOM_SIMPLE, "normalizedInteractionClassHandle", "integer64BE"},
    {FOM_SIMPLE, "normalizedObjectInstanceHandle", "integer64BE"},
    {FOM_REFERENCE, "federateReference", "federateHandle"},
    {FOM_REFERENCE, "objectInstanceReference", "objectInstanceHandle"},
    {FOM_SIMPLE, "index", "integer32BE"},
    {FOM_SIMPLE, "integer64Time", "integer64BE"},
    {FOM_SIMPLE, "float64Time", "float64BE"},
    {FOM_ENUMERATED, "boolean", "integer32BE", "HLAfalse:0 HLAtrue:1"},
    {FOM_ENUMERATED, "federateState", "integer32BE",
     "ActiveFederate:1 FederateSaveInProgress:3 FederateRestoreInProgress:5"},
    {FOM_ENUMERATED, "timeState", "integer32BE", "TimeGranted:0 TimeAdvancing:1"},
    {FOM_ENUMERATED, "ownership", "integer32BE", "Unowned:0 Owned:1"},
    {FOM_ENUMERATED, "resignAction", "integer32BE",
     "DivestOwnership:0 DeleteObjectInstances:1 CancelPendingAcquisitions:2 "
     "DeleteObjectInstancesThenDivestOwnership:3 "
     "CancelPendingAcquisitionsThenDeleteObjectInstancesThenDivestOwnership:4 NoAction:5"},
    {FOM_ENUMERATED, "orderType", "integer32BE", "Receive:1 TimeStamp:2"},
    {FOM_ENUMERATED, "switch", "integer32BE", "Enabled:1 Disabled:0"},
    {FOM_ENUMERATED, "synchPointStatus", "integer32BE",
     "NoActivity:0 AttemptingToRegisterSynchPoint:1 MovingToSynchPoint:2 "
     "WaitingForRestOfFederation:3"},
    {FOM_ENUMERATED, "syncPointStatus", "integer32BE",
     "NoActivity:0 AttemptingToRegisterSyncPoint:1 MovingToSyncPoint:2 "
     "WaitingForRestOfFederation:3"},
    {FOM_ENUMERATED, "normalizedServiceGroup", "integer32BE",
     "FederationManagement:0 DeclarationManagement:1 ObjectManagement:2 "
     "OwnershipManagement:3 TimeManagement:4 DataDistributionManagement:5 SupportServices:6"},
    {FOM_SIMPLE, "serviceTypeEnum", "integer16BE"},
    {FOM_SIMPLE, "argumentType", "integer32BE"},
    {FOM_ARRAY, "ASCIIstring", "ASCIIchar"},
    {FOM_ARRAY, "unicodeString", "unicodeChar"},
    {FOM_ARRAY, "opaqueData", "byte"},
    {FOM_ARRAY, "token", "byte", .size = "0"},
    {FOM_ARRAY, "handle", "byte"},
    {FOM_ARRAY, "federateHandle", "byte"},
    {FOM_ARRAY, "objectClassHandle", "byte"},
    {FOM_ARRAY, "attributeHandle", "byte"},
    {FOM_ARRAY, "objectInstanceHandle", "byte"},
    {FOM_ARRAY, "interactionClassHandle", "byte"},
    {FOM_ARRAY, "parameterHandle", "byte"},
    {FOM_ARRAY, "dimensionHandle", "byte"},
    {FOM_ARRAY, "transportationTypeHandle", "byte"},
    {FOM_ARRAY, "regionHandle", "byte"},
    {FOM_ARRAY, "messageRetractionHandle", "byte"},
    {FOM_ARRAY, "transportationName", "unicodeChar"},
    {FOM_ARRAY, "updateRateName", "unicodeChar"},
    {FOM_ARRAY, "logicalTime", "byte"},
    {FOM_ARRAY, "timeInterval", "byte"},
    {FOM_ARRAY, "handleList", "handle"},
    {FOM_ARRAY, "federateHandleList", "federateHandle"},
    {FOM_ARRAY, "federateReferenceList", "federateReference"},
    {FOM_ARRAY, "attributeHandleList", "attributeHandle"},
    {FOM_ARRAY, "interactionClassHandleList", "interactionClassHandle"},
    {FOM_ARRAY, "syncPointFederateList", "syncPointFederate"},
    {FOM_ARRAY, "syncPointList", "unicodeString"},
    {FOM_ARRAY, "interactionSubList", "interactionSubscription"},
    {FOM_ARRAY, "argumentList", "argument"},
    {FOM_ARRAY, "objectClassBasedCounts", "objectClassBasedCount"},
    {FOM_ARRAY, "interactionCounts", "interactionCount"},
    {FOM_ARRAY, "synchPointList", "unicodeString"},
    {FOM_ARRAY, "synchPointFederateList", "synchPointFederate"},
    {FOM_ARRAY, "moduleDesignatorList", "unicodeString"},
    {FOM_FIXED_RECORD, "interactionSubscription", NULL, "interactionClass:handle active:boolean"},
    {FOM_FIXED_RECORD, "argument", NULL,
     "argumentType:argumentType argumentName:unicodeString argumentValue:unicodeString"},
    {FOM_FIXED_RECORD, "objectClassBasedCount", NULL, "objectClass:handle count:count"},
    {FOM_FIXED_RECORD, "interactionCount", NULL, "interactionClass:handle interactionCount:count"},
    {FOM_FIXED_RECORD, "syncPointFederate", NULL,
     "federate:federateReference federateSyncStatus:syncPointStatus"},
    {FOM_FIXED_RECORD, "synchPointFederate", NULL,
     "federate:handle federateSynchStatus:synchPointStatus"},
};

enum { MAX_DEPTH = 5, MAX_PARTS = 8, SERVICE_GROUPS = 7 };

static const FomStated standard = {.place = {"HLAstandardMIM"}, .standard = true};

typedef struct Maker {
    FomBuilder builder;
    Region scratch;
} Maker;

static const char *word(Maker *maker, const char *prefix, const char *text, size_t length) {
    char *joined = region_allocate(&maker->scratch, strlen(prefix) + length + 1);
    if (!fom_builder_had_memory(&maker->builder, joined)) return "";
    memcpy(stpcpy(joined, prefix), text, length);
    return joined;
}

static const char *full_name(Maker *maker, const char *name) {
    return name ? word(maker, "HLA", name, strlen(name)) : NULL;
}

/* Reads the next NAME:SECOND of a list; false at its end. */
static bool next_pair(Maker *maker, const char **list, const char *prefix, const char *pair[2]) {
    if (!*list || !**list) return false;
    for (int i = 0; i < 2; i++) {
        size_t length = strcspn(*list, ": ");
        pair[i] = word(maker, prefix, *list, length);
        *list += length + ((*list)[length] != 0);
    }
    return true;
}

static void add_classes(Maker *maker, FomTree *tree, const ClassRow *rows, size_t count) {
    const char *dimensions[] = {"HLAfederate", "HLAserviceGroup"};
    uint32_t above[MAX_DEPTH + 1] = {0};
    for (const ClassRow *row = rows; row < rows + count; row++) {
        FomStated stated = standard;
        stated.transportation = "HLAreliable";
        stated.order = fom_orders[row->depth ? FOM_RECEIVE : FOM_TIMESTAMP];
        stated.sharing = row->sharing;
        stated.dimensions = (FomNames){dimensions, row->dimensions};
        uint32_t handle = fom_add_class(&maker->builder, tree, above[row->depth],
                                        full_name(maker, row->name), &stated);
        above[row->depth + 1] = handle;
        const char *pair[2];
        for (const char *list = row->members; next_pair(maker, &list, "HLA", pair);) {
            FomMember member = {
                .name = pair[0], .type = pair[1], .owner = handle, .stated = stated};
            fom_add_member(&maker->builder, tree, &member);
        }
    }
}

static void add_type(Maker *maker, const TypeRow *row) {
    FomPart parts[MAX_PARTS];
    FomType type = {.name = full_name(maker, row->name),
                    .kind = row->kind,
                    .base = full_name(maker, row->base),
                    .size = row->size,
                    .parts = parts,
                    .stated = standard};
    if (row->kind == FOM_BASIC) type.endian = strstr(row->name, "LE") ? "Little" : "Big";
    if (row->kind == FOM_FIXED_RECORD) type.encoding = "HLAfixedRecord";
    if (row->kind == FOM_ARRAY) {
        type.encoding = row->size ? "HLAfixedArray" : "HLAvariableArray";
        type.size = row->size ? row->size : "Dynamic";
    }
    bool is_record = row->kind == FOM_FIXED_RECORD;
    const char *pair[2];
    for (const char *list = row->parts; next_pair(maker, &list, is_record ? "HLA" : "", pair);) {
        parts[type.part_count++] = is_record ? (FomPart){.name = pair[0], .type = pair[1]}
                                             : (FomPart){.name = pair[0], .values = pair[1]};
    }
    fom_add_type(&maker->builder, &type);
}

static void add_entry(Maker *maker, FomTable *table, const char *name, double value) {
    fom_add_entry(&maker->builder, table,
                  &(FomEntry){.name = name, .value = value, .stated = standard});
}

Fom *fom_create(OrrError *error) {
    Maker maker = {.builder = fom_builder_start(error)};
    Fom *fom = maker.builder.fom;
    if (!fom) return NULL;
    add_classes(&maker, &fom->objects, object_classes, COUNT_OF(object_classes));
    add_classes(&maker, &fom->interactions, interaction_classes, COUNT_OF(interaction_classes));
    for (size_t i = 0; i < COUNT_OF(types); i++) add_type(&maker, &types[i]);
    add_entry(&maker, &fom->dimensions, "HLAfederate", UINT32_MAX);
    add_entry(&maker, &fom->dimensions, "HLAserviceGroup", SERVICE_GROUPS);
    add_entry(&maker, &fom->dimensions, "HLAobjectClass", UINT32_MAX);
    add_entry(&maker, &fom->dimensions, "HLAinteractionClass", UINT32_MAX);
    add_entry(&maker, &fom->dimensions, "HLAobjectInstance", UINT32_MAX);
    add_entry(&maker, &fom->transportations, "HLAreliable", 1);
    add_entry(&maker, &fom->transportations, "HLAbestEffort", 0);
    fom_link(&maker.builder);
    region_free(&maker.scratch);
    return fom_builder_end(&maker.builder);
}
