/* Findings in SARIF 2.1.0, which CI services show beside the source. */
#pragma once
#include "output.h"
#include "util/journal.h"

json_t *sarif_result(const struct journal_record *finding);

/* Takes the array of results. */
void sarif_write(FILE *file, json_t *results, int program_status);
