#include "base/fail.h"
#include "scenario/native/compiler.h"

#include <stdlib.h>
#include <string.h>

typedef struct Diagnostic {
    OrrPlace place;
    const char *text;
} Diagnostic;

/* Cuts ":NUMBER" off the end of a text; 0 if it is not there. */
static int cut_number(char *text) {
    char *colon = strrchr(text, ':');
    if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789")]) return 0;
    *colon = 0;
    return (int)strtol(colon + 1, NULL, 10);
}

/* Reads "FILE:LINE:COLUMN: KIND: TEXT", and cuts the line up if it is one. */
static bool parse(char *line, const char *kind, Diagnostic *diagnostic) {
    char *marker = *line == '/' ? strstr(line, kind) : NULL;
    if (!marker) return false;
    *marker = 0;
    char *text = marker + strlen(kind);
    char *option = strstr(text, " [-W");
    if (option) *option = 0;
    int last = cut_number(line);
    int before = cut_number(line);
    *diagnostic = (Diagnostic){{line, before ? before : last, before ? last : 1}, text};
    return true;
}

static bool is_in_our_headers(const Compilation *compilation, OrrPlace place) {
    return strncmp(place.file, compilation->folder, strlen(compilation->folder)) == 0;
}

static OrrPlace as_shown(const Compilation *compilation, OrrPlace place) {
    const Recipe *recipe = compilation->recipe;
    if (!place.line || is_in_our_headers(compilation, place)) return recipe->place;
    for (size_t i = 0; i < recipe->sources.count; i++) {
        if (strcmp(place.file, recipe->sources.items[i].text) == 0) place.file = recipe->shown[i];
    }
    return place;
}

static const char *remedy(const char *text) {
    if (strstr(text, "_Generic") || strstr(text, "generic association")) {
        return "give the member a type that the table can hold, such as double or int64_t, and "
               "not int or float";
    }
    if (strstr(text, "No such file") || strstr(text, "file not found"))
        return "check the name, or give its folder under include_folders in 'models'";
    if (strstr(text, "implicit declaration")) return "check the name, or include its header";
    if (strstr(text, "uninitialized"))
        return "set it first, and keep what a process needs after a wait in its frame";
    return "correct the C code";
}

/* An error inside one of our macros belongs to the line that uses the macro, which a note names. */
static bool explain_error(const Compilation *compilation, Diagnostic fault, char *rest) {
    bool jumps = strstr(fault.text, "jumps over variable initialization") != NULL;
    while (rest) {
        char *line = strsep(&rest, "\n");
        if (*line == '/' && (strstr(line, " error: ") || strstr(line, " warning: "))) break;
        Diagnostic note;
        if (!parse(line, ": note: ", &note) || is_in_our_headers(compilation, note.place)) continue;
        if (is_in_our_headers(compilation, fault.place)) fault.place = note.place;
        const char *declared = strstr(note.text, " declared here");
        if (!jumps || !declared) continue;
        return FAIL_INPUT(compilation->error, as_shown(compilation, note.place),
                          "the local %.*s loses its value at the wait or label on line %d (%s); "
                          "keep it in the process's frame, or close its block before that line",
                          (int)(declared - note.text), note.text, fault.place.line, fault.text);
    }
    return FAIL_INPUT(compilation->error, as_shown(compilation, fault.place), "%s; %s", fault.text,
                      remedy(fault.text));
}

static bool explain_linker(const Compilation *compilation, const char *line) {
    OrrPlace place = compilation->recipe->place;
    const char *missing = strstr(line, "cannot find -l");
    if (missing) {
        return FAIL_INPUT(compilation->error, place,
                          "the linker %s; install the library, or give its folder under "
                          "library_folders",
                          missing);
    }
    const char *twice = strstr(line, "multiple definition of");
    if (twice) {
        return FAIL_INPUT(compilation->error, place,
                          "the C files have a %.*s; make it static, or define it in one file",
                          (int)strcspn(twice, ";"), twice);
    }
    return FAIL_INPUT(compilation->error, place, "the C files do not compile and link: %s", line);
}

bool compiler_explain(const Compilation *compilation, char *output) {
    const char *complaint = NULL;
    while (output) {
        char *line = strsep(&output, "\n");
        Diagnostic fault;
        if (parse(line, ": fatal error: ", &fault) || parse(line, ": error: ", &fault))
            return explain_error(compilation, fault, output);
        bool tells =
            strstr(line, ": ") && line[strlen(line) - 1] != ':' && !strstr(line, "warning");
        if (tells && !complaint) complaint = line;
    }
    return explain_linker(compilation, complaint ? complaint : "the compiler ended without a word");
}
