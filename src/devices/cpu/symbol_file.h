/* Makes the ELF file by which gdb and perf know a kernel's code where it has been loaded. */
#pragma once
#include "compiler/compiler.h"

struct symbol_file {
    char *bytes; /* from malloc; NULL if memory ran out */
    size_t size;
    size_t image_offset; /* of a copy of the image, at the start of a page */
};

/* `object` is that of the code blob. If it is empty, the file has one symbol, `name`, for the whole image. */
struct symbol_file symbol_file_create(struct blob object, const char *name, struct blob image);

/* Says where the files of the blob's `sources` are. */
void symbol_file_set_folder(struct symbol_file *file, const char *folder);
