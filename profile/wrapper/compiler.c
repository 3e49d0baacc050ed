#include "profile/wrapper/compiler.h"

#include "base/text.h"
#include "launch/capture.h"
#include "launch/helper.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int run(const struct strlist *command, int input, struct error *err)
{
    pid_t child;
    if (command->failed)
        return error_no_memory(err);
    int failure =
        helper_start(&child, command->items, (int[]){input, HELPER_OURS, HELPER_OURS}, false);
    if (failure)
        return error_system(err, failure, "cannot run the compiler %s", command->items[0]);
    int status = helper_wait(child);
    return status < 0 ? error_system(err, errno, "cannot wait for %s", command->items[0]) : status;
}

int compiler_run(const struct strlist *command, struct error *err)
{
    return run(command, HELPER_OURS, err);
}

/* The start of what the compiler prints for these flags; "" after a failure. */
static void ask(const struct strlist *compiler, const char *flags, bool errors_too,
                char answer[static CAPTURE_ANSWER_SIZE])
{
    SCOPED(strlist_clear) struct strlist command = {0};
    strlist_extend(&command, compiler);
    if (strlist_split(&command, flags, " ") < 0 ||
        capture_answer(answer, command.items, errors_too) != 0)
        *answer = '\0';
}

enum compiler_kind compiler_identify(const struct strlist *compiler)
{
    static const char gnu[] = "Free Software Foundation";
    char version[CAPTURE_ANSWER_SIZE];
    /* GCC names a flag that it does not know, and yet succeeds. */
    ask(compiler, "--version -minstrument-return=call", true, version);
    if (strstr(version, gnu) && !strstr(version, "-minstrument-return"))
        return COMPILER_GCC_WITH_FRAMES;
    if (!*version)
        ask(compiler, "--version", false, version);
    if (strstr(version, gnu))
        return COMPILER_GCC;
    return strstr(version, "clang version") || strstr(version, "DPC++/C++") ? COMPILER_CLANG
                                                                            : COMPILER_OTHER;
}

/* It runs the linker itself, since an MPI compiler would add its libraries. */
int compiler_merge(const struct strlist *compiler, const char *object, const char *addition,
                   struct error *err)
{
    enum { MERGED = 3 };
    char linker[CAPTURE_ANSWER_SIZE];
    SCOPED(strlist_clear) struct strlist command = {0};
    ask(compiler, "-print-prog-name=ld", false, linker);
    linker[strcspn(linker, "\n")] = '\0';
    strlist_add(&command, *linker ? linker : "ld");
    strlist_split(&command, "-r -o", " ");
    strlist_addf(&command, "%s.tau", object);
    strlist_add(&command, object);
    strlist_add(&command, addition);
    int status = compiler_run(&command, err);
    if (status > 0)
        status = error_set(err, "cannot add the select file to %s", object);
    else if (status == 0 && rename(command.items[MERGED], object) < 0)
        status = error_system(err, errno, "cannot write %s", object);
    /* Otherwise make would take the object for up to date. */
    if (status < 0)
        unlink(object);
    return status;
}

static int compile(const struct strlist *compiler, const struct strlist *arguments, FILE *source,
                   const char *object, struct error *err)
{
    SCOPED(strlist_clear) struct strlist command = {0};
    strlist_extend(&command, compiler);
    for (size_t i = 0; i < arguments->count; i++)
        if (text_starts_with(arguments->items[i], "--target=") ||
            text_starts_with(arguments->items[i], "-fcf-protection"))
            strlist_add(&command, arguments->items[i]);
    strlist_split(&command, "-w -O -fPIC -fexceptions -c -x c - -o", " ");
    strlist_add(&command, object);
    int status = run(&command, fileno(source), err);
    return status > 0 ? error_set(err, "%s cannot compile C", compiler->items[0]) : status;
}

char *compiler_make_object(const struct strlist *compiler, const struct strlist *arguments,
                           FILE *source, const char *folder, struct error *err)
{
    bool is_usable = folder && access(folder, W_OK | X_OK) == 0;
    char *object = text_format("%s/tau-XXXXXX.o", is_usable ? folder : P_tmpdir);
    if (!object)
        return error_null(err, "out of memory");
    int descriptor = mkstemps(object, strlen(".o"));
    if (descriptor < 0) {
        error_format(err, errno, "cannot write %s", object);
    } else {
        close(descriptor);
        if (compile(compiler, arguments, source, object, err) == 0)
            return object;
        unlink(object);
    }
    free(object);
    return NULL;
}
