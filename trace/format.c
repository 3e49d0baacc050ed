#include "trace/format.h"

#include "base/array.h"
#include "config.h"

#include <strings.h>

static const struct {
    const char *name;
    struct trace_format format;
} FORMATS[] = {
#ifdef HAVE_OTF2
#define CHOICES "otf2 or chrome"
    {"otf2", {"tau_trace2otf2", "traces.otf2"}},
#else
#define CHOICES "chrome (this build lacks the OTF2 library)"
#endif
    {"chrome", {"tau_trace2json", "traces.json"}},
    {"perfetto", {"tau_trace2json", "traces.json"}},
};

const struct trace_format *trace_format(const char *name, struct error *err)
{
    for (size_t i = 0; i < ARRAY_LENGTH(FORMATS); i++)
        if (!name || strcasecmp(name, FORMATS[i].name) == 0)
            return &FORMATS[i].format;
    error_format(err, 0, "TAU_TRACE_FORMAT=%.100s%s is not supported: choose " CHOICES, name,
                 strcasecmp(name, "tau") == 0 ? " (.trc files)" : "");
    return NULL;
}
