/* Recording anybody's HLA federation in an SQLite file, and playing it back. docs/recording.md
 * describes the file. */
#ifndef ORRERY_RECORDER_H
#define ORRERY_RECORDER_H

#include <orrery/hla.h>

enum { ORR_RECORDING_VERSION = 1 };

/* Zero means the default. */
typedef struct OrrRecorderJob {
    const char *path; /* for recording, a file that does not exist yet */
    OrrHlaOptions connection;
    const char *federation; /* the RTI's only one; when playing, the one that was recorded */
    double duration;        /* seconds of the recording at most */

    /* Recording: with modules it creates the named federation if that is not there, and so has
     * subscribed before the first federate joins. */
    OrrHlaModules modules;
    bool integer_time; /* of that federation */

    bool stays;   /* recording: also once all other federates have left */
    double speed; /* playing: a factor of the recorded pace, or INFINITY; 1 */
    double delay; /* playing: seconds between joining and the first message */

    /* Each may be NULL. The first is called once if the federation has to be waited for. */
    void (*on_waiting)(void *user, const OrrError *why);
    void (*on_joined)(void *user, const char *federation);
    bool (*interrupted)(void *user);
    void *user;
} OrrRecorderJob;

typedef struct OrrRecorderTotals {
    uint64_t objects;
    uint64_t updates;
    uint64_t removals;
    uint64_t interactions;
    uint64_t undecoded; /* recording: values that are not of their data types, and are kept raw */
    uint64_t renamed;   /* playing: objects whose names were taken */
} OrrRecorderTotals;

/* Waits for the federation, and records until its federates have left. If it fails, the file has
 * what `totals` counts; there is no file if the federation was never joined. */
ORR_API bool orr_record_federation(const OrrRecorderJob *job, OrrRecorderTotals *totals,
                                   OrrError *error);

/* Creates the federation from the recorded FOM if it is not there. */
ORR_API bool orr_replay_federation(const OrrRecorderJob *job, OrrRecorderTotals *totals,
                                   OrrError *error);

#endif
