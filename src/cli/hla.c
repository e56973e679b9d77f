#include "cli/hla.h"

#include "cli/terminal.h"

bool read_connection(const Arguments *arguments, OrrPassword *password, OrrHlaOptions *connection,
                     OrrError *error) {
    char *const *texts = arguments->texts;
    *connection = (OrrHlaOptions){.address = texts[OPTION_RTI],
                                  .password = texts[OPTION_PASSWORD_FILE] ? password->text : NULL,
                                  .trusted = texts[OPTION_TRUST]};
    return orr_read_password(texts[OPTION_PASSWORD_FILE], password, error);
}

bool read_federation_name(const Arguments *arguments, const char **name, OrrError *error) {
    const char *option = arguments->texts[OPTION_FEDERATION];
    *name = option ? option : arguments->operand;
    return !option || !arguments->operand || REFUSE(error, "there are two federations; name one");
}
