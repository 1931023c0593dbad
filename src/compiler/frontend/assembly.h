/* The inline assembly that means the same on every processor: none at all. */
#pragma once
#include "compiler/support/job.h"

/* Removes empty assembly statements, which programs write to hold a compiler back. Others stay, and are
 * refused if a kernel reaches them. False, with the cause in the log, for assembly outside a function. */
bool remove_empty_assembly(struct job *job, LLVMModuleRef module);
