#include "bench/user/ptt.h"

#include "base/number.h"
#include "base/text.h"
#include "base/textfile.h"
#include "bench/kernels/features.h"

#include <stdlib.h>

enum keyword {
    STREAMS,
    TYPE,
    BYTES,
    FLOPS,
    LOOP,
    DESC,
    LOADS,
    STORES,
    LOADSTORES,
    BRANCHES,
    INSTR_CONST,
    INSTR_LOOP,
    UOPS,
    KEYWORD_COUNT
};

static const struct {
    const char *name;
    const char *need; /* why a kernel must have it; NULL if it need not */
    long least, most;
} KEYWORDS[KEYWORD_COUNT] = {
    [STREAMS] = {"STREAMS", "the number of arrays", 1, KERNEL_MOST_STREAMS},
    [TYPE] = {"TYPE", "DOUBLE, SINGLE or INT"},
    [BYTES] = {"BYTES", "the bytes moved for each element", 0, PTT_MOST_COUNT},
    [FLOPS] = {"FLOPS", "the FLOPs for each element", 0, PTT_MOST_COUNT},
    [LOOP] = {"LOOP", "the elements that the code below it handles", 1, PTT_MOST_STRIDE},
    [DESC] = {"DESC"},
    [LOADS] = {"LOADS", NULL, 0, PTT_MOST_COUNT},
    [STORES] = {"STORES", NULL, 0, PTT_MOST_COUNT},
    [LOADSTORES] = {"LOADSTORES", NULL, 0, PTT_MOST_COUNT},
    [BRANCHES] = {"BRANCHES", NULL, 0, PTT_MOST_COUNT},
    [INSTR_CONST] = {"INSTR_CONST", NULL, 0, PTT_MOST_COUNT},
    [INSTR_LOOP] = {"INSTR_LOOP", NULL, 0, PTT_MOST_COUNT},
    [UOPS] = {"UOPS", NULL, 0, PTT_MOST_COUNT},
};

struct reader {
    struct ptt *ptt;
    size_t lines[KEYWORD_COUNT]; /* where each is set, or 0 */
    long numbers[KEYWORD_COUNT];
    bool in_comment, has_body;
};

/* KEYWORD_COUNT if the line is code. */
static enum keyword keyword_of(const char *line)
{
    size_t length = strcspn(line, " \t");
    const char *value = line + length + strspn(line + length, " \t");
    /* In small letters and before a label, it is an instruction of x86. */
    if (text_starts_with(line, "loop") && strspn(value, "0123456789") < strcspn(value, " \t#/"))
        return KEYWORD_COUNT;
    enum keyword keyword = 0;
    while (keyword < KEYWORD_COUNT && (length != strlen(KEYWORDS[keyword].name) ||
                                       strncasecmp(line, KEYWORDS[keyword].name, length) != 0))
        keyword++;
    return keyword;
}

/* Follows the comments, so that their words are not taken for settings. */
static bool holds_code(const char *line, bool *in_comment)
{
    bool code = false;
    for (; *line; line++) {
        if (text_starts_with(line, *in_comment ? "*/" : "/*")) {
            *in_comment = !*in_comment;
            line++;
        } else if (!*in_comment && text_starts_with(line, "//")) {
            break;
        } else {
            code |= !*in_comment && !strchr(" \t", *line);
        }
    }
    return code;
}

static int read_type(struct kernel *kernel, const char *value, struct error *err)
{
    bool is_double = strcasecmp(value, "DOUBLE") == 0, is_integer = strcasecmp(value, "INT") == 0;
    if (!is_double && !is_integer && strcasecmp(value, "SINGLE") != 0)
        return error_set(err, "'%.40s' is none of DOUBLE, SINGLE and INT", value);
    kernel->element_size = is_double ? sizeof(double) : sizeof(float);
    kernel->content = is_integer ? KERNEL_INTEGERS : KERNEL_REALS;
    return 0;
}

static int read_value(struct reader *reader, enum keyword keyword, char *value, struct error *err)
{
    if (keyword == DESC)
        return (reader->ptt->description = strdup(text_trim(value))) ? 0 : error_no_memory(err);
    char *comment = value + strcspn(value, "#/");
    if (*comment == '#' || text_starts_with(comment, "//") || text_starts_with(comment, "/*"))
        *comment = '\0';
    if (keyword == TYPE)
        return read_type(&reader->ptt->kernel, text_trim(value), err);
    return number_parse_integer(text_trim(value), KEYWORDS[keyword].least, KEYWORDS[keyword].most,
                                &reader->numbers[keyword], err);
}

static int read_line(struct reader *reader, char *line, size_t number, struct error *err)
{
    enum keyword keyword = reader->in_comment ? KEYWORD_COUNT : keyword_of(line);
    if (strlist_add(&reader->ptt->lines, keyword == KEYWORD_COUNT ? line : "") < 0)
        return error_no_memory(err);
    if (keyword == KEYWORD_COUNT) {
        bool code = holds_code(line, &reader->in_comment) && *line != '#';
        reader->has_body |= code && reader->lines[LOOP];
        return 0;
    }
    const char *name = KEYWORDS[keyword].name;
    if (reader->lines[keyword])
        return error_set(err, "%s is set already, in line %zu", name, reader->lines[keyword]);
    reader->lines[keyword] = number;
    if (read_value(reader, keyword, line + strlen(name), err) < 0)
        return error_context(err, "%s", name);
    return 0;
}

static int check_whole(const struct reader *reader, struct error *err)
{
    if (reader->in_comment)
        return error_set(err, "a comment has no end");
    for (enum keyword keyword = 0; keyword < KEYWORD_COUNT; keyword++)
        if (KEYWORDS[keyword].need && !reader->lines[keyword])
            return error_set(err, "no line sets %s: %s", KEYWORDS[keyword].name,
                             KEYWORDS[keyword].need);
    return reader->has_body ? 0 : error_set(err, "there is no code below LOOP");
}

static int number_of(const struct reader *reader, enum keyword keyword)
{
    return reader->lines[keyword] ? (int)reader->numbers[keyword] : KERNEL_UNKNOWN;
}

/* Without a length in its name, such a kernel is taken to handle one vector in a trip. */
static void note_sve(struct kernel *kernel)
{
#ifdef __aarch64__
    const char *sve = strstr(kernel->name, "sve");
    if (!sve)
        return;
    long bits = strtol(sve + strlen("sve"), NULL, 10);
    kernel->features = FEATURE_SVE;
    kernel->sve_bits = bits >= 128 && bits <= 2048 && bits % 128 == 0
                           ? (int)bits
                           : 8 * kernel->stride * kernel->element_size;
#endif
    (void)kernel;
}

static void fill_kernel(const struct reader *reader)
{
    struct ptt *ptt = reader->ptt;
    struct kernel *kernel = &ptt->kernel;
    ptt->loop_line = reader->lines[LOOP];
    kernel->name = ptt->name;
    kernel->formula = ptt->description ? ptt->description : "";
    kernel->from_file = true;
    kernel->lanes = 1;
    kernel->stride = number_of(reader, LOOP);
    kernel->streams = number_of(reader, STREAMS);
    kernel->loads = number_of(reader, LOADS);
    kernel->stores = number_of(reader, STORES);
    kernel->flops = number_of(reader, FLOPS);
    kernel->bytes = number_of(reader, BYTES);
    kernel->pass_instructions = (int)reader->numbers[INSTR_CONST];
    kernel->trip_instructions = number_of(reader, INSTR_LOOP);
    kernel->trip_uops = number_of(reader, UOPS);
    note_sve(kernel);
}

static char *name_of(const char *path)
{
    const char *name = basename(path), *suffix = strrchr(name, '.');
    return strndup(name, suffix && suffix > name ? (size_t)(suffix - name) : strlen(name));
}

int ptt_read(struct ptt *ptt, const char *path, struct error *err)
{
    if (!(ptt->path = strdup(path)) || !(ptt->name = name_of(path)))
        return error_no_memory(err);
    SCOPED(textfile_close) struct textfile file = {0};
    if (textfile_open(&file, path, PTT_MOST_BYTES, err) < 0)
        return -1;
    struct reader reader = {ptt};
    for (char *line; (line = textfile_next(&file));)
        if (read_line(&reader, text_trim(line), file.line, err) < 0)
            return error_context(err, "%s:%zu", path, file.line);
    if (check_whole(&reader, err) < 0)
        return error_context(err, "%s", path);
    fill_kernel(&reader);
    return 0;
}

void ptt_clear(struct ptt *ptt)
{
    free(ptt->path);
    free(ptt->name);
    free(ptt->description);
    strlist_clear(&ptt->lines);
    *ptt = (struct ptt){0};
}
