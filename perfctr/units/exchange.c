#include "perfctr/units/exchange.h"

#include "base/keyset.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 20 };

/* Each request is for one descriptor, because the kernel limits how many may be in transit. */
enum { ASK_TABLE = -1, ASK_LISTENER = -2 };
struct descriptor_request {
    int32_t bundle;
    uint32_t position;
};

struct address {
    struct sockaddr_un name;
    socklen_t size;
};

/*
 * An abstract name, which vanishes when its socket is closed. It includes a hash of the counters,
 * so only processes that count the same events find each other.
 */
static struct address address_of(const struct unit *unit, uint64_t job)
{
    uint64_t hash = job;
    for (size_t i = 0; i < unit->planned->bundles.count; i++) {
        const struct plan_bundle *bundle = unit_bundle(unit, i);
        const struct event_encoding *counter = plan_counters(unit->plan, bundle);
        for (uint32_t left = bundle->counters.count; left > 0; left--, counter++) {
            uint64_t words[] = {hash,
                                bundle->word,
                                (uint64_t)bundle->cpu,
                                counter->type,
                                counter->config,
                                counter->config1,
                                counter->config2};
            hash = keyset_hash(words, sizeof words);
        }
    }
    struct address address = {{.sun_family = AF_UNIX}};
    int length = snprintf(address.name.sun_path + 1, sizeof address.name.sun_path - 1,
                          "corescope-%016" PRIx64 "-%u-%d-%d", hash, unit->plan->number,
                          (int)unit->planned->scope, unit->planned->number);
    address.size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
    return address;
}

static void set_patience(int connection)
{
    struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
}

static bool is_own_user(int connection)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           peer.uid == geteuid();
}

/* A message of one byte and one descriptor. It points into itself, so it must not be copied. */
struct parcel {
    char byte;
    struct iovec part;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message;
};

static void wrap(struct parcel *parcel)
{
    *parcel = (struct parcel){.part = {&parcel->byte, 1},
                              .message = {.msg_iov = &parcel->part,
                                          .msg_iovlen = 1,
                                          .msg_control = parcel->control,
                                          .msg_controllen = sizeof parcel->control}};
}

/* ---- Serving ---- */

int exchange_listen(const struct unit *unit, uint64_t job, int *listener)
{
    struct address address = address_of(unit, job);
    int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd >= 0 && bind(fd, &address.name, address.size) == 0 && listen(fd, SOMAXCONN) == 0) {
        *listener = fd;
        return 0;
    }
    int failure = errno;
    if (fd >= 0)
        close(fd);
    return failure;
}

static int answer_to(const struct unit *unit, int listener, struct descriptor_request question)
{
    if (question.bundle == ASK_TABLE || question.bundle == ASK_LISTENER)
        return question.bundle == ASK_TABLE ? unit->table_fd : listener;
    bool exists = (uint32_t)question.bundle < unit->planned->bundles.count &&
                  question.position < unit->groups[question.bundle].count;
    return exists ? unit->groups[question.bundle].fds[question.position] : -1;
}

static bool send_descriptor(int connection, int fd)
{
    struct parcel parcel;
    wrap(&parcel);
    struct cmsghdr *heading = CMSG_FIRSTHDR(&parcel.message);
    *heading = (struct cmsghdr){CMSG_LEN(sizeof fd), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(heading), &fd, sizeof fd);
    return fd >= 0 && sendmsg(connection, &parcel.message, MSG_NOSIGNAL) == 1;
}

void exchange_serve(const struct unit *unit, int listener)
{
    int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (connection < 0)
        return;
    set_patience(connection);
    struct descriptor_request question;
    for (bool goes_on = is_own_user(connection); goes_on;)
        goes_on = TEMP_FAILURE_RETRY(recv(connection, &question, sizeof question, 0)) ==
                      sizeof question &&
                  send_descriptor(connection, answer_to(unit, listener, question));
    close(connection);
}

/* ---- Fetching ---- */

static int ask(int connection, struct descriptor_request question, int *fd)
{
    struct parcel parcel;
    wrap(&parcel);
    if (TEMP_FAILURE_RETRY(send(connection, &question, sizeof question, MSG_NOSIGNAL)) < 0)
        return errno == EPIPE ? ECONNRESET : errno;
    ssize_t size = TEMP_FAILURE_RETRY(recvmsg(connection, &parcel.message, MSG_CMSG_CLOEXEC));
    if (size <= 0)
        return size == 0 ? ECONNRESET : errno == EAGAIN ? ETIMEDOUT : errno;
    const struct cmsghdr *heading = CMSG_FIRSTHDR(&parcel.message);
    if (!heading || heading->cmsg_len != CMSG_LEN(sizeof *fd))
        return EMFILE; /* The kernel drops a descriptor for which there is no room. */
    memcpy(fd, CMSG_DATA(heading), sizeof *fd);
    return 0;
}

static int fetch_counters(struct unit *unit, int connection)
{
    int failure = 0, fd = -1;
    for (uint32_t i = 0; i < unit->planned->bundles.count && !failure; i++) {
        const struct plan_bundle *bundle = unit_bundle(unit, i);
        if (plan_counters(unit->plan, bundle)->flags & ENCODING_POWERCAP)
            continue;
        for (uint32_t n = 0; n < bundle->counters.count && !failure; n++)
            if (!(failure = ask(connection, (struct descriptor_request){(int32_t)i, n}, &fd)))
                failure = counter_group_adopt(&unit->groups[i], fd);
    }
    return failure;
}

int exchange_fetch(struct unit *unit, uint64_t job, int *listener)
{
    struct address address = address_of(unit, job);
    int connection = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0), table = -1;
    if (connection < 0)
        return errno;
    set_patience(connection);
    int failure = TEMP_FAILURE_RETRY(connect(connection, &address.name, address.size)) < 0 ? errno
                  : is_own_user(connection)
                      ? ask(connection, (struct descriptor_request){ASK_TABLE}, &table)
                      : EACCES;
    if (!failure && !(failure = unit_adopt_table(unit, table)))
        failure = fetch_counters(unit, connection);
    if (!failure && listener)
        failure = ask(connection, (struct descriptor_request){ASK_LISTENER}, listener);
    close(connection);
    if (!listener && unit->table_fd >= 0) {
        close(unit->table_fd);
        unit->table_fd = -1;
    }
    return failure;
}
