/* Files that gdb and perf can read only from a disk. They lie in $TMPDIR/weft-UID and outlast the process. */
#pragma once
#include "compiler/compiler.h"
#include <limits.h>

/* Makes a folder that is named after `contents`, so that another run of the program adds no second one. */
bool tool_folder_make(char path[PATH_MAX], struct blob contents);

/* `name` may lie one folder deeper. Nobody sees the file half written. Returns it open, or -1. */
int tool_file_write(const char *folder, const char *name, const void *data, size_t size);
