#include "util/printable.h"
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

enum { BYTE_ORDER_MARK = 0xfeff };

/* The character that `text` starts with, and in *length its bytes. */
static uint32_t decode(const unsigned char *text, unsigned *length)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    unsigned count = *text >= 0xf8 ? 1 : *text >= 0xf0 ? 4 : *text >= 0xe0 ? 3 : *text >= 0xc0 ? 2 : 1;
    uint32_t code = *text & (0x7f >> count);
    *length = 1;
    for (unsigned i = 1; i < count; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return *text;
        code = code << 6 | (text[i] & 0x3f);
    }
    if (count == 1 || code < least[count] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
        return *text;
    *length = count;
    return code;
}

void printable_write(FILE *stream, const char *text)
{
    for (unsigned length; *text; text += length) {
        uint32_t code = decode((const unsigned char *)text, &length);
        if (code == '\r' || code == BYTE_ORDER_MARK)
            continue;
        if ((code < ' ' && code != '\t' && code != '\n') || (code >= 0x7f && code < 0xa0))
            fputc(' ', stream);
        else if (code >= 0x80 && length == 1)
            fprintf(stream, "%c%c", 0xc0 | code >> 6, 0x80 | (code & 0x3f));
        else
            fwrite(text, 1, length, stream);
    }
}

char *printable_copy(const char *text)
{
    char *copy = NULL;
    size_t size;
    FILE *stream = open_memstream(&copy, &size);
    if (!stream)
        return NULL;
    printable_write(stream, text);
    fclose(stream);
    return copy;
}

void printable_say(const char *format, ...)
{
    char *sentence;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&sentence, format, arguments) < 0)
        sentence = NULL;
    va_end(arguments);
    char *clean = sentence ? printable_copy(sentence) : NULL;
    fprintf(stderr, "weft: %s\n", clean ?: "out of memory");
    free(clean);
    free(sentence);
}
