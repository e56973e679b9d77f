#include "models/dis/settings.h"

#include <string.h>

#define TIMEOUT_IN_HEARTBEATS 2.4
enum { STATIONARY_IN_TIMEOUTS = 12 };

#define FORCES(number) "friendly" number, "opposing" number, "neutral" number

static const OrrField guise_fields[] = {
    {ORR_FIELD(Guise, type), .help = "Its entity type, such as 1:1:225:1:1:3"},
    {ORR_FIELD(Guise, marking),
     .help = "Up to 11 ASCII characters; default: its name. Members of a group add their index"},
    {ORR_CHOICE(Guise, force, "other", FORCES(""), FORCES("-2"), FORCES("-3"), FORCES("-4"),
                FORCES("-5"), FORCES("-6"), FORCES("-7"), FORCES("-8"), FORCES("-9"),
                FORCES("-10")),
     .help = "Default: that of its side"},
    {ORR_FIELD(Guise, number), .min = "1", .max = "65533",
     .help = "Its entity number, or that of a group's first member; default: the next free one"},
    {ORR_FIELD(Guise, heading), .unit = "rad", .min = "-360 deg", .max = "360 deg",
     .help = "Where it faces until it first moves; default: north"},
    {ORR_FIELD(Guise, sent), .fallback = "true",
     .help = "Whether it appears as an entity; a munition's Fire and Detonation go out anyway"},
    {ORR_FIELD(Guise, warhead), .fallback = "1000", .min = "0", .max = "65535",
     .help = "A munition's code; 1000 is high explosive"},
    {ORR_FIELD(Guise, fuse), .fallback = "1000", .min = "0", .max = "65535",
     .help = "Likewise; 1000 is contact"},
    ORR_OUTFIT_FIELDS,
    {0},
};

static const OrrField sort_fields[] = {
    {ORR_FIELD(Sort, type), .required = true, .help = "The entity types, such as 1:2 or 1:*:222"},
    {"class", ORR_FIELD_TEXT, offsetof(Sort, class_name), .fallback = ORR_ROOT_CLASS,
     .help = "One of the scenario's `classes`"},
    {ORR_FIELD(Sort, cross_section), .unit = "m^2", .fallback = "10 m^2", .min = "0",
     .help = "Their mean radar cross section"},
    {ORR_FIELD(Sort, height), .unit = "m", .fallback = "10 m", .min = "0", .max = "10 km",
     .help = "Of their top above their position, for the horizon"},
    {ORR_FIELD(Sort, ignored), .fallback = "false", .help = "Whether they stay out of the model"},
    {0},
};

static const OrrField threshold_fields[] = {
    {ORR_FIELD(Thresholds, position), .unit = "m", .fallback = "1 m", .min = "1 cm",
     .max = "1000 km", .help = "How far off others' dead reckoning may be"},
    {ORR_FIELD(Thresholds, orientation), .unit = "rad", .fallback = "3 deg", .min = "0.1 deg",
     .max = "180 deg", .help = "The same for the orientation"},
    {0},
};

static const OrrField exercise_fields[] = {
    {ORR_FIELD(OrrExercise, version), .fallback = "7", .min = "5", .max = "7",
     .help = "Of the PDUs that it sends; it hears all"},
    {ORR_FIELD(OrrExercise, exercise), .fallback = "1", .min = "1", .max = "255",
     .help = "The number of the exercise"},
    {ORR_FIELD(OrrExercise, site), .fallback = "1", .min = "1", .max = "65534",
     .help = "The first part of its identifiers"},
    {ORR_FIELD(OrrExercise, application), .fallback = "1", .min = "1", .max = "65534",
     .help = "The second; no other program at the site may have it"},
    {ORR_FIELD(OrrExercise, applications), .fallback = "1", .min = "1", .max = "256",
     .help = "How many application numbers it takes; each holds 65,533 entities"},
    {ORR_FIELD(OrrExercise, address), .fallback = "127.0.0.1:3000",
     .help = "Where it sends: a host, a broadcast or a multicast address, and a port"},
    {ORR_FIELD(OrrExercise, listen),
     .help = "Where it listens, or `none`; default: the address's port, but the next one up if "
             "the address is this machine's loopback"},
    {ORR_FIELD(OrrExercise, interface), .help = "For multicast, such as eth0"},
    {ORR_FIELD(OrrExercise, hops), .fallback = "1", .min = "1", .max = "255",
     .help = "For multicast"},
    {ORR_FIELD(OrrExercise, bundle), .fallback = "0", .min = "0", .max = "8192",
     .help = "Joins PDUs into datagrams of up to so many bytes"},
    {"timestamps", ORR_FIELD_CHOICE, offsetof(OrrExercise, absolute), .fallback = "relative",
     .choices = (const char *const[]){"relative", "absolute", NULL},
     .help = "Absolute ones say that this machine keeps UTC"},
    {ORR_FIELD(OrrExercise, wait_for_start), .fallback = "false",
     .help = "Whether it shows its platforms and then freezes until a Start/Resume PDU comes"},
    {ORR_RECORD(Settings, thresholds, threshold_fields), .help = "Of dead reckoning"},
    {ORR_FIELD(OrrExercise, heartbeat), .unit = "s", .fallback = "5 s", .min = "10 ms",
     .max = "20 min", .help = "The longest time between an entity's PDUs"},
    {ORR_FIELD(Settings, timeout), .unit = ORR_TICKS, .min = "10 ms", .max = "1 d",
     .help = "After which a silent entity is removed; default: 2.4 heartbeats, and at least 12 s"},
    {ORR_FIELD(Settings, stationary_timeout), .unit = ORR_TICKS, .min = "10 ms", .max = "12 d",
     .help = "The same for one of version 7 that stands still; default: 12 times as long"},
    {ORR_FIELD(OrrExercise, limit), .fallback = "100000", .min = "0", .max = "1000000",
     .help = "The most outside entities at once"},
    {ORR_MAP_FIELD(Settings, platforms, ORR_RECORD_ITEM(Guise, guise_fields), .shorthand = true),
     .help = "How the model's entities appear, by name; `default` stands for all the others"},
    {ORR_LIST_FIELD(Settings, outside, ORR_RECORD_ITEM(Sort, sort_fields)),
     .help = "What outside entities become; the first entry that fits counts"},
    {ORR_LIST_FIELD(Settings, detonations, ORR_RECORD_ITEM(OrrLethality, orr_lethality_fields)),
     .help = "What others' munitions do to the model's platforms; likewise"},
    {0},
};

const OrrField exercise_key_fields[] = {
    {"dis", ORR_FIELD_RECORD, 0, .fields = exercise_fields, .size = sizeof(Settings),
     .help = "Makes the scenario's platforms take part in a DIS exercise."},
    {0},
};

bool read_type_pattern(OrrSetup *setup, const char *const *text, OrrDisPattern *pattern) {
    OrrError error;
    return orr_dis_read_pattern(*text, pattern, &error) ||
           orr_reject_at(setup, ORR_AT(*text), "%s", error.message);
}

static bool prepare_rules(OrrSetup *setup, const Settings *settings) {
    for (size_t i = 0; i < settings->outside.count; i++) {
        Sort *sort = (Sort *)&settings->outside.items[i];
        sort->object_class = orr_find_class(setup, ORR_AT(sort->class_name), sort->class_name);
        if (!sort->object_class || !read_type_pattern(setup, &sort->type, &sort->pattern))
            return false;
    }
    return true;
}

bool prepare_exercise(OrrSetup *setup, Settings *settings) {
    const OrrExercise *own = &settings->head;
    double ticks = orr_setup_ticks_per_second(setup);
    if (ticks < 1e3)
        return orr_reject(setup, NULL, "DIS needs a `resolution` of 1 ms or finer; give one");
    if (own->application + own->applications > ORR_DIS_ALL)
        return orr_reject_at(setup, ORR_AT(own->applications),
                             "the last application would be above 65534; begin with a lower one");
    /* Others keep to the usual heartbeat, however quick its own is. */
    if (!settings->timeout)
        settings->timeout = llround(TIMEOUT_IN_HEARTBEATS * fmax(own->heartbeat, 5) * ticks);
    if (!settings->stationary_timeout)
        settings->stationary_timeout = STATIONARY_IN_TIMEOUTS * settings->timeout;
    settings->simulation = (OrrDisSimulation){(uint16_t)own->site, (uint16_t)own->application,
                                              (uint8_t)own->exercise, (uint8_t)own->version};
    return prepare_rules(setup, settings);
}

OrrExerciseNews orr_exercise_news(const OrrExercise *own, const OrrDisPdu *pdu) {
    if (pdu->exercise != own->exercise) return ORR_NEWS_NONE;
    /* Each of these bodies begins with its sender's identifier. */
    bool is_own = orr_exercise_owns(own, pdu->entity_state.entity);
    switch (pdu->type) {
    case ORR_DIS_ENTITY_STATE:
    case ORR_DIS_ENTITY_STATE_UPDATE:
        return is_own ? ORR_NEWS_OWN : ORR_NEWS_STATE;
    case ORR_DIS_FIRE:
    case ORR_DIS_DETONATION: {
        /* Its shooter may be one that the exercise does not know. */
        OrrDisEventId event = pdu->fire.event;
        is_own |= orr_exercise_owns(own, (OrrDisId){event.site, event.application});
        return is_own ? ORR_NEWS_OWN : ORR_NEWS_SHOT;
    }
    case ORR_DIS_START_RESUME:
    case ORR_DIS_START_RESUME_R:
    case ORR_DIS_STOP_FREEZE:
    case ORR_DIS_STOP_FREEZE_R: {
        /* The model gives no orders, so none is an echo, whatever numbers its sender has. */
        OrrDisSimulation simulation = {(uint16_t)own->site, (uint16_t)own->application,
                                       pdu->exercise};
        return orr_dis_is_for(&simulation, pdu) ? ORR_NEWS_ORDER : ORR_NEWS_NONE;
    }
    default:
        return ORR_NEWS_NONE;
    }
}
