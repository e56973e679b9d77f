#ifndef TESTS_FOM_SUPPORT_H
#define TESTS_FOM_SUPPORT_H

#include "testing.h"

#include "hla/fom/model.h"

#include <orrery/fom.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Pieces of a module in the 2010 format. */
#define MODULE(body)                                                                               \
    "<objectModel xmlns='http://standards.ieee.org/IEEE1516-2010'>" body "</objectModel>"
#define TAG(name, text) "<" #name ">" text "</" #name ">"
#define OBJECTS(body) TAG(objects, CLASS("HLAobjectRoot", body))
#define CLASS(name_text, body) TAG(objectClass, TAG(name, name_text) body)
#define ATTRIBUTE(name_text, type, more)                                                           \
    TAG(attribute, TAG(name, name_text) TAG(dataType, type) more)
#define TYPES(section, body) TAG(dataTypes, TAG(section, body))
#define ENUMERATOR(name_text, number) TAG(enumerator, TAG(name, name_text) TAG(value, number))
#define ENUMERATED(name_text, base, body)                                                          \
    TAG(enumeratedData, TAG(name, name_text) TAG(representation, base) body)
#define FIELD(name_text, type) TAG(field, TAG(name, name_text) TAG(dataType, type))
#define RECORD(name_text, body)                                                                    \
    TAG(fixedRecordData, TAG(name, name_text) TAG(encoding, "HLAfixedRecord") body)

/* Makes the shared object models the working folder, or skips the test. */
void need_shared_models(void);

/* Merges the files that a pattern of `glob` matches, in their order or the reverse. */
OrrFom *load_matching(const char *pattern, bool reversed);

/* These fail the test on an error. */
Fom *read_module(const char *name, const char *text);
OrrFom *parse_model(const char *text);

void assert_says(const OrrError *error, const char *words);

#endif
