#include "launch/line.h"

#include "base/escape.h"

#include <stdlib.h>
#include <string.h>

static const char BLANKS[] = " \t\r\n";

/* Returns what follows the word, or NULL if a quote stays open. */
static const char *copy_word(char *word, const char *text, bool escapes)
{
    char quote = 0;
    for (; *text && (quote || !strchr(BLANKS, *text)); text++) {
        if (*text == quote)
            quote = 0;
        else if (!quote && (*text == '"' || *text == '\''))
            quote = *text;
        else if (escapes && *text == '\\' && text[1] && quote != '\'')
            *word++ = *++text;
        else
            *word++ = *text;
    }
    *word = '\0';
    return quote ? NULL : text;
}

int line_split(struct strlist *words, const char *text, bool escapes, struct error *err)
{
    if (!text)
        return 0;
    char *word = malloc(strlen(text) + 1);
    if (!word)
        return error_no_memory(err);
    while (text && *(text += strspn(text, BLANKS))) {
        text = copy_word(word, text, escapes);
        strlist_add(words, word);
    }
    free(word);
    if (!text)
        return error_set(err, "a quote is not closed");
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
