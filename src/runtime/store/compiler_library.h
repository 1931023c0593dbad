/* libweft-compiler.so, which lies beside the driver and is opened on first need. */
#pragma once
#include "compiler/compiler.h"
#include "runtime/store/digest.h"

/* Whether the library is installed. This and the next do not load one that is beside the driver. */
bool compiler_is_available(void);

/* Changes whenever the driver or the compiler library does. */
struct digest compiler_identity(void);

bool compiler_is_open(void);

/* Loads the library and what new code may call, unless that has been done. Hold no lock: see util/library.h.
 * A failure is BUILD_FAILED or BUILD_NO_MEMORY, with the reason in `log` unless that is NULL. */
enum build_status compiler_open(char **log);

typedef enum build_status compiler_call(const struct compiler_api *compiler, void *data);

/* Opens the library, and runs `call` on a large stack in the default floating-point mode. */
enum build_status compiler_run(compiler_call *call, void *data, char **log);
