#include "base/environ.h"

#include <stdlib.h>
#include <unistd.h>

void environ_extend(char *setting)
{
    __attribute__((used)) static char **longer; /* so that it is no leak */
    char **former = environ;
    size_t count = 0;
    while (former && former[count])
        count++;
    if (!(longer = calloc(count + 2, sizeof *longer)))
        return;
    for (size_t i = 0; i < count; i++)
        longer[i] = former[i];
    longer[count] = setting;
    __atomic_store_n(&environ, longer, __ATOMIC_RELEASE);
}
