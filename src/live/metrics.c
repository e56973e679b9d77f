#include "live/metrics.h"

#include "base/hash.h"
#include "base/hex.h"

#include <orrery/account.h>

#include <stdlib.h>

/* Of a row's owners, and of its metrics' names and units. What is beyond goes into another row. */
enum { MOST_BYTES = 4 << 10 };

typedef struct Alike {
    char hash[2 * sizeof(uint64_t) + 1];
    const char *metrics; /* as JSON */
    Draft owners;        /* that have not been put, as JSON without its end */
} Alike;

MetricList metric_list_begin(OrrLive *live) {
    const char *const *columns = LIVE_NAMES("owners", "metrics");
    return (MetricList){live, live_list(live, "metrics", columns, columns)};
}

static void put_alike(const MetricList *list, Alike *alike) {
    if (alike->owners.bytes.count == 0) return;
    draft_plain(&alike->owners, "]");
    const char *owners = draft_end(&alike->owners);
    if (owners)
        live_put(list->live, list->table,
                 (LiveCell[]){LIVE_JSON(owners), LIVE_JSON(alike->metrics)});
    draft_begin(&alike->owners);
}

static const char *write_metrics(MetricList *list) {
    Draft json = {0};
    const char *first = list->owned.bytes.items;
    for (const char *name = first; name < first + list->owned.bytes.count;) {
        const char *unit = strchr(name, '\0') + 1;
        draft_plain(&json, name == first ? "[{\"name\":" : ",{\"name\":");
        draft_cell(&json, LIVE_TEXT(name));
        draft_plain(&json, ",\"unit\":");
        draft_cell(&json, LIVE_TEXT(orr_is_share(&(OrrMetricInfo){name, unit}) ? "share" : unit));
        draft_plain(&json, "}");
        name = strchr(unit, '\0') + 1;
    }
    draft_plain(&json, "]");
    const char *text = draft_end(&json)
                           ? region_copy(&list->region, json.bytes.items, json.bytes.count + 1)
                           : NULL;
    free(json.bytes.items);
    return text;
}

/* Those who have the present owner's metrics. NULL if there is no memory. */
static Alike *find_alike(MetricList *list) {
    Alike wanted = {""};
    uint64_t hash = hash_bytes(list->owned.bytes.items, list->owned.bytes.count);
    hex_write(wanted.hash, &hash, sizeof hash);
    MapEntry *entry = map_find(&list->by_hash, wanted.hash);
    if (entry) return entry->pointer;
    wanted.metrics = write_metrics(list);
    Alike *alike = wanted.metrics ? region_copy(&list->region, &wanted, sizeof wanted) : NULL;
    if (!alike || !ARRAY_PUSH(&list->kinds, alike)) return NULL;
    entry = map_insert(&list->by_hash, alike->hash, &(bool){false});
    if (entry) entry->pointer = alike;
    return alike;
}

static void end_owner(MetricList *list) {
    const char *owner = draft_end(&list->owner);
    bool has_some = list->owned.bytes.count > 0 && !list->owned.failed;
    Alike *alike = owner && has_some ? find_alike(list) : NULL;
    if (alike) {
        draft_plain(&alike->owners, alike->owners.bytes.count ? "," : "[");
        draft_cell(&alike->owners, LIVE_TEXT(owner));
        if (alike->owners.bytes.count > MOST_BYTES) put_alike(list, alike);
    }
    draft_begin(&list->owner);
    draft_begin(&list->owned);
}

void metric_list_add(MetricList *list, const char *name, const char *unit) {
    const char *dot = strrchr(name, '.');
    size_t length = dot ? (size_t)(dot - name) : 0;
    bool same = length == list->owner.bytes.count &&
                (length == 0 || memcmp(name, list->owner.bytes.items, length) == 0);
    if (!same || list->owned.bytes.count > MOST_BYTES) {
        end_owner(list);
        draft_bytes(&list->owner, name, length);
    }
    const char *own = dot ? dot + 1 : name;
    draft_bytes(&list->owned, own, strlen(own) + 1);
    draft_bytes(&list->owned, unit, strlen(unit) + 1);
}

void metric_list_end(MetricList *list) {
    end_owner(list);
    for (size_t i = 0; i < list->kinds.count; i++) {
        put_alike(list, list->kinds.items[i]);
        free(list->kinds.items[i]->owners.bytes.items);
    }
    free(list->kinds.items);
    free(list->owner.bytes.items);
    free(list->owned.bytes.items);
    map_free(&list->by_hash);
    region_free(&list->region);
}
