/* Tells the user of OpenMP that has run, or may have, without being measured. */
#include "intercept/openmp/ompt.h"
#include "result/parallel.h"
#include "runtime/profiler/profiler.h"

#include <stdio.h>
#include <string.h>

static void tell(const char *path, const char *reason)
{
    char text[1024];
    snprintf(text, sizeof text, "%.700s%s%s", path, *path ? " " : "", reason);
    if (profiler_is_measuring())
        corescope_metadata(PARALLEL_UNSEEN_KEY, text);
    if (profiler_node() == 0)
        profiler_note("OpenMP is not measured: %s", text);
}

static const char *name_of(const struct loaded_object *object)
{
    return *object->path ? object->path : "the program";
}

/* Not with memmem(): in a program built with AddressSanitizer, that rejects the gaps of constants.
 */
__attribute__((no_sanitize("address"))) static bool holds_text(const char *bytes, size_t size,
                                                               const char *text)
{
    for (size_t at = 0, matched = 0; at < size; at++) {
        /* The text's first character does not recur in it. */
        matched = bytes[at] == text[matched] ? matched + 1 : bytes[at] == *text;
        if (!text[matched])
            return true;
    }
    return false;
}

static bool has_text(const struct loaded_object *object, const char *text)
{
    for (size_t i = 0; i < object->segment_count; i++) {
        const ElfW(Phdr) *segment = &object->segments[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & (PF_R | PF_W)) == PF_R &&
            holds_text((const char *)(object->bias + segment->p_vaddr), segment->p_filesz, text))
            return true;
    }
    return false;
}

static bool has_name(const char *name, const void *target, void *wanted)
{
    (void)target;
    return strcmp(name, wanted) == 0;
}

/* It may be stripped. So it is known by an import that few others have, and by its messages. */
static bool has_static_libgomp(const struct loaded_object *object)
{
    static const char telltale[] = "pthread_attr_setaffinity_np";
    return objects_names(object, telltale) && !(*object->path && objects_is_runtime(object)) &&
           objects_visit_imports(object, has_name, (void *)telltale) &&
           has_text(object, "\nlibgomp: ");
}

static bool is_fork_past_us(const char *name, const void *target, void *context)
{
    struct loaded_object runtime;
    (void)context;
    return (strncmp(name, "GOMP_parallel", strlen("GOMP_parallel")) == 0 ||
            strcmp(name, "__kmpc_fork_call") == 0) &&
           objects_find(target, &runtime) && objects_is_runtime(&runtime) &&
           !(ompt_is_active() && objects_names(&runtime, "__kmpc_fork_call"));
}

static bool is_runtime(const struct loaded_object *object, void *context)
{
    (void)context;
    return objects_is_runtime(object);
}

static bool check_object(const struct loaded_object *object, void *has_runtime)
{
    if (has_static_libgomp(object))
        tell(name_of(object), "has libgomp linked in; link it with the shared library");
    else if (*(bool *)has_runtime && objects_visit_imports(object, is_fork_past_us, NULL))
        tell(name_of(object),
             "calls its runtime directly, as after RTLD_DEEPBIND or a link without -fopenmp");
    return false;
}

static void check_process(void *unused)
{
    bool has_runtime = objects_visit(is_runtime, unused);
    if (ompt_obstacle())
        tell("", ompt_obstacle());
    objects_visit(check_object, &has_runtime);
}

__attribute__((destructor)) static void check_at_exit(void)
{
    /* Under --functions, the profiler does not start in a process that shows no use of OpenMP. */
    if (!(profiler_is_measuring() || corescope_launch() == CORESCOPE_FOR_FUNCTIONS) ||
        corescope_is_borrower())
        return;
    int saved = profiler_shield();
    corescope_aside(check_process, NULL);
    profiler_unshield(saved);
}
