/* From a file or bytes, zipped or not, to a module. */
#include "hla/fom/module.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/paths.h"
#include "base/phrase.h"
#include "base/unicode.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

static bool fail_size(OrrError *error, const char *name) {
    return FAIL_INPUT(error, (OrrPlace){name}, "a module has at most %d MiB; split it",
                      FOM_MAX_SIZE >> 20);
}

static bool parse(Document *document, const char *text, size_t size) {
    size_t blank = strspn(text, " \t\r\n");
    if (blank == size)
        return FAIL_INPUT(document->error, (OrrPlace){document->file}, "it is empty");
    if (text[blank] == '(' || text[blank] == ';') return parse_fed(document, text, size);
    return parse_xml(document, text, size);
}

/* `text` is followed by a zero. */
static Fom *read_narrow(const char *name, const char *text, size_t size, OrrError *error) {
    Document document = {.file = name, .error = error};
    Fom *fom = NULL;
    if (parse(&document, text, size)) {
        FomBuilder builder = fom_builder_start(error);
        fom_add_document(&builder, &document);
        if (!builder.failed)
            fom_add_source(&builder, &(FomSource){name, text, size, document.format});
        fom = fom_builder_end(&builder);
    }
    region_free(&document.region);
    return fom;
}

/* A declaration of UTF-16 is wrong once the text is narrowed, and .NET also writes it over UTF-8.
 */
static Fom *read_text(const char *name, char **text, size_t size, OrrError *error) {
    bool wide = is_utf16(*text, size);
    if (!unicode_narrow(text, &size, name, error)) return NULL;
    const char *end = strncmp(*text, "<?xml ", strlen("<?xml ")) == 0 ? strstr(*text, "?>") : NULL;
    size_t length = end ? (size_t)(end - *text) + 2 : 0;
    if (wide || strcasestr(phrase_part(*text, length).text, "utf-16")) memset(*text, ' ', length);
    return read_narrow(name, *text, size, error);
}

static bool find_only_file(zip_t *archive, const char *name, zip_stat_t *file, OrrError *error) {
    size_t files = 0;
    zip_int64_t count = zip_get_num_entries(archive, 0);
    for (zip_int64_t i = 0; i < count; i++) {
        zip_stat_t entry;
        if (zip_stat_index(archive, (zip_uint64_t)i, 0, &entry) != 0 || !entry.name[0]) continue;
        bool is_folder = entry.name[strlen(entry.name) - 1] == '/';
        if (is_folder || strncmp(entry.name, "__MACOSX/", strlen("__MACOSX/")) == 0) continue;
        *file = entry;
        files++;
    }
    if (files != 1) {
        return FAIL_INPUT(error, (OrrPlace){name},
                          "the zip archive holds %zu files; it must hold one module", files);
    }
    return file->size <= FOM_MAX_SIZE || fail_size(error, name);
}

/* No more is unpacked than the archive's directory announced, whatever the data would give. */
static Fom *read_archive(zip_t *archive, const char *name, OrrError *error) {
    zip_stat_t entry = {0};
    if (!find_only_file(archive, name, &entry, error)) return NULL;
    char *text = calloc(entry.size + 1, 1);
    if (!text) {
        fail_memory(error);
        return NULL;
    }
    zip_file_t *file = zip_fopen_index(archive, entry.index, 0);
    char beyond = 0;
    bool whole = file && zip_fread(file, text, entry.size) == (zip_int64_t)entry.size &&
                 zip_fread(file, &beyond, 1) == 0;
    if (file) zip_fclose(file);
    if (!whole)
        orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){name}, "the zip archive is damaged");
    Fom *fom = whole ? read_text(entry.name, &text, entry.size, error) : NULL;
    free(text);
    return fom;
}

static Fom *read_zip(const char *name, const void *bytes, size_t size, OrrError *error) {
    zip_error_t fault;
    zip_error_init(&fault);
    zip_source_t *source = zip_source_buffer_create(bytes, size, 0, &fault);
    zip_t *archive = source ? zip_open_from_source(source, ZIP_RDONLY, &fault) : NULL;
    Fom *fom = NULL;
    if (archive) {
        fom = read_archive(archive, name, error);
        zip_discard(archive);
    } else {
        orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){name}, "the zip archive is damaged: %s",
                      zip_error_strerror(&fault));
        zip_source_free(source);
    }
    zip_error_fini(&fault);
    return fom;
}

Fom *fom_read(const char *name, const void *bytes, size_t size, OrrError *error) {
    if (size > FOM_MAX_SIZE) {
        fail_size(error, name);
        return NULL;
    }
    if (size >= 2 && memcmp(bytes, "PK", 2) == 0) return read_zip(name, bytes, size, error);
    char *text = calloc(size + 1, 1);
    if (!text) {
        fail_memory(error);
        return NULL;
    }
    if (size) memcpy(text, bytes, size);
    Fom *fom = read_text(name, &text, size, error);
    free(text);
    return fom;
}

char *fom_file_bytes(const char *path, size_t *size, OrrError *error) {
    char *bytes = file_read_up_to(path, FOM_MAX_SIZE, size);
    if (bytes) return bytes;
    if (errno == EFBIG) {
        fail_size(error, path);
    } else if (strstr(path, "://")) {
        orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){path},
                      "a URL is never fetched; download the module and name the file");
    } else {
        path_fail(error, path);
    }
    return NULL;
}

Fom *fom_read_file(const char *path, OrrError *error) {
    size_t size = 0;
    char *bytes = fom_file_bytes(path, &size, error);
    Fom *fom = bytes ? fom_read(path, bytes, size, error) : NULL;
    free(bytes);
    return fom;
}
