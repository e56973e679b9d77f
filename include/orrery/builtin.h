/* The component types that come with Orrery. */
#ifndef ORRERY_BUILTIN_H
#define ORRERY_BUILTIN_H

#include <orrery/model.h>

/* All of them; NULL ends the list. */
ORR_API const OrrComponentType *const *orr_builtin_types(void);

/* The services that a scenario gets by giving one of their fields; zeros end the list. */
ORR_API const OrrServiceSpec *orr_builtin_services(void);

#endif
