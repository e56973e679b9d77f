/* Errors. The library never prints, exits or aborts on bad input: a call that can fail returns
 * false or NULL and fills in the OrrError that it was given. */
#ifndef ORRERY_ERROR_H
#define ORRERY_ERROR_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
#define ORR_API extern "C" __attribute__((visibility("default")))
#else
#define ORR_API extern __attribute__((visibility("default")))
#endif
#define ORR_NO_RETURN __attribute__((noreturn))
#define ORR_PRINTF(text, first) __attribute__((format(printf, text, first)))

/* Where something was written. Lines and columns count from 1; 0 and NULL mean unknown. */
typedef struct OrrPlace {
    const char *file;
    int line;
    int column;
} OrrPlace;

typedef enum OrrErrorKind {
    ORR_ERROR_NONE,
    ORR_ERROR_INPUT,  /* a scenario, an option or a file is wrong */
    ORR_ERROR_MODEL,  /* the model failed while it ran */
    ORR_ERROR_SYSTEM, /* memory, threads, the disk or the cluster gave out */
} OrrErrorKind;

/* An error owns its text, so it may be copied and may outlive whatever caused it. */
typedef struct OrrError {
    OrrErrorKind kind;
    int line;
    int column;
    char file[512];
    char message[1524]; /* "what is wrong; what would be right" */
} OrrError;

/* Fills in `error` and returns false, so that a caller can `return orr_error_set(...)`. */
ORR_API bool orr_error_set(OrrError *error, OrrErrorKind kind, OrrPlace place, const char *format,
                           ...) ORR_PRINTF(4, 5);

/* Writes "file:line:column: message", leaving out what is unknown, and returns `buffer`. */
ORR_API const char *orr_error_format(const OrrError *error, char *buffer, size_t size);

#endif
