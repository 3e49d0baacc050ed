#include "mpirun/map/hostfile.h"

#include "base/array.h"
#include "base/number.h"
#include "base/textfile.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LARGEST_FILE = 256 << 20 };

#define BLANKS " \t"

enum setting { SETTING_SLOTS, SETTING_MAXIMUM, SETTING_UNUSED, SETTING_UNKNOWN };

static enum setting find_setting(const char *key)
{
    static const struct {
        const char *key;
        enum setting setting;
    } keys[] = {
        {"slots", SETTING_SLOTS},       {"cpu", SETTING_SLOTS},
        {"count", SETTING_SLOTS},       {"max-slots", SETTING_MAXIMUM},
        {"max_slots", SETTING_MAXIMUM}, {"slots-max", SETTING_MAXIMUM},
        {"slots_max", SETTING_MAXIMUM}, {"ifhn", SETTING_UNUSED},
        {"binding", SETTING_UNUSED},    {"user", SETTING_UNUSED},
        {"username", SETTING_UNUSED},   {"port", SETTING_UNUSED},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(keys); i++)
        if (strcasecmp(key, keys[i].key) == 0)
            return keys[i].setting;
    return SETTING_UNKNOWN;
}

/* Joins "slots = 4" and "host : 4" into one word each. */
static void close_gaps(char *line)
{
    char *out = line;
    for (const char *in = line; *in;) {
        size_t gap = strspn(in, BLANKS);
        bool joins = (in[gap] && strchr("=:", in[gap])) || (out > line && strchr("=:", out[-1]));
        if (gap && joins)
            in += gap;
        else
            *out++ = *in++;
    }
    *out = '\0';
}

/* A word after the name: a count, as in "host 4", or KEY=VALUE. */
static int parse_word(char *word, long counts[static SETTING_UNUSED], struct strlist *notes,
                      struct error *err)
{
    char *value = word;
    enum setting setting = SETTING_SLOTS;
    if (!isdigit((unsigned char)word[0])) {
        const char *key = strsep(&value, "=");
        setting = value ? find_setting(key) : SETTING_UNKNOWN;
    }
    if (setting == SETTING_UNKNOWN)
        return error_set(err, "unexpected '%.100s'; a line is HOST, HOST:N or HOST slots=N", word);
    if (setting == SETTING_UNUSED) {
        strlist_add_once(notes, "%s= in the host file has no effect; see --mpiopts", word);
        return 0;
    }
    if (counts[setting])
        return error_set(err, "the slots are given twice");
    return number_parse_integer(value, 1, RANKS_LIMIT, &counts[setting], err);
}

int hostfile_parse_line(struct hosts *hosts, char *line, size_t bare_slots, struct strlist *notes,
                        struct error *err)
{
    line[strcspn(line, "#")] = '\0';
    close_gaps(line);
    char *rest, *fields = strtok_r(line, BLANKS, &rest);
    if (!fields)
        return 0;

    long counts[SETTING_UNUSED] = {0};
    const char *name = strsep(&fields, ":");
    if (strchr(name, '@')) {
        name = strchr(name, '@') + 1;
        strlist_add_once(notes, "user names in the host file have no effect; see ssh_config(5)");
    }
    const char *count = strsep(&fields, ":");
    if (count && number_parse_integer(count, 1, RANKS_LIMIT, &counts[SETTING_SLOTS], err) < 0)
        return -1;
    if (fields)
        strlist_add_once(notes, "interfaces in the host file have no effect; see --mpiopts");
    for (char *word; (word = strtok_r(NULL, BLANKS, &rest));)
        if (parse_word(word, counts, notes, err) < 0)
            return -1;

    size_t slots = counts[SETTING_SLOTS] ? counts[SETTING_SLOTS] : counts[SETTING_MAXIMUM];
    return hosts_add(hosts, name, slots ? slots : bare_slots, err) ? 0 : -1;
}

int hostfile_read(struct hosts *hosts, const char *path, size_t bare_slots, struct strlist *notes,
                  struct error *err)
{
    SCOPED(textfile_close) struct textfile file = {0};
    if (textfile_open(&file, path, LARGEST_FILE, err) < 0)
        return -1;
    for (char *line; (line = textfile_next(&file));)
        if (hostfile_parse_line(hosts, line, bare_slots, notes, err) < 0)
            return error_context(err, "%s:%zu", path, file.line);
    return hosts->count ? 0 : error_set(err, "the host file %s names no host", path);
}
