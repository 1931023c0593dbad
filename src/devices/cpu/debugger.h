/* Tells gdb and perf which kernel lies where. */
#pragma once
#include "compiler/compiler.h"

struct debugger_entry;

/* `object` and `sources` are those of the code blob, and may be empty. NULL if memory ran out. */
struct debugger_entry *debugger_announce(const char *name, struct blob image, struct blob object,
                                         struct blob sources);
void debugger_withdraw(struct debugger_entry *entry);
