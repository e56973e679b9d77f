/* The tables of results.sqlite that hold what a model drew, one for each layer that has rows. */
#ifndef RESULTS_LAYER_TABLES_H
#define RESULTS_LAYER_TABLES_H

#include "results/database.h"

void layer_tables_add(Database *database, size_t variant, const OrrPicture *picture);

#endif
