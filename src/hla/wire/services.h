/* The services of HLA 4 as the Federate Protocol carries them: one table, in the .def files beside
 * this one. Reprinted with permission from IEEE 1516.1(TM)-2025.
 *
 * A request is a message with one field, whose number is the service's and whose field n is its
 * nth argument. Call n is answered in field n + 1, with the result as field 1 of that; or else
 * field 1 holds an exception: 1 its name, 2 the details. */
#ifndef HLA_WIRE_SERVICES_H
#define HLA_WIRE_SERVICES_H

#include "hla/wire/protobuf.h"

enum { HLA_CALL_COUNT = 178, HLA_CALLBACK_COUNT = 62 };

typedef enum HlaCall {
#define CALL(number, constant, ...) CALL_##constant = number,
#include "hla/wire/calls.def"
#undef CALL
} HlaCall;

typedef enum HlaCallback {
#define CALLBACK(number, constant, ...) CALLBACK_##constant = number,
#include "hla/wire/callbacks.def"
#undef CALLBACK
} HlaCallback;

typedef enum HlaException {
    HLA_OK,
#define EXCEPTION(constant, name) HLA_##constant,
#include "hla/wire/exceptions.def"
#undef EXCEPTION
    HLA_EXCEPTION_COUNT
} HlaException;

/* In the order of the protocol's ServiceGroup. */
typedef enum HlaGroup {
    HLA_GROUP_FEDERATION,
    HLA_GROUP_DECLARATION,
    HLA_GROUP_OBJECT,
    HLA_GROUP_OWNERSHIP,
    HLA_GROUP_TIME,
    HLA_GROUP_DISTRIBUTION,
    HLA_GROUP_SUPPORT,
    HLA_GROUP_COUNT
} HlaGroup;

/* What a caller must be; each includes those before it. */
typedef enum HlaNeeds {
    HLA_NEEDS_NOTHING,
    HLA_NEEDS_CONNECTED, /* else NotConnected */
    HLA_NEEDS_JOINED,    /* else FederateNotExecutionMember */
    HLA_NEEDS_ACTIVE,    /* else SaveInProgress or RestoreInProgress */
} HlaNeeds;

/* {a, b} is a message with those fields, numbered from 1, and [a] one that repeats field 1. */
typedef enum HlaType {
    HLA_TYPE_NONE,

    /* Varints */
    HLA_TYPE_BOOL,
    HLA_TYPE_UINT32,
    HLA_TYPE_ORDER,
    HLA_TYPE_RESIGN_ACTION,
    HLA_TYPE_SERVICE_GROUP,
    HLA_TYPE_SYNCHRONIZATION_FAILURE,
    HLA_TYPE_SAVE_FAILURE,
    HLA_TYPE_RESTORE_FAILURE,

    HLA_TYPE_DOUBLE,
    HLA_TYPE_BYTES,
    HLA_TYPE_STRING,
    HLA_TYPE_STRINGS, /* the argument's own field is repeated */

    /* {bytes} */
    HLA_TYPE_FEDERATE,
    HLA_TYPE_OBJECT_CLASS,
    HLA_TYPE_ATTRIBUTE,
    HLA_TYPE_INTERACTION_CLASS,
    HLA_TYPE_PARAMETER,
    HLA_TYPE_OBJECT,
    HLA_TYPE_DIMENSION,
    HLA_TYPE_REGION,
    HLA_TYPE_TRANSPORTATION,
    HLA_TYPE_RETRACTION,
    HLA_TYPE_TIME,
    HLA_TYPE_INTERVAL,

    /* [handle] */
    HLA_TYPE_FEDERATE_SET,
    HLA_TYPE_ATTRIBUTE_SET,
    HLA_TYPE_INTERACTION_CLASS_SET,
    HLA_TYPE_DIMENSION_SET,
    HLA_TYPE_REGION_SET,

    HLA_TYPE_ATTRIBUTE_VALUES,     /* [{attribute, bytes}] */
    HLA_TYPE_PARAMETER_VALUES,     /* [{parameter, bytes}] */
    HLA_TYPE_REGION_PAIRS,         /* [{attribute set, region set}] */
    HLA_TYPE_RANGE_BOUNDS,         /* {lower, upper} */
    HLA_TYPE_CONVEYED_REGION_SET,  /* [[{dimension, range bounds}]] */
    HLA_TYPE_RETRACTION_RETURN,    /* {is valid, retraction} */
    HLA_TYPE_TIME_QUERY_RETURN,    /* {is valid, time} */
    HLA_TYPE_JOIN_RESULT,          /* {federate, name of the time type} */
    HLA_TYPE_FOM_MODULE,           /* one of {{name, XML}, ZIP archive, URL} */
    HLA_TYPE_FOM_MODULE_SET,       /* [FOM module] */
    HLA_TYPE_CREDENTIALS,          /* {type, bytes} */
    HLA_TYPE_CONFIGURATION,        /* {name, address, additional settings} */
    HLA_TYPE_CONFIGURATION_RESULT, /* {configuration used, address used, result code, message} */
    HLA_TYPE_EXECUTION_SET,        /* [{name, name of the time type}] */
    HLA_TYPE_MEMBER_SET,           /* [{name, type}] */
    HLA_TYPE_SAVE_STATUS_SET,      /* [{federate, save status}] */
    HLA_TYPE_RESTORE_STATUS_SET,   /* [{federate before, federate after, restore status}] */
} HlaType;

typedef struct HlaArgument {
    const char *name;
    HlaType type;
} HlaArgument;

typedef struct HlaService {
    const char *name;
    HlaGroup group;
    HlaNeeds needs;
    HlaType result;
    const HlaArgument *arguments;   /* up to one without a name */
    const HlaException *exceptions; /* up to HLA_OK; NULL for a callback */
} HlaService;

/* Indexed by number, so the first of each is empty. */
extern const HlaService hla_calls[HLA_CALL_COUNT + 1];
extern const HlaService hla_callbacks[HLA_CALLBACK_COUNT + 1];
extern const char *const hla_exception_names[HLA_EXCEPTION_COUNT];

/* The protocol's enumerations */

typedef enum HlaOrder { HLA_RECEIVE_ORDER, HLA_TIMESTAMP_ORDER } HlaOrder;

typedef enum HlaResignAction {
    HLA_UNCONDITIONALLY_DIVEST_ATTRIBUTES,
    HLA_DELETE_OBJECTS,
    HLA_CANCEL_PENDING_OWNERSHIP_ACQUISITIONS,
    HLA_DELETE_OBJECTS_THEN_DIVEST,
    HLA_CANCEL_THEN_DELETE_THEN_DIVEST,
    HLA_NO_ACTION,
} HlaResignAction;

enum { HLA_LABEL_NOT_UNIQUE, HLA_SET_MEMBER_NOT_JOINED };

typedef enum HlaSaveFailure {
    HLA_RTI_UNABLE_TO_SAVE,
    HLA_FEDERATE_REPORTED_FAILURE_DURING_SAVE,
    HLA_FEDERATE_RESIGNED_DURING_SAVE,
    HLA_RTI_DETECTED_FAILURE_DURING_SAVE,
    HLA_SAVE_TIME_CANNOT_BE_HONORED,
    HLA_SAVE_ABORTED,
} HlaSaveFailure;

typedef enum HlaRestoreFailure {
    HLA_RTI_UNABLE_TO_RESTORE,
    HLA_FEDERATE_REPORTED_FAILURE_DURING_RESTORE,
    HLA_FEDERATE_RESIGNED_DURING_RESTORE,
    HLA_RTI_DETECTED_FAILURE_DURING_RESTORE,
    HLA_RESTORE_ABORTED,
} HlaRestoreFailure;

typedef enum HlaSaveStatus {
    HLA_NO_SAVE_IN_PROGRESS,
    HLA_FEDERATE_INSTRUCTED_TO_SAVE,
    HLA_FEDERATE_SAVING,
    HLA_FEDERATE_WAITING_FOR_FEDERATION_TO_SAVE,
} HlaSaveStatus;

typedef enum HlaRestoreStatus {
    HLA_NO_RESTORE_IN_PROGRESS,
    HLA_FEDERATE_RESTORE_REQUEST_PENDING,
    HLA_FEDERATE_WAITING_FOR_RESTORE_TO_BEGIN,
    HLA_FEDERATE_PREPARED_TO_RESTORE,
    HLA_FEDERATE_RESTORING,
    HLA_FEDERATE_WAITING_FOR_FEDERATION_TO_RESTORE,
} HlaRestoreStatus;

#endif
