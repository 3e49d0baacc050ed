#include "mpirun/words.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void words_add_encoded(struct strlist *words, const char *text)
{
    char *word = malloc(3 * strlen(text) + 1), *out = word;
    if (!word) {
        words->failed = true;
        return;
    }
    for (const char *in = text; *in; in++)
        if (isalnum((unsigned char)*in) || strchr(in > text ? "_./,=+@:-" : "_./", *in))
            *out++ = *in;
        else
            out += snprintf(out, sizeof "%XX", "%%%02X", (unsigned char)*in);
    *out = '\0';
    strlist_add(words, *word ? word : "%");
    free(word);
}

void words_decode(char *word)
{
    char *out = word;
    for (const char *in = word; *in; in++)
        if (*in != '%') {
            *out++ = *in;
        } else if (isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2])) {
            *out++ = (char)strtol((char[]){in[1], in[2], '\0'}, NULL, 16);
            in += 2;
        }
    *out = '\0';
}
