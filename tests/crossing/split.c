#include "split.h"

#include "base/hash.h"
#include "base/region.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SITES = 8, CHECKED_BY_FOM = 200 };

static bool refuse_finding(const OrrError *finding, void *user) {
    (void)user;
    fail_msg("the FOM is not whole: %s", finding->message);
    return false;
}

Site try_site(const char *path, OrrScenarioOptions options, size_t variant) {
    Site site = {0};
    site.scenario = orr_scenario_load(path, &options, &site.error);
    if (!site.scenario) return site;
    const OrrVariant *chosen = variant ? orr_scenario_variant(site.scenario, variant - 1)
                                       : orr_scenario_base(site.scenario);
    site.model = orr_scenario_build(site.scenario, chosen, &site.error);
    site.codec = site.model ? codec_create(site.model, &site.error) : NULL;
    if (!site.codec) {
        close_site(&site);
        return (Site){.error = site.error};
    }
    char *text = crossing_fom(site.scenario, site.model, NULL, &site.error);
    assert_non_null(text);
    site.fom = orr_fom_parse("FOM.xml", (OrrBytes){text, strlen(text)}, &site.error);
    free(text);
    if (!site.fom) fail_msg("%s", site.error.message);
    orr_fom_check(site.fom, refuse_finding, NULL);
    site.encoder = orr_encoder_create(site.fom, &site.error);
    return site;
}

static Site opened(Site site) {
    char text[2200];
    if (!site.model) fail_msg("%s", orr_error_format(&site.error, text, sizeof text));
    return site;
}

Site open_site(const char *path, const char *federate) {
    return opened(try_site(path, (OrrScenarioOptions){.federate = federate}, 0));
}

void close_site(Site *site) {
    orr_encoder_free(site->encoder);
    orr_fom_free(site->fom);
    codec_free(site->codec);
    orr_model_destroy(site->model);
    orr_scenario_destroy(site->scenario);
}

size_t find_class(const Site *site, const char *name) {
    for (size_t i = 0; i < codec_class_count(site->codec); i++)
        if (strcmp(codec_class(site->codec, i)->name, name) == 0) return i;
    fail_msg("there is no class %s", name);
    return 0;
}

typedef struct Letter {
    const char *class_name;
    CrossingMessage message;
} Letter;

typedef struct Player {
    struct Play *play;
    Site site;
    OrrRun *run;
    OrrResult *result;
    uint64_t rows; /* a sum of hashes of all its other effects */
} Player;

typedef struct Play {
    Player players[MOST_SITES];
    size_t count;
    ARRAY(Letter) post;
    Region region;
    size_t crossed;
    OrrError error;
} Play;

/* The FOM's own decoder and encoder know nothing of the payloads' tables. */
static void check_by_fom(const Site *site, const char *class_name, const char *parameter,
                         OrrBytes bytes) {
    OrrError error;
    const char *type = orr_fom_parameter_type(site->fom, class_name, parameter);
    assert_non_null(type);
    const char *json = orr_decode_json(site->encoder, type, bytes, &error);
    if (!json) fail_msg("%s.%s: %s", class_name, parameter, error.message);
    char *copy = strdup(json ? json : "");
    OrrBytes again;
    if (!orr_encode_json(site->encoder, type, copy, &again, &error)) fail_msg("%s", error.message);
    free(copy);
    assert_in_range(again.size, bytes.size, bytes.size + 4);
    assert_memory_equal(again.data, bytes.data, bytes.size);
}

static void post(Player *player, const OrrCrossing *crossing) {
    Play *play = player->play;
    Letter letter;
    if (play->error.kind ||
        !codec_encode(player->site.codec, crossing, &letter.message, &play->error))
        return;
    const CrossingClass *class = codec_class(player->site.codec, letter.message.class_index);
    assert_false(class->inbound);
    assert_true(crossing->key.time - crossing->key.sent_at >=
                crossing_lookahead(player->site.model));
    OrrBytes *values =
        region_copy(&play->region, letter.message.values, class->parameter_count * sizeof *values);
    for (size_t i = 0; i < class->parameter_count; i++) {
        if (!values[i].data) continue;
        values[i].data = region_copy(&play->region, values[i].data, values[i].size);
        if (play->crossed < CHECKED_BY_FOM)
            check_by_fom(&player->site, class->name, class->parameters[i], values[i]);
    }
    letter.class_name = class->name;
    letter.message.values = values;
    play->crossed++;
    assert_true(ARRAY_PUSH(&play->post, letter));
}

static void take_effect(void *user, const OrrEffect *effect) {
    Player *player = user;
    if (effect->kind == ORR_EFFECT_CROSSING) {
        post(player, effect->data);
    } else if (effect->kind == ORR_EFFECT_TEXT || strcmp(effect->channel, "history") == 0) {
        player->rows += hash_pair(hash_text(effect->source) + (uint64_t)effect->time,
                                  hash_bytes(effect->data, effect->size));
    }
}

static void deliver(Play *play, Letter letter) {
    size_t takers = 0;
    for (Player *player = play->players; player < play->players + play->count; player++) {
        letter.message.class_index = find_class(&player->site, letter.class_name);
        if (!codec_class(player->site.codec, letter.message.class_index)->inbound) continue;
        takers++;
        const OrrCrossing *crossing =
            codec_decode(player->site.codec, &letter.message, &play->error);
        if (crossing) orr_run_admit(player->run, crossing, &play->error);
    }
    assert_int_equal(takers, 1);
}

/* Returns the time up to which no site can hear anything new. */
static OrrTime exchange(Play *play) {
    for (size_t i = 0; i < play->post.count && !play->error.kind; i++)
        deliver(play, play->post.items[i]);
    play->post.count = 0;
    OrrTime safe = ORR_NEVER;
    for (Player *player = play->players; player < play->players + play->count; player++) {
        OrrTime next = orr_run_next_time(player->run);
        OrrTime lookahead = crossing_lookahead(player->site.model);
        if (next < ORR_NEVER - lookahead && next + lookahead - 1 < safe)
            safe = next + lookahead - 1;
    }
    return safe;
}

static bool advance(Play *play, OrrTime time) {
    bool halted = false;
    for (Player *player = play->players; player < play->players + play->count; player++) {
        orr_run_advance(player->run, time);
        halted |= orr_run_halted(player->run, &(OrrKey){0}, &(OrrError){0});
    }
    return !halted && !play->error.kind;
}

static void run_together(Play *play) {
    OrrTime until = orr_model_until(play->players->site.model);
    for (OrrTime time = 0; advance(play, time) && time < until;) time = exchange(play);
    OrrTime last = 0;
    for (Player *player = play->players; player < play->players + play->count; player++)
        if (orr_run_last_event(player->run) > last) last = orr_run_last_event(player->run);
    for (Player *player = play->players; player < play->players + play->count; player++) {
        if (until == ORR_NEVER) orr_run_end_at(player->run, last);
        player->result = orr_run_finish(player->run, &play->error);
        assert_non_null(player->result);
        if (!play->error.kind) play->error = player->result->error;
    }
}

static void add_player(Play *play, const Split *split, const char *path, const char *federate) {
    Player *player = &play->players[play->count++];
    OrrScenarioOptions options = split->scenario;
    options.federate = federate;
    *player = (Player){play, opened(try_site(path, options, split->variant))};
    OrrRunOptions run = split->run;
    if (!federate || !run.sync)
        run = (OrrRunOptions){run.seed, .sync = ORR_SYNC_SEQUENTIAL, .detail = run.detail};
    run.user = player;
    run.on_effect = take_effect;
    player->run = orr_run_create(player->site.model, &run, &play->error);
    if (!player->run) fail_msg("%s", play->error.message);
}

static void check_agreement(const Site *one, const Site *other) {
    OrrError error;
    char *first = agreement_write(one->scenario, one->model, &error);
    char *second = agreement_write(other->scenario, other->model, &error);
    if (!agreement_check(first, "one", second, "another", &error)) fail_msg("%s", error.message);
    free(first);
    free(second);
}

static void play_split(Play *play, const Split *split) {
    for (size_t i = 0; split->federates[i]; i++) {
        add_player(play, split, split->paths ? split->paths[i] : split->path, split->federates[i]);
        if (i) check_agreement(&play->players[i - 1].site, &play->players[i].site);
    }
    run_together(play);
}

static void end_play(Play *play) {
    for (Player *player = play->players; player < play->players + play->count; player++) {
        orr_result_destroy(player->result);
        close_site(&player->site);
    }
    free(play->post.items);
    region_free(&play->region);
}

/* Returns how many of the site's metrics have values. */
static size_t compare_metrics(const Player *part, const Player *whole) {
    size_t count = 0;
    for (size_t i = 0; i < part->result->metric_count; i++) {
        const char *name = orr_model_metric(part->site.model, i)->name;
        double value = part->result->metrics[i];
        size_t index = 0;
        OrrError error;
        if (!orr_model_find_metric(whole->site.model, name, (OrrPlace){0}, &index, &error))
            fail_msg("%s", error.message);
        if (!isnan(value) && value != whole->result->metrics[index])
            fail_msg("%s is %.17g, and %.17g in one process", name, value,
                     whole->result->metrics[index]);
        if (!isnan(value)) count++;
    }
    return count;
}

size_t check_split(Split split) {
    Play alone = {0};
    add_player(&alone, &split, split.path, NULL);
    run_together(&alone);
    if (alone.error.kind) fail_msg("in one process: %s", alone.error.message);
    const Player *whole = alone.players;

    Play play = {0};
    play_split(&play, &split);
    if (play.error.kind) fail_msg("%s", play.error.message);
    OrrDigestParts sums = {0};
    uint64_t rows = 0;
    size_t values = 0;
    for (const Player *part = play.players; part < play.players + play.count; part++) {
        sums.entities += part->result->digest_parts.entities;
        sums.metrics += part->result->digest_parts.metrics;
        rows += part->rows;
        values += compare_metrics(part, whole);
    }
    assert_int_equal(values, compare_metrics(whole, whole));
    assert_int_equal(orr_join_digest(sums), whole->result->digest);
    assert_int_equal(rows, whole->rows);
    end_play(&alone);
    end_play(&play);
    return play.crossed;
}

OrrError split_error(Split split) {
    Play play = {0};
    play_split(&play, &split);
    end_play(&play);
    return play.error;
}
