#include "runtime/profiler/settings.h"

struct profiler_settings profiler_settings;
