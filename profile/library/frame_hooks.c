/*
 * The hooks that GCC adds after inlining, on x86-64. They are called before a function's first
 * instruction and before its last, with its registers live. The usual cases of tree.h and timers.h
 * are here in assembly: a compiler's version saves 16 registers for each call, and not 6. All other
 * cases go to frames.h.
 */
#ifdef __x86_64__
#include "profile/library/frames.h"
#include "profile/library/life.h"
#include "profile/library/registers.h"
#include "runtime/profiler/deferral.h"
#include "runtime/profiler/timers.h"
#include "trace/record/stream.h"

/* The wrappers choose the entry hook's name, since the C library has a __fentry__ of its own. */
EXPORTED void Tau_hook_entry(void);
EXPORTED void Tau_hook_return(void);

/* This name tells the wrapper that links a function that -optHeaderInst was given for it. */
EXPORTED void Tau_hook_entry_with_headers(void) __attribute__((alias("Tau_hook_entry")));

/* GCC's name. The wrappers give each program its own, which needs no lazy binding. */
EXPORTED void __return__(void) __attribute__((alias("Tau_hook_return")));

/* Until then the hooks do nothing: an IFUNC resolver runs before the C library is ready. */
__attribute__((used)) static bool is_measuring;
__attribute__((used)) static const uint64_t hash_factor = TREE_HASH_FACTOR;

__attribute__((constructor(201))) static void start_hooks(void)
{
    registers_start();
    is_measuring = deferral_is_pending() || life_start();
}

#define HOOK                                                                                       \
    __attribute__((naked, aligned(64), no_profile_instrument_function,                             \
                   no_sanitize("address", "thread")))

/* NOLINTBEGIN(readability-function-size): each line is one instruction. */
/* clang-format off */
#define SAVE(name) "push %%" #name "; .cfi_adjust_cfa_offset 8\n"
#define RESTORE(name) "pop %%" #name "; .cfi_adjust_cfa_offset -8\n"
#define RETURN(restoring) ".cfi_remember_state\n" restoring "ret; .cfi_restore_state\n"

/* `depth` counts the bytes of the saved registers and of the hook's return address. */
#define CALL(function, depth)                                                                      \
    "    cmpb $0, is_measuring(%%rip)\n"                                                           \
    "    je 1f\n"                                                                                  \
    "    lea " #function "(%%rip), %%rax\n"                                                        \
    "    lea " #depth "(%%rsp), %%rdx\n"                                                           \
    "    call registers_call\n"                                                                    \
    "1:\n"

#define FIELD(type, name) [name] "i"(offsetof(struct type, name))
#define SHARED_FIELDS                                                                              \
    FIELD(thread, top), FIELD(node, parent), FIELD(node, totals), FIELD(node, cookie),             \
    FIELD(thread, observer), [plain_or_watched] "i"(offsetof(struct node, plain)),                 \
    [start] "i"(offsetof(struct live_node, words[1]))

_Static_assert(offsetof(struct node, watched) == offsetof(struct node, plain) + 1,
               "one comparison reads both");

/*
 * Tells the observer that the node in rdx was entered or left, at the ticks in rax. It keeps all
 * other registers. The tracer's usual case is here, since saving the vectors would cost more.
 */
HOOK __attribute__((used)) static void tell_observer(void)
{
    __asm__(
        SAVE(rcx) SAVE(rsi) SAVE(rdi)
        "    mov corescope_thread@gottpoff(%%rip), %%rcx\n"
        "    mov %%fs:(%%rcx), %%rcx\n"
        "    lea tracer_observe(%%rip), %%rsi\n"
        "    cmp %%rsi, %c[observer](%%rcx)\n"
        "    jne .Lobserve_with_care\n"
        "    cmpl $1, %c[depth](%%rdx)\n"
        "    jbe .Lobserve_with_care\n"
        "    mov %c[totals](%%rdx), %%rsi\n"
        "    cmpq $0, %c[calls](%%rsi)\n"
        "    je .Lobserve_with_care\n"
        /* stream_try_event(), with the heading in rdi and the file in rcx */
        "    mov %c[region](%%rsi), %%edi\n"
        "    shl %[kind_bits], %%edi\n"
        "    cmp %%rdx, %c[top](%%rcx)\n"
        "    mov %[entered], %%ecx\n"
        "    mov %[left], %%esi\n"
        "    cmovne %%esi, %%ecx\n"
        "    or %%ecx, %%edi\n"
        "    mov own_stream@gottpoff(%%rip), %%rcx\n"
        "    mov %%rax, %%rsi\n"
        "    sub %%fs:%c[ticks](%%rcx), %%rsi\n"
        "    rol $32, %%rsi\n"
        "    test %%esi, %%esi\n"
        "    jnz .Lobserve_with_care\n"
        "    or %%rsi, %%rdi\n"
        "    mov %%fs:%c[file](%%rcx), %%rsi\n"
        "    test %%rsi, %%rsi\n"
        "    jz .Lobserve_with_care\n"
        "    mov %c[word_count](%%rsi), %%esi\n"
        "    and %[last_word], %%esi\n"
        "    cmp %[last_word], %%esi\n"
        "    je .Lobserve_with_care\n"
        "    mov %%rax, %%fs:%c[ticks](%%rcx)\n"
        "    mov %%fs:%c[file](%%rcx), %%rcx\n"
        "    mov %%rdi, %c[block](%%rcx, %%rsi, 8)\n"
        "    incq %c[word_count](%%rcx)\n"
        RETURN(RESTORE(rdi) RESTORE(rsi) RESTORE(rcx))
        ".Lobserve_with_care:\n"
        "    lea frames_observe(%%rip), %%rax\n"
        "    call registers_call\n"
        RETURN(RESTORE(rdi) RESTORE(rsi) RESTORE(rcx))
        :
        : SHARED_FIELDS, FIELD(node, depth), FIELD(live_node, calls), FIELD(live_node, region),
          FIELD(stream, file), FIELD(stream, ticks), FIELD(raw_stream, word_count),
          FIELD(raw_stream, block), [kind_bits] "i"(RAW_KIND_BITS), [entered] "i"(RAW_ENTER),
          [left] "i"(RAW_LEAVE), [last_word] "i"(RAW_BLOCK_WORDS - 1));
}

/* GCC leaves r10 and r11 to this hook. The key is at 16(%rsp), and the frame is 24(%rsp). */
HOOK void Tau_hook_entry(void)
{
    __asm__(
        SAVE(rax) SAVE(rdx)
        /* thread_try_hold(), with the thread in r11 */
        "    mov corescope_thread@gottpoff(%%rip), %%rax\n"
        "    mov %%fs:(%%rax), %%r11\n"
        "    test %%r11, %%r11\n"
        "    jz .Lenter_with_care\n"
        "    cmpb $0, -1(%%r11)\n"
        "    je .Lenter_with_care\n"
        "    movb $0, -1(%%r11)\n"
        "    movzbl %c[stale](%%r11), %%eax\n"
        "    or attention_wanted(%%rip), %%eax\n"
        "    jnz .Lenter_after_release\n"
        /* The innermost node, in rdx, must be of a caller. */
        "    mov %c[top](%%r11), %%rdx\n"
        "    lea 24(%%rsp), %%rax\n"
        "    cmp %%rax, %c[cookie](%%rdx)\n"
        "    jbe .Lenter_under_no_caller\n"
        /* tree_find(), with the node in r10 and its region in rax */
        ".Lenter_search:\n"
        "    imul %[parent_factor], %%rdx, %%rax\n"
        "    add 16(%%rsp), %%rax\n"
        "    imul hash_factor(%%rip), %%rax\n"
        "    shr %[hash_shift], %%rax\n"
        ".Lenter_probe:\n"
        "    and %c[slot_mask](%%r11), %%rax\n"
        "    mov %c[slots](%%r11), %%r10\n"
        "    mov (%%r10, %%rax, 8), %%r10\n"
        "    test %%r10, %%r10\n"
        "    jz .Lenter_after_release\n"
        "    cmp %%rdx, %c[parent](%%r10)\n"
        "    jne .Lenter_next_slot\n"
        "    mov %c[region](%%r10), %%rdx\n"
        "    mov %c[key](%%rdx), %%rdx\n"
        "    cmp %%rdx, 16(%%rsp)\n"
        "    jne .Lenter_next_slot\n"
        "    mov %c[region](%%r10), %%rax\n"
        "    cmpl %[timed], %c[mode](%%rax)\n"
        "    jne .Lenter_untimed\n"
        /* tree_enter() */
        "    cmpw %[pop_r10], (%%rdx)\n"
        "    je .Lenter_after_release\n"
        "    mov %c[totals](%%r10), %%rdx\n"
        "    cmpq $0, %c[start](%%rdx)\n"
        "    jne .Lenter_after_release\n"
        "    cmpw $0, %c[plain_or_watched](%%r10)\n"
        "    je .Lenter_after_release\n"
        "    lea 24(%%rsp), %%rax\n"
        "    mov %%rax, %c[cookie](%%r10)\n"
        "    mov %%r10, %c[top](%%r11)\n"
        "    mov %%rdx, %%r10\n"
        "    rdtsc\n"
        "    shl $32, %%rdx\n"
        "    or %%rdx, %%rax\n"
        "    mov %%rax, %c[start](%%r10)\n"
        "    cmpq $0, %c[observer](%%r11)\n"
        "    jne .Lenter_watched\n"
        ".Lenter_done:\n"
        "    movb $1, -1(%%r11)\n"
        RETURN(RESTORE(rdx) RESTORE(rax))
        ".Lenter_watched:\n"
        "    mov %c[top](%%r11), %%rdx\n"
        "    call tell_observer\n"
        "    jmp .Lenter_done\n"

        /* timers_skip() */
        ".Lenter_untimed:\n"
        "    cmpb $0, %c[recursive](%%r10)\n"
        "    jne .Lenter_after_release\n"
        "    cmpl %[throttled], %c[mode](%%rax)\n"
        "    jne 1f\n"
        "    mov %c[totals](%%r10), %%rax\n"
        "    incq %c[untimed_calls](%%rax)\n"
        "1:  movb $1, -1(%%r11)\n"
        RETURN(RESTORE(rdx) RESTORE(rax))

        ".Lenter_next_slot:\n"
        "    mov %c[top](%%r11), %%rdx\n"
        "    inc %%rax\n"
        "    jmp .Lenter_probe\n"
        ".Lenter_under_no_caller:\n"
        "    cmpq $0, %c[cookie](%%rdx)\n"
        "    je .Lenter_search\n"
        ".Lenter_after_release:\n"
        "    movb $1, -1(%%r11)\n"
        ".Lenter_with_care:\n"
        CALL(frames_enter, 24)
        RETURN(RESTORE(rdx) RESTORE(rax))
        :
        : SHARED_FIELDS, FIELD(thread, stale), FIELD(thread, slots), FIELD(thread, slot_mask),
          FIELD(node, region), FIELD(node, recursive), FIELD(region, key), FIELD(region, mode),
          FIELD(live_node, untimed_calls), [timed] "i"(TIMER_TIMED),
          [throttled] "i"(TIMER_THROTTLED), [pop_r10] "i"(FRAMES_POP_R10),
          [parent_factor] "i"(TREE_PARENT_FACTOR), [hash_shift] "i"(TREE_HASH_SHIFT));
}

/* A tail call may follow, so this keeps every register. */
HOOK void Tau_hook_return(void)
{
    __asm__(
        SAVE(rax) SAVE(rdx) SAVE(rcx)
        /* The thread is in rcx, the innermost node in rdx and the frame in rax. */
        "    mov corescope_thread@gottpoff(%%rip), %%rax\n"
        "    mov %%fs:(%%rax), %%rcx\n"
        "    test %%rcx, %%rcx\n"
        "    jz .Lleave_with_care\n"
        "    mov %c[top](%%rcx), %%rdx\n"
        "    lea 32(%%rsp), %%rax\n"
        "    cmp %%rax, %c[cookie](%%rdx)\n"
        "    jne .Lleave_other\n"
        /* thread_try_hold(). A signal handler may have left a timer open just now. */
        "    cmpb $0, -1(%%rcx)\n"
        "    je .Lleave_with_care\n"
        "    movb $0, -1(%%rcx)\n"
        "    cmp %%rdx, %c[top](%%rcx)\n"
        "    jne .Lleave_after_release\n"
        /* tree_leave(), with the node in rsi */
        "    cmpw $0, %c[plain_or_watched](%%rdx)\n"
        "    je .Lleave_after_release\n"
        "    cmpl $0, %c[repeats](%%rdx)\n"
        "    jne .Lleave_after_release\n"
        SAVE(rsi)
        "    mov %%rdx, %%rsi\n"
        "    rdtsc\n"
        "    shl $32, %%rdx\n"
        "    or %%rdx, %%rax\n"
        "    mov %c[last_stop](%%rcx), %%rdx\n"
        "    mov %%rax, (%%rdx)\n"
        "    mov %c[totals](%%rsi), %%rdx\n"
        "    sub %c[start](%%rdx), %%rax\n"
        "    add %%rax, %c[ticks](%%rdx)\n"
        "    movq $0, %c[start](%%rdx)\n"
        "    mov %c[calls](%%rdx), %%rax\n"
        "    inc %%rax\n"
        "    mov %%rax, %c[calls](%%rdx)\n"
        "    mov %c[parent](%%rsi), %%rdx\n"
        "    mov %%rdx, %c[top](%%rcx)\n"
        "    cmpq $0, %c[observer](%%rcx)\n"
        "    jne .Lleave_watched\n"
        /* The rest of timers_stop_innermost(), with the calls in rax */
        ".Lleave_check_calls:\n"
        "    test %[review_mask], %%eax\n"
        "    jz .Lleave_review\n"
        "    cmp profiler_settings + %c[throttled_call](%%rip), %%rax\n"
        "    je .Lleave_review\n"
        ".Lleave_done:\n"
        "    movb $1, -1(%%rcx)\n"
        RETURN(RESTORE(rsi) RESTORE(rcx) RESTORE(rdx) RESTORE(rax))
        ".Lleave_watched:\n"
        "    mov %c[last_stop](%%rcx), %%rax\n"
        "    mov (%%rax), %%rax\n"
        "    mov %%rsi, %%rdx\n"
        "    call tell_observer\n"
        "    mov %c[totals](%%rsi), %%rax\n"
        "    mov %c[calls](%%rax), %%rax\n"
        "    jmp .Lleave_check_calls\n"
        ".Lleave_review:\n"
        "    lea frames_review(%%rip), %%rax\n"
        "    mov %%rsi, %%rdx\n"
        "    call registers_call\n"
        "    jmp .Lleave_done\n"
        "    .cfi_adjust_cfa_offset -8\n"

        /* The call was not timed if the innermost function, if there is any, is a caller. */
        ".Lleave_other:\n"
        "    jb .Lleave_under_no_caller\n"
        ".Lleave_untimed:\n"
        "    cmpq $0, %c[parked](%%rcx)\n"
        "    jne .Lleave_with_care\n"
        RETURN(RESTORE(rcx) RESTORE(rdx) RESTORE(rax))
        ".Lleave_under_no_caller:\n"
        "    cmpq $0, %c[cookie](%%rdx)\n"
        "    jne .Lleave_with_care\n"
        "    mov %c[parent](%%rdx), %%rdx\n"
        "    test %%rdx, %%rdx\n"
        "    jz .Lleave_untimed\n"
        "    cmp %%rax, %c[cookie](%%rdx)\n"
        "    ja .Lleave_untimed\n"
        "    jmp .Lleave_under_no_caller\n"

        ".Lleave_after_release:\n"
        "    movb $1, -1(%%rcx)\n"
        ".Lleave_with_care:\n"
        CALL(frames_leave, 32)
        RETURN(RESTORE(rcx) RESTORE(rdx) RESTORE(rax))
        :
        : SHARED_FIELDS, FIELD(thread, parked), FIELD(thread, last_stop), FIELD(node, repeats),
          FIELD(live_node, calls), FIELD(profiler_settings, throttled_call),
          [ticks] "i"(offsetof(struct live_node, words[READING_TICKS])),
          [review_mask] "i"(TIMERS_REVIEW_PERIOD - 1));
}

HOOK void frames_empty(void)
{
    __asm__(
        "    call *Tau_hook_entry@GOTPCREL(%rip)\n"
        "    .globl frames_empty_key; .hidden frames_empty_key; frames_empty_key:\n"
        "    call *Tau_hook_return@GOTPCREL(%rip)\n"
        "    ret\n");
}
/* clang-format on */
/* NOLINTEND(readability-function-size) */
#endif
