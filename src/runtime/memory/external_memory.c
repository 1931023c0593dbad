/* Imported memory is one shared mapping, so nothing is ever copied. */
#include "runtime/memory/external_memory.h"
#include "abi/launch.h"
#include <errno.h>
#include <linux/dma-buf.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

int external_memory_map(struct external_memory *memory, bool must_be_dma_buf)
{
    struct stat file;
    struct statfs system;
    if (fstat(memory->file, &file) || fstatfs(memory->file, &system))
        return errno;
    memory->is_dma_buf = system.f_type == DMA_BUF_MAGIC;
    if (!memory->is_dma_buf && (must_be_dma_buf || !S_ISREG(file.st_mode)))
        return ENODEV;
    if ((size_t)file.st_size < memory->size)
        return ERANGE;

    /* Past the file's last page a read would fault, so the padding there is a mapping of zeros. */
    void *room = mmap(NULL, memory->size + READABLE_PADDING, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return errno;
    memory->data = room;
    int protection = PROT_READ | (memory->is_writable ? PROT_WRITE : 0);
    if (mmap(room, memory->size, protection, MAP_SHARED | MAP_FIXED, memory->file, 0) != MAP_FAILED)
        return 0;
    int error = errno;
    external_memory_unmap(memory);
    return error;
}

void external_memory_unmap(struct external_memory *memory)
{
    if (memory->data)
        munmap(memory->data, memory->size + READABLE_PADDING);
    memory->data = NULL;
}

void external_memory_close(struct external_memory *memory)
{
    if (memory->data)
        close(memory->file);
    external_memory_unmap(memory);
}

bool external_memory_synchronize(const struct external_memory *memory, enum cpu_access access)
{
    struct dma_buf_sync sync = {(access == CPU_ACCESS_BEGINS ? DMA_BUF_SYNC_START : DMA_BUF_SYNC_END) |
                                (memory->is_writable ? DMA_BUF_SYNC_RW : DMA_BUF_SYNC_READ)};
    while (memory->is_dma_buf && ioctl(memory->file, DMA_BUF_IOCTL_SYNC, &sync))
        if (errno != EINTR && errno != EAGAIN)
            return false;
    return true;
}
