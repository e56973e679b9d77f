/* Who the model's platforms are in the exercise: their types, markings, forces and numbers. */
#include "models/dis/escort.h"

#include <stdlib.h>
#include <string.h>

/* Seconds between the first states of two platforms, unless a heartbeat is too short for all. */
#define STARTING_INTERVAL 1e-4

enum { PLATFORM = 1, MUNITION = 2, MARKING_SIZE = 11, FORCES_IN_A_ROUND = 3 };

/* An entity or a group with a platform. */
typedef struct Member {
    const char *name;
    size_t end_component;
    Escort *escort;
    const char *side;
    bool is_munition;
    OrrCopies copies; /* a count of 0 for a template */
    const Guise *guise;
    uint32_t place;
} Member;

typedef struct Roster {
    Settings *settings;
    const Settings *written;
    size_t count;
    Member *members;
    uint64_t platforms; /* that are sent from the start */
} Roster;

static const Guise usual_guise = {.sent = true, .warhead = 1000, .fuse = 1000};

/* Finding them */

static const Guise *guise_of(const Settings *settings, const char *name) {
    size_t count = settings->platforms.count;
    size_t index = orr_find_key(settings->platforms.keys, count, name);
    if (index == count) index = orr_find_key(settings->platforms.keys, count, ORR_DEFAULT_KEY);
    return index < count ? &settings->platforms.items[index] : &usual_guise;
}

/* Reads the entity whose components begin there. */
static Member read_member(OrrSetup *setup, size_t first) {
    OrrLink link = orr_setup_component(setup, first);
    Member member = {orr_linked_entity_name(setup, &link), first,
                     .copies = orr_linked_copies(setup, &link)};
    for (; member.end_component < orr_setup_component_count(setup); member.end_component++) {
        link = orr_setup_component(setup, member.end_component);
        if (orr_linked_entity_name(setup, &link) != member.name) break;
        const OrrComponentType *type = orr_linked_type(setup, &link);
        void *self = orr_linked_struct(setup, &link);
        if (type == &orr_dis_entity_type) member.escort = self;
        if (type == &orr_platform_type) member.side = ((const OrrPlatform *)self)->side;
        member.is_munition |= type == &orr_munition_type;
    }
    return member;
}

static bool find_members(OrrSetup *setup, Roster *roster) {
    size_t components = orr_setup_component_count(setup);
    roster->members = orr_borrow(setup, components * sizeof(Member));
    for (size_t next = 0; roster->members && next < components;) {
        Member member = read_member(setup, next);
        next = member.end_component;
        if (member.copies.count)
            roster->settings->created.entity = member.copies.first + member.copies.count;
        if (!member.escort) continue;
        member.guise = guise_of(roster->settings, member.name);
        roster->platforms += member.guise->sent ? member.copies.count : 0;
        roster->members[roster->count++] = member;
    }
    return roster->members != NULL;
}

static int by_text(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

static bool check_names(OrrSetup *setup, const Roster *roster) {
    const char **names = orr_borrow(setup, (roster->count + 1) * sizeof *names);
    if (!names) return false;
    for (size_t i = 0; i < roster->count; i++) names[i] = roster->members[i].name;
    qsort((void *)names, roster->count, sizeof *names, by_text);
    for (size_t i = 0; i < roster->settings->platforms.count; i++) {
        const char *name = roster->settings->platforms.keys[i];
        if (strcmp(name, ORR_DEFAULT_KEY) != 0 &&
            orr_find_key(names, roster->count, name) == roster->count)
            return orr_reject_name(setup, ORR_AT(roster->settings->platforms.items[i]),
                                   "entity with a platform", name, names, roster->count);
    }
    return true;
}

/* Forces */

static bool has_force(const OrrSetup *setup, const Guise *guise) {
    return guise != &usual_guise && orr_is_given_at(setup, ORR_AT(guise->force));
}

static const Side *find_side(const Settings *settings, const char *name) {
    for (size_t i = 0; i < settings->side_count; i++)
        if (strcmp(settings->sides[i].name, name) == 0) return &settings->sides[i];
    return NULL;
}

uint8_t force_of_side(const Settings *settings, const char *side) {
    const Side *found = find_side(settings, side);
    return found ? found->force : 0;
}

static void add_side(Settings *settings, const char *name, int force) {
    if (!*name || find_side(settings, name)) return;
    settings->sides[settings->side_count++] = (Side){name, (uint8_t)force};
    if (!settings->side_of_force[force]) settings->side_of_force[force] = name;
}

/* 0 if the name says nothing. */
static int force_named_by(const char *side) {
    static const char *const names[] = {"blue", "red", "neutral", "friendly", "opposing"};
    for (int i = 0; i < (int)(sizeof names / sizeof *names); i++)
        if (strcmp(side, names[i]) == 0) return i % FORCES_IN_A_ROUND + 1;
    return 0;
}

static int free_force(const Settings *settings) {
    if (!settings->side_of_force[ORR_DIS_FRIENDLY]) return ORR_DIS_FRIENDLY;
    int force = ORR_DIS_OPPOSING;
    while (settings->side_of_force[force] && force + FORCES_IN_A_ROUND <= LAST_FORCE)
        force += FORCES_IN_A_ROUND;
    return force;
}

/* A force that no platform has is the side of the first force of its kind. */
static void name_other_forces(Settings *settings) {
    const char **sides = settings->side_of_force;
    sides[0] = "";
    if (!sides[ORR_DIS_FRIENDLY])
        sides[ORR_DIS_FRIENDLY] = find_side(settings, "blue") ? "friendly force" : "blue";
    if (!sides[ORR_DIS_OPPOSING])
        sides[ORR_DIS_OPPOSING] = find_side(settings, "red") ? "opposing force" : "red";
    for (int force = ORR_DIS_NEUTRAL; force <= LAST_FORCE; force++) {
        if (force % FORCES_IN_A_ROUND == 0) sides[force] = "neutral";
        if (!sides[force]) sides[force] = sides[force % FORCES_IN_A_ROUND];
    }
}

/* By what is given, then by the sides' names, and then in the order of the file. */
static bool assign_forces(OrrSetup *setup, const Roster *roster) {
    Settings *settings = roster->settings;
    settings->sides = orr_keep(setup, (roster->count + 1) * sizeof(Side));
    if (!settings->sides) return false;
    const Member *end = roster->members + roster->count;
    for (const Member *member = roster->members; member < end; member++)
        if (has_force(setup, member->guise)) add_side(settings, member->side, member->guise->force);
    for (const Member *member = roster->members; member < end; member++) {
        int force = force_named_by(member->side);
        if (force == ORR_DIS_NEUTRAL || (force && !settings->side_of_force[force]))
            add_side(settings, member->side, force);
    }
    for (const Member *member = roster->members; member < end; member++)
        add_side(settings, member->side, free_force(settings));
    name_other_forces(settings);
    return true;
}

/* Numbers. A place counts them from 0, through all of the model's applications. */

static int by_number(const void *first, const void *second) {
    int64_t one = (*(Member *const *)first)->guise->number;
    int64_t other = (*(Member *const *)second)->guise->number;
    return one != other ? (one > other) - (one < other) : (first > second) - (first < second);
}

static bool needs_number(const Member *member) {
    return member->copies.count && member->guise->sent;
}

/* Those whose number is given, in its order. */
static bool list_fixed(OrrSetup *setup, const Roster *roster, Member **fixed) {
    size_t count = 0;
    for (Member *member = roster->members; member < roster->members + roster->count; member++) {
        if (member->guise->number && !member->copies.count)
            return orr_reject_at(setup, ORR_AT(member->guise->number),
                                 "the members of the template '%s' are numbered as they come; "
                                 "leave this out",
                                 member->name);
        if (!member->guise->number || !needs_number(member)) continue;
        member->place = (uint32_t)member->guise->number - 1;
        fixed[count++] = member;
    }
    qsort((void *)fixed, count, sizeof *fixed, by_number);
    for (size_t i = 1; i < count; i++) {
        const Member *before = fixed[i - 1];
        if (fixed[i]->place < before->place + before->copies.count)
            return orr_reject_at(setup, ORR_AT(fixed[i]->guise->number),
                                 "'%s' has the numbers from %u to %u; give '%s' another",
                                 before->name, before->place + 1,
                                 before->place + before->copies.count, fixed[i]->name);
    }
    return true;
}

/* What is created gets the widest gap after the numbers that are handed out. */
static bool place_created(OrrSetup *setup, const Roster *roster, Member *const *fixed,
                          uint64_t next) {
    Settings *settings = roster->settings;
    uint64_t room = (uint64_t)settings->head.applications * LAST_ENTITY;
    for (;; fixed++) {
        uint64_t end = *fixed ? (*fixed)->place : room;
        if (end < next)
            return orr_reject_at(setup, ORR_AT(roster->written->head.applications),
                                 "the platforms need %llu numbers, and an application has %d; give "
                                 "`applications: %llu`",
                                 (unsigned long long)next, LAST_ENTITY,
                                 (unsigned long long)(next / LAST_ENTITY) + 1);
        if (end - next > settings->created.count)
            settings->created =
                (Block){settings->created.entity, (uint32_t)(end - next), (uint32_t)next};
        if (!*fixed) break;
        next = (uint64_t)(*fixed)->place + (*fixed)->copies.count;
    }
    settings->head.entity_limit = (uint64_t)settings->created.entity + settings->created.count;
    return true;
}

static bool assign_numbers(OrrSetup *setup, const Roster *roster) {
    Settings *settings = roster->settings;
    Member **fixed = (Member **)orr_borrow(setup, (roster->count + 1) * sizeof *fixed);
    settings->blocks = orr_keep(setup, (roster->count + 1) * sizeof(Block));
    if (!fixed || !settings->blocks || !list_fixed(setup, roster, fixed)) return false;
    uint64_t next = 0;
    for (Member *member = roster->members; member < roster->members + roster->count; member++) {
        if (!needs_number(member)) continue;
        if (!member->guise->number) {
            for (; *fixed && (*fixed)->place < next + member->copies.count; fixed++)
                next = (uint64_t)(*fixed)->place + (*fixed)->copies.count;
            member->place = (uint32_t)next;
            next += member->copies.count;
        }
        settings->blocks[settings->block_count++] =
            (Block){member->copies.first, member->copies.count, member->place};
    }
    return place_created(setup, roster, fixed, next);
}

static int against_block(const void *wanted, const void *item) {
    uint64_t entity = *(const uint64_t *)wanted;
    const Block *block = item;
    return entity < block->entity ? -1 : entity - block->entity >= block->count;
}

OrrDisId dis_id_of(const Settings *settings, uint64_t object) {
    if (object == orr_outside_id(OUTSIDE_PREFIX, object))
        return (OrrDisId){(uint16_t)(object >> 32), (uint16_t)(object >> 16), (uint16_t)object};
    if (object >= ORR_NO_TARGET) return (OrrDisId){0};
    const Block *block = object >= settings->created.entity
                             ? &settings->created
                             : bsearch(&object, settings->blocks, settings->block_count,
                                       sizeof(Block), against_block);
    if (!block || !block->count) return (OrrDisId){0};
    uint64_t place = block->place + (object - block->entity) % block->count;
    return (OrrDisId){settings->simulation.site,
                      (uint16_t)(settings->simulation.application + place / LAST_ENTITY),
                      (uint16_t)(place % LAST_ENTITY + 1)};
}

uint64_t entity_with_id(const Settings *settings, OrrDisId id) {
    if (!orr_exercise_owns(&settings->head, id) || !id.entity || id.entity > LAST_ENTITY)
        return ORR_NO_TARGET;
    uint32_t place =
        (uint32_t)(id.application - settings->simulation.application) * LAST_ENTITY + id.entity - 1;
    for (size_t i = 0; i <= settings->block_count; i++) {
        const Block *block = i < settings->block_count ? &settings->blocks[i] : &settings->created;
        if (place - block->place < block->count) return block->entity + (place - block->place);
    }
    return ORR_NO_TARGET;
}

/* Parts */

static bool read_type(OrrSetup *setup, const Member *member, Part *part) {
    const Guise *guise = member->guise;
    OrrDisPattern pattern = {{member->is_munition ? MUNITION : PLATFORM}};
    bool inherited = member->is_munition && guise == guise_of(part->settings, ORR_DEFAULT_KEY);
    if (guise->type && !inherited) {
        if (!read_type_pattern(setup, &guise->type, &pattern)) return false;
        if (strchr(guise->type, '*'))
            return orr_reject_at(setup, ORR_AT(guise->type),
                                 "an entity has one type; write 0 for a part that is unknown");
    } else if (guise->sent) {
        orr_warn(setup, ORR_AT(*member->escort),
                 "it has no entity type, so others cannot tell what it is; give one under "
                 "`dis.platforms`");
    }
    part->type = pattern.type;
    return true;
}

static bool read_marking(OrrSetup *setup, const Member *member, Part *part) {
    const char *const *marking = &member->guise->marking;
    part->marking = *marking ? *marking : member->name;
    size_t length = 0;
    while (*marking && (*marking)[length] >= ' ' && (*marking)[length] <= '~') length++;
    return !*marking || (!(*marking)[length] && length <= MARKING_SIZE) ||
           orr_reject_at(setup, ORR_AT(*marking),
                         "%s does not fit a marking; write up to %d ASCII characters",
                         orr_quote(*marking).text, MARKING_SIZE);
}

static bool check_emitters(OrrSetup *setup, const Member *member, const Settings *settings) {
    const OrrOutfit *outfit = &member->guise->outfit;
    const OrrAntennas *antennas = &member->escort->antennas;
    bool is_own = member->guise != guise_of(settings, ORR_DEFAULT_KEY);
    for (size_t i = 0; is_own && i < outfit->emitters.count; i++) {
        const char *name = outfit->emitters.keys[i];
        if (strcmp(name, ORR_DEFAULT_KEY) != 0 &&
            orr_find_key(antennas->names, antennas->count, name) == antennas->count)
            return orr_reject_name(setup, ORR_AT(outfit->emitters.items[i]), "radar", name,
                                   antennas->names, antennas->count);
    }
    return true;
}

static bool hand_out_parts(OrrSetup *setup, const Roster *roster) {
    Settings *settings = roster->settings;
    double interval =
        fmin(STARTING_INTERVAL, settings->head.heartbeat / fmax((double)roster->platforms, 1));
    for (const Member *member = roster->members; member < roster->members + roster->count;
         member++) {
        Part *part = orr_keep(setup, sizeof *part);
        if (!part) return false;
        bool waits = needs_number(member);
        *part = (Part){settings,
                       member->guise,
                       .counted = member->copies.counted || !member->copies.count,
                       .has_force = has_force(setup, member->guise),
                       .first = waits ? settings->head.announced : 0,
                       .interval = waits ? interval : 0};
        settings->head.announced += part->interval * member->copies.count;
        member->escort->part = part;
        if (!read_type(setup, member, part) || !read_marking(setup, member, part) ||
            !check_emitters(setup, member, settings) ||
            !orr_check_joints(setup, &member->guise->outfit))
            return false;
    }
    return true;
}

bool draw_up_roster(OrrSetup *setup, Settings *settings, const Settings *written) {
    Roster roster = {settings, written};
    return find_members(setup, &roster) && check_names(setup, &roster) &&
           assign_forces(setup, &roster) && assign_numbers(setup, &roster) &&
           hand_out_parts(setup, &roster);
}
