/* The time services, and arithmetic in the two time types. */
#include "hla/rti/management.h"
#include "hla/rti/parts.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>

static double real_of(Time time) {
    double real;
    memcpy(&real, &time, sizeof real);
    return real;
}

static Time time_of(double real) {
    Time time;
    memcpy(&time, &real, sizeof time);
    return time;
}

Time time_final(const Execution *execution) {
    return execution->integer_time ? INT64_MAX : time_of(DBL_MAX);
}

Time time_plus(const Execution *execution, Time time, Time interval) {
    Time sum =
        execution->integer_time ? time + interval : time_of(real_of(time) + real_of(interval));
    return sum < time_final(execution) ? sum : time_final(execution);
}

/* What must be added to `interval` to reach `time`, never less for being rounded. */
static Time time_minus(const Execution *execution, Time time, Time interval) {
    if (interval >= time) return 0;
    if (execution->integer_time) return time - interval;
    Time difference = time_of(real_of(time) - real_of(interval));
    return difference + (time_plus(execution, difference, interval) < time);
}

static const char *time_format(const Execution *execution, Time time,
                               char buffer[NUMBER_TEXT_SIZE]) {
    if (!execution->integer_time) return number_format(buffer, NUMBER_TEXT_SIZE, real_of(time), 0);
    snprintf(buffer, NUMBER_TEXT_SIZE, "%" PRIu64, time);
    return buffer;
}

bool need_time(Call *call, Time time) {
    return time != NEVER ||
           REFUSE(call, HLA_INVALID_LOGICAL_TIME, "a time must be a finite %s that is not negative",
                  execution_time_name(call->execution));
}

bool refuse_time(Call *call, HlaException exception, Time time, Time earliest, const char *what) {
    char texts[2][NUMBER_TEXT_SIZE];
    return REFUSE(call, exception, "%s is before %s, %s",
                  time_format(call->execution, time, texts[0]),
                  time_format(call->execution, earliest, texts[1]), what);
}

bool need_regulating(Call *call) {
    return call->federate->clock.regulating ||
           REFUSE(call, HLA_TIME_REGULATION_IS_NOT_ENABLED, "the federate does not regulate");
}

static bool need_granted(Call *call) {
    return !call->federate->clock.advance ||
           REFUSE(call, HLA_IN_TIME_ADVANCING_STATE, "wait for the grant first");
}

static bool need_no_pending_constraint(Call *call) {
    return !call->federate->clock.constraint_pending ||
           REFUSE(call, HLA_REQUEST_FOR_TIME_CONSTRAINED_PENDING,
                  "wait for timeConstrainedEnabled");
}

static bool need_lookahead(Call *call) {
    return call->arguments[0].number != NEVER ||
           REFUSE(call, HLA_INVALID_LOOKAHEAD, "a lookahead must be finite and not negative");
}

/* A new regulator is moved on as far as it takes to send nothing into anyone's past. That is never
 * beyond the safe time, so it need not wait. */
static bool enable_regulation(Call *call) {
    Federate *federate = call->federate;
    Clock *clock = &federate->clock;
    if (clock->regulating)
        return REFUSE(call, HLA_TIME_REGULATION_ALREADY_ENABLED, "the federate regulates already");
    if (!need_granted(call) || !need_lookahead(call)) return false;
    Time reached = 0;
    EACH_OF(other, &call->execution->federates) {
        if (other->clock.constrained && other->clock.reached > reached)
            reached = other->clock.reached;
    }
    clock->regulating = true;
    clock->lookahead = call->arguments[0].number;
    Time time = time_minus(call->execution, reached, clock->lookahead);
    if (time > clock->time) {
        inbox_release_held(federate);
        advance_to(federate, time);
    }
    clock->promise = time_plus(call->execution, clock->time, clock->lookahead);
    advance_place(federate);
    TELL(federate, TIME_REGULATION_ENABLED, of_number(clock->time));
    mom_federate_changed(federate, ON_REGULATION);
    return true;
}

static bool disable_regulation(Call *call) {
    if (!need_regulating(call)) return false;
    call->federate->clock.regulating = false;
    retraction_expire(call->federate);
    advance_place(call->federate);
    mom_federate_changed(call->federate, ON_REGULATION);
    return true;
}

static bool enable_constraint(Call *call) {
    if (call->federate->clock.constrained)
        return REFUSE(call, HLA_TIME_CONSTRAINED_ALREADY_ENABLED,
                      "the federate is constrained already");
    if (!need_no_pending_constraint(call) || !need_granted(call)) return false;
    call->federate->clock.constraint_pending = true;
    advance_place(call->federate);
    return true;
}

static bool disable_constraint(Call *call) {
    Federate *federate = call->federate;
    if (!federate->clock.constrained)
        return REFUSE(call, HLA_TIME_CONSTRAINED_IS_NOT_ENABLED, "the federate is not constrained");
    federate->clock.constrained = false;
    federate->clock.ready_to_save = false;
    inbox_release_held(federate);
    inbox_release_timed(federate, NEVER, HLA_RECEIVE_ORDER);
    advance_place(federate);
    mom_federate_changed(federate, ON_CONSTRAINT);
    save_begin_if_ready(call->execution);
    return true;
}

static bool request_advance(Call *call) {
    Federate *federate = call->federate;
    Clock *clock = &federate->clock;
    Time time = call->arguments[0].number;
    if (!need_granted(call) || !need_no_pending_constraint(call) || !need_time(call, time))
        return false;
    if (time < clock->time)
        return refuse_time(call, HLA_LOGICAL_TIME_ALREADY_PASSED, time, clock->time,
                           "the federate's time");
    mom_note_time(federate);
    clock->advance = call->number;
    clock->requested = time;
    inbox_release_held(federate);
    advance_place(federate);
    return true;
}

static bool set_asynchrony(Call *call) {
    Clock *clock = &call->federate->clock;
    bool on = call->number == CALL_ENABLE_ASYNCHRONOUS_DELIVERY;
    if (clock->asynchronous == on)
        return REFUSE(call,
                      on ? HLA_ASYNCHRONOUS_DELIVERY_ALREADY_ENABLED
                         : HLA_ASYNCHRONOUS_DELIVERY_ALREADY_DISABLED,
                      "asynchronous delivery is %s already", on ? "on" : "off");
    clock->asynchronous = on;
    inbox_release_held(call->federate);
    mom_federate_changed(call->federate, ON_ASYNCHRONY);
    return true;
}

static bool query_limit(Call *call) {
    Time time = (call->number == CALL_QUERY_GALT ? advance_galt : advance_lits)(call->federate);
    uint8_t result[] = {0x08, time != NEVER, 0x12, 10, 0x0a, 8, [13] = 0};
    if (time != NEVER) store_be64(result + 6, time);
    return call_answer(call, of_bytes((Span){result, sizeof result}));
}

static bool query_time(Call *call) {
    return call_answer(call, of_number(call->federate->clock.time));
}

/* The promise stands, so a shorter lookahead takes effect only as the federate advances. */
static bool modify_lookahead(Call *call) {
    Federate *federate = call->federate;
    if (!need_regulating(call) || !need_granted(call) || !need_lookahead(call)) return false;
    Clock *clock = &federate->clock;
    clock->lookahead = call->arguments[0].number;
    Time promise = time_plus(call->execution, clock->time, clock->lookahead);
    if (promise > clock->promise) clock->promise = promise;
    advance_place(federate);
    return true;
}

Time time_lookahead(const Federate *federate) {
    const Clock *clock = &federate->clock;
    const Execution *execution = federate->execution;
    if (clock->promise <= time_plus(execution, clock->time, clock->lookahead) ||
        clock->promise == clock->horizon)
        return clock->lookahead;
    return time_minus(execution, clock->promise, clock->time);
}

static bool query_lookahead(Call *call) {
    return need_regulating(call) && call_answer(call, of_number(time_lookahead(call->federate)));
}

const Service time_services[] = {
    {enable_regulation, CALL_ENABLE_TIME_REGULATION},
    {disable_regulation, CALL_DISABLE_TIME_REGULATION},
    {enable_constraint, CALL_ENABLE_TIME_CONSTRAINED},
    {disable_constraint, CALL_DISABLE_TIME_CONSTRAINED},
    {request_advance, CALL_TIME_ADVANCE_REQUEST, CALL_FLUSH_QUEUE_REQUEST},
    {set_asynchrony, CALL_ENABLE_ASYNCHRONOUS_DELIVERY, CALL_DISABLE_ASYNCHRONOUS_DELIVERY},
    {query_limit, CALL_QUERY_GALT},
    {query_time, CALL_QUERY_LOGICAL_TIME},
    {query_limit, CALL_QUERY_LITS},
    {modify_lookahead, CALL_MODIFY_LOOKAHEAD},
    {query_lookahead, CALL_QUERY_LOOKAHEAD},
    {0},
};
