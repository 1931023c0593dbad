/* Links an object file into this process. */
#pragma once
#include <llvm-c/ExternC.h>
#include <stddef.h>

LLVM_C_EXTERN_C_BEGIN

struct linked_object;

struct link_callbacks {
    void *data;
    void *(*resolve)(void *data, const char *name); /* NULL if there is no such symbol */
    void (*on_function)(void *data, const char *name, void *address, size_t size, int is_exported);
    void (*on_section)(void *data, const char *name, void *address);
    void (*on_error)(void *data, const char *text);
};

/* NULL on failure. The object's bytes are not needed afterwards. */
struct linked_object *bridge_link_object(const char *object, size_t size,
                                         const struct link_callbacks *callbacks);
void bridge_unlink_object(struct linked_object *object);

LLVM_C_EXTERN_C_END
