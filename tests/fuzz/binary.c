/* Feeds the reader of program binaries, with the checksum set right so that it gets past that. */
#include "runtime/binary.h"
#include "runtime/digest.h"
#include <stdlib.h>
#include <string.h>

enum { CHECKSUM_OFFSET = 16, BODY_OFFSET = CHECKSUM_OFFSET + sizeof(struct digest) };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *copy = malloc(size);
    if (!copy)
        return 0;
    memcpy(copy, bytes, size);
    if (size >= BODY_OFFSET) {
        struct digest checksum = digest_of(copy + BODY_OFFSET, size - BODY_OFFSET);
        memcpy(copy + CHECKSUM_OFFSET, &checksum, sizeof checksum);
    }
    struct binary binary;
    if (!binary_read(&binary, (struct blob){copy, size}))
        free(binary_pack(&binary).data); /* which reads every byte of each section */
    free(copy);
    return 0;
}
