/* Threads that start together, and the time until the last has finished. */
#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include <pthread.h>
#include <time.h>

enum { MOST_RUNNERS = 256, MESSAGE_SIZE = 64 };

typedef struct Runner {
    void (*run)(int index);
    int index;
    pthread_barrier_t *start;
    pthread_t thread;
} Runner;

static inline double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static inline void *start_runner(void *argument) {
    Runner *runner = argument;
    pthread_barrier_wait(runner->start);
    runner->run(runner->index);
    return NULL;
}

static inline double race(int count, void (*run)(int index)) {
    Runner runners[MOST_RUNNERS];
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, (unsigned)count + 1);
    for (int i = 0; i < count; i++) {
        runners[i] = (Runner){run, i, &start};
        pthread_create(&runners[i].thread, NULL, start_runner, &runners[i]);
    }
    double began = seconds_now();
    pthread_barrier_wait(&start);
    for (int i = 0; i < count; i++) pthread_join(runners[i].thread, NULL);
    return seconds_now() - began;
}

#endif
