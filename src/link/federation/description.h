/* What a site says of itself in its Hello: enough for a manager without the site's files to plan
 * the study and to present its results, and nothing of how the model works. */
#ifndef LINK_FEDERATION_DESCRIPTION_H
#define LINK_FEDERATION_DESCRIPTION_H

#include <orrery/study.h>

#include <jansson.h>

/* How many runs a site can have under way at once. */
typedef struct Offer {
    int runs;
    size_t room; /* 0 if the user has asked for it; else it is for runs within so many bytes */
    bool watched;
    bool steered; /* as in a Result, until there is one */
} Offer;

/* The caller frees the text. */
char *describe_site(const OrrStudy *study, bool wants_detail, Offer offer, OrrError *error);

/* Reading one. What is absent or of another type is "", 0 or empty. */

static inline const char *text_of(const json_t *json) {
    return json_is_string(json) ? json_string_value(json) : "";
}

static inline const char *text_in(const json_t *object, const char *key) {
    return text_of(json_object_get(object, key));
}

static inline int64_t integer_in(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static inline bool flag_in(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

/* Its federate is not Orrery's, and describes only its entities and its metrics. */
static inline bool is_foreign(const json_t *description) {
    return !json_object_get(description, "orrery");
}

/* Whom to name if the manager is lost: the site in whose program it runs, if any. */
const char *managing_federate(const json_t *descriptions);

/* The part that lists the metrics of that case. */
const json_t *model_in(const json_t *description, size_t variant);

/* Whether the first, whose federates have passed this before, can run together with the last. */
bool descriptions_agree(const json_t *earlier, const json_t *last, OrrError *error);

#endif
