/* Ranks that were given different studies would hang, or merge what does not belong together. */
#include "base/fail.h"
#include "base/hash.h"
#include "study/plan.h"

#include <orrery/cluster.h>

#include <stdlib.h>

typedef struct Fingerprint {
    uint64_t text;
    uint64_t options;
} Fingerprint;

static uint64_t add_text(uint64_t hash, const char *text) {
    return hash_pair(hash, text ? hash_text(text) : 0);
}

static uint64_t hash_options(const OrrScenarioOptions *overrides, const OrrStudyOptions *options) {
    uint64_t hash =
        hash_pair(hash_pair(options->sync, options->profile), (uint64_t)options->workers);
    hash = hash_pair(hash, options->detail);
    for (size_t i = 0; i < overrides->setting_count; i++) {
        hash = add_text(hash, overrides->settings[i]);
    }
    hash = add_text(hash, overrides->until);
    return add_text(add_text(hash, overrides->seed), overrides->replications);
}

static bool compare(const Fingerprint *all, int ranks, OrrError *error) {
    for (int rank = 1; rank < ranks; rank++) {
        if (all[rank].text != all[0].text) {
            return FAIL_INPUT(error, (OrrPlace){0},
                              "rank %d read another scenario than rank 0; give all ranks the same "
                              "YAML, CSV and C files",
                              rank);
        }
        if (all[rank].options != all[0].options) {
            return FAIL_INPUT(error, (OrrPlace){0},
                              "rank %d has other options than rank 0; give all ranks the same ones",
                              rank);
        }
    }
    return true;
}

bool orr_study_match_ranks(const OrrStudy *study, const OrrScenarioOptions *overrides,
                           const OrrStudyOptions *options, OrrError *error) {
    const OrrCluster *cluster = options->cluster;
    if (!cluster) return true;
    Fingerprint own = {study->files_hash,
                       hash_options(overrides ? overrides : &(OrrScenarioOptions){0}, options)};
    size_t sizes[cluster->size];
    Fingerprint *all = cluster->gather(cluster->state, &own, sizeof own, sizes);
    bool same = compare(all, cluster->size, error);
    free(all);
    return same;
}
