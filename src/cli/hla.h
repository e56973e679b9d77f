/* What the HLA commands share. */
#ifndef CLI_HLA_H
#define CLI_HLA_H

#include "cli/options.h"

#include <jansson.h>
#include <stdio.h>

typedef struct Password {
    char text[1024];
} Password;

/* From --password-file; the text is empty if that was not given. */
bool read_password(const Arguments *arguments, Password *password, OrrError *error);
bool read_password_file(const char *path, Password *password, OrrError *error);

/* Writes a text that others chose, with its control characters as question marks. */
void write_foreign(FILE *stream, const char *text);

/* Writes such a text to stderr, as a line that starts with the time of day. */
void write_log_line(void *user, const char *line);

/* Prints it, frees it and returns the exit status; NULL stands for a lack of memory. */
int print_json(json_t *json);

/* The index of the first operand among `verbs`, which NULL ends; -1, with an error, if it is none.
 */
int read_verb(const Arguments *arguments, const char *const *verbs, OrrError *error);

#endif
