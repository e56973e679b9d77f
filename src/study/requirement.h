/* Requirements: reading a line such as `line.wait <= 3 min`, and giving its verdict. */
#ifndef STUDY_REQUIREMENT_H
#define STUDY_REQUIREMENT_H

#include <orrery/study.h>

/* The requirement points to the line's text. */
bool requirement_read(OrrLine line, const OrrModel *model, OrrRequirement *requirement,
                      OrrError *error);

/* `random` says whether another replication could give another value. */
OrrVerdict requirement_judge(const OrrRequirement *requirement, const OrrEstimate *estimate,
                             bool random);

#endif
