/* weigh x86|arm: for each line of hexadecimal bytes, prints the work of that instruction. */
#include "symbols/code/instruction.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    enum { SCALABLE_BITS = 512 };
    struct error err;
    bool is_arm = argc > 1 && strcmp(argv[1], "arm") == 0;
    const struct decoder *decoder = decoder_for(is_arm ? EM_AARCH64 : EM_X86_64, &err);
    for (char line[128]; decoder && fgets(line, sizeof line, stdin);) {
        unsigned char code[sizeof line];
        size_t size = 0;
        struct work work = {0};
        for (char *rest = line, *byte; (byte = strtok_r(rest, " \n", &rest));)
            code[size++] = (unsigned char)strtoul(byte, NULL, 16);
        decoder->weigh(code, size, SCALABLE_BITS, &work);
        printf("%u %u %u %u %u %u %u\n", work.flops, work.arithmetic_bits, work.divides,
               work.square_roots, work.gathers, work.bytes_loaded, work.bytes_stored);
    }
    return !decoder;
}
