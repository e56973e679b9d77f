/* The PDUs of emissions, IFF, radios and intercoms. */
#ifndef ORRERY_DIS_EMISSIONS_H
#define ORRERY_DIS_EMISSIONS_H

#include <orrery/dis_records.h>

/* Electromagnetic emissions */

typedef struct OrrDisScan {
    float azimuth_centre;
    float azimuth_sweep; /* to either side */
    float elevation_centre;
    float elevation_sweep;
    float sweep_sync; /* per cent of the scan that is done */
} OrrDisScan;

/* Before version 7 these four bytes are one number, the jamming mode sequence. */
typedef struct OrrDisJamming {
    uint8_t kind;
    uint8_t category;
    uint8_t subcategory;
    uint8_t specific;
} OrrDisJamming;

typedef struct OrrDisBeamTarget {
    OrrDisId entity;
    uint8_t emitter;
    uint8_t beam;
} OrrDisBeamTarget;

typedef struct OrrDisBeam {
    uint8_t length ORR_DIS_WORDS;
    int16_t length_error ORR_DIS_UNSENT;
    uint8_t number;
    uint16_t parameter_index;
    float frequency;
    float frequency_range;
    float power; /* effective radiated, in dBm */
    float pulse_frequency;
    float pulse_width; /* microseconds */
    OrrDisScan scan;
    uint8_t function;
    uint8_t target_count;
    uint8_t high_density;
    uint8_t status; /* from version 7 */
    OrrDisJamming jamming;
    const OrrDisBeamTarget *targets ORR_DIS_LIST(target_count);
} OrrDisBeam;

typedef struct OrrDisEmitter {
    uint8_t length ORR_DIS_WORDS;
    int16_t length_error ORR_DIS_UNSENT;
    uint8_t beam_count;
    uint16_t padding;
    uint16_t emitter_name;
    uint8_t function;
    uint8_t number;
    OrrDisVector relative_location;
    const OrrDisBeam *beams ORR_DIS_LIST(beam_count);
} OrrDisEmitter;

typedef struct OrrDisEmission {
    OrrDisId entity;
    OrrDisEventId event;
    uint8_t changes_only;
    uint8_t system_count;
    uint16_t padding;
    const OrrDisEmitter *systems ORR_DIS_LIST(system_count);
} OrrDisEmission;

typedef struct OrrDisDesignator {
    OrrDisId entity;
    uint16_t code_name;
    OrrDisId target;
    uint16_t code;
    float power;      /* watts */
    float wavelength; /* micrometres */
    OrrDisVector relative_location;
    OrrVector location; /* of the spot */
    uint8_t algorithm;
    uint8_t padding[3];
    OrrDisVector acceleration;
} OrrDisDesignator;

/* Underwater acoustics, and supplemental emissions */

typedef struct OrrDisShaft {
    int16_t rpm;
    int16_t ordered_rpm;
    int32_t rpm_rate;
} OrrDisShaft;

typedef struct OrrDisPassiveActivity {
    uint16_t parameter_index;
    int16_t value;
} OrrDisPassiveActivity;

typedef struct OrrDisAcousticBeam {
    uint8_t length ORR_DIS_WORDS;
    int16_t length_error ORR_DIS_UNSENT;
    uint8_t number;
    uint16_t padding;
    uint16_t parameter_index;
    uint16_t scan_pattern;
    float azimuth_centre;
    float azimuth_width;
    float elevation_centre;
    float elevation_width;
} OrrDisAcousticBeam;

typedef struct OrrDisAcousticEmitter {
    uint8_t length ORR_DIS_WORDS;
    int16_t length_error ORR_DIS_UNSENT;
    uint8_t beam_count;
    uint16_t padding;
    uint16_t emitter_name;
    uint8_t function;
    uint8_t number;
    OrrDisVector relative_location;
    const OrrDisAcousticBeam *beams ORR_DIS_LIST(beam_count);
} OrrDisAcousticEmitter;

typedef struct OrrDisUnderwaterAcoustic {
    OrrDisId entity;
    OrrDisEventId event;
    uint8_t changes_only;
    uint8_t padding;
    uint16_t passive_parameter_index;
    uint8_t propulsion_plant;
    uint8_t shaft_count;
    uint8_t activity_count;
    uint8_t system_count;
    const OrrDisShaft *shafts ORR_DIS_LIST(shaft_count);
    const OrrDisPassiveActivity *activities ORR_DIS_LIST(activity_count);
    const OrrDisAcousticEmitter *systems ORR_DIS_LIST(system_count);
} OrrDisUnderwaterAcoustic;

typedef struct OrrDisEngine {
    float power_setting;
    float rpm;
} OrrDisEngine;

typedef struct OrrDisNozzle {
    float horizontal_deflection; /* degrees */
    float vertical_deflection;
} OrrDisNozzle;

typedef struct OrrDisSupplementalEmission {
    OrrDisId entity;
    uint16_t infrared_index;
    uint16_t acoustic_index;
    uint16_t cross_section_index;
    uint16_t engine_count;
    uint16_t nozzle_count;
    const OrrDisEngine *engines ORR_DIS_LIST(engine_count);
    const OrrDisNozzle *nozzles ORR_DIS_LIST(nozzle_count);
} OrrDisSupplementalEmission;

/* IFF */

typedef struct OrrDisIffSignal {
    float power;
    float frequency;
    float group_frequency;
    float pulse_width;
    uint32_t burst_length;
    uint8_t applicable_modes;
    uint8_t system_data[3];
} OrrDisIffSignal;

typedef struct OrrDisIffEmission {
    OrrDisScan scan;
    uint8_t parameter_1;
    uint8_t parameter_2;
    uint16_t signal_count;
    const OrrDisIffSignal *signals ORR_DIS_LIST(signal_count);
} OrrDisIffEmission;

typedef struct OrrDisMode5Interrogator {
    uint8_t status;
    uint8_t padding[3];
    uint32_t message_formats;
    OrrDisId target;
    uint16_t padding_2;
} OrrDisMode5Interrogator;

typedef struct OrrDisMode5Transponder {
    uint16_t status;
    uint16_t personal_number;
    uint32_t message_formats;
    uint16_t enhanced_mode_1;
    uint16_t national_origin;
    uint8_t supplemental_data;
    uint8_t navigation_source;
    uint8_t figure_of_merit;
    uint8_t padding;
} OrrDisMode5Transponder;

typedef struct OrrDisModeSInterrogator {
    uint8_t status;
    uint8_t padding;
    uint8_t levels;
    uint8_t padding_2[21];
} OrrDisModeSInterrogator;

typedef struct OrrDisModeSTransponder {
    uint16_t status;
    uint8_t levels;
    uint8_t domain;
    char identification[8];
    uint32_t address;
    uint8_t identification_type;
    uint8_t downlink_source;
    uint16_t altitude;
    uint8_t capability;
    uint8_t padding[3];
} OrrDisModeSTransponder;

typedef struct OrrDisIffCommunication {
    OrrDisAddress reporter;
    uint16_t padding;
    uint8_t applicable_layers;
    uint8_t category;
} OrrDisIffCommunication;

typedef struct OrrDisIffRecord {
    uint32_t type;
    uint16_t length ORR_DIS_LENGTH(8, 0, other_layout ? 1 : 4);
    int16_t length_error ORR_DIS_UNSENT;
    uint16_t size ORR_DIS_UNSENT;
    const uint8_t *data ORR_DIS_REST(size);
} OrrDisIffRecord;

typedef struct OrrDisMode5 {
    OrrDisAddress reporter;
    OrrDisMode5Interrogator interrogation ORR_DIS_IF(interrogator);
    OrrDisMode5Transponder transponder ORR_DIS_ELSE;
} OrrDisMode5;

typedef struct OrrDisModeS {
    OrrDisAddress reporter;
    OrrDisModeSInterrogator interrogation ORR_DIS_IF(interrogator);
    OrrDisModeSTransponder transponder ORR_DIS_ELSE;
} OrrDisModeS;

typedef struct OrrDisIffRecords {
    uint16_t padding;
    uint16_t record_count;
    const OrrDisIffRecord *records ORR_DIS_LIST(record_count);
} OrrDisIffRecords;

typedef struct OrrDisIffLayer {
    uint8_t number;
    uint8_t information;
    uint16_t length ORR_DIS_LENGTH(8, 0, 1);
    int16_t length_error ORR_DIS_UNSENT;
    union {
        OrrDisIffEmission emission ORR_DIS_IF(typed &&number == 2);
        OrrDisMode5 mode_5 ORR_DIS_IF(typed &&number == 3);
        OrrDisModeS mode_s ORR_DIS_IF(typed &&number == 4);
        OrrDisIffCommunication communication ORR_DIS_IF(typed &&number == 5);
    };
    OrrDisIffRecords specification ORR_DIS_IF(typed &&number >= 3 && number <= 5);
    uint16_t size ORR_DIS_UNSENT;
    const uint8_t *data ORR_DIS_REST(size); /* all of any other layer */
} OrrDisIffLayer;

typedef struct OrrDisIff {
    OrrDisId entity;
    OrrDisEventId event;
    OrrDisVector relative_location;
    uint16_t system_type;
    uint16_t system_name;
    uint8_t system_mode;
    uint8_t options;
    uint8_t designator; /* these two from version 7 */
    uint8_t system_data;
    uint8_t system_status;
    uint8_t data_1;
    uint8_t layer_flags; /* bit N for layer N; decoding goes by the PDU's length instead */
    uint8_t data_2;
    uint16_t parameters[6]; /* the codes of modes 1, 2, 3/A, 4, C and S */
    uint16_t layer_count ORR_DIS_UNSENT;
    const OrrDisIffLayer *layers ORR_DIS_REST(layer_count); /* those after the first */
} OrrDisIff;

/* Radios and intercoms */

typedef struct OrrDisRadioType {
    uint8_t kind;
    uint8_t domain;
    uint16_t country;
    uint8_t category;
    uint8_t nomenclature_version; /* in version 7, the subcategory */
    uint16_t nomenclature;        /* in version 7, the specific and extra bytes */
} OrrDisRadioType;

typedef struct OrrDisModulation {
    uint16_t spread_spectrum;
    uint16_t major;
    uint16_t detail;
    uint16_t system;
} OrrDisModulation;

typedef struct OrrDisTransmitter {
    OrrDisId entity;
    uint16_t radio;
    OrrDisRadioType radio_type;
    uint8_t state; /* 0 off, 1 on, 2 transmitting */
    uint8_t input_source;
    uint16_t record_count ORR_DIS_IF(version >= 7);
    uint16_t padding ORR_DIS_ELSE;
    OrrVector location; /* of the antenna */
    OrrDisVector relative_location;
    uint16_t pattern_type;
    uint16_t pattern_size;
    uint64_t frequency;
    float bandwidth;
    float power; /* dBm */
    OrrDisModulation modulation;
    uint16_t crypto_system;
    uint16_t crypto_key;
    uint8_t modulation_size;
    uint8_t padding_2[3];
    const uint8_t *modulation_parameters ORR_DIS_BYTES(modulation_size);
    const uint8_t *pattern ORR_DIS_BYTES(pattern_size);
    const OrrDisRecord *records ORR_DIS_LIST(record_count) ORR_DIS_IF(version >= 7);
} OrrDisTransmitter;

/* Also Intercom Signal. */
typedef struct OrrDisSignal {
    OrrDisId entity;
    uint16_t radio;
    uint16_t encoding; /* the class in the top two bits, and the type in the rest */
    uint16_t link_type;
    uint32_t sample_rate;
    uint16_t bits;
    uint16_t samples;
    const uint8_t *data ORR_DIS_BITS(bits);
    uint8_t padding[3] ORR_DIS_ALIGN(4);
} OrrDisSignal;

typedef struct OrrDisReceiver {
    OrrDisId entity;
    uint16_t radio;
    uint16_t state;
    uint16_t padding;
    float power; /* dBm */
    OrrDisId transmitter;
    uint16_t transmitter_radio;
} OrrDisReceiver;

typedef struct OrrDisEntityDestination {
    OrrDisId entity;
    uint16_t device;
    uint8_t line;
    uint8_t priority;
    uint8_t command;
    uint8_t padding;
} OrrDisEntityDestination;

typedef struct OrrDisGroupDestination {
    uint32_t groups;
    uint8_t priority;
    uint8_t command;
    uint16_t padding;
} OrrDisGroupDestination;

typedef struct OrrDisGroupAssignment {
    uint32_t groups;
    OrrDisId entity;
    uint16_t device;
    uint8_t line;
    uint8_t padding[3];
} OrrDisGroupAssignment;

typedef struct OrrDisIntercomParameter {
    uint16_t type;
    uint16_t length ORR_DIS_LENGTH(8, other_heads ? 0 : 4, 4);
    int16_t length_error ORR_DIS_UNSENT;
    union {
        OrrDisEntityDestination entity_destination ORR_DIS_IF(typed &&type == 1);
        OrrDisGroupDestination group_destination ORR_DIS_IF(typed &&type == 2);
        OrrDisGroupAssignment group_assignment ORR_DIS_IF(typed &&type == 3);
    };
    uint16_t size ORR_DIS_UNSENT;
    const uint8_t *data ORR_DIS_REST(size);
} OrrDisIntercomParameter;

typedef struct OrrDisIntercomControl {
    uint8_t control_type;
    uint8_t channel_type;
    OrrDisId entity;
    uint16_t device;
    uint8_t line;
    uint8_t priority;
    uint8_t line_state;
    uint8_t command;
    OrrDisId master;
    uint16_t master_device;
    uint16_t master_channel;
    uint32_t parameter_length ORR_DIS_LENGTH(8, 28, 1);
    int16_t length_error ORR_DIS_UNSENT;
    uint16_t parameter_count ORR_DIS_UNSENT;
    const OrrDisIntercomParameter *parameters ORR_DIS_REST(parameter_count);
} OrrDisIntercomControl;

#endif
