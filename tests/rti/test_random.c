/* Seeded random federations, judged by what the federates themselves could see. */
#include "rig.h"

enum { PEERS = 5, OBJECTS = 3, ATTRIBUTES = 2, NOBODY = -1 };

typedef struct Mind {
    bool regulating;
    bool constrained;
    bool enabling;
    HlaCall advance;
    uint64_t time;
    uint64_t requested;
    uint64_t lookahead;
    uint64_t open;   /* no message in timestamp order may be earlier */
    uint64_t latest; /* of the messages since the last grant, which the next must reach */
    uint64_t retraction;
    bool knows[OBJECTS];
    bool claims[OBJECTS][ATTRIBUTES];
} Mind;

typedef struct World {
    Rig *rig;
    uint64_t seed;
    Mind minds[PEERS];
    uint32_t objects[OBJECTS];
    int owners[OBJECTS][ATTRIBUTES];
    uint32_t place; /* the first attribute's handle */
    size_t grants;
    size_t messages;
    size_t transfers;
    size_t saves;
    bool save_planned;
    bool saving;
} World;

static uint32_t draw(World *world, uint32_t bound) { return rig_draw(&world->seed, bound); }

static size_t object_in(const World *world, WireField field) {
    size_t object = rig_handle(field) - world->objects[0];
    assert_in_range(object, 0, OBJECTS - 1);
    return object;
}

static void hear_grant(World *world, Mind *mind, uint64_t time) {
    assert_true(mind->advance);
    assert_in_range(time, mind->time, mind->requested);
    assert_true(time >= mind->latest);
    if (mind->advance <= CALL_TIME_ADVANCE_REQUEST_AVAILABLE)
        assert_int_equal(time, mind->requested);
    bool closes =
        mind->advance == CALL_TIME_ADVANCE_REQUEST || mind->advance == CALL_NEXT_MESSAGE_REQUEST;
    if (time + closes > mind->open) mind->open = time + closes;
    mind->time = time;
    mind->advance = 0;
    world->grants++;
}

static void hear_message(World *world, Mind *mind, const Heard *heard) {
    uint64_t time = rig_time(heard->fields[6]);
    if (heard->fields[8].value != HLA_TIMESTAMP_ORDER) {
        /* Only a new regulator can send at a time that is closed, and never before it. */
        if (mind->constrained && heard->fields[7].value) assert_true(time >= mind->time);
        return;
    }
    assert_true(mind->constrained && time >= mind->open);
    world->messages++;
    if (mind->advance == CALL_FLUSH_QUEUE_REQUEST) return;
    mind->open = time;
    mind->latest = time;
}

static void hear_ownership(World *world, const Heard *heard) {
    size_t object = object_in(world, heard->fields[0]);
    Span set = heard->fields[1].bytes;
    for (WireField field; wire_next(&set, &field);) {
        size_t attribute = rig_handle(field) - world->place;
        assert_true(world->minds[heard->peer].claims[object][attribute]);
        world->minds[heard->peer].claims[object][attribute] = false;
        if (heard->number != CALLBACK_ATTRIBUTE_OWNERSHIP_ACQUISITION_NOTIFICATION) continue;
        assert_int_equal(world->owners[object][attribute], NOBODY);
        world->owners[object][attribute] = heard->peer;
        world->transfers++;
    }
}

static void hear(World *world, const Heard *heard) {
    Mind *mind = &world->minds[heard->peer];
    switch (heard->number) {
    case CALLBACK_TIME_ADVANCE_GRANT:
    case CALLBACK_FLUSH_QUEUE_GRANT:
        hear_grant(world, mind, rig_time(heard->fields[0]));
        break;
    case CALLBACK_TIME_REGULATION_ENABLED:
        mind->time = rig_time(heard->fields[0]);
        break;
    case CALLBACK_TIME_CONSTRAINED_ENABLED:
        mind->constrained = true;
        mind->enabling = false;
        mind->open = mind->time;
        break;
    case CALLBACK_DISCOVER_OBJECT_INSTANCE:
        assert_false(mind->knows[object_in(world, heard->fields[0])]);
        mind->knows[object_in(world, heard->fields[0])] = true;
        break;
    case CALLBACK_REFLECT_ATTRIBUTE_VALUES_WITH_TIME:
        assert_true(mind->knows[object_in(world, heard->fields[0])]);
        hear_message(world, mind, heard);
        break;
    case CALLBACK_INITIATE_FEDERATE_SAVE_WITH_TIME:
        assert_true(!mind->constrained || mind->advance);
        world->saving = true;
        break;
    case CALLBACK_RECEIVE_INTERACTION_WITH_TIME:
        hear_message(world, mind, heard);
        break;
    case CALLBACK_ATTRIBUTE_OWNERSHIP_ACQUISITION_NOTIFICATION:
    case CALLBACK_ATTRIBUTE_OWNERSHIP_UNAVAILABLE:
    case CALLBACK_CONFIRM_ATTRIBUTE_OWNERSHIP_ACQUISITION_CANCELLATION:
        hear_ownership(world, heard);
        break;
    default:
        break;
    }
}

static void listen(World *world) {
    for (size_t i = 0; i < world->rig->callbacks.count; i++)
        hear(world, &world->rig->callbacks.items[i]);
    world->rig->callbacks.count = 0;
}

static void plan_save(World *world, int peer) {
    uint64_t time = world->minds[peer].time + draw(world, 12);
    if (!rig_try(world->rig, peer, "requestFederationSaveWithTime s %zu", time))
        world->save_planned = true;
}

/* It is aborted, which has the same effect on time and spares the disk. */
static void end_save(World *world) {
    if (!world->saving) return;
    world->saving = false;
    world->save_planned = false;
    world->saves++;
    RIG_DO(world->rig, 0, "abortFederationSave");
    listen(world);
}

static void change_time_role(World *world, int peer) {
    Rig *rig = world->rig;
    Mind *mind = &world->minds[peer];
    uint32_t lookahead = draw(world, 3);
    uint32_t choice = draw(world, 10);
    if (choice == 0 && !rig_try(rig, peer, "disableTimeRegulation")) mind->regulating = false;
    if (choice == 1 && !rig_try(rig, peer, "disableTimeConstrained")) mind->constrained = false;
    if (choice == 2 && !rig_try(rig, peer, "modifyLookahead %u", lookahead))
        mind->lookahead = lookahead;
    if (choice == 3) rig_try(rig, peer, "%sableAsynchronousDelivery", lookahead ? "dis" : "en");
    if (choice >= 7 && !rig_try(rig, peer, "enableTimeConstrained")) mind->enabling = true;
    if (choice < 4 || choice >= 7 || rig_try(rig, peer, "enableTimeRegulation %u", lookahead))
        return;
    mind->regulating = true;
    mind->lookahead = lookahead;
}

static void advance(World *world, int peer) {
    Mind *mind = &world->minds[peer];
    if (mind->advance || mind->enabling) return;
    mind->advance = CALL_TIME_ADVANCE_REQUEST + draw(world, 5);
    mind->requested = mind->time + draw(world, 6);
    RIG_DO(world->rig, peer, "%s %zu", hla_calls[mind->advance].name, mind->requested);
}

static void send_something(World *world, int peer) {
    Rig *rig = world->rig;
    Mind *mind = &world->minds[peer];
    uint64_t time =
        (mind->advance ? mind->requested : mind->time) + mind->lookahead + draw(world, 4);
    uint32_t choice = draw(world, 6);
    if (choice == 0)
        rig_try(rig, peer, "retract ?%zu", mind->retraction);
    else if (choice == 1)
        rig_try(rig, peer, "updateAttributeValuesWithTime ?%u {place:x} - %zu",
                world->objects[draw(world, OBJECTS)], time);
    else if (!rig_try(rig, peer, "sendInteractionWithTime Signal {} - %zu", time) &&
             mind->regulating)
        mind->retraction = rig_time(wire_find(rig->response.fields[0].bytes, 2));
}

static void trade(World *world, int peer) {
    HlaCall call = CALL_UNCONDITIONAL_ATTRIBUTE_OWNERSHIP_DIVESTITURE + draw(world, 9);
    size_t object = draw(world, OBJECTS);
    uint32_t attribute = draw(world, ATTRIBUTES);
    Rig *rig = world->rig;
    if (rig_try(rig, peer, "%s ?%u [?%u]", hla_calls[call].name, world->objects[object],
                world->place + attribute))
        return;
    if (call == CALL_ATTRIBUTE_OWNERSHIP_ACQUISITION ||
        call == CALL_ATTRIBUTE_OWNERSHIP_ACQUISITION_IF_AVAILABLE)
        world->minds[peer].claims[object][attribute] = true;
    if (call == CALL_UNCONDITIONAL_ATTRIBUTE_OWNERSHIP_DIVESTITURE ||
        call == CALL_CONFIRM_DIVESTITURE || rig->response.fields[0].bytes.size) {
        assert_int_equal(world->owners[object][attribute], peer);
        world->owners[object][attribute] = NOBODY;
    }
}

static void enter(World *world, int peer) {
    Rig *rig = world->rig;
    rig_join(rig, peer);
    RIG_DO(rig, peer, "publishObjectClassAttributes Vehicle [place,fuel,noise]");
    RIG_DO(rig, peer, "publishInteractionClass Signal");
    RIG_DO(rig, peer, "subscribeInteractionClass Signal");
    RIG_DO(rig, peer, "subscribeObjectClassAttributes Vehicle [place,noise]");
    listen(world);
}

static void crash_and_return(World *world, int peer) {
    for (size_t object = 0; object < OBJECTS; object++) {
        for (size_t attribute = 0; attribute < ATTRIBUTES; attribute++) {
            if (world->owners[object][attribute] == peer) world->owners[object][attribute] = NOBODY;
        }
    }
    rig_lose(world->rig, peer);
    listen(world);
    world->minds[peer] = (Mind){0};
    end_save(world);
    enter(world, peer);
}

/* Someone may wait only while a regulator has yet to ask, and a claim only while there is an owner.
 */
static void check_progress(const World *world) {
    bool waiting = false;
    bool thinking = false;
    for (const Mind *mind = world->minds; mind < world->minds + PEERS; mind++) {
        waiting |= mind->advance != 0;
        thinking |=
            (mind->regulating || (world->save_planned && mind->constrained)) && !mind->advance;
        for (size_t i = 0; i < OBJECTS * ATTRIBUTES; i++)
            assert_false(mind->claims[i / ATTRIBUTES][i % ATTRIBUTES] &&
                         world->owners[i / ATTRIBUTES][i % ATTRIBUTES] == NOBODY);
    }
    assert_true(!waiting || thinking);
}

static void check_owner(World *world) {
    size_t object = draw(world, OBJECTS);
    uint32_t attribute = draw(world, ATTRIBUTES);
    for (int peer = 0; peer < PEERS; peer++) {
        RIG_DO(world->rig, peer, "isAttributeOwnedByFederate ?%u ?%u", world->objects[object],
               world->place + attribute);
        assert_int_equal(world->rig->response.fields[0].value,
                         world->owners[object][attribute] == peer);
    }
}

static void live(World *world) {
    Rig *rig = world->rig = rig_create();
    rig->integer_time = true;
    rig_federate(rig, 0, "[main]");
    world->place =
        fom_find_member(&rig->fom->objects, fom_find_class(&rig->fom->objects, "Vehicle"), "place");
    enter(world, 0);
    for (size_t object = 0; object < OBJECTS; object++) {
        RIG_DO(rig, 0, "registerObjectInstance Vehicle");
        world->objects[object] = rig_handle(rig->response.fields[0]);
        world->minds[0].knows[object] = true;
    }
    for (int peer = 1; peer < PEERS; peer++) enter(world, peer);

    for (int step = 0; step < 4000; step++) {
        int peer = (int)draw(world, PEERS);
        uint32_t choice = draw(world, 200);
        if (choice == 0 && peer)
            crash_and_return(world, peer);
        else if (choice == 1)
            plan_save(world, peer);
        else if (choice < 5)
            check_owner(world);
        else if (choice < 25)
            change_time_role(world, peer);
        else if (choice < 70)
            trade(world, peer);
        else if (choice < 120)
            send_something(world, peer);
        else
            advance(world, peer);
        listen(world);
        end_save(world);
        check_progress(world);
    }
    rig_destroy(rig);
}

static void time_and_ownership_keep_their_promises(void **state) {
    (void)state;
    size_t saves = 0;
    for (uint64_t seed = 1; seed <= 100; seed++) {
        World world = {.seed = seed};
        live(&world);
        assert_true(world.grants > 100 && world.messages > 20 && world.transfers > 10);
        saves += world.saves;
    }
    assert_true(saves > 100);
}

static void a_quick_hand_back_loses_nothing(void **state) {
    (void)state;
    Rig *rig = rig_create();
    rig_federate(rig, 2, "[main]");
    RIG_DO(rig, 0, "publishObjectClassAttributes Depot [stock]");
    RIG_DO(rig, 1, "publishObjectClassAttributes Depot [stock]");
    RIG_DO(rig, 1, "subscribeObjectClassAttributes Depot [stock]");
    RIG_DO(rig, 0, "registerObjectInstance Depot");
    assert_true(notation_matches(rig, HLA_TYPE_OBJECT, "d", rig->response.fields[0]));
    for (int round = 0; round < 1000; round++) {
        int owner = round % 2;
        RIG_DO(rig, !owner, "attributeOwnershipAcquisition d [stock]");
        assert_int_equal(rig->callbacks.count, 1);
        assert_int_equal(rig->callbacks.items->peer, owner);
        RIG_DO(rig, owner, "attributeOwnershipDivestitureIfWanted d [stock]");
        assert_int_equal(rig->callbacks.count, 1);
        assert_int_equal(rig->callbacks.items->peer, !owner);
        assert_int_equal(rig->callbacks.items->number,
                         CALLBACK_ATTRIBUTE_OWNERSHIP_ACQUISITION_NOTIFICATION);
        assert_int_equal(rig_try(rig, owner, "updateAttributeValues d {stock:x}"),
                         HLA_ATTRIBUTE_NOT_OWNED);
    }
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_and_ownership_keep_their_promises),
        cmocka_unit_test(a_quick_hand_back_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
