/* The C library's functions that take code away behind the hooks' back. */
#include "runtime/core/private.h"

#include <dlfcn.h>

EXPORTED int dlclose(void *handle)
{
    int status = ((int (*)(void *))dlsym(RTLD_NEXT, "dlclose"))(handle);
    corescope_forget_unloaded(NULL);
    return status;
}

void __cxa_finalize(void *library);
EXPORTED void __wrap___cxa_finalize(void *library);

/*
 * A plain program calls the C library's dlclose(). So the wrappers have a library's last destructor
 * come here.
 */
void __wrap___cxa_finalize(void *library)
{
    __cxa_finalize(library);
    corescope_forget_unloaded(library);
}
