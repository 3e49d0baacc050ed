/* This folder's interface in a build without libdw. No object opens, so the rest is never run. */
#include "symbols/branches.h"
#include "symbols/callgraph.h"
#include "symbols/inlines.h"
#include "symbols/loops.h"
#include "symbols/object.h"
#include "symbols/optimisation.h"
#include "symbols/outlined.h"
#include "symbols/unwind.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

struct object *object_open(const char *path, struct error *err)
{
    error_format(err, 0, "cannot read the routines of %s: Corescope was built without libdw", path);
    return NULL;
}

void object_close(struct object *object)
{
}

bool object_is_build(const struct object *object, const char *build)
{
    return false;
}

bool object_is_stripped(const struct object *object)
{
    return true;
}

size_t object_routine_count(const struct object *object)
{
    return 0;
}

const struct routine *object_routine(struct object *object, size_t number)
{
    return NULL;
}

const struct routine *object_bare_routine(const struct object *object, size_t number)
{
    return NULL;
}

const struct routine *object_routine_at(struct object *object, uint64_t address)
{
    return NULL;
}

bool object_line_at(struct object *object, uint64_t address, const char **file, int *line)
{
    return false;
}

bool object_address_of_offset(const struct object *object, uint64_t offset, uint64_t *address)
{
    return false;
}

const unsigned char *object_code(const struct object *object, uint64_t address, uint64_t size)
{
    return NULL;
}

int branch_finder_start(struct branch_finder *finder, struct object *object, struct error *err)
{
    return 0;
}

void branch_finder_clear(struct branch_finder *finder)
{
}

int branches_find(const struct branch_finder *finder, const struct routine *routine,
                  struct branch **branches, size_t *count, struct error *err)
{
    return 0;
}

long loop_finder_at(struct loop_finder *finder, struct object *object, uint64_t address)
{
    return -1;
}

void loop_finder_clear(struct loop_finder *finder)
{
}

int callgraph_build(struct callgraph *graph, struct object *object, struct strlist *notes,
                    struct error *err)
{
    return error_set(err, "Corescope was built without libdw");
}

void callgraph_clear(struct callgraph *graph)
{
}

bool inline_chain_at(struct object *object, uint64_t address, struct inline_chain *chain)
{
    return false;
}

char *outlined_place(struct object *object, uint64_t address, const char **file, int *line)
{
    return NULL;
}

bool unwind_step(struct unwinder *unwinder, struct object *object, uint64_t address,
                 struct unwind_state *state)
{
    return false;
}

void unwinder_clear(struct unwinder *unwinder)
{
}

/* NOLINTEND(misc-unused-parameters) */

void optimisation_at(struct object *object, uint64_t address, char level[static OPTIMISATION_SIZE])
{
    (void)object, (void)address;
    *level = '\0';
}
