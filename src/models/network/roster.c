/* Which nodes each network has, and their addresses and names. */
#include "models/network/node.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_NODES = 1 << 24 };

static bool has_interface(const OrrSetup *setup, const OrrLink *link, const char *name) {
    const OrrComponentType *type = orr_linked_type(setup, link);
    return type && type->interface_name && strcmp(type->interface_name, name) == 0;
}

static bool is_network(const OrrSetup *setup, const OrrLink *link) {
    return has_interface(setup, link, ORR_NETWORK_INTERFACE);
}

static bool open_plan(OrrSetup *setup, const OrrLink *link) {
    OrrNetwork *network = orr_linked_struct(setup, link);
    network->plan = orr_keep(setup, sizeof *network->plan);
    if (!network->plan) return false;
    *network->plan = (Plan){.protocol = orr_linked_type(setup, link)->interface,
                            .name = orr_linked_name(setup, link),
                            .news_delay = ORR_NEVER,
                            .lookahead = ORR_NEVER};
    return true;
}

static bool check_home(OrrSetup *setup, const OrrLink *link, const Port *port) {
    const OrrLink *network = &port->node.below;
    if (!is_network(setup, network))
        return orr_reject_at(setup, ORR_AT(*network),
                             "'%s' is of the type '%s', not a network; name one, such as a `can`",
                             orr_linked_name(setup, network),
                             orr_linked_type(setup, network)->name);
    if (network->entity == ORR_OWN_ENTITY) return true;
    OrrCopies copies = orr_linked_copies(setup, network);
    if (copies.counted || !copies.count)
        return orr_reject_at(setup, ORR_AT(*network),
                             "each copy of '%s' has a network of its own, which only its own nodes "
                             "can join; move the network into an entity without `count`",
                             orr_linked_entity_name(setup, network));
    return orr_linked_copies(setup, link).count ||
           orr_reject_at(setup, ORR_AT(*network),
                         "a network's nodes are numbered before the run, so a template cannot join "
                         "one; use `count`, and switch the nodes on when they are needed");
}

static void inherit(const OrrSetup *setup, const OrrNetwork *network, Port *port) {
    if (!orr_is_given_at(setup, ORR_AT(port->pre_delay))) port->pre_delay = network->pre_delay;
    if (!orr_is_given_at(setup, ORR_AT(port->post_delay))) port->post_delay = network->post_delay;
    if (!orr_is_given_at(setup, ORR_AT(port->power))) port->power = network->power;
}

static bool join(OrrSetup *setup, const OrrLink *link) {
    Port *port = orr_linked_struct(setup, link);
    if (!check_home(setup, link, port)) return false;
    const OrrNetwork *network = orr_linked_struct(setup, &port->node.below);
    Plan *plan = network->plan;
    Member *member = orr_keep(setup, sizeof *member);
    if (!member) return false;
    inherit(setup, network, port);
    OrrCopies copies = orr_linked_copies(setup, link);
    bool remote = port->node.below.entity != ORR_OWN_ENTITY;
    *member = (Member){.port = port,
                       .entity = orr_linked_entity_name(setup, link),
                       .name = orr_linked_name(setup, link),
                       .count = remote ? copies.count : 1,
                       .counted = remote && copies.counted,
                       .remote = remote,
                       .drained = port->battery.count > 0,
                       .drawn = port->drawn,
                       .post_delay = port->post_delay,
                       .next = plan->joined};
    if (member->count > MAX_NODES - plan->node_count)
        return orr_reject_at(setup, ORR_AT(port->node.below),
                             "'%s' would have too many nodes; it may have %d", plan->name,
                             MAX_NODES);
    plan->joined = member;
    plan->member_count++;
    plan->node_count += member->count;
    if (port->pre_delay < plan->news_delay) plan->news_delay = port->pre_delay;
    if (remote && port->post_delay < plan->lookahead) plan->lookahead = port->post_delay;
    port->member = member;
    port->plan = plan;
    return true;
}

static int compare_members(const void *first_pointer, const void *second_pointer) {
    const Member *first = *(Member *const *)first_pointer;
    const Member *second = *(Member *const *)second_pointer;
    if (first->first != second->first) return first->first < second->first ? -1 : 1;
    int order = strcmp(first->entity, second->entity);
    return order ? order : strcmp(first->name, second->name);
}

/* Puts the members that have a `number` into plan->members, in order. */
static bool list_numbered(OrrSetup *setup, Plan *plan, size_t *count) {
    for (Member *member = plan->joined; member; member = member->next) {
        int64_t number = member->port->number;
        if (!number) continue;
        if (number > (int64_t)(plan->node_count - member->count) + 1)
            return orr_reject_at(setup, ORR_AT(member->port->number),
                                 "'%s' has %u nodes; number them from 1 to %u", plan->name,
                                 plan->node_count, plan->node_count);
        member->first = (OrrAddress)number;
        plan->members[(*count)++] = member;
    }
    qsort(plan->members, *count, sizeof *plan->members, compare_members);
    return true;
}

static bool check_numbers(OrrSetup *setup, const Plan *plan) {
    for (size_t i = 1; i < plan->member_count; i++) {
        const Member *before = plan->members[i - 1];
        const Member *member = plan->members[i];
        if (before->first + before->count <= member->first) continue;
        return orr_reject_at(setup, ORR_AT(member->port->number),
                             "the number %u belongs to '%s' already; choose another", member->first,
                             member_label(before).text);
    }
    return true;
}

/* The others take the free numbers in turn. */
static bool number_members(OrrSetup *setup, Plan *plan) {
    plan->members = orr_keep(setup, (plan->member_count + 1) * sizeof *plan->members);
    size_t numbered = 0;
    if (!plan->members || !list_numbered(setup, plan, &numbered)) return false;
    size_t count = numbered;
    size_t passed = 0;
    OrrAddress next = 1;
    for (Member *member = plan->joined; member; member = member->next) {
        if (member->first) continue;
        while (passed < numbered && plan->members[passed]->first == next)
            next += plan->members[passed++]->count;
        member->first = next;
        next += member->count;
        plan->members[count++] = member;
    }
    qsort(plan->members, count, sizeof *plan->members, compare_members);
    return check_numbers(setup, plan);
}

/* The geometric mean, by which the cells of the spatial index are sized. */
static double usual_power(const OrrNetwork *network) {
    double sum = 0;
    double count = 0;
    for (const Member *member = network->plan->joined; member; member = member->next) {
        if (member->port->power <= 0) continue;
        sum += member->count * log(member->port->power);
        count += member->count;
    }
    return count > 0 ? exp(sum / count) : network->threshold;
}

static bool close_plan(OrrSetup *setup, const OrrLink *link) {
    OrrNetwork *network = orr_linked_struct(setup, link);
    network->node_count = network->plan->node_count;
    network->plan->usual_power = usual_power(network);
    return number_members(setup, network->plan);
}

bool survey_networks(OrrSetup *setup, const OrrNetwork *any) {
    if (any->plan) return true;
    size_t count = orr_setup_component_count(setup);
    for (size_t i = 0; i < count; i++) {
        OrrLink link = orr_setup_component(setup, i);
        if (is_network(setup, &link) && !open_plan(setup, &link)) return false;
    }
    /* Backwards, since each joins at the head of its network's list. */
    for (size_t i = count; i-- > 0;) {
        OrrLink link = orr_setup_component(setup, i);
        if (orr_linked_type(setup, &link) == &orr_node_type && !join(setup, &link)) return false;
    }
    for (size_t i = 0; i < count; i++) {
        OrrLink link = orr_setup_component(setup, i);
        if (is_network(setup, &link) && !close_plan(setup, &link)) return false;
    }
    return true;
}

static Port *refuse_link(OrrSetup *setup, OrrSpot spot, const OrrLink *link, const char *wanted) {
    orr_reject_at(setup, spot, "'%s' is of the type '%s'; name %s", orr_linked_name(setup, link),
                  orr_linked_type(setup, link)->name, wanted);
    return NULL;
}

/* Of any entity. */
static Port *port_behind(OrrSetup *setup, OrrSpot spot, const OrrLink *link) {
    if (!has_interface(setup, link, NODE_INTERFACE))
        return refuse_link(setup, spot, link, "a `node`, or a router such as an `aodv`");
    const OrrNode *node = orr_linked_struct(setup, link);
    if (orr_linked_type(setup, link) != &orr_node_type) {
        link = &node->below;
        if (orr_linked_type(setup, link) != &orr_node_type)
            return refuse_link(setup, ORR_AT(*link), link, "a `node`");
    }
    Port *port = orr_linked_struct(setup, link);
    if (!check_home(setup, link, port)) return NULL;
    return survey_networks(setup, orr_linked_struct(setup, &port->node.below)) ? port : NULL;
}

Port *find_port(OrrSetup *setup, OrrSpot spot, const OrrLink *link) {
    if (!link->count) {
        orr_reject_at(setup, spot, "no node is named; add `node`");
        return NULL;
    }
    if (link->entity == ORR_OWN_ENTITY) return port_behind(setup, spot, link);
    orr_reject_at(setup, spot,
                  "'%s' lies in the entity '%s'; a node must be in the entity that uses it",
                  orr_linked_name(setup, link), orr_linked_entity_name(setup, link));
    return NULL;
}

bool find_nodes(OrrSetup *setup, OrrSpot spot, const Plan *plan, const char *name,
                OrrAddress *first, uint32_t *count) {
    OrrLink link;
    if (!orr_find_link(setup, spot, name, NULL, &link)) return false;
    const Port *port = port_behind(setup, spot, &link);
    if (!port) return false;
    if (port->plan != plan)
        return orr_reject_at(setup, spot, "%s is on the network '%s'; name a node of '%s'",
                             orr_quote(name).text, port->plan->name, plan->name);
    const Member *member = port->member;
    *first = member->first;
    *count = 1;
    if (!member->counted) return true;
    if (link.entity == ORR_OWN_ENTITY) {
        *first |= IN_OWN_COPY;
    } else {
        *first += link.entity - orr_linked_copies(setup, &link).first;
        *count = link.count;
    }
    return true;
}

size_t find_network_member(const Plan *plan, OrrAddress address) {
    size_t low = 0;
    for (size_t high = plan->member_count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(plan->members[middle]->first <= address ? &low : &high) = middle;
    }
    return low;
}

Label member_label(const Member *member) {
    Label label;
    snprintf(label.text, sizeof label.text, "%s%s%s", member->remote ? member->entity : "",
             member->remote ? "." : "", member->name);
    return label;
}

Label node_label(const Plan *plan, OrrAddress address) {
    const Member *member = plan->members[find_network_member(plan, address)];
    if (!member->counted) return member_label(member);
    Label label;
    snprintf(label.text, sizeof label.text, "%s[%u].%s", member->entity, address - member->first,
             member->name);
    return label;
}

Label node_full_name(const OrrContext *sim, const Plan *plan, OrrAddress address) {
    const Member *member = plan->members[find_network_member(plan, address)];
    if (member->remote || !member->entity[0]) return node_label(plan, address);
    /* If the network lies in a group, so do all its nodes, and the running entity is their copy. */
    Label own;
    orr_component_name(sim, own.text, sizeof own.text);
    size_t length = strlen(member->entity);
    if (strncmp(own.text, member->entity, length) == 0 && own.text[length] == '[')
        length += strcspn(own.text + length, ".");
    else
        memcpy(own.text, member->entity, length);
    snprintf(own.text + length, sizeof own.text - length, ".%s", member->name);
    return own;
}
