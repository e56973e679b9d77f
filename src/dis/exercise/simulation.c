/* The PDUs that a simulation makes: shots, requests and answers. */
#include "dis/codec/wire.h"
#include "dis/exercise/clock.h"

#include <orrery/dis.h>

enum { ABLE = 1, UNABLE = 2, COMPLETE = 4, REJECTED = 5, UNACKNOWLEDGED = 1 };

static uint8_t exercise_of(const OrrDisSimulation *simulation) {
    return simulation->exercise ? simulation->exercise : 1;
}

OrrDisPdu orr_dis_pdu(const OrrDisSimulation *simulation, OrrDisType type, double now) {
    OrrDisPdu pdu;
    memset(&pdu, 0, sizeof pdu);
    pdu.version = simulation->version ? simulation->version : DIS_NEWEST_VERSION;
    pdu.exercise = exercise_of(simulation);
    pdu.type = (uint8_t)type;
    pdu.family = dis_types[pdu.type].family;
    pdu.timestamp = orr_dis_timestamp(now, simulation->absolute_time);
    return pdu;
}

OrrDisPdu orr_dis_fire(OrrDisSimulation *simulation, const OrrDisFire *shot, double now) {
    OrrDisPdu pdu = orr_dis_pdu(simulation, ORR_DIS_FIRE, now);
    simulation->events = (uint16_t)(simulation->events % UINT16_MAX + 1);
    pdu.fire = *shot;
    pdu.fire.event = (OrrDisEventId){simulation->site, simulation->application, simulation->events};
    if (!shot->burst.quantity) pdu.fire.burst.quantity = 1;
    return pdu;
}

OrrDisPdu orr_dis_detonation(const OrrDisSimulation *simulation, const OrrDisPdu *fire,
                             OrrVector location, OrrDisResult result, const OrrDisPose *target,
                             double now) {
    const OrrDisFire *shot = &fire->fire;
    OrrDisPdu pdu = orr_dis_pdu(simulation, ORR_DIS_DETONATION, now);
    if (pdu.version >= 7) pdu.status = (uint8_t)(dis_descriptor(fire) << 4);
    pdu.detonation = (OrrDisDetonation){.entity = shot->entity,
                                        .target = shot->target,
                                        .munition = shot->munition,
                                        .event = shot->event,
                                        .velocity = shot->velocity,
                                        .location = location,
                                        .munition_type = shot->munition_type,
                                        .burst = shot->burst,
                                        .result = (uint8_t)result};
    if (!target) return pdu;
    OrrAxes body = orr_axes_of(target->orientation);
    OrrVector offset = orr_minus(location, target->location);
    pdu.detonation.relative_location = orr_dis_narrow(orr_into_axes(&body, offset));
    return pdu;
}

/* Where a type keeps its request number and reliability, or 0; and what answers it. All of these
 * types begin with `origin` and `receiver`. */
typedef struct Protocol {
    uint16_t request;
    uint8_t answer;
    uint8_t flag;         /* of an Acknowledge */
    uint16_t reliability; /* only where it decides whether to answer */
} Protocol;

#define NUMBER(member) offsetof(OrrDisPdu, member.request)
#define OPTIONAL(member, answer, flag)                                                             \
    { NUMBER(member), answer, flag, offsetof(OrrDisPdu, member.reliability) }

static const Protocol protocols[UINT8_MAX + 1] = {
    [ORR_DIS_CREATE_ENTITY] = {NUMBER(create_entity), ORR_DIS_ACKNOWLEDGE, 1},
    [ORR_DIS_REMOVE_ENTITY] = {NUMBER(remove_entity), ORR_DIS_ACKNOWLEDGE, 2},
    [ORR_DIS_START_RESUME] = {NUMBER(start_resume), ORR_DIS_ACKNOWLEDGE, 3},
    [ORR_DIS_STOP_FREEZE] = {NUMBER(stop_freeze), ORR_DIS_ACKNOWLEDGE, 4},
    [ORR_DIS_TRANSFER_OWNERSHIP] = {NUMBER(transfer_ownership), ORR_DIS_ACKNOWLEDGE, 5},
    [ORR_DIS_ACKNOWLEDGE] = {NUMBER(acknowledge)},
    [ORR_DIS_ACTION_REQUEST] = {NUMBER(action_request), ORR_DIS_ACTION_RESPONSE},
    [ORR_DIS_ACTION_RESPONSE] = {NUMBER(action_response)},
    [ORR_DIS_DATA_QUERY] = {NUMBER(data_query), ORR_DIS_DATA},
    [ORR_DIS_SET_DATA] = {NUMBER(set_data), ORR_DIS_DATA},
    [ORR_DIS_DATA] = {NUMBER(data)},
    [ORR_DIS_CREATE_ENTITY_R] = OPTIONAL(create_entity_r, ORR_DIS_ACKNOWLEDGE_R, 1),
    [ORR_DIS_REMOVE_ENTITY_R] = OPTIONAL(remove_entity_r, ORR_DIS_ACKNOWLEDGE_R, 2),
    [ORR_DIS_START_RESUME_R] = OPTIONAL(start_resume_r, ORR_DIS_ACKNOWLEDGE_R, 3),
    [ORR_DIS_STOP_FREEZE_R] = OPTIONAL(stop_freeze_r, ORR_DIS_ACKNOWLEDGE_R, 4),
    [ORR_DIS_ACKNOWLEDGE_R] = {NUMBER(acknowledge_r)},
    [ORR_DIS_ACTION_REQUEST_R] = OPTIONAL(action_request_r, ORR_DIS_ACTION_RESPONSE_R, 0),
    [ORR_DIS_ACTION_RESPONSE_R] = {NUMBER(action_response_r)},
    [ORR_DIS_DATA_QUERY_R] = {NUMBER(data_query_r), ORR_DIS_DATA_R},
    [ORR_DIS_SET_DATA_R] = OPTIONAL(set_data_r, ORR_DIS_DATA_R, 0),
    [ORR_DIS_DATA_R] = {NUMBER(data_r)},
    [ORR_DIS_RECORD_R] = {NUMBER(record_r)},
    [ORR_DIS_SET_RECORD_R] = OPTIONAL(set_record_r, ORR_DIS_RECORD_R, 0),
    [ORR_DIS_RECORD_QUERY_R] = {NUMBER(record_query_r), ORR_DIS_RECORD_R},
};

static bool is_addressed(int type) {
    return (type >= ORR_DIS_CREATE_ENTITY && type <= ORR_DIS_COMMENT) ||
           (type >= ORR_DIS_CREATE_ENTITY_R && type <= ORR_DIS_RECORD_QUERY_R) ||
           type == ORR_DIS_TRANSFER_OWNERSHIP;
}

static uint32_t number_of(const OrrDisPdu *pdu) {
    uint32_t number = 0;
    memcpy(&number, (const uint8_t *)pdu + protocols[pdu->type].request, sizeof number);
    return number;
}

static OrrDisPdu address(const OrrDisSimulation *simulation, OrrDisType type, OrrDisId receiver,
                         uint32_t number, double now) {
    OrrDisPdu pdu = orr_dis_pdu(simulation, type, now);
    if (!is_addressed(pdu.type)) return pdu;
    pdu.comment.origin = (OrrDisId){simulation->site, simulation->application, ORR_DIS_NONE};
    pdu.comment.receiver = receiver;
    size_t place = protocols[pdu.type].request;
    if (place) memcpy((uint8_t *)&pdu + place, &number, sizeof number);
    return pdu;
}

OrrDisPdu orr_dis_request(OrrDisSimulation *simulation, OrrDisType type, OrrDisId receiver,
                          double now) {
    if (protocols[(uint8_t)type].request) simulation->requests++;
    return address(simulation, type, receiver, simulation->requests, now);
}

OrrDisPdu orr_dis_start(OrrDisSimulation *simulation, OrrDisId receiver, double simulation_time,
                        double now) {
    OrrDisPdu pdu = orr_dis_request(simulation, ORR_DIS_START_RESUME, receiver, now);
    pdu.start_resume.real_time = orr_dis_clock_time(now, simulation->absolute_time);
    pdu.start_resume.simulation_time = orr_dis_clock_time(simulation_time, false);
    return pdu;
}

OrrDisPdu orr_dis_stop(OrrDisSimulation *simulation, OrrDisId receiver, OrrDisStopReason reason,
                       double now) {
    OrrDisPdu pdu = orr_dis_request(simulation, ORR_DIS_STOP_FREEZE, receiver, now);
    pdu.stop_freeze.real_time = orr_dis_clock_time(now, simulation->absolute_time);
    pdu.stop_freeze.reason = (uint8_t)reason;
    return pdu;
}

static bool reaches(OrrDisId receiver, uint16_t site, uint16_t application) {
    return (receiver.site == site || receiver.site == ORR_DIS_ALL) &&
           (receiver.application == application || receiver.application == ORR_DIS_ALL);
}

bool orr_dis_is_for(const OrrDisSimulation *simulation, const OrrDisPdu *pdu) {
    return is_addressed(pdu->type) && pdu->exercise == exercise_of(simulation) &&
           reaches(pdu->comment.receiver, simulation->site, simulation->application);
}

bool orr_dis_answer(const OrrDisSimulation *simulation, const OrrDisPdu *request, bool able,
                    double now, OrrDisPdu *answer) {
    const Protocol *protocol = &protocols[request->type];
    bool unwanted = protocol->reliability &&
                    ((const uint8_t *)request)[protocol->reliability] == UNACKNOWLEDGED;
    if (!protocol->answer || unwanted) return false;
    *answer =
        address(simulation, protocol->answer, request->comment.origin, number_of(request), now);
    if (protocol->flag) {
        answer->acknowledge.flag = protocol->flag;
        answer->acknowledge.response = able ? ABLE : UNABLE;
    }
    if (answer->type == ORR_DIS_ACTION_RESPONSE || answer->type == ORR_DIS_ACTION_RESPONSE_R) {
        answer->action_response.request_status = able ? COMPLETE : REJECTED;
    }
    return true;
}

bool orr_dis_answers(const OrrDisPdu *answer, const OrrDisPdu *request) {
    uint8_t wanted = protocols[request->type].answer;
    if (!wanted || answer->type != wanted || answer->exercise != request->exercise) return false;
    OrrDisId asker = request->comment.origin;
    OrrDisId answerer = answer->comment.origin;
    return number_of(answer) == number_of(request) &&
           reaches(answer->comment.receiver, asker.site, asker.application) &&
           reaches(request->comment.receiver, answerer.site, answerer.application);
}

OrrDisRetryStep orr_dis_retry(OrrDisRetry *retry, double now) {
    if (retry->sent && now - retry->time < dis_or(retry->interval, 2)) return ORR_DIS_WAIT;
    if (retry->sent && retry->sent > dis_or(retry->retries, 3)) return ORR_DIS_GIVE_UP;
    retry->sent++;
    retry->time = now;
    return ORR_DIS_SEND;
}
