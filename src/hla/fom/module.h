#ifndef HLA_FOM_MODULE_H
#define HLA_FOM_MODULE_H

#include "hla/fom/builder.h"
#include "hla/fom/node.h"

/* Adds what a document defines. */
void fom_add_document(FomBuilder *builder, Document *document);

#endif
