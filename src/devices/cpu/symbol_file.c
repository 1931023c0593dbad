/* Finishes the link that the compiler began: the object becomes an executable at the image's address.
 *
 *     the object | one program header | padding | the image */
#include "devices/cpu/symbol_file.h"
#include "util/common.h"
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __aarch64__
enum { MACHINE = EM_AARCH64, RELOCATE_64 = R_AARCH64_ABS64, RELOCATE_32 = R_AARCH64_ABS32 };
#else
enum { MACHINE = EM_X86_64, RELOCATE_64 = R_X86_64_64, RELOCATE_32 = R_X86_64_32 };
#endif

enum { TEXT = 1, SYMBOLS, NAMES, SECTION_COUNT };
enum { TEXT_NAME = 1, KERNEL_NAME = sizeof "\0.text", MAX_NAME = 256 };

struct bare_object {
    Elf64_Ehdr header;
    Elf64_Shdr sections[SECTION_COUNT];
    Elf64_Sym symbols[2];
    char names[KERNEL_NAME + MAX_NAME];
};

static struct blob make_bare_object(struct bare_object *object, const char *name, size_t size)
{
    *object = (struct bare_object){
        .header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                   .e_machine = MACHINE,
                   .e_version = EV_CURRENT,
                   .e_shoff = offsetof(struct bare_object, sections),
                   .e_ehsize = sizeof(Elf64_Ehdr),
                   .e_shentsize = sizeof(Elf64_Shdr),
                   .e_shnum = SECTION_COUNT,
                   .e_shstrndx = NAMES},
        .sections[TEXT] = {.sh_name = TEXT_NAME,
                           .sh_type = SHT_PROGBITS,
                           .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                           .sh_size = size},
        .sections[SYMBOLS] = {.sh_type = SHT_SYMTAB,
                              .sh_offset = offsetof(struct bare_object, symbols),
                              .sh_size = sizeof object->symbols,
                              .sh_link = NAMES,
                              .sh_info = 1,
                              .sh_entsize = sizeof(Elf64_Sym)},
        .sections[NAMES] = {.sh_type = SHT_STRTAB,
                            .sh_offset = offsetof(struct bare_object, names),
                            .sh_size = sizeof object->names},
        .symbols[1] = {KERNEL_NAME, ELF64_ST_INFO(STB_GLOBAL, STT_FUNC), STV_DEFAULT, TEXT, 0, size},
        .names = "\0.text",
    };
    (void)snprintf(object->names + KERNEL_NAME, MAX_NAME, "%s", name);
    return (struct blob){object, sizeof *object};
}

static Elf64_Shdr *sections_of(char *file)
{
    return (Elf64_Shdr *)(file + ((Elf64_Ehdr *)file)->e_shoff);
}

static void place_symbols(char *file, const Elf64_Shdr *table)
{
    Elf64_Sym *symbols = (Elf64_Sym *)(file + table->sh_offset);
    for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++)
        if (symbols[i].st_shndx < SHN_LORESERVE)
            symbols[i].st_value += sections_of(file)[symbols[i].st_shndx].sh_addr;
}

/* The image has been relocated. DWARF needs only addresses and offsets into its own sections. */
static void relocate(char *file, Elf64_Shdr *table)
{
    const Elf64_Shdr *target = &sections_of(file)[table->sh_info];
    const Elf64_Sym *symbols = (Elf64_Sym *)(file + sections_of(file)[table->sh_link].sh_offset);
    const Elf64_Rela *entries = (Elf64_Rela *)(file + table->sh_offset);
    for (size_t i = 0; !(target->sh_flags & SHF_ALLOC) && i < table->sh_size / sizeof *entries; i++) {
        uint64_t value = symbols[ELF64_R_SYM(entries[i].r_info)].st_value + entries[i].r_addend;
        unsigned type = ELF64_R_TYPE(entries[i].r_info);
        if (type == RELOCATE_64 || type == RELOCATE_32)
            memcpy(file + target->sh_offset + entries[i].r_offset, &value,
                   type == RELOCATE_64 ? sizeof(uint64_t) : sizeof(uint32_t));
    }
    *table = (Elf64_Shdr){.sh_type = SHT_NULL};
}

static void place_sections(const struct symbol_file *file, uintptr_t address)
{
    Elf64_Shdr *first = sections_of(file->bytes), *end = first + ((Elf64_Ehdr *)file->bytes)->e_shnum;
    for (Elf64_Shdr *section = first; section < end; section++)
        if (section->sh_flags & SHF_ALLOC) {
            section->sh_offset = file->image_offset + section->sh_addr;
            section->sh_addr += address;
        }
    for (Elf64_Shdr *section = first; section < end; section++)
        if (section->sh_type == SHT_SYMTAB)
            place_symbols(file->bytes, section);
    for (Elf64_Shdr *section = first; section < end; section++)
        if (section->sh_type == SHT_RELA)
            relocate(file->bytes, section);
}

struct symbol_file symbol_file_create(struct blob object, const char *name, struct blob image)
{
    struct bare_object bare;
    if (!object.size)
        object = make_bare_object(&bare, name, image.size);
    size_t segment_offset = round_up(object.size, _Alignof(Elf64_Phdr));
    size_t image_offset = round_up(segment_offset + sizeof(Elf64_Phdr), getpagesize());
    struct symbol_file file = {calloc(1, image_offset + image.size), image_offset + image.size, image_offset};
    if (!file.bytes)
        return file;
    Elf64_Ehdr *header = memcpy(file.bytes, object.data, object.size);
    memcpy(file.bytes + image_offset, image.data, image.size);
    header->e_type = ET_EXEC;
    header->e_phoff = segment_offset;
    header->e_phentsize = sizeof(Elf64_Phdr);
    header->e_phnum = 1;
    uintptr_t address = (uintptr_t)image.data;
    *(Elf64_Phdr *)(file.bytes + segment_offset) = (Elf64_Phdr){
        PT_LOAD, PF_R | PF_X, image_offset, address, address, image.size, image.size, getpagesize()};
    place_sections(&file, address);
    return file;
}

void symbol_file_set_folder(struct symbol_file *file, const char *folder)
{
    char *room = memmem(file->bytes, file->image_offset, FOLDER_TO_FILL, strlen(FOLDER_TO_FILL));
    if (room && strlen(folder) <= strlen(room))
        memcpy(room, folder, strlen(folder) + 1);
}
