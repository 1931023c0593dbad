#include "driver.h"
#include "messages.h"
#include "util/common.h"
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

const char *driver_path(void)
{
    static const char *const places[] = {".", LIBRARIES_FROM_COMMAND};
    static char path[PATH_MAX];
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self))
        quit("cannot tell where this command lies: /proc/self/exe: %m");
    const char *folder = dirname(self);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char *candidate = text_format("%s/%s/libweft.so", folder, places[i]);
        bool exists = realpath(candidate, path);
        free(candidate);
        if (exists)
            return path;
    }
    quit("libweft.so is neither in %s nor in %s/" LIBRARIES_FROM_COMMAND, folder, folder);
}

/* ocl-icd takes OCL_ICD_VENDORS for the one library. Khronos's loader takes it for a folder, in which it then
 * finds nothing, and loads those of OCL_ICD_FILENAMES. So no .icd file is needed, and the tree may be moved.
 */
void driver_select(void)
{
    const char *path = driver_path();
    setenv("OCL_ICD_VENDORS", path, true);
    setenv("SYCL_DEVICE_ALLOWLIST", "", false); /* else DPC++ hides the platforms that it does not know */
    if (strchr(path, ':')) {
        printable_say("Khronos's loader cannot load %s, whose path has a colon; ocl-icd can", path);
        unsetenv("OCL_ICD_FILENAMES");
    } else {
        setenv("OCL_ICD_FILENAMES", path, true);
    }
}

/* llama.cpp looks for a maker in the name. The vendor stays: told NVIDIA or AMD, GROMACS leaves out barriers.
 */
void driver_stand_in_for_gpu(void)
{
    setenv("WEFT_DEVICE_TYPE", "gpu", false);
    setenv("WEFT_DEVICE_NAME", "Weft standing in for an Intel GPU", false);
    setenv("WEFT_SUB_GROUP_SIZE", "32", false);
    setenv("WEFT_MAX_GROUP_SIZE", "1024", false);
    setenv("WEFT_LOCAL_MEMORY_KB", "48", false);
}
