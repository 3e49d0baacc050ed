#include "bench/user/source.h"

#include "base/array.h"
#include "base/output.h"
#include "bench/kernels/features.h"

#include <string.h>

/*
 * The user's code may change every register but the stack and frame pointers. So the function keeps
 * its arguments in these slots of its frame, and reloads the registers for each pass.
 */
enum { LENGTH_SLOT = 0, PASSES_SLOT = 8, STREAM_SLOTS = 16, REGISTER_STREAMS = 5 };

static int stream_slot(int stream)
{
    return STREAM_SLOTS + 8 * stream;
}

/* A multiple of 16. */
static int frame_size(const struct kernel *kernel)
{
    return stream_slot(kernel->streams + kernel->streams % 2);
}

static int element_shift(const struct kernel *kernel)
{
    return __builtin_ctz(kernel->element_size);
}

#if defined(__aarch64__)

#define SLOT "[x29, %d]"

static void write_names(const struct kernel *kernel, FILE *out)
{
    for (int i = 1; i <= 1 + REGISTER_STREAMS; i++)
        fprintf(out, "#define ARG%d x%d\n", i, i - 1);
    for (int i = 1; i <= 22; i++)
        fprintf(out, "#define GPR%d x%d\n", i, i);
    for (int i = 1; i <= 16; i++)
        fprintf(out, "#define FPR%d d%d\n", i, i - 1);
    fputs("#define SPTR sp\n#define BPTR x29\n", out);
    if (kernel->features & FEATURE_SVE)
        fputs(".arch armv8.2-a+sve\n", out);
}

/* The registers that a function must preserve. */
static const char *const KEPT_PAIRS[] = {"x29, x30", "x19, x20", "x21, x22", "x23, x24",
                                         "x25, x26", "x27, x28", "d8, d9",   "d10, d11",
                                         "d12, d13", "d14, d15"};

static void write_entry(const struct kernel *kernel, FILE *out)
{
    for (size_t i = 0; i < ARRAY_LENGTH(KEPT_PAIRS); i++)
        fprintf(out, "stp %s, [sp, -16]!\n", KEPT_PAIRS[i]);
    fprintf(out, "sub sp, sp, %d\nmov x29, sp\n", frame_size(kernel));
    fprintf(out, "lsr x1, x1, %d\nstr x1, " SLOT "\nstr x2, " SLOT "\n", element_shift(kernel),
            LENGTH_SLOT, PASSES_SLOT);
    for (int i = 0; i < kernel->streams; i++)
        fprintf(out, "ldr x1, [x0, %d]\nstr x1, " SLOT "\n", 8 * i, stream_slot(i));
}

static char lane_suffix(const struct kernel *kernel)
{
    return kernel->element_size == sizeof(double) ? 'd' : 's';
}

static void write_rewind(const struct kernel *kernel, FILE *out)
{
    fputs("mov x6, 0\n", out);
    if (kernel->features & FEATURE_SVE)
        fprintf(out, "whilelo p0.%c, x6, x0\n", lane_suffix(kernel));
}

static void write_pass_start(const struct kernel *kernel, FILE *out)
{
    fprintf(out, "ldr x0, " SLOT "\n", LENGTH_SLOT);
    for (int i = 0; i < kernel->streams && i < REGISTER_STREAMS; i++)
        fprintf(out, "ldr STR%d, " SLOT "\n", i, stream_slot(i));
    if (kernel->features & FEATURE_SVE)
        fprintf(out, "mov x6, %d\nwhilelo p1.%c, xzr, x6\n", kernel->stride, lane_suffix(kernel));
}

static void write_trip_end(const struct kernel *kernel, FILE *out)
{
    fprintf(out, "add x6, x6, %d\n", kernel->stride);
    if (kernel->features & FEATURE_SVE)
        fprintf(out, "whilelo p0.%c, x6, x0\nb.mi .Lbench_trip\n", lane_suffix(kernel));
    else
        fputs("cmp x6, x0\nb.lt .Lbench_trip\n", out);
}

static void write_exit(const struct kernel *kernel, FILE *out)
{
    fprintf(out, "mov sp, x29\nldr x0, " SLOT "\nsubs x0, x0, 1\nstr x0, " SLOT "\n", PASSES_SLOT,
            PASSES_SLOT);
    fprintf(out, "b.ne .Lbench_pass\nadd sp, sp, %d\n", frame_size(kernel));
    for (size_t i = ARRAY_LENGTH(KEPT_PAIRS); i-- > 0;)
        fprintf(out, "ldp %s, [sp], 16\n", KEPT_PAIRS[i]);
}

#else

#define SLOT "[rbp+%d]"

static void write_names(const struct kernel *kernel, FILE *out)
{
    static const char *const arguments[] = {"rdi", "rsi", "rdx", "rcx", "r8", "r9"};
    static const char *const registers[] = {"rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8",
                                            "r9",  "r10", "r11", "r12", "r13", "r14", "r15"};
    for (size_t i = 0; i < ARRAY_LENGTH(arguments); i++)
        fprintf(out, "#define ARG%zu %s\n", i + 1, arguments[i]);
    for (size_t i = 0; i < ARRAY_LENGTH(registers); i++)
        fprintf(out, "#define GPR%zu %s\n", i + 1, registers[i]);
    for (int i = 1; i <= 16; i++)
        fprintf(out, "#define FPR%d xmm%d\n", i, i - 1);
    fputs("#define SPTR rsp\n#define BPTR rbp\n.intel_syntax noprefix\n", out);
    (void)kernel;
}

/* The registers that a function must preserve, and one more, which aligns the stack. */
static const char *const KEPT[] = {"rbp", "rbx", "r12", "r13", "r14", "r15", "rax"};

static void write_entry(const struct kernel *kernel, FILE *out)
{
    for (size_t i = 0; i < ARRAY_LENGTH(KEPT); i++)
        fprintf(out, "push %s\n", KEPT[i]);
    fprintf(out, "sub rsp, %d\nmov rbp, rsp\n", frame_size(kernel));
    fprintf(out, "shr rsi, %d\nmov " SLOT ", rsi\nmov " SLOT ", rdx\n", element_shift(kernel),
            LENGTH_SLOT, PASSES_SLOT);
    for (int i = 0; i < kernel->streams; i++)
        fprintf(out, "mov rax, [rdi+%d]\nmov " SLOT ", rax\n", 8 * i, stream_slot(i));
}

static void write_rewind(const struct kernel *kernel, FILE *out)
{
    fputs("xor eax, eax\n", out);
    (void)kernel;
}

static void write_pass_start(const struct kernel *kernel, FILE *out)
{
    fprintf(out, "mov rdi, " SLOT "\n", LENGTH_SLOT);
    for (int i = 0; i < kernel->streams && i < REGISTER_STREAMS; i++)
        fprintf(out, "mov STR%d, " SLOT "\n", i, stream_slot(i));
}

static void write_trip_end(const struct kernel *kernel, FILE *out)
{
    fprintf(out, "add rax, %d\ncmp rax, rdi\njl .Lbench_trip\n", kernel->stride);
}

static void write_exit(const struct kernel *kernel, FILE *out)
{
    fprintf(out, "mov rsp, rbp\ndec qword ptr " SLOT "\njnz .Lbench_pass\n", PASSES_SLOT);
    fprintf(out, "sfence\nadd rsp, %d\n", frame_size(kernel));
    for (size_t i = ARRAY_LENGTH(KEPT); i-- > 0;)
        fprintf(out, "pop %s\n", KEPT[i]);
}

#endif

/* Streams that the kernel does not have get no name, so that a use of one does not build. */
static void write_stream_names(const struct kernel *kernel, FILE *out)
{
    for (int i = 0; i < kernel->streams; i++) {
        if (i >= REGISTER_STREAMS)
            fprintf(out, "#define ARG%d " SLOT "\n", i + 2, stream_slot(i));
        fprintf(out, "#define STR%d ARG%d\n", i, i + 2);
    }
}

/* What the assembler says about the lines that follow then names this place. */
static void write_origin(size_t line, const char *path, FILE *out)
{
    fprintf(out, "#line %zu \"", line);
    for (; *path; path++)
        putc((unsigned char)*path < ' ' || strchr("\"\\", *path) ? '?' : *path, out);
    fputs("\"\n", out);
}

static void write_user_lines(const struct ptt *ptt, size_t from, size_t to, FILE *out)
{
    write_origin(from + 1, ptt->path, out);
    for (size_t i = from; i < to; i++)
        fprintf(out, "%s\n", ptt->lines.items[i]);
    fputc('\n', out); /* in case the last one ends in a backslash */
}

static void write_source(const struct ptt *ptt, FILE *out)
{
    const struct kernel *kernel = &ptt->kernel;
    write_names(kernel, out);
    write_stream_names(kernel, out);
    fputs(".section .note.GNU-stack, \"\", %progbits\n"
          ".data\n.p2align 6\n"
          "SCALAR:\n.rept 8\n.double 1.0\n.endr\n"
          "SSCALAR:\n.rept 16\n.float 1.0\n.endr\n"
          "ISCALAR:\n.rept 16\n.long 1\n.endr\n"
          ".text\n.p2align 6\n"
          ".globl " SOURCE_FUNCTION "\n.type " SOURCE_FUNCTION ", %function\n" SOURCE_FUNCTION
          ":\n",
          out);
    write_entry(kernel, out);
    fputs(".Lbench_pass:\n", out);
    write_pass_start(kernel, out);
    /* The code above the loop may both read the index and use its register. */
    write_rewind(kernel, out);
    write_user_lines(ptt, 0, ptt->loop_line, out);
    write_rewind(kernel, out);
    fputs(".p2align 5\n.Lbench_trip:\n", out);
    write_user_lines(ptt, ptt->loop_line, ptt->lines.count, out);
    write_trip_end(kernel, out);
    write_exit(kernel, out);
    fputs("ret\n.size " SOURCE_FUNCTION ", . - " SOURCE_FUNCTION "\n", out);
}

int source_save(const struct ptt *ptt, const char *path, struct error *err)
{
    struct output output;
    if (output_open(&output, path, err) < 0)
        return -1;
    write_source(ptt, output.stream);
    return output_commit(&output, err);
}
