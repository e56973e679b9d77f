/* The component types that come with Orrery. */
#ifndef ORRERY_BUILTIN_H
#define ORRERY_BUILTIN_H

#include <orrery/component.h>

/* All of them; NULL ends the list. */
ORR_API const OrrComponentType *const *orr_builtin_types(void);

#endif
