/* Reads the WEFT_* environment variables. */
#include "util/settings.h"
#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

static struct settings values;

static setting_text read_text(const char *variable, setting_text fallback)
{
    const char *text = secure_getenv(variable);
    return text && *text ? text : fallback;
}

static setting_number read_number(const char *variable, setting_number fallback)
{
    const char *text = read_text(variable, "");
    char *end;
    errno = 0;
    setting_number number = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && !errno ? number : fallback;
}

static setting_flag read_flag(const char *variable, setting_flag fallback)
{
    return read_number(variable, fallback) != 0;
}

static void read_all(void)
{
#define X(kind, field, variable, fallback) values.field = read_##kind(variable, fallback);
    SETTINGS(X)
#undef X
}

const struct settings *settings(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_all);
    return &values;
}
