/* The classes that a scenario declares, and the attributes that types add to them. */
#include "models/proxy/directory.h"

#include <orrery/text.h>

#include <string.h>

enum { MAX_GENERATIONS = 64, MAX_CLASSES = 10000 };

const char *const attribute_kind_names[] = {
    "logical", "integer", "number", "text", "position", "list", "dynamic-number", "motion", NULL};

static const OrrField attribute_fields[] = {
    {ORR_FIELD_AS(WrittenAttribute, kind, ORR_FIELD_CHOICE), .choices = attribute_kind_names,
     .required = true, .help = "What it holds"},
    {ORR_FIELD(WrittenAttribute, unit), .help = "The unit of a number, such as kg"},
    {ORR_FIELD(WrittenAttribute, of), .help = "The class of a list's items"},
    {0},
};

static const OrrField class_fields[] = {
    {ORR_FIELD(WrittenClass, is), .help = "The class from which it inherits; default: ENTITY"},
    {ORR_MAP_FIELD(WrittenClass, attributes, ORR_RECORD_ITEM(WrittenAttribute, attribute_fields),
                   .shorthand = true),
     .help = "Its own attributes, by name"},
    {0},
};

const OrrField settings_fields[] = {
    {ORR_FIELD(Settings, proxy_delay), .unit = ORR_TICKS, .fallback = "100 ms", .max = "1 d",
     .help = "The time that a change takes to reach a proxy, which is the lookahead."},
    {ORR_MAP_FIELD(Settings, classes, ORR_RECORD_ITEM(WrittenClass, class_fields),
                   .shorthand = true),
     .help = "Classes of objects by name, each with its parent and its attributes."},
    {0},
};

/* A class's descendants follow it in the directory. */
const OrrClass *orr_descendant(const OrrClass *ancestor, uint32_t number) {
    return &((const Class *)ancestor)[number - ancestor->number].head;
}

const OrrClassAttribute *orr_find_attribute(const OrrClass *owner, const char *name) {
    for (; owner; owner = owner->parent) {
        for (const OrrClassAttribute *own = owner->attributes; own; own = own->next)
            if (strcmp(own->name, name) == 0) return own;
    }
    return NULL;
}

static const OrrClass *find_class(OrrSetup *setup, const Directory *directory, OrrSpot spot,
                                  const char *name) {
    for (size_t i = 0; i < directory->class_count; i++)
        if (strcmp(directory->class_names[i], name) == 0) return &directory->classes[i].head;
    orr_reject_name(setup, spot, "class", name, directory->class_names, directory->class_count);
    return NULL;
}

static const OrrClassAttribute *append_attribute(OrrSetup *setup, Directory *directory,
                                                 const OrrClass *owner, OrrClassAttribute wanted) {
    OrrClassAttribute *added = orr_keep(setup, sizeof *added);
    if (!added) return NULL;
    *added = (OrrClassAttribute){wanted.name,
                                 wanted.kind,
                                 wanted.unit,
                                 wanted.item_class,
                                 owner,
                                 NULL,
                                 directory->attribute_count++};
    const OrrClassAttribute **link = &directory->classes[owner->number].head.attributes;
    while (*link) link = &((OrrClassAttribute *)*link)->next;
    *link = added;
    return added;
}

static bool is_root(const char *name) { return strcmp(name, ORR_ROOT_CLASS) == 0; }

static const char *parent_name(const WrittenClass *written) {
    return written->is && *written->is ? written->is : ORR_ROOT_CLASS;
}

typedef struct Kin {
    const char *name;
    const struct Kin *child; /* the first, by name */
    const struct Kin *sibling;
} Kin;

/* Returns the root, or NULL if there is no memory. */
static const Kin *link_families(OrrSetup *setup, const Settings *settings) {
    size_t count = settings->classes.count;
    Kin *kin = orr_keep(setup, (count + 1) * sizeof *kin);
    if (!kin) return NULL;
    kin[count].name = ORR_ROOT_CLASS;
    for (size_t i = count; i-- > 0;) {
        kin[i].name = settings->classes.keys[i];
        if (is_root(kin[i].name)) continue;
        const char *name = parent_name(&settings->classes.items[i]);
        Kin *parent =
            &kin[is_root(name) ? count : orr_find_key(settings->classes.keys, count, name)];
        kin[i].sibling = parent->child;
        parent->child = &kin[i];
    }
    return &kin[count];
}

/* Numbers a class and then its descendants. */
static void add_family(Directory *directory, const Kin *kin, const OrrClass *parent) {
    uint32_t number = (uint32_t)directory->class_count++;
    OrrClass *added = &directory->classes[number].head;
    *added = (OrrClass){kin->name, parent, .number = number};
    directory->class_names[number] = kin->name;
    for (const Kin *child = kin->child; child; child = child->sibling)
        add_family(directory, child, added);
    added->last = (uint32_t)directory->class_count - 1;
}

static bool check_ancestry(OrrSetup *setup, const Settings *settings, size_t index) {
    const char *const *names = settings->classes.keys;
    size_t count = settings->classes.count;
    const WrittenClass *first = &settings->classes.items[index];
    if (is_root(names[index]) && first->is && *first->is)
        return orr_reject_at(setup, ORR_AT(first->is),
                             "%s is the root of all classes; leave its `is` out", ORR_ROOT_CLASS);
    const WrittenClass *written = first;
    for (int generation = 0; generation < MAX_GENERATIONS; generation++) {
        if (is_root(parent_name(written))) return true;
        size_t parent = orr_find_key(names, count, written->is);
        if (parent == count)
            return orr_reject_name(setup, ORR_AT(written->is), "class", written->is, names, count);
        written = &settings->classes.items[parent];
    }
    return orr_reject_at(setup, ORR_AT(first->is),
                         "the parents of %s go round in a circle, or are more than %d; let them "
                         "lead to %s",
                         orr_quote(names[index]).text, MAX_GENERATIONS, ORR_ROOT_CLASS);
}

static bool check_unit(OrrSetup *setup, const WrittenAttribute *written) {
    if (!written->unit) return true;
    if (written->kind != ORR_ATTRIBUTE_NUMBER && written->kind != ORR_ATTRIBUTE_DYNAMIC_NUMBER)
        return orr_reject_at(setup, ORR_AT(written->unit),
                             "only a number has a unit; leave it out");
    OrrError error;
    double ignored;
    return orr_read_quantity("0", written->unit, &ignored, &error) ||
           orr_reject_at(setup, ORR_AT(written->unit), "%s", error.message);
}

static bool add_written(OrrSetup *setup, Directory *directory, const OrrClass *owner,
                        const char *name, const WrittenAttribute *written) {
    const OrrClassAttribute *inherited = orr_find_attribute(owner, name);
    if (inherited)
        return orr_reject_at(setup, ORR_AT(*written), "%s has %s already; rename this one",
                             inherited->owner->name, orr_quote(name).text);
    if ((written->kind == ORR_ATTRIBUTE_LIST) != (written->of != NULL))
        return orr_reject_at(setup, ORR_AT(*written),
                             "a list names the class of its items, and nothing else does; write "
                             "{kind: list, of: CLASS}");
    OrrClassAttribute wanted = {name, written->kind, written->unit};
    if (written->of) {
        wanted.item_class = find_class(setup, directory, ORR_AT(written->of), written->of);
        if (!wanted.item_class) return false;
    }
    return check_unit(setup, written) && append_attribute(setup, directory, owner, wanted);
}

static bool add_attributes(OrrSetup *setup, const Settings *settings, const OrrClass *owner) {
    size_t index = orr_find_key(settings->classes.keys, settings->classes.count, owner->name);
    if (index == settings->classes.count) return true;
    const WrittenClass *written = &settings->classes.items[index];
    for (size_t i = 0; i < written->attributes.count; i++) {
        if (!add_written(setup, settings->directory, owner, written->attributes.keys[i],
                         &written->attributes.items[i]))
            return false;
    }
    return true;
}

static bool read_classes(OrrSetup *setup, const Settings *settings) {
    Directory *directory = settings->directory;
    if (settings->classes.count > MAX_CLASSES)
        return orr_reject_at(setup, ORR_AT(settings->classes),
                             "there are more than %d; tell objects apart by their attributes",
                             MAX_CLASSES);
    size_t most = settings->classes.count + 1;
    directory->classes = orr_keep(setup, most * sizeof *directory->classes);
    directory->class_names = orr_keep(setup, most * sizeof *directory->class_names);
    if (!directory->classes || !directory->class_names) return false;
    for (size_t i = 0; i < settings->classes.count; i++)
        if (!check_ancestry(setup, settings, i)) return false;
    const Kin *root = link_families(setup, settings);
    if (!root) return false;
    add_family(directory, root, NULL);
    if (!append_attribute(setup, directory, &directory->classes->head,
                          (OrrClassAttribute){"motion", ORR_ATTRIBUTE_MOTION}))
        return false;
    for (size_t i = 0; i < directory->class_count; i++)
        if (!add_attributes(setup, settings, &directory->classes[i].head)) return false;
    return true;
}

Directory *directory_of(OrrSetup *setup) {
    OrrLink hosts = orr_service_link(setup, &grid_type);
    Settings *settings = orr_linked_struct(setup, &hosts);
    if (!settings) {
        orr_reject(setup, NULL, "it uses proxies; give its type `.companion = &orr_proxies_type`");
        return NULL;
    }
    if (settings->directory) return settings->directory;
    if (settings->proxy_delay <= 0) {
        orr_reject_at(setup, ORR_AT(settings->proxy_delay),
                      "the delay is less than a tick; give a proxy_delay above 0, such as 1 s");
        return NULL;
    }
    settings->directory = orr_keep(setup, sizeof(Directory));
    if (!settings->directory) return NULL;
    *settings->directory = (Directory){settings->proxy_delay, hosts};
    if (!read_classes(setup, settings)) settings->directory = NULL;
    return settings->directory;
}

const OrrClass *orr_find_class(OrrSetup *setup, OrrSpot spot, const char *name) {
    const Directory *directory = directory_of(setup);
    return directory ? find_class(setup, directory, spot, name ? name : ORR_ROOT_CLASS) : NULL;
}

const OrrClassAttribute *orr_require_attribute(OrrSetup *setup, OrrSpot spot, const OrrClass *owner,
                                               const char *name) {
    const OrrClassAttribute *found = orr_find_attribute(owner, name);
    const Directory *directory = owner && !found ? directory_of(setup) : NULL;
    const char **names =
        directory ? orr_keep(setup, directory->attribute_count * sizeof *names) : NULL;
    if (!names) return found;
    size_t count = 0;
    for (; owner; owner = owner->parent)
        for (const OrrClassAttribute *own = owner->attributes; own; own = own->next)
            names[count++] = own->name;
    orr_reject_name(setup, spot, "attribute", name, names, count);
    return NULL;
}

static bool is_alike(const OrrClassAttribute *first, const OrrClassAttribute *second) {
    return first->kind == second->kind && first->item_class == second->item_class &&
           strcmp(first->unit ? first->unit : "", second->unit ? second->unit : "") == 0;
}

const OrrClassAttribute *orr_add_attribute(OrrSetup *setup, const OrrClass *owner,
                                           const OrrClassAttribute *wanted) {
    Directory *directory = owner ? directory_of(setup) : NULL;
    if (!directory) return NULL;
    const OrrClassAttribute *known = orr_find_attribute(owner, wanted->name);
    if (known && is_alike(known, wanted)) return known;
    for (uint32_t i = owner->number + 1; !known && i <= owner->last; i++)
        known = orr_find_attribute(&directory->classes[i].head, wanted->name);
    if (!known) return append_attribute(setup, directory, owner, *wanted);
    orr_reject(setup, NULL,
               "it gives every %s the %s '%s', which the class %s declares in another way; rename "
               "that attribute, or leave it out",
               owner->name, attribute_kind_names[wanted->kind], wanted->name, known->owner->name);
    return NULL;
}

OrrTime orr_proxy_delay(OrrSetup *setup) {
    const Directory *directory = directory_of(setup);
    return directory ? directory->delay : 0;
}
