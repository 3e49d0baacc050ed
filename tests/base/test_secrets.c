#include "base/array.h"
#include "base/secrets.h"
#include "tests/support/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 512 };

/* A bar parts the arguments. */
static const char *as_command(const char *line)
{
    static char text[SIZE];
    struct strlist words = {0};
    strlist_split(&words, line, "|");
    secrets_hide_command(&words);
    char *joined = strlist_join(&words, "|");
    snprintf(text, sizeof text, "%s", joined);
    free(joined);
    strlist_clear(&words);
    return text;
}

static const char *as_value(const char *key, const char *value)
{
    static char text[SIZE];
    snprintf(text, sizeof text, "%s", value);
    secrets_hide_value(key, text);
    return text;
}

/* Each has a tilde where the secret goes. */
static const char *const FORMS[] = {
    "--password=~",
    "--password|~",
    "-token|~",
    "--db-pass|~",
    "--key=~",
    "-Djavax.net.ssl.keyStorePassword=~",
    "env|API_KEY=~",
    "env|AWS_SECRET_ACCESS_KEY=~",
    "env|PGPASSWORD=~",
    "env|GITHUB_TOKEN_2=~",
    "postgres://ann:~@db:5432/x",
    "--url=https://host/a?n=1&access_token=~&m=2",
    "-H|Authorization: Bearer ~",
    "-H|X-Api-Key: ~",
    "-u|ann:~",
    "sh|-c|TOKEN=~ ./app --secret ~; curl -H 'Authorization: Basic ~' -u ann:~ host",
    "sh|-c|app --password '~' -n 3",
    "{\"n\": 1, \"apiKey\": \"~\", \"argv\": [\"--token\", \"~\"]}",
    "{\\\"password\\\":\\\"~\\\"}",
    "Server=db;Pwd=~",
};

static const char *filled(char *text, const char *form, const char *secret, char bar)
{
    char *end = text;
    for (; *form; form++)
        if (*form == '~')
            end = stpcpy(end, secret);
        else
            *end++ = (char)(*form == '|' ? bar : *form);
    *end = '\0';
    return text;
}

START_TEST(any_secret_in_any_form_becomes_stars_and_the_rest_stays)
{
    static const char alphabet[] = "abcxyzABCXYZ0189_-+.!%$";
    uint64_t seed = 1;
    for (int round = 0; round < 4000; round++) {
        char secret[40] = "q", given[SIZE], expected[SIZE];
        for (uint32_t i = 1, length = 4 + unit_random(&seed, 30); i < length; i++)
            secret[i] = alphabet[unit_random(&seed, sizeof alphabet - 1)];
        const char *form = FORMS[unit_random(&seed, ARRAY_LENGTH(FORMS))];
        ck_assert_str_eq(as_command(filled(given, form, secret, '|')),
                         filled(expected, form, "***", '|'));
        ck_assert_str_eq(as_value("Command Line", filled(given, form, secret, ' ')),
                         filled(expected, form, "***", ' '));
    }
}
END_TEST

START_TEST(odd_secrets_are_hidden_whole)
{
    static const char *const cases[][2] = {
        {"--password|two words|-n|3", "--password|***|-n|3"},
        {"--password=two words&more|x", "--password=***|x"},
        {"--password=1234|--api-key|77", "--password=***|--api-key|**"},
        {"--token=123456", "--token=***"},
        {"sh|-c|a \"--password=b c\" --secret d\\ e f",
         "sh|-c|a \"--password=***\" --secret *** f"},
        {"s3://id:a/b+c@bucket/x", "s3://id:***@bucket/x"},
        {"ftp://ann:a@b@host/x", "ftp://ann:***@host/x"},
        {"https://0123456789abcdef0123@host/x", "https://***@host/x"},
        {"-t|ghp_0123456789abcdefABCDEF|AKIAIOSFODNN7EXAMPLE", "-t|***|***"},
        {"eyJhbGciOiJIUzI1NiJ9.eyJhIjoxfQ.c2ln", "***"},
        {"--keys=0123456789abcdef0123", "--keys=***"},
        {"-----BEGIN PRIVATE KEY-----\nTUlJ\n-----END PRIVATE KEY-----\n",
         "-----BEGIN PRIVATE KEY-----***\n"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++)
        ck_assert_str_eq(as_command(cases[i][0]), cases[i][1]);
}
END_TEST

START_TEST(a_benchmarks_parameters_survive)
{
    static const char *const lines[] = {
        "--keys=1000|--keyword|solve|--tokens-per-batch|512|--key-range=1000000",
        "sort|--key=2|--key|2,3nr|--pass|2|--passes=10|--monkey=yes|--bypass=l2",
        "--password-file|/etc/pw|--key-size=4096|--no-password|input|--auth=none",
        "--use-token|--verbose|--key-distribution|zipf|--tokenizer=bpe|--author=ann",
        "http://host:8080/a@b?n=1|ssh://git@host/x|-c|S0:0-3@S1:0-3|-u|1000:1000",
        "PWD=/home/ann|hf_energy_of_the_water_molecule.inp|/runs/key=a/app|Token::next",
    };
    for (size_t i = 0; i < ARRAY_LENGTH(lines); i++) {
        char line[SIZE];
        ck_assert_str_eq(as_command(lines[i]), lines[i]);
        ck_assert_str_eq(as_value("Command Line", filled(line, lines[i], "", ' ')), line);
    }
}
END_TEST

START_TEST(metadata_is_judged_by_its_key_and_a_name_by_its_url)
{
    ck_assert_str_eq(as_value("Database Password", "a b c"), "***");
    ck_assert_str_eq(as_value("token : main [call 1 at 2]", "abcd"), "***");
    ck_assert_str_eq(as_value("size : read_password [call 1 at 2]", "abcd"), "abcd");
    char name[] = "key=red <file=http://a:bcde@host/x?sig=fghi>";
    secrets_hide_in_url(name);
    ck_assert_str_eq(name, "key=red <file=http://a:***@host/x?sig=***>");
}
END_TEST

START_TEST(damaged_text_never_grows)
{
    uint64_t seed = 2;
    for (int round = 0; round < 20000; round++) {
        char text[SIZE];
        filled(text, FORMS[unit_random(&seed, ARRAY_LENGTH(FORMS))], "a\"b' \\", ' ');
        unit_mutate(&seed, text, sizeof text);
        char *exact = strndup(text, unit_random(&seed, 100));
        size_t length = strlen(exact);
        secrets_hide_argument(round % 2 ? "-c" : NULL, exact);
        ck_assert_uint_le(strlen(exact), length);
        free(exact);
    }
}
END_TEST

UNIT_SUITE("secrets", any_secret_in_any_form_becomes_stars_and_the_rest_stays,
           odd_secrets_are_hidden_whole, a_benchmarks_parameters_survive,
           metadata_is_judged_by_its_key_and_a_name_by_its_url, damaged_text_never_grows)
