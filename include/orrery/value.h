/* Settings as a tree of text, lists and maps: what a scenario file holds, and what a C program
 * hands to the model builder in its place.
 *
 *     ORR_MAP({"time", ORR_MAP({"exponential", ORR_TEXT("1.5 min")})}, {"to", ORR_TEXT("done")})
 *
 * Text is read by the field that it is given to, so it may be a quantity, a formula or a name. */
#ifndef ORRERY_VALUE_H
#define ORRERY_VALUE_H

#include <orrery/error.h>

typedef enum OrrValueKind { ORR_VALUE_TEXT, ORR_VALUE_LIST, ORR_VALUE_MAP } OrrValueKind;

typedef struct OrrValue OrrValue;

typedef struct OrrPair {
    const char *key;
    const OrrValue *value;
    OrrPlace place; /* of the key */
} OrrPair;

struct OrrValue {
    OrrValueKind kind;
    const char *text;
    size_t count; /* of items or pairs */
    const OrrValue *const *items;
    const OrrPair *pairs;
    OrrPlace place;
};

/* These literals live until the end of the enclosing block. */
#define ORR_TEXT(string) (&(const OrrValue){.kind = ORR_VALUE_TEXT, .text = (string)})
#define ORR_LIST(...)                                                                              \
    (&(const OrrValue){.kind = ORR_VALUE_LIST,                                                     \
                       .count = sizeof((const OrrValue *[]){__VA_ARGS__}) / sizeof(OrrValue *),    \
                       .items = (const OrrValue *[]){__VA_ARGS__}})
#define ORR_MAP(...)                                                                               \
    (&(const OrrValue){.kind = ORR_VALUE_MAP,                                                      \
                       .count = sizeof((const OrrPair[]){__VA_ARGS__}) / sizeof(OrrPair),          \
                       .pairs = (const OrrPair[]){__VA_ARGS__}})

#endif
