/* What the system's ICD loader makes of this environment. */
#pragma once

/* Prints whether a program that is not started by `weft run` finds the driver, and if not, why. */
void loader_explain(const char *driver);
