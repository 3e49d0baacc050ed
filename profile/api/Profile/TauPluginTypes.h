/* What a program needs to set triggers off. They call plug-ins, and none can be loaded. */
#ifndef CORESCOPE_TAU_PLUGIN_TYPES_H
#define CORESCOPE_TAU_PLUGIN_TYPES_H

#include "../TAU.h"

enum { TAU_PLUGIN_EVENT_TRIGGER };

#define Tau_enable_plugin_for_trigger_event(event, trigger, plugin)                                \
    ((void)(event), (void)(trigger), (void)(plugin))

#endif
