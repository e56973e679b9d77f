/* Any call at any time, with arguments drawn by their types. */
#include "rig.h"

#include "base/file.h"

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { PEERS = 4 };

/* Words for each type, with bars between them. In them %O, %R, %F and %M stand for the handle of a
 * recent object, region, federate or message, and %T for a recent time. */
static const char *const words[HLA_TYPE_RESTORE_STATUS_SET + 1] = {
    [HLA_TYPE_BOOL] = "0|1|1",
    [HLA_TYPE_ORDER] = "0|1|1|2",
    [HLA_TYPE_RESIGN_ACTION] = "0|1|2|3|4|5",
    [HLA_TYPE_SERVICE_GROUP] = "1|9",
    [HLA_TYPE_BYTES] = "-|tag",
    [HLA_TYPE_STRING] = "a|b|Slow|-",
    [HLA_TYPE_STRINGS] = "[a,b]|[c,c]",
    [HLA_TYPE_FEDERATE] = "%F",
    [HLA_TYPE_OBJECT_CLASS] = "Vehicle|Vehicle|Truck|Truck|HLAfederate",
    [HLA_TYPE_ATTRIBUTE] = "place|load",
    [HLA_TYPE_INTERACTION_CLASS] = "Signal|Alarm|Halt|HLAreport",
    [HLA_TYPE_PARAMETER] = "code",
    [HLA_TYPE_OBJECT] = "%O",
    [HLA_TYPE_DIMENSION] = "X|Y",
    [HLA_TYPE_REGION] = "%R",
    [HLA_TYPE_TRANSPORTATION] = "HLAreliable|Radio",
    [HLA_TYPE_RETRACTION] = "%M",
    [HLA_TYPE_TIME] = "%T",
    [HLA_TYPE_INTERVAL] = "0|1|2",
    [HLA_TYPE_FEDERATE_SET] = "[%F,%F]",
    [HLA_TYPE_ATTRIBUTE_SET] =
        "[place]|[place,fuel,noise]|[load]|[?1]|[?1,place]|[HLAtimeManagerState]",
    [HLA_TYPE_INTERACTION_CLASS_SET] = "[Halt]",
    [HLA_TYPE_DIMENSION_SET] = "[X]|[X]|[X,Y]|[]",
    [HLA_TYPE_REGION_SET] = "[%R]",
    [HLA_TYPE_ATTRIBUTE_VALUES] = "{place:x}|{place:x,noise:y}|{load:z,fuel:y}",
    [HLA_TYPE_PARAMETER_VALUES] = "{}|{code:x}|{code:x,level:y}",
    [HLA_TYPE_REGION_PAIRS] = "[([place],[%R])]|[([place,noise],[%R]),([fuel],[])]",
    [HLA_TYPE_RANGE_BOUNDS] = "(0,5)|(4,9)|(8,20)",
};

typedef struct Chaos {
    uint64_t seed;
    uint64_t objects;
    uint64_t regions[PEERS];
    uint64_t retractions[PEERS];
    uint64_t times[PEERS];
    size_t accepted;
    char text[400];
} Chaos;

static uint64_t recent(Chaos *chaos, char kind, int peer) {
    uint32_t back = rig_draw(&chaos->seed, 6);
    if (kind == 'O') return chaos->objects > back ? chaos->objects - back : 1;
    if (kind == 'R') return chaos->regions[peer];
    if (kind == 'M') return chaos->retractions[peer];
    return kind == 'T' ? chaos->times[peer] + back : 1 + back;
}

static void write_word(Chaos *chaos, FILE *text, const char *choices, int peer) {
    uint32_t count = 1;
    for (const char *at = choices; *at; at++) count += *at == '|';
    for (uint32_t skipped = rig_draw(&chaos->seed, count); skipped--;)
        choices = strchr(choices, '|') + 1;
    fputc(' ', text);
    for (; *choices && *choices != '|'; choices++) {
        if (*choices != '%') {
            fputc(*choices, text);
            continue;
        }
        char kind = *++choices;
        fprintf(text, kind == 'T' ? "%zu" : "?%zu", recent(chaos, kind, peer));
    }
}

/* Those that build something come more often than those that take it down. */
static HlaCall draw_call(Chaos *chaos) {
    static const HlaCall often[] = {CALL_PUBLISH_OBJECT_CLASS_ATTRIBUTES,
                                    CALL_SUBSCRIBE_OBJECT_CLASS_ATTRIBUTES,
                                    CALL_PUBLISH_INTERACTION_CLASS,
                                    CALL_SUBSCRIBE_INTERACTION_CLASS,
                                    CALL_REGISTER_OBJECT_INSTANCE,
                                    CALL_UPDATE_ATTRIBUTE_VALUES_WITH_TIME,
                                    CALL_SEND_INTERACTION_WITH_TIME,
                                    CALL_SET_RANGE_BOUNDS,
                                    CALL_SET_RANGE_BOUNDS,
                                    CALL_COMMIT_REGION_MODIFICATIONS,
                                    CALL_ENABLE_TIME_REGULATION,
                                    CALL_ENABLE_TIME_CONSTRAINED,
                                    CALL_ATTRIBUTE_OWNERSHIP_ACQUISITION,
                                    CALL_DELETE_OBJECT_INSTANCE_WITH_TIME,
                                    CALL_RETRACT};
    if (rig_draw(&chaos->seed, 2)) return often[rig_draw(&chaos->seed, COUNT_OF(often))];
    HlaCall call = CALL_RESIGN_FEDERATION_EXECUTION +
                   rig_draw(&chaos->seed, HLA_CALL_COUNT - CALL_RESIGN_FEDERATION_EXECUTION);
    bool is_save =
        call >= CALL_REQUEST_FEDERATION_SAVE && call <= CALL_QUERY_FEDERATION_RESTORE_STATUS;
    bool to_file = call == CALL_SET_SEND_SERVICE_REPORTS_TO_FILE_SWITCH;
    return is_save || to_file ? CALL_NEXT_MESSAGE_REQUEST : call;
}

static HlaCall write_call(Chaos *chaos, int peer) {
    HlaCall call = draw_call(chaos);
    FILE *text = fmemopen(chaos->text, sizeof chaos->text, "w");
    assert_non_null(text);
    fputs(hla_calls[call].name, text);
    for (const HlaArgument *argument = hla_calls[call].arguments; argument->name; argument++)
        write_word(chaos, text, words[argument->type], peer);
    fclose(text);
    return call;
}

static void learn(Chaos *chaos, Rig *rig, int peer, HlaCall call) {
    for (size_t i = 0; i < rig->callbacks.count; i++) {
        const Heard *heard = &rig->callbacks.items[i];
        if (heard->number >= CALLBACK_TIME_REGULATION_ENABLED &&
            heard->number <= CALLBACK_TIME_ADVANCE_GRANT)
            chaos->times[heard->peer] = rig_time(heard->fields[0]);
    }
    if (rig->exception) return;
    chaos->accepted++;
    WireField result = rig->response.fields[0];
    if (hla_calls[call].result == HLA_TYPE_OBJECT) chaos->objects = rig_handle(result);
    if (hla_calls[call].result == HLA_TYPE_REGION) chaos->regions[peer] = rig_handle(result);
    if (hla_calls[call].result == HLA_TYPE_RETRACTION_RETURN && result.bytes.size)
        chaos->retractions[peer] = rig_time(wire_find(result.bytes, 2));
}

static Rig *start(const char *modules) {
    Rig *rig = rig_create();
    rig->integer_time = true;
    rig_federate(rig, PEERS, modules);
    return rig;
}

static void all_call(Rig *rig, const char *text) {
    for (int peer = 0; peer < PEERS; peer++) RIG_DO(rig, peer, "%s", text);
}

static void save(Rig *rig) {
    RIG_DO(rig, 0, "requestFederationSave s");
    all_call(rig, "federateSaveBegun");
    all_call(rig, "federateSaveComplete");
}

static void restart_and_restore(Rig *rig, const char *modules) {
    rig_restart(rig);
    rig_federate(rig, PEERS, modules);
    RIG_DO(rig, 0, "requestFederationRestore s");
    all_call(rig, "federateRestoreComplete");
}

static void assert_same(const Rig *first, const Rig *second) {
    assert_true(span_equals(first->response.body, second->response.body));
    assert_int_equal(first->callbacks.count, second->callbacks.count);
    for (size_t i = 0; i < first->callbacks.count; i++) {
        assert_int_equal(first->callbacks.items[i].peer, second->callbacks.items[i].peer);
        assert_int_equal(first->callbacks.items[i].number, second->callbacks.items[i].number);
        assert_true(span_equals(first->callbacks.items[i].body, second->callbacks.items[i].body));
    }
}

/* The serial numbers of reports would count the calls that make the save. */
static void save_both(Rig *twins[2], const char *modules) {
    for (size_t i = 0; i < 2; i++) {
        all_call(twins[i], "setServiceReportingSwitch 0");
        save(twins[i]);
    }
    /* On the way, the state is translated into other handles and back. */
    restart_and_restore(twins[1], "[early,main]");
    save(twins[1]);
    restart_and_restore(twins[1], modules);
}

static void a_restored_federation_goes_on_as_if_it_had_never_stopped(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 8; seed++) {
        const char *modules = seed % 2 ? "[main,early]" : "[main,early,switches]";
        Rig *twins[] = {start(modules), start(modules)};
        Chaos chaos = {seed};
        for (int step = 1; step <= 6000; step++) {
            int peer = (int)rig_draw(&chaos.seed, PEERS);
            HlaCall call = write_call(&chaos, peer);
            for (size_t i = 0; i < 2; i++) rig_try(twins[i], peer, "%s", chaos.text);
            assert_same(twins[0], twins[1]);
            learn(&chaos, twins[0], peer, call);
            if (call == CALL_RESIGN_FEDERATION_EXECUTION && !twins[0]->exception) {
                for (size_t i = 0; i < 2; i++) rig_join(twins[i], peer);
                chaos.times[peer] = 0;
            }
            if (step % 1000 == 0) save_both(twins, modules);
        }
        assert_true(chaos.accepted > 2000);
        rig_destroy(twins[0]);
        rig_destroy(twins[1]);
    }
}

/* The rig checks that each is answered once, and that all that anyone is sent is well formed. */
static void a_damaged_request_is_answered_and_harms_nobody(void **state) {
    (void)state;
    Rig *rig = start("[main]");
    Chaos chaos = {1};
    size_t malformed = 0;
    for (int step = 0; step < 30000; step++) {
        int peer = (int)rig_draw(&chaos.seed, PEERS);
        HlaCall call = write_call(&chaos, peer);
        notation_call(rig, chaos.text);
        WireBuffer *request = &rig->request;
        if (step % 2 && request->count > 3)
            request->items[2 + rig_draw(&chaos.seed, (uint32_t)request->count - 2)] =
                (uint8_t)rig_draw(&chaos.seed, 256);
        malformed += rig_send(rig, peer, wire_span(request)) == HLA_RTI_INTERNAL_ERROR;
        learn(&chaos, rig, peer, call);
        if (rig->exception == HLA_FEDERATE_NOT_EXECUTION_MEMBER) rig_join(rig, peer);
    }
    assert_true(malformed > 1000 && chaos.accepted > 5000);
    assert_int_equal(rig_send(rig, 0, (Span){0}), HLA_RTI_INTERNAL_ERROR);
    assert_int_equal(rig_send(rig, 0, (Span){(uint8_t[]){0xfa, 0x7f, 0}, 3}),
                     HLA_RTI_INTERNAL_ERROR);
    rig_destroy(rig);
}

static char *only_file(const Rig *rig, char *path, size_t *size) {
    glob_t found;
    sprintf(path, "%s/*", rig->folder);
    assert_int_equal(glob(path, 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    sprintf(path, "%s", found.gl_pathv[0]);
    globfree(&found);
    char *bytes = file_read(path, size);
    assert_non_null(bytes);
    return bytes;
}

static void a_damaged_save_is_refused_with_its_reason(void **state) {
    (void)state;
    Rig *rig = start("[main]");
    save(rig);
    save(rig);
    char path[200];
    size_t size;
    char *bytes = only_file(rig, path, &size);
    const struct {
        size_t place;
        const char *reason;
    } cases[] = {{0, "not a save"}, {11, "another version"}, {size / 2, "damaged"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bytes[cases[i].place] ^= 2;
        assert_true(file_write(path, bytes, size));
        bytes[cases[i].place] ^= 2;
        RIG_DO(rig, 0, "requestFederationRestore s");
        assert_int_equal(rig->callbacks.items->number, CALLBACK_REQUEST_FEDERATION_RESTORE_FAILED);
        assert_non_null(strstr(rig->log, cases[i].reason));
    }
    free(bytes);
    rig_destroy(rig);
}

static void a_full_disk_leaves_the_earlier_save(void **state) {
    (void)state;
    Rig *rig = start("[main]");
    save(rig);
    char path[200];
    size_t sizes[2];
    char *before = only_file(rig, path, &sizes[0]);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){sizes[0] / 2, usual.rlim_max});
    save(rig);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(rig->callbacks.items->number, CALLBACK_FEDERATION_NOT_SAVED);
    char *after = only_file(rig, path, &sizes[1]);
    assert_int_equal(sizes[1], sizes[0]);
    assert_memory_equal(after, before, sizes[0]);
    free(before);
    free(after);
    rig_destroy(rig);
}

static void service_reports_can_go_to_a_file(void **state) {
    (void)state;
    Rig *rig = start("[main]");
    RIG_DO(rig, 1, "setSendServiceReportsToFileSwitch 1");
    RIG_DO(rig, 1, "setServiceReportingSwitch 1");
    RIG_DO(rig, 1, "getFederateName A");
    char path[200];
    size_t size;
    char *text = only_file(rig, path, &size);
    assert_non_null(strstr(
        text, "\"service\":\"getFederateName\",\"arguments\":{\"federate\":1},\"result\":\"A\""));
    free(text);
    rig_destroy(rig);
}

static void the_execution_after_256_is_refused(void **state) {
    (void)state;
    Rig *rig = start("[main]");
    for (int i = 1; i < 256; i++) RIG_DO(rig, 0, "createFederationExecution G%d known", i);
    assert_int_equal(rig_try(rig, 0, "createFederationExecution H known"), HLA_RTI_INTERNAL_ERROR);
    RIG_DO(rig, 0, "destroyFederationExecution G1");
    RIG_DO(rig, 0, "createFederationExecution H known");
    rig_destroy(rig);
}

/* Zipped, each of these would take 16 KiB. */
static void one_call_unpacks_no_more_than_a_model_holds(void **state) {
    (void)state;
    static const char opening[] = "(FED (objects (class ObjectRoot)))";
    char *text = memset(test_malloc(FOM_MAX_SIZE), ' ', FOM_MAX_SIZE);
    memcpy(text, opening, sizeof opening - 1);
    Rig *rig = start("[main]");
    WireBuffer *request = &rig->request;
    request->count = 0;
    size_t call = wire_open(request, CALL_CREATE_FEDERATION_EXECUTION_WITH_MODULES);
    wire_put_text(request, 1, "G");
    size_t set = wire_open(request, 2);
    for (int i = 0; i < 6; i++) {
        size_t module = wire_open(request, 1);
        wire_put_bytes(request, 2, (Span){(uint8_t *)text, i < 4 ? FOM_MAX_SIZE : sizeof opening});
        wire_close(request, module);
    }
    wire_close(request, set);
    wire_close(request, call);
    assert_int_equal(rig_send(rig, 0, wire_span(request)), HLA_INVALID_FOM);
    rig_destroy(rig);
    test_free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_federation_goes_on_as_if_it_had_never_stopped),
        cmocka_unit_test(the_execution_after_256_is_refused),
        cmocka_unit_test(one_call_unpacks_no_more_than_a_model_holds),
        cmocka_unit_test(a_damaged_request_is_answered_and_harms_nobody),
        cmocka_unit_test(a_full_disk_leaves_the_earlier_save),
        cmocka_unit_test(a_damaged_save_is_refused_with_its_reason),
        cmocka_unit_test(service_reports_can_go_to_a_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
