#include <orrery/builtin.h>

const OrrComponentType *const *orr_builtin_types(void) {
    static const OrrComponentType *const types[] = {NULL};
    return types;
}
