#include "result/tau/archive/spool.h"

#include "base/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_HELD = 2 << 20 };

static void spill(struct spool *spool)
{
    spool->cannot_spill = (!spool->file && !(spool->file = output_open_scratch())) ||
                          write(fileno(spool->file), spool->tail, spool->held) != (long)spool->held;
    if (spool->cannot_spill)
        return;
    spool->filed += spool->held;
    spool->held = 0;
}

int spool_add(struct spool *spool, const void *bytes, size_t size, struct spool_block *block,
              struct error *err)
{
    *block = (struct spool_block){spool->filed + spool->held, size};
    if (!size)
        return 0;
    if (spool->held + size > spool->room) {
        size_t room = 2 * spool->held + size;
        char *larger = realloc(spool->tail, room);
        if (!larger)
            return error_no_memory(err);
        spool->tail = larger;
        spool->room = room;
    }
    memcpy(spool->tail + spool->held, bytes, size);
    spool->held += size;
    if (spool->held > MOST_HELD && !spool->cannot_spill)
        spill(spool);
    return 0;
}

void *spool_load(const struct spool *spool, struct spool_block block, struct error *err)
{
    char *bytes = malloc(block.size + 1);
    if (!bytes)
        return error_null(err, "out of memory");
    if (!block.size)
        return bytes;
    if (block.offset >= spool->filed)
        return memcpy(bytes, spool->tail + (block.offset - spool->filed), block.size);
    if (pread(fileno(spool->file), bytes, block.size, (off_t)block.offset) == (long)block.size)
        return bytes;
    error_format(err, errno, "cannot read a temporary file");
    free(bytes);
    return NULL;
}

void spool_clear(struct spool *spool)
{
    if (spool->file)
        fclose(spool->file);
    free(spool->tail);
    *spool = (struct spool){0};
}
