/* An object's bytes are its values, one after another, each behind a head. They hold no pointers,
 * and travel as they are. */
#ifndef MODELS_PROXY_OBJECTS_H
#define MODELS_PROXY_OBJECTS_H

#include <orrery/proxy.h>

/* Clears the marks that orr_has_changed reads. */
void object_forget_changes(OrrObject *object);

/* Copies the values that have changed to `bytes`, which has room for all, and returns their size.
 */
size_t object_copy_changes(const OrrObject *object, unsigned char *bytes);

/* Takes over values from another object; returns whether any differed. */
bool object_merge(OrrContext *sim, OrrObject *object, const unsigned char *bytes, size_t size);

#endif
