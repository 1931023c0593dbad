#include "compiler/frontend/text.h"
#include <string.h>

void blank_stray_bytes(char *text, size_t size)
{
    static const char mark[] = {'\xef', '\xbb', '\xbf'};
    enum { CONTROL_Z = 0x1a };
    size_t length = strnlen(text, size);
    memset(text + length, ' ', size - length);
    char quote = 0;
    for (size_t i = 0; i < length; i++) {
        if (quote && text[i] == '\\')
            i++;
        else if (quote)
            quote = text[i] == quote || text[i] == '\n' ? '\0' : quote;
        else if (text[i] == '"' || text[i] == '\'')
            quote = text[i];
        else if (text[i] == CONTROL_Z)
            text[i] = ' ';
        else if (length - i >= sizeof mark && memcmp(text + i, mark, sizeof mark) == 0)
            memset(text + i, ' ', sizeof mark);
    }
}
