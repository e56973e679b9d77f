/* dis_generator CODEC.c FIELDS.c HEADER...: the build runs it. */
#include "base/file.h"
#include "dis/generator/layout.h"

#include <stdlib.h>
#include <string.h>

static void blank_comments(char *text) {
    for (char *start = strstr(text, "/*"); start; start = strstr(start, "/*")) {
        const char *end = strstr(start, "*/");
        memset(start, ' ', end ? (size_t)(end + 2 - start) : strlen(start));
    }
}

static bool write_file(const char *path, void (*write)(FILE *, const Layouts *),
                       const Layouts *layouts) {
    FILE *out = fopen(path, "w");
    if (!out) return false;
    fputs("/* Made from include/orrery/dis_*.h by src/dis/generator. */\n", out);
    write(out, layouts);
    return fclose(out) == 0;
}

int main(int argc, char **argv) {
    static Layouts layouts;
    const char *headers = "";
    for (int i = 3; i < argc; i++) {
        size_t size = 0;
        char *text = file_read(argv[i], &size);
        if (!text) {
            perror(argv[i]);
            return 1;
        }
        blank_comments(text);
        headers = text_of("%s%s", headers, text);
        free(text);
    }
    read_layouts(&layouts, headers);
    if (write_file(argv[1], write_codec, &layouts) && write_file(argv[2], write_fields, &layouts)) {
        return 0;
    }
    perror("dis_generator");
    return 1;
}
