/* The PDUs of simulation management, plain and reliable, and of information operations. */
#ifndef ORRERY_DIS_MANAGEMENT_H
#define ORRERY_DIS_MANAGEMENT_H

#include <orrery/dis_records.h>

typedef enum OrrDisStopReason {
    ORR_DIS_RECESS = 1,
    ORR_DIS_TERMINATION,
    ORR_DIS_SYSTEM_FAILURE,
    ORR_DIS_SECURITY_VIOLATION,
    ORR_DIS_ENTITY_RECONSTITUTION,
    ORR_DIS_STOP_FOR_RESET,
    ORR_DIS_STOP_FOR_RESTART,
    ORR_DIS_ABORT_TRAINING,
} OrrDisStopReason;

/* To create an entity, or to remove one. */
typedef struct OrrDisEntityRequest {
    OrrDisId origin;
    OrrDisId receiver;
    uint32_t request;
} OrrDisEntityRequest;

typedef struct OrrDisStartResume {
    OrrDisId origin;
    OrrDisId receiver;
    OrrDisClockTime real_time;
    OrrDisClockTime simulation_time;
    uint32_t request;
} OrrDisStartResume;

typedef struct OrrDisStopFreeze {
    OrrDisId origin;
    OrrDisId receiver;
    OrrDisClockTime real_time;
    uint8_t reason;
    uint8_t
        frozen_behaviour; /* bit 0: keep the clock running; 1: keep sending; 2: keep receiving */
    uint16_t padding;
    uint32_t request;
} OrrDisStopFreeze;

typedef struct OrrDisAcknowledge {
    OrrDisId origin;
    OrrDisId receiver;
    uint16_t flag;     /* 1 create, 2 remove, 3 start, 4 stop, 5 transfer of ownership */
    uint16_t response; /* 1 able to comply, 2 unable */
    uint32_t request;
} OrrDisAcknowledge;

typedef struct OrrDisActionRequest {
    OrrDisId origin;
    OrrDisId receiver;
    uint32_t request;
    uint32_t action;
    OrrDisDatums datums;
} OrrDisActionRequest;

typedef struct OrrDisActionResponse {
    OrrDisId origin;
    OrrDisId receiver;
    uint32_t request;
    uint32_t request_status;
    OrrDisDatums datums;
} OrrDisActionResponse;

typedef struct OrrDisDataQuery {
    OrrDisId origin;
    OrrDisId receiver;
    uint32_t request;
    uint32_t interval; /* as a timestamp; 0 asks once */
    OrrDisDatumIds ids;
} OrrDisDataQuery;

/* Also Set Data. */
typedef struct OrrDisData {
    OrrDisId origin;
    OrrDisId receiver;
    uint32_t request;
    uint32_t padding;
    OrrDisDatums datums;
} OrrDisData;

typedef struct OrrDisEventReport {
    OrrDisId origin;
    OrrDisId receiver;
    uint32_t event_type;
    uint32_t padding;
    OrrDisDatums datums;
} OrrDisEventReport;

typedef struct OrrDisComment {
    OrrDisId origin;
    OrrDisId receiver;
    OrrDisDatums datums;
} OrrDisComment;

/* The reliable forms, where they differ. A `reliability` of 0 asks for an answer, and 1 for none.
 */

typedef struct OrrDisEntityRequestR {
    OrrDisId origin;
    OrrDisId receiver;
    uint8_t reliability;
    uint8_t padding[3];
    uint32_t request;
} OrrDisEntityRequestR;

typedef struct OrrDisStartResumeR {
    OrrDisId origin;
    OrrDisId receiver;
    OrrDisClockTime real_time;
    OrrDisClockTime simulation_time;
    uint8_t reliability;
    uint8_t padding[3];
    uint32_t request;
} OrrDisStartResumeR;

typedef struct OrrDisStopFreezeR {
    OrrDisId origin;
    OrrDisId receiver;
    OrrDisClockTime real_time;
    uint8_t reason;
    uint8_t frozen_behaviour;
    uint8_t reliability;
    uint8_t padding;
    uint32_t request;
} OrrDisStopFreezeR;

typedef struct OrrDisActionRequestR {
    OrrDisId origin;
    OrrDisId receiver;
    uint8_t reliability;
    uint8_t padding[3];
    uint32_t request;
    uint32_t action;
    uint32_t padding_2 ORR_DIS_IF(new_layout);
    OrrDisDatums datums;
} OrrDisActionRequestR;

typedef struct OrrDisDataQueryR {
    OrrDisId origin;
    OrrDisId receiver;
    uint8_t reliability;
    uint8_t padding[3];
    uint32_t request;
    uint32_t interval;
    OrrDisDatumIds ids;
} OrrDisDataQueryR;

typedef struct OrrDisSetDataR {
    OrrDisId origin;
    OrrDisId receiver;
    uint8_t reliability;
    uint8_t padding[3];
    uint32_t request;
    OrrDisDatums datums;
} OrrDisSetDataR;

typedef struct OrrDisDataR {
    OrrDisId origin;
    OrrDisId receiver;
    uint32_t request;
    uint8_t reliability;
    uint8_t padding[3];
    OrrDisDatums datums;
} OrrDisDataR;

typedef struct OrrDisRecordR {
    OrrDisId origin;
    OrrDisId receiver;
    uint32_t request;
    uint8_t reliability;
    uint8_t padding;
    uint16_t event_type;
    uint32_t serial;
    uint32_t set_count;
    const OrrDisRecordSet *sets ORR_DIS_LIST(set_count);
} OrrDisRecordR;

typedef struct OrrDisSetRecordR {
    OrrDisId origin;
    OrrDisId receiver;
    uint32_t request;
    uint8_t reliability;
    uint8_t padding[7];
    uint32_t set_count;
    const OrrDisRecordSet *sets ORR_DIS_LIST(set_count);
} OrrDisSetRecordR;

typedef struct OrrDisRecordQueryR {
    OrrDisId origin;
    OrrDisId receiver;
    uint32_t request;
    uint8_t reliability;
    uint8_t padding;
    uint16_t event_type;
    uint32_t interval;
    uint32_t id_count;
    const uint32_t *ids ORR_DIS_LIST(id_count);
} OrrDisRecordQueryR;

/* Information operations */

typedef struct OrrDisIoAction {
    OrrDisId origin;
    OrrDisId receiver;
    uint32_t request;
    uint16_t warfare_type;
    uint16_t simulation_source;
    uint16_t action_type;
    uint16_t phase;
    uint32_t padding;
    OrrDisId attacker;
    OrrDisId target;
    uint16_t padding_2;
    uint16_t record_count;
    const OrrDisRecord *records ORR_DIS_LIST(record_count);
} OrrDisIoAction;

typedef struct OrrDisIoReport {
    OrrDisId origin;
    uint16_t simulation_source;
    uint8_t report_type;
    uint8_t padding;
    OrrDisId attacker;
    OrrDisId target;
    uint32_t padding_2;
    uint16_t record_count;
    const OrrDisRecord *records ORR_DIS_LIST(record_count);
} OrrDisIoReport;

#endif
