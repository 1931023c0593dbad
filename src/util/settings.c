/* Reads the WEFT_* environment variables. */
#include "util/settings.h"
#include "abi/check.h"
#include "util/common.h"
#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct settings values;
const struct settings *_Atomic settings_if_read;

static setting_text read_text(const char *variable, setting_text fallback)
{
    const char *text = secure_getenv(variable);
    return text && *text ? text : fallback;
}

bool settings_parse_number(const char *text, setting_number *number)
{
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && !errno;
}

static setting_number read_number(const char *variable, setting_number fallback)
{
    setting_number number;
    return settings_parse_number(read_text(variable, ""), &number) ? number : fallback;
}

static setting_flag read_flag(const char *variable, setting_flag fallback)
{
    return read_number(variable, fallback) != 0;
}

static setting_checks checks_named(const char *word, size_t length)
{
    static const struct {
        const char *name;
        setting_checks checks;
    } names[] = {
        {"all", CHECKS_ALL},          {"bounds", CHECK_BOUNDS},
        {"races", CHECK_RACES},       {"uninitialized", CHECK_UNINITIALIZED},
        {"barriers", CHECK_BARRIERS}, {"arithmetic", CHECK_ARITHMETIC},
        {"api", CHECK_API},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strlen(names[i].name) == length && memcmp(names[i].name, word, length) == 0)
            return names[i].checks;
    return 0;
}

bool settings_parse_checks(const char *list, setting_checks *checks)
{
    bool are_all_known = true;
    *checks = 0;
    for (size_t length; *(list += strspn(list, ", ")); list += length) {
        length = strcspn(list, ", ");
        setting_checks named = checks_named(list, length);
        *checks |= named;
        are_all_known &= named != 0;
    }
    return are_all_known;
}

/* A misspelt check is not passed over in silence, as the run would then look clean. */
static setting_checks read_checks(const char *variable, setting_checks fallback)
{
    const char *list = read_text(variable, "0");
    setting_checks checks = fallback;
    if (strcmp(list, "0") != 0 && !settings_parse_checks(list, &checks))
        fprintf(stderr, "weft: %s has a word that is none of " CHECK_NAMES "\n", variable);
    return checks;
}

static void read_all(void)
{
#define X(kind, field, variable, fallback) values.field = read_##kind(variable, fallback);
    SETTINGS(X)
#undef X
}

const struct settings *settings_read(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_all);
    settings_if_read = &values;
    return &values;
}
