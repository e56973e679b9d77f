/* Random models that use everything the kernel has, with many ties and zero delays. */
#ifndef TESTS_CHAOS_H
#define TESTS_CHAOS_H

#include <orrery/model.h>

/* The seed decides its size, its lookahead, how large its entities are, and how it ends. */
OrrModel *build_chaos(uint64_t seed, int until);

/* One that has a lookahead, and never ends. */
OrrModel *build_lasting_chaos(void);

typedef enum Side { WEST, EAST, BOTH_SIDES } Side;

/* Two groups, of which the one that is not `here` is remote. Only the western one stops or fails.
 */
OrrModel *build_split_chaos(uint64_t seed, const char *lookahead, Side here);

#endif
