#include "cli/hla.h"

#include "cli/commands.h"
#include "cli/terminal.h"

#include <errno.h>
#include <string.h>
#include <time.h>

bool read_connection(const Arguments *arguments, Password *password, OrrHlaOptions *connection,
                     OrrError *error) {
    char *const *texts = arguments->texts;
    *connection = (OrrHlaOptions){.address = texts[OPTION_RTI],
                                  .password = texts[OPTION_PASSWORD_FILE] ? password->text : NULL,
                                  .trusted = texts[OPTION_TRUST]};
    return read_password_file(texts[OPTION_PASSWORD_FILE], password, error);
}

bool read_federation_name(const Arguments *arguments, const char **name, OrrError *error) {
    const char *option = arguments->texts[OPTION_FEDERATION];
    *name = option ? option : arguments->operand;
    return !option || !arguments->operand || REFUSE(error, "there are two federations; name one");
}

bool read_password_file(const char *path, Password *password, OrrError *error) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    char *text = password->text;
    *text = 0;
    if (!path) return true;
    FILE *file = fopen(path, "re");
    if (!file)
        return orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){path}, "cannot read it: %s",
                             strerror(errno));
    if (!fgets(text, sizeof password->text, file)) *text = 0;
    fclose(file);
    if (strncmp(text, byte_order_mark, 3) == 0) memmove(text, text + 3, strlen(text) - 2);
    size_t length = strcspn(text, "\r\n");
    text[length] = 0;
    if (length && strchr(" \t", text[length - 1]))
        return orr_error_set(
            error, ORR_ERROR_INPUT, (OrrPlace){path, 1, (int)length},
            "the password ends in a space, which is easily there by mistake; remove it");
    bool is_utf16 = (unsigned char)*text >= 0xfe;
    return (length && length < sizeof password->text / 2 && !is_utf16) ||
           orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){path, 1, 1},
                         "the first line must be the password: UTF-8 of 1 to 511 bytes");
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
