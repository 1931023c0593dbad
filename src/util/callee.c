#include "util/callee.h"

_Thread_local uintptr_t current_callee;
