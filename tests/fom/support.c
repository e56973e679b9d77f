#include "support.h"

#include <glob.h>
#include <unistd.h>

void need_shared_models(void) {
    if (chdir(SOURCE_DIR "/../shared/data/foms") == 0) return;
    print_message("skipped: the shared object models are absent\n");
    skip();
}

OrrFom *load_matching(const char *pattern, bool reversed) {
    glob_t found;
    assert_int_equal(glob(pattern, GLOB_BRACE, NULL, &found), 0);
    const char *paths[64];
    for (size_t i = 0; i < found.gl_pathc; i++)
        paths[i] = found.gl_pathv[reversed ? found.gl_pathc - 1 - i : i];
    OrrError error;
    OrrFom *fom = orr_fom_load(paths, found.gl_pathc, &error);
    if (!fom) fail_msg("%s:%d: %s", error.file, error.line, error.message);
    globfree(&found);
    return fom;
}

Fom *read_module(const char *name, const char *text) {
    OrrError error;
    Fom *module = fom_read(name, text, strlen(text), &error);
    if (!module) fail_msg("%s:%d: %s", error.file, error.line, error.message);
    return module;
}

OrrFom *parse_model(const char *text) {
    OrrError error;
    OrrFom *fom = orr_fom_parse("model.xml", (OrrBytes){text, strlen(text)}, &error);
    if (!fom) fail_msg("%s:%d: %s", error.file, error.line, error.message);
    return fom;
}

void assert_says(const OrrError *error, const char *words) {
    char text[sizeof *error + 32];
    if (!strstr(orr_error_format(error, text, sizeof text), words))
        fail_msg("\"%s\" lacks \"%s\"", text, words);
}
