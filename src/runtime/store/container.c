/* Writes and reads containers. Both supported architectures are little-endian, like the format. */
#include "runtime/store/container.h"
#include "runtime/store/digest.h"
#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 1, SECTION_ALIGNMENT = 16 };
static const char magic[8] = "WEFTBIN";

struct header {
    char magic[8];
    uint64_t version;
    struct digest checksum; /* of all that follows */
};

struct section_header {
    uint64_t tag, size;
};

static size_t padded(size_t size)
{
    return (size + SECTION_ALIGNMENT - 1) / SECTION_ALIGNMENT * SECTION_ALIGNMENT;
}

size_t container_size(const struct container *container)
{
    size_t size = sizeof(struct header);
    for (unsigned tag = 0; tag < SECTION_COUNT; tag++)
        if (container->sections[tag].size)
            size += sizeof(struct section_header) + padded(container->sections[tag].size);
    return size;
}

struct blob container_pack(const struct container *container)
{
    char *bytes = malloc(container_size(container));
    if (!bytes)
        return (struct blob){0};
    char *body = bytes + sizeof(struct header), *next = body;
    for (unsigned tag = 0; tag < SECTION_COUNT; tag++) {
        struct blob section = container->sections[tag];
        if (!section.size)
            continue;
        next = mempcpy(next, &(struct section_header){tag, section.size}, sizeof(struct section_header));
        memset(mempcpy(next, section.data, section.size), 0, padded(section.size) - section.size);
        next += padded(section.size);
    }
    struct header header = {.version = FORMAT_VERSION, .checksum = digest_of(body, next - body)};
    memcpy(header.magic, magic, sizeof magic);
    memcpy(bytes, &header, sizeof header);
    return (struct blob){bytes, next - bytes};
}

static bool read_sections(struct container *container, const char *next, const char *end)
{
    *container = (struct container){0};
    struct section_header section;
    while ((size_t)(end - next) >= sizeof section) {
        memcpy(&section, next, sizeof section);
        next += sizeof section;
        if (section.size > (size_t)(end - next) || padded(section.size) > (size_t)(end - next))
            return false;
        if (section.tag < SECTION_COUNT)
            container->sections[section.tag] = (struct blob){(void *)next, section.size};
        next += padded(section.size);
    }
    return next == end;
}

const char *container_read(struct container *container, const void *bytes, size_t size)
{
    struct header header;
    if (size < sizeof header || memcmp(bytes, magic, sizeof magic) != 0)
        return "it was not made by Weft";
    memcpy(&header, bytes, sizeof header);
    if (header.version != FORMAT_VERSION)
        return "its format is that of a later release";
    const char *body = (const char *)bytes + sizeof header, *end = (const char *)bytes + size;
    if (!digest_equals(header.checksum, digest_of(body, end - body)))
        return "its checksum is wrong, so it was cut short or altered";
    return read_sections(container, body, end) ? NULL : "its sections do not add up to its size";
}

struct blob blob_copy(struct blob blob)
{
    char *data = malloc(blob.size + 1);
    if (!data)
        return (struct blob){0};
    if (blob.size)
        memcpy(data, blob.data, blob.size);
    data[blob.size] = '\0';
    return (struct blob){data, blob.size};
}
