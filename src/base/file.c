#include "base/file.h"

#include "base/array.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_SIZE = 32 * 1024, PIPE_PATIENCE_MILLISECONDS = 500 };

/* Leaves errno alone. */
static void close_quietly(FILE *file) {
    int cause = errno;
    fclose(file);
    errno = cause;
}

FILE *file_open(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return NULL;
    bool silent = poll(&(struct pollfd){descriptor, POLLIN}, 1, PIPE_PATIENCE_MILLISECONDS) == 0;
    fcntl(descriptor, F_SETFL, 0);
    FILE *file = fdopen(descriptor, "r");
    if (!file) close(descriptor);
    if (!file || !silent || ungetc(getc(file), file) != EOF) return file;
    fclose(file);
    errno = ENODATA;
    return NULL;
}

static char *read_to_end(FILE *file, size_t limit, size_t *size) {
    struct stat status;
    bool too_large = fstat(fileno(file), &status) == 0 && (size_t)status.st_size > limit;
    ARRAY(char) bytes = {0};
    while (!too_large && ARRAY_RESERVE(&bytes, READ_SIZE + 1)) {
        bytes.count += fread(bytes.items + bytes.count, 1, READ_SIZE, file);
        too_large = bytes.count > limit;
        if (too_large || ferror(file)) break;
        if (!feof(file)) continue;
        bytes.items[bytes.count] = 0;
        *size = bytes.count;
        return bytes.items;
    }
    if (too_large) errno = EFBIG;
    free(bytes.items);
    return NULL;
}

char *file_read(const char *path, size_t *size) {
    return file_read_up_to(path, MAX_FILE_SIZE, size);
}

char *file_read_up_to(const char *path, size_t limit, size_t *size) {
    FILE *file = file_open(path);
    if (!file) return NULL;
    char *bytes = read_to_end(file, limit, size);
    close_quietly(file);
    return bytes;
}

bool file_write(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "we");
    if (!file) return false;
    bool written = fwrite(bytes, 1, size, file) == size;
    return fclose(file) == 0 && written;
}
