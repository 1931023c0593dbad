/* Splits and checks build options. Clang sees only those that are listed here. */
#include "compiler/program/options.h"
#include "compiler/program/module.h"
#include <ctype.h>
#include <string.h>
#include <strings.h>

static const struct language languages[] = {
    {"CL1.2", "CL1.2", 120, false}, /* the default */
    {"CL1.0", "CL1.0", 100, false},
    {"CL1.1", "CL1.1", 110, false},
    {"CL2.0", "CL2.0", 200, false},
    {"CL3.0", "CL3.0", 300, false},
    {"CL3.1", "CL3.0", 310, false},
    {"CLC++", "CLC++1.0", 200, true},
    {"CLC++1.0", "CLC++1.0", 200, true},
    {"CLC++2021", "CLC++2021", 300, true},
    {0},
};

static const struct known_option {
    const char *name;
    const char *for_clang; /* NULL if Clang need not know */
    bool links;            /* clLinkProgram takes it too */
} known_options[] = {
    {"-cl-single-precision-constant", "-cl-single-precision-constant", false},
    {"-cl-denorms-are-zero", NULL, true},
    {"-cl-fp32-correctly-rounded-divide-sqrt", NULL, false},
    {"-cl-opt-disable", NULL, false},
    {"-cl-strict-aliasing", NULL, false},
    {"-cl-uniform-work-group-size", "-cl-uniform-work-group-size", false},
    {"-cl-no-subgroup-ifp", NULL, true},
    {"-cl-mad-enable", "-ffp-contract=fast", false},
    {"-cl-no-signed-zeros", "-cl-no-signed-zeros", true},
    {"-cl-no-signed-zeroes", "-cl-no-signed-zeros", true},
    {"-cl-unsafe-math-optimizations", "-cl-unsafe-math-optimizations", true},
    {"-cl-finite-math-only", "-cl-finite-math-only", true},
    {"-cl-fast-relaxed-math", "-cl-fast-relaxed-math", true},
    {"-cl-kernel-arg-info", NULL, false},
    {"-w", "-w", false},
    {"-Werror", "-Werror", false},
    {"-g", NULL, false},
    {0},
};

/* How the options of GPU drivers start: NVIDIA's, Intel's, AMD's, Arm's and Qualcomm's. */
static const char *const gpu_prefixes[] = {
    "-cl-nv-",   "-nv-",      "-cl-intel-",  "-ze-",     "-O",
    "-fbin-",    "-fno-bin-", "-save-temps", "-cl-arm-", "-fregister-allocation=",
    "-cl-qcom-", "-qcom-"};

static bool is_space(char character)
{
    return character && strchr(" \t\r\n\v\f", character);
}

/* Double quotes group anywhere, and single ones at the start of a word or of -I's path, which leaves
 * -DC='c' alone. A backslash escapes a space or a double quote. NULL at the end of the text. */
static char *next_word(char **cursor)
{
    char *in = *cursor;
    while (is_space(*in))
        in++;
    if (!*in)
        return NULL;
    char *word = in;
    char *out = in;
    for (char quote = 0; *in && (quote || !is_space(*in)); in++) {
        bool at_start = out == word || (out == word + 2 && has_prefix(word, "-I"));
        if (*in == '\\' && (in[1] == '"' || in[1] == ' '))
            *out++ = *++in;
        else if (*in == quote)
            quote = 0;
        else if (!quote && (*in == '"' || (*in == '\'' && at_start)))
            quote = *in;
        else
            *out++ = *in;
    }
    *cursor = *in ? in + 1 : in;
    *out = '\0';
    return word;
}

static const struct known_option *find_option(const char *word)
{
    const struct known_option *option = known_options;
    while (option->name && strcmp(option->name, word) != 0)
        option++;
    return option->name ? option : NULL;
}

/* The specification has the last two include the first. */
static bool allows_flushing(const char *word)
{
    static const char *const names[] = {"-cl-denorms-are-zero", "-cl-unsafe-math-optimizations",
                                        "-cl-fast-relaxed-math", NULL};
    return has_name(names, word);
}

/* Takes its value too, as in "-cl-nv-arch sm_70". */
static bool ignore_gpu_option(const char *word, char **cursor, struct options *options)
{
    for (size_t i = 0; i < COUNT_OF(gpu_prefixes); i++)
        if (has_prefix(word, gpu_prefixes[i])) {
            while (is_space(**cursor))
                ++*cursor;
            if (isalnum((unsigned char)**cursor))
                next_word(cursor);
            list_push(&options->ignored, (void *)word);
            return true;
        }
    return false;
}

void warn_of_ignored_options(struct job *job, const struct options *options)
{
    for (unsigned i = 0; i < options->ignored.count; i++)
        job_log(job, "warning: ignoring '%s', which is another driver's option\n",
                (char *)options->ignored.items[i]);
}

static bool choose_language(struct job *job, const char *name, struct options *options)
{
    for (options->language = languages; options->language->name; options->language++)
        if (strcasecmp(options->language->name, name) == 0)
            return true;
    if (strcasecmp(name, "c++") == 0)
        return job_fail(job, "OpenCL C++ 1.0 (-cl-std=c++) was withdrawn by Khronos in favour of C++ for "
                             "OpenCL: use -cl-std=CLC++ or -cl-std=CLC++2021");
    return job_fail(job, "unknown language version in '-cl-std=%s'", name);
}

static bool take_option_with_value(struct job *job, char *word, char **cursor, struct options *options)
{
    char *value = word[2] ? word + 2 : next_word(cursor);
    if (!value)
        return job_fail(job, "the option '%s' needs a value", word);
    list_push(&options->for_clang, job_format(job, "%.2s", word));
    list_push(&options->for_clang, value);
    return true;
}

static bool take_compile_option(struct job *job, char *word, char **cursor, struct options *options)
{
    static const char standard[] = "-cl-std=";
    const struct known_option *known = find_option(word);
    if (known && known->for_clang)
        list_push(&options->for_clang, (void *)known->for_clang);
    options->is_unoptimized |= strcmp(word, "-cl-opt-disable") == 0;
    options->is_for_debugging |= strcmp(word, "-g") == 0;
    options->relaxes_math |= strcmp(word, "-cl-fast-relaxed-math") == 0;
    options->needs_uniform_groups |= strcmp(word, "-cl-uniform-work-group-size") == 0;
    options->flushes_subnormals |= allows_flushing(word);
    if (known)
        return true;
    if (has_prefix(word, standard))
        return choose_language(job, word + strlen(standard), options);
    if (has_prefix(word, "-D") || has_prefix(word, "-U") || has_prefix(word, "-I"))
        return take_option_with_value(job, word, cursor, options);
    if (has_prefix(word, "-W") && !strchr(word, ',')) {
        list_push(&options->for_clang, word);
        return true;
    }
    return job_fail(job, "unknown build option '%s'", word);
}

bool parse_compile_options(struct job *job, const struct compile_request *request, struct options *options)
{
    *options =
        (struct options){.language = languages, .for_clang.arena = job->arena, .ignored.arena = job->arena};
    char *cursor = job_format(job, "%s", request->options ?: "");
    for (char *word = next_word(&cursor); word; word = next_word(&cursor)) {
        if (request->ignores_gpu_options && ignore_gpu_option(word, &cursor, options))
            continue;
        if (!take_compile_option(job, word, &cursor, options))
            return false;
    }
    return true;
}

bool parse_link_options(struct job *job, const struct link_request *request, struct options *options)
{
    *options = (struct options){.ignored.arena = job->arena};
    char *cursor = job_format(job, "%s", request->options ?: "");
    for (char *word = next_word(&cursor); word; word = next_word(&cursor)) {
        if (request->ignores_gpu_options && ignore_gpu_option(word, &cursor, options))
            continue;
        const struct known_option *known = find_option(word);
        options->flushes_subnormals |= allows_flushing(word);
        if (strcmp(word, "-create-library") == 0)
            options->creates_library = true;
        else if (strcmp(word, "-enable-link-options") == 0)
            options->enables_link_options = true;
        else if (!known || !known->links)
            return job_fail(job, "unknown link option '%s'", word);
    }
    if (options->enables_link_options && !options->creates_library)
        return job_fail(job, "-enable-link-options needs -create-library");
    return true;
}
