#include "intercept/next.h"

#include "base/strlist.h"

#include <dlfcn.h>
#include <link.h>

static int list_library(struct dl_phdr_info *object, size_t size, void *paths)
{
    (void)size;
    if (*object->dlpi_name)
        strlist_add(paths, object->dlpi_name);
    return 0;
}

static bool is_ours(void *symbol)
{
    Dl_info theirs, ours;
    return dladdr(symbol, &theirs) && dladdr((void *)next_symbol, &ours) &&
           theirs.dli_fbase == ours.dli_fbase;
}

void *next_symbol(const char *name)
{
    struct strlist paths = {0};
    void *symbol = dlsym(RTLD_NEXT, name);
    if (!symbol)
        dl_iterate_phdr(list_library, &paths);
    for (size_t i = 0; !symbol && i < paths.count; i++) {
        void *library = dlopen(paths.items[i], RTLD_LAZY | RTLD_NOLOAD);
        symbol = library ? dlsym(library, name) : NULL;
        if (symbol && is_ours(symbol))
            symbol = NULL;
        if (library && !symbol)
            dlclose(library);
    }
    strlist_clear(&paths);
    dlerror(); /* The program is not to hear of our failures. */
    return symbol;
}
