#include "symbols/demangle.h"

#include "base/array.h"
#include "base/text.h"

#include <ctype.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_LIBIBERTY
/* Its header has our own header's name, and lies in a different folder on each distribution. */
char *rust_demangle(const char *symbol, int options);
#endif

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

/* Rust's older symbols pass for C++, so this comes first. */
static char *demangle_rust(const char *symbol)
{
#ifdef HAVE_LIBIBERTY
    if (strncmp(symbol, "_R", 2) == 0 || (strncmp(symbol, "_ZN", 3) == 0 && strstr(symbol, "17h")))
        return rust_demangle(symbol, 0);
#endif
    (void)symbol;
    return NULL;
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

/* Two dots in an older Rust symbol stand for "::", so "..cold" is a module's name. */
static char *find_suffix(const char *symbol, const char *suffix)
{
    char *found = strstr(symbol, suffix);
    while (found && found > symbol && found[-1] == '.')
        found = strstr(found + 1, suffix);
    return found;
}

char *demangle(const char *symbol)
{
    static const char *const suffixes[] = {".cold",     ".part.",      ".isra.", ".constprop.",
                                           ".lto_priv", ".localalias", ".llvm.", "@"};
    char *bare = strdup(symbol);
    if (!bare)
        return NULL;
    for (size_t i = 0; i < ARRAY_LENGTH(suffixes); i++) {
        char *suffix = find_suffix(bare, suffixes[i]);
        if (suffix && suffix != bare)
            *suffix = '\0';
    }
    char *name = demangle_rust(bare);
    if (!name)
        name = demangle_cxx(bare);
    if (!name)
        name = demangle_fortran(bare);
    if (!name)
        return bare;
    free(bare);
    return name;
}

char *demangle_go(const char *symbol)
{
    char *name = strdup(symbol), *end = name;
    for (const char *at = symbol; name && *at; at++) {
        *end++ = *at;
        if (*at != '%' || !isxdigit((unsigned char)at[1]) || !isxdigit((unsigned char)at[2]))
            continue;
        long code = strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
        if (code >= ' ') {
            end[-1] = (char)code;
            at += 2;
        }
    }
    if (name)
        *end = '\0';
    return name;
}

/* The length of "operator<<" or the like at `at`, whose brackets do not pair; or 0. */
static size_t operator_length(const char *name, const char *at)
{
    size_t length = strlen("operator");
    if (strncmp(at, "operator", length) != 0 || isalnum((unsigned char)at[length]) ||
        at[length] == '_' || (at > name && (isalnum((unsigned char)at[-1]) || at[-1] == '_')))
        return 0;
    if (at[length] == '(' && at[length + 1] == ')')
        return length + 2;
    if (at[length] == ' ')
        return length + strcspn(at + length, "<(");
    /* In "operator==<int>" the bracket is the template's. "operator< <int>" has a space. */
    return length + strspn(at + length, at[length] == '<' ? "<=>" : "+-*/%^&|~!=>,[]");
}

/* An anonymous namespace leaves no word before its colons. */
static bool takes_colon(const char *name, const char *end)
{
    return end > name && (end[-1] != ':' || end - name < 2 || end[-2] != ':');
}

void demangle_shorten(char *name)
{
    /* Only C++ has parameters at the end, and perhaps qualifiers after them. */
    const char *rest = strrchr(name, ')');
    if (!rest || rest[1 + strspn(rest + 1, " &constvlaie")] || name[0] == '<')
        return;
    SCOPED_FREE char *whole = strdup(name);
    char *end = name;
    bool is_named = false; /* its parameters have begun, so a space ends no return type */
    int depth = 0;
    for (const char *at = whole; whole && *at; at++) {
        size_t length = operator_length(whole, at);
        if (length) {
            end = depth ? end : mempcpy(end, at, length);
            is_named |= !depth;
            at += length - 1;
        } else if (*at == '<' || *at == '(') {
            is_named |= !depth++ && *at == '(' && at > whole && at[-1] != ' ' && at[-1] != ':';
        } else if (*at == ')' || (*at == '>' && at > whole && at[-1] != '-')) {
            depth--;
        } else if (!depth && *at == ' ') {
            if (is_named)
                at += strspn(at + 1, "&constvlaie");
            else
                end = name;
        } else if (!depth && (*at != ':' || takes_colon(name, end))) {
            *end++ = *at;
        }
    }
    if (whole && (depth || end == name))
        end = mempcpy(name, whole, strlen(whole));
    if (whole)
        *end = '\0';
}

bool demangle_is_fragment(const char *symbol)
{
    return find_suffix(symbol, ".cold") || find_suffix(symbol, ".part.");
}
