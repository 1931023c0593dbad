/* What Debian's static libraries take from glibc 2.36, and 2.28 lacks. */
#include <stddef.h>
#include <stdint.h>
#include <sys/random.h>

/* Zero is always safe: it says that there may be other threads. */
char is_single_threaded __asm__("__libc_single_threaded");

/* LLVM asks only for the statistics of its timers. */
struct heap_statistics {
    size_t counts[10];
};

struct heap_statistics mallinfo2(void)
{
    return (struct heap_statistics){0};
}

/* For the names of temporary files. */
uint32_t arc4random(void)
{
    uint32_t word = 0;
    return getrandom(&word, sizeof word, 0) == sizeof word ? word : 0;
}
