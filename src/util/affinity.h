/* The CPUs that the process was given. */
#pragma once
#include <sched.h>

/* Linux keeps a mask for each thread and none for the process, so this is every CPU that one of its threads
 * may use, or that its OpenMP runtime holds for threads to come. It is read once, and again in a forked child
 * that has bound itself. The first call may use the dynamic loader, so it is made with no lock held. */
const cpu_set_t *process_cpus(void);
