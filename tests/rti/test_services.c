/* Plays the scenes in scenes/, and checks that between them they use every service.
 *
 *     ## Title                 starts again with a new RTI
 *     A call arguments         must succeed; `= result` or `! Exception` may follow, or `...` to
 *       B callback arguments   ignore its callbacks; else exactly these must come, listed by peer
 *     + direction              something other than a call; see `direct`
 *
 * rig.h has the notation. Before a call that must succeed is made, it is tried with each of its
 * handles and times made wrong in turn, and must then raise an exception and do nothing. */
#include "rig.h"

#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Stage {
    Rig *rig;
    const char *path;
    int line;
    size_t checked; /* callbacks */
    bool failed;    /* the rest of the scene is skipped */
} Stage;

static bool calls_used[HLA_CALL_COUNT + 1];
static bool callbacks_used[HLA_CALLBACK_COUNT + 1];
static bool exceptions_used[HLA_EXCEPTION_COUNT];

static void complain(Stage *stage, const char *what, const Heard *heard, const char *name) {
    stage->failed = true;
    print_error("%s:%d: %s", stage->path, stage->line, what);
    if (heard) print_error(": %c %s ", 'A' + heard->peer, name);
    for (size_t i = 0; heard && i < heard->body.size && i < 400; i++) {
        uint8_t byte = heard->body.data[i];
        print_error(byte >= ' ' && byte < 127 ? "%c" : "<%d>", byte);
    }
    print_error("\n");
}

static void expect_no_more(Stage *stage) {
    if (!stage->rig || stage->failed || stage->checked >= stage->rig->callbacks.count) return;
    const Heard *heard = &stage->rig->callbacks.items[stage->checked];
    complain(stage, "before this line came a callback too many", heard,
             hla_callbacks[heard->number].name);
}

static void expect_callback(Stage *stage, char *line) {
    Rig *rig = stage->rig;
    if (stage->checked >= rig->callbacks.count) {
        complain(stage, "this did not come", NULL, NULL);
        return;
    }
    const Heard *heard = &rig->callbacks.items[stage->checked++];
    const HlaService *service = &hla_callbacks[heard->number];
    bool same =
        *strsep(&line, " ") == 'A' + heard->peer && strcmp(strsep(&line, " "), service->name) == 0;
    for (size_t i = 0; same && line; i++) {
        HlaType type = service->arguments[i].type;
        WireField field =
            type == HLA_TYPE_STRINGS ? (WireField){.bytes = heard->body} : heard->fields[i];
        same = type && notation_matches(rig, type, strsep(&line, " "), field);
    }
    callbacks_used[heard->number] = true;
    if (!same) complain(stage, "instead came", heard, service->name);
}

static const char *wrong_argument(HlaCall call, HlaType type) {
    if (type == HLA_TYPE_FEDERATE && call == CALL_QUERY_INTERACTION_TRANSPORTATION_TYPE)
        return NULL;
    if (type == HLA_TYPE_TIME || type == HLA_TYPE_INTERVAL) return "-1";
    if (type >= HLA_TYPE_FEDERATE && type <= HLA_TYPE_RETRACTION) return "?9999";
    if (type >= HLA_TYPE_FEDERATE_SET && type <= HLA_TYPE_REGION_SET) return "[?9999]";
    if (type == HLA_TYPE_ATTRIBUTE_VALUES || type == HLA_TYPE_PARAMETER_VALUES) return "{?9999:x}";
    return type == HLA_TYPE_REGION_PAIRS ? "[([],[?9999])]" : NULL;
}

static void try_wrong_arguments(Stage *stage, int peer, HlaCall call, const char *text) {
    const char *space = strchr(text, ' ');
    for (size_t i = 0; space && space[1] && hla_calls[call].arguments[i].name; i++) {
        const char *wrong = wrong_argument(call, hla_calls[call].arguments[i].type);
        const char *next = strchr(space + 1, ' ');
        if (wrong) {
            HlaException exception = rig_try(stage->rig, peer, "%.*s %s%s", (int)(space - text),
                                             text, wrong, next ? next : "");
            exceptions_used[exception] = true;
            if (!exception || exception == HLA_RTI_INTERNAL_ERROR || stage->rig->callbacks.count)
                complain(stage, "a wrong argument was not refused as it should be", NULL, NULL);
        }
        space = next;
    }
}

/* Cuts the line at a mark, and returns what follows it. */
static char *cut(char *line, const char *mark) {
    char *found = strstr(line, mark);
    if (found) *found = 0;
    return found ? found + strlen(mark) : NULL;
}

static void make_call(Stage *stage, char *line, bool watched) {
    Rig *rig = stage->rig;
    int peer = line[0] - 'A';
    char *text = line + 2;
    const char *exception = cut(text, " ! ");
    const char *result = cut(text, " = ");
    HlaCall call = notation_service(hla_calls, HLA_CALL_COUNT, text, strcspn(text, " "));
    if (!exception && !watched && call) try_wrong_arguments(stage, peer, call, text);

    exceptions_used[rig_try(rig, peer, "%s", text)] = true;
    calls_used[call] |= !rig->exception;
    const WireField *first = &rig->response.fields[0];
    bool as_expected = exception
                           ? rig->exception && span_equals(first->bytes, span_of_text(exception))
                           : !rig->exception;
    if (as_expected && result)
        as_expected = notation_matches(rig, hla_calls[call].result, result, *first);
    if (!as_expected) complain(stage, "the answer was", &rig->response, "");
}

static void direct(Stage *stage, char *line) {
    Rig *rig = stage->rig;
    const char *direction = strsep(&line, " ");
    const char *word = line ? strsep(&line, " ") : "";
    rig->callbacks.count = 0;
    if (strcmp(direction, "federates") == 0)
        rig_federate(rig, (int)strtol(word, NULL, 10), line ? line : "[main]");
    else if (strcmp(direction, "join") == 0)
        rig_join(rig, *word - 'A');
    else if (strcmp(direction, "model") == 0)
        rig_use_model(rig, line);
    else if (strcmp(direction, "lose") == 0)
        rig_lose(rig, *word - 'A');
    else if (strcmp(direction, "tick") == 0)
        rig_tick(rig, strtod(word, NULL));
    else if (strcmp(direction, "evolved") == 0)
        rig->peers[*word - 'A'].evolved = true;
    else if (strcmp(direction, "integers") == 0)
        rig->integer_time = true;
    else if (strcmp(direction, "logged") == 0 && !strstr(rig->log, word))
        complain(stage, rig->log, NULL, NULL);
    else if (strcmp(direction, "limit") == 0)
        rig->options.max_waiting_bytes = strtoul(word, NULL, 10);
    else if (strcmp(direction, "password") == 0)
        rig->options.password = word;
    else if (strcmp(direction, "folder") == 0)
        rig->options.save_folder = word;
    else if (strcmp(direction, "restart") == 0)
        rig_restart(rig);
    else
        assert_string_equal(direction, "logged");
}

static void play(void **state) {
    Stage stage = {.path = *state};
    size_t size;
    char *text = file_read(stage.path, &size);
    assert_non_null(text);
    int failures = 0;
    bool watched = false; /* wrong calls would be reported, and so are not made */
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        stage.line++;
        if (*line != ' ') expect_no_more(&stage);
        if (strncmp(line, "##", 2) == 0 || !rest) {
            if (stage.rig) rig_destroy(stage.rig);
            failures += stage.failed;
            stage = (Stage){rest ? rig_create() : NULL, stage.path, stage.line};
            watched = strstr(line, "reported");
        }
        if (!*line || *line == '#' || stage.failed || !stage.rig) continue;
        if (*line == ' ') {
            expect_callback(&stage, line + 2);
            continue;
        }
        bool ignored = cut(line, " ...");
        if (*line == '+')
            direct(&stage, line + 2);
        else
            make_call(&stage, line, watched);
        stage.checked = ignored ? stage.rig->callbacks.count : 0;
    }
    free(text);
    assert_int_equal(failures, 0);
}

static void expect_of_all(Rig *rig, int peer, HlaNeeds least, HlaException exception) {
    for (size_t call = 1; call <= HLA_CALL_COUNT; call++) {
        if (hla_calls[call].needs >= least)
            assert_int_equal(rig_try(rig, peer, "%s", hla_calls[call].name), exception);
    }
    exceptions_used[exception] = true;
}

static void every_call_needs_what_the_table_says(void **state) {
    (void)state;
    Rig *rig = rig_create();
    rig_federate(rig, 1, "[main]");
    expect_of_all(rig, 1, HLA_NEEDS_CONNECTED, HLA_NOT_CONNECTED);
    RIG_DO(rig, 1, "connect");
    expect_of_all(rig, 1, HLA_NEEDS_JOINED, HLA_FEDERATE_NOT_EXECUTION_MEMBER);
    RIG_DO(rig, 0, "requestFederationSave s");
    expect_of_all(rig, 0, HLA_NEEDS_ACTIVE, HLA_SAVE_IN_PROGRESS);
    RIG_DO(rig, 0, "federateSaveBegun");
    RIG_DO(rig, 0, "federateSaveComplete");
    RIG_DO(rig, 0, "requestFederationRestore s");
    expect_of_all(rig, 0, HLA_NEEDS_ACTIVE, HLA_RESTORE_IN_PROGRESS);
    rig_destroy(rig);
}

static void the_scenes_use_every_service(void **state) {
    (void)state;
    /* The client's own; and those for requests that this RTI answers before the next call. */
    static const HlaException never[] = {HLA_CONNECTION_FAILED, HLA_ATTRIBUTE_ALREADY_BEING_CHANGED,
                                         HLA_INTERACTION_CLASS_ALREADY_BEING_CHANGED,
                                         HLA_REQUEST_FOR_TIME_REGULATION_PENDING};
    for (size_t i = 0; i < COUNT_OF(never); i++) exceptions_used[never[i]] = true;
    for (size_t i = 1; i <= HLA_CALL_COUNT; i++) {
        if (!calls_used[i]) fail_msg("no scene calls %s", hla_calls[i].name);
    }
    for (size_t i = 1; i <= HLA_CALLBACK_COUNT; i++) {
        if (!callbacks_used[i]) fail_msg("no scene expects %s", hla_callbacks[i].name);
    }
    for (size_t i = 1; i < HLA_EXCEPTION_COUNT; i++) {
        if (!exceptions_used[i]) fail_msg("no scene raises %s", hla_exception_names[i]);
    }
}

#define SCENES(name)                                                                               \
    { name, play, .initial_state = SOURCE_DIR "/tests/rti/scenes/" name ".txt" }

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENES("federation"),
        SCENES("saves"),
        SCENES("objects"),
        SCENES("ownership"),
        SCENES("time"),
        SCENES("regions"),
        SCENES("support"),
        SCENES("management"),
        cmocka_unit_test(every_call_needs_what_the_table_says),
        cmocka_unit_test(the_scenes_use_every_service),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
