#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

bool text_has_word(const char *list, const char *separators, const char *word)
{
    for (size_t length; *(list += strspn(list, separators)); list += length) {
        length = strcspn(list, separators);
        if (strncmp(word, list, length) == 0 && !word[length])
            return true;
    }
    return false;
}

char *text_trim(char *text)
{
    for (size_t length = strlen(text); length && strchr(" \t", text[length - 1]);)
        text[--length] = '\0';
    return text + strspn(text, " \t");
}

char *text_format(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? NULL : text;
}
