/* A few pages served over HTTP, beside a WebSocket for text that they may open. */
#ifndef NET_WEB_SITE_H
#define NET_WEB_SITE_H

#include <stdbool.h>
#include <stddef.h>

/* A header that is absent is NULL, and so is the path of anything but a GET. */
typedef struct NetVisit {
    const char *path;
    const char *host;
    const char *origin;
    bool upgrade; /* it asks for a WebSocket */
} NetVisit;

enum { NET_SWITCHING = 101, NET_FOUND = 200, NET_FORBIDDEN = 403, NET_NOT_FOUND = 404 };
enum { NET_UNAVAILABLE = 503 };

/* The texts last as long as the site. The body of any status but NET_FOUND is one short line. */
typedef struct NetPage {
    int status; /* NET_SWITCHING lets a WebSocket in */
    const char *body;
    size_t size;
    const char *headers; /* lines, each with its CR LF */
} NetPage;

typedef struct NetSite {
    NetPage (*serve)(void *user, const NetVisit *visit);
    void *user;
    size_t longest_message; /* the handler gets whole ones; a longer one closes the stream */
} NetSite;

/* For web.c. Each returns what libwebsockets wants of its callback. */

struct lws;

typedef struct NetDownload {
    const char *next;
    size_t left;
} NetDownload;

int net_site_admit(const NetSite *site, struct lws *connection, const char *protocol);
int net_site_begin(const NetSite *site, struct lws *connection, NetDownload *download);
int net_site_continue(struct lws *connection, NetDownload *download);

#endif
