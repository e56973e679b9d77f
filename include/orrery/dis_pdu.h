/* DIS PDUs of versions 5, 6 and 7, to and from bytes. dis_records.h tells how to read layouts. */
#ifndef ORRERY_DIS_PDU_H
#define ORRERY_DIS_PDU_H

#include <orrery/dis_emissions.h>
#include <orrery/dis_entities.h>
#include <orrery/dis_environment.h>
#include <orrery/dis_live.h>
#include <orrery/dis_management.h>

typedef enum OrrDisType {
    ORR_DIS_ENTITY_STATE = 1,
    ORR_DIS_FIRE = 2,
    ORR_DIS_DETONATION = 3,
    ORR_DIS_COLLISION = 4,
    ORR_DIS_SERVICE_REQUEST = 5,
    ORR_DIS_RESUPPLY_OFFER = 6,
    ORR_DIS_RESUPPLY_RECEIVED = 7,
    ORR_DIS_RESUPPLY_CANCEL = 8,
    ORR_DIS_REPAIR_COMPLETE = 9,
    ORR_DIS_REPAIR_RESPONSE = 10,
    ORR_DIS_CREATE_ENTITY = 11,
    ORR_DIS_REMOVE_ENTITY = 12,
    ORR_DIS_START_RESUME = 13,
    ORR_DIS_STOP_FREEZE = 14,
    ORR_DIS_ACKNOWLEDGE = 15,
    ORR_DIS_ACTION_REQUEST = 16,
    ORR_DIS_ACTION_RESPONSE = 17,
    ORR_DIS_DATA_QUERY = 18,
    ORR_DIS_SET_DATA = 19,
    ORR_DIS_DATA = 20,
    ORR_DIS_EVENT_REPORT = 21,
    ORR_DIS_COMMENT = 22,
    ORR_DIS_EMISSION = 23,
    ORR_DIS_DESIGNATOR = 24,
    ORR_DIS_TRANSMITTER = 25,
    ORR_DIS_SIGNAL = 26,
    ORR_DIS_RECEIVER = 27,
    ORR_DIS_IFF = 28,
    ORR_DIS_UNDERWATER_ACOUSTIC = 29,
    ORR_DIS_SUPPLEMENTAL_EMISSION = 30,
    ORR_DIS_INTERCOM_SIGNAL = 31,
    ORR_DIS_INTERCOM_CONTROL = 32,
    ORR_DIS_AGGREGATE_STATE = 33,
    ORR_DIS_IS_GROUP_OF = 34,
    ORR_DIS_TRANSFER_OWNERSHIP = 35,
    ORR_DIS_IS_PART_OF = 36,
    ORR_DIS_MINEFIELD_STATE = 37,
    ORR_DIS_MINEFIELD_QUERY = 38,
    ORR_DIS_MINEFIELD_DATA = 39,
    ORR_DIS_MINEFIELD_NACK = 40,
    ORR_DIS_ENVIRONMENTAL_PROCESS = 41,
    ORR_DIS_GRIDDED_DATA = 42,
    ORR_DIS_POINT_OBJECT = 43,
    ORR_DIS_LINEAR_OBJECT = 44,
    ORR_DIS_AREAL_OBJECT = 45,
    ORR_DIS_TSPI = 46,
    ORR_DIS_LIVE_APPEARANCE = 47,
    ORR_DIS_ARTICULATED_PARTS = 48,
    ORR_DIS_LIVE_FIRE = 49,
    ORR_DIS_LIVE_DETONATION = 50,
    ORR_DIS_CREATE_ENTITY_R = 51,
    ORR_DIS_REMOVE_ENTITY_R = 52,
    ORR_DIS_START_RESUME_R = 53,
    ORR_DIS_STOP_FREEZE_R = 54,
    ORR_DIS_ACKNOWLEDGE_R = 55,
    ORR_DIS_ACTION_REQUEST_R = 56,
    ORR_DIS_ACTION_RESPONSE_R = 57,
    ORR_DIS_DATA_QUERY_R = 58,
    ORR_DIS_SET_DATA_R = 59,
    ORR_DIS_DATA_R = 60,
    ORR_DIS_EVENT_REPORT_R = 61,
    ORR_DIS_COMMENT_R = 62,
    ORR_DIS_RECORD_R = 63,
    ORR_DIS_SET_RECORD_R = 64,
    ORR_DIS_RECORD_QUERY_R = 65,
    ORR_DIS_COLLISION_ELASTIC = 66,
    ORR_DIS_ENTITY_STATE_UPDATE = 67,
    ORR_DIS_DIRECTED_ENERGY_FIRE = 68,
    ORR_DIS_DAMAGE_STATUS = 69,
    ORR_DIS_IO_ACTION = 70,
    ORR_DIS_IO_REPORT = 71,
    ORR_DIS_ATTRIBUTE = 72,
} OrrDisType;

enum {
    ORR_DIS_LAST_TYPE = ORR_DIS_ATTRIBUTE,
    ORR_DIS_HEADER_SIZE = 12,
    ORR_DIS_LARGEST = 65535, /* of a PDU or a datagram; version 7 asks for 8,192 at most */
};

/* Ways in which a sender departed from the layout. Encoding repeats them. */
typedef enum OrrDisQuirk {
    ORR_DIS_OTHER_HEADS =
        1, /* lengths count a record's head where they should not, or the reverse */
    ORR_DIS_OTHER_LAYOUT = 2, /* the other reading of a disputed layout, or records not padded */
    ORR_DIS_RAW_RECORDS = 4,  /* a record does not fit its type, so all are kept as `data` */
    ORR_DIS_UNPADDED = 8,     /* the last padding is missing */
    ORR_DIS_WRONG_WORDS = 16, /* a system's or a beam's length disagrees with its counts */
    ORR_DIS_NO_FAMILY = 32,   /* the family is 0 */
} OrrDisQuirk;

/* The member is the body of the type whose constant has its name. */
#define ORR_DIS_PDU(name, family)

typedef struct OrrDisPdu {
    uint8_t version; /* 5, 6 or 7; to encode, 0 means 7 */
    uint8_t exercise;
    uint8_t type;
    uint8_t family; /* to encode, 0 means the type's own */
    uint32_t timestamp;
    uint16_t length; /* encoding works it out */
    uint8_t status;  /* padding before version 7 */
    uint8_t header_padding;
    uint8_t quirks ORR_DIS_UNSENT;
    union {
        OrrDisEntityState entity_state ORR_DIS_PDU("Entity State", 1);
        OrrDisFire fire ORR_DIS_PDU("Fire", 2);
        OrrDisDetonation detonation ORR_DIS_PDU("Detonation", 2);
        OrrDisCollision collision ORR_DIS_PDU("Collision", 1);
        OrrDisServiceRequest service_request ORR_DIS_PDU("Service Request", 3);
        OrrDisResupply resupply_offer ORR_DIS_PDU("Resupply Offer", 3);
        OrrDisResupply resupply_received ORR_DIS_PDU("Resupply Received", 3);
        OrrDisResupplyCancel resupply_cancel ORR_DIS_PDU("Resupply Cancel", 3);
        OrrDisRepairComplete repair_complete ORR_DIS_PDU("Repair Complete", 3);
        OrrDisRepairResponse repair_response ORR_DIS_PDU("Repair Response", 3);
        OrrDisEntityRequest create_entity ORR_DIS_PDU("Create Entity", 5);
        OrrDisEntityRequest remove_entity ORR_DIS_PDU("Remove Entity", 5);
        OrrDisStartResume start_resume ORR_DIS_PDU("Start/Resume", 5);
        OrrDisStopFreeze stop_freeze ORR_DIS_PDU("Stop/Freeze", 5);
        OrrDisAcknowledge acknowledge ORR_DIS_PDU("Acknowledge", 5);
        OrrDisActionRequest action_request ORR_DIS_PDU("Action Request", 5);
        OrrDisActionResponse action_response ORR_DIS_PDU("Action Response", 5);
        OrrDisDataQuery data_query ORR_DIS_PDU("Data Query", 5);
        OrrDisData set_data ORR_DIS_PDU("Set Data", 5);
        OrrDisData data ORR_DIS_PDU("Data", 5);
        OrrDisEventReport event_report ORR_DIS_PDU("Event Report", 5);
        OrrDisComment comment ORR_DIS_PDU("Comment", 5);
        OrrDisEmission emission ORR_DIS_PDU("Electromagnetic Emission", 6);
        OrrDisDesignator designator ORR_DIS_PDU("Designator", 6);
        OrrDisTransmitter transmitter ORR_DIS_PDU("Transmitter", 4);
        OrrDisSignal signal ORR_DIS_PDU("Signal", 4);
        OrrDisReceiver receiver ORR_DIS_PDU("Receiver", 4);
        OrrDisIff iff ORR_DIS_PDU("IFF", 6);
        OrrDisUnderwaterAcoustic underwater_acoustic ORR_DIS_PDU("Underwater Acoustic", 6);
        OrrDisSupplementalEmission supplemental_emission ORR_DIS_PDU("Supplemental Emission", 6);
        OrrDisSignal intercom_signal ORR_DIS_PDU("Intercom Signal", 4);
        OrrDisIntercomControl intercom_control ORR_DIS_PDU("Intercom Control", 4);
        OrrDisAggregateState aggregate_state ORR_DIS_PDU("Aggregate State", 7);
        OrrDisIsGroupOf is_group_of ORR_DIS_PDU("IsGroupOf", 7);
        OrrDisTransferOwnership transfer_ownership ORR_DIS_PDU("Transfer Ownership", 7);
        OrrDisIsPartOf is_part_of ORR_DIS_PDU("IsPartOf", 7);
        OrrDisMinefieldState minefield_state ORR_DIS_PDU("Minefield State", 8);
        OrrDisMinefieldQuery minefield_query ORR_DIS_PDU("Minefield Query", 8);
        OrrDisMinefieldData minefield_data ORR_DIS_PDU("Minefield Data", 8);
        OrrDisMinefieldNack minefield_nack ORR_DIS_PDU("Minefield Response NACK", 8);
        OrrDisEnvironmentalProcess environmental_process ORR_DIS_PDU("Environmental Process", 9);
        OrrDisGriddedData gridded_data ORR_DIS_PDU("Gridded Data", 9);
        OrrDisPointObject point_object ORR_DIS_PDU("Point Object State", 9);
        OrrDisLinearObject linear_object ORR_DIS_PDU("Linear Object State", 9);
        OrrDisArealObject areal_object ORR_DIS_PDU("Areal Object State", 9);
        OrrDisTspi tspi ORR_DIS_PDU("TSPI", 11);
        OrrDisLiveAppearance live_appearance ORR_DIS_PDU("Appearance", 11);
        OrrDisArticulatedParts articulated_parts ORR_DIS_PDU("Articulated Parts", 11);
        OrrDisLiveFire live_fire ORR_DIS_PDU("LE Fire", 11);
        OrrDisLiveDetonation live_detonation ORR_DIS_PDU("LE Detonation", 11);
        OrrDisEntityRequestR create_entity_r ORR_DIS_PDU("Create Entity-R", 10);
        OrrDisEntityRequestR remove_entity_r ORR_DIS_PDU("Remove Entity-R", 10);
        OrrDisStartResumeR start_resume_r ORR_DIS_PDU("Start/Resume-R", 10);
        OrrDisStopFreezeR stop_freeze_r ORR_DIS_PDU("Stop/Freeze-R", 10);
        OrrDisAcknowledge acknowledge_r ORR_DIS_PDU("Acknowledge-R", 10);
        OrrDisActionRequestR action_request_r ORR_DIS_PDU("Action Request-R", 10);
        OrrDisActionResponse action_response_r ORR_DIS_PDU("Action Response-R", 10);
        OrrDisDataQueryR data_query_r ORR_DIS_PDU("Data Query-R", 10);
        OrrDisSetDataR set_data_r ORR_DIS_PDU("Set Data-R", 10);
        OrrDisDataR data_r ORR_DIS_PDU("Data-R", 10);
        OrrDisEventReport event_report_r ORR_DIS_PDU("Event Report-R", 10);
        OrrDisComment comment_r ORR_DIS_PDU("Comment-R", 10);
        OrrDisRecordR record_r ORR_DIS_PDU("Record-R", 10);
        OrrDisSetRecordR set_record_r ORR_DIS_PDU("Set Record-R", 10);
        OrrDisRecordQueryR record_query_r ORR_DIS_PDU("Record Query-R", 10);
        OrrDisCollisionElastic collision_elastic ORR_DIS_PDU("Collision-Elastic", 1);
        OrrDisEntityStateUpdate entity_state_update ORR_DIS_PDU("Entity State Update", 1);
        OrrDisDirectedEnergyFire directed_energy_fire ORR_DIS_PDU("Directed Energy Fire", 2);
        OrrDisDamageStatus damage_status ORR_DIS_PDU("Entity Damage Status", 2);
        OrrDisIoAction io_action ORR_DIS_PDU("Information Operations Action", 13);
        OrrDisIoReport io_report ORR_DIS_PDU("Information Operations Report", 13);
        OrrDisAttribute attribute ORR_DIS_PDU("Attribute", 1);
    };
    uint16_t extra_size ORR_DIS_UNSENT;
    const uint8_t *extra ORR_DIS_REST(extra_size); /* after the body; all of an unknown type's */
} OrrDisPdu;

/* "Entity State"; "Unknown" for a type without a layout. */
ORR_API const char *orr_dis_type_name(int type);

/* The type with such a name or number; case, spaces and signs in a name do not matter. */
ORR_API bool orr_dis_read_type(const char *text, uint8_t *type, OrrError *error);

/* Returns the PDU's size, or 0 if it does not fit or a list that has a count is NULL. */
ORR_API size_t orr_dis_encode(const OrrDisPdu *pdu, void *bytes, size_t capacity, OrrError *error);

/* Adds a PDU to a datagram of `*size` bytes; one of version 7 starts at a multiple of 8. */
ORR_API bool orr_dis_bundle(const OrrDisPdu *pdu, void *bytes, size_t capacity, size_t *size,
                            OrrError *error);

/* A PDU that was left out, or a warning about one that was kept. */
typedef struct OrrDisFault {
    bool warning;
    int type;      /* -1 unless the header is sound and the whole PDU is there */
    size_t start;  /* of the PDU, in the datagram */
    size_t offset; /* of what is wrong, likewise */
    char message[200];
} OrrDisFault;

enum { ORR_DIS_KEPT_FAULTS = 16 };

/* What a datagram held. It is too large for most stacks: make it static, or allocate it zeroed. */
typedef struct OrrDisDatagram {
    bool strict; /* set it to refuse PDUs with quirks, which otherwise give a warning */
    size_t count;
    const OrrDisPdu *pdus;
    size_t damaged;     /* PDUs left out */
    size_t fault_count; /* the first few */
    OrrDisFault faults[ORR_DIS_KEPT_FAULTS];
    uint64_t storage[1 << 18];
} OrrDisDatagram;

/* Decodes every sound PDU of a datagram, without allocating; false if any other was there. The
 * PDUs point into `datagram` and `bytes`, and last until either changes. */
ORR_API bool orr_dis_decode(OrrDisDatagram *datagram, const void *bytes, size_t size);

/* One PDU and its lists: small enough for a stack, and with room for any of an entity or a shot. */
typedef struct OrrDisSingle {
    OrrDisPdu pdu;
    uint64_t lists[1024];
} OrrDisSingle;

/* Decodes the PDU with which the bytes begin. False if it is damaged, has a quirk that must be
 * guessed, or lacks room. */
ORR_API bool orr_dis_decode_first(OrrDisSingle *single, const void *bytes, size_t size);

#endif
