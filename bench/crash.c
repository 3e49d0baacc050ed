#include "bench/crash.h"

#include "base/array.h"

#include <errno.h>
#include <pthread.h>
#include <setjmp.h>

enum { HANDLER_STACK_BYTES = 256 << 10 };

#define BAD_ACCESS                                                                                 \
    "a bad memory access. Check its addresses against STREAMS, TYPE and LOOP, the alignment of "   \
    "its vectors, and that it leaves the registers of its streams alone"

static const struct {
    int signal;
    const char *cause;
} FAULTS[] = {{SIGSEGV, BAD_ACCESS},
              {SIGBUS, BAD_ACCESS},
              {SIGILL, "an instruction that this CPU does not have"},
              {SIGFPE, "an arithmetic fault, such as an integer division by 0"},
              {SIGTRAP, "a breakpoint"}};

static struct sigaction former_actions[ARRAY_LENGTH(FAULTS)];

/* Set while this thread is in a kernel. */
static __thread sigjmp_buf *volatile way_out;
static __thread const char *volatile cause;

static void catch_fault(int signal)
{
    size_t fault = 0;
    while (FAULTS[fault].signal != signal)
        fault++;
    cause = FAULTS[fault].cause;
    if (way_out)
        siglongjmp(*way_out, 1);
    sigaction(signal, &former_actions[fault], NULL);
    raise(signal);
}

static void install_handlers(void)
{
    /* With SA_NODEFER the mask stays as it is, so the timed part needs no system call to save it.
     */
    const struct sigaction action = {.sa_handler = catch_fault,
                                     .sa_flags = SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < ARRAY_LENGTH(FAULTS); i++)
        sigaction(FAULTS[i].signal, &action, &former_actions[i]);
}

int crash_net_open(struct crash_net *net, struct error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handlers);
    stack_t stack = {.ss_sp = malloc(HANDLER_STACK_BYTES), .ss_size = HANDLER_STACK_BYTES};
    if (!stack.ss_sp || sigaltstack(&stack, &net->former_stack) < 0) {
        free(stack.ss_sp);
        return error_system(err, errno, "cannot give a thread a stack for signals");
    }
    net->stack = stack.ss_sp;
    return 0;
}

int crash_net_run(const struct kernel *kernel, void *const streams[], size_t bytes, uint64_t passes,
                  struct kernel_registers *registers, struct error *err)
{
    sigjmp_buf here;
    if (sigsetjmp(here, 0)) {
        way_out = NULL;
        return error_set(err, "kernel %.100s crashed on %s", kernel->name, cause);
    }
    way_out = &here;
    kernel->run(streams, bytes, passes, registers);
    way_out = NULL;
    return 0;
}

void crash_net_close(struct crash_net *net)
{
    if (net->stack)
        sigaltstack(&net->former_stack, NULL);
    free(net->stack);
    net->stack = NULL;
}
