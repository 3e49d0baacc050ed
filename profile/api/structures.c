/* TAU.h: metadata whose values are arrays and objects. The record has them as JSON. */
#include "base/array.h"
#include "base/json.h"
#include "base/number.h"
#include "base/secrets.h"
#include "base/text.h"
#include "profile/api/TAU.h"
#include "result/tau/file.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/turn.h"

/* A value may hold itself. */
enum { MOST_LEVELS = 32, MOST_BYTES = 1 << 20 };

struct part {
    char *key; /* NULL in an array */
    const Tau_metadata_value_t *value;
};

/* Values are shared, and the program has no way to free one, so they all stay in a list. */
struct Tau_metadata_value {
    char *text; /* NULL for an array or object */
    bool is_object;
    struct part *parts;
    size_t part_count;
    Tau_metadata_value_t *earlier;
};

static Tau_metadata_value_t *latest;

/* Needs the turn, and ends it. Takes over the model's memory. */
static Tau_metadata_value_t *add_value(Tau_metadata_value_t model, bool is_whole)
{
    Tau_metadata_value_t *value = is_whole ? malloc(sizeof *value) : NULL;
    if (value) {
        model.earlier = latest;
        *(latest = value) = model;
    } else {
        free(model.text);
        free(model.parts);
    }
    turn_end();
    return value;
}

Tau_metadata_value_t *Tau_new_text(const char *text)
{
    if (!turn_take())
        return NULL;
    char *copy = strdup(text ? text : "");
    return add_value((Tau_metadata_value_t){copy}, copy);
}

Tau_metadata_value_t *Tau_new_number(double number, int decimals)
{
    if (!turn_take())
        return NULL;
    locale_t users_locale = uselocale(number_locale());
    char *text = text_format("%.*f", decimals, number);
    uselocale(users_locale);
    return add_value((Tau_metadata_value_t){text}, text);
}

Tau_metadata_value_t *Tau_new_array(int length)
{
    if (!turn_take())
        return NULL;
    size_t count = length < 0 ? 0 : (size_t)length;
    struct part *parts = array_new(count, sizeof *parts);
    return add_value((Tau_metadata_value_t){.parts = parts, .part_count = count}, parts);
}

Tau_metadata_value_t *Tau_new_object(const char *key, Tau_metadata_value_t *value)
{
    Tau_metadata_value_t *object =
        turn_take() ? add_value((Tau_metadata_value_t){.is_object = true}, true) : NULL;
    Tau_put_member(object, key, value);
    return object;
}

void Tau_put_element(Tau_metadata_value_t *array, int index, Tau_metadata_value_t *value)
{
    if (!array || array->text || array->is_object || !turn_take())
        return;
    if (index >= 0 && (size_t)index < array->part_count)
        array->parts[index].value = value;
    else
        profiler_note("an array of metadata has %zu elements, so none has the index %d",
                      array->part_count, index);
    turn_end();
}

void Tau_put_member(Tau_metadata_value_t *object, const char *key, Tau_metadata_value_t *value)
{
    if (!object || !object->is_object || !key || !turn_take())
        return;
    size_t at = 0;
    while (at < object->part_count && strcmp(object->parts[at].key, key) != 0)
        at++;
    struct part added = {at < object->part_count ? NULL : strdup(key), value};
    if (at < object->part_count)
        object->parts[at].value = value;
    else if (added.key && ARRAY_PUSH(object->parts, object->part_count, added) < 0)
        free(added.key);
    turn_end();
}

/* `owner` is the nearest key, which tells whether a text is a secret. False beyond the limits. */
static bool write_value(struct json *json, struct part part, const char *owner)
{
    const Tau_metadata_value_t *value = part.value;
    owner = part.key ? part.key : owner;
    if (json->depth > MOST_LEVELS || ftell(json->out) > MOST_BYTES)
        return false;
    if (!value || value->text) {
        SCOPED_FREE char *text = strdup(value ? value->text : "NULL");
        if (text)
            secrets_hide_value(owner, text);
        json_text(json, part.key, text);
        return text;
    }
    json_open(json, part.key, value->is_object ? '{' : '[');
    for (size_t i = 0; i < value->part_count; i++)
        if (!write_value(json, value->parts[i], owner))
            return false;
    json_close(json, value->is_object ? '}' : ']');
    return true;
}

void Tau_structured_metadata(const char *key, Tau_metadata_value_t *value)
{
    char *text = NULL;
    size_t size;
    if (!value || value->text) {
        Tau_metadata(key, value ? value->text : "NULL");
        return;
    }
    if (!key || !turn_take())
        return;
    struct json json = {open_memstream(&text, &size)};
    bool is_whole = json.out && write_value(&json, (struct part){NULL, value}, key);
    char *marked = text_format("%s" TAU_STRUCTURED_MARK, key);
    if (json.out && fclose(json.out) == 0 && is_whole && marked)
        corescope_metadata(marked, text);
    else
        profiler_note("the metadata '%s' are left out: the limits are %d levels and %d bytes", key,
                      MOST_LEVELS, MOST_BYTES);
    free(marked);
    free(text);
    turn_end();
}
