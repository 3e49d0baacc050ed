#include "base/secrets.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define LETTERS CAPITALS "abcdefghijklmnopqrstuvwxyz"
#define NAME_CHARACTERS LETTERS DIGITS "_.-"
#define BLANKS " \t\r\n"
#define QUOTES "\"'"
#define PEM_MARK "KEY-----" /* it ends the first and the last line of a private key */

enum { STARS = 3, RANDOM_LENGTH = 16, SMALL_DIGITS = 3 };

/* What a name says of its value. */
enum suspicion {
    HARMLESS,
    POSSIBLE, /* --keys, --token-budget: a secret if it looks random */
    LIKELY,   /* --key, --token: a secret unless it is a small number or a switch */
    CERTAIN,
};

/* In these lists a blank ends each word. */
static const char CERTAIN_ENDINGS[] = "password passwords passwd passphrase secret secrets apikey "
                                      "accesskey secretkey privatekey credential credentials "
                                      "authorization cookie ";
static const char LIKELY_WORDS[] = "key pass pw pwd auth bearer jwt sig signature ";
static const char POSSIBLE_WORDS[] = "keys tokens ";
static const char QUALIFIERS[] = "api access auth private license ";
static const char DESCRIPTIONS[] = "file path dir fd stdin prompt length len size bits count type ";
static const char SWITCHES[] = "true false yes no on off none null ";
static const char SCHEMES[] = "bearer basic token negotiate ";
static const char TOKEN_STARTS[] = "ghp_ gho_ ghs_ ghu_ ghr_ github_pat_ glpat- xoxb- xoxp- xoxa- "
                                   "xapp- sk- sk_live_ sk_test_ rk_live_ hf_ npm_ pypi- AKIA ASIA "
                                   "AIza ya29. eyJ ";

/* A part of a text. */
struct span {
    const char *start, *end;
};

/* The text is copied onto itself: `kept` is the end of the copy, and `rest` is yet to be copied. */
struct editor {
    char *kept;
    const char *rest;
};

static bool is_in(char character, const char *set)
{
    return character && strchr(set, character);
}

static size_t length_of(struct span span)
{
    return (size_t)(span.end - span.start);
}

static struct span whole(const char *text)
{
    return (struct span){text, text + strlen(text)};
}

static const char *skip(const char *at, const char *end, const char *set)
{
    while (at < end && is_in(*at, set))
        at++;
    return at;
}

static const char *find(const char *at, const char *end, const char *set)
{
    while (at < end && !is_in(*at, set))
        at++;
    return at;
}

static bool has_any(struct span span, const char *set)
{
    return find(span.start, span.end, set) < span.end;
}

/* Whether the span is one of the words or, with `as_ending`, ends in one; in either case. */
static bool matches(struct span span, const char *words, bool as_ending)
{
    for (size_t length; (length = strcspn(words, " ")); words += length + 1) {
        if (as_ending ? length_of(span) < length : length_of(span) != length)
            continue;
        size_t same = 0;
        while (same < length && ((span.end - length)[same] | ('a' - 'A')) == words[same])
            same++;
        if (same == length)
            return true;
    }
    return false;
}

/* ---- Names and values ---- */

/* The next word of a name such as db_password, api-key or accessToken; empty at the end. */
static struct span next_word(const char *at, const char *end)
{
    const char *start = find(at, end, LETTERS), *stop = skip(start, end, CAPITALS);
    return (struct span){start, skip(stop, end, &LETTERS[sizeof CAPITALS - 1])};
}

static enum suspicion suspect(struct span name)
{
    enum suspicion found = HARMLESS;
    struct span word = next_word(name.start, name.end), before = {name.start, name.start};
    if (matches(word, "no ", false))
        return HARMLESS;
    for (; length_of(word); before = word, word = next_word(word.end, name.end)) {
        bool is_token = matches(word, "token ", true);
        bool is_key = is_token || matches(word, "key keys ", false);
        if (matches(word, CERTAIN_ENDINGS, true) || (is_key && matches(before, QUALIFIERS, false)))
            found = CERTAIN;
        else if (found == CERTAIN)
            continue;
        else if (is_token || matches(word, LIKELY_WORDS, false))
            found = LIKELY;
        else if (found == LIKELY || matches(word, POSSIBLE_WORDS, false))
            found = POSSIBLE;
    }
    return matches(before, DESCRIPTIONS, false) ? HARMLESS : found;
}

/* A long row of letters and digits that is neither a word nor a number. */
static bool looks_random(struct span value)
{
    for (struct span row = {value.start, value.start}; row.end < value.end;) {
        row.start = find(row.end, value.end, LETTERS DIGITS);
        row.end = skip(row.start, value.end, LETTERS DIGITS);
        if (length_of(row) >= RANDOM_LENGTH && has_any(row, LETTERS) &&
            has_any(row, DIGITS CAPITALS))
            return true;
    }
    return false;
}

/* Such as 2, or sort's 2,3nr. */
static bool is_small_number(struct span value)
{
    const char *at = value.start;
    for (int numbers = 0; numbers < 4; numbers++) {
        const char *stop = skip(at, value.end, DIGITS);
        if (stop == at || stop - at > SMALL_DIGITS)
            return false;
        if (stop == value.end || !is_in(*stop, ".,"))
            return value.end - stop <= 2 && skip(stop, value.end, LETTERS) == value.end;
        at = stop + 1;
    }
    return false;
}

static bool is_secret(struct span name, struct span value)
{
    if (*value.start == '/' && matches(name, "pwd ", false))
        return false;
    switch (suspect(name)) {
    case CERTAIN:
        return true;
    case LIKELY:
        return !is_small_number(value) && !matches(value, SWITCHES, false);
    case POSSIBLE:
        return looks_random(value);
    default:
        return false;
    }
}

static bool is_known_token(struct span word)
{
    const char *start = TOKEN_STARTS;
    for (size_t length; (length = strcspn(start, " ")); start += length + 1)
        if (strncmp(word.start, start, length) == 0) {
            struct span rest = {word.start + length, word.end};
            return looks_random(rest) || (length_of(rest) >= RANDOM_LENGTH &&
                                          has_any(rest, CAPITALS) && has_any(rest, DIGITS));
        }
    return false;
}

static bool is_option(const char *word)
{
    return word[0] == '-' && (word[1] == '-' || (word[1] && (!word[2] || is_in(word[2], BLANKS))));
}

/* curl's way to give USER:PASSWORD. */
static bool takes_login(const char *option, size_t length)
{
    return (length == strlen("-u") && strncmp(option, "-u", length) == 0) ||
           (length == strlen("--user") && strncmp(option, "--user", length) == 0);
}

/* ---- Finding values in a text ---- */

static const char *closing_quote(const char *at, const char *end, char quote)
{
    while (at < end && *at != quote)
        at += *at == '\\' && at + 1 < end ? 2 : 1;
    return at;
}

/* The value that starts here: a quoted text, or else a shell's word that also ends at `stops`. */
static struct span value_at(const char *at, const char *end, const char *stops)
{
    if (at[0] == '\\' && at[1] == '"') {
        const char *stop = strstr(at + 2, "\\\"");
        return (struct span){at + 2, stop ? stop : end};
    }
    if (is_in(*at, QUOTES)) {
        const char *stop = closing_quote(at + 1, end, *at);
        if (stop == end || !is_in(stop[1], NAME_CHARACTERS QUOTES "\\"))
            return (struct span){at + 1, stop};
    }
    struct span value = {at, at};
    while (value.end < end && !is_in(*value.end, BLANKS) && !is_in(*value.end, stops)) {
        if (is_in(*value.end, QUOTES) && value.end + 1 < end && !is_in(value.end[1], BLANKS))
            value.end = closing_quote(value.end + 1, end, *value.end);
        else if (*value.end == '\\')
            value.end++;
        value.end += value.end < end;
    }
    if (length_of(value) > 1 && is_in(value.end[-1], QUOTES ";") && !is_in(*at, QUOTES))
        value.end--;
    return value;
}

/* Where the name's value starts, or NULL: NAME=, "NAME": , -NAME and a blank, or "-NAME", . */
static const char *after_separator(struct span name, const char *end)
{
    const char *closed = skip(name.end, end, QUOTES "\\"), *at = skip(closed, end, BLANKS);
    bool is_flag = *name.start == '-';
    if (*at == '=')
        return at > name.end ? skip(at + 1, end, BLANKS) : at + 1;
    if ((*at == ':' && at[1] != ':') || (*at == ',' && is_flag && closed > name.end))
        return skip(at + 1, end, BLANKS);
    if (at > closed && (is_flag || matches(name, "bearer ", false)))
        return is_option(at) ? NULL : at;
    return NULL;
}

static struct span password_of_login(struct span login)
{
    const char *colon = find(login.start, login.end, ":");
    bool has_one = colon < login.end && skip(colon + 1, login.end, DIGITS) < login.end;
    return (struct span){has_one ? colon + 1 : login.end, login.end};
}

/* `at` follows "://". A password may have a slash or an at sign, but a port is no password. */
static struct span password_of_url(const char *at, const char *end)
{
    const char *stop = find(at, end, BLANKS), *host_end = find(at, stop, "/?#");
    const char *colon = find(at, host_end, ":["), *sign = memrchr(at, '@', (size_t)(host_end - at));
    if (!sign && *colon == ':' && skip(colon + 1, host_end, DIGITS) < host_end)
        sign = memchr(host_end, '@', (size_t)(stop - host_end));
    if (sign && colon < sign)
        return (struct span){colon + 1, sign};
    return (struct span){at, sign && looks_random((struct span){at, sign}) ? sign : at};
}

/*
 * The secret that this name is or announces; empty if there is none. `before` is the character in
 * front of it. With `to_end`, a value is all the rest of the text.
 */
static struct span secret_at(struct span name, const char *end, char before, bool to_end)
{
    const struct span none = {name.end, name.end};
    if (is_known_token(name))
        return name;
    if (strncmp(name.end, "://", strlen("://")) == 0)
        return password_of_url(name.end + strlen("://"), end);
    if (strncmp(name.start, PEM_MARK, strlen(PEM_MARK)) == 0) {
        const char *body = name.start + strlen(PEM_MARK), *stop = strstr(body, PEM_MARK);
        return (struct span){body, stop ? stop + strlen(PEM_MARK) : end};
    }
    const char *at = after_separator(name, end);
    enum suspicion suspicion = at ? suspect(name) : HARMLESS;
    if (at && takes_login(name.start, length_of(name)))
        return password_of_login(value_at(at, end, ""));
    if (suspicion == HARMLESS || (before == '/' && suspicion != CERTAIN))
        return none;
    struct span scheme = {at, skip(at, end, LETTERS)};
    if (*scheme.end == ' ' && matches(name, "authorization ", true) &&
        matches(scheme, SCHEMES, false))
        at = skip(scheme.end, end, BLANKS);
    bool is_quoted = is_in(before, QUOTES), is_json = is_quoted && is_in(*name.end, QUOTES "\\");
    struct span value = value_at(at, end, is_in(before, "?&") ? "&#>" : is_json ? ",}]" : "");
    if (to_end)
        value = (struct span){at, end};
    else if (is_quoted && !is_json)
        value = (struct span){at, closing_quote(at, end, before)};
    return is_secret(name, value) ? value : none;
}

static void replace(struct editor *editor, struct span secret)
{
    size_t gap = (size_t)(secret.start - editor->rest);
    size_t stars = length_of(secret) < STARS ? length_of(secret) : STARS;
    memset((char *)memmove(editor->kept, editor->rest, gap) + gap, '*', stars);
    editor->kept += gap + stars;
    editor->rest = secret.end;
}

static void finish(struct editor *editor)
{
    memmove(editor->kept, editor->rest, strlen(editor->rest) + 1);
}

static void hide_span(char *text, struct span secret)
{
    struct editor editor = {text, text};
    replace(&editor, secret);
    finish(&editor);
}

/* In one argument, such as --password=a b, blanks do not end the value of the leading name. */
static void hide_in_text(char *text, bool is_one_argument)
{
    struct editor editor = {text, text};
    const char *end = text + strlen(text);
    for (const char *at = text; (at = find(at, end, NAME_CHARACTERS)) < end;) {
        struct span name = {at, skip(at, end, NAME_CHARACTERS)};
        bool leads = at == text && is_one_argument && is_in(*name.end, "=:");
        struct span secret = secret_at(name, end, *(at == text ? "" : at - 1), leads);
        at = length_of(secret) ? secret.end : name.end;
        if (length_of(secret))
            replace(&editor, secret);
    }
    finish(&editor);
}

/* ---- The ways in ---- */

static bool are_kept(void)
{
    const char *value = getenv(SECRETS_VARIABLE);
    return value && strcmp(value, "1") == 0;
}

void secrets_hide_argument(const char *previous, char *word)
{
    if (are_kept())
        return;
    struct span option = whole(previous ? previous : "");
    bool is_value = *option.start == '-' && !is_option(word) &&
                    skip(option.start, option.end, NAME_CHARACTERS) == option.end;
    bool is_script = is_value && option.start[1] != '-' && option.end[-1] == 'c';
    if (is_value && takes_login(option.start, length_of(option)))
        hide_span(word, password_of_login(whole(word)));
    if (is_value && is_secret(option, whole(word)))
        hide_span(word, whole(word));
    else
        hide_in_text(word, !is_script);
}

void secrets_hide_command(struct strlist *words)
{
    for (size_t i = 0; i < words->count; i++)
        secrets_hide_argument(i ? words->items[i - 1] : NULL, words->items[i]);
}

void secrets_hide_value(const char *key, char *value)
{
    if (are_kept())
        return;
    /* TAU's context metadata has a timer and a time after the key. */
    const char *context = strstr(key, " : ");
    struct span name = context ? (struct span){key, context} : whole(key);
    /* Here the bare word is a placeholder, as in TAU_METADATA("key", "value"). */
    if (matches(name, "key ", false) ? looks_random(whole(value)) : is_secret(name, whole(value)))
        hide_span(value, whole(value));
    else
        hide_in_text(value, false);
}

void secrets_hide_pairs(struct strlist *pairs)
{
    for (size_t i = 0; i + 1 < pairs->count; i += 2)
        secrets_hide_value(pairs->items[i], pairs->items[i + 1]);
}

void secrets_hide_in_url(char *name)
{
    char *url = strstr(name, "://");
    if (url && url > name && !are_kept())
        hide_in_text(url - 1, false);
}
