/* HLA object models: reading, merging and checking them, and encoding values by their data types.
 * docs/object-models.md has the rules of merging, and the JSON of each kind of type. */
#ifndef ORRERY_FOM_H
#define ORRERY_FOM_H

#include <orrery/error.h>

typedef struct OrrFom OrrFom;

typedef struct OrrBytes {
    const void *data;
    size_t size;
} OrrBytes;

/* Merges files in the 1.3, 2000, 2010 and 2025 formats, zipped or not, with the standard MIM. Fails
 * if one cannot be read or two conflict; names that none defines are left to orr_fom_check. */
ORR_API OrrFom *orr_fom_load(const char *const *paths, size_t count, OrrError *error);

/* The same for one module in memory, such as a federation's HLAcurrentFDD. */
ORR_API OrrFom *orr_fom_parse(const char *name, OrrBytes module, OrrError *error);
ORR_API void orr_fom_free(OrrFom *fom);

/* Of what the modules name, each once; the standard MIM counts only as far as they repeat it. */
typedef struct OrrFomCounts {
    size_t object_classes;
    size_t attributes;
    size_t interaction_classes;
    size_t parameters;
    size_t data_types;
    size_t dimensions;
} OrrFomCounts;

ORR_API OrrFomCounts orr_fom_count(const OrrFom *fom);

/* Is given each finding, with its place; returning false ends the check. */
typedef bool OrrFomReport(const OrrError *finding, void *user);

/* Reports each use of a name that no module defines. */
ORR_API void orr_fom_check(const OrrFom *fom, OrrFomReport *report, void *user);

/* Reports what a federate's SOM publishes or subscribes to that the FOM lacks or defines
 * otherwise. */
ORR_API void orr_fom_check_som(const OrrFom *fom, const OrrFom *som, OrrFomReport *report,
                               void *user);

/* The name of a member's data type; NULL if there is no such member, or it has no type. */
ORR_API const char *orr_fom_attribute_type(const OrrFom *fom, const char *object_class,
                                           const char *attribute);
ORR_API const char *orr_fom_parameter_type(const OrrFom *fom, const char *interaction_class,
                                           const char *parameter);

/* Encodes and decodes values. It works each type out once; one thread uses it at a time, and its
 * model must outlive it. What a call returns lasts until it is next called. */
typedef struct OrrEncoder OrrEncoder;

ORR_API OrrEncoder *orr_encoder_create(const OrrFom *fom, OrrError *error);
ORR_API void orr_encoder_free(OrrEncoder *encoder);

ORR_API bool orr_encode_json(OrrEncoder *encoder, const char *type, const char *json,
                             OrrBytes *bytes, OrrError *error);

/* NULL unless the bytes are exactly one value of the type, but for padding at the end. */
ORR_API const char *orr_decode_json(OrrEncoder *encoder, const char *type, OrrBytes bytes,
                                    OrrError *error);

/* HLAunicodeString without a model. A text that does not fit is cut between characters: it needs up
 * to 4 + 2 * strlen(text) bytes encoded, and 3 / 2 of the encoded size decoded. What is not valid
 * becomes U+FFFD. `orr_decode_text` returns `buffer`. */
ORR_API OrrBytes orr_encode_text(const char *text, void *buffer, size_t size);
ORR_API const char *orr_decode_text(OrrBytes bytes, char *buffer, size_t size);

#endif
