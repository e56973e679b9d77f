#include "support.h"

#include <stdio.h>

void expect_output(Trial *trial, const char *output) {
    assert_string_equal(trial->output, output);
    assert_exact(mean(trial, "plant.imbalance"), 0);
    discard(trial);
}

void write_file(const char *name, const char *format, ...) {
    char path[1024];
    snprintf(path, sizeof path, BUILD_DIR "/%s", name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    assert_int_equal(fclose(file), 0);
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
