#include "runtime/plugin/load.h"

#include "base/install.h"

#include <dlfcn.h>
#include <stddef.h>

void *plugin_load(const char *file, const char *symbol, struct error *err)
{
    char path[PATH_MAX];
    if (install_path(path, INSTALL_PRIVATE_LIB, file, err) < 0)
        return NULL;
    void *library = dlopen(path, RTLD_NOW);
    void *address = library ? dlsym(library, symbol) : NULL;
    if (!address)
        error_format(err, 0, "%s", dlerror());
    return address;
}
