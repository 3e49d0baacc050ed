#include "symbols/code/instruction.h"

const struct decoder *decoder_for_x86(struct error *err)
{
    error_format(err, 0, "Corescope was built without Zydis (libzydis-dev), which decodes x86-64");
    return NULL;
}
