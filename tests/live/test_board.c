/* The feed's tables and readers, against a plain copy that each client keeps. */
#include "testing.h"

#include "live/audience.h"

#include <math.h>
#include <stdlib.h>

enum { KEYS = 12, KEEP = 3, TABLES = 2, CLIENTS = 3 };

/* The latest values of each key, the newest first; 0 is none. */
typedef struct Copy {
    int64_t values[TABLES][KEYS][KEEP];
} Copy;

typedef struct Client {
    Viewer *viewer;
    Copy copy;
    int64_t last; /* values only grow */
    size_t puts;
    size_t snapshots;
    bool skipped;
    double time;
} Client;

typedef struct Rig {
    Audience audience;
    LiveTable *tables[TABLES];
    Copy truth;
    Client clients[CLIENTS];
    int64_t value;
    const char *ballast;
    Draft message;
} Rig;

static void put_in_copy(Copy *copy, size_t table, size_t key, int64_t value) {
    int64_t *values = copy->values[table][key];
    if (table == 1) memmove(values + 1, values, (KEEP - 1) * sizeof *values);
    values[0] = value;
}

static void hear(Viewer *viewer, const char *text) { viewer_hear(viewer, text, strlen(text)); }

static void set_up(Rig *rig) {
    *rig = (Rig){.audience.board = board_create("run", "test")};
    for (size_t i = 0; i < TABLES; i++) {
        LiveTableSpec spec = {i ? "1" : "0", LIVE_NAMES("time", "key", "value", "ballast"),
                              LIVE_NAMES("key"), i ? KEEP : 1};
        rig->tables[i] = board_table(rig->audience.board, &spec);
    }
    for (size_t i = 0; i < CLIENTS; i++) {
        rig->clients[i].viewer = audience_admit(&rig->audience, NULL);
        hear(rig->clients[i].viewer, "{\"type\":\"subscribe\",\"tables\":[\"*\"]}");
    }
}

static void tear_down(Rig *rig) {
    audience_free(&rig->audience);
    board_destroy(rig->audience.board);
    free(rig->message.bytes.items);
}

static void put_value(Rig *rig, size_t table, size_t key, int64_t value) {
    board_change(rig->audience.board, rig->tables[table], CHANGE_PUT,
                 (LiveCell[]){LIVE_INTEGER(rig->value), LIVE_INTEGER(key), LIVE_INTEGER(value),
                              LIVE_TEXT(rig->ballast)});
    put_in_copy(&rig->truth, table, key, value);
}

static void put(Rig *rig, size_t table, size_t key) { put_value(rig, table, key, ++rig->value); }

static void remove_key(Rig *rig, size_t table, size_t key) {
    board_change(rig->audience.board, rig->tables[table], CHANGE_REMOVE, &LIVE_INTEGER(key));
    memset(rig->truth.values[table][key], 0, sizeof rig->truth.values[table][key]);
}

static void clear(Rig *rig, size_t table) {
    board_change(rig->audience.board, rig->tables[table], CHANGE_CLEAR, NULL);
    memset(rig->truth.values[table], 0, sizeof rig->truth.values[table]);
}

static void commit(Rig *rig) {
    board_apply(rig->audience.board);
    rig->audience.board->time = (double)rig->value;
}

static void apply(Client *client, const json_t *change) {
    const char *kind = json_string_value(json_array_get(change, 0));
    size_t table = *json_string_value(json_array_get(change, 1)) == '1';
    const json_t *cells = json_array_get(change, 2);
    bool puts = strcmp(kind, "put") == 0;
    size_t key = (size_t)json_integer_value(json_array_get(cells, puts));
    if (strcmp(kind, "clear") == 0)
        memset(client->copy.values[table], 0, sizeof client->copy.values[table]);
    if (strcmp(kind, "remove") == 0)
        memset(client->copy.values[table][key], 0, sizeof client->copy.values[table][key]);
    if (!puts) return;
    int64_t value = json_integer_value(json_array_get(cells, 2));
    assert_true(value > client->last);
    client->last = value;
    client->puts++;
    put_in_copy(&client->copy, table, key, value);
}

static void read_one(Rig *rig, Client *client) {
    if (!viewer_write(client->viewer, &rig->message)) return;
    json_t *message = json_loadb(rig->message.bytes.items, rig->message.bytes.count, 0, NULL);
    assert_non_null(message);
    if (json_object_get(message, "snapshot")) {
        client->copy = (Copy){0};
        client->last = 0;
        client->snapshots++;
    }
    client->skipped |= json_object_get(message, "skipped") != NULL;
    const json_t *changes = json_object_get(message, "changes");
    for (size_t i = 0; i < json_array_size(changes); i++) apply(client, json_array_get(changes, i));
    if (json_object_get(message, "time")) {
        client->time = json_number_value(json_object_get(message, "time"));
        assert_memory_equal(&client->copy, &rig->truth, sizeof rig->truth);
    }
    json_decref(message);
}

static void read_all_news(Rig *rig, Client *client) {
    while (viewer_has_news(client->viewer)) read_one(rig, client);
}

static void catch_up(Rig *rig, Client *client) {
    read_all_news(rig, client);
    assert_true(client->time == (double)rig->value);
}

static size_t draw(uint64_t *seed, size_t bound) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (*seed >> 33) % bound;
}

static void change_at_random(Rig *rig, uint64_t *seed) {
    size_t table = draw(seed, TABLES);
    size_t kind = draw(seed, 100);
    if (kind == 0) {
        clear(rig, table);
    } else {
        (kind < 15 ? remove_key : put)(rig, table, draw(seed, KEYS));
    }
}

TEST(clients_of_any_speed_have_the_right_tables_whenever_they_are_told_the_time) {
    static char ballast[5000];
    Rig rig;
    uint64_t seed = 1;
    set_up(&rig);
    rig.ballast = memset(ballast, 'x', sizeof ballast - 1);
    catch_up(&rig, &rig.clients[0]);
    for (int round = 0; round < 400; round++) {
        for (size_t n = draw(&seed, 20); n > 0; n--) change_at_random(&rig, &seed);
        commit(&rig);
        catch_up(&rig, &rig.clients[0]);
        if (draw(&seed, 2)) read_one(&rig, &rig.clients[1]);
        if (draw(&seed, 50) == 0)
            hear(rig.clients[1].viewer, "{\"type\":\"subscribe\",\"tables\":[\"0\",\"1\"]}");
        if (round % 100 == 0) read_one(&rig, &rig.clients[2]);
    }
    for (size_t i = 0; i < CLIENTS; i++) catch_up(&rig, &rig.clients[i]);
    assert_int_equal(rig.clients[0].puts, rig.value);
    assert_false(rig.clients[0].skipped);
    assert_true(rig.clients[2].skipped);
    tear_down(&rig);
}

TEST(packed_rows_keep_their_place_among_the_others) {
    static char ballast[1500];
    Rig rig;
    uint64_t seed = 1;
    set_up(&rig);
    rig.ballast = memset(ballast, 'x', sizeof ballast - 1);
    rig.tables[0]->packed = true;
    catch_up(&rig, &rig.clients[0]);
    for (int round = 0; round < 1000; round++) {
        clear(&rig, 0);
        for (size_t key = draw(&seed, KEYS); key < KEYS; key++) {
            put(&rig, 0, key);
            if (draw(&seed, 8) == 0) put(&rig, 1, key);
        }
        commit(&rig);
        catch_up(&rig, &rig.clients[0]);
        if (draw(&seed, 9) == 0) read_one(&rig, &rig.clients[1]);
    }
    for (size_t i = 0; i < CLIENTS; i++) catch_up(&rig, &rig.clients[i]);
    assert_int_equal(rig.clients[0].puts, rig.value);
    assert_in_range(rig.tables[0]->count, 1, KEYS / 2);
    tear_down(&rig);
}

static size_t bytes_on(const Board *board) {
    size_t bytes = 0;
    for (const Change *change = board->head->next; change != board->head; change = change->next)
        bytes += sizeof *change + change->size;
    return bytes;
}

TEST(a_stalled_client_costs_bounded_memory_and_starts_anew_after_a_missed_removal) {
    Rig rig;
    set_up(&rig);
    put(&rig, 0, 0);
    commit(&rig);
    catch_up(&rig, &rig.clients[0]);
    remove_key(&rig, 0, 0);
    for (size_t i = 0; i < 300000; i++) {
        put(&rig, 0, 1 + i % 7);
        remove_key(&rig, 0, 1 + (i + 3) % 7);
        if (i % 1000 == 0) commit(&rig);
    }
    commit(&rig);
    assert_in_range(bytes_on(rig.audience.board), 1, 17 << 20);
    catch_up(&rig, &rig.clients[0]);
    assert_int_equal(rig.clients[0].snapshots, 2);
    for (size_t i = 1; i < CLIENTS; i++) audience_dismiss(rig.clients[i].viewer);
    commit(&rig);
    assert_in_range(bytes_on(rig.audience.board), 1, 2000);
    tear_down(&rig);
}

TEST(a_client_that_gives_credit_gets_no_more_and_skips_once_it_is_far_behind) {
    static char ballast[5000];
    static const char one_more[] = "{\"type\":\"credit\",\"messages\":1}";
    Rig rig;
    set_up(&rig);
    rig.ballast = memset(ballast, 'x', sizeof ballast - 1);
    Client *client = &rig.clients[0];
    commit(&rig);
    catch_up(&rig, client);
    hear(client->viewer, one_more);
    for (size_t i = 0; i < 500; i++) put(&rig, 0, i % 3);
    remove_key(&rig, 0, 2);
    commit(&rig);
    read_all_news(&rig, client);
    size_t of_one_message = client->puts;
    assert_in_range(of_one_message, 1, 20);
    assert_false(client->skipped);

    client->viewer->behind_since -= 2;
    hear(client->viewer, one_more);
    catch_up(&rig, client);
    assert_int_equal(client->puts, of_one_message + 2);
    assert_true(client->skipped);

    put(&rig, 0, 0);
    commit(&rig);
    assert_false(viewer_has_news(client->viewer));
    rig.audience.parting = true;
    catch_up(&rig, client);
    tear_down(&rig);
}

TEST(restating_sends_only_news_and_removes_what_is_left_out) {
    Rig rig;
    set_up(&rig);
    for (size_t key = 0; key < 3; key++) put(&rig, 0, key);
    commit(&rig);
    catch_up(&rig, &rig.clients[0]);
    Board *board = rig.audience.board;
    uint64_t mark = board->made;
    board->restating = true;
    put_value(&rig, 0, 0, 1);
    put(&rig, 0, 1);
    board->restating = false;
    board_sweep(board, rig.tables[0], mark);
    rig.truth.values[0][2][0] = 0;
    commit(&rig);
    catch_up(&rig, &rig.clients[0]);
    assert_int_equal(rig.clients[0].puts, 4);
    tear_down(&rig);
}

TEST(any_cell_is_valid_json) {
    const struct {
        LiveCell cell;
        const char *json;
    } cases[] = {
        {LIVE_TEXT("a\"\\\n<b>é"), "\"a\\u0022\\u005c\\u000a<b>é\""},
        {LIVE_TEXT("\xff\xc3 \xed\xa0\x80"), "\"\\ufffd\\ufffd \\ufffd\\ufffd\\ufffd\""},
        {LIVE_NUMBER(NAN), "null"},
        {LIVE_NUMBER(0.1 + 0.2), "0.30000000000000004"},
        {LIVE_INTEGER(INT64_MIN), "-9223372036854775808"},
    };
    Draft draft = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        draft_begin(&draft);
        draft_cell(&draft, cases[i].cell);
        assert_string_equal(draft_end(&draft), cases[i].json);
    }
    free(draft.bytes.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            clients_of_any_speed_have_the_right_tables_whenever_they_are_told_the_time),
        cmocka_unit_test(packed_rows_keep_their_place_among_the_others),
        cmocka_unit_test(
            a_stalled_client_costs_bounded_memory_and_starts_anew_after_a_missed_removal),
        cmocka_unit_test(a_client_that_gives_credit_gets_no_more_and_skips_once_it_is_far_behind),
        cmocka_unit_test(restating_sends_only_news_and_removes_what_is_left_out),
        cmocka_unit_test(any_cell_is_valid_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
