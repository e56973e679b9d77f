/* What the user lets through, and how a PDU is changed on its way. The lists of the PDUs that are
 * given here must be the caller's own, since they are changed in place. */
#ifndef LINK_GATEWAY_RULES_H
#define LINK_GATEWAY_RULES_H

#include "base/array.h"

#include <orrery/dis_tools.h>
#include <orrery/gateway.h>

typedef struct TypeRule {
    OrrDisPattern from;
    OrrDisPattern to;
} TypeRule;

typedef ARRAY(TypeRule) TypeRules;

typedef struct GatewayRules {
    OrrDisFilter filter;
    TypeRules entity_types;
    TypeRules rewrites[2];
    bool closed[2];
    uint64_t digest; /* the same for gateways that carry the same */
} GatewayRules;

/* They must be freed even if that fails. */
bool gateway_rules_read(GatewayRules *rules, const OrrGatewayOptions *options, OrrError *error);
void gateway_rules_free(GatewayRules *rules);

/* False if it is not to pass; else its entity types are rewritten. */
bool gateway_rules_apply(const GatewayRules *rules, OrrGatewayWay way, OrrDisPdu *pdu);

/* False if that version has no such type. */
bool gateway_change_version(OrrDisPdu *pdu, uint8_t version);

#endif
