/* Feeds the readers of a program binary and of the machine code's container inside it, with both checksums
 * set right so that it gets past them. */
#include "runtime/store/binary.h"
#include "devices/cpu/isa.h"
#include "runtime/store/digest.h"
#include "runtime/variants/native.h"
#include <stdlib.h>
#include <string.h>

enum { CHECKSUM_OFFSET = 16, BODY_OFFSET = CHECKSUM_OFFSET + sizeof(struct digest) };

/* An allocation of its own, so that reading past its end is noticed. */
static struct blob copy_with_checksum(const void *bytes, size_t size)
{
    char *copy = size ? malloc(size) : NULL;
    if (!copy)
        return (struct blob){0};
    memcpy(copy, bytes, size);
    if (size >= BODY_OFFSET) {
        struct digest checksum = digest_of(copy + BODY_OFFSET, size - BODY_OFFSET);
        memcpy(copy + CHECKSUM_OFFSET, &checksum, sizeof checksum);
    }
    return (struct blob){copy, size};
}

static void read_native_code(struct blob section)
{
    struct blob copy = copy_with_checksum(section.data, section.size);
    struct native_code native;
    if (native_read(&native, copy, host_isa()))
        for (const struct native_variant *variant = NULL; (variant = native_next(&native, variant));) {
            free(recipe_copy(native_recipe(variant)));
            free(blob_copy(native_blob(variant)).data);
        }
    free(copy.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct blob copy = copy_with_checksum(bytes, size);
    struct binary binary;
    if (!binary_read(&binary, copy)) {
        free(binary_pack(&binary).data); /* which reads every byte of each section */
        read_native_code(binary.native);
    }
    free(copy.data);
    return 0;
}
