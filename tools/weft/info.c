/* weft info: what this Weft is, and how it is set. */
#include "driver.h"
#include "loader.h"
#include "messages.h"
#include "opencl_function.h"
#include "request.h"
#include "runtime/store/disk_cache.h"
#include "util/common.h"
#include "util/settings.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MEBIBYTE = 1 << 20, STAT_BLOCK = 512 };

/* Whether the driver loads and has a device. */
static bool print_device(const char *path)
{
    void *driver = dlopen(path, RTLD_NOW);
    if (!driver || !OPENCL_FUNCTION(driver, clGetPlatformIDs)) {
        info_line("device", "none, since the driver does not load: %s", dlerror());
        return false;
    }
    cl_platform_id platform = NULL;
    cl_device_id device;
    OPENCL_FUNCTION(driver, clGetPlatformIDs)(1, &platform, NULL);
    if (OPENCL_FUNCTION(driver, clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) !=
        CL_SUCCESS) {
        info_line("device", "none; WEFT_LOG=1 says why");
        return false;
    }
    char name[256] = "", version[256] = "";
    cl_uint units = 0;
    cl_ulong memory = 0;
    __auto_type ask = OPENCL_FUNCTION(driver, clGetDeviceInfo);
    ask(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    ask(device, CL_DEVICE_VERSION, sizeof version - 1, version, NULL);
    ask(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    ask(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, NULL);
    info_line("device", "%s", name);
    info_line("", "%s; %u compute unit%s; %" PRIu64 " MiB", version, units, units == 1 ? "" : "s",
              memory / MEBIBYTE);
    return true;
}

static void print_compiler(const char *driver)
{
    char *copy = allocated(strdup(driver)), *path = text_format("%s/libweft-compiler.so", dirname(copy));
    if (dlopen(path, RTLD_LAZY))
        info_line("compiler", "%s", path);
    else
        info_line("compiler", "none, so only binaries from weftc run: %s", dlerror());
    free(path);
    free(copy);
}

static void print_cache(void)
{
    const char *folder = cache_folder();
    if (!*folder) {
        info_line("cache", "off: %s",
                  settings()->cache_megabytes ? "there is no HOME, XDG_CACHE_HOME or WEFT_CACHE_DIR"
                                              : "WEFT_CACHE_MB is 0");
        return;
    }
    info_line("cache", "%s", folder);
    DIR *entries = opendir(folder);
    if (!entries) {
        info_line("", "%s", errno == ENOENT ? "not made yet" : strerror(errno));
        return;
    }
    uint64_t count = 0, bytes = 0;
    struct stat status;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (fstatat(dirfd(entries), entry->d_name, &status, 0) == 0 && S_ISREG(status.st_mode)) {
            count++;
            bytes += (uint64_t)status.st_blocks * STAT_BLOCK;
        }
    closedir(entries);
    info_line("", "%" PRIu64 " file%s, %.1f of %" PRIu64 " MiB%s", count, count == 1 ? "" : "s",
              (double)bytes / MEBIBYTE, settings()->cache_megabytes,
              access(folder, W_OK) == 0 ? "" : "; it cannot be written");
}

static bool is_setting(const char *assignment)
{
#define X(kind, field, variable, fallback) variable "=",
    static const char *const starts[] = {SETTINGS(X)};
#undef X
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (strncmp(assignment, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

static void print_settings(void)
{
    const char *label = "settings";
    for (char **assignment = environ; *assignment; assignment++)
        if (strncmp(*assignment, "WEFT_", strlen("WEFT_")) == 0) {
            info_line(label, "%s%s", *assignment,
                      is_setting(*assignment) ? "" : " (there is no such setting)");
            label = "";
        }
    if (*label)
        info_line(label, "all have their defaults");
}

int act_info(const struct request *request)
{
    (void)request;
    const char *driver = driver_path();
    info_line("version", "%s", WEFT_VERSION);
    info_line("driver", "%s", driver);
    print_compiler(driver);
    bool has_device = print_device(driver);
    print_settings();
    print_cache();
    loader_explain(driver);
    return fflush(stdout) != 0 ? EXIT_OWN_FAILURE : !has_device;
}
