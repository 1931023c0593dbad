/* Parses weftc's command line. */
#include "arguments.h"
#include "devices/cpu/isa.h"
#include "util/common.h"
#include "util/settings.h"
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: weftc [OPTION]... FILE\n"
    "Builds the kernels of FILE: OpenCL C, SPIR-V, LLVM IR (.ll), or - for standard input.\n"
    "\n"
    "  -o, --output FILE   write a program binary that runs without the compiler library\n"
    "  --options TEXT      build options, as for clBuildProgram\n"
    "  --kernel NAME       only this kernel\n"
    "  --isa NAME          one of the instruction sets below; by default this machine's\n"
    "  --tiling NAMES      of a tuned variant: estimated, switched, rolled, direct, denser, wider,\n"
    "                      narrower or unrolled; or several, as in denser,wider\n"
    "  --lanes N           1, 2, 4 ... 64 work-items in a vector\n"
    "  --tuned             compile as for a kernel that has proved hot\n"
    "  --version           print Weft's version\n"
    "\n"
    "  --report            say how each kernel was vectorized\n"
    "  --check NAME,...    compile with the checks that WEFT_CHECK would name, to read the code\n"
    "  --list-passes       list the pipeline, and say which passes are optional\n"
    "  --skip PASS,...     leave these optional passes out, or `all`\n"
    "  --only PASS,...     leave the other optional passes out\n"
    "  --print-after PASS  print the IR after a pass, or after `all`\n"
    "  -S, --assembly      print the assembly\n"
    "  --time              print the CPU time of each pass; without it, the IR is verified after each\n"
    "\n"
    "Specialize for launches:\n"
    "  --local 16x16       of this local size\n"
    "  --global 1024x768   of this global size, with no offset\n"
    "  --arg N=VALUE       whose argument N is this integer\n"
    "  --narrow            whose indices fit 32 bits\n"
    "  --even              whose local size divides the global size\n"
    "  --distinct          whose buffers do not overlap\n"
    "  --padded            whose buffers the driver allocated\n"
    "  --streaming         whose buffers are far larger than the cache\n"
    "  --box N             whose groups are so small and so many that N can run at once\n";

static const struct option long_options[] = {
    {"output", required_argument, NULL, 'o'},
    {"options", required_argument, NULL, 'O'},
    {"kernel", required_argument, NULL, 'k'},
    {"isa", required_argument, NULL, 'i'},
    {"lanes", required_argument, NULL, 'w'},
    {"tuned", no_argument, NULL, 'u'},
    {"check", required_argument, NULL, 'c'},
    {"report", no_argument, NULL, 'r'},
    {"print-after", required_argument, NULL, 'p'},
    {"list-passes", no_argument, NULL, 'L'},
    {"skip", required_argument, NULL, 'K'},
    {"only", required_argument, NULL, 'Y'},
    {"assembly", no_argument, NULL, 'S'},
    {"time", no_argument, NULL, 't'},
    {"local", required_argument, NULL, 'l'},
    {"global", required_argument, NULL, 'g'},
    {"arg", required_argument, NULL, 'a'},
    {"narrow", no_argument, NULL, 'n'},
    {"even", no_argument, NULL, 'e'},
    {"distinct", no_argument, NULL, 'd'},
    {"padded", no_argument, NULL, 'P'},
    {"streaming", no_argument, NULL, 's'},
    {"box", required_argument, NULL, 'b'},
    {"tiling", required_argument, NULL, 'T'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

void quit(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("weftc: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

static _Noreturn void print_usage(void)
{
    printf("%s\nInstruction sets:", usage);
    for (const struct isa *isa = isas; isa->name; isa++)
        printf(" %s", isa->name);
    exit(puts("") < 0);
}

static const struct isa *parse_isa(const char *text)
{
    if (!isa_named(text))
        quit("unknown instruction set '%s'", text);
    return isa_named(text);
}

static struct tiling parse_tiling(const char *text)
{
    struct tiling tiling;
    if (!tiling_parse(text, &tiling))
        quit("there is no tiling '%s': a name is unknown, or two exclude each other", text);
    return tiling;
}

static void list_passes(void)
{
    static const char *const kinds[] = {
        [REQUIRED] = "required", [OPTIONAL] = "optional", [TUNING] = "optional, if tuned"};
    struct pass_info pass;
    for (size_t i = 0; weft_compiler_api()->describe_pass(i, &pass); i++)
        printf("%-20s%s\n", pass.name, kinds[pass.kind]);
    exit(fflush(stdout) != 0);
}

static void check_pass(const char *name, bool must_be_optional)
{
    struct pass_info pass;
    for (size_t i = 0; weft_compiler_api()->describe_pass(i, &pass); i++) {
        if (strcmp(name, pass.name) != 0)
            continue;
        if (must_be_optional && pass.kind == REQUIRED)
            quit("the pass '%s' is required", name);
        return;
    }
    if (strcmp(name, "all") != 0)
        quit("there is no pass '%s'; see --list-passes", name);
}

static const char *parse_passes(const char *text, bool must_be_optional)
{
    char *rest = strdupa(text);
    for (const char *name; (name = strsep(&rest, ","));)
        check_pass(name, must_be_optional);
    return text;
}

static unsigned parse_lanes(const char *text)
{
    char *end = NULL;
    unsigned long lanes = strtoul(text, &end, 10);
    if (*end || lanes > MAX_LANES || !is_power_of_two(lanes))
        quit("'%s' is no power of two up to %d", text, MAX_LANES);
    return lanes;
}

static void parse_sizes(const char *text, uint64_t sizes[3], unsigned *dimensions)
{
    sizes[1] = sizes[2] = 1;
    const char *next = text;
    for (unsigned count = 1; count <= 3; count++) {
        char *end = NULL;
        sizes[count - 1] = strtoull(next, &end, 10);
        if (sizes[count - 1] == 0 || (*end && *end != 'x'))
            break;
        if (count > *dimensions)
            *dimensions = count;
        if (!*end)
            return;
        next = end + 1;
    }
    quit("'%s' is not a size such as 64 or 16x16", text);
}

static void parse_fixed_argument(const char *text, struct launch_facts *facts)
{
    if (facts->argument_count == MAX_FIXED_ARGUMENTS)
        quit("at most %d arguments can be fixed", MAX_FIXED_ARGUMENTS);
    struct fixed_argument *argument = &facts->arguments[facts->argument_count++];
    char *end = NULL;
    argument->index = strtoul(text, &end, 10);
    bool has_value = end != text && *end == '=' && end[1];
    if (has_value)
        argument->value = strtoull(end + 1, &end, 0);
    if (!has_value || *end)
        quit("'%s' is not of the form N=INTEGER", text);
}

static unsigned parse_checks(const char *text)
{
    setting_checks checks;
    if (!settings_parse_checks(text, &checks))
        quit("'%s' is not a list of " CHECK_NAMES, text);
    return checks & CHECKS_IN_KERNELS;
}

static void take_option(int option, const char *value, struct arguments *arguments)
{
    struct generate_request *request = &arguments->request;
    struct launch_facts *facts = &arguments->facts;
    /* clang-format off */
    switch (option) {
    case 'o': arguments->output = value; break;
    case 'O': arguments->options = value; break;
    case 'k': arguments->kernel = value; break;
    case 'i': request->target.isa = parse_isa(value); break;
    case 'T': request->tiling = parse_tiling(value); break;
    case 'w': request->target.lanes = parse_lanes(value); break;
    case 'u': request->tuned = true; break;
    case 'c': request->checks = parse_checks(value); break;
    case 'r': request->report = true; break;
    case 'p': request->trace.print_after = parse_passes(value, false); break;
    case 'K': request->skip = parse_passes(value, true); break;
    case 'Y': request->only = parse_passes(value, true); break;
    case 'L': list_passes(); break;
    case 'S': request->trace.assembly = true; break;
    case 't': request->trace.time = true; break;
    case 'l': parse_sizes(value, facts->local_size, &facts->dimensions); break;
    case 'g': parse_sizes(value, facts->global_size, &facts->dimensions); break;
    case 'a': parse_fixed_argument(value, facts); break;
    case 'n': facts->narrow = true; break;
    case 'e': facts->even = true; break;
    case 'd': facts->distinct = true; break;
    case 'P': facts->padded = true; break;
    case 's': facts->streaming = true; break;
    case 'b': facts->box_groups = parse_lanes(value); break;
    case 'V': exit(puts("weftc " WEFT_VERSION) < 0 || fflush(stdout) != 0);
    case 'h': print_usage();
    default: quit("see --help");
    }
    /* clang-format on */
}

struct arguments parse_arguments(int count, char **words)
{
    struct arguments arguments = {.options = "", .request.target.isa = host_isa()};
    for (int option; (option = getopt_long(count, words, "o:Sh", long_options, NULL)) != -1;)
        take_option(option, optarg, &arguments);
    if (optind != count - 1)
        quit("name one file; see --help");
    if (arguments.output && arguments.request.checks)
        quit("a binary holds no checks: set WEFT_CHECK when it runs");
    arguments.path = words[optind];
    arguments.request.trace.verify = !arguments.request.trace.time;
    return arguments;
}
