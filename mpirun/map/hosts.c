#include "mpirun/map/hosts.h"

#include "base/host.h"
#include "base/keyed.h"

#include <ctype.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { LONGEST_NAME = 255 };

const char *hosts_own_name(struct hosts *hosts)
{
    char *name = hosts->own_name;
    if (!name[0]) {
        host_name(name);
        name[strcspn(name, ".")] = '\0';
    }
    return name;
}

/* A launcher hands the name to ssh, where a leading dash or a shell's syntax would act. */
static bool is_valid(const char *name)
{
    for (const char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr(".-_", *at))
            return false;
    return isalnum((unsigned char)name[0]) && strlen(name) <= LONGEST_NAME;
}

/* What all spellings of a host share. For this machine that is its own name. */
static size_t make_key(struct hosts *hosts, const char *name, char key[static LONGEST_NAME + 1])
{
    const char *own = hosts_own_name(hosts);
    size_t length = strcspn(name, ".");
    if ((length == strlen(own) && strncasecmp(name, own, length) == 0) ||
        strcasecmp(name, "localhost") == 0 || strcmp(name, "127.0.0.1") == 0)
        name = own;
    for (length = 0; name[length] && length < LONGEST_NAME; length++)
        key[length] = (char)tolower((unsigned char)name[length]);
    key[length] = '\0';
    return length;
}

struct job_host *hosts_find(struct hosts *hosts, const char *name)
{
    char key[LONGEST_NAME + 1];
    long position = keyset_find(&hosts->index, key, make_key(hosts, name, key));
    return position >= 0 && (size_t)position < hosts->count ? &hosts->items[position] : NULL;
}

static int append(struct hosts *hosts, const char *name, size_t slots, struct error *err)
{
    if (hosts->count == HOSTS_LIMIT)
        return error_set(err, "more than %d hosts", HOSTS_LIMIT);
    char key[LONGEST_NAME + 1];
    size_t length = make_key(hosts, name, key);
    struct job_host *host = KEYED_BYTES(&hosts->index, key, length, hosts->items, hosts->count);
    if (!host)
        return error_no_memory(err);
    *host = (struct job_host){.name = strdup(name),
                              .local = strcasecmp(key, hosts->own_name) == 0,
                              .slots = slots,
                              .bare = !slots};
    return host->name ? 0 : error_no_memory(err);
}

struct job_host *hosts_add(struct hosts *hosts, const char *name, size_t slots, struct error *err)
{
    if (!is_valid(name))
        return error_null(err, "'%.100s' is not a host name", name);
    struct job_host *host = hosts_find(hosts, name);
    if (!host)
        return append(hosts, name, slots, err) < 0 ? NULL : &hosts->items[hosts->count - 1];
    host->slots += host->bare + (slots ? slots : 1);
    host->bare = false;
    return host;
}

/* A socket can be bound only to this machine's addresses. Nothing is sent. */
static bool resolves_to_self(const char *name)
{
    struct addrinfo *found, hints = {.ai_family = AF_INET, .ai_socktype = SOCK_DGRAM};
    if (getaddrinfo(name, NULL, &hints, &found) != 0)
        return false;
    int unused = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    bool own = unused >= 0 && bind(unused, found->ai_addr, found->ai_addrlen) == 0;
    if (unused >= 0)
        close(unused);
    freeaddrinfo(found);
    return own;
}

void hosts_recognise_alias(struct hosts *hosts)
{
    char key[LONGEST_NAME + 1];
    bool known = keyset_find(&hosts->index, key, make_key(hosts, "localhost", key)) >= 0;
    for (size_t i = 0; i < hosts->count && !known; i++)
        known = hosts->items[i].local = resolves_to_self(hosts->items[i].name);
}

void hosts_truncate(struct hosts *hosts, size_t count)
{
    hosts->truncated = hosts->count > count;
    while (hosts->count > count)
        free(hosts->items[--hosts->count].name);
}

void hosts_clear(struct hosts *hosts)
{
    hosts_truncate(hosts, 0);
    free(hosts->items);
    keyset_clear(&hosts->index);
    *hosts = (struct hosts){0};
}
