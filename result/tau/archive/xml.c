/*
 * TAU's XML is a series of <profile_xml> documents, with 0 bytes between some. Expat gets them
 * inside a root of ours. No DTD can stand there, so a file can declare no entities.
 */
#include "base/keyed.h"
#include "base/number.h"
#include "result/tau/archive/formats.h"

#include <expat.h>
#include <math.h>

#define ROOT "archive"

enum { DEEPEST = 64, LONGEST_MARKUP = 1 << 20, LONGEST_NUMBER = 400, EVENT_NUMBERS = 6 };

enum element {
    OUTSIDE, /* any document */
    IGNORED, /* such as the statistics */
    DOCUMENT,
    THREAD,
    METADATA,
    ATTRIBUTE,
    DEFINITIONS,
    METRIC,
    TIMER,
    USER_EVENT,
    PROFILE,
    TIMER_ROWS,
    EVENT_ROWS,
    NAME,
    DETAIL, /* a timer's group, or an attribute's value */
    IN_DETAIL,
};

static const struct {
    enum element parent, element;
    const char *tag;
} GRAMMAR[] = {
    {ATTRIBUTE, NAME, "name"},
    {ATTRIBUTE, DETAIL, "value"},
    {METADATA, ATTRIBUTE, "attribute"},
    {TIMER, NAME, "name"},
    {TIMER, DETAIL, "group"},
    {DEFINITIONS, TIMER, "event"},
    {DEFINITIONS, USER_EVENT, "userevent"},
    {DEFINITIONS, METRIC, "metric"},
    {USER_EVENT, NAME, "name"},
    {METRIC, NAME, "name"},
    {OUTSIDE, DOCUMENT, "profile_xml"},
    {DOCUMENT, THREAD, "thread"},
    {DOCUMENT, DEFINITIONS, "definitions"},
    {DOCUMENT, PROFILE, "profile"},
    {THREAD, METADATA, "metadata"},
    {PROFILE, TIMER_ROWS, "interval_data"},
    {PROFILE, EVENT_ROWS, "atomic_data"},
};

struct xml_text {
    char *bytes; /* ends with a 0 byte once it is not NULL */
    size_t size, room;
};

struct definition {
    const char *name, *group;
    long metric;
};

struct definitions {
    struct keyset keys; /* of a thread's number, an element and an id */
    struct definition *items;
    size_t count;
};

/* What is known of the threads of the present document. */
struct scope {
    struct keyset keys; /* their `id` attributes */
    struct tau_id *ids;
    size_t count;
    struct definitions definitions;
};

enum { ALL_THREADS = -1 };

struct xml_reader {
    struct tau_archive *archive;
    XML_Parser parser;
    struct error *err;
    bool failed;
    XML_Size failed_line; /* Expat moves on a little after it was stopped */
    size_t unheard;       /* the bytes that Expat has got since it last called */
    enum element open[DEEPEST + 1];
    size_t depth;

    struct definitions shared;
    struct scope scope;
    bool has_thread; /* the document does */
    long thread;     /* that the open element is about: in `scope`, or ALL_THREADS */
    long defined;    /* the id of the open definition */
    struct xml_text name, detail;
    struct strlist pairs;
    size_t pair_bytes;

    long metrics[TAU_ARCHIVE_MOST_METRICS]; /* of the open rows */
    size_t metric_count;
    double numbers[3 + 2 * TAU_ARCHIVE_MOST_METRICS];
    size_t number_count;
    char word[LONGEST_NUMBER + 1];
    size_t word_size;
};

/* ---- Text ---- */

/* TAU writes names as the bytes that they are, UTF-8 or not. They pass Expat as U+F7xx. */
static int describe_bytes(void *context, const XML_Char *name, XML_Encoding *encoding)
{
    (void)context, (void)name;
    *encoding = (XML_Encoding){0};
    for (int byte = 0; byte < 256; byte++)
        encoding->map[byte] =
            (byte >= ' ' && byte < 0x80) || byte == '\t' || byte == '\n' || byte == '\r'
                ? byte
                : 0xf700 + byte;
    return XML_STATUS_OK;
}

static int append(struct xml_text *text, const char *part, size_t size, struct error *err)
{
    if (archive_check_text_size(text->size + size, err) < 0)
        return -1;
    if (text->size + size >= text->room) {
        char *larger = realloc(text->bytes, 2 * text->size + size + 1);
        if (!larger)
            return error_no_memory(err);
        text->bytes = larger;
        text->room = 2 * text->size + size + 1;
    }
    const unsigned char *at = (const unsigned char *)part, *end = at + size;
    while (at < end) {
        bool is_byte = at[0] == 0xef && end - at >= 3 && (at[1] & 0xfc) == 0x9c;
        text->bytes[text->size++] = (char)(is_byte ? at[1] << 6 | (at[2] & 0x3f) : *at);
        at += is_byte ? 3 : 1;
    }
    text->bytes[text->size] = '\0';
    return 0;
}

static int restart(struct xml_text *text, struct error *err)
{
    text->size = 0;
    return append(text, "", 0, err);
}

static const char *attribute_of(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return "";
}

static int number_of(const char **attributes, const char *name, long *number, struct error *err)
{
    if (number_parse_integer(attribute_of(attributes, name), 0, INT32_MAX, number, err) < 0)
        return error_context(err, "attribute %s", name);
    return 0;
}

/* ---- Threads and definitions ---- */

static void clear_definitions(struct definitions *definitions)
{
    keyset_clear(&definitions->keys);
    free(definitions->items);
    *definitions = (struct definitions){0};
}

static void clear_scope(struct scope *scope)
{
    clear_definitions(&scope->definitions);
    keyset_clear(&scope->keys);
    free(scope->ids);
    *scope = (struct scope){0};
}

static int begin_thread(struct xml_reader *reader, const char **attributes)
{
    struct scope *scope = &reader->scope;
    const char *key = attribute_of(attributes, "id");
    long node, context, thread;
    if (number_of(attributes, "node", &node, reader->err) < 0 ||
        number_of(attributes, "context", &context, reader->err) < 0 ||
        number_of(attributes, "thread", &thread, reader->err) < 0)
        return -1;
    /* The definitions of a thread's snapshots may go on in the next document; no others do. */
    if (!reader->has_thread && keyset_find(&scope->keys, key, strlen(key)) < 0)
        clear_scope(scope);
    reader->has_thread = true;
    struct tau_id *id = KEYED_TEXT(&scope->keys, key, scope->ids, scope->count);
    if (!id)
        return error_no_memory(reader->err);
    *id = (struct tau_id){(int)node, (int)context, (int)thread};
    reader->thread = id - scope->ids;
    return 0;
}

static int choose_thread(struct xml_reader *reader, const char **attributes, bool may_be_all)
{
    const char *key = attribute_of(attributes, "thread");
    if (may_be_all && strcmp(key, "*") == 0) {
        tau_archive_share_first_metadata(reader->archive);
        reader->thread = ALL_THREADS;
    } else if ((reader->thread = keyset_find(&reader->scope.keys, key, strlen(key))) < 0) {
        return error_set(reader->err, "no <thread> of this document has the id '%.60s'", key);
    }
    return 0;
}

static int define(struct xml_reader *reader, enum element kind)
{
    enum { MOST_DEFINITIONS = 1 << 24 };
    struct definitions *set =
        reader->thread == ALL_THREADS ? &reader->shared : &reader->scope.definitions;
    long key[] = {reader->thread, kind, reader->defined};
    struct definition *it = KEYED_ELEMENT(&set->keys, key, set->items, set->count);
    if (!it)
        return error_no_memory(reader->err);
    if (set->count > MOST_DEFINITIONS)
        return error_set(reader->err, "more than the limit of %d definitions", MOST_DEFINITIONS);
    if (kind == METRIC)
        it->metric = tau_archive_metric(reader->archive, reader->name.bytes, reader->err);
    return it->metric >= 0 &&
                   (it->name =
                        tau_archive_text(reader->archive, reader->name.bytes, reader->err)) &&
                   (it->group =
                        tau_archive_text(reader->archive, reader->detail.bytes, reader->err))
               ? 0
               : -1;
}

static const struct definition *look_up(struct xml_reader *reader, enum element kind, double id)
{
    const struct definitions *sets[] = {&reader->scope.definitions, &reader->shared};
    for (size_t i = 0; i < ARRAY_LENGTH(sets) && id >= 0 && id <= INT32_MAX && id == floor(id);
         i++) {
        long key[] = {i ? ALL_THREADS : reader->thread, kind, (long)id};
        long number = keyset_find(&sets[i]->keys, key, sizeof key);
        if (number >= 0)
            return &sets[i]->items[number];
    }
    return error_null(reader->err, "%s %.16g is not defined",
                      kind == METRIC  ? "metric"
                      : kind == TIMER ? "event"
                                      : "user event",
                      id);
}

static int add_pair(struct xml_reader *reader)
{
    if (reader->pairs.count / 2 == ARCHIVE_MOST_PAIRS)
        return error_set(reader->err, "more than the limit of %d items of metadata",
                         ARCHIVE_MOST_PAIRS);
    strlist_add_all(&reader->pairs, (char *[]){reader->name.bytes, reader->detail.bytes, NULL});
    reader->pair_bytes += reader->name.size + reader->detail.size;
    return archive_check_text_size(reader->pair_bytes, reader->err);
}

static int store_pairs(struct xml_reader *reader)
{
    int status = tau_archive_add_metadata(reader->archive, &reader->scope.ids[reader->thread],
                                          &reader->pairs, reader->err);
    strlist_clear(&reader->pairs);
    reader->pair_bytes = 0;
    return status;
}

/* ---- Rows ---- */

static int begin_timer_rows(struct xml_reader *reader, const char **attributes)
{
    SCOPED(strlist_clear) struct strlist ids = {0};
    if (strlist_split(&ids, attribute_of(attributes, "metrics"), " ") < 0)
        return error_no_memory(reader->err);
    if (!ids.count)
        return error_set(reader->err, "<interval_data> names no metrics");
    /* No metric can be begun twice, so `metrics` has room for all. */
    for (reader->metric_count = 0; reader->metric_count < ids.count; reader->metric_count++) {
        const struct definition *it;
        long id;
        if (number_parse_integer(ids.items[reader->metric_count], 0, INT32_MAX, &id, reader->err) ||
            !(it = look_up(reader, METRIC, (double)id)) ||
            tau_archive_begin_metric(reader->archive, it->metric, reader->err) < 0)
            return -1;
        reader->metrics[reader->metric_count] = it->metric;
    }
    return 0;
}

static int add_row(struct xml_reader *reader, enum element rows)
{
    const double *number = reader->numbers;
    const struct definition *it = look_up(reader, rows == TIMER_ROWS ? TIMER : USER_EVENT, *number);
    reader->number_count = 0;
    if (!it)
        return -1;
    if (rows == EVENT_ROWS)
        return tau_archive_add_event(
            reader->archive,
            (struct tau_event){it->name, number[1], number[2], number[3], number[4], number[5]},
            reader->err);
    for (size_t i = 0; i < reader->metric_count; i++)
        if (tau_archive_add_timer(reader->archive, reader->metrics[i],
                                  (struct tau_timer){it->name, it->group, number[1], number[2],
                                                     number[3 + 2 * i], number[4 + 2 * i]},
                                  reader->err) < 0)
            return -1;
    return 0;
}

static size_t row_length(const struct xml_reader *reader, enum element rows)
{
    return rows == EVENT_ROWS ? EVENT_NUMBERS : 3 + 2 * reader->metric_count;
}

static int end_word(struct xml_reader *reader, enum element rows)
{
    char *end;
    if (!reader->word_size)
        return 0;
    reader->word[reader->word_size] = '\0';
    reader->word_size = 0;
    reader->numbers[reader->number_count++] = tau_parse_number(reader->word, &end, number_locale());
    if (*end)
        return error_set(reader->err, "'%.40s' is not a number", reader->word);
    return reader->number_count == row_length(reader, rows) ? add_row(reader, rows) : 0;
}

static int take_words(struct xml_reader *reader, enum element rows, const char *text, size_t size)
{
    for (const char *at = text; at < text + size; at++) {
        if ((unsigned char)*at <= ' ') {
            if (end_word(reader, rows) < 0)
                return -1;
        } else if (reader->word_size == LONGEST_NUMBER) {
            return error_set(reader->err, "'%.40s...' is not a number", reader->word);
        } else {
            reader->word[reader->word_size++] = *at;
        }
    }
    return 0;
}

static int end_rows(struct xml_reader *reader, enum element rows)
{
    if (end_word(reader, rows) < 0)
        return -1;
    if (reader->number_count)
        return error_set(reader->err, "the last row has %zu of %zu numbers", reader->number_count,
                         row_length(reader, rows));
    return 0;
}

/* ---- Elements ---- */

static enum element element_of(enum element parent, const char *tag)
{
    for (size_t i = 0; i < ARRAY_LENGTH(GRAMMAR); i++)
        if (GRAMMAR[i].parent == parent && strcmp(GRAMMAR[i].tag, tag) == 0)
            return GRAMMAR[i].element;
    /* XML tools need a root around the documents, so users add one. */
    return parent == OUTSIDE ? OUTSIDE : parent >= DETAIL ? IN_DETAIL : IGNORED;
}

static int begin_element(struct xml_reader *reader, const char *tag, const char **attributes)
{
    if (reader->depth == DEEPEST)
        return error_set(reader->err, "more than the limit of %d nested elements", DEEPEST);
    enum element element = element_of(reader->open[reader->depth], tag);
    switch (reader->open[++reader->depth] = element) {
    case DOCUMENT:
        reader->has_thread = false;
        return 0;
    case THREAD:
        return begin_thread(reader, attributes);
    case DEFINITIONS:
    case PROFILE:
        return choose_thread(reader, attributes, element == DEFINITIONS);
    case METRIC:
    case TIMER:
    case USER_EVENT:
    case ATTRIBUTE:
        if (element != ATTRIBUTE && number_of(attributes, "id", &reader->defined, reader->err) < 0)
            return -1;
        return restart(&reader->name, reader->err) < 0 ? -1 : restart(&reader->detail, reader->err);
    case IN_DETAIL: /* A structured value becomes its words. */
        return reader->detail.size && reader->detail.bytes[reader->detail.size - 1] != ' '
                   ? append(&reader->detail, " ", 1, reader->err)
                   : 0;
    case TIMER_ROWS:
        return begin_timer_rows(reader, attributes);
    default:
        return 0;
    }
}

static int end_element(struct xml_reader *reader)
{
    enum element element = reader->open[reader->depth--];
    switch (element) {
    case ATTRIBUTE:
        return add_pair(reader);
    case METADATA:
        return store_pairs(reader);
    case METRIC:
    case TIMER:
    case USER_EVENT:
        return define(reader, element);
    case TIMER_ROWS:
    case EVENT_ROWS:
        return end_rows(reader, element);
    case PROFILE:
        return tau_archive_end_profile(reader->archive, reader->scope.ids[reader->thread],
                                       reader->err);
    default:
        return 0;
    }
}

static int take_text(struct xml_reader *reader, const char *text, size_t size)
{
    enum element element = reader->open[reader->depth];
    if (element == TIMER_ROWS || element == EVENT_ROWS)
        return take_words(reader, element, text, size);
    if (element >= NAME)
        return append(element == NAME ? &reader->name : &reader->detail, text, size, reader->err);
    return 0;
}

/* ---- Expat ---- */

static int fail_here(struct xml_reader *reader, const struct archive_stream *stream)
{
    XML_Size line = reader->failed ? reader->failed_line : XML_GetCurrentLineNumber(reader->parser);
    return error_context(reader->err, "%s:%llu", stream->path, (unsigned long long)line);
}

static void settle(struct xml_reader *reader, int status)
{
    reader->unheard = 0;
    if (status >= 0)
        return;
    reader->failed = true;
    reader->failed_line = XML_GetCurrentLineNumber(reader->parser);
    XML_StopParser(reader->parser, XML_FALSE);
}

/* Expat may call a few more times after it was stopped. */
static void on_start(void *context, const XML_Char *tag, const XML_Char **attributes)
{
    if (!((struct xml_reader *)context)->failed)
        settle(context, begin_element(context, tag, attributes));
}

static void on_end(void *context, const XML_Char *tag)
{
    (void)tag;
    if (!((struct xml_reader *)context)->failed)
        settle(context, end_element(context));
}

static void on_text(void *context, const XML_Char *text, int size)
{
    if (!((struct xml_reader *)context)->failed)
        settle(context, take_text(context, text, (size_t)size));
}

/* Expat holds a tag or comment until it is whole, and old versions search it again each time. */
static int feed(struct xml_reader *reader, const char *bytes, size_t size)
{
    if ((reader->unheard += size) > LONGEST_MARKUP)
        return error_set(reader->err, "a tag or comment is over the limit of %d bytes",
                         LONGEST_MARKUP);
    if (XML_Parse(reader->parser, bytes, (int)size, XML_FALSE) == XML_STATUS_OK)
        return 0;
    if (reader->failed)
        return -1;
    return error_set(reader->err, "not TAU's XML: %s",
                     XML_ErrorString(XML_GetErrorCode(reader->parser)));
}

/* A file of snapshots lacks its last tag while the program runs, or if it was killed. */
static int finish(struct xml_reader *reader)
{
    static const char END[] = "</" ROOT ">";
    if (XML_Parse(reader->parser, END, sizeof END - 1, XML_TRUE) == XML_STATUS_OK)
        return 0;
    if (reader->failed)
        return -1;
    if (XML_GetErrorCode(reader->parser) != XML_ERROR_TAG_MISMATCH ||
        reader->open[reader->depth] != DOCUMENT || !reader->has_thread)
        return error_set(reader->err, "the file is cut short");
    reader->thread = (long)reader->scope.count - 1;
    strlist_add_all(&reader->pairs, (char *[]){TAU_CUT_SHORT_KEY, "yes", NULL});
    return store_pairs(reader);
}

static size_t drop_zeros(char *bytes, size_t size)
{
    char *to = memchr(bytes, '\0', size);
    for (const char *at = to; to && at < bytes + size; at++)
        if (*at)
            *to++ = *at;
    return to ? (size_t)(to - bytes) : size;
}

/* Past the byte order marks and blanks. */
static char *first_character(const struct archive_stream *stream)
{
    char *at = stream->at;
    while (at < stream->end && *at && strchr(" \t\r\n\xef\xbb\xbf", *at))
        at++;
    return at;
}

static int read_all(struct xml_reader *reader, struct archive_stream *stream)
{
    static const char START[] = "<" ROOT ">", DECLARATION[] = "<?xml ";
    /* Inside our root a declaration is not allowed, but any other instruction is. */
    char *first = first_character(stream);
    if (stream->end - first > (long)sizeof DECLARATION &&
        memcmp(first, DECLARATION, sizeof DECLARATION - 1) == 0)
        first[2] = '_';
    int status = feed(reader, START, sizeof START - 1), more = 1;
    while (status == 0 && more > 0) {
        status =
            feed(reader, stream->at, drop_zeros(stream->at, (size_t)(stream->end - stream->at)));
        if (status == 0 && (more = archive_stream_fill(stream, reader->err)) < 0)
            return -1;
    }
    return status < 0 || finish(reader) < 0 ? fail_here(reader, stream) : 0;
}

bool archive_is_xml(const struct archive_stream *stream)
{
    const char *first = first_character(stream);
    return first < stream->end && *first == '<';
}

int archive_read_xml(struct tau_archive *archive, struct archive_stream *stream, struct error *err)
{
    SCOPED_FREE struct xml_reader *reader = array_new(1, sizeof *reader);
    if (!reader || !(reader->parser = XML_ParserCreate("bytes")))
        return error_no_memory(err);
    reader->archive = archive;
    reader->err = err;
    XML_SetUserData(reader->parser, reader);
    XML_SetUnknownEncodingHandler(reader->parser, describe_bytes, NULL);
    XML_SetElementHandler(reader->parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader->parser, on_text);
    int status = read_all(reader, stream);
    XML_ParserFree(reader->parser);
    clear_scope(&reader->scope);
    clear_definitions(&reader->shared);
    strlist_clear(&reader->pairs);
    free(reader->name.bytes);
    free(reader->detail.bytes);
    return status;
}
