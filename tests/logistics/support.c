#include "support.h"

#include <stdio.h>

void expect_output(Trial *trial, const char *output) {
    assert_string_equal(trial->output, output);
    assert_exact(mean(trial, "plant.imbalance"), 0);
    discard(trial);
}

Trial *agree_in_every_mode(const char *path, const char *replications) {
    Trial *reference = completed(try_file(path, replications, NULL));
    for (OrrSync sync = ORR_SYNC_AUTO; sync < ORR_SYNC_COUNT; sync++) {
        if (sync == ORR_SYNC_SEQUENTIAL) continue;
        OrrRunOptions options = {.sync = sync, .workers = 2 + sync % 2};
        Trial *trial = completed(try_file(path, replications, &options));
        if (trial->digest != reference->digest) {
            fail_msg("%s\ndiffers in %s", orr_scenario_source(trial->scenario),
                     orr_sync_name(sync));
        }
        discard(trial);
    }
    return reference;
}
