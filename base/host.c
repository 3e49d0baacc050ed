#include "base/host.h"

#include <unistd.h>

char *host_name(char name[static HOST_NAME_SIZE])
{
    if (gethostname(name, HOST_NAME_SIZE) < 0)
        *name = '\0';
    return name;
}
