#include "base/whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

bool whole_file_begin(WholeFile *draft, const char *path, mode_t mode) {
    *draft = (WholeFile){.path = path};
    snprintf(draft->name, sizeof draft->name, "%s.incomplete-%d", path, getpid());
    unlink(draft->name); /* of a killed process that had this number */
    int file = open(draft->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file < 0) {
        draft->name[0] = '\0';
        return false;
    }
    draft->stream = fdopen(file, "w");
    if (!draft->stream) close(file);
    return draft->stream != NULL;
}

bool whole_file_finish(WholeFile *draft) {
    FILE *stream = draft->stream;
    draft->stream = NULL;
    bool written = fflush(stream) == 0 && !ferror(stream) && fdatasync(fileno(stream)) == 0;
    return fclose(stream) == 0 && written;
}

static void sync_folder(const WholeFile *draft) {
    char copy[sizeof draft->name];
    int folder = open(dirname(memcpy(copy, draft->name, sizeof copy)), O_RDONLY | O_CLOEXEC);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
}

bool whole_file_publish(const WholeFile *draft, bool replace) {
    unsigned flags = replace ? 0 : RENAME_NOREPLACE;

    /* Some file systems can only link without replacing. */
    bool published = renameat2(AT_FDCWD, draft->name, AT_FDCWD, draft->path, flags) == 0 ||
                     (!replace && errno == EINVAL && link(draft->name, draft->path) == 0);
    if (published) sync_folder(draft);
    return published;
}

void whole_file_end(WholeFile *draft) {
    int cause = errno;
    if (draft->stream) fclose(draft->stream);
    if (draft->name[0]) unlink(draft->name);
    errno = cause;
}
