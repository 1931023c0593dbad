/* Memory that another process or a device shares through a file descriptor. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

struct external_memory {
    int file;
    size_t size;
    bool is_writable;
    bool is_dma_buf;
    void *data; /* NULL unless it is mapped. READABLE_PADDING follows it */
};

/* Maps the first `size` bytes of `file`. Gives 0 or an errno, which is ERANGE if the file is too short. */
int external_memory_map(struct external_memory *memory, bool must_be_dma_buf);

/* Both do nothing unless it is mapped. The second also closes the file. */
void external_memory_unmap(struct external_memory *memory);
void external_memory_close(struct external_memory *memory);

/* Brackets the CPU's use. For a dma_buf, this waits for other devices and keeps the caches coherent. */
enum cpu_access { CPU_ACCESS_BEGINS, CPU_ACCESS_ENDS };
bool external_memory_synchronize(const struct external_memory *memory, enum cpu_access access);
