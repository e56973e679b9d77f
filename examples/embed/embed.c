/* Orrery as a library: builds a bank with no scenario file, runs it, and compares the mean wait
 * with the Erlang C formula's. */
#include <orrery/flow.h>
#include <orrery/run.h>

#include <math.h>
#include <stdio.h>

static void add(OrrBuilder *builder, const char *name, const OrrComponentType *type,
                const OrrValue *fields) {
    orr_add_component(builder, &(OrrComponentSpec){.name = name, .type = type, .fields = fields});
}

static OrrModel *build_bank(OrrError *error) {
    OrrBuilder *builder = orr_builder_create();
    orr_set_until(builder, ORR_TEXT("601 d"));
    orr_set_warmup(builder, ORR_TEXT("1 d"));
    orr_add_entity(builder, &(OrrEntitySpec){0});

    const OrrValue *arrivals = ORR_MAP({"exponential", ORR_TEXT("1 min")});
    const OrrValue *service = ORR_MAP({"exponential", ORR_TEXT("2.4 min")});
    add(builder, "door", &orr_source_type, ORR_MAP({"every", arrivals}, {"to", ORR_TEXT("line")}));
    add(builder, "line", &orr_queue_type, ORR_MAP({"to", ORR_TEXT("teller")}));
    add(builder, "teller", &orr_machine_type,
        ORR_MAP({"count", ORR_TEXT("3")}, {"time", service}, {"to", ORR_TEXT("done")}));
    add(builder, "done", &orr_sink_type, NULL);
    return orr_build(builder, error);
}

static bool measure_wait(const OrrModel *model, double *seconds, OrrError *error) {
    size_t metric;
    if (!orr_model_find_metric(model, "line.wait", (OrrPlace){0}, &metric, error)) return false;
    OrrResult *result = orr_run(model, &(OrrRunOptions){.seed = 1}, error);
    if (!result) return false;
    bool completed = result->ending != ORR_ENDED_BY_ERROR;
    *seconds = result->metrics[metric];
    *error = result->error;
    orr_result_destroy(result);
    return completed;
}

int main(void) {
    OrrError error;
    double wait = 0;
    OrrModel *model = build_bank(&error);
    bool measured = model && measure_wait(model, &wait, &error);
    orr_model_destroy(model);
    if (!measured) {
        char text[sizeof error];
        fprintf(stderr, "%s\n", orr_error_format(&error, text, sizeof text));
        return 2;
    }

    const double erlang_c = 155.3;
    printf("The mean wait is %.1f s; Erlang C gives %.1f s.\n", wait, erlang_c);
    return fabs(wait - erlang_c) <= 0.08 * erlang_c ? 0 : 1;
}
