/* Asks the loader, in a process of its own since it loads other vendors' drivers. The reasons come from
 * reading what it reads, as ocl-icd's manual and Khronos's README describe. */
#include "loader.h"
#include "messages.h"
#include "opencl_function.h"
#include "util/common.h"
#include <dirent.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOADER "libOpenCL.so.1"
#define SYSTEM_VENDORS "/etc/OpenCL/vendors"

enum { PATIENCE_SECONDS = 30 };
enum answer { FINDS_THIS = 10, FINDS_OTHER_WEFT, FINDS_NO_WEFT, HAS_NO_LOADER };

static enum answer ask_loader(const char *driver)
{
    void *loader = dlopen(LOADER, RTLD_LAZY);
    struct link_map *map;
    if (!loader || !OPENCL_FUNCTION(loader, clGetPlatformIDs) ||
        dlinfo(loader, RTLD_DI_LINKMAP, (void *)&map) != 0) {
        info_line("loader", "%s", dlerror());
        return HAS_NO_LOADER;
    }
    info_line("loader", "%s", map->l_name);
    fflush(stdout);
    cl_platform_id platforms[64];
    cl_uint count = 0;
    OPENCL_FUNCTION(loader, clGetPlatformIDs)(COUNT_OF(platforms), platforms, &count);
    void *ours = dlopen(driver, RTLD_LAZY | RTLD_NOLOAD);
    cl_platform_id own = NULL;
    if (ours)
        OPENCL_FUNCTION(ours, clGetPlatformIDs)(1, &own, NULL);
    enum answer answer = FINDS_NO_WEFT;
    for (cl_uint i = 0; i < count && i < COUNT_OF(platforms); i++) {
        char name[256] = "";
        OPENCL_FUNCTION(loader, clGetPlatformInfo)(platforms[i], CL_PLATFORM_NAME, sizeof name - 1, name,
                                                   NULL);
        info_line("platform", "%u: %s", i, name);
        if (answer != FINDS_THIS && strcmp(name, "Weft") == 0)
            answer = platforms[i] == own ? FINDS_THIS : FINDS_OTHER_WEFT;
    }
    return answer;
}

/* An answer, or another number if the process came to grief. */
static int ask_in_child(const char *driver)
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        enum answer answer = ask_loader(driver);
        fflush(stdout);
        _exit(answer);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/* Says what becomes of a library that `source` names, if it is meant to be Weft's. Returns whether it is. */
static bool explain_library(const char *source, const char *library, const char *driver)
{
    if (!strstr(basename(library), "weft"))
        return false;
    size_t length = strlen(library);
    char *real = realpath(library, NULL);
    if (strchr(" \t\r", library[length - 1]) || strncmp(library, "\xef\xbb\xbf", 3) == 0)
        info_line("why", "%s has a space, a carriage return or a byte-order mark beside the library's path",
                  source);
    else if (!real && strchr(library, '/'))
        info_line("why", "%s names %s: %m", source, library);
    else if (!strchr(library, '/'))
        info_line("why", "%s names %s, but the library path does not lead to this copy", source, library);
    else if (strcmp(real, driver) != 0)
        info_line("why", "%s names another copy of Weft, %s", source, library);
    else
        info_line("why", "%s names this driver, but this loader does not read that, or refuses the driver",
                  source);
    free(real);
    return true;
}

static bool has_icd_suffix(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && strcmp(dot, ".icd") == 0;
}

static bool explain_icd_file(const char *path, const char *driver)
{
    char line[4096] = "";
    FILE *file = fopen(path, "re");
    if (!file) {
        info_line("why", "%s cannot be read: %m", path);
        return false;
    }
    if (fgets(line, sizeof line, file))
        line[strcspn(line, "\n")] = '\0';
    fclose(file);
    return explain_library(path, line, driver);
}

static void explain_folder(const char *folder, const char *driver)
{
    DIR *entries = opendir(folder);
    if (!entries) {
        info_line("why", "the folder of drivers, %s, cannot be read: %m", folder);
        return;
    }
    bool names_weft = false;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        char *path = text_format("%s/%s", folder, entry->d_name);
        names_weft |= has_icd_suffix(path) && explain_icd_file(path, driver);
        free(path);
    }
    closedir(entries);
    if (!names_weft)
        info_line("why", "no .icd file in %s names Weft", folder);
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static void explain_search(const char *driver)
{
    char *files = allocated(strdup(variable("OCL_ICD_FILENAMES") ?: ""));
    for (char *rest = files; rest;)
        explain_library("OCL_ICD_FILENAMES", strsep(&rest, ":"), driver);
    free(files);

    const char *name = variable("OCL_ICD_VENDORS") ? "OCL_ICD_VENDORS" : "OPENCL_VENDOR_PATH";
    const char *place = variable(name);
    struct stat status;
    if (!place) {
        explain_folder(SYSTEM_VENDORS, driver);
        return;
    }
    info_line("why", "%s is %s, so the loader does not look in " SYSTEM_VENDORS, name, place);
    if (has_icd_suffix(place))
        explain_icd_file(place, driver);
    else if (stat(place, &status) != 0 || S_ISDIR(status.st_mode))
        explain_folder(place, driver);
    else
        explain_library(name, place, driver);
}

void loader_explain(const char *driver)
{
    int answer = ask_in_child(driver);
    if (answer == FINDS_THIS) {
        info_line("found", "yes: programs find this Weft");
    } else if (answer == HAS_NO_LOADER) {
        info_line("found", "no: the system has no ICD loader, so only a program that brings its own can run");
        info_line("remedy", "install one, such as the package ocl-icd-libopencl1 or ocl-icd");
    } else if (answer == FINDS_OTHER_WEFT || answer == FINDS_NO_WEFT) {
        info_line("found", "no: programs find %s Weft", answer == FINDS_NO_WEFT ? "no" : "another");
        explain_search(driver);
        info_line("remedy", "use `weft run`, or put the driver's path in weft.icd in the folder of drivers");
    } else {
        info_line("found", "no: the loader crashed or hung while it loaded the drivers");
        info_line("remedy", "use `weft run`, which loads no other driver");
    }
}
