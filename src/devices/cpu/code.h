/* Makes a code blob callable. This needs no compiler, so a start with a warm cache never opens it. */
#pragma once
#include "compiler/compiler.h"

struct loaded_code {
    struct code_info info;
    char *image;
    kernel_entry *entry;
    struct debugger_entry *announced;
};

/* `name` is for debuggers and profilers. On failure nothing is left, and `*log` may say why. */
bool code_load(struct loaded_code *code, struct blob blob, const char *name, char **log);

/* Also takes a zeroed struct. */
void code_unload(struct loaded_code *code);

/* Loading opens SLEEF if the code needs it, and then no lock may be held. This opens it ahead of that. */
void *code_open_sleef(void);
