/* Models that are built and run through the public API alone. `bench_api WORK` prints the seconds
 * of CPU time that the work takes each time. */
#include <orrery/flow.h>
#include <orrery/model.h>
#include <orrery/run.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MANY_LINES = 25000, NAME_SIZE = 32 };

static OrrError error;

static void check(bool succeeded) {
    if (succeeded) return;
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

static void add(OrrBuilder *builder, const char *name, const OrrComponentType *type,
                const OrrValue *fields) {
    orr_add_component(builder, &(OrrComponentSpec){name, type, fields});
}

static void add_line(OrrBuilder *builder, int line) {
    char names[4][NAME_SIZE];
    for (int i = 0; i < 4; i++) snprintf(names[i], NAME_SIZE, "%c%d", "sqmd"[i], line);
    const OrrValue *every = ORR_MAP({"exponential", ORR_TEXT("1 min")});
    const OrrValue *time = ORR_MAP({"uniform", ORR_LIST(ORR_TEXT("30 s"), ORR_TEXT("60 s"))});
    add(builder, names[0], &orr_source_type, ORR_MAP({"every", every}, {"to", ORR_TEXT(names[1])}));
    add(builder, names[1], &orr_queue_type, ORR_MAP({"to", ORR_TEXT(names[2])}));
    add(builder, names[2], &orr_machine_type, ORR_MAP({"time", time}, {"to", ORR_TEXT(names[3])}));
    add(builder, names[3], &orr_sink_type, NULL);
}

static OrrModel *build_lines(int lines, const char *until) {
    OrrBuilder *builder = orr_builder_create();
    orr_set_until(builder, ORR_TEXT(until));
    orr_add_entity(builder, &(OrrEntitySpec){0});
    for (int line = 0; line < lines; line++) add_line(builder, line);
    OrrModel *model = orr_build(builder, &error);
    check(model);
    return model;
}

static void end_run(OrrResult *result) {
    check(result);
    error = result->error;
    check(result->ending != ORR_ENDED_BY_ERROR);
    orr_result_destroy(result);
}

typedef struct Work {
    const char *name;
    int lines;
    const char *until;
    bool steps; /* it needs a run that is under way */
    int times;
    void (*once)(const struct Work *work, const OrrModel *model, OrrRun *run, int turn);
} Work;

static void build_once(const Work *work, const OrrModel *model, OrrRun *run, int turn) {
    (void)model, (void)run, (void)turn;
    orr_model_destroy(build_lines(work->lines, work->until));
}

static void run_once(const Work *work, const OrrModel *model, OrrRun *run, int turn) {
    (void)work, (void)run;
    end_run(orr_run(model, &(OrrRunOptions){.replication = (uint32_t)turn}, &error));
}

static void step_once(const Work *work, const OrrModel *model, OrrRun *run, int turn) {
    check(orr_run_advance(run, orr_model_until(model) / work->times * turn));
}

static void read_once(const Work *work, const OrrModel *model, OrrRun *run, int turn) {
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "q%d.length", turn % work->lines);
    size_t metric = 0;
    check(orr_model_find_metric(model, name, (OrrPlace){0}, &metric, &error));
    check(orr_run_signal(run, metric) >= 0);
}

static const Work works[] = {
    {"build", 1, "1 h", false, 5000, build_once},
    {"run", 1, "1 h", false, 5000, run_once},
    {"step", 1, "200000 s", true, 200000, step_once},
    {"read", 1, "1 h", true, 500000, read_once},
    {"build-large", MANY_LINES, "10 min", false, 1, build_once},
    {"run-large", MANY_LINES, "10 min", false, 1, run_once},
    {"step-large", MANY_LINES, "1 s", true, 100000, step_once},
    {"read-large", MANY_LINES, "10 min", true, 500000, read_once},
};

static double time_work(const Work *work) {
    OrrModel *model = work->once == build_once ? NULL : build_lines(work->lines, work->until);
    OrrRun *run = work->steps ? orr_run_create(model, &(OrrRunOptions){0}, &error) : NULL;
    if (work->steps) check(run && orr_run_advance(run, 0));
    clock_t began = clock();
    for (int turn = 0; turn < work->times; turn++) work->once(work, model, run, turn);
    double seconds = (double)(clock() - began) / CLOCKS_PER_SEC;
    if (run) end_run(orr_run_finish(run, &error));
    orr_model_destroy(model);
    return seconds / work->times;
}

int main(int count, char **words) {
    for (size_t i = 0; count == 2 && i < sizeof works / sizeof *works; i++) {
        if (strcmp(words[1], works[i].name) != 0) continue;
        printf("%g\n", time_work(&works[i]));
        return 0;
    }
    fprintf(stderr, "usage: bench_api build|run|step|read[-large]\n");
    return 2;
}
