/* Starts the user's program on the driver. */
#pragma once

/* Becomes the program. */
_Noreturn void program_exec(char **words);
