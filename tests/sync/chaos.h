/* Random models that use everything the kernel has, with many ties and zero delays. */
#ifndef TESTS_CHAOS_H
#define TESTS_CHAOS_H

#include <orrery/model.h>

/* The seed decides its size, its lookahead, how large its entities are, and how it ends. */
OrrModel *build_chaos(uint64_t seed, int until);

/* One that has a lookahead, and never ends. */
OrrModel *build_lasting_chaos(void);

#endif
