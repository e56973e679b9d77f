#include "sites.h"

#include <sys/stat.h>

char address[64];

OrrRti *start_rti(void) {
    OrrError error;
    OrrRti *rti = orr_rti_start(&(OrrRtiOptions){"127.0.0.1:0"}, &error);
    assert_non_null(rti);
    snprintf(address, sizeof address, "%s", orr_rti_address(rti, 0));
    return rti;
}

void await_address(Process *process, const char *before) {
    await(process, before);
    await(process, "\n");
    const char *found = strstr(process->out, before);
    if (!found) found = strstr(process->err, before);
    assert_int_equal(sscanf(found + strlen(before), "%63s", address), 1);
}

double number_of(const json_t *json) { return json_number_value(json); }

double await_study(const char *key, double least) {
    for (int attempt = 0; attempt < 3000; attempt++, usleep(20000)) {
        const json_t *all = AT(json_of(ORDER("status", "--json")), "federations");
        const json_t *study = json_object_get(json_array_get(all, 0), "study");
        const json_t *reached = json_object_get(study, key);
        if (reached && number_of(reached) >= least) return number_of(reached);
    }
    fail_msg("the study's '%s' never came to %g", key, least);
    return 0;
}

void assert_same_result(Process federated, Process alone) {
    static const char *const varying[] = {"run_seconds", "workers", "sync", "rolled_back"};
    expect(alone.status, federated);
    json_t *found = (json_t *)json_of(federated);
    json_t *expected = (json_t *)json_of(alone);
    for (size_t i = 0; i < COUNT_OF(varying); i++) {
        assert_int_equal(json_object_del(found, varying[i]), 0);
        json_object_del(expected, varying[i]);
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(expected, key, value) {
        if (json_equal(value, json_object_get(found, key))) continue;
        fail_msg("'%s' differs:\n%.700s\n%.700s", key, federated.out, alone.out);
    }
}

static void copy_plant(const char *folder, const char *const *files) {
    char from[512];
    char to[512];
    mkdir(folder, 0777);
    for (; *files; files++) {
        snprintf(from, sizeof from, PLANTS "%s", *files);
        snprintf(to, sizeof to, "%s/%s", folder, *files);
        save(to, contents(from));
    }
}

void copy_plants(void) {
    copy_plant("a", WORDS("federated.yaml", "plant-a.yaml", "routes.csv", "lathe-times.csv",
                          "work-in-progress.csv"));
    copy_plant("b", WORDS("federated.yaml", "plant-b.yaml", "orders.csv", "opening-stock.csv"));
}

void save_jugglers(unsigned seed) {
    static const char *const leasts[] = {"1 ns", "1 s", "15 s"};
    static const char *const names[] = {"x", "y", "z", "x", "y"};
    bool endless = seed % 3 == 0;
    unsigned halts = seed % 4;
    FILE *file = fopen("jugglers.yaml", "we");
    fprintf(file, JUGGLER "seed: %u\nreplications: 3\n%s", seed, endless ? "" : "until: 400 s\n");
    fputs("record: {signals: [z.hand.parity, x.hand.catches], every: 7 s}\nentities:\n", file);
    for (int i = 0; i < 3; i++) {
        int at = halts > 0 && rand_r(&seed) % 3 ? 5 + rand_r(&seed) % 6 : 0;
        bool fails = halts == 2 || (halts == 3 && rand_r(&seed) % 2);
        fprintf(file,
                "  %s: {components: {hand: {type: juggler, to: [%s.hand, %s.hand], least: %s,\n"
                "                           throws: %d, %s: %d}}}\n",
                names[i], names[i + 1], names[i + 2], leasts[rand_r(&seed) % 3],
                5 + rand_r(&seed) % 30, fails ? "fail_at" : "stop_at", at);
    }
    fclose(file);
}
