/* Shared libraries that are opened on first need.
 *
 * The dynamic loader has one lock, and holds it while a plug-in's constructor runs. That constructor may be
 * calling us. So a library is opened with no lock of ours held, and by a thread that the application could
 * wait for only if the application's own has not done so first. */
#pragma once

/* dlopen, but never half done in the child of a fork. The library stays open. */
void *library_open(const char *name);

/* dlsym for a plain function of the library itself, without the loader's lock. NULL if there is none. */
void *library_function(void *library, const char *name);
