/* Who may come in. The token keeps out other users and programs, `Origin` keeps out the pages that
 * a user visits, and `Host` those that have their own name resolve to this machine. */
#ifndef LIVE_ACCESS_H
#define LIVE_ACCESS_H

#include "net/web_site.h"

#include <orrery/error.h>

enum { TOKEN_LENGTH = 32 };

typedef struct Access {
    char token[TOKEN_LENGTH + 1];
    char host[256];    /* as the user named it */
    char machine[256]; /* its own name; empty if it listens on loopback alone */
    char origin[256];  /* from which pages may open the feed too; or empty */
} Access;

/* Takes `origin` as a user writes it, perhaps with a path. */
bool access_allow_origin(Access *access, const char *origin, OrrError *error);

/* What follows /TOKEN/ in the path. NULL, with the reason, if the visit is refused. */
const char *access_check(const Access *access, const NetVisit *visit, const char **reason);

#endif
