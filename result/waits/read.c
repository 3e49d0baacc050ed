/* Reads the metadata WAITS_KEY. A late rank's site and activity keep that rank's numbers for now.
 */
#include "base/clock.h"
#include "base/keyed.h"
#include "result/waits/index.h"

#include <cJSON.h>
#include <stdlib.h>

enum { MOST_FIELDS = 9 };

/* One element of a list. A field is a text or a number. */
struct fields {
    const char *texts[MOST_FIELDS];
    double numbers[MOST_FIELDS];
};

struct rank_reader {
    struct waits *waits;
    struct rank_numbers *numbers;
    int rank;
};

static double seconds_of(double nanoseconds)
{
    return nanoseconds / NANOSECONDS_PER_SECOND;
}

static const char *intern(struct waits_index *index, const char *text)
{
    long number = keyset_add(&index->texts, text, strlen(text));
    return number < 0 ? NULL : keyset_key(&index->texts, (size_t)number);
}

static struct sampled_site *sampled_at(const struct rank_reader *reader, int32_t site)
{
    struct waits_index *index = reader->waits->index;
    int32_t key[] = {reader->rank, site};
    struct sampled_site *sampled =
        KEYED_ELEMENT(&index->sampled_keys, key, index->sampled, index->sampled_count);
    if (sampled) {
        sampled->rank = reader->rank;
        sampled->site = site;
    }
    return sampled;
}

/* Copies that the compiler has made of one line are one site. */
static bool add_site(const struct rank_reader *reader, const struct fields *fields)
{
    struct waits *waits = reader->waits;
    struct wait_site model = {intern(waits->index, fields->texts[0]),
                              intern(waits->index, fields->texts[1]),
                              intern(waits->index, fields->texts[2]), (int)fields->numbers[3]};
    uintptr_t key[] = {(uintptr_t)model.call, model.line ? 0 : (uintptr_t)model.routine,
                       (uintptr_t)model.file, (uintptr_t)model.line};
    struct wait_site *site =
        model.call && model.routine && model.file
            ? KEYED_ELEMENT(&waits->index->sites, key, waits->sites, waits->site_count)
            : NULL;
    int32_t *number = ARRAY_APPEND(reader->numbers->sites, reader->numbers->site_count);
    if (!site || !number)
        return false;
    if (waits->index->sites.added)
        *site = model;
    *number = (int32_t)(site - waits->sites);
    site->calls += fields->numbers[4];
    site->seconds += seconds_of(fields->numbers[5]);
    site->untold_seconds += seconds_of(fields->numbers[6]);
    struct sampled_site *sampled = fields->numbers[7] ? sampled_at(reader, *number) : NULL;
    if (sampled) {
        sampled->calls += fields->numbers[7];
        sampled->seconds += seconds_of(fields->numbers[8]);
    }
    return sampled || !fields->numbers[7];
}

static bool add_activity(const struct rank_reader *reader, const struct fields *fields)
{
    struct waits *waits = reader->waits;
    struct wait_activity model = {
        intern(waits->index, fields->texts[0]),
        number_at(reader->numbers->sites, reader->numbers->site_count, (int32_t)fields->numbers[1]),
        fields->numbers[2] != 0};
    uintptr_t key[] = {(uintptr_t)model.timer, (uintptr_t)model.site, model.is_in_call};
    struct wait_activity *activity = model.timer
                                         ? KEYED_ELEMENT(&waits->index->activities, key,
                                                         waits->activities, waits->activity_count)
                                         : NULL;
    int32_t *number = ARRAY_APPEND(reader->numbers->activities, reader->numbers->activity_count);
    if (!activity || !number)
        return false;
    *activity = model;
    *number = (int32_t)(activity - waits->activities);
    return true;
}

static bool add_wait(const struct rank_reader *reader, const struct fields *fields)
{
    const double *numbers = fields->numbers;
    struct wait *wait = ARRAY_APPEND(reader->waits->items, reader->waits->count);
    if (wait)
        *wait = (struct wait){{(enum wait_kind)numbers[1], reader->numbers->sites[(int)numbers[0]],
                               (int)numbers[2], (int32_t)numbers[3], (int32_t)numbers[4]},
                              reader->rank,
                              {numbers[6], seconds_of(numbers[7]), seconds_of(numbers[8]),
                               numbers[5] ? WAIT_ESTIMATED : WAIT_MEASURED}};
    return wait;
}

static bool add_specimen(const struct rank_reader *reader, const struct fields *fields)
{
    const double *numbers = fields->numbers;
    const struct rank_numbers *own = reader->numbers;
    struct sampled_site *sampled = sampled_at(reader, own->sites[(int)numbers[0]]);
    struct told_specimen *specimen =
        sampled ? ARRAY_APPEND(sampled->specimens, sampled->specimen_count) : NULL;
    if (specimen)
        *specimen = (struct told_specimen){
            (uint64_t)numbers[2],
            (enum specimen_role)numbers[1],
            number_at(own->activities, own->activity_count, (int32_t)numbers[3]),
            (int)numbers[4],
            (uint32_t)numbers[5],
            seconds_of(numbers[6])};
    return specimen;
}

/*
 * A list's form has a letter for each field: text, own site, kind, role, boolean, a number that may
 * be RESULT_NONE, a line, a 32-bit word, or a wider amount.
 */
static const struct list {
    const char *key, *form;
    bool (*add)(const struct rank_reader *reader, const struct fields *fields);
} LISTS[] = {{"sites", "tttlaaaaa", add_site},
             {"activities", "tnb", add_activity},
             {"waits", "sknnnbaaa", add_wait},
             {"specimens", "sranlwa", add_specimen}};

static bool is_in_range(char letter, double number, int site_count)
{
    double end = letter == 's'   ? site_count
                 : letter == 'k' ? WAIT_KIND_COUNT
                 : letter == 'r' ? SPECIMEN_ROLE_COUNT
                 : letter == 'b' ? 2
                 : letter == 'w' ? 0x1p32
                 : letter == 'a' ? 0x1p63
                                 : 0x1p31;
    return number >= (letter == 'n' ? RESULT_NONE : 0) && number < end && number == floor(number);
}

/* Further fields are ignored, so that a later release can add some. */
static bool take_fields(struct fields *fields, const cJSON *element, const char *form,
                        int site_count)
{
    const cJSON *field = cJSON_IsArray(element) ? element->child : NULL;
    for (size_t i = 0; form[i]; i++, field = field->next) {
        if (!field || (form[i] == 't' ? !cJSON_IsString(field)
                                      : !cJSON_IsNumber(field) ||
                                            !is_in_range(form[i], field->valuedouble, site_count)))
            return false;
        fields->texts[i] = field->valuestring;
        fields->numbers[i] = field->valuedouble;
    }
    return true;
}

/* Without a reader it only checks. */
static bool read_lists(const struct rank_reader *reader, const cJSON *root)
{
    int site_count = cJSON_GetArraySize(cJSON_GetObjectItemCaseSensitive(root, LISTS->key));
    for (const struct list *list = LISTS; list < LISTS + ARRAY_LENGTH(LISTS); list++) {
        const cJSON *elements = cJSON_GetObjectItemCaseSensitive(root, list->key);
        struct fields fields;
        if (!cJSON_IsArray(elements))
            return false;
        for (const cJSON *element = elements->child; element; element = element->next)
            if (!take_fields(&fields, element, list->form, site_count) ||
                (reader && !list->add(reader, &fields)))
                return false;
    }
    return true;
}

static bool add_text(struct waits *waits, int rank, const char *text)
{
    struct waits_index *index = waits->index;
    cJSON *root = cJSON_Parse(text);
    struct rank_reader reader = {waits, .rank = rank};
    bool is_sound = read_lists(NULL, root);
    if (is_sound)
        reader.numbers = KEYED_ELEMENT(&index->ranks, rank, index->numbers, index->number_count);
    bool went_well = !is_sound || (reader.numbers && read_lists(&reader, root));
    ++*(is_sound ? &waits->rank_count : &waits->damaged_count);
    cJSON_Delete(root);
    return went_well;
}

int waits_add_rank(struct waits *waits, const struct result_rank *rank, struct error *err)
{
    const char *text = NULL;
    for (size_t i = 0; i + 1 < rank->metadata.count; i += 2)
        if (strcmp(rank->metadata.items[i], WAITS_KEY) == 0)
            text = rank->metadata.items[i + 1];
    if (!text)
        return 0;
    if (!waits->index) {
        if (!(waits->index = calloc(1, sizeof *waits->index)))
            return error_no_memory(err);
        waits->index->repeat = rank->repeat;
    }
    if (rank->repeat != waits->index->repeat ||
        keyset_find(&waits->index->ranks, &rank->rank, sizeof rank->rank) >= 0)
        return 0;
    return add_text(waits, rank->rank, text) ? 0 : error_no_memory(err);
}
