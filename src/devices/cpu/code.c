/* Copies a linked image into executable pages, and fills in the addresses that it holds. */
#include "devices/cpu/code.h"
#include "abi/imports.h"
#include "devices/cpu/debugger.h"
#include "util/common.h"
#include "util/library.h"
#include "util/settings.h"
#include <errno.h>
#include <linux/membarrier.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Only their addresses matter here, so all are declared alike under names of our own. */
#define DECLARE(name) void runtime_##name(void) __asm__(#name);
#define ENTRY(name) {#name, runtime_##name},

#ifdef __x86_64__
#define HOST_IMPORTS(X) RUNTIME_IMPORTS(X) X86_IMPORTS(X)
#else
#define HOST_IMPORTS(X) RUNTIME_IMPORTS(X) AARCH64_IMPORTS(X)
#endif

HOST_IMPORTS(DECLARE)

static const struct {
    const char *name;
    void (*function)(void);
} imports[] = {HOST_IMPORTS(ENTRY)};

void *code_open_sleef(void)
{
    static void *_Atomic sleef;
    void *opened = sleef;
    if (!opened && (opened = library_open(WEFT_SLEEF)))
        sleef = opened;
    return opened;
}

static bool is_from_sleef(const char *name)
{
    return strncmp(name, SLEEF_PREFIX, strlen(SLEEF_PREFIX)) == 0;
}

static const char *why_missing(const char *name)
{
    if (!is_from_sleef(name))
        return "no library has this function";
    return code_open_sleef() ? "it is not in " WEFT_SLEEF
                             : "it needs the library " WEFT_SLEEF ", which cannot be opened";
}

static void *find_import(const char *name)
{
    if (is_from_sleef(name)) {
        void *sleef = code_open_sleef();
        return sleef ? library_function(sleef, name) : NULL;
    }
    for (size_t i = 0; i < COUNT_OF(imports); i++)
        if (strcmp(imports[i].name, name) == 0)
            return (void *)imports[i].function;
    return NULL;
}

static bool explain(char **log, const char *what, const char *why)
{
    if (asprintf(log, "error: cannot load a kernel: %s: %s\n", what, why) < 0)
        *log = NULL;
    return false;
}

/* An Arm core may run stale instructions until it is itself interrupted or told. Cleaning the caches tells
 * only the core that wrote them. */
static void show_to_all_cores(char *image, size_t size)
{
    __builtin___clear_cache(image, image + size);
#ifdef __aarch64__
    syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE, 0);
    syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE, 0);
#endif
}

static bool fill_image(char *image, const struct code_info *info, const char *rest, char **log)
{
    memcpy(image, rest + info->fixup_count * sizeof(struct code_fixup), info->image_size);
    for (uint64_t i = 0; i < info->fixup_count; i++) {
        struct code_fixup fixup;
        memcpy(&fixup, rest + i * sizeof fixup, sizeof fixup);
        char *base = *fixup.import ? find_import(fixup.import) : image;
        if (!base)
            return explain(log, fixup.import, why_missing(fixup.import));
        char *address = base + fixup.addend;
        memcpy(image + fixup.offset, (const void *)&address, sizeof address);
    }
    show_to_all_cores(image, info->image_size);
    return mprotect(image, info->image_size, PROT_READ | PROT_EXEC) == 0 ||
           explain(log, "making it executable", strerror(errno));
}

bool code_load(struct loaded_code *code, struct blob blob, const char *name, char **log)
{
    struct code_info info;
    memcpy(&info, blob.data, sizeof info);
    char *image = mmap(NULL, info.image_size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (image == MAP_FAILED)
        return false;
    if (!fill_image(image, &info, (const char *)blob.data + sizeof info, log)) {
        munmap(image, info.image_size);
        return false;
    }
    *code = (struct loaded_code){info, image, (kernel_entry *)(image + info.entry_offset), NULL};
    char *object =
        (char *)blob.data + sizeof info + info.fixup_count * sizeof(struct code_fixup) + info.image_size;
    if (info.object_size || settings()->symbols)
        code->announced = debugger_announce(name, (struct blob){image, info.image_size},
                                            (struct blob){object, info.object_size},
                                            (struct blob){object + info.object_size, info.sources_size});
    return true;
}

void code_unload(struct loaded_code *code)
{
    if (code->announced)
        debugger_withdraw(code->announced);
    if (code->image)
        munmap(code->image, code->info.image_size);
}
