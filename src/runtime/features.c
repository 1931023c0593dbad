/* The device's extensions and features as text. */
#include "runtime/features.h"
#include <string.h>

#define WORD(name, ...) " " #name

const char device_extensions_and_features[] = DEVICE_EXTENSIONS(WORD) DEVICE_C_FEATURES(WORD) " ";

bool device_offers(const char *name)
{
    size_t length = strlen(name);
    for (const char *at = device_extensions_and_features + 1; (at = strstr(at, name)); at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}
