#include "study/ledger.h"

#include "study/rows.h"

#include <math.h>

/* One text that tells combinations of texts apart, valid until the next call. NULL ends them. */
static const char *join(Ledger *ledger, const char *const *texts) {
    ledger->key.count = 0;
    for (; *texts; texts++) {
        size_t length = strlen(*texts);
        if (!ARRAY_RESERVE(&ledger->key, length + 1)) {
            ledger->scratch.failed = true;
            return "";
        }
        memcpy(ledger->key.items + ledger->key.count, *texts, length);
        ledger->key.count += length;
        ledger->key.items[ledger->key.count++] = texts[1] ? '\037' : '\0';
    }
    return ledger->key.items;
}

#define KEY(ledger, ...) join(ledger, (const char *const[]){__VA_ARGS__, NULL})

/* The key's entry; NULL if it is new and the map is full. */
static MapEntry *enter(Ledger *ledger, Map *map, const char *key, size_t most, bool *added) {
    *added = false;
    if (map->count < most) return store_entry(&ledger->scratch, map, key, added);
    MapEntry *entry = map_find(map, key);
    if (!entry) ledger->cut = true;
    return entry;
}

static double seconds(const Ledger *ledger, OrrTime time) {
    return time == ORR_NEVER ? NAN : (double)time / ledger->ticks_per_second;
}

static bool open_book(Ledger *ledger, const char *source, const OrrOrderRow *row) {
    uint32_t capacity =
        ledger->most_replications < MOST_CLUSTERS ? ledger->most_replications : MOST_CLUSTERS;
    OrderBook book = {
        .forecast = {store_text(ledger->kept, source), store_text(ledger->kept, row->order),
                     store_text(ledger->kept, row->product), row->quantity,
                     seconds(ledger, row->released), seconds(ledger, row->due)},
        .position = ledger->orders.count,
        .sketch = {store_allocate(&ledger->scratch, capacity + 1, sizeof(Cluster)), capacity}};
    return book.sketch.clusters && STORE_PUSH(&ledger->scratch, &ledger->orders, book);
}

static void add_order(Ledger *ledger, const char *source, const OrrOrderRow *row) {
    bool added = false;
    MapEntry *entry =
        enter(ledger, &ledger->order_positions, KEY(ledger, source, row->order, row->product),
              ledger->most_orders, &added);
    if (!entry || (added && !open_book(ledger, source, row))) return;
    if (added) entry->index = ledger->orders.count - 1;
    OrderBook *book = &ledger->orders.items[entry->index];
    book->forecast.replications++;
    book->forecast.late += row->late != 0;
    if (row->finished == ORR_NEVER) return;
    book->forecast.finished++;
    sample_add(&book->finishes, seconds(ledger, row->finished));
    sketch_add(&book->sketch, seconds(ledger, row->finished));
}

static void add_move(Ledger *ledger, const char *source, const OrrMoveRow *row) {
    const char *carrier = *row->carrier ? row->carrier : source;
    bool added = false;
    MapEntry *entry =
        enter(ledger, &ledger->move_positions, KEY(ledger, source, row->from, row->to, carrier),
              ledger->most_orders, &added);
    if (!entry) return;
    if (added) {
        OrrMoveTotal move = {store_text(ledger->kept, source), store_text(ledger->kept, row->from),
                             store_text(ledger->kept, row->to), store_text(ledger->kept, carrier)};
        if (!STORE_PUSH(&ledger->scratch, &ledger->moves, move)) return;
        entry->index = ledger->moves.count - 1;
    }
    ledger->moves.items[entry->index].trips += (double)row->trips;
    ledger->moves.items[entry->index].distance += row->distance;
}

static Topic *topic_of(Ledger *ledger, const char *entity, const OrrFindingRow *row,
                       uint32_t replication) {
    bool full = ledger->remarks[row->problem != 0].count == ORR_MAX_FINDINGS;
    bool added = false;
    MapEntry *entry = enter(ledger, &ledger->topics,
                            KEY(ledger, entity, row->kind, row->problem ? "problem" : ""),
                            full ? 0 : SIZE_MAX, &added);
    if (!entry) return NULL;
    if (added) {
        Topic first = {replication, replication, 1};
        entry->pointer = store_copy(&ledger->scratch, &first, 1, sizeof first);
    }
    return entry->pointer;
}

static void add_finding(Ledger *ledger, const Record *record, const OrrFindingRow *row,
                        uint32_t replication) {
    const char *dot = strrchr(record->body, '.');
    char entity[LONGEST_SOURCE];
    snprintf(entity, sizeof entity, "%.*s", dot ? (int)(dot - record->body) : 0, record->body);
    Topic *topic = topic_of(ledger, entity, row, replication);
    if (!topic) return;
    topic->replications += topic->last_replication != replication;
    topic->last_replication = replication;
    if (topic->first_replication != replication) return;
    bool problem = row->problem != 0;
    if (ledger->remarks[problem].count == ORR_MAX_FINDINGS) {
        ledger->cut = true;
        return;
    }
    Store *kept = ledger->kept;
    Remark remark = {{store_text(kept, entity), store_text(kept, row->kind), problem,
                      store_text(kept, row->subject), store_text(kept, row->waits_for),
                      store_text(kept, row->text), seconds(ledger, record->time), replication},
                     topic};
    (void)STORE_PUSH(&ledger->scratch, &ledger->remarks[problem], remark);
}

/* False if the row is neither an order nor a move. */
static bool add_row(Ledger *ledger, Row row) {
    OrrOrderRow order;
    OrrMoveRow move;
    if (row_unpack(row, &orr_order_table, &order)) {
        add_order(ledger, row.source, &order);
        return true;
    }
    if (!row_unpack(row, &orr_move_table, &move)) return false;
    add_move(ledger, row.source, &move);
    return true;
}

bool ledger_take(Ledger *ledger, const Record *record, uint32_t replication) {
    Row row = row_of(record);
    OrrFindingRow finding;
    if (row_unpack(row, &orr_finding_table, &finding)) {
        add_finding(ledger, record, &finding, replication);
        return true;
    }
    if (replication == 0) return add_row(ledger, row);
    if (!row_unpack(row, &orr_order_table, &(OrrOrderRow){0}) &&
        !row_unpack(row, &orr_move_table, &(OrrMoveRow){0})) {
        return false;
    }
    if (!journal_append(&ledger->waiting, record, record->size)) ledger->scratch.failed = true;
    return true;
}

void ledger_end_replication(Ledger *ledger, bool counts) {
    for (size_t offset = 0; counts && offset < ledger->waiting.count && !ledger->scratch.failed;) {
        const Record *record = record_at(ledger->waiting.items, offset);
        offset += record->size;
        add_row(ledger, row_of(record));
    }
    ledger->waiting.count = 0;
}

static void forecast(OrderBook *book) {
    OrrOrderForecast *order = &book->forecast;
    uint64_t count = order->replications;
    order->finish_mean = sample_mean(&book->finishes);
    order->finish_p50 = sketch_value(&book->sketch, (count + 1) / 2);
    order->finish_p90 = sketch_value(&book->sketch, (9 * count + 9) / 10);
    order->finished /= (double)count;
    order->late /= (double)count;
}

/* By counts, so that an order seen once does not outrank one that is late in most replications. */
static int by_lateness(const void *a, const void *b) {
    const OrderBook *first = a;
    const OrderBook *second = b;
    int order = larger_first(first->forecast.late, second->forecast.late);
    return order ? order : larger_first((double)second->position, (double)first->position);
}

static void close_orders(Ledger *ledger, OrrAccount *account) {
    size_t count = ledger->orders.count;
    SORT(&ledger->orders, by_lateness);
    for (size_t i = 0; i < count; i++) forecast(&ledger->orders.items[i]);
    OrrOrderForecast *orders = count ? store_allocate(ledger->kept, count, sizeof *orders) : NULL;
    if (!orders) return;
    for (size_t i = 0; i < count; i++) orders[i] = ledger->orders.items[i].forecast;
    account->orders.items = orders;
    account->orders.count = count;
}

static int by_distance(const void *a, const void *b) {
    const OrrMoveTotal *first = a;
    const OrrMoveTotal *second = b;
    int order = larger_first(first->distance, second->distance);
    if (!order) order = strcmp(first->component, second->component);
    if (!order) order = strcmp(first->from, second->from);
    if (!order) order = strcmp(first->to, second->to);
    return order ? order : strcmp(first->carrier, second->carrier);
}

static void close_moves(Ledger *ledger, uint32_t replications, OrrAccount *account) {
    for (size_t i = 0; i < ledger->moves.count; i++) {
        ledger->moves.items[i].trips /= replications;
        ledger->moves.items[i].distance /= replications;
    }
    SORT(&ledger->moves, by_distance);
    STORE_LIST(ledger->kept, &account->moves, &ledger->moves);
}

static void close_findings(Ledger *ledger, OrrAccount *account) {
    ARRAY(OrrCaseFinding) findings = {0};
    for (int problem = 1; problem >= 0; problem--) {
        for (size_t i = 0; i < ledger->remarks[problem].count; i++) {
            Remark *remark = &ledger->remarks[problem].items[i];
            remark->finding.replications = remark->topic->replications;
            (void)STORE_PUSH(ledger->kept, &findings, remark->finding);
        }
        free(ledger->remarks[problem].items);
    }
    STORE_LIST(ledger->kept, &account->findings, &findings);
    free(findings.items);
}

void ledger_close(Ledger *ledger, uint32_t replications, OrrAccount *account) {
    if (replications == 0) ledger->orders.count = ledger->moves.count = 0;
    close_orders(ledger, account);
    close_moves(ledger, replications, account);
    close_findings(ledger, account);
    account->cut = ledger->cut;
    if (ledger->scratch.failed) ledger->kept->failed = true;
    region_free(&ledger->scratch.region);
    free(ledger->waiting.items);
    free(ledger->key.items);
    map_free(&ledger->order_positions);
    map_free(&ledger->move_positions);
    map_free(&ledger->topics);
    free(ledger->orders.items);
    free(ledger->moves.items);
}
