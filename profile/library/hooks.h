/* The functions that -finstrument-functions calls. */
#ifndef PROFILE_LIBRARY_HOOKS_H
#define PROFILE_LIBRARY_HOOKS_H

#include "runtime/core/private.h"

EXPORTED void __cyg_profile_func_enter(void *function, void *call_site);
EXPORTED void __cyg_profile_func_exit(void *function, void *call_site);

#endif
