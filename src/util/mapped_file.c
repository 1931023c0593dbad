#include "util/mapped_file.h"
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool mapped_file_open(struct mapped_file *file, const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    struct stat status;
    file->size = fstat(descriptor, &status) == 0 ? status.st_size : 0;
    file->bytes = mmap(NULL, file->size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    return file->bytes != MAP_FAILED;
}

void mapped_file_close(const struct mapped_file *file)
{
    munmap((void *)file->bytes, file->size);
}
