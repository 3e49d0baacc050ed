/* What is done before the program jumps. */
#include "runtime/core/private.h"

static corescope_jump_handler *_Atomic jump_handler;
static __thread unsigned long jumps __attribute__((tls_model("initial-exec")));

void corescope_on_jump(corescope_jump_handler *handler)
{
    jump_handler = handler;
}

unsigned long corescope_jumps(void)
{
    return jumps;
}

void corescope_before_jump(uintptr_t stack_pointer)
{
    jumps++;
    if (jump_handler)
        jump_handler(stack_pointer);
    else
        corescope_abandon_call();
}
