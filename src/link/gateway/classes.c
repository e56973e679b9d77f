/* Questions to the table of classes. */
#include "link/gateway/mapping.h"
#include "link/gateway/rpr.h"

#include <stdio.h>
#include <string.h>

enum { PLATFORM_KIND = 1, LIFE_KIND = 3, FIRST_ANIMAL = 200 };

typedef struct Sort {
    RprClassId id;
    RprLook look;
} Sort;

static Sort sort_of(OrrDisEntityType type) {
    static const Sort kinds[] = {
        {RPR_PHYSICAL_ENTITY, RPR_OTHER},    {RPR_PLATFORM, RPR_OTHER},
        {RPR_MUNITION_ENTITY, RPR_MUNITION}, {RPR_HUMAN, RPR_LIFE},
        {RPR_PHYSICAL_ENTITY, RPR_OTHER},    {RPR_CULTURAL_FEATURE, RPR_CULTURE},
        {RPR_SUPPLIES, RPR_OTHER},           {RPR_RADIO_ENTITY, RPR_OTHER},
        {RPR_EXPENDABLES, RPR_OTHER},        {RPR_SENSOR_ENTITY, RPR_SENSOR}};
    static const Sort platforms[] = {{RPR_PLATFORM, RPR_OTHER},
                                     {RPR_GROUND_VEHICLE, RPR_LAND},
                                     {RPR_AIRCRAFT, RPR_AIR},
                                     {RPR_SURFACE_VESSEL, RPR_SURFACE},
                                     {RPR_SUBMERSIBLE_VESSEL, RPR_SUBSURFACE},
                                     {RPR_SPACECRAFT, RPR_SPACE}};
    if (type.kind == PLATFORM_KIND && type.domain < COUNT_OF(platforms))
        return platforms[type.domain];
    if (type.kind == LIFE_KIND && type.category >= FIRST_ANIMAL)
        return (Sort){RPR_NON_HUMAN, RPR_LIFE};
    return kinds[type.kind < COUNT_OF(kinds) ? type.kind : 0];
}

RprClassId rpr_class_of_entity(OrrDisEntityType type) { return sort_of(type).id; }

RprLook rpr_look(OrrDisEntityType type) { return sort_of(type).look; }

void rpr_class_name(RprClassId id, char *name, size_t size) {
    const RprClass *class = &rpr_classes[id];
    *name = 0;
    if (class->parent) rpr_class_name(class->parent, name, size);
    size_t length = strlen(name);
    snprintf(name + length, size - length, "%s%s", length ? "." : "", class->name);
}

void rpr_lay_out(RprClassId id, RprLayout *layout) {
    const RprClass *class = &rpr_classes[id];
    *layout = (RprLayout){0};
    if (class->parent) rpr_lay_out(class->parent, layout);
    layout->id = id;
    layout->inherited = layout->count;
    for (size_t i = 0; i < class->field_count; i++) {
        const RprField *field = &class->fields[i];
        size_t place = 0;
        while (place < layout->count && strcmp(layout->fields[place]->name, field->name) != 0)
            place++;
        layout->count += place == layout->count;
        layout->fields[place] = field;
        layout->needed |= (uint64_t)field->needed << place;
    }
}
