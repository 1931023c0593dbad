/* Links a kernel's object file into the process. Each stands alone, so there is no session to keep. */
#include "compiler/jit/load.h"
#include "compiler/bridge/link.h"
#include "compiler/jit/symbols.h"
#include "compiler/support/job.h"
#include <stdio.h>
#include <stdlib.h>

struct loading {
    struct job *job;
    struct blob code;
    kernel_entry *entry;
    struct linked_object *object;
};

static void *resolve(void *data, const char *name)
{
    (void)data;
    return find_runtime_symbol(name);
}

static void on_function(void *data, const char *name, void *address, size_t size, int is_exported)
{
    struct loading *loading = data;
    (void)name, (void)size;
    if (is_exported)
        loading->entry = (kernel_entry *)address;
}

static void on_section(void *data, const char *name, void *address)
{
    (void)data, (void)name, (void)address;
}

static void on_error(void *data, const char *text)
{
    struct loading *loading = data;
    job_fail(loading->job, "%s", text);
}

static enum build_status load(struct job *job, void *data)
{
    struct loading *loading = data;
    loading->job = job;
    struct link_callbacks callbacks = {loading, resolve, on_function, on_section, on_error};
    loading->object = bridge_link_object((const char *)loading->code.data + sizeof(struct code_info),
                                         loading->code.size - sizeof(struct code_info), &callbacks);
    return loading->object ? BUILD_OK : BUILD_FAILED;
}

struct loaded_code *load_code(struct blob code, kernel_entry **entry)
{
    struct loading loading = {.code = code};
    char *log = NULL;
    job_run(load, &loading, &log);
    free(log);
    *entry = loading.entry;
    return (struct loaded_code *)loading.object;
}

void unload_code(struct loaded_code *code)
{
    bridge_unlink_object((struct linked_object *)code);
}
