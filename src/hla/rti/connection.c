/* Connecting, and what may be asked before joining. */
#include "hla/rti/parts.h"

#include "hla/rti/encoding.h"

#include <openssl/crypto.h>

static bool need_password(Call *call, Span credentials) {
    const char *password = call->rti->options.password;
    if (!password) return true;
    Span type = wire_find(credentials, 1).bytes;
    if (!type.size || span_equals(type, span_of_text("HLAnoCredentials")))
        return REFUSE(call, HLA_UNAUTHORIZED, "this RTI needs a password");
    if (!span_equals(type, span_of_text("HLAplainTextPassword")))
        return REFUSE(call, HLA_INVALID_CREDENTIALS, "this RTI takes only HLAplainTextPassword");

    encoding_put_text(buffer_begin(&call->rti->argument), span_of_text(password));
    Span wanted = buffer_end(call->rti, &call->rti->argument);
    Span given = wire_find(credentials, 2).bytes;
    return (given.size == wanted.size && CRYPTO_memcmp(given.data, wanted.data, given.size) == 0) ||
           REFUSE(call, HLA_UNAUTHORIZED, "the password is wrong");
}

/* Clients that offer the API of 2010 say so in the first line of their settings. */
static bool is_evolved(Span configuration) {
    Span line = span_of_text("API.version=IEEE 1516-2010");
    Span settings = wire_find(configuration, 3).bytes;
    return settings.size >= line.size && span_equals((Span){settings.data, line.size}, line);
}

static bool connect_session(Call *call) {
    RtiSession *session = call->session;
    if (session->connected) return REFUSE(call, HLA_ALREADY_CONNECTED, "disconnect first");
    bool configured = call->number >= CALL_CONNECT_WITH_CONFIGURATION;
    bool vouched = call->number == CALL_CONNECT_WITH_CREDENTIALS ||
                   call->number == CALL_CONNECT_WITH_CONFIGURATION_AND_CREDENTIALS;
    session->evolved = configured && is_evolved(call->arguments[0].bytes);
    if (!need_password(call, vouched ? call->arguments[configured].bytes : (Span){0})) return false;
    session->connected = true;
    return true;
}

static bool disconnect_session(Call *call) {
    if (call->federate)
        return REFUSE(call, HLA_FEDERATE_IS_EXECUTION_MEMBER, "resign from '%s' first",
                      call->execution->name.text);
    call->session->connected = false;
    return true;
}

static void put_pair(WireBuffer *buffer, const char *first, const char *second) {
    size_t pair = wire_open(buffer, 1);
    wire_put_text(buffer, 1, first);
    wire_put_text(buffer, 2, second);
    wire_close(buffer, pair);
}

static bool list_executions(Call *call) {
    WireBuffer *list = buffer_begin(&call->rti->argument);
    EACH_OF(execution, &call->rti->executions) {
        put_pair(list, execution->name.text, execution_time_name(execution));
    }
    Value report = of_bytes(buffer_end(call->rti, list));
    call_back(call->session, CALLBACK_REPORT_FEDERATION_EXECUTIONS, &report);
    return true;
}

static bool list_members(Call *call) {
    const Execution *execution = execution_named(call->rti, text_argument(call, 0));
    if (!execution) {
        call_back(call->session, CALLBACK_REPORT_FEDERATION_EXECUTION_DOES_NOT_EXIST,
                  call->arguments);
        return true;
    }
    WireBuffer *list = buffer_begin(&call->rti->argument);
    EACH_OF(federate, &execution->federates)
    put_pair(list, federate->name.text, federate->type.text);
    call_back(call->session, CALLBACK_REPORT_FEDERATION_EXECUTION_MEMBERS,
              (Value[]){call->arguments[0], of_bytes(buffer_end(call->rti, list))});
    return true;
}

const Service connection_services[] = {
    {connect_session, CALL_CONNECT, CALL_CONNECT_WITH_CONFIGURATION_AND_CREDENTIALS},
    {disconnect_session, CALL_DISCONNECT},
    {list_executions, CALL_LIST_FEDERATION_EXECUTIONS},
    {list_members, CALL_LIST_FEDERATION_EXECUTION_MEMBERS},
    {0},
};
