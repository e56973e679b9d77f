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

static char *read_to_end(int file, size_t limit, size_t *size) {
    ARRAY(char) bytes = {0};
    while (ARRAY_RESERVE(&bytes, READ_SIZE)) {
        ssize_t got = read(file, bytes.items + bytes.count, READ_SIZE);
        if (got == 0) {
            bytes.items[bytes.count] = 0;
            *size = bytes.count;
            return bytes.items;
        }
        if (got < 0) break;
        bytes.count += (size_t)got;
        if (bytes.count > limit) {
            errno = EFBIG;
            break;
        }
    }
    free(bytes.items);
    return NULL;
}

/* A named pipe is not waited for beyond a moment, unless something has it open for writing. */
static char *read_opened(int file, size_t limit, size_t *size) {
    struct stat status;
    if (fstat(file, &status) != 0) return NULL;
    if ((size_t)status.st_size > limit) {
        errno = EFBIG;
        return NULL;
    }
    bool silent = S_ISFIFO(status.st_mode) &&
                  poll(&(struct pollfd){file, POLLIN}, 1, PIPE_PATIENCE_MILLISECONDS) == 0;
    if (!S_ISREG(status.st_mode)) fcntl(file, F_SETFL, 0);
    char *bytes = read_to_end(file, limit, size);
    if (!bytes || !silent || *size) return bytes;
    free(bytes);
    errno = ENODATA;
    return NULL;
}

char *file_read(const char *path, size_t *size) {
    return file_read_up_to(path, MAX_FILE_SIZE, size);
}

char *file_read_up_to(const char *path, size_t limit, size_t *size) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return NULL;
    char *bytes = read_opened(file, limit, size);
    int cause = errno;
    close(file);
    errno = cause;
    return bytes;
}

bool file_write(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "we");
    if (!file) return false;
    bool written = fwrite(bytes, 1, size, file) == size;
    return fclose(file) == 0 && written;
}
