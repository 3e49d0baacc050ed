#include "symbols/compressed.h"

#include "base/array.h"

#include <dlfcn.h>
#include <gelf.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* ELFCOMPRESS_ZSTD, and the most that a block of that format can make of one byte. */
enum { FORMAT_ZSTD = 2, GREATEST_RATIO = 1 << 15 };

static size_t (*zstd_decompress)(void *to, size_t room, const void *from, size_t size);

/* Loaded on demand, since few files need it. */
static void load_zstd(void)
{
    void *library = dlopen("libzstd.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (library)
        *(void **)&zstd_decompress = dlsym(library, "ZSTD_decompress");
}

static bool expand(struct expanded_sections *expanded, Elf *elf, Elf_Scn *section, size_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_zstd);
    Elf_Data *data = elf_getdata(section, NULL);
    size_t start = gelf_fsize(elf, ELF_T_CHDR, 1, EV_CURRENT);
    if (!zstd_decompress || !data || data->d_size <= start || !size ||
        size / GREATEST_RATIO > data->d_size)
        return false;
    void *bytes = malloc(size);
    if (!bytes ||
        zstd_decompress(bytes, size, (char *)data->d_buf + start, data->d_size - start) != size ||
        ARRAY_PUSH(expanded->buffers, expanded->count, bytes) < 0) {
        free(bytes);
        return false;
    }
    data->d_buf = bytes;
    data->d_size = size;
    data->d_type = ELF_T_BYTE;
    return true;
}

static bool is_unused(const char *name)
{
    static const char *const starts[] = {".debug_loc", ".debug_mac", ".debug_pub"};
    for (size_t i = 0; name && i < ARRAY_LENGTH(starts); i++)
        if (strncmp(name, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

void compressed_prepare(struct expanded_sections *expanded, Elf *elf)
{
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        GElf_Chdr packing;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_PROGBITS ||
            !gelf_getchdr(section, &packing))
            continue;
        bool unused = is_unused(elf_strptr(elf, names, header.sh_name));
        if (!unused && (packing.ch_type != FORMAT_ZSTD || elf_compress(section, 0, 0) > 0))
            continue;
        if (unused || !expand(expanded, elf, section, packing.ch_size))
            header.sh_type = SHT_NOBITS;
        header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
        gelf_update_shdr(section, &header);
    }
}

void expanded_sections_clear(struct expanded_sections *expanded)
{
    for (size_t i = 0; i < expanded->count; i++)
        free(expanded->buffers[i]);
    free(expanded->buffers);
    *expanded = (struct expanded_sections){0};
}
