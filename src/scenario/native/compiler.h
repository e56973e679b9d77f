/* Running the system's C compiler on a recipe. */
#ifndef SCENARIO_NATIVE_COMPILER_H
#define SCENARIO_NATIVE_COMPILER_H

#include "base/array.h"
#include "scenario/native/native.h"

typedef ARRAY(const char *) Words;

typedef struct Compilation {
    Region *region; /* for whatever lives as long as the compilation */
    const Recipe *recipe;
    const char *compiler; /* its path */
    const char *folder;   /* an empty one to work in */
    const char *library;  /* the result, in that folder */
    Words inputs;         /* each file that the compiler or the linker read, outside that folder */
    OrrError *error;
} Compilation;

/* The options that every source is compiled with; NULL ends them. */
extern const char *const compiler_options[];

/* Sets `compiler`: $ORRERY_CC, or else cc. */
bool compiler_find(Compilation *compilation);

/* Sets `library` and `inputs`. */
bool compiler_run(Compilation *compilation);

/* Turns what a failed compiler printed into the error. */
bool compiler_explain(const Compilation *compilation, char *output);

/* An error about the folder that the library is made or kept in, from errno. */
bool fail_cache(const Compilation *compilation, const char *path);

#endif
