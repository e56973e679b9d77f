/* A results folder that appears whole or not at all. Its files are written in a hidden staging
 * folder, which then takes the folder's name. A folder that already exists stays in place, because
 * it may be a mount point or someone's working directory: the staging folder is made inside it and
 * the files move up, the database last. If a kill comes between two of them, the next run in that
 * folder moves the rest. A run also removes the staging folders that killed ones left beside its
 * own. */
#ifndef RESULTS_FOLDER_H
#define RESULTS_FOLDER_H

#include <orrery/results.h>

#include <limits.h>

typedef enum ResultFile {
    FILE_METRICS,
    FILE_COMPARISON,
    FILE_ORDERS,
    FILE_SERIES,
    FILE_OUTPUT,
    FILE_INPUTS,
    FILE_ROUTES,
    FILE_TRACKS,
    FILE_REPORT,
    FILE_DATABASE,
} ResultFile;
enum { FILE_COUNT = FILE_DATABASE + 1 };

typedef struct Folder {
    char path[PATH_MAX];
    char staging[PATH_MAX];           /* absolute; empty if there is none */
    char files[FILE_COUNT][PATH_MAX]; /* in the staging folder */
    int lock;                         /* on that, while there is one */
    bool existed;
    bool replace;
    bool named_here; /* so it may take another name if this one is taken */
} Folder;

/* The folder starts zeroed. */
bool folder_begin(Folder *folder, const OrrResultsOptions *options, OrrError *error);

/* The files must be closed. */
bool folder_commit(Folder *folder, OrrError *error);

/* Safe in a signal handler. */
void folder_abandon(const Folder *folder);

/* Abandons it unless it was committed. */
void folder_end(Folder *folder);

/* Reports that the folder cannot be written, and returns false. */
bool folder_fail(const Folder *folder, const char *reason, OrrError *error);

#endif
