/* Runs a study's jobs side by side, and puts their records back in order. */
#ifndef STUDY_MERGE_H
#define STUDY_MERGE_H

#include "study/combiner.h"

/* Collective. Returns when all jobs are combined, or the study is interrupted or has failed. */
void merge_pooled_jobs(Combiner *combiner);

#endif
