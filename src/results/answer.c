#include "results/answer.h"

#include "results/words.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { NAMED_CASES = 3 };

ORR_PRINTF(2, 3) static void say(Sentence *sentence, const char *format, ...) {
    size_t used = strlen(sentence->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence->text + used, sizeof sentence->text - used, format, arguments);
    va_end(arguments);
}

/* The first is the headline. */
static Sentence *next_sentence(Answer *answer) {
    return answer->headline.text[0] ? &answer->notes[answer->note_count++] : &answer->headline;
}

static OrrVerdict standing_of(const OrrCaseResult *result) {
    return result->error ? ORR_FAILS : result->verdict;
}

static void judge_single_case(Sentence *sentence, const OrrCaseResult *result) {
    size_t total = result->requirement_count;
    if (result->verdict == ORR_HOLDS) {
        say(sentence, total == 1 ? "The requirement holds." : "All requirements hold.");
        return;
    }
    size_t count = 0;
    const char *first = NULL;
    for (size_t i = 0; i < total; i++) {
        if (result->verdicts[i] == result->verdict && count++ == 0) {
            first = result->requirements[i].text;
        }
    }
    bool fails = result->verdict == ORR_FAILS;
    const char *one = fails ? "fails" : "is undecided";
    if (total == 1) {
        say(sentence, "The requirement %s: %s.", one, first);
        return;
    }
    const char *several = fails ? "fail, among them" : "are undecided, among them";
    say(sentence, "%s of %s %s%s %s.", orr_count_text(count).text,
        counted_text(total, "requirement").text, count == 1 ? one : several, count == 1 ? ":" : "",
        first);
}

typedef bool Choice(const OrrCaseResult *result);

static bool holds(const OrrCaseResult *result) { return standing_of(result) == ORR_HOLDS; }
static bool is_open(const OrrCaseResult *result) { return standing_of(result) == ORR_UNDECIDED; }
static bool is_rival(const OrrCaseResult *result) { return result->rival; }

static size_t count_variants(const OrrStudyResult *study, Choice *choice) {
    size_t count = 0;
    for (size_t i = 1; i < study->case_count; i++) count += choice(&study->cases[i]);
    return count;
}

static void name_cases(Sentence *sentence, const OrrStudyResult *study, size_t first,
                       Choice *choice) {
    size_t count = 0;
    for (size_t i = first; i < study->case_count; i++) {
        if (!choice(&study->cases[i]) || ++count > NAMED_CASES) continue;
        say(sentence, "%s“%s”", count > 1 ? ", " : "",
            orr_variant_text(study->cases[i].variant).text);
    }
    if (count > NAMED_CASES)
        say(sentence, " and %s more", orr_count_text(count - NAMED_CASES).text);
}

static void judge_variants(Sentence *sentence, const OrrStudyResult *study) {
    size_t holding = count_variants(study, holds);
    size_t open = count_variants(study, is_open);
    if (holding + open == 0 && holds(study->cases)) {
        say(sentence, "Only the base case meets the requirements.");
        return;
    }
    bool all = holding > 1 && holding == study->case_count - 1;
    if (all) {
        say(sentence, "All requirements hold in all %s", counted_text(holding, "variant").text);
    } else if (holding > 0) {
        say(sentence, "All requirements hold in %s of %s", orr_count_text(holding).text,
            counted_text(study->case_count - 1, "variant").text);
    } else {
        say(sentence, "No variant %s the requirements", open > 0 ? "is shown to meet" : "meets");
    }
    if (holding > 0 && holding <= NAMED_CASES && !all && !study->recommended) {
        say(sentence, " (");
        name_cases(sentence, study, 1, holds);
        say(sentence, ")");
    }
    if (open > 0) say(sentence, "; %s undecided", orr_count_text(open).text);
    static const char *const bases[] = {"meets them", "is undecided", "does not meet them"};
    say(sentence, ". The base case %s.", bases[standing_of(study->cases)]);
}

static void recommend(Answer *answer, const OrrStudyResult *study) {
    const OrrCaseResult *best = study->recommended;
    Sentence *sentence = next_sentence(answer);
    const char *condition = answer->judged ? " that meets the requirements" : "";
    if (best == study->cases) {
        say(sentence, "The base case is the cheapest%s.", condition);
    } else {
        say(sentence, "The cheapest variant%s is “%s”.", condition,
            orr_variant_text(best->variant).text);
    }
    sentence = next_sentence(answer);
    DisplayUnit unit = unit_for_display(best->objective.mean, study->objective_unit);
    say(sentence, "It brings %s to %s", study->objective,
        estimate_text(best->objective, unit).text);
    OrrEstimate excess = best->objective_difference;
    if (best != study->cases && excess.count > 0) {
        bool less = excess.mean < 0;
        excess.mean = fabs(excess.mean);
        say(sentence, ", which is %s %s than in the base case", estimate_text(excess, unit).text,
            less ? "less" : "more");
    }
    say(sentence, ".");
    if (study->decided) return;
    sentence = next_sentence(answer);
    say(sentence, "The ranking is not decided: ");
    name_cases(sentence, study, 0, is_rival);
    say(sentence, " may%s cost less. More replications can tell.",
        answer->judged ? " meet the requirements and" : "");
}

static void report_errors(Answer *answer, const OrrStudyResult *study) {
    size_t errors = 0;
    for (size_t i = 0; i < study->case_count; i++) errors += study->cases[i].error != NULL;
    if (errors == 0) return;
    Sentence *sentence = next_sentence(answer);
    say(sentence, "The model raised an error");
    if (study->case_count > 1) say(sentence, " in %s", counted_text(errors, "case").text);
    say(sentence, ".");
}

static void report_interruption(Sentence *sentence, const OrrStudyResult *study) {
    uint64_t completed = 0;
    uint64_t planned = 0;
    for (size_t i = 0; i < study->case_count; i++) {
        const OrrCaseResult *result = &study->cases[i];
        completed += result->completed;
        planned += orr_case_is_complete(result) ? result->completed : result->variant->replications;
    }
    say(sentence, "Interrupted: these results are partial (%s of %s complete).",
        orr_count_text(completed).text, counted_text(planned, "run").text);
}

Answer answer_of(const OrrStudyResult *study) {
    Answer answer = {.judged = study->cases[0].requirement_count > 0, .verdict = ORR_FAILS};
    for (size_t i = 0; i < study->case_count; i++) {
        OrrVerdict verdict = standing_of(&study->cases[i]);
        if (verdict < answer.verdict) answer.verdict = verdict;
    }
    if (study->partial) report_interruption(next_sentence(&answer), study);
    if (study->recommended) recommend(&answer, study);
    if (answer.judged && study->case_count > 1) {
        judge_variants(next_sentence(&answer), study);
    } else if (answer.judged && !study->cases[0].error) {
        judge_single_case(next_sentence(&answer), study->cases);
    }
    report_errors(&answer, study);
    return answer;
}
