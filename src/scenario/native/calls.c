#include "base/array.h"
#include "scenario/native/inspect.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <stdio.h>
#include <string.h>

typedef struct Rule {
    CallKind kind;
    const char *names; /* each between two spaces */
    const char *fault;
    const char *remedy;
} Rule;

static const Rule rules[] = {
    {CALL_REFUSED,
     " rand srand random srandom initstate setstate drand48 lrand48 mrand48 srand48 seed48 lcong48"
     " arc4random arc4random_buf arc4random_uniform getrandom getentropy ",
     "draws numbers that do not follow from the run's seed",
     "draw from an OrrDistribution field, or from orr_stream"},
    {CALL_REFUSED, " time gettimeofday getpid ", "gives another answer in every run",
     "use orr_now for the time, and orr_stream for random numbers"},
    {CALL_REFUSED, " strtok localtime gmtime ctime asctime ",
     "keeps hidden state that all entities would share", "call the function of that name with _r"},
    {CALL_REFUSED, " setlocale fesetround fesetenv feupdateenv signgam ",
     "works on hidden state that the whole run shares", "do without it"},
    {CALL_IRREVERSIBLE,
     " malloc calloc realloc reallocarray free aligned_alloc posix_memalign strdup strndup asprintf"
     " vasprintf mmap ",
     "uses memory that a rollback cannot restore", "use orr_allocate, orr_reallocate and orr_free"},
    {CALL_IRREVERSIBLE,
     " printf vprintf fprintf vfprintf dprintf puts fputs putchar putc fputc fwrite write perror"
     " fflush ",
     "writes output that a rollback cannot take back", "use orr_print, orr_record or orr_emit"},
    {CALL_IRREVERSIBLE, " exit _exit _Exit quick_exit ",
     "ends the program, even in an event that is then rolled back", "use orr_stop or orr_fail"},
    {CALL_HARMLESS,
     " memcpy memmove mempcpy memset memcmp bcmp bzero memchr memrchr memmem strlen strnlen strcmp"
     " strncmp strcasecmp strncasecmp strcpy stpcpy strncpy stpncpy strcat strncat strchr strrchr"
     " strchrnul strstr strcasestr strspn strcspn strpbrk strsep strtok_r strerror"
     " snprintf vsnprintf sprintf vsprintf sscanf vsscanf strtod strtof strtold strtol strtoll"
     " strtoul strtoull strtoimax strtoumax atoi atol atoll atof abs labs llabs div ldiv lldiv ffs"
     " qsort qsort_r bsearch tolower toupper isalnum isalpha isblank iscntrl isdigit isgraph "
     "islower"
     " isprint ispunct isspace isupper isxdigit ctype_b_loc ctype_tolower_loc ctype_toupper_loc"
     " frexp frexpf frexpl ldexp ldexpf ldexpl modf modff modfl scalbn scalbnf copysign isnan isinf"
     " rand_r erand48 nrand48 jrand48 gmtime_r localtime_r timegm strftime htonl htons ntohl ntohs"
     " clock clock_gettime timespec_get nanosleep usleep sleep sched_yield abort raise assert_fail"
     " errno_location stack_chk_fail stack_chk_guard getauxval stdin stdout stderr "},
};

static bool skip(const char **text, const char *prefix) {
    bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    if (found) *text += strlen(prefix);
    return found;
}

/* The C library's headers turn `printf` into `__printf_chk`, and `sscanf` into `__isoc99_sscanf`.
 */
static void name_as_written(const char *symbol, char *name, size_t size) {
    bool renamed = skip(&symbol, "__isoc99_") || skip(&symbol, "__isoc23_") || skip(&symbol, "__");
    size_t length = strlen(symbol);
    if (renamed && length > 4 && strcmp(symbol + length - 4, "_chk") == 0) length -= 4;
    snprintf(name, size, "%.*s", (int)length, symbol);
}

static bool is_maths(const char *symbol) {
    void *library = dlopen(LIBM_SO, RTLD_LAZY);
    if (!library) return false;
    /* dlsym also searches the libraries that libm needs. */
    void *address = dlsym(library, symbol);
    Dl_info home;
    bool found = address && dladdr(address, &home) && strstr(home.dli_fname, LIBM_SO);
    dlclose(library);
    return found;
}

/* Orrery's calls roll back with the model, but for those that talk to other programs. */
static bool is_for_models(const char *symbol) {
    if (!skip(&symbol, "orr_")) return false;
    return !skip(&symbol, "dis_") && !skip(&symbol, "hla_") && !skip(&symbol, "rti_") &&
           !skip(&symbol, "fom_");
}

Call call_judge(const char *symbol) {
    Call call = {.kind = CALL_HARMLESS};
    name_as_written(symbol, call.name, sizeof call.name);
    if (is_for_models(symbol)) return call;
    char word[sizeof call.name + 2];
    snprintf(word, sizeof word, " %s ", call.name);
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (!strstr(rules[i].names, word)) continue;
        call.kind = rules[i].kind;
        call.fault = rules[i].fault;
        call.remedy = rules[i].remedy;
        return call;
    }
    if (is_maths(symbol)) return call;
    call.kind = CALL_IRREVERSIBLE;
    call.fault = "may do something that a rollback cannot undo";
    return call;
}
