#include "scenario/native/native.h"

#include "base/array.h"
#include "base/fail.h"
#include "scenario/native/cache.h"
#include "scenario/native/inspect.h"

#include <orrery/builtin.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef ARRAY(const OrrComponentType *) Types;

static bool open_library(const Recipe *recipe, const char *path, Native *native, OrrError *error) {
    native->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (native->library) return true;
    static const char marker[] = "undefined symbol: ";
    const char *cause = dlerror();
    const char *missing = strstr(cause, marker);
    if (!missing)
        return FAIL_INPUT(error, recipe->place, "cannot load the compiled model: %s", cause);
    missing += strlen(marker);
    return FAIL_INPUT(error, mention_find(recipe, missing, false),
                      "'%s' is used but not defined; list the C file or the library that has it "
                      "under 'models'",
                      missing);
}

static bool add_types(Types *types, const OrrComponentType *const *offered, OrrPlace place,
                      OrrError *error) {
    for (; *offered; offered++) {
        const char *name = (*offered)->name;
        if (!name || !*name) {
            return FAIL_INPUT(error, place,
                              "this file exports a type without a name; set its .name");
        }
        for (size_t i = 0; i < types->count; i++) {
            if (strcmp(types->items[i]->name, name) != 0) continue;
            return FAIL_INPUT(error, place,
                              "this file exports the type '%s', but there is one already; give it "
                              "another .name",
                              name);
        }
        if (!ARRAY_PUSH(types, *offered)) return fail_memory(error);
    }
    return true;
}

static bool collect_types(const Recipe *recipe, void *library, Types *types, OrrError *error) {
    if (!add_types(types, orr_builtin_types(), recipe->place, error)) return false;
    size_t built_in = types->count;
    for (size_t i = 0; i < recipe->sources.count; i++) {
        char name[64];
        snprintf(name, sizeof name, EXPORTED_TYPES "%zu", i);
        const OrrComponentType *const *offered = dlsym(library, name);
        if (offered && !add_types(types, offered, recipe->sources.items[i].place, error))
            return false;
    }
    if (types->count == built_in) {
        return FAIL_INPUT(error, recipe->place,
                          "the C files offer no component type; add ORR_EXPORT_TYPES(&my_type); to "
                          "the file that defines one");
    }
    return ARRAY_PUSH(types, NULL) || fail_memory(error);
}

bool native_load(Region *region, const Recipe *recipe, Native *native, OrrError *error) {
    *native = (Native){.types = orr_builtin_types()};
    if (!recipe->sources.count) return true;
    const char *path = cache_library(region, recipe, error);
    if (!path || !inspect_library(region, recipe, path, native, error) ||
        !open_library(recipe, path, native, error))
        return false;
    Types types = {0};
    bool good = collect_types(recipe, native->library, &types, error);
    native->types = region_copy(region, types.items, types.count * sizeof *types.items);
    free(types.items);
    return good && (native->types || fail_memory(error));
}

void native_unload(Native *native) {
    if (native->library) dlclose(native->library);
}
