/* libweft-compiler.so, which lies beside the driver and is opened on first need. */
#pragma once
#include "compiler/compiler.h"
#include "runtime/digest.h"

/* Whether the library is installed. This and the next do not load one that is beside the driver. */
bool compiler_is_available(void);

/* Changes whenever the driver or the compiler library does. */
struct digest compiler_identity(void);

typedef enum build_status compiler_call(const struct compiler_api *compiler, void *data);

/* Runs `call` on a large stack, in the default floating-point mode, and never across a fork. If the
 * library cannot be loaded, gives BUILD_FAILED and the reason in `log`. */
enum build_status compiler_run(compiler_call *call, void *data, char **log);

/* A fork waits for the end of what lies between these, so its child inherits no lock that is held there.
 * They nest. */
void compiler_hold_off_fork(void);
void compiler_allow_fork(void);
