/* Hints for the hot paths. */
#ifndef KERNEL_COMPILER_H
#define KERNEL_COMPILER_H

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define COLD __attribute__((noinline, cold))

enum { CACHE_LINE = 64 };

#endif
