/* A launch record that holds what the command line says of a launch. */
#pragma once
#include "arguments.h"

/* `record` and `known_words` are zeroed, and as large as the kernel needs. False if nothing is known. */
bool write_facts(const struct launch_facts *facts, const struct program_info *program,
                 const struct kernel_info *kernel, struct launch *record, uint8_t *known_words);
