/* Whole files. A failure ends the process with a message. */
#pragma once
#include "compiler/compiler.h"

/* "-" is standard input. */
struct blob read_file(const char *path);
void write_file(const char *path, struct blob contents);
