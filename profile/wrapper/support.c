#include "profile/wrapper/support.h"

#include <errno.h>
#include <stdlib.h>

/*
 * Only GCC's hooks from before inlining are called as an exception passes. This reports each frame
 * in which the program goes on: to run destructors (7 is _URC_INSTALL_CONTEXT), or to catch.
 * It also notes whether it has found the catch (6 is _URC_HANDLER_FOUND).
 */
static const char UNWINDING_REPORTER[] =
    "#define HIDDEN __attribute__((visibility(\"hidden\")))\n"
    "void Tau_unwound_to(void *), *_Unwind_GetCFA(void *), *__real___cxa_begin_catch(void *);\n"
    "int __real___gxx_personality_v0(int, int, long long, void *, void *);\n"
    "static __thread int is_caught_here;\n"
    "HIDDEN int __wrap___gxx_personality_v0(int version, int actions, long long kind,\n"
    "                                       void *exception, void *frame)\n"
    "{\n"
    "    int verdict = __real___gxx_personality_v0(version, actions, kind, exception, frame);\n"
    "    is_caught_here |= verdict == 6;\n"
    "    if (verdict == 7)\n"
    "        Tau_unwound_to(_Unwind_GetCFA(frame));\n"
    "    return verdict;\n"
    "}\n"
    "HIDDEN void *__wrap___cxa_begin_catch(void *exception)\n"
    "{\n"
    "    Tau_unwound_to(__builtin_dwarf_cfa());\n"
    "    return __real___cxa_begin_catch(exception);\n"
    "}\n";

/*
 * A library's exception may be caught by a plain program, which reports nothing. Then its functions
 * end as soon as the unwinder has found the catch. The unwinder keeps that frame's stack pointer in
 * the last word of its header, which precedes the thrown object.
 */
static const char THROW_REPORTER[] =
    "void __real___cxa_throw(void *, void *, void *);\n"
    "static void report_catch(void ***thrown)\n"
    "{\n"
    "    if (!is_caught_here)\n"
    "        Tau_unwound_to((*thrown)[-1]);\n"
    "}\n"
    "HIDDEN void __wrap___cxa_throw(void *object, void *type, void *destructor)\n"
    "{\n"
    "    __attribute__((cleanup(report_catch))) void **thrown = object;\n"
    "    is_caught_here = 0;\n"
    "    __real___cxa_throw(object, type, destructor);\n"
    "}\n";

/*
 * The loader's lazy binding would destroy r10 and r11 before a tail call, so GCC's exit hook must
 * not go through the PLT. The symbol has no type, so that this passes for one of the PLT's stubs.
 * The reporter calls the function that suits GCC's code.
 */
static const char FRAME_SUPPORT[] =
    "__asm__(\".pushsection .text; .p2align 4; .weak __return__; .hidden __return__;\"\n"
    "        \"__return__: jmp *Tau_hook_return@GOTPCREL(%rip); .p2align 4; .popsection\");\n"
    "#define Tau_unwound_to Tau_unwound_frames\n";

static void write_literal(const char *text, FILE *out)
{
    putc('"', out);
    for (; *text; text++)
        fprintf(out, "\\%o", (unsigned char)*text);
    putc('"', out);
}

/*
 * GCC can only exclude routines by parts of their names, so that "ti" would take "tiny" along.
 * The program therefore carries the selection, and the runtime applies it exactly. The linker
 * keeps one copy of a literal that many objects hold.
 */
static int write_selection(const struct support *support, FILE *out)
{
    char *text;
    size_t size;
    if (selection_is_empty(support->selection))
        return 0;
    FILE *memory = open_memstream(&text, &size);
    if (!memory)
        return -1;
    selection_write(support->selection, memory);
    if (fclose(memory))
        return -1;
    fputs("void Tau_add_selection(const char *, const char *);\n"
          "__attribute__((constructor(101))) static void add_selection(void)\n"
          "{\n"
          "    Tau_add_selection(",
          out);
    write_literal(text, out);
    fputs(", ", out);
    write_literal(support->source ? support->source : "", out);
    fputs(");\n}\n", out);
    free(text);
    return 0;
}

FILE *support_source(const struct support *support, struct error *err)
{
    FILE *source = tmpfile();
    if (source && write_selection(support, source) == 0 &&
        fputs(support->has_frame_hooks ? FRAME_SUPPORT : "", source) >= 0 &&
        fputs(support->reports_unwinding ? UNWINDING_REPORTER : "", source) >= 0 &&
        fputs(support->reports_throws ? THROW_REPORTER : "", source) >= 0 &&
        fseek(source, 0, SEEK_SET) == 0)
        return source;
    error_format(err, errno, "cannot write a temporary file");
    if (source)
        fclose(source);
    return NULL;
}
