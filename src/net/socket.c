#include "net/socket.h"

#include "base/clock.h"
#include "base/fail.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

struct NetTls {
    SSL_CTX *context;
    BIO_METHOD *method;
};

enum { LONGEST_READ = 500000 }; /* microseconds */

static const char closed_by_peer[] = "the connection was closed";

static bool must_wait(void) { return errno == EAGAIN || errno == EINTR; }

/* OpenSSL's own socket writer would raise SIGPIPE in the program that embeds us. */
static int write_quietly(BIO *bio, const char *bytes, int size) {
    int written = (int)send((int)BIO_get_fd(bio, NULL), bytes, (size_t)size, MSG_NOSIGNAL);
    BIO_clear_retry_flags(bio);
    if (written < 0 && must_wait()) BIO_set_retry_write(bio);
    return written;
}

static const char *tls_reason(void) {
    unsigned long code = ERR_peek_error();
    const char *reason =
        ERR_SYSTEM_ERROR(code) ? strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);
    ERR_clear_error();
    return reason ? reason : closed_by_peer;
}

static NetTls *create_tls(const SSL_METHOD *role, OrrError *error) {
    NetTls *tls = calloc(1, sizeof *tls);
    if (tls) *tls = (NetTls){SSL_CTX_new(role), BIO_meth_new(BIO_TYPE_SOCKET, "quiet socket")};
    if (!tls || !tls->context || !tls->method) {
        net_tls_free(tls);
        fail_memory(error);
        return NULL;
    }
    const BIO_METHOD *usual = BIO_s_socket();
    BIO_meth_set_write(tls->method, write_quietly);
    BIO_meth_set_read(tls->method, BIO_meth_get_read(usual));
    BIO_meth_set_ctrl(tls->method, BIO_meth_get_ctrl(usual));
    BIO_meth_set_create(tls->method, BIO_meth_get_create(usual));
    BIO_meth_set_destroy(tls->method, BIO_meth_get_destroy(usual));
    SSL_CTX_set_min_proto_version(tls->context, TLS1_2_VERSION);
    SSL_CTX_set_options(tls->context, SSL_OP_NO_RENEGOTIATION | SSL_OP_IGNORE_UNEXPECTED_EOF);
    SSL_CTX_set_mode(tls->context,
                     SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
    return tls;
}

static NetTls *refuse_file(NetTls *tls, const char *path, const char *role, OrrError *error) {
    orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){path},
                  "cannot use it as %s: %s; give a PEM file", role, tls_reason());
    net_tls_free(tls);
    return NULL;
}

NetTls *net_tls_for_server(const char *certificate, const char *key, OrrError *error) {
    NetTls *tls = create_tls(TLS_server_method(), error);
    if (!tls) return NULL;
    if (SSL_CTX_use_certificate_chain_file(tls->context, certificate) != 1)
        return refuse_file(tls, certificate, "a certificate", error);
    /* With a pass phrase given, OpenSSL does not ask the terminal for one. */
    SSL_CTX_set_default_passwd_cb_userdata(tls->context, "");
    if (SSL_CTX_use_PrivateKey_file(tls->context, key, SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(tls->context) != 1)
        return refuse_file(tls, key, "the certificate's unencrypted key", error);
    return tls;
}

NetTls *net_tls_for_client(const char *trusted, OrrError *error) {
    NetTls *tls = create_tls(TLS_client_method(), error);
    if (!tls) return NULL;
    SSL_CTX_set_verify(tls->context, SSL_VERIFY_PEER, NULL);
    if (!trusted) SSL_CTX_set_default_verify_paths(tls->context);
    if (trusted && SSL_CTX_load_verify_file(tls->context, trusted) != 1)
        return refuse_file(tls, trusted, "certificates to trust", error);
    return tls;
}

void net_tls_free(NetTls *tls) {
    if (!tls) return;
    SSL_CTX_free(tls->context);
    BIO_meth_free(tls->method);
    free(tls);
}

void net_send_at_once(int descriptor) {
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
}

bool net_socket_adopt(NetSocket *socket, int descriptor, NetTls *tls) {
    *socket = (NetSocket){.descriptor = descriptor};
    net_send_at_once(descriptor);
    if (!tls) return true;
    socket->ssl = SSL_new(tls->context);
    BIO *bio = socket->ssl ? BIO_new(tls->method) : NULL;
    if (!bio) {
        net_socket_close(socket);
        return false;
    }
    BIO_set_fd(bio, descriptor, BIO_NOCLOSE);
    SSL_set_bio(socket->ssl, bio, bio);
    SSL_set_accept_state(socket->ssl);
    return true;
}

/* Notes why a TLS call did not succeed; true if it waits for room to write. */
static bool note_tls_halt(NetSocket *socket, int result) {
    int halt = SSL_get_error(socket->ssl, result);
    if (halt != SSL_ERROR_WANT_READ && halt != SSL_ERROR_WANT_WRITE) socket->fault = tls_reason();
    return halt == SSL_ERROR_WANT_WRITE;
}

static size_t read_plain(NetSocket *socket, void *bytes, size_t size, int flags) {
    ssize_t got = recv(socket->descriptor, bytes, size, flags);
    if (got > 0) return (size_t)got;
    if (got == 0 || !must_wait()) socket->fault = got ? strerror(errno) : closed_by_peer;
    return 0;
}

size_t net_socket_read(NetSocket *socket, void *bytes, size_t size) {
    if (!socket->ssl) return read_plain(socket, bytes, size, MSG_DONTWAIT);
    size_t total = 0;
    size_t got = 0;
    int result = 1;
    ERR_clear_error();
    while (size - total >= NET_LEAST_READ &&
           (result = SSL_read_ex(socket->ssl, (char *)bytes + total, size - total, &got)) == 1)
        total += got;
    socket->read_needs_room = result != 1 && note_tls_halt(socket, result);
    return total;
}

size_t net_socket_write(NetSocket *socket, const void *bytes, size_t size) {
    if (socket->fault) return 0;
    if (!socket->ssl) {
        ssize_t sent = send(socket->descriptor, bytes, size, MSG_NOSIGNAL | MSG_DONTWAIT);
        socket->broken |= sent < 0 && !must_wait();
        return sent < 0 ? 0 : (size_t)sent;
    }
    size_t total = 0;
    size_t sent = 0;
    while (total < size &&
           SSL_write_ex(socket->ssl, (const char *)bytes + total, size - total, &sent) == 1)
        total += sent;
    if (total == size) return total;
    socket->broken |= SSL_get_error(socket->ssl, 0) == SSL_ERROR_SYSCALL;
    ERR_clear_error();
    return total;
}

static bool await(int descriptor, short events, double deadline) {
    struct pollfd wanted = {.fd = descriptor, .events = events};
    int ready = 0;
    do {
        double seconds = fmin(fmax(deadline - wall_seconds(), 0), 1e6);
        struct timespec wait = {(time_t)seconds, (long)((seconds - floor(seconds)) * 1e9)};
        ready = ppoll(&wanted, 1, &wait, NULL);
    } while (ready < 0 && errno == EINTR);
    return ready > 0;
}

bool net_socket_wait(const NetSocket *socket, bool to_write, double deadline) {
    bool needs_room = to_write || socket->read_needs_room;
    return await(socket->descriptor, needs_room ? POLLIN | POLLOUT : POLLIN, deadline);
}

/* To wait within the read saves a system call, which is much of a round trip. */
size_t net_socket_read_by(NetSocket *socket, void *bytes, size_t size, double deadline) {
    double seconds = deadline > 0 ? deadline - wall_seconds() : 0;
    if (!socket->ssl && seconds > LONGEST_READ * 1e-6) return read_plain(socket, bytes, size, 0);
    if (seconds > 0 && !net_socket_wait(socket, false, deadline)) return 0;
    return net_socket_read(socket, bytes, size);
}

static void allow_waiting_reads(int descriptor) {
    struct timeval limit = {.tv_usec = LONGEST_READ};
    setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    fcntl(descriptor, F_SETFL, 0);
}

/* A descriptor, or minus the error's number. */
static int connect_to(const struct addrinfo *endpoint, double deadline) {
    int descriptor = socket(endpoint->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor < 0) return -errno;
    int fault = connect(descriptor, endpoint->ai_addr, endpoint->ai_addrlen) == 0 ? 0 : errno;
    if (fault == EINPROGRESS) {
        fault = ETIMEDOUT;
        if (await(descriptor, POLLOUT, deadline))
            getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &fault, &(socklen_t){sizeof fault});
    }
    if (!fault) return descriptor;
    close(descriptor);
    return -fault;
}

static void shake_hands(NetSocket *socket, const char *host, double deadline) {
    SSL_set_connect_state(socket->ssl);
    if (!X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(socket->ssl), host) &&
        (!SSL_set1_host(socket->ssl, host) || !SSL_set_tlsext_host_name(socket->ssl, host)))
        socket->fault = "TLS cannot take the host's name";
    ERR_clear_error();
    for (int result = 0; !socket->fault && (result = SSL_do_handshake(socket->ssl)) != 1;) {
        bool to_write = note_tls_halt(socket, result);
        if (!socket->fault && !net_socket_wait(socket, to_write, deadline))
            socket->fault = strerror(ETIMEDOUT);
    }
    long verdict = SSL_get_verify_result(socket->ssl);
    if (verdict != X509_V_OK) socket->fault = X509_verify_cert_error_string(verdict);
}

bool net_socket_connect(NetSocket *socket, const NetAddress *address, NetTls *tls, double deadline,
                        OrrError *error) {
    *socket = (NetSocket){.descriptor = -1};
    struct addrinfo *endpoints = net_address_resolve(address, error);
    if (!endpoints) return false;
    int descriptor = -1;
    for (const struct addrinfo *next = endpoints; next && descriptor < 0; next = next->ai_next)
        descriptor = connect_to(next, deadline);
    freeaddrinfo(endpoints);
    if (descriptor < 0) {
        socket->fault = strerror(-descriptor);
        socket->refused = descriptor == -ECONNREFUSED;
    } else if (!net_socket_adopt(socket, descriptor, tls)) {
        return fail_memory(error);
    } else if (tls) {
        shake_hands(socket, address->host, deadline);
    } else {
        allow_waiting_reads(descriptor);
    }
    if (!socket->fault) return true;
    net_socket_close(socket);
    return orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0}, "cannot connect to %s: %s",
                         net_address_text(address).text, socket->fault);
}

void net_socket_finish(NetSocket *socket) {
    if (socket->ssl && !socket->fault && SSL_shutdown(socket->ssl) < 0) ERR_clear_error();
    shutdown(socket->descriptor, SHUT_WR);
}

void net_socket_close(NetSocket *socket) {
    SSL_free(socket->ssl);
    if (socket->descriptor >= 0) close(socket->descriptor);
    socket->ssl = NULL;
    socket->descriptor = -1;
}
