/* Compressed sections of debugging data, made ready for libdw. */
#ifndef SYMBOLS_COMPRESSED_H
#define SYMBOLS_COMPRESSED_H

#include <libelf.h>

/* Starts zeroed. It holds the expanded bytes, so clear it after the last use of the file. */
struct expanded_sections {
    void **buffers;
    size_t count;
};

/*
 * Changes the sections in memory, before dwarf_begin_elf(). It expands those in zstd's format,
 * which elfutils knows only from 0.189. It hides those about variables and macros, which libdw
 * would expand for nothing. A section that is damaged is hidden too.
 */
void compressed_prepare(struct expanded_sections *expanded, Elf *elf);

void expanded_sections_clear(struct expanded_sections *expanded);

#endif
