/* Recognizes tuned code whose polynomials have more coefficients than its target has registers for. */
#pragma once
#include "compiler/unit/unit.h"

bool is_crowded_by_polynomials(struct unit *unit);
