/* What the HLA commands share. */
#ifndef CLI_HLA_H
#define CLI_HLA_H

#include "cli/options.h"

#include <orrery/hla.h>

#include <jansson.h>
#include <stdio.h>

#define CONNECTION OPTION_RTI, OPTION_PASSWORD_FILE, OPTION_TRUST

/* From those three options. The connection points into `password`. */
bool read_connection(const Arguments *arguments, OrrPassword *password, OrrHlaOptions *connection,
                     OrrError *error);

/* From the operand or --federation; NULL if there is neither. */
bool read_federation_name(const Arguments *arguments, const char **name, OrrError *error);

/* Writes a text that others chose, with its control characters as question marks. */
void write_foreign(FILE *stream, const char *text);

/* Writes such a text to stderr, as a line that starts with the time of day. */
void write_log_line(void *user, const char *line);

/* Prints it, frees it and returns the exit status; NULL stands for a lack of memory. */
int print_json(json_t *json);

#endif
