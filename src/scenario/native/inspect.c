#include "scenario/native/inspect.h"

#include "base/fail.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct Inspection {
    const Recipe *recipe;
    Elf *elf;
    const char *file; /* the source of the local symbols that follow */
    Call irreversible;
    bool stops;
    OrrError *error;
} Inspection;

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Constants that hold addresses lie in .data.rel.ro, which only the loader writes. */
static bool is_writable(Elf *elf, size_t section) {
    GElf_Shdr header;
    size_t names = 0;
    if (section >= SHN_LORESERVE || !gelf_getshdr(elf_getscn(elf, section), &header) ||
        elf_getshdrstrndx(elf, &names) != 0)
        return false;
    const char *name = elf_strptr(elf, names, header.sh_name);
    return (header.sh_flags & SHF_WRITE) && header.sh_type != SHT_INIT_ARRAY &&
           header.sh_type != SHT_FINI_ARRAY && name && !starts_with(name, ".data.rel.ro");
}

/* gcc calls a function's static `count.0`, and clang calls it `function.count`. */
static void name_variable(const char *symbol, char *name, size_t size) {
    const char *dot = strchr(symbol, '.');
    if (dot && (dot[1] < '0' || dot[1] > '9')) symbol = dot + 1;
    snprintf(name, size, "%.*s", (int)strcspn(symbol, "."), symbol);
}

static bool check_variable(Inspection *inspection, const GElf_Sym *symbol,
                           const char *symbol_name) {
    /* The compiler's own start-up code and its record of the processor's features. */
    bool is_runtime =
        strcmp(inspection->file, "crtstuff.c") == 0 || starts_with(symbol_name, "__cpu_") ||
        starts_with(symbol_name, "__aarch64_") || strcmp(symbol_name, "__dso_handle") == 0;
    if (is_runtime || !symbol->st_size || !is_writable(inspection->elf, symbol->st_shndx))
        return true;
    if (strstr(symbol_name, "__compound_literal.") || strstr(symbol_name, ".compoundliteral")) {
        return FAIL_INPUT(inspection->error, inspection->recipe->place,
                          "%s has a writable compound literal outside a function, which all "
                          "entities would share; make its type const, as (const double[]){1, 2}",
                          inspection->file);
    }
    char name[128];
    name_variable(symbol_name, name, sizeof name);
    return FAIL_INPUT(
        inspection->error, mention_find(inspection->recipe, name, true),
        "'%s' is a writable %s variable, which entities and replications would share "
        "and a rollback would miss; move it into the component's struct, or make it "
        "const",
        name, GELF_ST_TYPE(symbol->st_info) == STT_TLS ? "thread-local" : "global or static");
}

static bool is_trusted(const Recipe *recipe, const char *name) {
    for (size_t i = 0; i < recipe->trusted_calls.count; i++) {
        if (strcmp(recipe->trusted_calls.items[i].text, name) == 0) return true;
    }
    return false;
}

static bool check_import(Inspection *inspection, const char *symbol) {
    Call call = call_judge(symbol);
    inspection->stops |= strcmp(symbol, "orr_stop") == 0;
    if (call.kind == CALL_REFUSED) {
        return FAIL_INPUT(inspection->error, mention_find(inspection->recipe, call.name, false),
                          "'%s' %s; %s", call.name, call.fault, call.remedy);
    }
    /* A function with a known remedy makes the more useful reason. */
    if (call.kind == CALL_IRREVERSIBLE && !inspection->irreversible.remedy &&
        !is_trusted(inspection->recipe, call.name))
        inspection->irreversible = call;
    return true;
}

static bool check_symbols(Inspection *inspection, Elf_Scn *section, const GElf_Shdr *header) {
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 1; gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(inspection->elf, header->sh_link, symbol.st_name);
        if (!name) continue;
        int type = GELF_ST_TYPE(symbol.st_info);
        int binding = GELF_ST_BIND(symbol.st_info);
        if (header->sh_type == SHT_DYNSYM) {
            bool imported = symbol.st_shndx == SHN_UNDEF && binding == STB_GLOBAL;
            if (imported && !check_import(inspection, name)) return false;
            continue;
        }
        if (type == STT_FILE) inspection->file = name;
        if (binding != STB_LOCAL) inspection->file = "";
        if ((type == STT_OBJECT || type == STT_TLS) && !check_variable(inspection, &symbol, name))
            return false;
    }
    return true;
}

static bool check_table(Inspection *inspection, GElf_Word type, const char *path) {
    Elf_Scn *section = NULL;
    while ((section = elf_nextscn(inspection->elf, section))) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type == type)
            return check_symbols(inspection, section, &header);
    }
    return orr_error_set(inspection->error, ORR_ERROR_SYSTEM, inspection->recipe->place,
                         "cannot read the symbols of the compiled model; delete '%s' and run again",
                         path);
}

static const char *give_reason(Region *region, const Recipe *recipe, const Call *call) {
    OrrPlace place = mention_find(recipe, call->name, false);
    return region_format(region, "%s:%d calls '%s', which %s; %s", place.file, place.line,
                         call->name, call->fault,
                         call->remedy ? call->remedy
                                      : "if it keeps no state and has no effect, list it under "
                                        "trusted_calls in 'models'");
}

bool inspect_library(Region *region, const Recipe *recipe, const char *path, Native *native,
                     OrrError *error) {
    elf_version(EV_CURRENT);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    Inspection inspection = {.recipe = recipe, .file = "", .error = error};
    if (file >= 0) inspection.elf = elf_begin(file, ELF_C_READ, NULL);
    bool good =
        check_table(&inspection, SHT_SYMTAB, path) && check_table(&inspection, SHT_DYNSYM, path);
    elf_end(inspection.elf);
    if (file >= 0) close(file);
    native->stops = inspection.stops;
    if (!good || inspection.irreversible.kind == CALL_HARMLESS) return good;
    native->irreversible = give_reason(region, recipe, &inspection.irreversible);
    return native->irreversible || fail_memory(error);
}
