#include "cli/hla.h"

#include "cli/commands.h"
#include "cli/terminal.h"

#include <time.h>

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

void write_foreign(FILE *stream, const char *text) {
    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        bool is_wide_control = *next == 0xc2 && next[1] >= 0x80 && next[1] < 0xa0;
        fputc(*next < ' ' || *next == 0x7f || is_wide_control ? '?' : *next, stream);
        next += is_wide_control;
    }
}

void write_log_line(void *user, const char *line) {
    (void)user;
    char clock[16];
    struct tm parts;
    strftime(clock, sizeof clock, "%T ", localtime_r(&(time_t){time(NULL)}, &parts));
    fputs(clock, stderr);
    write_foreign(stderr, line);
    fputc('\n', stderr);
}

int print_json(json_t *json) {
    if (!json)
        return report_error(&(OrrError){
            ORR_ERROR_SYSTEM,
            .message = "cannot make JSON of it: a name is not UTF-8, or memory ran out"});
    json_dumpf(json, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(json);
    return STATUS_DONE;
}
