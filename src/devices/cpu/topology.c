/* Reads the machine's shape from hwloc, which is opened here so that listing devices never loads it. */
#include "devices/cpu/topology.h"
#include "util/affinity.h"
#include "util/library.h"
#include "util/log.h"
#include "util/settings.h"
#include <dlfcn.h>
#include <hwloc.h>

#define HWLOC_FUNCTIONS(X)    \
    X(topology_init)          \
    X(topology_set_flags)     \
    X(topology_load)          \
    X(topology_destroy)       \
    X(topology_is_thissystem) \
    X(get_type_depth)         \
    X(get_obj_by_depth)

struct hwloc {
#define X(name) __typeof__(hwloc_##name) *name;
    HWLOC_FUNCTIONS(X)
#undef X
};

/* NULL if it cannot be had. */
static hwloc_topology_t load_topology(struct hwloc *hwloc)
{
    void *library = library_open(WEFT_HWLOC);
    if (!library) {
        log_line("CPUs are taken in the kernel's order: %s", dlerror());
        return NULL;
    }
#define X(name) hwloc->name = (__typeof__(hwloc->name))dlsym(library, "hwloc_" #name);
    HWLOC_FUNCTIONS(X)
#undef X
    hwloc_topology_t topology;
    if (hwloc->topology_init(&topology) != 0)
        return NULL;
    hwloc->topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
    if (hwloc->topology_load(topology) == 0)
        return topology;
    hwloc->topology_destroy(topology);
    return NULL;
}

static struct place place_of(hwloc_obj_t unit)
{
    struct place place = {.cpu = unit->os_index};
    bool has_node = false;
    for (hwloc_obj_t object = unit; object; object = object->parent) {
        if (object->memory_arity && !has_node) {
            place.domains[DOMAIN_NUMA] = object->gp_index;
            has_node = true;
        }
        if (object->type >= HWLOC_OBJ_L1CACHE && object->type <= HWLOC_OBJ_L3CACHE)
            place.domains[DOMAIN_L1 - (object->type - HWLOC_OBJ_L1CACHE)] = object->gp_index;
    }
    return place;
}

/* Replaces the places with those that hwloc finds. False if they are not of this machine. */
static bool order_places(struct place *places, unsigned count, const cpu_set_t *allowed)
{
    struct hwloc hwloc;
    hwloc_topology_t topology = load_topology(&hwloc);
    if (!topology)
        return true;
    bool is_real = hwloc.topology_is_thissystem(topology);
    unsigned filled = 0;
    hwloc_obj_t unit = hwloc.get_obj_by_depth(topology, hwloc.get_type_depth(topology, HWLOC_OBJ_PU), 0);
    for (; unit && filled < count; unit = unit->next_cousin)
        if (!is_real || CPU_ISSET(unit->os_index, allowed))
            places[filled++] = place_of(unit);
    hwloc.topology_destroy(topology);
    return is_real && filled == count;
}

bool topology_find_places(struct place *places, unsigned count, bool needs_domains)
{
    const cpu_set_t *allowed = process_cpus();
    for (unsigned i = 0, cpu = 0; i < count; i++, cpu++) {
        while (cpu < CPU_SETSIZE && !CPU_ISSET(cpu, allowed))
            cpu++;
        places[i] = (struct place){.cpu = cpu};
    }

    bool should_pin = settings()->pin && (unsigned)CPU_COUNT(allowed) == count;
    if (needs_domains || (should_pin && count > 2))
        should_pin &= order_places(places, count, allowed);
    return should_pin;
}

static struct cpu_share run_around(const struct place *places, unsigned count, unsigned worker,
                                   enum domain domain)
{
    unsigned first = worker, end = worker + 1, own = places[worker].domains[domain];
    while (first && places[first - 1].domains[domain] == own)
        first--;
    while (end < count && places[end].domains[domain] == own)
        end++;
    return (struct cpu_share){first, end - first};
}

/* A cache may span nodes, or be missing. The node is nearer then. */
struct neighbours topology_neighbours(const struct place *places, unsigned count, unsigned worker)
{
    struct cpu_share cache = run_around(places, count, worker, DOMAIN_L3);
    struct cpu_share node = run_around(places, count, worker, DOMAIN_NUMA);
    return (struct neighbours){cache.count < node.count ? cache : node, node};
}
