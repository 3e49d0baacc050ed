/* How the plug-in tells the user: through the library, which has the program's stderr. */
#ifndef RUNTIME_PLUGIN_WARNER_H
#define RUNTIME_PLUGIN_WARNER_H

#include "base/error.h"

typedef void plugin_warner(const char *format, ...) PRINTF_LIKE(1);

#endif
