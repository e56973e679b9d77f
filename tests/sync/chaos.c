#include "chaos.h"

#include "base/hash.h"
#include "harness.h"

#include <inttypes.h>
#include <stdio.h>

enum { TOKEN, ALARM, TIDY, WORK, CONSULT, HELP, SLOTS = 4, LONGEST_PAYLOAD = 9000 };

typedef struct {
    int64_t lookahead;
    int64_t ballast_size;
    int64_t stop_after; /* tokens; 0 for never */
    int64_t fail_after;
    OrrLink abroad; /* nodes that get one in eight of its events, or none */
    OrrStream random;
    uint64_t hash; /* of all that it has seen, in order */
    int64_t tokens;
    unsigned char *ballast;
    uint64_t *blocks[SLOTS];
    OrrHandle alarms[SLOTS];
    OrrProcess workers[SLOTS];
    OrrMailbox mailbox;
    OrrIntegerSemaphore units;
    OrrLogicalSemaphore flag;
    OrrHistogram gaps;
    OrrLevel level;
} Node;

typedef struct {
    uint64_t value;
} Question;

typedef struct {
    uint64_t steps;
    uint64_t item;
    Question question;
} Work;

static uint64_t below(Node *node, uint64_t bound) { return orr_below(&node->random, bound); }

static void absorb(OrrContext *sim, Node *node, uint64_t value) {
    node->hash = hash_pair(node->hash, value ^ (uint64_t)orr_now(sim) << 32);
}

static OrrTime short_delay(Node *node) { return (OrrTime)(below(node, 3) ? below(node, 4) : 0); }

static OrrPort any_node(OrrContext *sim, Node *node, int event) {
    if (node->abroad.count && !below(node, 8)) {
        return (OrrPort){node->abroad.entity + (uint32_t)below(node, node->abroad.count),
                         node->abroad.component + 1 + (uint32_t)event};
    }
    uint32_t first = sim->entity - orr_entity_index(sim);
    return node_port(sim, first + (uint32_t)below(node, orr_entity_count(sim)), event);
}

static void send_token(OrrContext *sim, Node *node) {
    unsigned char payload[LONGEST_PAYLOAD];
    size_t size = below(node, 64) ? below(node, 40) : below(node, sizeof payload);
    memset(payload, (int)(below(node, 2) ? node->hash : 0), size);
    OrrTime delay = node->lookahead + short_delay(node) + (below(node, 50) ? 0 : 30);
    int priority = (int)below(node, 3) - 1;
    orr_send_with_priority(sim, any_node(sim, node, TOKEN), delay, priority, payload, size);
}

static void shuffle_memory(OrrContext *sim, Node *node) {
    uint64_t **block = &node->blocks[below(node, SLOTS)];
    if (*block) absorb(sim, node, **block);
    size_t size = 8 + below(node, node->ballast_size && !below(node, 8) ? 3000 : 60);
    if (below(node, 2)) {
        *block = orr_reallocate(sim, *block, size);
    } else {
        orr_free(sim, *block);
        *block = orr_allocate(sim, size);
    }
    **block += node->hash;
}

static void meddle_with_alarm(OrrContext *sim, Node *node) {
    OrrHandle *alarm = &node->alarms[below(node, SLOTS)];
    uint64_t payload[4] = {node->hash};
    OrrTime delay = short_delay(node) * 3;
    absorb(sim, node, (uint64_t)orr_due(sim, *alarm));
    if (below(node, 2) && orr_reschedule(sim, *alarm, delay)) return;
    absorb(sim, node, orr_cancel(sim, *alarm));
    *alarm = orr_schedule(sim, orr_port(sim, ALARM), delay, payload, below(node, 2) ? 8 : 32);
}

static void meddle_with_worker(OrrContext *sim, Node *node) {
    OrrProcess *worker = &node->workers[below(node, SLOTS)];
    if (orr_interrupt(sim, *worker)) return;
    *worker = orr_spawn(sim, orr_port(sim, WORK), &(Work){.steps = below(node, 8)}, sizeof(Work));
}

static void act(OrrContext *sim, Node *node) {
    uint64_t choice = below(node, 16);
    if (choice < 3) {
        meddle_with_alarm(sim, node);
    } else if (choice < 5) {
        shuffle_memory(sim, node);
    } else if (choice < 7) {
        meddle_with_worker(sim, node);
    } else if (choice == 7 && orr_mailbox_length(&node->mailbox) < 9) {
        orr_put(sim, &node->mailbox, &node->hash, sizeof node->hash);
    } else if (choice == 8) {
        orr_give_units(sim, &node->units, 1);
    } else if (choice == 9) {
        orr_set_logical(sim, &node->flag, !node->flag.value);
    } else if (choice < 12) {
        orr_settle(sim, orr_port(sim, TIDY), (uint32_t)below(node, 3));
    } else if (choice == 12) {
        orr_print(sim, "%" PRIx64, node->hash);
    } else if (choice == 13 && node->ballast_size) {
        orr_observe(sim, &node->gaps, orr_normal(&node->random));
    } else {
        orr_set_level(sim, &node->level, (double)(node->hash % 10));
    }
}

/* It writes to its payload, which a rollback must not keep. */
static void token(OrrContext *sim, Node *node, unsigned char *payload) {
    size_t size = orr_payload_size(sim);
    absorb(sim, node, size ? size + payload[size - 1]++ : 0);
    if (node->ballast_size) {
        unsigned char *byte = &node->ballast[below(node, (uint64_t)node->ballast_size)];
        absorb(sim, node, (*byte)++);
    }
    if (++node->tokens == node->stop_after) {
        orr_print(sim, "stop");
        orr_stop(sim);
    }
    act(sim, node);
    if (node->tokens == node->fail_after) orr_fail(sim, "hash %" PRIx64, node->hash);
    send_token(sim, node);
}

static void alarm(OrrContext *sim, Node *node, const uint64_t *payload) {
    absorb(sim, node, *payload + orr_payload_size(sim));
    if (below(node, 2)) act(sim, node);
}

static void tidy(OrrContext *sim, Node *node, const void *payload) {
    (void)payload;
    absorb(sim, node, 1);
    act(sim, node);
}

static void help(OrrContext *sim, Node *node, Question *local) {
    ORR_BEGIN(sim);
    ORR_WAIT(sim, short_delay(node));
    absorb(sim, node, local->value + orr_outcome(sim));
    local->value = node->hash;
    ORR_END(sim);
}

static void consult(OrrContext *sim, Node *node, Question *local) {
    ORR_BEGIN(sim);
    if (below(node, 2)) ORR_CALL(sim, orr_port(sim, HELP), local);
    local->value ^= node->hash;
    ORR_END(sim);
}

static void work(OrrContext *sim, Node *node, Work *local) {
    ORR_BEGIN(sim);
    for (; local->steps > 0; local->steps--) {
        local->item = below(node, 7);
        if (local->item == 0) {
            ORR_WAIT(sim, short_delay(node));
        } else if (local->item == 1) {
            ORR_RECEIVE_WITHIN(sim, &node->mailbox, &local->item, 5);
        } else if (local->item == 2) {
            ORR_WAIT_FOR(sim, orr_units(&node->units, 1 + (int64_t)below(node, 3)), 6);
        } else if (local->item == 3) {
            ORR_WAIT_FOR(sim, orr_is_set(&node->flag), 4);
        } else if (local->item == 4) {
            ORR_CALL(sim, orr_port(sim, CONSULT), &local->question);
        } else {
            ORR_ASK_WITHIN(sim, any_node(sim, node, CONSULT), node->lookahead, &local->question, 7);
        }
        absorb(sim, node, local->item + local->question.value + orr_outcome(sim));
    }
    ORR_END(sim);
}

static void start(OrrContext *sim, Node *node) {
    node->random = orr_stream(sim, "chaos");
    if (node->ballast_size) node->ballast = orr_allocate(sim, (size_t)node->ballast_size);
    for (uint64_t tokens = 1 + below(node, 2); tokens > 0; tokens--) send_token(sim, node);
}

static void finish(OrrContext *sim, Node *node) { orr_print(sim, "end %" PRIx64, node->hash); }

static OrrTime lookahead(const Node *node) { return node->lookahead; }

static double read_hash(const OrrContext *sim, const Node *node) {
    (void)sim;
    return (double)((node->hash ^ node->random.state[0]) >> 24);
}

static const OrrComponentType chaos_type = {
    .name = "chaos",
    .size = sizeof(Node),
    .fields = ORR_FIELDS({ORR_FIELD(Node, lookahead)}, {ORR_FIELD(Node, ballast_size)},
                         {ORR_FIELD(Node, stop_after)}, {ORR_FIELD(Node, fail_after)},
                         {ORR_FIELD(Node, abroad)}),
    .events = ORR_EVENTS(
        [TOKEN] = ORR_EVENT(token, ORR_ANY_SIZE), [ALARM] = ORR_EVENT(alarm, ORR_ANY_SIZE),
        [TIDY] = ORR_EVENT(tidy, 0), [WORK] = ORR_PROCESS(work, Work),
        [CONSULT] = ORR_PROCESS(consult, Question), [HELP] = ORR_PROCESS(help, Question)),
    .metrics = ORR_METRICS(
        {.name = "hash", .compute = ORR_READER(read_hash)}, {ORR_METRIC(Node, gaps)},
        {ORR_METRIC_OF("median", Node, gaps), .statistic = ORR_QUANTILE, .quantile = 0.5},
        {ORR_METRIC(Node, level)}),
    .lookahead = ORR_LOOKAHEAD(lookahead),
    .start = ORR_START(start),
    .finish = ORR_FINISH(finish),
};

OrrModel *build_chaos(uint64_t seed, int until) {
    static const char *const ballasts[] = {"0", "0", "2000", "40000"};
    static const char *const lookaheads[] = {"0", "0", "1", "3"};
    OrrStream random = {{hash_word(seed + 1), hash_pair(seed, 2)}};
    char end[24];
    char tokens[24];
    snprintf(end, sizeof end, "%d s", until);
    snprintf(tokens, sizeof tokens, "%d", until / 4);
    int count = 2 + (int)orr_below(&random, 20);
    const char *ballast = ballasts[orr_below(&random, COUNT_OF(ballasts))];
    const char *least_delay = lookaheads[orr_below(&random, COUNT_OF(lookaheads))];
    uint64_t ending = orr_below(&random, 4);
    return build_sketch((Sketch){
        .type = &chaos_type,
        .count = count,
        .fields = ORR_MAP({"lookahead", ORR_TEXT(least_delay)}, {"ballast_size", ORR_TEXT(ballast)},
                          {"stop_after", ORR_TEXT(ending == 0 ? tokens : "0")},
                          {"fail_after", ORR_TEXT(ending == 1 ? tokens : "0")}),
        .until = end,
        .warmup = "10 s",
    });
}

OrrModel *build_split_chaos(uint64_t seed, const char *lookahead, Side here) {
    static const char *const names[] = {[WEST] = "west", [EAST] = "east"};
    static const char *const abroad[] = {[WEST] = "east.part", [EAST] = "west.part"};
    OrrBuilder *builder = orr_builder_create();
    orr_set_resolution(builder, ORR_TEXT("1 s"));
    orr_set_until(builder, ORR_TEXT("600 s"));
    for (Side side = WEST; side <= EAST; side++) {
        const OrrValue *fields =
            ORR_MAP({"lookahead", ORR_TEXT(lookahead)}, {"abroad", ORR_TEXT(abroad[side])},
                    {"ballast_size", ORR_TEXT(seed % 2 ? "20000" : "0")},
                    {"stop_after", ORR_TEXT(side == WEST && seed % 3 == 1 ? "60" : "0")},
                    {"fail_after", ORR_TEXT(side == WEST && seed % 3 == 2 ? "60" : "0")});
        orr_add_entity(builder, &(OrrEntitySpec){names[side], ORR_TEXT(side == WEST ? "2" : "3"),
                                                 .remote = here != BOTH_SIDES && here != side});
        orr_add_component(builder, &(OrrComponentSpec){"part", &chaos_type, fields});
    }
    OrrError error;
    OrrModel *model = orr_build(builder, &error);
    if (!model) fail_msg("%s", error.message);
    return model;
}

OrrModel *build_lasting_chaos(void) {
    return build_sketch((Sketch){&chaos_type, 10, ORR_MAP({"lookahead", ORR_TEXT("1")})});
}
