#include "models/dynamics/wiring/block.h"

#include "models/dynamics/hub.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

bool list_make_room(OrrSetup *setup, void *list, size_t item_size) {
    LIST(void) head;
    memcpy(&head, list, sizeof head);
    if (head.items && head.count < head.capacity) return true;
    head.capacity = head.capacity ? 2 * head.capacity : 4;
    void *items = orr_keep(setup, head.capacity * item_size);
    if (!items) return false;
    head.items = head.items ? memcpy(items, head.items, head.count * item_size) : items;
    memcpy(list, &head, sizeof head);
    return true;
}

ORR_PRINTF(2, 0)
static const char *keep_formatted(OrrSetup *setup, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = orr_keep(setup, size);
    if (text) vsnprintf(text, size, format, arguments);
    return text ? text : "";
}

const char *keep_text(OrrSetup *setup, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = keep_formatted(setup, format, arguments);
    va_end(arguments);
    return text;
}

Expression spelt(OrrSetup *setup, const char *format, ...) {
    OrrFormula *formula = orr_keep(setup, sizeof *formula);
    va_list arguments;
    va_start(arguments, format);
    if (formula) formula->text = keep_formatted(setup, format, arguments);
    va_end(arguments);
    return local(formula);
}

OrrTime stays_home(const void *self) {
    (void)self;
    return ORR_NEVER;
}

static Wiring *find_wiring(OrrSetup *setup) {
    OrrLink link = orr_sibling_of_type(setup, &orr_signals_type);
    Hub *hub = orr_linked_struct(setup, &link);
    if (!hub) {
        orr_reject(setup, NULL, "it uses signals; give its type `.companion = &orr_signals_type`");
        return NULL;
    }
    if (hub->linked) {
        orr_reject(setup, NULL, "it asks for signals too late; do so in `prepare`");
        return NULL;
    }
    if (!hub->wiring) hub->wiring = orr_keep(setup, sizeof *hub->wiring);
    if (hub->wiring) hub->wiring->hub = link;
    return hub->wiring;
}

Block *open_block(OrrSetup *setup, void *self) {
    Wiring *wiring = find_wiring(setup);
    Block *block = wiring ? orr_keep(setup, sizeof *block) : NULL;
    if (!block || !APPEND(setup, &wiring->blocks, block)) return NULL;
    OrrLink link = orr_own_link(setup);
    *block = (Block){wiring, orr_linked_name(setup, &link), link, self, .parent = block};
    return block;
}

OrrSpot spot_of(OrrSetup *setup, const Block *block) {
    return (OrrSpot){orr_linked_struct(setup, &block->link),
                     orr_linked_type(setup, &block->link)->size};
}

/* The metrics of outputs and tallies carry their address as their index. */
static const void *address_in(size_t index) {
    return (const void *)index; /* NOLINT(performance-no-int-to-ptr) */
}

static double report_output(const OrrContext *sim, const void *self, size_t index) {
    (void)self;
    return orr_peek_signal(sim, address_in(index));
}

OrrOutput *add_output(OrrSetup *setup, Block *block, OrrOutput output) {
    OrrOutput *kept = block ? orr_keep(setup, sizeof *kept) : NULL;
    if (!kept || !APPEND(setup, &block->outputs, kept) ||
        !APPEND(setup, &block->wiring->outputs, kept))
        return NULL;
    *kept = output;
    kept->block = block;
    kept->signal = (OrrSignal){block->wiring->hub, .block = block};
    if (!kept->spot.address) kept->spot = spot_of(setup, block);
    if (!output.offered || output.unlisted) return kept;
    OrrMetric metric = {.compute_at = report_output,
                        .index = (size_t)&kept->signal,
                        .unit = output.unit,
                        .help = "Its last value"};
    return orr_add_metric(setup, &metric, "%s", output.name) ? kept : NULL;
}

Block *add_sole_output(OrrSetup *setup, void *self, Expression value) {
    Block *block = open_block(setup, self);
    OrrOutput output = {.name = SOLE_OUTPUT, ROLE_DEFINED, .offered = true, .value = value};
    return add_output(setup, block, output) ? block : NULL;
}

OrrSignal *add_signal(OrrSetup *setup, Block *block, Expression value) {
    OrrSignal *signal = block ? orr_keep(setup, sizeof *signal) : NULL;
    if (!signal || !APPEND(setup, &block->wiring->signals, signal)) return NULL;
    *signal = (OrrSignal){block->wiring->hub, .block = block, .value = value};
    return signal;
}

Rule *add_rule(OrrSetup *setup, Block *block, Rule rule) {
    Rule *kept = block ? orr_keep(setup, sizeof *kept) : NULL;
    if (!kept || !APPEND(setup, &block->wiring->rules, kept)) return NULL;
    *kept = rule;
    kept->block = block;
    if (rule.stop) orr_may_stop(setup);
    return kept;
}

bool add_change(OrrSetup *setup, Rule *rule, Change change) {
    return rule && APPEND(setup, &rule->changes, change);
}

bool add_clock(OrrSetup *setup, Clock clock) {
    return clock.block && APPEND(setup, &clock.block->wiring->clocks, clock);
}

static Firings firings_of(const OrrContext *sim, size_t index) {
    const Tally *tally = address_in(index);
    const Hub *hub = find_hub(sim, &tally->hub);
    bool fired = hub->firings && hub->firings[tally->index].count > 0;
    return fired ? hub->firings[tally->index] : (Firings){0, NAN, NAN};
}

static double report_count(const OrrContext *sim, const void *self, size_t index) {
    (void)self;
    return firings_of(sim, index).count;
}

static double report_first(const OrrContext *sim, const void *self, size_t index) {
    (void)self;
    return firings_of(sim, index).first;
}

static double report_last(const OrrContext *sim, const void *self, size_t index) {
    (void)self;
    return firings_of(sim, index).last;
}

const Tally *add_tally(OrrSetup *setup, const Block *block, const char *name) {
    static const OrrMetric metrics[] = {
        {"count", .compute_at = report_count, .pooling = ORR_POOL_SUM, .help = "How often"},
        {"first", .compute_at = report_first, .pooling = ORR_POOL_MIN, .unit = "s",
         .help = "The first time"},
        {"last", .compute_at = report_last, .pooling = ORR_POOL_MAX, .unit = "s",
         .help = "The last time"},
    };
    Tally *tally = block ? orr_keep(setup, sizeof *tally) : NULL;
    if (!tally) return NULL;
    *tally = (Tally){block->wiring->hub, block->wiring->tally_count++};
    for (size_t i = 0; i < sizeof metrics / sizeof *metrics; i++) {
        OrrMetric metric = metrics[i];
        metric.index = (size_t)tally;
        if (!orr_add_metric(setup, &metric, "%s.%s", name, metric.name)) return NULL;
    }
    return tally;
}

/* The calls of signal.h. Each signal and watch gets a block of its own, so that one component's
 * interest in two plants does not tie them together. */

const OrrOutput *orr_offer_output(OrrSetup *setup, const char *name, double initial) {
    Wiring *wiring = find_wiring(setup);
    if (!wiring) return NULL;
    if (!wiring->offering || wiring->offering->link.component != orr_own_link(setup).component)
        wiring->offering = open_block(setup, NULL);
    OrrOutput output = {
        .name = keep_text(setup, "%s", name), .offered = true, .initial = number(initial)};
    return add_output(setup, wiring->offering, output);
}

const OrrSignal *orr_want_signal(OrrSetup *setup, const OrrFormula *formula) {
    return add_signal(setup, open_block(setup, NULL), wired(formula));
}

bool orr_watch_signal(OrrSetup *setup, const OrrFormula *formula, OrrTrigger trigger, int event,
                      size_t tag) {
    Rule rule = {RULE_WATCH,         formula->text,  wired(formula),
                 .trigger = trigger, .event = event, .tag = tag};
    return add_rule(setup, open_block(setup, NULL), rule) != NULL;
}
