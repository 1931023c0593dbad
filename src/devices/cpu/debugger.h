/* Tells perf and gdb which kernel lies where. */
#pragma once
#include <stddef.h>

struct debugger_entry;

/* NULL if memory ran out. */
struct debugger_entry *debugger_announce(const char *name, const void *code, size_t size);
void debugger_withdraw(struct debugger_entry *entry);
