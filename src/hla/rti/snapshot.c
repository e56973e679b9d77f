/* The files of saves: eight bytes that say what it is, the format's version, a checksum, and the
 * archive of the execution. */
#include "hla/rti/archive.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/phrase.h"
#include "base/whole_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "ORRSAVE\n"
enum { MAGIC_SIZE = 8, VERSION = 1, HEADER_SIZE = MAGIC_SIZE + 4 + 8 };

static void make_folders(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        mkdir(path, 0777); /* if it fails and matters, so does what follows */
        *slash = '/';
    }
}

bool snapshot_path(const Execution *execution, Span key, const char *extension, bool make,
                   char path[PATH_MAX]) {
    int length = snprintf(path, PATH_MAX, "%s/%016" PRIx64 "-%016" PRIx64 ".%s",
                          execution->rti->options.save_folder, hash_text(execution->name.text),
                          hash_bytes(key.data, key.size), extension);
    errno = ENAMETOOLONG;
    if (length >= PATH_MAX) return false;
    if (make) make_folders(path);
    return true;
}

static bool replace_file(const char *path, Span bytes) {
    WholeFile draft;
    bool replaced = whole_file_begin(&draft, path, 0600) &&
                    fwrite(bytes.data, 1, bytes.size, draft.stream) == bytes.size &&
                    whole_file_finish(&draft) && whole_file_publish(&draft, true);
    whole_file_end(&draft);
    return replaced;
}

static void release_file(Rti *rti) {
    free(rti->file.items);
    rti->file = (WireBuffer){0};
}

bool snapshot_write(Execution *execution, Span label) {
    WireBuffer *file = buffer_begin(&execution->rti->file);
    wire_append(file, (Span){(const uint8_t[HEADER_SIZE]){MAGIC}, HEADER_SIZE});
    Archive *archive = &(Archive){execution, file};
    pass_number(archive, execution->integer_time);
    archive_execution(archive);
    errno = ENOMEM;
    char path[PATH_MAX];
    bool saved = !file->failed && snapshot_path(execution, label, "save", true, path);
    if (saved) {
        store_be64(store_be32(file->items + MAGIC_SIZE, VERSION),
                   hash_bytes(file->items + HEADER_SIZE, file->count - HEADER_SIZE));
        saved = replace_file(path, wire_span(file));
    }
    if (saved)
        rti_log(execution, "'%.200s' was saved as %s", (const char *)label.data, path);
    else
        rti_log(execution, "cannot save in %s: %m", execution->rti->options.save_folder);
    release_file(execution->rti);
    return saved;
}

/* NULL if it was read; else what is wrong with it. */
static const char *load(Execution *execution, Span file, Span label, Phrase *lack) {
    if (file.size < HEADER_SIZE || memcmp(file.data, MAGIC, MAGIC_SIZE) != 0)
        return "is not a save";
    if (load_be32(file.data + MAGIC_SIZE) != VERSION) return "is in another version of the format";
    Archive archive = {.input = {file.data + HEADER_SIZE, file.size - HEADER_SIZE}};
    if (load_be64(file.data + MAGIC_SIZE + 4) != hash_bytes(archive.input.data, archive.input.size))
        return "is damaged";
    if (pass_number(&archive, 0) != execution->integer_time)
        return "was saved with the other time type";

    Execution *restored = execution->restored = execution_allocate(execution->rti);
    restored->fom = execution->fom;
    restored->own_mim = execution->own_mim;
    restored->integer_time = execution->integer_time;
    execution_fit(restored);
    archive.execution = restored;
    archive_execution(&archive);
    if (archive.missing.data) {
        *lack = phrase_format("needs %s, which none of the federation's modules has",
                              phrase_quote((const char *)archive.missing.data).text);
        return lack->text;
    }
    bool ours = span_equals(blob_span(restored->name), blob_span(execution->name)) &&
                span_equals(blob_span(restored->last_save.label), label);
    return ours ? NULL : "is the save of another federation or label";
}

bool snapshot_read(Execution *execution, Span label) {
    Rti *rti = execution->rti;
    release_file(rti);
    char path[PATH_MAX];
    if (snapshot_path(execution, label, "save", false, path))
        rti->file.items = (uint8_t *)file_read_up_to(path, SIZE_MAX, &rti->file.count);
    if (!rti->file.items) {
        rti_log(execution, "cannot restore '%.200s' from %s: %m", (const char *)label.data, path);
        return false;
    }
    Phrase lack;
    const char *fault = load(execution, wire_span(&rti->file), label, &lack);
    if (fault)
        rti_log(execution, "cannot restore '%.200s': %s %s", (const char *)label.data, path, fault);
    release_file(rti);
    return !fault;
}
