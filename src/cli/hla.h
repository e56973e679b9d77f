/* What the HLA commands share. */
#ifndef CLI_HLA_H
#define CLI_HLA_H

#include "cli/arguments.h"

#include <orrery/hla.h>

#define CONNECTION OPTION_RTI, OPTION_PASSWORD_FILE, OPTION_TRUST

/* From those three options. The connection points into `password`. */
bool read_connection(const Arguments *arguments, OrrPassword *password, OrrHlaOptions *connection,
                     OrrError *error);

/* From the operand or --federation; NULL if there is neither. */
bool read_federation_name(const Arguments *arguments, const char **name, OrrError *error);

#endif
