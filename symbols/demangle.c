#include "symbols/demangle.h"

#include "base/array.h"
#include "base/text.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static char *(*cxa_demangle)(const char *symbol, char *buffer, size_t *size, int *status);

/* Loaded on demand, so that C and Fortran programs do not pay for the C++ library. */
static void load_demangler(void)
{
    void *library = dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_LOCAL);
    if (library)
        *(void **)&cxa_demangle = dlsym(library, "__cxa_demangle");
}

static char *demangle_cxx(const char *symbol)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (strncmp(symbol, "_Z", 2) != 0)
        return NULL;
    pthread_once(&once, load_demangler);
    int status;
    return cxa_demangle ? cxa_demangle(symbol, NULL, NULL, &status) : NULL;
}

/* gfortran writes __module_MOD_name, and Intel's compilers module_mp_name_. */
static char *demangle_fortran(const char *symbol)
{
    const char *gnu = strstr(symbol, "_MOD_"), *intel = strstr(symbol, "_mp_");
    const char *end = strchr(symbol, '\0');
    if (gnu && gnu > symbol + 2 && strncmp(symbol, "__", 2) == 0)
        return text_format("%.*s::%s", (int)(gnu - symbol - 2), symbol + 2, gnu + 5);
    if (intel && symbol[0] != '_' && end > intel + 5 && end[-1] == '_')
        return text_format("%.*s::%.*s", (int)(intel - symbol), symbol, (int)(end - intel - 5),
                           intel + 4);
    return NULL;
}

char *demangle(const char *symbol)
{
    static const char *const suffixes[] = {".cold",     ".part.",      ".isra.", ".constprop.",
                                           ".lto_priv", ".localalias", ".llvm.", "@"};
    char *bare = strdup(symbol);
    if (!bare)
        return NULL;
    for (size_t i = 0; i < ARRAY_LENGTH(suffixes); i++) {
        char *suffix = strstr(bare, suffixes[i]);
        if (suffix && suffix != bare)
            *suffix = '\0';
    }
    char *name = demangle_cxx(bare);
    if (!name)
        name = demangle_fortran(bare);
    if (!name)
        return bare;
    free(bare);
    return name;
}

bool demangle_is_fragment(const char *symbol)
{
    return strstr(symbol, ".cold") || strstr(symbol, ".part.");
}
