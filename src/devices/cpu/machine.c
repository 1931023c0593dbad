/* Asks the processor and the kernel what this process may use. */
#include "devices/cpu/machine.h"
#include "devices/cpu/cgroup.h"
#include "devices/cpu/isa.h"
#include "util/affinity.h"
#include "util/common.h"
#include "util/settings.h"
#include "util/system_file.h"
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_LOCAL_KILOBYTES = 256,
    GUESSED_CACHE_BYTES = 8 << 20,
    LEAST_MAX_ALLOCATION = 32 << 20,
    MACHINE_ID_SIZE = 33
};

static struct machine found;

static const struct isa *choose_isa(void)
{
    const struct isa *cap = isa_named(settings()->isa);
    return isa_runs(host_isa(), cap) ? cap : host_isa();
}

static unsigned count_cpus(uint64_t quota)
{
    if (settings()->threads)
        return min_u64(settings()->threads, MAX_CPUS);
    return min_u64(min_u64(CPU_COUNT(process_cpus()) ?: sysconf(_SC_NPROCESSORS_ONLN), quota), MAX_CPUS);
}

/* Of one CPU. On AMD's, sysconf gives the sum over a whole socket, even in a small virtual machine. */
static uint64_t find_last_cache(void)
{
    const char *caches = "/sys/devices/system/cpu/cpu0/cache";
    uint64_t kibibytes =
        system_file_number(caches, "index3/size", 0) ?: system_file_number(caches, "index2/size", 0);
    return kibibytes ? kibibytes << 10 : GUESSED_CACHE_BYTES;
}

static unsigned lanes_or_zero(uint64_t setting)
{
    return is_power_of_two(setting) && setting <= MAX_LANES ? setting : 0;
}

static void examine(void)
{
    struct cgroup_limits limits = cgroup_limits("/proc/self/cgroup", "/sys/fs/cgroup");
    found.target = (struct target){choose_isa(), lanes_or_zero(settings()->lanes),
                                   lanes_or_zero(settings()->sub_group_size)};
    found.max_group_items = min_u64(settings()->max_group_size ?: MAX_GROUP_ITEMS, MAX_GROUP_ITEMS);
    found.local_memory_bytes =
        min_u64(settings()->local_kilobytes ?: MAX_LOCAL_KILOBYTES, MAX_LOCAL_KILOBYTES) << 10;
    found.cpu_count = count_cpus(limits.cpus);
    found.page_size = sysconf(_SC_PAGESIZE);
    found.memory_bytes = min_u64(sysconf(_SC_PHYS_PAGES) * found.page_size, limits.memory_bytes);
    found.max_allocation = round_up(max_u64(found.memory_bytes / 2, LEAST_MAX_ALLOCATION), found.page_size);
    found.last_cache_bytes = find_last_cache();
}

const struct machine *machine(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_bool is_examined;
    if (!is_examined) {
        process_cpus(); /* first, since `once` is a lock */
        pthread_once(&once, examine);
        is_examined = true;
    }
    return &found;
}

/* Leaves `value` alone if the first processor has no such line. */
static void read_cpuinfo(const char *key, char *value, size_t size)
{
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    for (char line[256]; fgets(line, sizeof line, file) && *line != '\n';) {
        const char *colon = strstr(line, ": ");
        if (colon && !strncmp(line, key, strlen(key))) {
            snprintf(value, size, "%.*s", (int)strcspn(colon + 2, "\n"), colon + 2);
            break;
        }
    }
    fclose(file);
}

static unsigned read_megahertz(void)
{
    char text[32] = "1000";
    FILE *file = fopen("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq", "re");
    bool is_kilohertz = file && fgets(text, sizeof text, file);
    if (file)
        fclose(file);
    if (!is_kilohertz)
        read_cpuinfo("cpu MHz", text, sizeof text);
    return strtoul(text, NULL, 10) / (is_kilohertz ? 1000 : 1);
}

/* Leaves `id` alone on a system that has none, as in many containers. */
static void read_machine_id(char id[MACHINE_ID_SIZE])
{
    FILE *file = fopen("/etc/machine-id", "re");
    if (!file)
        return;
    id[fread(id, 1, MACHINE_ID_SIZE - 1, file)] = '\0';
    fclose(file);
}

static struct processor the_processor;

static void identify_processor(void)
{
    char model[128] = "CPU", id[MACHINE_ID_SIZE] = "";
    read_machine_id(id);
    read_cpuinfo("model name", model, sizeof model);
    snprintf(the_processor.name, sizeof the_processor.name, "%s (%s)", model, machine()->target.isa->name);
    snprintf(the_processor.identity, sizeof the_processor.identity, "Weft %s %s", id, model);
    the_processor.megahertz = read_megahertz();
}

const struct processor *machine_processor(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, identify_processor);
    return &the_processor;
}
