/* An older name for TAU.h. */
#include "../TAU.h"
