#include "mpirun/gather/sender.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

/* In seconds. They are long because all ranks end at once, and wait their turn. */
enum { CONNECT_PATIENCE = 20, ANSWER_PATIENCE = 120 };

static int start_connecting(struct in_addr address, uint16_t port)
{
    struct sockaddr_in peer = {AF_INET, htons(port), address};
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (connection < 0 || connect(connection, (struct sockaddr *)&peer, sizeof peer) == 0 ||
        errno == EINPROGRESS)
        return connection;
    close(connection);
    return -1;
}

/* Tries all addresses at once, as only some may be reachable from here. */
static int connect_to_any(const struct contact *contact)
{
    struct pollfd attempts[CONTACT_ADDRESSES];
    size_t count = contact->address_count, pending = 0;
    for (size_t i = 0; i < count; i++) {
        attempts[i] =
            (struct pollfd){start_connecting(contact->addresses[i], contact->port), POLLOUT};
        pending += attempts[i].fd >= 0;
    }
    int connection = -1;
    while (connection < 0 && pending && poll(attempts, count, CONNECT_PATIENCE * 1000) > 0)
        for (size_t i = 0; i < count && connection < 0; i++) {
            if (!attempts[i].revents)
                continue;
            if (attempts[i].revents == POLLOUT)
                connection = attempts[i].fd;
            else
                close(attempts[i].fd);
            attempts[i].fd = -1;
            pending--;
        }
    for (size_t i = 0; i < count; i++)
        if (attempts[i].fd >= 0)
            close(attempts[i].fd);
    return connection;
}

static bool send_all(int connection, const char *data, size_t size, int flags)
{
    for (ssize_t sent; size; data += sent, size -= sent) {
        sent = send(connection, data, size, MSG_NOSIGNAL | flags);
        if (sent < 0)
            return false;
    }
    return true;
}

static int send_message(const struct contact *contact, struct message message, const char *data,
                        struct error *err)
{
    int connection = connect_to_any(contact);
    if (connection < 0)
        return error_set(err, "the launching host cannot be reached");
    char answer;
    memcpy(message.secret, contact->secret, sizeof message.secret);
    fcntl(connection, F_SETFL, 0);
    struct timeval limit = {.tv_sec = ANSWER_PATIENCE};
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
    bool confirmed =
        send_all(connection, (char *)&message, sizeof message, message.size ? MSG_MORE : 0) &&
        send_all(connection, data, message.size, 0) && recv(connection, &answer, 1, 0) == 1;
    close(connection);
    return confirmed ? 0 : error_set(err, "the launching host has not confirmed it");
}

int send_result(const struct contact *contact, const struct folder_slot *slot, const char *data,
                size_t size, struct error *err)
{
    return send_message(contact, (struct message){.slot = *slot, .size = size}, data, err);
}

int send_failure(const struct contact *contact, long rank, int status, const char *cause,
                 struct error *err)
{
    return send_message(
        contact, (struct message){.slot.rank = rank, .status = status, .size = strlen(cause)},
        cause, err);
}
