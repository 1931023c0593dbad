/* From an object file to a code blob. */
#pragma once
#include "compiler/unit/unit.h"

/* Sets unit->result. */
bool link_image(struct unit *unit, const char *object, size_t size);
