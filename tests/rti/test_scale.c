/* Many regions, against brute force; many federates and grants, with memory that stays flat. */
#include "rig.h"

#include <malloc.h>
#include <sys/resource.h>

enum { OBJECTS = 600, WATCHERS = 3, WINDOWS = 100 };

/* A region has X, Y or both; an axis that it lacks has no upper bound. */
typedef struct Area {
    uint32_t handle;
    uint32_t lower[2];
    uint32_t upper[2];
} Area;

typedef struct Field {
    Rig *rig;
    uint64_t seed;
    uint32_t first_object;
    Area objects[OBJECTS];
    Area windows[WATCHERS][WINDOWS];
    bool in_scope[WATCHERS][OBJECTS];
} Field;

static void follow_scope(Field *field) {
    for (size_t i = 0; i < field->rig->callbacks.count; i++) {
        const Heard *heard = &field->rig->callbacks.items[i];
        if (heard->number == CALLBACK_DISCOVER_OBJECT_INSTANCE) continue;
        bool *in_scope =
            &field->in_scope[heard->peer - 1][rig_handle(heard->fields[0]) - field->first_object];
        assert_int_equal(heard->number, *in_scope ? CALLBACK_ATTRIBUTES_OUT_OF_SCOPE
                                                  : CALLBACK_ATTRIBUTES_IN_SCOPE);
        *in_scope = !*in_scope;
    }
}

static void move(Field *field, int peer, Area *area) {
    bool flat = !area->upper[0] || !area->upper[1];
    for (int axis = 0; axis < 2; axis++) {
        if (!area->upper[axis]) continue;
        area->lower[axis] = rig_draw(&field->seed, 950);
        area->upper[axis] = area->lower[axis] + 1 + rig_draw(&field->seed, flat ? 5 : 50);
        RIG_DO(field->rig, peer, "setRangeBounds ?%u %c (%u,%u)", area->handle, 'X' + axis,
               area->lower[axis], area->upper[axis]);
    }
    RIG_DO(field->rig, peer, "commitRegionModifications [?%u]", area->handle);
    follow_scope(field);
}

static void create(Field *field, int peer, Area *area) {
    uint32_t shape = rig_draw(&field->seed, 20);
    RIG_DO(field->rig, peer, "createRegion %s",
           (const char *[]){"[X]", "[Y]", "[X,Y]"}[shape < 2 ? shape : 2]);
    *area = (Area){rig_handle(field->rig->response.fields[0]), .upper = {shape != 1, shape != 0}};
    move(field, peer, area);
}

static bool is_seen(const Area *area, const Area *windows) {
    for (const Area *window = windows; window < windows + WINDOWS; window++) {
        int common = 0;
        int overlapping = 0;
        for (int axis = 0; axis < 2; axis++) {
            common += area->upper[axis] && window->upper[axis];
            overlapping +=
                area->lower[axis] < window->upper[axis] && window->lower[axis] < area->upper[axis];
        }
        if (common && common == overlapping) return true;
    }
    return false;
}

static void open_window(Field *field, int peer, Area *window) {
    create(field, peer, window);
    RIG_DO(field->rig, peer, "subscribeInteractionClassWithRegions Signal 1 [?%u]", window->handle);
    RIG_DO(field->rig, peer,
           "subscribeObjectClassAttributesWithRegions Vehicle [([place],[?%u])] 1", window->handle);
    follow_scope(field);
}

static void replace_window(Field *field, int peer, Area *window) {
    RIG_DO(field->rig, peer,
           "unsubscribeObjectClassAttributesWithRegions Vehicle [([place],[?%u])]", window->handle);
    follow_scope(field);
    RIG_DO(field->rig, peer, "unsubscribeInteractionClassWithRegions Signal [?%u]", window->handle);
    RIG_DO(field->rig, peer, "deleteRegion ?%u", window->handle);
    open_window(field, peer, window);
}

static unsigned receivers(const Rig *rig) {
    unsigned peers = 0;
    for (size_t i = 0; i < rig->callbacks.count; i++)
        peers += 1U << (rig->callbacks.items[i].peer - 1);
    return peers;
}

static size_t check_all(Field *field) {
    size_t seen = 0;
    for (uint32_t object = 0; object < OBJECTS; object++) {
        unsigned expected = 0;
        for (int watcher = 0; watcher < WATCHERS; watcher++) {
            bool sees = is_seen(&field->objects[object], field->windows[watcher]);
            assert_int_equal(field->in_scope[watcher][object], sees);
            expected |= (unsigned)sees << watcher;
            seen += sees;
        }
        RIG_DO(field->rig, 0, "updateAttributeValues ?%u {place:x}", field->first_object + object);
        assert_int_equal(receivers(field->rig), expected);
        RIG_DO(field->rig, 0, "sendInteractionWithRegions Signal {} [?%u]",
               field->objects[object].handle);
        assert_int_equal(receivers(field->rig), expected);
    }
    return seen;
}

static void regions_match_as_brute_force_says(void **state) {
    (void)state;
    static Field field;
    Rig *rig = field.rig = rig_create();
    rig_federate(rig, 1 + WATCHERS, "[main]");
    RIG_DO(rig, 0, "publishObjectClassAttributes Vehicle [place]");
    RIG_DO(rig, 0, "publishInteractionClass Signal");
    for (int peer = 1; peer <= WATCHERS; peer++)
        RIG_DO(rig, peer, "setAttributeScopeAdvisorySwitch 1");
    for (int i = 0; i < OBJECTS; i++) {
        create(&field, 0, &field.objects[i]);
        RIG_DO(rig, 0, "registerObjectInstanceWithRegions Vehicle [([place],[?%u])]",
               field.objects[i].handle);
        if (!i) field.first_object = rig_handle(rig->response.fields[0]);
        follow_scope(&field);
        if (i < WATCHERS * WINDOWS)
            open_window(&field, 1 + i / WINDOWS, &field.windows[i / WINDOWS][i % WINDOWS]);
    }
    for (int step = 0; step <= 6000; step++) {
        if (step % 1000 == 0) assert_in_range(check_all(&field), OBJECTS / 4, OBJECTS * 2);
        int watcher = (int)rig_draw(&field.seed, WATCHERS);
        Area *window = &field.windows[watcher][rig_draw(&field.seed, WINDOWS)];
        if (step % 2)
            move(&field, 0, &field.objects[rig_draw(&field.seed, OBJECTS)]);
        else
            (step % 6 ? move : replace_window)(&field, 1 + watcher, window);
    }
    rig_destroy(rig);
}

/* Each round, one federate sends to all and registers and deletes an object, and then all advance.
 */
static void play_round(Rig *rig, int round) {
    int sender = round % RIG_PEERS;
    RIG_DO(rig, sender, "sendInteractionWithTime Signal {code:x} - %d", round + 3);
    RIG_DO(rig, sender, "registerObjectInstance Depot");
    RIG_DO(rig, sender, "deleteObjectInstanceWithTime ?%u - %d",
           rig_handle(rig->response.fields[0]), round + 2);
    size_t grants = 0;
    for (int peer = 0; peer < RIG_PEERS; peer++) {
        RIG_DO(rig, peer, "%s %d", peer % 2 ? "nextMessageRequest" : "timeAdvanceRequest",
               round + 1);
        for (size_t i = 0; i < rig->callbacks.count; i++)
            grants += rig->callbacks.items[i].number == CALLBACK_TIME_ADVANCE_GRANT;
        assert_int_equal(grants, peer == RIG_PEERS - 1 ? RIG_PEERS : 0);
    }
}

static void two_hundred_federates_advance_together_in_flat_memory(void **state) {
    (void)state;
    Rig *rig = rig_create();
    rig_federate(rig, RIG_PEERS, "[main]");
    const char *calls[] = {"enableTimeRegulation 1",
                           "enableTimeConstrained",
                           "publishInteractionClass Signal",
                           "subscribeInteractionClass Signal",
                           "publishObjectClassAttributes Depot [stock]",
                           "subscribeObjectClassAttributes Depot [stock]"};
    for (size_t i = 0; i < RIG_PEERS * COUNT_OF(calls); i++)
        RIG_DO(rig, (int)(i % RIG_PEERS), "%s", calls[i / RIG_PEERS]);
    int round = 0;
    while (round < RIG_PEERS + 10) play_round(rig, round++);
    size_t before = mallinfo2().uordblks;
    while (round < 3 * RIG_PEERS + 10) play_round(rig, round++);
    assert_true(mallinfo2().uordblks <= before + 4096); /* over 80,000 grants */
    rig_destroy(rig);
}

static void an_execution_that_exhausts_memory_ends_alone(void **state) {
    (void)state;
    if (SANITIZED) skip(); /* a sanitizer ends the process instead */
    Rig *rig = rig_create();
    rig_federate(rig, 2, "[main]");
    RIG_DO(rig, 2, "connect");
    RIG_DO(rig, 2, "createFederationExecution G main");
    RIG_DO(rig, 2, "joinFederationExecution crew G");
    RIG_DO(rig, 0, "publishObjectClassAttributes Depot [stock]");
    notation_call(rig, "registerObjectInstance Depot");

    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_DATA, &before), 0);
    assert_int_equal(setrlimit(RLIMIT_DATA, &(struct rlimit){32 << 20, before.rlim_max}), 0);
    WireBuffer *frames = &rig->peers[0].outbox.frames;
    for (int i = 0; i < 1000000 && !frames->failed; i++) {
        rti_call(rig->peers[0].session, 0, wire_span(&rig->request));
        frames->count = 0;
    }
    assert_int_equal(setrlimit(RLIMIT_DATA, &before), 0);

    assert_true(frames->failed && rig->peers[1].outbox.frames.failed);
    assert_non_null(strstr(rig->log, "memory ran out"));
    RIG_DO(rig, 2, "queryLogicalTime");
    RIG_DO(rig, 2, "createFederationExecution F main");
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(regions_match_as_brute_force_says),
        cmocka_unit_test(two_hundred_federates_advance_together_in_flat_memory),
        cmocka_unit_test(an_execution_that_exhausts_memory_ends_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
