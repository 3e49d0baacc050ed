#include "base/escape.h"

#include <stdbool.h>
#include <string.h>

/* The length of the UTF-8 character at `text`, or 0 if there is no valid one (RFC 3629). */
static size_t character_length(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
        return 0;
    size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    unsigned code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    static const unsigned lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    bool forbidden = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;
    return code >= lowest[length] && code <= 0x10ffff && !forbidden ? length : 0;
}

static bool is_control(char byte)
{
    return (unsigned char)byte < ' ' || byte == 0x7f;
}

struct dialect {
    const char *special;            /* ASCII characters that have a replacement */
    const char *const *replacement; /* in the same order */
    const char *byte_prefix;        /* before the two digits of a byte that cannot be shown */
    const char *control_prefix;     /* likewise for a control character */
};

static void write_in(FILE *out, const char *text, const struct dialect *dialect)
{
    const char *plain = text;
    while (*text) {
        size_t length = character_length(text);
        const char *special = strchr(dialect->special, *text);
        if (length && !special && !is_control(*text)) {
            text += length;
            continue;
        }
        fwrite(plain, 1, text - plain, out);
        if (special)
            fputs(dialect->replacement[special - dialect->special], out);
        else
            fprintf(out, "%s%02x", length ? dialect->control_prefix : dialect->byte_prefix,
                    (unsigned char)*text);
        plain = ++text;
    }
    fwrite(plain, 1, text - plain, out);
}

void escape_terminal(FILE *out, const char *text)
{
    static const struct dialect terminal = {"", NULL, "\\x", "\\x"};
    write_in(out, text, &terminal);
}

void escape_line(FILE *out, const char *label, const char *text)
{
    fputs(label, out);
    escape_terminal(out, text);
    putc('\n', out);
}

size_t escape_terminal_width(const char *text)
{
    size_t width = 0;
    while (*text) {
        size_t length = is_control(*text) ? 0 : character_length(text);
        width += length ? 1 : strlen("\\x00");
        text += length ? length : 1;
    }
    return width;
}

void escape_csv(FILE *out, const char *text)
{
    static const char *const replacement[] = {"\"\"", "\n", "\r", "\t"};
    static const struct dialect csv = {"\"\n\r\t", replacement, "\\x", "\\x"};
    bool quoted = strpbrk(text, ",\"\n\r");
    /* Text that has such an apostrophe already gets another, to stay distinct. */
    const char *start = text + strspn(text, "'");
    if (quoted)
        putc('"', out);
    if (start[0] && start[1] && strchr("=+-@\t\r", start[0]))
        putc('\'', out);
    write_in(out, text, &csv);
    if (quoted)
        putc('"', out);
}

void escape_json(FILE *out, const char *text)
{
    static const char *const replacement[] = {"\\\"", "\\\\", "\\n", "\\t", "\\u003c"};
    static const struct dialect json = {"\"\\\n\t<", replacement, "\\\\x", "\\u00"};
    putc_unlocked('"', out);
    /* Most strings are short keys of letters alone, which need no look at the dialect. */
    for (; (*text >= 'a' && *text <= 'z') || (*text >= 'A' && *text <= 'Z'); text++)
        putc_unlocked(*text, out);
    if (*text)
        write_in(out, text, &json);
    putc_unlocked('"', out);
}

void escape_xml(FILE *out, const char *text)
{
    static const char *const replacement[] = {"&amp;",  "&lt;",  "&gt;",  "&quot;",
                                              "&apos;", "&#xa;", "&#xd;", "&#x9;"};
    static const struct dialect xml = {"&<>\"'\n\r\t", replacement, "\\x", "\\x"};
    write_in(out, text, &xml);
}

void escape_shell(FILE *out, const char *text)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=/.,:@%";
    if (*text && !text[strspn(text, plain)]) {
        fputs(text, out);
        return;
    }
    putc('\'', out);
    for (; *text; text++)
        if (*text == '\'')
            fputs("'\\''", out);
        else
            putc(*text, out);
    putc('\'', out);
}
