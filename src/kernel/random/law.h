/* Laws: distributions as a model holds them, and reading them from values. */
#ifndef KERNEL_RANDOM_LAW_H
#define KERNEL_RANDOM_LAW_H

#include "base/formula.h"
#include "base/map.h"
#include "base/region.h"
#include "base/shelf.h"

#include <orrery/random.h>

typedef enum LawKind {
    LAW_INLINE, /* a constant or an exponential: see OrrLaw.path */
    LAW_UNIFORM,
    LAW_TRIANGULAR,
    LAW_NORMAL,
    LAW_LOGNORMAL,
    LAW_GAMMA,
    LAW_WEIBULL,
    LAW_CHOICE,
    LAW_SEQUENCE,
    LAW_EMPIRICAL,
} LawKind;

/* A listed value. In a choice it is a cell of Walker's alias table: a draw that lands on it keeps
 * it with the probability `share`, and else takes the outcome `alias`. */
typedef struct Outcome {
    double value;
    OrrTime ticks;
    double share;
    size_t alias;
} Outcome;

typedef struct Law {
    OrrLaw head;
    LawKind kind;
    union {
        struct {
            double low, high;
            double rising; /* the share of a triangle that lies below its mode */
        } range;
        struct {
            double centre, spread; /* of the logarithm, in a lognormal */
        } bell;
        struct {
            double shape, scale;
            double offset, slope; /* Marsaglia and Tsang's d and c */
        } gamma;
        struct {
            double exponent, scale;
        } weibull;
        struct {
            const Outcome *outcomes;
            size_t count;
        } list;
    };
} Law;

/* What a model's laws are read with. */
typedef struct LawReader {
    Region *region; /* receives the laws */
    const Parameters *parameters;
    Wide ticks_per_second;
    OrrError *error;
    Shelf *shelf;
    Files *files; /* receives those that are read; NULL if none may be */
    Map shared;   /* long lists and files, which are read once however many fields use them */

    /* Of the field that is being read. */
    Dimension dimension;
    bool never_negative;
} LawReader;

/* Reads a quantity or a one-key map; NULL on an error. */
const OrrLaw *law_read(LawReader *reader, const OrrValue *value);

const OrrLaw *law_make_constant(LawReader *reader, Wide value, OrrPlace place);

bool law_is_random(const OrrLaw *law);

typedef struct LawFamily {
    const char *name; /* NULL past the last */
    const char *form; /* NULL, with no arguments, for one that lists its values */
    size_t arguments;
} LawFamily;

LawFamily law_family(size_t index);

/* Whether a distribution has this name, and whether an argument of it is a plain number. */
bool law_is_named(const char *name);
bool law_takes_plain(const char *name, size_t argument);

/* The table in the file that a text names, as table_read finds it. Hold the shelf's lock. */
Table *law_open_table(const LawReader *reader, const OrrValue *file, const char *const *columns);

/* The rest is used between the files of this folder. */

/* Reads what follows a distribution's name, into a law that lies in the reader's region. */
typedef bool LawRead(LawReader *reader, const OrrValue *value, Law *law);
LawRead law_read_choice;
LawRead law_read_sequence;
LawRead law_read_empirical;

/* Calls `read`, unless it has already read the same `source` for the same kind of field. */
bool law_read_once(LawReader *reader, const char *source, LawRead *read, const OrrValue *value,
                   Law *law);

/* Converts a value of the field, to ticks too if it is a time. */
bool law_make_outcome(const LawReader *reader, Wide value, OrrPlace place, Outcome *outcome);

/* Refuses a law of which too large a share would have to be drawn again. */
bool law_check_negative_share(const LawReader *reader, double share, OrrPlace place);

#endif
