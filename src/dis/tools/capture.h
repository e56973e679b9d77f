/* What the jobs know of a capture besides its packets. */
#ifndef DIS_TOOLS_CAPTURE_H
#define DIS_TOOLS_CAPTURE_H

#include "base/phrase.h"

#include <orrery/dis_tools.h>

/* An input file; "-" or NULL is the standard input, which stays open when this is closed.
 * Unless it `waits`, it refuses a named pipe that has no writer yet. */
FILE *dis_open_input(const char *path, bool waits, OrrError *error);
const char *dis_input_name(const char *path);

/* Whether it can be read again, as a pipe cannot. */
bool dis_is_stored(FILE *file);

/* Whether more of it has yet to be written, as it may be in a pipe. */
bool dis_would_wait(FILE *file);

/* It takes over the file, also if it fails. */
OrrDisCapture *dis_capture_of(FILE *file, const char *name, int port, OrrError *error);

/* Of a byte in the last packet: "frame 169, byte 8", or in a file of PDUs "byte 1234". */
Phrase dis_capture_place(const OrrDisCapture *capture, size_t offset);

uint64_t dis_capture_foreign(const OrrDisCapture *capture);
bool dis_capture_is_stored(const OrrDisCapture *capture);
bool dis_capture_would_wait(const OrrDisCapture *capture);

#endif
