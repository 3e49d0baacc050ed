#include "intercept/openmp/standby.h"

#include "intercept/openmp/objects.h"
#include "runtime/profiler/profiler.h"

static bool needs_profiler(const struct loaded_object *object, void *context)
{
    static const char profiler[] = "libTAU.so.0";
    (void)context;
    return objects_is_runtime(object) ||
           (objects_names(object, profiler) && !objects_is_ours(object) &&
            !objects_holds(object, (const void *)profiler_start));
}

bool profiler_stands_by(void)
{
    return !objects_visit(needs_profiler, NULL);
}
