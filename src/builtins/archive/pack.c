/* Runs at build time: tidies the bitcode of one source file and cuts it into an archive of small modules.
 * Nothing is inlined here unless it asks to be, so a vector overload stays a few calls. */
#include "builtins/archive/format.h"
#include <err.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Fewer would repeat more of a module's fixed overhead; more would slow each lookup. */
enum { SYMBOLS_PER_MODULE = 48 };

struct packer {
    FILE *output;
    const char **names; /* sorted, which puts the overloads of a function side by side */
    struct archive *archive;
};

static void *allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        err(EXIT_FAILURE, "calloc");
    return memory;
}

static void run_passes(LLVMModuleRef module, const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(module, passes, NULL, options);
    if (error)
        errx(EXIT_FAILURE, "%s", LLVMGetErrorMessage(error));
    LLVMDisposePassBuilderOptions(options);
}

static LLVMModuleRef read_module(const char *path)
{
    LLVMMemoryBufferRef buffer;
    LLVMModuleRef module;
    char *message;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message))
        errx(EXIT_FAILURE, "%s: %s", path, message);
    if (LLVMParseBitcodeInContext2(LLVMContextCreate(), buffer, &module))
        errx(EXIT_FAILURE, "%s is not bitcode", path);
    LLVMDisposeMemoryBuffer(buffer);
    return module;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void list_symbols(struct packer *packer, LLVMModuleRef module)
{
    size_t capacity = 1, count = 0, length;
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        capacity++;
    packer->names = allocate(capacity * sizeof *packer->names);
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
            packer->names[count++] = LLVMGetValueName2(function, &length);
    qsort(packer->names, count, sizeof *packer->names, compare_names);
    packer->archive = allocate(sizeof(struct archive) + count * sizeof(struct archive_symbol));
    packer->archive->symbol_count = count;
}

/* Returns the offset of the bytes. */
static uint32_t append(struct packer *packer, const void *bytes, size_t size)
{
    uint32_t offset = ftell(packer->output);
    fwrite(bytes, 1, size, packer->output);
    for (; size % ARCHIVE_ALIGNMENT != 0; size++)
        fputc(0, packer->output);
    return offset;
}

/* Lets the symbols [first, end) go once nothing calls them. */
static void make_discardable(const struct packer *packer, LLVMModuleRef module, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        LLVMSetLinkage(LLVMGetNamedFunction(module, packer->names[i]), LLVMLinkOnceODRLinkage);
}

static void write_module(struct packer *packer, LLVMModuleRef module, size_t first, size_t end)
{
    make_discardable(packer, module, first, end);
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module);
    uint32_t size = LLVMGetBufferSize(bitcode);
    uint32_t offset = append(packer, LLVMGetBufferStart(bitcode), size);
    for (size_t i = first; i < end; i++) {
        uint32_t name = append(packer, packer->names[i], strlen(packer->names[i]) + 1);
        packer->archive->symbols[i] = (struct archive_symbol){name, offset, size};
    }
    LLVMDisposeMemoryBuffer(bitcode);
}

/* Writes the symbols [first, end) and consumes the module. Halving keeps the copying near linear. */
static void write_modules(struct packer *packer, LLVMModuleRef module, size_t first, size_t end)
{
    run_passes(module, "globaldce");
    if (end - first <= SYMBOLS_PER_MODULE) {
        write_module(packer, module, first, end);
        LLVMDisposeModule(module);
        return;
    }
    size_t middle = first + (end - first) / 2;
    LLVMModuleRef upper = LLVMCloneModule(module);
    make_discardable(packer, module, middle, end);
    write_modules(packer, module, first, middle);
    make_discardable(packer, upper, first, middle);
    write_modules(packer, upper, middle, end);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(EXIT_FAILURE, "usage: %s BITCODE ARCHIVE", argv[0]);
    LLVMModuleRef module = read_module(argv[1]);
    run_passes(module, "function(sroa),always-inline,"
                       "function(lower-expect,sroa,early-cse,simplifycfg,loop(loop-rotate,loop-unroll-full),"
                       "instcombine<no-verify-fixpoint>,simplifycfg)");

    struct packer packer = {.output = fopen(argv[2], "wb")};
    if (!packer.output)
        err(EXIT_FAILURE, "%s", argv[2]);
    list_symbols(&packer, module);
    size_t index_size = sizeof(struct archive) + packer.archive->symbol_count * sizeof(struct archive_symbol);
    append(&packer, packer.archive, index_size); /* a placeholder until the offsets are known */
    write_modules(&packer, LLVMCloneModule(module), 0, packer.archive->symbol_count);
    packer.archive->size = ftell(packer.output);
    if (fseek(packer.output, 0, SEEK_SET) == 0)
        append(&packer, packer.archive, index_size);
    if (ferror(packer.output) || fclose(packer.output) != 0)
        err(EXIT_FAILURE, "%s", argv[2]);
    free(packer.archive);
    free(packer.names);
    return EXIT_SUCCESS;
}
