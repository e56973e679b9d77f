/* Articulated parts and emissions. A platform is a point, so the parts are only for others to look
 * at. */
#include <orrery/outfit.h>

#include <math.h>

#define LIGHT_SPEED 299792458.0
#define USUAL_FREQUENCY 3e9
#define USUAL_BANDWIDTH 1e6
#define USUAL_POWER 1e6

enum { TURRET_AZIMUTH = 4096 + 11, GUN_ELEVATION = 4416 + 13, METRICS_IN_A_CLASS = 32 };
enum { TURRET_JOINTS = 2, SEARCH = 1, SURVEILLANCE = 2 };

const OrrField orr_emitter_fields[] = {
    {ORR_FIELD(OrrEmitter, name), .min = "0", .max = "65535",
     .help = "Its code among emitter names"},
    {ORR_FIELD(OrrEmitter, function), .fallback = "2", .min = "0", .max = "255",
     .help = "The code of what it is for; 2 is surveillance"},
    {ORR_FIELD(OrrEmitter, frequency), .unit = "1/s", .min = "1 Hz", .max = "1e15 Hz",
     .help = "Default: that of the radar's `equation`, or 3 GHz"},
    {ORR_FIELD(OrrEmitter, power), .unit = "W", .min = "1e-9 W", .max = "1e18 W",
     .help = "Effective radiated; default: from the radar's `equation`, or 1 MW"},
    {0},
};

const OrrField orr_joint_fields[] = {
    {ORR_FIELD(OrrJoint, type), .required = true, .min = "1024", .max = "4294967295",
     .help = "Its class plus its metric, such as 3073 for the position of the landing gear"},
    {ORR_FIELD(OrrJoint, value), .fallback = "0", .min = "-1e30", .max = "1e30",
     .help = "As it is sent: an angle in radians, a length in metres"},
    {ORR_FIELD(OrrJoint, on), .fallback = "0", .min = "0",
     .help = "The part that carries it, counted from 1; default: the entity"},
    {0},
};

/* Parts */

bool orr_check_joints(OrrSetup *setup, const OrrOutfit *outfit) {
    int before = outfit->turret ? TURRET_JOINTS : 0;
    for (size_t i = 0; i < outfit->parts.count; i++, before++) {
        const OrrJoint *joint = &outfit->parts.items[i];
        if (before == ORR_MAX_JOINTS)
            return orr_reject_at(setup, ORR_AT(*joint),
                                 "an entity has at most %d parts; leave some out", ORR_MAX_JOINTS);
        if (joint->type % METRICS_IN_A_CLASS == 0)
            return orr_reject_at(setup, ORR_AT(joint->type),
                                 "this is only a class; add a metric to it, such as 1 for its "
                                 "position, 11 for its azimuth or 13 for its elevation");
        if (joint->on > before)
            return orr_reject_at(setup, ORR_AT(joint->on),
                                 "a part is carried by one before it; give at most %d", before);
    }
    return true;
}

void orr_lay_gun(OrrTurret *turret, OrrEuler orientation, OrrVector line) {
    OrrAxes body = orr_axes_of(orientation);
    line = orr_into_axes(&body, line);
    turret->changes++;
    turret->azimuth = (float)atan2(line.y, line.x);
    turret->elevation = (float)atan2(-line.z, hypot(line.x, line.y));
}

uint8_t orr_list_joints(const OrrOutfit *outfit, OrrTurret turret,
                        OrrDisParameter joints[ORR_MAX_JOINTS]) {
    uint8_t count = 0;
    if (outfit->turret) {
        joints[count++] =
            (OrrDisParameter){.articulation = {turret.changes, 0, TURRET_AZIMUTH, turret.azimuth}};
        joints[count++] =
            (OrrDisParameter){.articulation = {turret.changes, 1, GUN_ELEVATION, turret.elevation}};
    }
    for (size_t i = 0; i < outfit->parts.count; i++) {
        const OrrJoint *joint = &outfit->parts.items[i];
        joints[count++] = (OrrDisParameter){
            .articulation = {0, (uint16_t)joint->on, (uint32_t)joint->type, (float)joint->value}};
    }
    return count;
}

/* Emissions */

bool orr_find_antennas(OrrSetup *setup, OrrAntennas *antennas) {
    size_t siblings = orr_sibling_count(setup);
    *antennas = (OrrAntennas){0, (const char **)orr_keep(setup, siblings * sizeof(char *)),
                              orr_keep(setup, siblings * sizeof(OrrLink))};
    if (!antennas->names || !antennas->radars) return false;
    for (size_t i = 0; i < siblings; i++) {
        OrrLink link = orr_sibling(setup, i);
        if (orr_linked_type(setup, &link) != &orr_radar_type) continue;
        if (antennas->count == ORR_MAX_RADARS)
            return orr_reject(setup, NULL,
                              "an Emission PDU holds %d radars; move some to another entity",
                              ORR_MAX_RADARS);
        antennas->names[antennas->count] = orr_linked_name(setup, &link);
        antennas->radars[antennas->count++] = link;
    }
    return true;
}

static OrrEmitter emitter_named(const OrrOutfit *outfit, const char *name) {
    size_t count = outfit->emitters.count;
    size_t index = orr_find_key(outfit->emitters.keys, count, name);
    if (index == count) index = orr_find_key(outfit->emitters.keys, count, ORR_DEFAULT_KEY);
    return index < count ? outfit->emitters.items[index] : (OrrEmitter){.function = SURVEILLANCE};
}

static double first_given(double first, double second, double usual) {
    if (first > 0) return first;
    return second > 0 ? second : usual;
}

/* It turns all round, and waits for the echo from its range before the next pulse. */
static OrrDisBeam beam_of(const OrrEmitter *emitter, const OrrEmission *radar) {
    double bandwidth = first_given(0, radar->bandwidth, USUAL_BANDWIDTH);
    double power = first_given(emitter->power, radar->power, USUAL_POWER);
    return (OrrDisBeam){
        .number = 1,
        .frequency = (float)first_given(emitter->frequency, radar->frequency, USUAL_FREQUENCY),
        .power = (float)(10 * log10(power) + 30),
        .pulse_frequency = (float)(LIGHT_SPEED / (2 * radar->range)),
        .pulse_width = (float)(1e6 / bandwidth),
        .scan = {0, (float)ORR_PI, 0, (float)(ORR_PI / 2), (float)(100 * radar->turned)},
        .function = SEARCH};
}

void orr_describe_radars(OrrContext *sim, const OrrPlatform *platform, const OrrOutfit *outfit,
                         const OrrAntennas *antennas, OrrRadiation *radiation) {
    radiation->any = false;
    for (size_t i = 0; i < antennas->count; i++) {
        OrrEmitter emitter = emitter_named(outfit, antennas->names[i]);
        OrrEmission radar = orr_radar_emission(sim, orr_link_component(sim, &antennas->radars[i]));
        radiation->beams[i] = beam_of(&emitter, &radar);
        radiation->systems[i] = (OrrDisEmitter){.beam_count = radar.on,
                                                .emitter_name = (uint16_t)emitter.name,
                                                .function = (uint8_t)emitter.function,
                                                .number = (uint8_t)(i + 1),
                                                .relative_location.z = (float)-platform->height,
                                                .beams = &radiation->beams[i]};
        radiation->any |= radar.on;
    }
}
