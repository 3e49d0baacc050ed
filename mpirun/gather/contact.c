#include "mpirun/gather/contact.h"

#include "base/strlist.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>

/* The secret, the port and the addresses, with commas between them. */
#define VARIABLE "LIKWID_MPIRUN_CONTACT"

int contact_publish(const struct contact *contact, struct error *err)
{
    struct strlist fields = {0};
    strlist_addf(&fields, "%s,%d", contact->secret, contact->port);
    for (size_t i = 0; i < contact->address_count; i++)
        strlist_add(&fields, inet_ntoa(contact->addresses[i]));
    char *text = fields.failed ? NULL : strlist_join(&fields, ",");
    int status = text && setenv(VARIABLE, text, 1) == 0 ? 0 : error_no_memory(err);
    free(text);
    strlist_clear(&fields);
    return status;
}

void contact_take(struct contact *contact)
{
    struct strlist fields = {0};
    const char *text = getenv(VARIABLE);
    *contact = (struct contact){0};
    strlist_split(&fields, text ? text : "", ",");
    unsetenv(VARIABLE);
    if (fields.count > 2) {
        snprintf(contact->secret, sizeof contact->secret, "%s", fields.items[0]);
        contact->port = (uint16_t)strtoul(fields.items[1], NULL, 10);
    }
    for (size_t i = 2; i < fields.count && contact->address_count < CONTACT_ADDRESSES; i++)
        if (inet_aton(fields.items[i], &contact->addresses[contact->address_count]))
            contact->address_count++;
    strlist_clear(&fields);
}
