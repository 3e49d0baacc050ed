#include "runtime/profiler/tracing.h"

tracing_sink *tracing_values;
