/* Reads the file's own table of symbols. dladdr knows only exported functions, which leaves out most of a
 * program, and takes the loader's lock. */
#include "util/code_place.h"
#include "util/mapped_file.h"
#include "util/short_lock.h"
#include <errno.h>
#include <inttypes.h>
#include <link.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct short_lock lock;
static void *known; /* a tsearch tree */

/* NULL unless the bytes lie within the file. */
static const void *part_of(const struct mapped_file *file, uint64_t offset, uint64_t size)
{
    return offset <= file->size && size <= file->size - offset ? file->bytes + offset : NULL;
}

static char *find_in_table(const struct mapped_file *file, const ElfW(Shdr) * table,
                           const ElfW(Shdr) * strings, uintptr_t offset)
{
    const ElfW(Sym) *symbols = part_of(file, table->sh_offset, table->sh_size);
    const char *names = part_of(file, strings->sh_offset, strings->sh_size);
    for (size_t i = 0; symbols && names && i < table->sh_size / sizeof *symbols; i++)
        if (ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC &&
            offset - symbols[i].st_value < symbols[i].st_size && symbols[i].st_name < strings->sh_size)
            return strndup(names + symbols[i].st_name, strings->sh_size - symbols[i].st_name);
    return NULL;
}

/* A string to free, or NULL. */
static char *function_at(const char *path, uintptr_t offset)
{
    struct mapped_file file;
    if (!mapped_file_open(&file, path))
        return NULL;
    const ElfW(Ehdr) *head = part_of(&file, 0, sizeof *head);
    const ElfW(Shdr) *sections =
        head ? part_of(&file, head->e_shoff, head->e_shnum * sizeof *sections) : NULL;
    char *name = NULL;
    for (unsigned i = 0; sections && i < head->e_shnum && !name; i++)
        if ((sections[i].sh_type == SHT_SYMTAB || sections[i].sh_type == SHT_DYNSYM) &&
            sections[i].sh_link < head->e_shnum)
            name = find_in_table(&file, &sections[i], &sections[sections[i].sh_link], offset);
    mapped_file_close(&file);
    return name;
}

static int describe_if_within(struct dl_phdr_info *module, size_t size, void *data)
{
    (void)size;
    struct code_place *place = data;
    uintptr_t offset = place->address - module->dlpi_addr;
    for (const ElfW(Phdr) *part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum; part++) {
        if (part->p_type != PT_LOAD || offset - part->p_vaddr >= part->p_memsz)
            continue;
        bool is_program = !*module->dlpi_name;
        char *position;
        if (asprintf(&position, "%s+0x%" PRIxPTR,
                     is_program ? program_invocation_short_name : basename(module->dlpi_name), offset) >= 0)
            place->position = position;
        const char *file = is_program ? "/proc/self/exe" : module->dlpi_name;
        place->function = function_at(file, offset);
        place->path = realpath(file, NULL);
        return true;
    }
    return false;
}

static int compare_addresses(const void *left, const void *right)
{
    const struct code_place *first = left, *second = right;
    return (first->address > second->address) - (first->address < second->address);
}

static const struct code_place *add(uintptr_t address)
{
    enum { ADDRESS_SIZE = sizeof "0x0123456789abcdef" };
    struct code_place *place = malloc(sizeof *place + ADDRESS_SIZE);
    if (!place)
        return NULL;
    snprintf((char *)(place + 1), ADDRESS_SIZE, "0x%" PRIxPTR, address);
    *place = (struct code_place){.address = address, .position = (char *)(place + 1)};
    if (!tsearch(place, &known, compare_addresses)) {
        free(place);
        return NULL;
    }
    dl_iterate_phdr(describe_if_within, place);
    place->function = place->function ?: "";
    return place;
}

const struct code_place *code_place_of(uintptr_t address)
{
    short_lock_take(&lock);
    struct code_place **found = tfind(&(struct code_place){.address = address}, &known, compare_addresses);
    const struct code_place *place = found ? *found : add(address);
    short_lock_release(&lock);
    return place;
}
