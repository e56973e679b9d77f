#include "hla/wire/services.h"

#define TAKES(name, type) {#name, HLA_TYPE_##type},
#define NO_ARGUMENTS
#define RAISES(...) ((const HlaException[]){__VA_ARGS__, HLA_OK})

const HlaService hla_calls[HLA_CALL_COUNT + 1] = {
#define CALL(number, constant, name, group, needs, result, arguments, exceptions)                  \
    [number] = {#name,                                                                             \
                HLA_GROUP_##group,                                                                 \
                HLA_NEEDS_##needs,                                                                 \
                HLA_TYPE_##result,                                                                 \
                (const HlaArgument[]){arguments{0}},                                               \
                exceptions},
#include "hla/wire/calls.def"
};

const HlaService hla_callbacks[HLA_CALLBACK_COUNT + 1] = {
#define CALLBACK(number, constant, name, group, list)                                              \
    [number] = {#name, HLA_GROUP_##group, .arguments = (const HlaArgument[]){list{0}}},
#include "hla/wire/callbacks.def"
};

const char *const hla_exception_names[HLA_EXCEPTION_COUNT] = {
    "",
#define EXCEPTION(constant, name) #name,
#include "hla/wire/exceptions.def"
};
