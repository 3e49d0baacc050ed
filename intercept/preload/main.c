/* The timer around main() of a program under tau_exec. */
#include "pin/preload/interpose.h"
#include "result/tau/name.h"
#include "runtime/profiler/profiler.h"

typedef int main_function(int, char **, char **);

static main_function *programs_main;

static int timed_main(int argc, char **argv, char **environment)
{
    struct region *timer = profiler_timer(TAU_PRELOAD_MAIN, GROUP_DEFAULT, "TAU_DEFAULT");
    profiler_enter(timer);
    int status = programs_main(argc, argv, environment);
    profiler_leave(timer);
    return status;
}

INTERPOSED int __libc_start_main(main_function *routine, int argc, char **argv, void *initialise,
                                 void *finish, void *finish_loader, void *stack_end);

int __libc_start_main(main_function *routine, int argc, char **argv, void *initialise, void *finish,
                      void *finish_loader, void *stack_end)
{
    programs_main = routine;
    return NEXT(__libc_start_main)(timed_main, argc, argv, initialise, finish, finish_loader,
                                   stack_end);
}
