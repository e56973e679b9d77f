/* Interruptions, and crashes in users' C. Signals belong to the process, and so does this state. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include <orrery/results.h>

/* From here on the first SIGINT, SIGTERM, SIGHUP or SIGPIPE is only noted. A second Ctrl-C or
 * SIGTERM ends the process. */
void catch_interruptions(void);

/* The first of those signals, or 0. */
int interruption(void);
bool is_interrupted(void *user); /* the same, as a job's callback */
bool output_was_closed(void);

/* From here on a crash or an `exit` inside a handler names the scenario, the component and the
 * time, and ends the process with STATUS_FAILED. */
void catch_crashes(const char *scenario_path);

/* For OrrStudyOptions.on_thread. */
void watch_thread(void *user, const OrrContext *sim);

/* The results to abandon if the process ends in one of these ways; or NULL. */
void guard_results(const OrrResults *results);

#endif
