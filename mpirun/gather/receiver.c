#include "mpirun/gather/receiver.h"

#include "base/clock.h"

#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { SILENCE_SECONDS = 60, BACKLOG = 1 << 16, MOST_CALLERS = 64 };
static const double LINGER_SECONDS = 1.5;

/* No read waits for a caller, so one that is slow or is no rank holds nothing up. */
struct caller {
    int connection;
    struct message message;
    size_t received; /* of the message, and then of its data */
    char *data;
};

static void find_addresses(struct contact *contact)
{
    struct ifaddrs *all;
    if (getifaddrs(&all) < 0)
        return;
    for (const struct ifaddrs *one = all; one; one = one->ifa_next)
        if (one->ifa_addr && one->ifa_addr->sa_family == AF_INET &&
            (one->ifa_flags & (IFF_UP | IFF_LOOPBACK)) == IFF_UP &&
            contact->address_count < CONTACT_ADDRESSES)
            contact->addresses[contact->address_count++] =
                ((const struct sockaddr_in *)one->ifa_addr)->sin_addr;
    freeifaddrs(all);
}

static bool start_listening(struct receiver *receiver, bool remote)
{
    struct contact *contact = &receiver->contact;
    struct sockaddr_in own = {.sin_family = AF_INET};
    socklen_t size = sizeof own;
    if (remote)
        find_addresses(contact);
    if (!contact->address_count) {
        own.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        contact->addresses[contact->address_count++] = own.sin_addr;
    }
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0)
        return false;
    /* A connection takes no room before it has something to say. */
    setsockopt(listener, IPPROTO_TCP, TCP_DEFER_ACCEPT, &(int){SILENCE_SECONDS}, sizeof(int));
    if (bind(listener, (struct sockaddr *)&own, size) < 0 || listen(listener, BACKLOG) < 0 ||
        getsockname(listener, (struct sockaddr *)&own, &size) < 0) {
        close(listener);
        return false;
    }
    receiver->listener = listener;
    contact->port = ntohs(own.sin_port);
    return true;
}

int receiver_open(struct receiver *receiver, const struct strlist *stores, size_t ranks,
                  bool remote, struct error *err)
{
    unsigned long long secret[2];
    *receiver = (struct receiver){
        .stores = stores, .ranks = ranks, .listener = -1, .stop = eventfd(0, EFD_CLOEXEC)};
    if (!(receiver->callers = calloc(MOST_CALLERS, sizeof *receiver->callers)))
        return error_no_memory(err);
    if (receiver->stop < 0 || getentropy(secret, sizeof secret) < 0)
        return error_system(err, errno, "cannot prepare to gather results");
    snprintf(receiver->contact.secret, sizeof receiver->contact.secret, "%016llx%016llx", secret[0],
             secret[1]);
    return start_listening(receiver, remote) ? contact_publish(&receiver->contact, err) : 0;
}

static bool is_known(const struct caller *caller)
{
    return caller->received >= sizeof caller->message;
}

static void hang_up(struct receiver *receiver, size_t index)
{
    struct caller *caller = &receiver->callers[index];
    close(caller->connection);
    free(caller->data);
    memmove(caller, caller + 1, (--receiver->caller_count - index) * sizeof *caller);
}

static bool admit(struct receiver *receiver, struct caller *caller)
{
    const struct message *message = &caller->message;
    if (memcmp(message->secret, receiver->contact.secret, sizeof message->secret) != 0 ||
        message->slot.rank >= receiver->ranks)
        return false;
    if (!receiver->first_failure)
        receiver->first_failure = (int)message->status;
    return !message->size || (caller->data = malloc(message->size));
}

/* If the result cannot be stored the rank hears nothing, and so keeps it and says where. */
static void answer(struct receiver *receiver, const struct caller *caller)
{
    struct error ignored;
    const struct message *message = &caller->message;
    bool is_result = message->size && !message->status;
    if (message->size && !is_result && !*receiver->first_cause.message)
        error_format(&receiver->first_cause, 0, "%.*s", (int)(message->size % INT_MAX),
                     caller->data);
    if (is_result && folder_store_anywhere(receiver->stores, 0, &message->slot, caller->data,
                                           message->size, &ignored) < 0)
        return;
    receiver->results += is_result;
    send(caller->connection, "", 1, MSG_NOSIGNAL);
}

/* Takes what has arrived. Returns whether that was from a rank. */
static bool listen_to(struct receiver *receiver, size_t index)
{
    struct caller *caller = &receiver->callers[index];
    const size_t head = sizeof caller->message;
    for (bool is_rank = false;; is_rank = is_known(caller)) {
        bool was_known = is_known(caller);
        char *room = was_known ? caller->data + (caller->received - head)
                               : (char *)&caller->message + caller->received;
        size_t wanted = head + (was_known ? caller->message.size : 0) - caller->received;
        ssize_t got = recv(caller->connection, room, wanted, 0);
        if (got < 0 && (errno == EAGAIN || errno == EINTR))
            return is_rank;
        caller->received += got > 0 ? (size_t)got : 0;
        bool is_sound = got > 0 && (was_known || !is_known(caller) || admit(receiver, caller));
        if (is_sound && (!is_known(caller) || caller->received < head + caller->message.size))
            continue;
        if (is_sound)
            answer(receiver, caller);
        hang_up(receiver, index);
        return is_sound;
    }
}

/* The position of the oldest caller that has not shown the key, or the number of callers. */
static size_t oldest_stranger(const struct receiver *receiver)
{
    size_t index = 0;
    while (index < receiver->caller_count && is_known(&receiver->callers[index]))
        index++;
    return index;
}

/* Returns whether a rank has called. */
static bool accept_one(struct receiver *receiver)
{
    if (receiver->caller_count == MOST_CALLERS)
        hang_up(receiver, oldest_stranger(receiver));
    int connection = accept4(receiver->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (connection >= 0) {
        receiver->callers[receiver->caller_count++] = (struct caller){connection};
        return listen_to(receiver, receiver->caller_count - 1);
    }
    /* Without a descriptor the ranks would wait in vain. Turned away, they keep their results. */
    if (errno == EMFILE || errno == ENFILE || errno == EINVAL) {
        shutdown(receiver->listener, SHUT_RDWR);
        receiver->is_deaf = true;
    }
    return false;
}

enum round { ROUND_IDLE, ROUND_STRANGER, ROUND_RANK, ROUND_STOPPED };

/* Waits for up to that long, and serves those who are ready. `stop` may be -1. */
static enum round serve_round(struct receiver *receiver, int stop, int milliseconds)
{
    enum { STOP, LISTENER, CALLERS };
    size_t count = receiver->caller_count;
    bool accepts = !receiver->is_deaf && oldest_stranger(receiver) < MOST_CALLERS;
    struct pollfd events[CALLERS + MOST_CALLERS] = {{stop, POLLIN},
                                                    {accepts ? receiver->listener : -1, POLLIN}};
    for (size_t i = 0; i < count; i++)
        events[CALLERS + i] = (struct pollfd){receiver->callers[i].connection, POLLIN};
    if (poll(events, CALLERS + count, milliseconds) <= 0)
        return ROUND_IDLE;
    if (events[STOP].revents)
        return ROUND_STOPPED;
    bool was_rank = false;
    for (size_t i = count; i-- > 0;)
        if (events[CALLERS + i].revents)
            was_rank |= listen_to(receiver, i);
    if (events[LISTENER].revents && oldest_stranger(receiver) < MOST_CALLERS)
        was_rank |= accept_one(receiver);
    return was_rank ? ROUND_RANK : ROUND_STRANGER;
}

static void *serve(void *context)
{
    struct receiver *receiver = context;
    while (serve_round(receiver, receiver->stop, -1) != ROUND_STOPPED)
        continue;
    return NULL;
}

int receiver_start(struct receiver *receiver, struct error *err)
{
    int cause = pthread_create(&receiver->thread, NULL, serve, receiver);
    receiver->running = !cause;
    return cause ? error_set(err, "cannot start a thread: %s", strerror(cause)) : 0;
}

void receiver_stop(struct receiver *receiver, bool linger)
{
    if (!receiver->running)
        return;
    eventfd_write(receiver->stop, 1);
    pthread_join(receiver->thread, NULL);
    receiver->running = false;
    double deadline = clock_seconds() + LINGER_SECONDS;
    while (receiver->stores->count && receiver->results < receiver->ranks) {
        double left = deadline - clock_seconds();
        enum round round = serve_round(receiver, -1, linger && left > 0 ? (int)(1000 * left) : 0);
        if (round == ROUND_RANK)
            deadline = clock_seconds() + LINGER_SECONDS;
        else if (round == ROUND_IDLE || left <= 0)
            break;
    }
}

void receiver_close(struct receiver *receiver)
{
    receiver_stop(receiver, false);
    if (!receiver->stores)
        return;
    while (receiver->caller_count)
        hang_up(receiver, 0);
    free(receiver->callers);
    if (receiver->listener >= 0)
        close(receiver->listener);
    if (receiver->stop >= 0)
        close(receiver->stop);
    *receiver = (struct receiver){.results = receiver->results,
                                  .first_failure = receiver->first_failure,
                                  .first_cause = receiver->first_cause};
}
