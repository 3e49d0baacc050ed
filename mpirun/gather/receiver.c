#include "mpirun/gather/receiver.h"

#include "mpirun/gather/folder.h"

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

enum { PATIENCE_SECONDS = 10, LINGER_MILLISECONDS = 1500, BACKLOG = 1 << 16 };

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
    /* Connections are served one at a time, so none is accepted before it has something to say. */
    setsockopt(listener, IPPROTO_TCP, TCP_DEFER_ACCEPT, &(int){6 * PATIENCE_SECONDS}, sizeof(int));
    if (bind(listener, (struct sockaddr *)&own, size) < 0 || listen(listener, BACKLOG) < 0 ||
        getsockname(listener, (struct sockaddr *)&own, &size) < 0) {
        close(listener);
        return false;
    }
    receiver->listener = listener;
    contact->port = ntohs(own.sin_port);
    return true;
}

int receiver_open(struct receiver *receiver, const char *folder, size_t ranks, bool remote,
                  struct error *err)
{
    unsigned long long secret[2];
    *receiver = (struct receiver){
        .folder = folder, .ranks = ranks, .listener = -1, .stop = eventfd(0, EFD_CLOEXEC)};
    if (receiver->stop < 0 || getentropy(secret, sizeof secret) < 0)
        return error_system(err, errno, "cannot prepare to gather results");
    snprintf(receiver->contact.secret, sizeof receiver->contact.secret, "%016llx%016llx", secret[0],
             secret[1]);
    return start_listening(receiver, remote) ? contact_publish(&receiver->contact, err) : 0;
}

static bool receive_all(int connection, char *data, size_t size)
{
    for (ssize_t got; size; data += got, size -= got) {
        got = recv(connection, data, size, 0);
        if (got <= 0)
            return false;
    }
    return true;
}

/* If this fails the rank hears nothing, and so keeps its result and says where. */
static bool store(struct receiver *receiver, int connection, const struct message *message)
{
    struct error ignored;
    char *data = receiver->folder ? malloc(message->size) : NULL;
    bool stored = data && receive_all(connection, data, message->size) &&
                  folder_store(receiver->folder, message->rank, data, message->size, &ignored) == 0;
    free(data);
    receiver->results += stored;
    return stored;
}

/* False once it can accept no more. */
static bool serve_one(struct receiver *receiver)
{
    struct message message;
    int connection = accept4(receiver->listener, NULL, NULL, SOCK_CLOEXEC);
    /* Without a descriptor the ranks would wait in vain. Turned away, they keep their results. */
    if (connection < 0 && (errno == EMFILE || errno == ENFILE || errno == EINVAL)) {
        shutdown(receiver->listener, SHUT_RDWR);
        return false;
    }
    if (connection < 0)
        return true;
    contact_set_patience(connection, PATIENCE_SECONDS);
    if (recv(connection, &message, sizeof message, MSG_WAITALL) == sizeof message &&
        memcmp(message.secret, receiver->contact.secret, sizeof message.secret) == 0 &&
        message.rank < receiver->ranks) {
        if (!receiver->first_failure)
            receiver->first_failure = (int)message.status;
        if (!message.size || store(receiver, connection, &message))
            send(connection, "", 1, MSG_NOSIGNAL);
    }
    close(connection);
    return true;
}

static void *serve(void *context)
{
    struct receiver *receiver = context;
    struct pollfd events[] = {{receiver->listener, POLLIN}, {receiver->stop, POLLIN}};
    while (!events[1].revents)
        if (poll(events, 2, -1) > 0 && events[0].revents && !serve_one(receiver))
            events[0].fd = -1;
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
    struct pollfd event = {receiver->listener, POLLIN};
    while (receiver->folder && receiver->results < receiver->ranks &&
           poll(&event, 1, linger ? LINGER_MILLISECONDS : 0) > 0 && serve_one(receiver))
        continue;
}

void receiver_close(struct receiver *receiver)
{
    receiver_stop(receiver, false);
    if (receiver->listener >= 0)
        close(receiver->listener);
    if (receiver->stop >= 0)
        close(receiver->stop);
}
