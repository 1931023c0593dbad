/* Which of the application's functions the driver is calling on this thread. One that ends in a tail call has
 * no frame by which the checks of the API could name it. */
#pragma once
#include <stdint.h>

extern _Thread_local uintptr_t current_callee;

#define CALL_APPLICATION(function, ...)                \
    do {                                               \
        const uintptr_t outer_callee = current_callee; \
        current_callee = (uintptr_t)(function);        \
        (function)(__VA_ARGS__);                       \
        current_callee = outer_callee;                 \
    } while (0)
