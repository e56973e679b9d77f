#include "live/access.h"

#include "base/fail.h"
#include "base/phrase.h"
#include "net/address.h"

#include <arpa/inet.h>
#include <openssl/crypto.h>
#include <string.h>
#include <strings.h>

/* False unless the header is NAME or [NAME], with a port or none. Any port will do, since a tunnel
 * may lead here from another. */
static bool read_host(const char *header, char *name, size_t size) {
    bool bracketed = *header == '[';
    const char *start = header + bracketed;
    size_t length = strcspn(start, bracketed ? "]" : ":");
    const char *rest = start + length;
    if (length == 0 || length >= size || (bracketed && *rest++ != ']')) return false;
    if (*rest == ':') rest += 1 + strspn(rest + 1, "0123456789");
    *(char *)mempcpy(name, start, length) = '\0';
    return !*rest;
}

static bool is_own_host(const Access *access, const char *header) {
    char name[sizeof access->host];
    if (!header || !read_host(header, name, sizeof name)) return false;
    struct sockaddr_in four = {.sin_family = AF_INET};
    struct sockaddr_in6 six = {.sin6_family = AF_INET6};
    if (inet_pton(AF_INET, name, &four.sin_addr) == 1)
        return *access->machine || net_is_loopback((struct sockaddr *)&four);
    if (inet_pton(AF_INET6, name, &six.sin6_addr) == 1)
        return *access->machine || net_is_loopback((struct sockaddr *)&six);
    return strcasecmp(name, "localhost") == 0 || strcasecmp(name, access->host) == 0 ||
           strcasecmp(name, access->machine) == 0;
}

static bool is_own_origin(const Access *access, const NetVisit *visit) {
    static const char scheme[] = "http://";
    if (visit->upgrade && visit->origin && *access->origin &&
        strcasecmp(visit->origin, access->origin) == 0)
        return true;
    return !visit->origin || (strncasecmp(visit->origin, scheme, strlen(scheme)) == 0 &&
                              strcasecmp(visit->origin + strlen(scheme), visit->host) == 0);
}

static bool has_token(const Access *access, const char *path) {
    return path && strlen(path) >= TOKEN_LENGTH + 2 && path[0] == '/' &&
           path[TOKEN_LENGTH + 1] == '/' &&
           CRYPTO_memcmp(path + 1, access->token, TOKEN_LENGTH) == 0;
}

bool access_allow_origin(Access *access, const char *origin, OrrError *error) {
    bool is_web = strncmp(origin, "http://", 7) == 0 || strncmp(origin, "https://", 8) == 0;
    const char *host = is_web ? strchr(origin, '/') + 2 : origin;
    size_t length = (size_t)(host - origin) + strcspn(host, "/");
    if (!is_web || host == origin + length || length >= sizeof access->origin ||
        strchr(host, '*')) {
        return FAIL_INPUT(error, (OrrPlace){0},
                          "%s is not the origin of a page; name one, such as http://localhost:8000",
                          phrase_quote(origin).text);
    }
    *(char *)mempcpy(access->origin, origin, length) = '\0';
    return true;
}

const char *access_check(const Access *access, const NetVisit *visit, const char **reason) {
    if (!is_own_host(access, visit->host)) {
        *reason = "This server does not go by that name. Use the address that Orrery printed.\n";
    } else if (!is_own_origin(access, visit)) {
        *reason = "Pages from elsewhere may not use this server.\n";
    } else if (!has_token(access, visit->path)) {
        *reason = "Use the whole address that Orrery printed, with its token and the last slash.\n";
    } else {
        return visit->path + TOKEN_LENGTH + 2;
    }
    return NULL;
}
