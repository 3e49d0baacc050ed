/*
 * The hooks that GCC adds after inlining, on x86-64. They are called before a function's first
 * instruction and before its last, with no arguments and with its registers live. A function is
 * known by the address that the entry hook returns to. A call of it is known by its frame: the
 * place of its return address on the stack, which is its node's cookie.
 *
 * The usual cases use a few integer registers and call nothing. All others go through
 * registers_call().
 */
#ifdef __x86_64__
#if defined(__OPTIMIZE__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__) &&              \
    !defined(__SANITIZE_THREAD__)
/* So that the headers' functions can be inlined into the hooks. */
#pragma GCC target("general-regs-only")
#define HAS_QUICK_WAYS true
#else
#define HAS_QUICK_WAYS false
#endif

#include "profile/library/life.h"
#include "profile/library/registers.h"
#include "runtime/profiler/timers.h"
#include "runtime/profiler/unwind.h"

#include <signal.h>

#define HOOK                                                                                       \
    EXPORTED KEEPS_REGISTERS __attribute__((flatten, no_sanitize("address", "thread", "undefined")))

/* The wrappers choose the entry hook's name, since the C library has a __fentry__ of its own. */
HOOK void Tau_hook_entry(void);
HOOK void Tau_hook_return(void);

/* This name tells the wrapper that links a function that -optHeaderInst was given for it. */
HOOK void Tau_hook_entry_with_headers(void) __attribute__((alias("Tau_hook_entry")));

/* GCC's name. The wrappers give each program its own, which needs no lazy binding. */
HOOK void __return__(void) __attribute__((alias("Tau_hook_return")));

/* Until then the hooks do nothing: an IFUNC resolver runs before the C library is ready. */
static bool is_measuring;

__attribute__((constructor(201))) static void start_hooks(void)
{
    registers_start();
    is_measuring = life_start();
}

/* A nested function pushes r10 before it calls the entry hook, and pops it afterwards. */
static inline uintptr_t frame_at_entry(uintptr_t key, uintptr_t stack_pointer)
{
    typedef uint16_t two_bytes __attribute__((aligned(1), may_alias));
    enum { POP_R10 = 0x5a41 };
    return LIKELY(*(const two_bytes *)key != POP_R10) ? stack_pointer
                                                      : stack_pointer + sizeof(void *);
}

/*
 * Whether the node is of a function that an exception has left, seen from a frame that is live. A
 * thread's own data lie above its stack, so a frame beyond those is on another stack.
 */
static inline bool seems_left(const struct node *node, uintptr_t frame)
{
    uintptr_t own_data = (uintptr_t)&corescope_thread;
    return !LIKELY(node->cookie - 1 >= frame) && node->region->kind == LIVE_CODE &&
           (node->cookie < own_data) == (frame < own_data);
}

static bool is_on_signal_stack(void)
{
    stack_t stack;
    return sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_ONSTACK;
}

static void end_left_functions(struct thread *thread, uintptr_t frame)
{
    if (seems_left(thread->top, frame) && !is_on_signal_stack())
        while (seems_left(thread->top, frame))
            corescope_leave(thread, thread->top->region->key);
}

static void enter_with_care(uintptr_t key, uintptr_t stack_pointer)
{
    uintptr_t frame = frame_at_entry(key, stack_pointer);
    struct thread *thread = thread_hold(true);
    if (!thread)
        return;
    end_left_functions(thread, frame);
    struct node *node = tree_find(thread, key);
    struct node *stand_in = node ? NULL : timers_stand_in(thread, key);
    if (stand_in)
        tree_count_call(stand_in);
    else if (node || (node = timers_add_function(thread, (const void *)key)))
        timers_start(thread, node, frame);
    thread_release(thread);
}

static inline bool enter_quickly(uintptr_t key, uintptr_t stack_pointer)
{
    struct thread *thread = corescope_thread;
    if (!thread_try_hold(thread, true))
        return false;
    struct node *node = seems_left(thread->top, stack_pointer) ? NULL : tree_find(thread, key);
    bool is_done = LIKELY(node) && timers_skip(node);
    if (!is_done && LIKELY(node && timers_start_is_plain(node))) {
        tree_enter_by_ticks(thread, node, frame_at_entry(key, stack_pointer));
        is_done = true;
    }
    thread_release(thread);
    return is_done;
}

void Tau_hook_entry(void)
{
    uintptr_t key = (uintptr_t)__builtin_return_address(0);
    uintptr_t stack_pointer = (uintptr_t)__builtin_dwarf_cfa();
    if (!LIKELY(HAS_QUICK_WAYS && enter_quickly(key, stack_pointer)) && is_measuring)
        registers_call(key, stack_pointer, enter_with_care);
}

/* The open node of the call with this frame; NULL if the call is not timed. */
static inline const struct node *find_frame(const struct thread *thread, uintptr_t frame)
{
    const struct node *node = thread->top;
    while (node && node->cookie < frame)
        node = node->parent;
    if (node && node->cookie == frame)
        return node;
    for (node = thread->parked; node && node->cookie != frame;)
        node = node->next;
    return node;
}

static void leave_with_care(uintptr_t frame, uintptr_t unused)
{
    (void)unused;
    struct thread *thread = thread_hold(false);
    if (!thread)
        return;
    const struct node *node = find_frame(thread, frame);
    if (node == thread->top)
        timers_stop_innermost(thread);
    else if (node)
        unwind_return_from(thread, node);
    else
        end_left_functions(thread, frame);
    thread_release(thread);
}

static inline bool leave_quickly(uintptr_t frame)
{
    struct thread *thread = corescope_thread;
    if (!LIKELY(thread))
        return false;
    struct node *top = thread->top;
    if (top->cookie != frame)
        return LIKELY(top->cookie > frame && !thread->parked) ||
               !(find_frame(thread, frame) || seems_left(top, frame));
    if (!LIKELY(timers_stop_is_plain(top) && thread_try_hold(thread, false)))
        return false;
    bool is_innermost = thread->top == top; /* unless a signal handler has left a timer open */
    if (LIKELY(is_innermost))
        tree_leave_by_ticks(thread, top);
    thread_release(thread);
    return is_innermost;
}

void Tau_hook_return(void)
{
    uintptr_t frame = (uintptr_t)__builtin_dwarf_cfa();
    if (!LIKELY(HAS_QUICK_WAYS && leave_quickly(frame)) && is_measuring)
        registers_call(frame, 0, leave_with_care);
}
#endif
