/* Links one object file into a flat image that runs at any page-aligned address. */
#pragma once
#include <llvm-c/ExternC.h>
#include <stddef.h>
#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

/* Offsets count from the start of the image. */
struct link_callbacks {
    void *data;
    /* The word at `offset` is to hold an address: that of `import`, or the image's if it is "", plus
     * `addend`. */
    void (*on_address)(void *data, uint64_t offset, const char *import, int64_t addend);
    void (*on_section)(void *data, const char *name, uint64_t offset);
    void (*on_image)(void *data, const char *image, size_t size, uint64_t exported_offset); /* last */
    void (*on_error)(void *data, const char *text);
};

void bridge_link_object(const char *object, size_t size, const struct link_callbacks *callbacks);

LLVM_C_EXTERN_C_END
