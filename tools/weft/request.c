/* The tables of commands and options, from which both the parser and the help derive. */
#include "request.h"
#include "driver.h"
#include "messages.h"
#include "util/common.h"
#include "util/settings.h"
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RUN = 1, CHECK = 2, PROFILE = 4, INFO = 8, TAKES_PROGRAM = RUN | CHECK | PROFILE };

static const struct command {
    unsigned bit;
    const char *name, *help;
    int (*act)(const struct request *);
} commands[] = {
    {RUN, "run", "Runs a program on this Weft, installed or not.", act_run},
    {CHECK, "check", "Runs a program with checks for bugs, and fails if they find an error.", act_check},
    {PROFILE, "profile", "Runs a program, and prints its time by kernel, transfer and compile.", act_profile},
    {INFO, "info", "Prints the version, device, settings and cache, and whether programs find this Weft.",
     act_info},
};

#define SETS(name) .variable = name
#define FILLS(member) .field = offsetof(struct request, member)

/* An option sets a variable of the environment or fills a field of the request: with its argument, or "1". */
static const struct command_option {
    unsigned commands;
    const char *name, *argument, *help;
    const char *variable;
    bool is_number;
    size_t field;
    void (*prepare)(void); /* or it does this */
} options[] = {
    {TAKES_PROGRAM, "as-gpu", NULL, "have the device stand in for a GPU", .prepare = driver_stand_in_for_gpu},
    {TAKES_PROGRAM, "threads", "N", "use this many workers", SETS("WEFT_THREADS"), .is_number = true},
    {CHECK, "checks", "LIST", "of " CHECK_NAMES, FILLS(checks)},
    {CHECK, "suppressions", "FILE", "pass over the findings that its lines of KIND:PATTERN match",
     SETS("WEFT_SUPPRESSIONS")},
    {CHECK, "sarif", "FILE", "write the findings as SARIF", FILLS(sarif)},
    {CHECK, "strict", NULL, "fail on a warning too", FILLS(is_strict)},
    {PROFILE, "timeline", "FILE", "write a timeline that Perfetto opens", FILLS(timeline)},
    {PROFILE, "all", NULL, "print every row, and every kernel's remarks", FILLS(prints_all)},
};

static void print_help(const struct command *command)
{
    printf("\nweft %s%s\n  %s\n", command->name,
           command->bit & TAKES_PROGRAM ? " [OPTION]... PROGRAM [ARGUMENT]..." : "", command->help);
    for (const struct command_option *option = options; option < options + COUNT_OF(options); option++)
        if (option->commands & command->bit)
            printf("    --%s %-*s%s\n", option->name, 20 - (int)strlen(option->name),
                   option->argument ? option->argument : "", option->help);
}

/* Of one command, or of all for NULL. */
static _Noreturn void exit_with_help(const struct command *only)
{
    puts("Weft is an OpenCL driver for CPUs. `weft --version` prints its version.");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (!only || only == &commands[i])
            print_help(&commands[i]);
    exit(fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_OWN_FAILURE);
}

static const struct command *find_command(const char *word)
{
    if (!word)
        quit("no command was given; `weft --help` lists them");
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        exit_with_help(NULL);
    if (strcmp(word, "--version") == 0)
        exit(puts("weft " WEFT_VERSION) >= 0 && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_OWN_FAILURE);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(word, commands[i].name) == 0)
            return &commands[i];
    quit("there is no command '%s'; `weft --help` lists them", word);
}

static void apply(const struct command_option *option, const char *value, struct request *request)
{
    if (!*value)
        quit("--%s needs %s", option->name, option->argument);
    if (option->is_number && !settings_parse_number(value, &(setting_number){0}))
        quit("--%s needs a number of 0 or more, which '%s' is not", option->name, value);
    if (option->prepare)
        option->prepare();
    else if (option->variable)
        setenv(option->variable, value, true);
    else
        *(const char **)((char *)request + option->field) = value;
}

struct request request_parse(int count, char **words)
{
    enum { FIRST_ROW = 256 };
    const struct command *command = find_command(count > 1 ? words[1] : NULL);
    struct request request = {.act = command->act};
    struct option known[COUNT_OF(options) + 2] = {{"help", no_argument, NULL, 'h'}}, *end = known + 1;
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (options[i].commands & command->bit)
            *end++ = (struct option){options[i].name, options[i].argument != NULL, NULL, FIRST_ROW + (int)i};

    optind = 2;
    for (int found, at = optind; (found = getopt_long(count, words, "+:h", known, NULL)) != -1; at = optind) {
        if (found == 'h')
            exit_with_help(command);
        if (found == ':')
            quit("%s needs %s", words[at], options[optopt - FIRST_ROW].argument);
        if (found == '?')
            quit("`weft %s` has no option %s", command->name, words[at]);
        const struct command_option *option = &options[found - FIRST_ROW];
        apply(option, option->argument ? optarg : "1", &request);
    }
    request.program = words + optind;
    if (command->bit & TAKES_PROGRAM && !*request.program)
        quit("`weft %s` needs a program to run", command->name);
    if (!(command->bit & TAKES_PROGRAM) && *request.program)
        quit("`weft %s` takes no argument", command->name);
    return request;
}
