/* What a check found, in words. */
#include "results/words.h"

#include <orrery/results.h>

#include <math.h>

enum { SHOWN_DIFFERENCES = 8 };

static void write_run(FILE *stream, const char *label, const OrrResult *run) {
    fprintf(stream, "  %-18s digest %s, %s", label, digest_text(run->digest).text,
            counted_text(run->events, "event").text);
    if (run->rolled_back)
        fprintf(stream, ", %s rolled back", orr_count_text(run->rolled_back).text);
    fputc('\n', stream);
}

static OrrText value_text(double value) {
    return isnan(value) ? (OrrText){"no value"} : number_text(value, 0);
}

static void write_differences(FILE *stream, const OrrCheck *check) {
    const OrrResult *trial = check->trial;
    if (trial->ending == ORR_ENDED_BY_ERROR) {
        fprintf(stream, "\nOnly the second run failed:\n  %s\n", error_text(&trial->error).text);
        return;
    }
    size_t count = 0;
    for (size_t i = 0; i < trial->metric_count; i++) {
        double first = check->reference->metrics[i];
        double second = trial->metrics[i];
        if (first == second || (isnan(first) && isnan(second))) continue;
        if (count++ == 0) fputs("\nThese metrics differ; start with their components:\n", stream);
        if (count > SHOWN_DIFFERENCES) continue;
        fprintf(stream, "  %s: %s, then %s\n", check->metrics[i].name, value_text(first).text,
                value_text(second).text);
    }
    if (count > SHOWN_DIFFERENCES) fprintf(stream, "  and %zu more\n", count - SHOWN_DIFFERENCES);
    if (count == 0) fputs("\nThe metrics agree, but the events do not.\n", stream);
}

static const char *const conclusions[] = {
    [ORR_CHECK_PASSED] = "Passed: rolling events back does not change the result.\n",
    [ORR_CHECK_UNREPEATABLE] =
        "Failed: two sequential runs differ, so the model depends on something outside itself:\n"
        "the clock, rand(), a file, an address, uninitialised memory, or a variable that outlives\n"
        "a run. Draw from an OrrStream, and keep all state in the component's struct.\n",
    [ORR_CHECK_DIVERGED] =
        "Failed: rolling events back changes the result, so the model keeps state where rollback\n"
        "does not reach it: behind malloc, in a library or a file, in a local variable across a\n"
        "wait, or in another entity through a pointer. Keep all that changes in the component's\n"
        "struct or in memory from orr_allocate. Until then, run it with --sync sequential.\n",
};

void orr_write_check(FILE *stream, const OrrCheck *check) {
    fprintf(stream, "%s is valid: %s %s", check->name, orr_count_text(check->entity_count).text,
            check->entity_count == 1 ? "entity" : "entities");
    if (check->variant_count) {
        fprintf(stream, ", %s", counted_text(check->variant_count, "variant").text);
    }
    if (check->requirement_count) {
        fprintf(stream, ", %s", counted_text(check->requirement_count, "requirement").text);
    }
    fprintf(stream, ". Up to %s:\n", orr_quantity_text(check->time, "s").text);
    write_run(stream, "sequential", check->reference);
    if (check->finding == ORR_CHECK_MODEL_ERROR) {
        fputs("\nFailed: the model raised an error.\n", stream);
        return;
    }
    if (check->finding == ORR_CHECK_IRREVERSIBLE) {
        fprintf(stream, "\nRollback was not tried, because the model forbids it: %s\n",
                check->reason);
        fputs("It always runs on one worker.\n", stream);
        return;
    }
    bool repeated = check->finding == ORR_CHECK_UNREPEATABLE;
    write_run(stream, repeated ? "sequential again" : "forced rollbacks", check->trial);
    if (check->finding != ORR_CHECK_PASSED) write_differences(stream, check);
    fprintf(stream, "\n%s", conclusions[check->finding]);
}
