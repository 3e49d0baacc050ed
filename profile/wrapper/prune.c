#include "profile/wrapper/prune.h"

#include "base/array.h"
#include "base/text.h"
#include "profile/wrapper/headers.h"
#include "symbols/branches.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define CYG_ENTRY_HOOK "__wrap___cyg_profile_func_enter"

struct pruner {
    const struct pruning *pruning;
    const char *path;
    const char *entry_hooks, *exit_hooks; /* their symbols, parted by blanks */
    struct selection no_headers, no_system_headers;
    struct branch_finder finder;
    struct branch *branches; /* of the routine at hand */
    size_t branch_count;
    int file;
};

static bool reaches(const struct branch *branch, const char *symbols)
{
    return branch->import && text_has_word(symbols, " ", branch->import);
}

/* NULL unless there is just one. Any further ones are of functions that were inlined with them. */
static const struct branch *own_entry(const struct pruner *pruner)
{
    const struct branch *entry = NULL;
    for (size_t i = 0; i < pruner->branch_count; i++) {
        if (!reaches(&pruner->branches[i], pruner->entry_hooks))
            continue;
        if (entry)
            return NULL;
        entry = &pruner->branches[i];
    }
    return entry;
}

/* A link with LTO adds GCC's hooks even to code that has those from before inlining. */
static bool is_hooked_twice(const struct pruner *pruner)
{
    for (size_t i = 0; !pruner->pruning->from_clang && i < pruner->branch_count; i++)
        if (reaches(&pruner->branches[i], CYG_ENTRY_HOOK))
            return true;
    return false;
}

/* An IFUNC resolver may run before the loader has bound the hooks. */
static bool is_wanted(const struct pruner *pruner, const struct routine *routine,
                      const struct branch *entry)
{
    const struct selection *selection = pruner->pruning->selection;
    bool with_headers =
        pruner->pruning->with_headers || reaches(entry, "Tau_hook_entry_with_headers");
    return !routine->is_resolver && !is_hooked_twice(pruner) &&
           selection_admits_file(with_headers ? &pruner->no_system_headers : &pruner->no_headers,
                                 routine->file) &&
           selection_admits_file(selection, routine->file) &&
           selection_admits_routine(selection, routine->name, routine->symbol, routine->fortran);
}

static int erase_call(const struct pruner *pruner, const struct routine *routine,
                      const struct branch *call, struct error *err)
{
    enum { DIRECT_CALL = 0xe8, THROUGH_SLOT = 0xff, CALL_SLOT = 0x15 };
    static const unsigned char nop[] = {0x66, 0x0f, 0x1f, 0x44, 0, 0}; /* also without its prefix */
    const unsigned char *code = object_code(pruner->finder.object, call->address, 2);
    if (!code || (code[0] != DIRECT_CALL && (code[0] != THROUGH_SLOT || code[1] != CALL_SLOT)))
        return 0;
    size_t skipped = code[0] == DIRECT_CALL, size = sizeof nop - skipped;
    off_t offset = (off_t)(routine->offset + call->address - routine->address);
    return pwrite(pruner->file, nop + skipped, size, offset) == (ssize_t)size
               ? 0
               : error_system(err, errno, "cannot write %s", pruner->path);
}

/* A cold part of the routine keeps its exit hooks, which find nothing open. */
static int prune_routine(struct pruner *pruner, size_t number, struct error *err)
{
    struct object *object = pruner->finder.object;
    const struct routine *routine = object_bare_routine(object, number);
    pruner->branch_count = 0;
    if (branches_find(&pruner->finder, routine, &pruner->branches, &pruner->branch_count, err) < 0)
        return -1;
    const struct branch *entry = own_entry(pruner);
    if (!entry || is_wanted(pruner, object_routine(object, number), entry))
        return 0;
    for (size_t i = 0; i < pruner->branch_count; i++) {
        const struct branch *call = &pruner->branches[i];
        if ((call == entry || reaches(call, pruner->exit_hooks)) &&
            erase_call(pruner, routine, call, err) < 0)
            return -1;
    }
    return 0;
}

static bool is_for_x86(int file)
{
    Elf64_Ehdr header;
    return pread(file, &header, sizeof header, 0) == sizeof header && header.e_machine == EM_X86_64;
}

static int prune_object(struct pruner *pruner, struct object *object, struct error *err)
{
    headers_exclude(&pruner->no_headers, false);
    headers_exclude(&pruner->no_system_headers, true);
    int status = branch_finder_start(&pruner->finder, object, err);
    for (size_t i = 0; status == 0 && i < object_routine_count(object); i++)
        status = prune_routine(pruner, i, err);
    free(pruner->branches);
    branch_finder_clear(&pruner->finder);
    selection_clear(&pruner->no_headers);
    selection_clear(&pruner->no_system_headers);
    return status;
}

int prune_hooks(const char *path, const struct pruning *pruning, struct error *err)
{
    struct pruner pruner = {pruning, path, "Tau_hook_entry Tau_hook_entry_with_headers",
                            "Tau_hook_return __return__"};
    if (pruning->from_clang) {
        pruner.entry_hooks = CYG_ENTRY_HOOK;
        pruner.exit_hooks = "__wrap___cyg_profile_func_exit";
    }
    struct error ignored;
    struct object *object = object_open(path, &ignored);
    if (!object)
        return 0;
    int status = 0;
    pruner.file = open(path, O_RDWR | O_CLOEXEC);
    if (pruner.file >= 0 && is_for_x86(pruner.file))
        status = prune_object(&pruner, object, err);
    if (pruner.file < 0 || (close(pruner.file) < 0 && status == 0))
        status = error_system(err, errno, "cannot write %s", path);
    object_close(object);
    return status;
}
