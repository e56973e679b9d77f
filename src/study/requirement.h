/* Requirements: reading a line such as `line.wait <= 3 min`, and giving its verdict. */
#ifndef STUDY_REQUIREMENT_H
#define STUDY_REQUIREMENT_H

#include <orrery/study.h>

/* The requirement points to the line's text. */
bool requirement_read(OrrLine line, const OrrModel *model, OrrRequirement *requirement,
                      OrrError *error);

/* By the interval of that half-width, or by the mean alone for ORR_NEAR. */
OrrVerdict requirement_judge(const OrrRequirement *requirement, double mean, double half_width);

/* Whether all values in the interval give one verdict. */
bool requirement_is_settled(const OrrRequirement *requirement, double mean, double half_width);

#endif
