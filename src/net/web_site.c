/* Each connection gets one response, and is then closed. */
#include "net/web_site.h"

#include <libwebsockets.h>

enum { LONGEST_HEADER = 512, LONGEST_HEAD = 2048, PIECE_SIZE = 32 << 10, PATIENCE_SECONDS = 30 };

/* One that is too long reads as a text that matches nothing. */
static const char *read_header(struct lws *connection, enum lws_token_indexes token,
                               char text[LONGEST_HEADER]) {
    if (lws_hdr_total_length(connection, token) == 0) return NULL;
    return lws_hdr_copy(connection, text, LONGEST_HEADER, token) < 0 ? "?" : text;
}

static NetPage look_up(const NetSite *site, struct lws *connection, bool upgrade) {
    char texts[3][LONGEST_HEADER];
    NetVisit visit = {read_header(connection, WSI_TOKEN_GET_URI, texts[0]),
                      read_header(connection, WSI_TOKEN_HOST, texts[1]),
                      read_header(connection, WSI_TOKEN_ORIGIN, texts[2]), upgrade};
    return site->serve(site->user, &visit);
}

static const char *status_text(int status) {
    if (status == NET_FOUND) return "OK";
    if (status == NET_FORBIDDEN) return "Forbidden";
    return status == NET_NOT_FOUND ? "Not Found" : "Service Unavailable";
}

/* With a refusal's body. */
static bool write_head(struct lws *connection, const NetPage *page) {
    unsigned char buffer[LWS_PRE + LONGEST_HEAD];
    int length = snprintf((char *)buffer + LWS_PRE, LONGEST_HEAD,
                          "HTTP/1.1 %d %s\r\n%sContent-Length: %zu\r\nConnection: close\r\n\r\n%s",
                          page->status, status_text(page->status), page->headers, page->size,
                          page->status == NET_FOUND ? "" : page->body);
    return length < LONGEST_HEAD &&
           lws_write(connection, buffer + LWS_PRE, (size_t)length, LWS_WRITE_HTTP_HEADERS) >= 0;
}

int net_site_admit(const NetSite *site, struct lws *connection, const char *protocol) {
    if (strcasecmp(protocol, "websocket") != 0) return -1;
    NetPage page = look_up(site, connection, true);
    if (page.status == NET_SWITCHING) return 0;
    write_head(connection, &page);
    return -1;
}

int net_site_begin(const NetSite *site, struct lws *connection, NetDownload *download) {
    NetPage page = look_up(site, connection, false);
    if (!write_head(connection, &page)) return -1;
    *download = (NetDownload){page.body, page.status == NET_FOUND ? page.size : 0};
    lws_set_timeout(connection, PENDING_TIMEOUT_HTTP_CONTENT, PATIENCE_SECONDS);
    lws_callback_on_writable(connection);
    return 0;
}

/* It is not called before all that was written has left. */
int net_site_continue(struct lws *connection, NetDownload *download) {
    if (download->left == 0) return -1;
    unsigned char buffer[LWS_PRE + PIECE_SIZE];
    size_t size = download->left < PIECE_SIZE ? download->left : PIECE_SIZE;
    memcpy(buffer + LWS_PRE, download->next, size);
    if (lws_write(connection, buffer + LWS_PRE, size, LWS_WRITE_HTTP) < 0) return -1;
    download->next += size;
    download->left -= size;
    lws_set_timeout(connection, PENDING_TIMEOUT_HTTP_CONTENT, PATIENCE_SECONDS);
    lws_callback_on_writable(connection);
    return 0;
}
