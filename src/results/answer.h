/* A study's answer in words, for the summary, the JSON and the report. */
#ifndef RESULTS_ANSWER_H
#define RESULTS_ANSWER_H

#include <orrery/study.h>

enum { MOST_NOTES = 5 };

typedef struct Sentence {
    char text[1200];
} Sentence;

typedef struct Answer {
    bool judged;        /* there are requirements */
    OrrVerdict verdict; /* the best of any case; one with a model error fails */
    Sentence headline;
    size_t note_count;
    Sentence notes[MOST_NOTES];
} Answer;

Answer answer_of(const OrrStudyResult *study);

#endif
