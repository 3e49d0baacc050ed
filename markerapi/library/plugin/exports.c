/* The plug-in's one export: the table of its calls. */
#include "markerapi/library/plugin/attach.h"

__attribute__((visibility("default"))) const struct library_calls *
corescope_library(const struct library_markers *markers)
{
    static const struct library_calls calls = {
#define FUNCTION(type, name, ...) name,
#define ACTION(name, ...) name,
#include "markerapi/library/calls.def"
    };
    library_markers = markers;
    return &calls;
}
