/* Has no OpenMP of its own. Loads each plug-in as its prefix says, and calls them all twice. */
#include <dlfcn.h>
#include <stdio.h>

extern void GOMP_parallel(void) __attribute__((weak));
extern void GOMP_barrier(void) __attribute__((weak));
extern void omp_set_lock(void) __attribute__((weak));
extern void __kmpc_fork_call(void) __attribute__((weak));

int main(int argc, char **argv)
{
    int (*functions[argc])(void);
    if (GOMP_parallel || GOMP_barrier || omp_set_lock || __kmpc_fork_call ||
        dlsym(RTLD_DEFAULT, "GOMP_parallel") || dlsym(RTLD_DEFAULT, "omp_set_lock"))
        puts("OpenMP is visible");
    for (int i = 1; i < argc; i++) {
        int mode = *argv[i] == 'G'   ? RTLD_NOW | RTLD_GLOBAL
                   : *argv[i] == 'D' ? RTLD_LAZY | RTLD_DEEPBIND
                   : *argv[i] == 'L' ? RTLD_LAZY
                                     : RTLD_NOW;
        void *library = dlopen(argv[i] + 1, mode);
        if (!library)
            return puts(dlerror());
        functions[i] = (int (*)(void))dlsym(library, "sum_of_numbers");
    }
    for (int round = 0; round < 2; round++)
        for (int i = 1; i < argc; i++)
            printf("%d ", functions[i]());
    puts("done");
    return 0;
}
