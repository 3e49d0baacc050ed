#include "launch/line.h"

#include "base/escape.h"

#include <stdlib.h>
#include <string.h>

static const char BLANKS[] = " \t\r\n";

int line_split(struct strlist *words, const char *text, bool escapes, struct error *err)
{
    char *word = text ? malloc(strlen(text) + 1) : NULL, quote = 0;
    if (!word)
        return text ? error_no_memory(err) : 0;
    while (*(text += strspn(text, BLANKS))) {
        char *out = word;
        for (; *text && (quote || !strchr(BLANKS, *text)); text++)
            if (*text == quote)
                quote = 0;
            else if (!quote && (*text == '"' || *text == '\''))
                quote = *text;
            else if (escapes && *text == '\\' && text[1] && quote != '\'')
                *out++ = *++text;
            else
                *out++ = *text;
        *out = '\0';
        strlist_add(words, word);
    }
    free(word);
    if (quote)
        return error_set(err, "a %s is not closed", escapes ? "quote" : (char[]){quote, '\0'});
    return words->failed ? error_no_memory(err) : 0;
}

void line_write(const struct strlist *words, FILE *out)
{
    for (size_t i = 0; i < words->count; i++) {
        if (i)
            putc(' ', out);
        escape_shell(out, words->items[i]);
    }
    putc('\n', out);
}
