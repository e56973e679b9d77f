/* The data types that the mapping uses, in the order of a module's sections. An enumeration lists
 * its enumerators only where a variant or a reader of logs needs them. */
#include "link/gateway/mapping.h"

const RprTypes rpr_types[] = {
    {FOM_BASIC, "RPRunsignedInteger16BE", NULL, NULL, "16"},
    {FOM_BASIC, "RPRunsignedInteger32BE", NULL, NULL, "32"},
    {FOM_BASIC, "RPRunsignedInteger64BE", NULL, NULL, "64"},
    {FOM_SIMPLE, "BitsUnsignedInteger16 UnsignedInteger16", "RPRunsignedInteger16BE"},
    {FOM_SIMPLE, "MeterFloat64", "HLAfloat64BE"},
    {FOM_SIMPLE,
     "AccelerationMeterPerSecondSquaredFloat32 AngleRadianFloat32 "
     "AngularVelocityRadianPerSecondFloat32 Float32 FrequencyHertzFloat32 "
     "InterrogationsPerSecondFloat32 LengthMeterFloat32 MassKilogramFloat32 MeterFloat32 "
     "PercentFloat32 PowerRatioDecibelMilliwattFloat32 PowerWattFloat32 TimeMicrosecondFloat32 "
     "VelocityMeterPerSecondFloat32 WavelengthMicronFloat32",
     "HLAfloat32BE"},
    {FOM_SIMPLE, "Octet", "HLAoctet"},
    {FOM_SIMPLE,
     "BitRateBitPerSecondUnsignedInteger32 TimeMillisecondUnsignedInteger32 "
     "TimestampUnsignedInteger32 UnsignedInteger32",
     "RPRunsignedInteger32BE"},
    {FOM_SIMPLE, "FrequencyHertzUnsignedInteger64 UnsignedInteger64", "RPRunsignedInteger64BE"},
    {FOM_SIMPLE, "ClockTimeHourInteger32 Integer32 TimeSecondInteger32", "HLAinteger32BE"},
    {FOM_SIMPLE, "Integer16 TransponderModeCAltitude100-FootInteger16", "HLAinteger16BE"},
    {FOM_ENUMERATED, "RPRboolean", "HLAoctet", "False:0 True:1"},
    {FOM_ENUMERATED, "ParameterTypeEnum32", "RPRunsignedInteger32BE",
     "ArticulatedPart:0 AttachedPart:1 Separation:2 EntityType:3 EntityAssociation:4"},
    {FOM_ENUMERATED,
     "ActionEnum32 ArticulatedPartsTypeEnum32 ArticulatedTypeMetricEnum32 CamouflageEnum32 "
     "ComplianceStateEnum32 CryptographicModeEnum32 DatumIdentifierEnum32 EncodingTypeEnum32 "
     "EventTypeEnum32 HatchStateEnum32 RequestStatusEnum32 StanceCodeEnum32 StationEnum32 "
     "TrailingEffectsCodeEnum32 UserProtocolEnum32 WeaponStateEnum32",
     "RPRunsignedInteger32BE"},
    {FOM_ENUMERATED,
     "AcknowledgeFlagEnum16 AmplitudeAngleModulationTypeEnum16 AmplitudeModulationTypeEnum16 "
     "AngleModulationTypeEnum16 CombinationModulationTypeEnum16 CryptographicSystemTypeEnum16 "
     "DesignatorCodeEnum16 DesignatorCodeNameEnum16 EmitterTypeEnum16 FuseTypeEnum16 "
     "IffSystemNameEnum16 IffSystemTypeEnum16 NomenclatureEnum16 PulseModulationTypeEnum16 "
     "RFModulationSystemTypeEnum16 ReceiverOperationalStatusEnum16 ResponseFlagEnum16 "
     "TacticalDataLinkTypeEnum16 UnmodulatedTypeEnum16 WarheadTypeEnum16",
     "RPRunsignedInteger16BE"},
    {FOM_ENUMERATED,
     "AcknowledgementProtocolEnum8 BeamFunctionCodeEnum8 CollisionTypeEnum8 "
     "DetonationResultCodeEnum8 EmitterFunctionEnum8 "
     "IffAlternateMode4Enum8 IffApplicableModesEnum8 IffOperationalParameter1Enum8 "
     "IffOperationalParameter2Enum8 IffSystemModeEnum8 MarkingEncodingEnum8 "
     "NomenclatureVersionEnum8 RadioInputSourceEnum8 ReferenceSystemEnum8 "
     "StopFreezeReasonEnum8 TransmitterOperationalStatusEnum8",
     "HLAoctet"},
    {FOM_ENUMERATED, "ForceIdentifierEnum8", "HLAoctet",
     "Other:0 Friendly:1 Opposing:2 Neutral:3 Friendly_2:4 Opposing_2:5 Neutral_2:6 "
     "Friendly_3:7 Opposing_3:8 Neutral_3:9 Friendly_4:10 Opposing_4:11 Neutral_4:12 "
     "Friendly_5:13 Opposing_5:14 Neutral_5:15 Friendly_6:16 Opposing_6:17 Neutral_6:18 "
     "Friendly_7:19 Opposing_7:20 Neutral_7:21 Friendly_8:22 Opposing_8:23 Neutral_8:24 "
     "Friendly_9:25 Opposing_9:26 Neutral_9:27 Friendly_10:28 Opposing_10:29 Neutral_10:30"},
    {FOM_ENUMERATED, "DeadReckoningAlgorithmEnum8", "HLAoctet",
     "Other:0 Static:1 DRM_FPW:2 DRM_RPW:3 DRM_RVW:4 DRM_FVW:5 DRM_FPB:6 DRM_RPB:7 DRM_RVB:8 "
     "DRM_FVB:9"},
    {FOM_ENUMERATED, "DamageStatusEnum32", "RPRunsignedInteger32BE",
     "NoDamage:0 SlightDamage:1 ModerateDamage:2 Destroyed:3"},
    {FOM_ENUMERATED, "AntennaPatternTypeEnum32", "RPRunsignedInteger32BE",
     "OmniDirectional:0 Beam:1 SphericalHarmonic:2"},
    {FOM_ENUMERATED, "MajorRFModulationTypeEnum16", "RPRunsignedInteger16BE",
     "Other:0 Amplitude:1 AmplitudeAndAngle:2 Angle:3 Combination:4 Pulse:5 Unmodulated:6 "
     "CarrierPhaseShiftModulation_CPSM_:7"},
    {FOM_ENUMERATED, "SpreadSpectrumEnum16", "RPRunsignedInteger16BE",
     "None:0 SINCGARSFrequencyHop:1"},
    {FOM_ARRAY, "RTIobjectId", "HLAASCIIchar", NULL, "Dynamic", "RPRnullTerminatedArray"},
    {FOM_ARRAY, "ArticulatedParameterStructLengthlessArray", "ArticulatedParameterStruct", NULL,
     "Dynamic", "RPRlengthlessArray"},
    {FOM_ARRAY, "SignalDataLengthlessArray1Plus", "Octet", NULL, "[1..2147483647]",
     "RPRlengthlessArray"},
    {FOM_ARRAY, "UnsignedInteger64Array1Plus", "UnsignedInteger64", NULL, "[1..2147483647]",
     "HLAvariableArray"},
    {FOM_ARRAY, "VariableDatumStructArray", "VariableDatumStruct", NULL, "Dynamic",
     "HLAvariableArray"},
    {FOM_ARRAY, "FixedDatumStructLengthlessArray", "FixedDatumStruct", NULL, "Dynamic",
     "RPRlengthlessArray"},
    {FOM_ARRAY, "DatumIdentifierLengthlessArray", "DatumIdentifierEnum32", NULL, "Dynamic",
     "RPRlengthlessArray"},
    {FOM_ARRAY, "OctetArray", "Octet", NULL, "Dynamic", "HLAvariableArray"},
    {FOM_ARRAY, "OctetPadding32Array", "Octet", NULL, "Dynamic", "RPRpaddingTo32Array"},
    {FOM_ARRAY, "RecordStructArray", "RecordStruct", NULL, "Dynamic", "HLAvariableArray"},
    {FOM_ARRAY, "RecordSetStructArray1Plus", "RecordSetStruct", NULL, "[1..2147483647]",
     "HLAvariableArray"},
    {FOM_ARRAY, "MarkingArray11", "Octet", NULL, "11", "HLAfixedArray"},
    {FOM_ARRAY, "CoefficientsLengthlessArray1Plus", "Float32", NULL, "[1..2147483647]",
     "RPRlengthlessArray"},
    {FOM_ARRAY, "OctetArray3", "Octet", NULL, "3", "HLAfixedArray"},
    {FOM_ARRAY, "AntennaPatternVariantStructLengthlessArray", "AntennaPatternVariantStruct", NULL,
     "Dynamic", "RPRlengthlessArray"},
    {FOM_ARRAY, "FundamentalParameterDataStructLengthlessArray", "FundamentalParameterDataStruct",
     NULL, "Dynamic", "RPRlengthlessArray"},
    {FOM_ARRAY, "RTIobjectIdArray", "RTIobjectId", NULL, "Dynamic", "HLAvariableArray"},
    {FOM_FIXED_RECORD, "FederateIdentifierStruct", NULL,
     "SiteID:UnsignedInteger16 ApplicationID:UnsignedInteger16"},
    {FOM_FIXED_RECORD, "EntityIdentifierStruct", NULL,
     "FederateIdentifier:FederateIdentifierStruct EntityNumber:UnsignedInteger16"},
    {FOM_FIXED_RECORD, "WorldLocationStruct", NULL, "X:MeterFloat64 Y:MeterFloat64 Z:MeterFloat64"},
    {FOM_FIXED_RECORD, "RelativePositionStruct", NULL,
     "BodyXDistance:MeterFloat32 BodyYDistance:MeterFloat32 BodyZDistance:MeterFloat32"},
    {FOM_FIXED_RECORD, "VelocityVectorStruct", NULL,
     "XVelocity:VelocityMeterPerSecondFloat32 YVelocity:VelocityMeterPerSecondFloat32 "
     "ZVelocity:VelocityMeterPerSecondFloat32"},
    {FOM_FIXED_RECORD, "EntityTypeStruct", NULL,
     "EntityKind:Octet Domain:Octet CountryCode:UnsignedInteger16 Category:Octet "
     "Subcategory:Octet Specific:Octet Extra:Octet"},
    {FOM_FIXED_RECORD, "EventIdentifierStruct", NULL,
     "EventCount:UnsignedInteger16 IssuingObjectIdentifier:RTIobjectId"},
    {FOM_FIXED_RECORD, "ArticulatedPartsStruct", NULL,
     "Class:ArticulatedPartsTypeEnum32 TypeMetric:ArticulatedTypeMetricEnum32 Value:Float32"},
    {FOM_FIXED_RECORD, "AttachedPartsStruct", NULL,
     "Station:StationEnum32 StoreType:EntityTypeStruct"},
    {FOM_FIXED_RECORD, "ArticulatedParameterStruct", NULL,
     "ArticulatedParameterChange:Octet PartAttachedTo:UnsignedInteger16 "
     "ParameterValue:ParameterValueVariantStruct"},
    {FOM_FIXED_RECORD, "VariableDatumStruct", NULL,
     "DatumID:DatumIdentifierEnum32 DatumLength:UnsignedInteger32 "
     "DatumValue:UnsignedInteger64Array1Plus"},
    {FOM_FIXED_RECORD, "FixedDatumStruct", NULL,
     "FixedDatumIdentifier:DatumIdentifierEnum32 FixedDatumValue:UnsignedInteger32"},
    {FOM_FIXED_RECORD, "RecordStruct", NULL,
     "NumberOfBits:UnsignedInteger32 NumberOfBytes-A-RecordData:OctetArray "
     "PaddingTo32:OctetPadding32Array"},
    {FOM_FIXED_RECORD, "RecordSetStruct", NULL,
     "RecordSetIdentifier:DatumIdentifierEnum32 RecordSetSerialNumber:UnsignedInteger32 "
     "NumberOfRecords-A-RecordValues:RecordStructArray"},
    {FOM_FIXED_RECORD, "ClockTimeStruct", NULL,
     "Hours:ClockTimeHourInteger32 TimePastTheHour:TimestampUnsignedInteger32"},
    {FOM_FIXED_RECORD, "OrientationStruct", NULL,
     "Psi:AngleRadianFloat32 Theta:AngleRadianFloat32 Phi:AngleRadianFloat32"},
    {FOM_FIXED_RECORD, "SpatialStaticStruct", NULL,
     "WorldLocation:WorldLocationStruct IsFrozen:RPRboolean Orientation:OrientationStruct"},
    {FOM_FIXED_RECORD, "SpatialFPStruct", NULL,
     "WorldLocation:WorldLocationStruct IsFrozen:RPRboolean Orientation:OrientationStruct "
     "VelocityVector:VelocityVectorStruct"},
    {FOM_FIXED_RECORD, "AngularVelocityVectorStruct", NULL,
     "XAngularVelocity:AngularVelocityRadianPerSecondFloat32 "
     "YAngularVelocity:AngularVelocityRadianPerSecondFloat32 "
     "ZAngularVelocity:AngularVelocityRadianPerSecondFloat32"},
    {FOM_FIXED_RECORD, "SpatialRPStruct", NULL,
     "WorldLocation:WorldLocationStruct IsFrozen:RPRboolean Orientation:OrientationStruct "
     "VelocityVector:VelocityVectorStruct AngularVelocity:AngularVelocityVectorStruct"},
    {FOM_FIXED_RECORD, "AccelerationVectorStruct", NULL,
     "XAcceleration:AccelerationMeterPerSecondSquaredFloat32 "
     "YAcceleration:AccelerationMeterPerSecondSquaredFloat32 "
     "ZAcceleration:AccelerationMeterPerSecondSquaredFloat32"},
    {FOM_FIXED_RECORD, "SpatialRVStruct", NULL,
     "WorldLocation:WorldLocationStruct IsFrozen:RPRboolean Orientation:OrientationStruct "
     "VelocityVector:VelocityVectorStruct AccelerationVector:AccelerationVectorStruct "
     "AngularVelocity:AngularVelocityVectorStruct"},
    {FOM_FIXED_RECORD, "SpatialFVStruct", NULL,
     "WorldLocation:WorldLocationStruct IsFrozen:RPRboolean Orientation:OrientationStruct "
     "VelocityVector:VelocityVectorStruct AccelerationVector:AccelerationVectorStruct"},
    {FOM_FIXED_RECORD, "MarkingStruct", NULL,
     "MarkingEncodingType:MarkingEncodingEnum8 MarkingData:MarkingArray11"},
    {FOM_FIXED_RECORD, "RadioTypeStruct", NULL,
     "EntityKind:Octet Domain:Octet CountryCode:UnsignedInteger16 Category:Octet "
     "NomenclatureVersion:NomenclatureVersionEnum8 Nomenclature:NomenclatureEnum16"},
    {FOM_FIXED_RECORD, "BeamAntennaStruct", NULL,
     "BeamOrientation:OrientationStruct BeamAzimuthBeamwidth:AngleRadianFloat32 "
     "BeamElevationBeamwidth:AngleRadianFloat32 ReferenceSystem:ReferenceSystemEnum8 "
     "Ez:Float32 Ex:Float32 BeamPhaseAngle:Float32"},
    {FOM_FIXED_RECORD, "SphericalHarmonicAntennaStruct", NULL,
     "Order:UnsignedInteger32 Coefficients:CoefficientsLengthlessArray1Plus "
     "ReferenceSystem:ReferenceSystemEnum8 Padding:OctetArray3"},
    {FOM_FIXED_RECORD, "SINCGARSModulationStruct", NULL,
     "FHNetID:Integer16 HopSetID:Integer16 LockoutSetID:Integer16 "
     "TransmissionSecurityKey:Integer16 FHSynchronizationTimeOffset:TimeSecondInteger32"},
    {FOM_FIXED_RECORD, "FundamentalParameterDataStruct", NULL,
     "ERP:PowerRatioDecibelMilliwattFloat32 Frequency:FrequencyHertzFloat32 "
     "PgRF:InterrogationsPerSecondFloat32 PulseWidth:TimeMicrosecondFloat32 "
     "BurstLength:Integer32 ApplicableModes:IffApplicableModesEnum8 Padding:OctetArray3"},
    {FOM_FIXED_RECORD, "EntityCoordinateVectorStruct", NULL,
     "XComponent:MeterFloat32 YComponent:MeterFloat32 ZComponent:MeterFloat32"},
    {FOM_FIXED_RECORD, "AudioDataTypeStruct", NULL,
     "StreamTag:UnsignedInteger64 EncodingType:EncodingTypeEnum32 "
     "SampleRate:BitRateBitPerSecondUnsignedInteger32 DataLength:BitsUnsignedInteger16 "
     "SampleCount:UnsignedInteger32 Data:SignalDataLengthlessArray1Plus"},
    {FOM_VARIANT_RECORD, "ParameterValueVariantStruct", "ParameterTypeEnum32",
     "ArticulatedPart:ArticulatedParts:ArticulatedPartsStruct "
     "AttachedPart:AttachedParts:AttachedPartsStruct",
     "ArticulatedParameterType"},
    {FOM_VARIANT_RECORD, "SpatialVariantStruct", "DeadReckoningAlgorithmEnum8",
     "Static:SpatialStatic:SpatialStaticStruct DRM_FPW:SpatialFPW:SpatialFPStruct "
     "DRM_RPW:SpatialRPW:SpatialRPStruct DRM_RVW:SpatialRVW:SpatialRVStruct "
     "DRM_FVW:SpatialFVW:SpatialFVStruct DRM_FPB:SpatialFPB:SpatialFPStruct "
     "DRM_RPB:SpatialRPB:SpatialRPStruct DRM_RVB:SpatialRVB:SpatialRVStruct "
     "DRM_FVB:SpatialFVB:SpatialFVStruct",
     "DeadReckoningAlgorithm"},
    {FOM_VARIANT_RECORD, "AntennaPatternVariantStruct", "AntennaPatternTypeEnum32",
     "Beam:BeamAntenna:BeamAntennaStruct "
     "SphericalHarmonic:SphericalHarmonicAntenna:SphericalHarmonicAntennaStruct",
     "AntennaPatternType"},
    {FOM_VARIANT_RECORD, "RFModulationTypeVariantStruct", "MajorRFModulationTypeEnum16",
     "Amplitude:AmplitudeModulationType:AmplitudeModulationTypeEnum16 "
     "AmplitudeAndAngle:AmplitudeAngleModulationType:AmplitudeAngleModulationTypeEnum16 "
     "Angle:AngleModulationType:AngleModulationTypeEnum16 "
     "Combination:CombinationModulationType:CombinationModulationTypeEnum16 "
     "Pulse:PulseModulationType:PulseModulationTypeEnum16 "
     "Unmodulated:UnmodulatedType:UnmodulatedTypeEnum16",
     "MajorModulationType"},
    {FOM_VARIANT_RECORD, "SpreadSpectrumVariantStruct", "SpreadSpectrumEnum16",
     "SINCGARSFrequencyHop:SINCGARSModulation:SINCGARSModulationStruct", "SpreadSpectrumType"},
    {0},
};
