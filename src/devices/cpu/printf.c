/* Formats the arguments of a kernel's printf. Integers and %f are done here, because the C library
 * takes several times as long over them; it does the rest. */
#include "devices/cpu/printf.h"
#include <locale.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NO_PRECISION = -1, MAX_FAST_PRECISION = 19, MAX_DIGITS = 64, MAX_DOUBLE_TEXT = 330 };

/* What stands between a percent sign and its letter. */
struct conversion {
    bool left, plus, space, alternate, zeros;
    int width, precision;
    unsigned bytes; /* that the length modifier names, or 0 */
    char letter;
};

/* One call on its way into a buffer. */
struct printer {
    struct print_buffer *buffer;
    size_t start;
    const struct print_argument *types;
    va_list elements;
    bool failed;
};

__attribute__((cold)) static bool grow(struct print_buffer *buffer, size_t capacity)
{
    if (buffer->lock)
        pthread_mutex_lock(buffer->lock);
    char *text = realloc(buffer->text, capacity);
    if (text) {
        buffer->text = text;
        buffer->capacity = capacity;
    }
    if (buffer->lock)
        pthread_mutex_unlock(buffer->lock);
    return text;
}

/* Returns room for `bytes` more, or NULL. */
static char *reserve(struct printer *printer, size_t bytes)
{
    struct print_buffer *buffer = printer->buffer;
    size_t needed = buffer->size + bytes;
    printer->failed |= needed - printer->start > PRINT_CALL_LIMIT;
    if (!printer->failed && needed >= buffer->capacity)
        printer->failed = !grow(buffer, 2 * needed + BUFSIZ);
    return printer->failed ? NULL : buffer->text + buffer->size;
}

static void put_text(struct printer *printer, const char *text, size_t length)
{
    char *room = length ? reserve(printer, length) : NULL;
    if (room) {
        memcpy(room, text, length);
        printer->buffer->size += length;
    }
}

static void put_repeated(struct printer *printer, char character, ptrdiff_t count)
{
    char *room = count > 0 ? reserve(printer, count) : NULL;
    if (room) {
        memset(room, character, count);
        printer->buffer->size += count;
    }
}

/* Writes a prefix, leading zeros and a body, padded to the field's width. */
static void put_field(struct printer *printer, const struct conversion *conversion, const char *prefix,
                      ptrdiff_t zeros, const char *body, size_t length)
{
    size_t prefix_length = *prefix ? strlen(prefix) : 0;
    ptrdiff_t padding = conversion->width - (ptrdiff_t)(prefix_length + zeros + length);
    if (conversion->zeros && !conversion->left && padding > 0) {
        zeros += padding;
        padding = 0;
    }
    put_repeated(printer, ' ', conversion->left ? 0 : padding);
    put_text(printer, prefix, prefix_length);
    put_repeated(printer, '0', zeros);
    put_text(printer, body, length);
    put_repeated(printer, ' ', conversion->left ? padding : 0);
}

/* Writes at least `least` digits so that they stop at `end`, and returns where they start. */
static inline char *digits_before(char *end, uint64_t value, unsigned base, const char *alphabet, int least)
{
    for (; value || least > 0; value /= base, least--)
        *--end = alphabet[value % base];
    return end;
}

static char *decimal_before(char *end, uint64_t value, int least)
{
    return digits_before(end, value, 10, "0123456789", least);
}

static const char *sign_prefix(const struct conversion *conversion, bool negative)
{
    if (negative)
        return "-";
    return conversion->plus ? "+" : conversion->space ? " " : "";
}

static void put_integer(struct printer *printer, struct conversion conversion, uint64_t value, unsigned bytes)
{
    char text[MAX_DIGITS], *end = text + sizeof text, *start;
    const char *prefix = "";
    unsigned unused_bits = 64 - 8 * bytes;
    int least = conversion.precision != 0;
    value = value << unused_bits >> unused_bits;
    if (conversion.letter == 'd' || conversion.letter == 'i') {
        int64_t extended = (int64_t)(value << unused_bits) >> unused_bits;
        prefix = sign_prefix(&conversion, extended < 0);
        start = decimal_before(end, extended < 0 ? -(uint64_t)extended : value, least);
    } else if (conversion.letter == 'u') {
        start = decimal_before(end, value, least);
    } else if (conversion.letter == 'o') {
        start = digits_before(end, value, 8, "01234567", least);
        if (conversion.alternate && (start == end || *start != '0'))
            *--start = '0';
    } else {
        bool upper = conversion.letter == 'X';
        start = digits_before(end, value, 16, upper ? "0123456789ABCDEF" : "0123456789abcdef", least);
        if (conversion.alternate && value)
            prefix = upper ? "0X" : "0x";
    }
    ptrdiff_t zeros = conversion.precision - (end - start);
    conversion.zeros &= conversion.precision == NO_PRECISION;
    put_field(printer, &conversion, prefix, zeros > 0 ? zeros : 0, start, end - start);
}

/* %f in exact integer arithmetic, for 0 and for magnitudes from 2^-64 to 2^52. False for the others. */
static bool put_fixed_point(struct printer *printer, const struct conversion *conversion, uint64_t bits)
{
    int precision = conversion->precision == NO_PRECISION ? 6 : conversion->precision;
    bool is_zero = bits << 1 == 0;
    int fraction_bits = is_zero ? 1 : 1075 - (int)(bits >> 52 & 0x7ff);
    if (precision > MAX_FAST_PRECISION || fraction_bits < 1 || fraction_bits > 116)
        return false;

    uint64_t scale = 1;
    for (int i = 0; i < precision; i++)
        scale *= 10;
    unsigned __int128 one = (unsigned __int128)1 << fraction_bits;
    unsigned __int128 significand = is_zero ? 0 : (bits & ((1ULL << 52) - 1)) | 1ULL << 52;
    unsigned __int128 scaled = (significand & (one - 1)) * scale, rest = scaled & (one - 1);
    uint64_t whole = significand >> fraction_bits, fraction = scaled >> fraction_bits;
    bool is_odd = (precision ? fraction : whole) & 1;
    if ((rest > one / 2 || (rest == one / 2 && is_odd)) && ++fraction == scale) {
        fraction = 0;
        whole++;
    }

    char text[MAX_DIGITS], *end = text + sizeof text, *start = decimal_before(end, fraction, precision);
    if (precision || conversion->alternate)
        *--start = '.';
    start = decimal_before(start, whole, 1);
    put_field(printer, conversion, sign_prefix(conversion, bits >> 63), 0, start, end - start);
    return true;
}

static void put_float(struct printer *printer, const struct conversion *conversion, uint64_t bits)
{
    if ((conversion->letter | ' ') == 'f' && put_fixed_point(printer, conversion, bits))
        return;
    char format[16] = "%", *next = format + 1;
    const bool flags[] = {conversion->left, conversion->plus, conversion->space, conversion->alternate,
                          conversion->zeros};
    for (size_t i = 0; i < sizeof flags; i++)
        if (flags[i])
            *next++ = "-+ #0"[i];
    *stpcpy(next, "*.*") = conversion->letter;

    size_t most = (size_t)conversion->width + conversion->precision + MAX_DOUBLE_TEXT;
    char *room = reserve(printer, most);
    if (!room)
        return;
    double value;
    memcpy(&value, &bits, sizeof value);
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), hosts = uselocale(plain);
    int length = snprintf(room, most, format, conversion->width, conversion->precision, value);
    uselocale(hosts);
    freelocale(plain);
    printer->failed = length < 0;
    printer->buffer->size += length < 0 ? 0 : length;
}

static void put_string(struct printer *printer, struct conversion conversion, const char *text, size_t length)
{
    conversion.zeros = false;
    put_field(printer, &conversion, "", 0, text, length);
}

/* The argument's own type says how it is read, so a format that disagrees with it cannot crash. */
static void put_element(struct printer *printer, struct conversion conversion, struct print_argument type,
                        uint64_t element)
{
    switch (conversion.letter) {
    case 'c':
        put_string(printer, conversion, &(char){(char)element}, 1);
        break;
    case 's': {
        printer->failed |= type.kind != PRINT_POINTER && element;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): every element travels as an integer. */
        const char *text = element && !printer->failed ? (const char *)element : "(null)";
        int most = conversion.precision == NO_PRECISION ? PRINT_CALL_LIMIT + 1 : conversion.precision;
        put_string(printer, conversion, text, strnlen(text, most));
        break;
    }
    case 'p':
        conversion.alternate = true;
        put_integer(printer, conversion, element, sizeof element);
        break;
    case 'd':
    case 'i':
    case 'o':
    case 'u':
    case 'x':
    case 'X':
        if (conversion.bytes && conversion.bytes < type.bytes)
            type.bytes = conversion.bytes;
        put_integer(printer, conversion, element, conversion.bytes || type.bytes < 4 ? type.bytes : 4);
        break;
    default:
        if (conversion.letter && strchr("fFeEgGaA", conversion.letter))
            put_float(printer, &conversion, element);
        else
            printer->failed = true;
    }
}

static int parse_number(const char **text)
{
    int number = 0;
    for (; **text >= '0' && **text <= '9'; ++*text)
        if (number <= PRINT_CALL_LIMIT)
            number = number * 10 + (**text - '0');
    return number;
}

static bool skip(const char **text, char character)
{
    bool found = **text == character;
    *text += found;
    return found;
}

static unsigned parse_length(const char **text)
{
    if (skip(text, 'h'))
        return skip(text, 'h') ? 1 : skip(text, 'l') ? 4 : 2;
    if (skip(text, 'l')) {
        skip(text, 'l');
        return 8;
    }
    return skip(text, 'z') || skip(text, 't') ? 8 : 0;
}

static struct conversion parse_conversion(const char **text)
{
    struct conversion conversion = {0};
    for (const char *before = NULL; before != *text;) {
        before = *text;
        conversion.left |= skip(text, '-');
        conversion.plus |= skip(text, '+');
        conversion.space |= skip(text, ' ');
        conversion.alternate |= skip(text, '#');
        conversion.zeros |= skip(text, '0');
    }
    conversion.width = parse_number(text);
    conversion.precision = skip(text, '.') ? parse_number(text) : NO_PRECISION;
    if (skip(text, 'v'))
        parse_number(text);
    conversion.bytes = parse_length(text);
    conversion.letter = **text;
    *text += **text != '\0';
    return conversion;
}

static void put_argument(struct printer *printer, struct conversion conversion)
{
    struct print_argument type = *printer->types++;
    printer->failed |= type.kind == PRINT_END;
    for (unsigned i = 0; i < type.count && !printer->failed; i++) {
        put_text(printer, ",", i > 0);
        put_element(printer, conversion, type, va_arg(printer->elements, uint64_t));
    }
}

int print_format(struct print_buffer *buffer, const char *format, const struct print_argument *types,
                 va_list elements)
{
    struct printer printer = {.buffer = buffer, .start = buffer->size, .types = types, .failed = !format};
    va_copy(printer.elements, elements);
    while (!printer.failed && *format) {
        const char *plain = format;
        while (*format && *format != '%')
            format++;
        put_text(&printer, plain, format - plain);
        if (!skip(&format, '%'))
            break;
        if (skip(&format, '%'))
            put_text(&printer, "%", 1);
        else
            put_argument(&printer, parse_conversion(&format));
    }
    va_end(printer.elements);
    if (printer.failed)
        buffer->size = printer.start;
    return printer.failed ? -1 : 0;
}

void print_free(struct print_buffer *buffer)
{
    free(buffer->text);
    *buffer = (struct print_buffer){0};
}
