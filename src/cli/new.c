/* orrery new. */
#include "cli/commands.h"
#include "cli/examples.h"
#include "cli/terminal.h"

#include <orrery/builtin.h>
#include <orrery/text.h>

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#define SCHEMA_FILE "orrery.schema.json"

enum { MOST_EXAMPLES = 256, HELP_WIDTH = 80 };

static void write_examples(void) {
    int column = printf("\nExamples:");
    for (const ExampleFile *file = example_files; file->example; file++) {
        if (file->path || !*file->example) continue;
        if (column + (int)strlen(file->example) >= HELP_WIDTH) column = printf("\n ");
        column += printf(" %s", file->example);
    }
    putchar('\n');
}

static const Syntax syntax = {
    "new NAME",
    "Writes the scenario NAME/NAME.yaml: a commented starter, or a copy of an example.",
    "the name",
    {OPTION_FROM, OPTION_HELP},
    .write_more = write_examples};

typedef struct FilePath {
    char text[PATH_MAX];
} FilePath;

typedef struct Project {
    const char *folder;
    const ExampleFile *files; /* the main one first */
    size_t count;             /* the schema is one more */
} Project;

static bool find_example(const char *name, Project *project, OrrError *error) {
    const char *names[MOST_EXAMPLES + 1] = {0};
    size_t count = 0;
    for (const ExampleFile *file = example_files; file->example; file++) {
        if (!file->path && *file->example && count < MOST_EXAMPLES) names[count++] = file->example;
        if (strcmp(file->example, name) == 0 && project->count++ == 0) project->files = file;
    }
    return project->count || orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){.file = "--from"},
                                           "there is no example '%.200s'; %s", name,
                                           orr_suggestion_text(name, names).text);
}

static FilePath path_of(const Project *project, size_t index) {
    FilePath path;
    const char *name = index < project->count ? project->files[index].path : SCHEMA_FILE;
    snprintf(path.text, sizeof path.text, "%.1000s/%.1000s%s", project->folder,
             name ? name : basename(project->folder), name ? "" : ".yaml");
    return path;
}

static bool check_free(const Project *project, OrrError *error) {
    const char *name = basename(project->folder);
    if (!*name || *name == '.' || strlen(project->folder) > 1000)
        return REFUSE(error, "'%.200s' cannot name a scenario; give a name such as my-plant",
                      project->folder);
    for (size_t i = 0; i <= project->count; i++) {
        FilePath path = path_of(project, i);
        struct stat status;
        if (lstat(path.text, &status) == 0) return fail_exists(error, path.text, false);
        if (i && strcmp(path.text, path_of(project, 0).text) == 0)
            return orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){.file = path.text},
                                 "the example has another file of this name; choose another name");
    }
    return true;
}

static bool make_folders(FilePath path) {
    for (char *slash = path.text; (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        if (mkdir(path.text, 0777) != 0 && errno != EEXIST) return false;
        *slash = '/';
    }
    return true;
}

static bool write_contents(FILE *stream, const Project *project, size_t index, OrrError *error) {
    if (index == project->count) return orr_write_schema(stream, orr_builtin_types(), error);
    const ExampleFile *file = &project->files[index];
    const char *extension = file->path ? strrchr(file->path, '.') : ".yaml";
    if (extension && strcmp(extension, ".yaml") == 0 && !(file->path && strchr(file->path, '/')))
        fputs("# yaml-language-server: $schema=" SCHEMA_FILE "\n", stream);
    fwrite(file->bytes, 1, file->size, stream);
    return true;
}

static bool write_file(const Project *project, size_t index, OrrError *error) {
    FilePath path = path_of(project, index);
    FILE *stream = make_folders(path) ? fopen(path.text, "wxe") : NULL;
    if (stream) {
        bool written = write_contents(stream, project, index, error) && !ferror(stream);
        if (fclose(stream) == 0 && written) return true;
    }
    orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){.file = path.text},
                  "cannot write the file: %s; choose another folder", strerrordesc_np(errno));
    if (stream) remove(path.text);
    return false;
}

/* The scenario comes last, so that a kill leaves none that lacks a part. */
static bool write_project(const Project *project, OrrError *error) {
    size_t left = project->count + 1;
    while (left && write_file(project, left - 1, error)) left--;
    for (size_t i = left; left && i <= project->count; i++) remove(path_of(project, i).text);
    return !left;
}

/* As a shell takes it. */
static void print_command(const char *path) {
    const char *quote = strpbrk(path, " \t'\"\\$`&;|<>()[]{}*?!#~") ? "'" : "";
    printf("\nRun it with: orrery run %s", quote);
    for (; *path; path++) {
        if (*path == '\'') fputs("'\\'", stdout);
        putchar(*path);
    }
    printf("%s\n", quote);
}

static int make_project(const Arguments *arguments) {
    OrrError error;
    char *folder = arguments->operand;
    for (size_t end = strlen(folder); end > 1 && folder[end - 1] == '/';) folder[--end] = 0;
    Project project = {folder};
    const char *example = arguments->texts[OPTION_FROM];
    if (!find_example(example ? example : "", &project, &error) || !check_free(&project, &error) ||
        !write_project(&project, &error))
        return report_error(&error);
    for (size_t i = 0; i <= project.count; i++) printf("Wrote %s\n", path_of(&project, i).text);
    print_command(path_of(&project, 0).text);
    return STATUS_DONE;
}

const Command command_new = {"new", "start a scenario, from nothing or from an example", &syntax,
                             make_project};
