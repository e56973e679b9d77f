#include "link/gateway/mapping.h"

#define MEMBER(member) (((RprRecord *)0)->member)
#define AT(member) .offset = offsetof(RprRecord, member), .size = sizeof MEMBER(member)

/* clang-format off */
#define UNIT(member) _Generic(MEMBER(member),                                                      \
    OrrDisId: 2, OrrDisVector: 4, OrrDisClockTime: 4, OrrVector: 8, OrrDisMarking: 1,              \
    OrrDisJamming: 1, default: sizeof MEMBER(member))
/* clang-format on */

#define PLAIN(name, type, member, ...)                                                             \
    { name, type, RPR_PLAIN, AT(member), .unit = UNIT(member), __VA_ARGS__ }
#define BITS(name, type, bytes, member, lowest, count, ...)                                        \
    {                                                                                              \
        name, type, RPR_BITS, AT(member), .unit = (bytes), .shift = (lowest), .width = (count),    \
                                          __VA_ARGS__                                              \
    }
#define FORM(form, name, type, ...)                                                                \
    { name, type, form, __VA_ARGS__ }
#define LIST(form, name, type, list, count)                                                        \
    FORM(form, name, type, .offset = offsetof(RprRecord, list), .size = sizeof *MEMBER(list),      \
         .counter = offsetof(RprRecord, count))

#define FLAG(name, member, bit, ...) BITS(name, "RPRboolean", 1, member, bit, 1, __VA_ARGS__)
#define ID(name, member, ...) PLAIN(name, "EntityIdentifierStruct", member, __VA_ARGS__)
#define PLACE(name, member, ...) PLAIN(name, "WorldLocationStruct", member, __VA_ARGS__)
#define OFFSET(name, member) PLAIN(name, "RelativePositionStruct", member)
#define VELOCITY(name, member) PLAIN(name, "VelocityVectorStruct", member)
#define ANGLE(name, member) PLAIN(name, "AngleRadianFloat32", member)
#define HERTZ(name, member) PLAIN(name, "FrequencyHertzFloat32", member)
#define POWER(name, member) PLAIN(name, "PowerRatioDecibelMilliwattFloat32", member)
#define TYPE(name, member, ...)                                                                    \
    FORM(RPR_ENTITY_TYPE, name, "EntityTypeStruct", AT(member), __VA_ARGS__)
#define NAME(name, member) FORM(RPR_ENTITY_NAME, name, "RTIobjectId", AT(member))
#define RADIO(name, member) FORM(RPR_RADIO_NAME, name, "RTIobjectId", AT(member))
#define EVENT(member) FORM(RPR_EVENT_NAME, "EventIdentifier", "EventIdentifierStruct", AT(member))
#define PARTS(name, body)                                                                          \
    LIST(RPR_PARTS, name, "ArticulatedParameterStructLengthlessArray", pdu.body.parameters,        \
         pdu.body.parameter_count)

#define FIELDS(...)                                                                                \
    (const RprField[]){__VA_ARGS__}, sizeof((const RprField[]){__VA_ARGS__}) / sizeof(RprField)

/* Entities */

#define SHOWS(name, bit, which, ...)                                                               \
    FLAG(name, pdu.entity_state.appearance, bit, .looks = (which), __VA_ARGS__)
#define STATE(name, type, lowest, count, which)                                                    \
    BITS(name, type, 4, pdu.entity_state.appearance, lowest, count, .looks = (which))
#define CAN(name, bit) FLAG(name, pdu.entity_state.capabilities, bit)

enum {
    PLATFORMS = RPR_LAND | RPR_AIR | RPR_SURFACE | RPR_SUBSURFACE | RPR_SPACE,
    MACHINES = PLATFORMS | RPR_MUNITION | RPR_SENSOR,
    LIT = RPR_LAND | RPR_AIR | RPR_SURFACE,
};

#define ENTITY(name, parent, ...)                                                                  \
    { name, parent, RPR_ENTITY, ORR_DIS_ENTITY_STATE, __VA_ARGS__ }

/* Systems */

#define SCAN(scan)                                                                                 \
    ANGLE("BeamAzimuthCenter", scan.azimuth_centre),                                               \
        ANGLE("BeamAzimuthSweep", scan.azimuth_sweep),                                             \
        ANGLE("BeamElevationCenter", scan.elevation_centre),                                       \
        ANGLE("BeamElevationSweep", scan.elevation_sweep)

/* The system's status has a bit that is set for each mode that it lacks. */
#define HEALTH(mode, index)                                                                        \
    FLAG(mode "IsOn", pdu.iff.parameters[index], 13),                                              \
        FLAG(mode "IsDamaged", pdu.iff.parameters[index], 14),                                     \
        FLAG(mode "IsMalfunctioning", pdu.iff.parameters[index], 15)
#define MODE(mode, index)                                                                          \
    FLAG(mode "Enabled", pdu.iff.system_status, (index) + 1, .inverted = true), HEALTH(mode, index)
#define CODE(name, index, count)                                                                   \
    BITS(name, "UnsignedInteger16", 2, pdu.iff.parameters[index], 0, count)

#define IFF(name, parent, ...)                                                                     \
    { name, parent, RPR_IFF, ORR_DIS_IFF, __VA_ARGS__ }

/* Events */

#define SHOT(body)                                                                                 \
    NAME("FiringObjectIdentifier", pdu.body.entity),                                               \
        NAME("TargetObjectIdentifier", pdu.body.target),                                           \
        NAME("MunitionObjectIdentifier", pdu.body.munition), EVENT(pdu.body.event),                \
        TYPE("MunitionType", pdu.body.munition_type),                                              \
        PLAIN("WarheadType", "WarheadTypeEnum16", pdu.body.burst.warhead),                         \
        PLAIN("FuseType", "FuseTypeEnum16", pdu.body.burst.fuse),                                  \
        PLAIN("QuantityFired", "UnsignedInteger16", pdu.body.burst.quantity),                      \
        PLAIN("RateOfFire", "UnsignedInteger16", pdu.body.burst.rate)

#define TENSOR(name, member)                                                                       \
    PLAIN("IntermediateResult" name, "Float32", pdu.collision_elastic.intermediate_result.member)

#define LINK                                                                                       \
    RADIO("HostRadioIndex", pdu.signal.entity),                                                    \
        PLAIN("TacticalDataLinkType", "TacticalDataLinkTypeEnum16", pdu.signal.link_type),         \
        BITS("TDLMessageCount", "UnsignedInteger16", 2, pdu.signal.encoding, 0, 14)
#define SIGNAL_DATA                                                                                \
    PLAIN("DataRate", "BitRateBitPerSecondUnsignedInteger32", pdu.signal.sample_rate),             \
        PLAIN("SignalDataLength", "BitsUnsignedInteger16", pdu.signal.bits),                       \
        FORM(RPR_SIGNAL_DATA, "SignalData", "SignalDataLengthlessArray1Plus")

#define INTERACTION(name, parent, type, ...)                                                       \
    { name, parent, RPR_EVENT, ORR_DIS_##type, __VA_ARGS__ }

/* Simulation management */

#define ADDRESSED(body)                                                                            \
    ID("OriginatingEntity", pdu.body.origin), ID("ReceivingEntity", pdu.body.receiver)
#define REQUEST(body)                                                                              \
    ADDRESSED(body), PLAIN("RequestIdentifier", "UnsignedInteger32", pdu.body.request)
#define RELIABLY(body)                                                                             \
    PLAIN("AcknowledgementProtocol", "AcknowledgementProtocolEnum8", pdu.body.reliability)
#define VARIABLE_DATUMS(body)                                                                      \
    LIST(RPR_DATUMS, "VariableDatumSet", "VariableDatumStructArray", pdu.body.datums.variable,     \
         pdu.body.datums.variable_count)
#define DATUMS(body)                                                                               \
    LIST(RPR_WORDS, "FixedDatums", "FixedDatumStructLengthlessArray", pdu.body.datums.fixed,       \
         pdu.body.datums.fixed_count),                                                             \
        VARIABLE_DATUMS(body)
#define IDS(name, list, count) LIST(RPR_WORDS, name, "DatumIdentifierLengthlessArray", list, count)
#define SETS(body)                                                                                 \
    LIST(RPR_RECORD_SETS, "RecordSetData", "RecordSetStructArray1Plus", pdu.body.sets,             \
         pdu.body.set_count)
#define CAUSE(body) BITS("EventType", "EventTypeEnum32", 4, pdu.body.event_type, 0, 16)
#define INTERVAL(body) PLAIN("TimeInterval", "UnsignedInteger32", pdu.body.interval)
#define TIMED(body) REQUEST(body), PLAIN("RealWorldTime", "ClockTimeStruct", pdu.body.real_time)

#define START(body)                                                                                \
    TIMED(body), PLAIN("SimulationTime", "ClockTimeStruct", pdu.body.simulation_time)
#define STOP(body)                                                                                 \
    TIMED(body), PLAIN("Reason", "StopFreezeReasonEnum8", pdu.body.reason),                        \
        FLAG("RunInternalSimulationClock", pdu.body.frozen_behaviour, 0),                          \
        FLAG("UpdateAttributes", pdu.body.frozen_behaviour, 1),                                    \
        FLAG("ReflectValues", pdu.body.frozen_behaviour, 2)
#define ACTION(body)                                                                               \
    REQUEST(body), PLAIN("ActionRequestCode", "ActionEnum32", pdu.body.action), DATUMS(body)
#define QUERY(body)                                                                                \
    REQUEST(body), INTERVAL(body),                                                                 \
        IDS("FixedDatumIdentifiers", pdu.body.ids.fixed, pdu.body.ids.fixed_count),                \
        IDS("VariableDatumIdentifiers", pdu.body.ids.variable, pdu.body.ids.variable_count)
#define DATA(body) REQUEST(body), DATUMS(body)

/* A class and its reliable subclass, whose PDU has the same members in other places. */
#define PAIR(type, name, body, ROWS)                                                               \
    [RPR_##type] = {name, RPR_ROOT, RPR_EVENT, ORR_DIS_##type, FIELDS(ROWS(body))},                \
    [RPR_##type##_R] = {name "R", RPR_##type, RPR_EVENT, ORR_DIS_##type##_R,                       \
                        FIELDS(ROWS(body##_r), RELIABLY(body##_r))}

/* Where a field's form reads another field, that one comes first. */
/* clang-format off */
const RprClass rpr_classes[RPR_CLASS_COUNT] = {
    [RPR_BASE_ENTITY] = {"BaseEntity", RPR_ROOT, RPR_ENTITY, 0,
        FIELDS(TYPE("EntityType", pdu.entity_state.entity_type, .needed = true),
               ID("EntityIdentifier", pdu.entity_state.entity, .needed = true),
               FORM(RPR_SPATIAL, "Spatial", "SpatialVariantStruct", .needed = true))},
    [RPR_PHYSICAL_ENTITY] = ENTITY("PhysicalEntity", RPR_BASE_ENTITY,
        FIELDS(PARTS("ArticulatedParametersArray", entity_state),
               TYPE("AlternateEntityType", pdu.entity_state.alternative_type),
               PLAIN("ForceIdentifier", "ForceIdentifierEnum8", pdu.entity_state.force),
               PLAIN("Marking", "MarkingStruct", pdu.entity_state.marking),
               FORM(RPR_CAMOUFLAGE, "CamouflageType", "CamouflageEnum32"),
               SHOWS("Immobilized", 1, PLATFORMS | RPR_SENSOR),
               SHOWS("FirePowerDisabled", 2, RPR_LAND),
               STATE("DamageState", "DamageStatusEnum32", 3, 2, 0),
               SHOWS("SmokePlumePresent", 5, MACHINES | RPR_CULTURE | RPR_OTHER),
               SHOWS("EngineSmokeOn", 6, MACHINES),
               STATE("TrailingEffectsCode", "TrailingEffectsCodeEnum32", 7, 2, MACHINES),
               SHOWS("FlamesPresent", 15, MACHINES | RPR_CULTURE | RPR_OTHER),
               SHOWS("IsConcealed", 19, RPR_LAND | RPR_SENSOR | RPR_LIFE, .life_shift = 30),
               SHOWS("PowerPlantOn", 22, MACHINES | RPR_OTHER),
               SHOWS("TentDeployed", 24, RPR_LAND | RPR_SENSOR),
               CAN("HasAmmunitionSupplyCap", 0), CAN("HasFuelSupplyCap", 1),
               CAN("HasRecoveryCap", 2), CAN("HasRepairCap", 3))),
    [RPR_PLATFORM] = ENTITY("Platform", RPR_PHYSICAL_ENTITY,
        FIELDS(STATE("HatchState", "HatchStateEnum32", 9, 3, RPR_LAND | RPR_AIR | RPR_SUBSURFACE),
               SHOWS("HeadLightsOn", 12, RPR_LAND), SHOWS("TailLightsOn", 13, RPR_LAND),
               SHOWS("BrakeLightsOn", 14, RPR_LAND), SHOWS("LauncherRaised", 16, RPR_LAND),
               SHOWS("RampDeployed", 25, RPR_LAND), SHOWS("BlackOutLightsOn", 26, RPR_LAND),
               SHOWS("BlackOutBrakeLightsOn", 27, RPR_LAND), SHOWS("LandingLightsOn", 12, RPR_AIR),
               SHOWS("NavigationLightsOn", 13, RPR_AIR),
               SHOWS("AntiCollisionLightsOn", 14, RPR_AIR), SHOWS("AfterburnerOn", 16, RPR_AIR),
               SHOWS("FormationLightsOn", 24, RPR_AIR),
               SHOWS("RunningLightsOn", 12, RPR_SURFACE | RPR_SUBSURFACE),
               SHOWS("SpotLightsOn", 28, LIT), SHOWS("InteriorLightsOn", 29, LIT))),
    [RPR_GROUND_VEHICLE] = ENTITY("GroundVehicle", RPR_PLATFORM),
    [RPR_AIRCRAFT] = ENTITY("Aircraft", RPR_PLATFORM),
    [RPR_SURFACE_VESSEL] = ENTITY("SurfaceVessel", RPR_PLATFORM),
    [RPR_SUBMERSIBLE_VESSEL] = ENTITY("SubmersibleVessel", RPR_PLATFORM),
    [RPR_SPACECRAFT] = ENTITY("Spacecraft", RPR_PLATFORM),
    [RPR_AMPHIBIOUS_VEHICLE] = ENTITY("AmphibiousVehicle", RPR_PLATFORM),
    [RPR_MULTI_DOMAIN_PLATFORM] = ENTITY("MultiDomainPlatform", RPR_PLATFORM),
    [RPR_LIFEFORM] = ENTITY("Lifeform", RPR_PHYSICAL_ENTITY,
        FIELDS(STATE("ComplianceState", "ComplianceStateEnum32", 5, 4, RPR_LIFE),
               SHOWS("FlashLightsOn", 12, RPR_LIFE),
               STATE("StanceCode", "StanceCodeEnum32", 16, 4, RPR_LIFE),
               STATE("PrimaryWeaponState", "WeaponStateEnum32", 24, 2, RPR_LIFE),
               STATE("SecondaryWeaponState", "WeaponStateEnum32", 26, 2, RPR_LIFE))),
    [RPR_HUMAN] = ENTITY("Human", RPR_LIFEFORM),
    [RPR_NON_HUMAN] = ENTITY("NonHuman", RPR_LIFEFORM),
    [RPR_MUNITION_ENTITY] = ENTITY("Munition", RPR_PHYSICAL_ENTITY,
        FIELDS(SHOWS("LauncherFlashPresent", 16, RPR_MUNITION))),
    [RPR_CULTURAL_FEATURE] = ENTITY("CulturalFeature", RPR_PHYSICAL_ENTITY,
        FIELDS(SHOWS("InternalHeatSourceOn", 22, RPR_CULTURE),
               SHOWS("ExternalLightsOn", 28, RPR_CULTURE),
               SHOWS("InternalLightsOn", 29, RPR_CULTURE))),
    [RPR_SUPPLIES] = ENTITY("Supplies", RPR_PHYSICAL_ENTITY),
    [RPR_RADIO_ENTITY] = ENTITY("Radio", RPR_PHYSICAL_ENTITY),
    [RPR_EXPENDABLES] = ENTITY("Expendables", RPR_PHYSICAL_ENTITY),
    [RPR_SENSOR_ENTITY] = ENTITY("Sensor", RPR_PHYSICAL_ENTITY,
        FIELDS(SHOWS("MissionKill", 2, RPR_SENSOR), SHOWS("LightsOn", 12, RPR_SENSOR),
               SHOWS("AntennaRaised", 16, RPR_SENSOR), SHOWS("BlackoutLightsOn", 26, RPR_SENSOR),
               SHOWS("InteriorLightsOn", 29, RPR_SENSOR))),

    /* Every system's PDU starts with its host. */
    [RPR_EMBEDDED_SYSTEM] = {"EmbeddedSystem", RPR_ROOT, RPR_EVENT, 0,
        FIELDS(ID("EntityIdentifier", pdu.transmitter.entity, .needed = true),
               NAME("HostObjectIdentifier", pdu.transmitter.entity),
               OFFSET("RelativePosition", position))},
    [RPR_RADIO_TRANSMITTER] = {"RadioTransmitter", RPR_EMBEDDED_SYSTEM, RPR_TRANSMITTER,
        ORR_DIS_TRANSMITTER,
        FIELDS(PLAIN("RadioIndex", "UnsignedInteger16", pdu.transmitter.radio, .needed = true),
               FORM(RPR_RADIO_TYPE, "RadioSystemType", "RadioTypeStruct"),
               PLAIN("TransmitterOperationalStatus", "TransmitterOperationalStatusEnum8",
                     pdu.transmitter.state),
               PLAIN("RadioInputSource", "RadioInputSourceEnum8", pdu.transmitter.input_source),
               PLACE("WorldLocation", pdu.transmitter.location),
               FORM(RPR_ANTENNA, "AntennaPatternData",
                    "AntennaPatternVariantStructLengthlessArray"),
               PLAIN("Frequency", "FrequencyHertzUnsignedInteger64", pdu.transmitter.frequency),
               HERTZ("FrequencyBandwidth", pdu.transmitter.bandwidth),
               POWER("TransmittedPower", pdu.transmitter.power),
               PLAIN("RFModulationSystemType", "RFModulationSystemTypeEnum16",
                     pdu.transmitter.modulation.system),
               FORM(RPR_MODULATION, "RFModulationType", "RFModulationTypeVariantStruct"),
               FORM(RPR_HOPPING, "SpreadSpectrum", "SpreadSpectrumVariantStruct"),
               FLAG("TimeHopInUse", pdu.transmitter.modulation.spread_spectrum, 2),
               PLAIN("CryptoSystem", "CryptographicSystemTypeEnum16",
                     pdu.transmitter.crypto_system),
               BITS("EncryptionKeyIdentifier", "UnsignedInteger16", 2, pdu.transmitter.crypto_key,
                    0, 15),
               BITS("CryptographicMode", "CryptographicModeEnum32", 4, pdu.transmitter.crypto_key,
                    15, 1),
               PLAIN("StreamTag", "UnsignedInteger64", stream))},
    [RPR_RADIO_RECEIVER] = {"RadioReceiver", RPR_EMBEDDED_SYSTEM, RPR_RECEIVER, ORR_DIS_RECEIVER,
        FIELDS(PLAIN("RadioIndex", "UnsignedInteger16", pdu.receiver.radio, .needed = true),
               PLAIN("ReceiverOperationalStatus", "ReceiverOperationalStatusEnum16",
                     pdu.receiver.state),
               POWER("ReceivedPower", pdu.receiver.power),
               RADIO("ReceivedTransmitterIdentifier", pdu.receiver.transmitter))},
    [RPR_DESIGNATOR_SYSTEM] = {"Designator", RPR_EMBEDDED_SYSTEM, RPR_DESIGNATOR,
        ORR_DIS_DESIGNATOR,
        FIELDS(PLAIN("CodeName", "DesignatorCodeNameEnum16", pdu.designator.code_name),
               NAME("DesignatedObjectIdentifier", pdu.designator.target),
               PLAIN("DesignatorCode", "DesignatorCodeEnum16", pdu.designator.code),
               PLAIN("DesignatorOutputPower", "PowerWattFloat32", pdu.designator.power),
               PLAIN("DesignatorEmissionWavelength", "WavelengthMicronFloat32",
                     pdu.designator.wavelength),
               OFFSET("RelativeSpotLocation", pdu.designator.relative_location),
               PLACE("DesignatorSpotLocation", pdu.designator.location, .needed = true),
               PLAIN("DeadReckoningAlgorithm", "DeadReckoningAlgorithmEnum8",
                     pdu.designator.algorithm),
               PLAIN("SpotLinearAccelerationVector", "AccelerationVectorStruct",
                     pdu.designator.acceleration))},
    [RPR_EMITTER_SYSTEM] = {"EmitterSystem", RPR_EMBEDDED_SYSTEM, RPR_EMITTER, ORR_DIS_EMISSION,
        FIELDS(PLAIN("EmitterIndex", "Octet", emitter.number, .needed = true),
               PLAIN("EmitterType", "EmitterTypeEnum16", emitter.emitter_name),
               PLAIN("EmitterFunctionCode", "EmitterFunctionEnum8", emitter.function),
               EVENT(pdu.emission.event))},
    [RPR_IFF_SYSTEM] = IFF("IFF", RPR_EMBEDDED_SYSTEM,
        FIELDS(PLAIN("SystemType", "IffSystemTypeEnum16", pdu.iff.system_type, .needed = true),
               PLAIN("SystemName", "IffSystemNameEnum16", pdu.iff.system_name),
               PLAIN("SystemMode", "IffSystemModeEnum8", pdu.iff.system_mode),
               EVENT(pdu.iff.event), FLAG("SystemIsOn", pdu.iff.system_status, 0),
               FLAG("SystemIsOperational", pdu.iff.system_status, 7, .inverted = true),
               FLAG("Layer2DataAvailable", has_layer, 0), SCAN(layer.emission.scan),
               PLAIN("BeamSweepSync", "PercentFloat32", layer.emission.scan.sweep_sync),
               PLAIN("SecondaryOperationalDataParameter1", "IffOperationalParameter1Enum8",
                     layer.emission.parameter_1),
               PLAIN("SecondaryOperationalDataParameter2", "IffOperationalParameter2Enum8",
                     layer.emission.parameter_2),
               FORM(RPR_IFF_SIGNALS, "FundamentalParameterData",
                    "FundamentalParameterDataStructLengthlessArray"))),
    [RPR_NATO_IFF] = IFF("NatoIFF", RPR_IFF_SYSTEM,
        FIELDS(MODE("Mode1", 0), MODE("Mode2", 1), MODE("Mode3A", 2), MODE("Mode4", 3),
               MODE("Mode5C", 4), MODE("ModeS", 5), CODE("Mode4PseudoCrypto", 3, 12),
               FLAG("Mode4PseudoCryptoAvailable", pdu.iff.options, 1, .inverted = true),
               PLAIN("AlternateMode4", "IffAlternateMode4Enum8", pdu.iff.data_1),
               FLAG("ModeSIsTcasI", pdu.iff.parameters[5], 12))),
    [RPR_NATO_INTERROGATOR] = IFF("NatoIFFInterrogator", RPR_NATO_IFF),
    [RPR_NATO_TRANSPONDER] = IFF("NatoIFFTransponder", RPR_NATO_IFF,
        FIELDS(CODE("Mode1Code", 0, 6), CODE("Mode2Code", 1, 12), CODE("Mode3ACode", 2, 12),
               FORM(RPR_ALTITUDE, "Mode5CAltitude", "TransponderModeCAltitude100-FootInteger16"),
               FLAG("Mode5CAltitudeAvailable", pdu.iff.options, 2, .inverted = true),
               FLAG("EmergencyOn", pdu.iff.data_2, 1),
               FLAG("IdentSquawkFlashOn", pdu.iff.data_2, 2), FLAG("StiOn", pdu.iff.data_2, 3))),
    [RPR_SOVIET_IFF] = IFF("SovietIFF", RPR_IFF_SYSTEM,
        FIELDS(MODE("Parameter1", 0), MODE("Parameter2", 1), MODE("Parameter3", 2),
               MODE("Parameter4", 3), MODE("Parameter5", 4), MODE("Parameter6", 5))),
    [RPR_SOVIET_INTERROGATOR] = IFF("SovietIFFInterrogator", RPR_SOVIET_IFF),
    [RPR_SOVIET_TRANSPONDER] = IFF("SovietIFFTransponder", RPR_SOVIET_IFF),
    [RPR_RRB] = IFF("RRB", RPR_IFF_SYSTEM,
        FIELDS(BITS("Code", "Octet", 1, pdu.iff.parameters[0], 0, 5),
               FLAG("PowerReduction", pdu.iff.parameters[0], 11),
               FLAG("RadarEnhancement", pdu.iff.parameters[0], 12), HEALTH("", 0))),
    [RPR_EMITTER_BEAM] = {"EmitterBeam", RPR_ROOT, RPR_BEAM, ORR_DIS_EMISSION,
        FIELDS(FORM(RPR_EMITTER_NAME, "EmitterSystemIdentifier", "RTIobjectId", .needed = true),
               PLAIN("BeamIdentifier", "Octet", beam.number, .needed = true),
               EVENT(pdu.emission.event),
               PLAIN("BeamParameterIndex", "UnsignedInteger16", beam.parameter_index),
               HERTZ("EmissionFrequency", beam.frequency),
               HERTZ("FrequencyRange", beam.frequency_range),
               POWER("EffectiveRadiatedPower", beam.power),
               HERTZ("PulseRepetitionFrequency", beam.pulse_frequency),
               PLAIN("PulseWidth", "TimeMicrosecondFloat32", beam.pulse_width), SCAN(beam.scan),
               PLAIN("SweepSynch", "PercentFloat32", beam.scan.sweep_sync),
               PLAIN("BeamFunctionCode", "BeamFunctionCodeEnum8", beam.function))},
    [RPR_RADAR_BEAM] = {"RadarBeam", RPR_EMITTER_BEAM, RPR_BEAM, ORR_DIS_EMISSION,
        FIELDS(FLAG("HighDensityTrack", beam.high_density, 0),
               FORM(RPR_TARGET_NAMES, "TrackObjectIdentifiers", "RTIobjectIdArray"))},
    [RPR_JAMMER_BEAM] = {"JammerBeam", RPR_EMITTER_BEAM, RPR_BEAM, ORR_DIS_EMISSION,
        FIELDS(FLAG("HighDensityJam", beam.high_density, 0),
               FORM(RPR_TARGET_NAMES, "JammedObjectIdentifiers", "RTIobjectIdArray"),
               PLAIN("JammingModeSequence", "UnsignedInteger32", beam.jamming))},

    [RPR_WEAPON_FIRE] = INTERACTION("WeaponFire", RPR_ROOT, FIRE,
        FIELDS(SHOT(fire), PLAIN("FireMissionIndex", "UnsignedInteger32", pdu.fire.mission),
               PLACE("FiringLocation", pdu.fire.location),
               VELOCITY("InitialVelocityVector", pdu.fire.velocity),
               PLAIN("FireControlSolutionRange", "LengthMeterFloat32", pdu.fire.range))),
    [RPR_MUNITION_DETONATION] = INTERACTION("MunitionDetonation", RPR_ROOT, DETONATION,
        FIELDS(SHOT(detonation), PLACE("DetonationLocation", pdu.detonation.location),
               VELOCITY("FinalVelocityVector", pdu.detonation.velocity),
               OFFSET("RelativeDetonationLocation", pdu.detonation.relative_location),
               PLAIN("DetonationResultCode", "DetonationResultCodeEnum8", pdu.detonation.result),
               PARTS("ArticulatedPartData", detonation))),
    /* The two PDUs of collision agree as far as the first goes. */
    [RPR_COLLISION] = INTERACTION("Collision", RPR_ROOT, COLLISION,
        FIELDS(NAME("IssuingObjectIdentifier", pdu.collision.entity),
               NAME("CollidingObjectIdentifier", pdu.collision.other), EVENT(pdu.collision.event),
               PLAIN("CollisionType", "CollisionTypeEnum8", pdu.collision.collision_type),
               VELOCITY("IssuingObjectVelocityVector", pdu.collision.velocity),
               PLAIN("IssuingObjectMass", "MassKilogramFloat32", pdu.collision.mass),
               OFFSET("CollisionLocation", pdu.collision.relative_location))),
    [RPR_COLLISION_ELASTIC] = INTERACTION("CollisionElastic", RPR_COLLISION, COLLISION_ELASTIC,
        FIELDS(TENSOR("XX", xx), TENSOR("XY", xy), TENSOR("XZ", xz), TENSOR("YY", yy),
               TENSOR("YZ", yz), TENSOR("ZZ", zz),
               PLAIN("UnitSurfaceNormal", "EntityCoordinateVectorStruct",
                     pdu.collision_elastic.surface_normal),
               PLAIN("CoefficientOfRestitution", "Float32", pdu.collision_elastic.restitution))),
    [RPR_RADIO_SIGNAL] = {"RadioSignal"},
    [RPR_AUDIO_SIGNAL] = INTERACTION("EncodedAudioRadioSignal", RPR_RADIO_SIGNAL, SIGNAL,
        FIELDS(FORM(RPR_AUDIO, "AudioData", "AudioDataTypeStruct"))),
    [RPR_RAW_SIGNAL] = INTERACTION("RawBinaryRadioSignal", RPR_RADIO_SIGNAL, SIGNAL,
        FIELDS(LINK, SIGNAL_DATA)),
    [RPR_APPLICATION_SIGNAL] = INTERACTION("ApplicationSpecificRadioSignal", RPR_RADIO_SIGNAL,
        SIGNAL,
        FIELDS(LINK, SIGNAL_DATA, PLAIN("UserProtocolID", "UserProtocolEnum32", signal_words[0]))),
    [RPR_DATABASE_SIGNAL] = INTERACTION("DatabaseIndexRadioSignal", RPR_RADIO_SIGNAL, SIGNAL,
        FIELDS(LINK, PLAIN("DatabaseIndex", "UnsignedInteger32", signal_words[0]),
               PLAIN("StartOffset", "TimeMillisecondUnsignedInteger32", signal_words[1]),
               PLAIN("Duration", "TimeMillisecondUnsignedInteger32", signal_words[2]))),

    PAIR(CREATE_ENTITY, "CreateEntity", create_entity, REQUEST),
    PAIR(REMOVE_ENTITY, "RemoveEntity", remove_entity, REQUEST),
    PAIR(START_RESUME, "StartResume", start_resume, START),
    PAIR(STOP_FREEZE, "StopFreeze", stop_freeze, STOP),
    PAIR(ACTION_REQUEST, "ActionRequest", action_request, ACTION),
    PAIR(DATA_QUERY, "DataQuery", data_query, QUERY),
    PAIR(SET_DATA, "SetData", set_data, DATA),
    PAIR(DATA, "Data", data, DATA),
    [RPR_ACKNOWLEDGE] = INTERACTION("Acknowledge", RPR_ROOT, ACKNOWLEDGE,
        FIELDS(REQUEST(acknowledge),
               PLAIN("AcknowledgeFlag", "AcknowledgeFlagEnum16", pdu.acknowledge.flag),
               PLAIN("ResponseFlag", "ResponseFlagEnum16", pdu.acknowledge.response))),
    [RPR_ACKNOWLEDGE_R] = INTERACTION("AcknowledgeR", RPR_ACKNOWLEDGE, ACKNOWLEDGE_R),
    [RPR_ACTION_RESPONSE] = INTERACTION("ActionResponse", RPR_ROOT, ACTION_RESPONSE,
        FIELDS(DATA(action_response),
               PLAIN("RequestStatus", "RequestStatusEnum32", pdu.action_response.request_status))),
    [RPR_ACTION_RESPONSE_R] = INTERACTION("ActionResponseR", RPR_ACTION_RESPONSE,
        ACTION_RESPONSE_R),
    [RPR_EVENT_REPORT] = INTERACTION("EventReport", RPR_ROOT, EVENT_REPORT,
        FIELDS(ADDRESSED(event_report), DATUMS(event_report),
               PLAIN("EventType", "EventTypeEnum32", pdu.event_report.event_type))),
    [RPR_COMMENT] = INTERACTION("Comment", RPR_ROOT, COMMENT,
        FIELDS(ADDRESSED(comment), VARIABLE_DATUMS(comment))),
    [RPR_RECORD_R] = INTERACTION("RecordR", RPR_ROOT, RECORD_R,
        FIELDS(REQUEST(record_r), RELIABLY(record_r), CAUSE(record_r), SETS(record_r),
               PLAIN("ResponseSerialNumber", "UnsignedInteger32", pdu.record_r.serial))),
    [RPR_SET_RECORD_R] = INTERACTION("SetRecordR", RPR_ROOT, SET_RECORD_R,
        FIELDS(REQUEST(set_record_r), RELIABLY(set_record_r), SETS(set_record_r))),
    [RPR_RECORD_QUERY_R] = INTERACTION("RecordQueryR", RPR_ROOT, RECORD_QUERY_R,
        FIELDS(REQUEST(record_query_r), RELIABLY(record_query_r), CAUSE(record_query_r),
               INTERVAL(record_query_r),
               IDS("RecordIdentifiers", pdu.record_query_r.ids, pdu.record_query_r.id_count))),
};
/* clang-format on */
