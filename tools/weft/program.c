#include "program.h"
#include "driver.h"
#include "messages.h"
#include "request.h"
#include "util/clock.h"
#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_BY_SIGNAL = 128 };

static _Noreturn void become(char **words)
{
    execvp(words[0], words);
    int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_RUNNABLE;
    say("cannot run %s: %m", words[0]);
    _exit(status);
}

int act_run(const struct request *request)
{
    driver_select();
    become(request->program);
}

/* A signal to this process is passed on, unless it is the terminal's, which the program has had too. Once the
 * program has ended, a signal ends the wait for what it left behind. */
static int wait_for_all(pid_t program, const sigset_t *signals)
{
    int program_status = 0;
    for (bool has_said = false;;) {
        int status;
        pid_t ended;
        while ((ended = waitpid(-1, &status, WNOHANG)) > 0)
            if (ended == program) {
                program_status = status;
                program = 0;
            }
        if (ended < 0)
            return program_status;
        siginfo_t info;
        int number =
            sigtimedwait(signals, &info, program || has_said ? NULL : &(struct timespec){.tv_sec = 2});
        if (number < 0 && errno == EAGAIN) {
            say("waiting for the processes that the program left running; Ctrl-C stops that");
            has_said = true;
        } else if (number > 0 && number != SIGCHLD) {
            if (!program)
                return program_status;
            if (info.si_code != SI_KERNEL)
                kill(program, number);
        }
    }
}

/* Gives the status of waitpid. The signals stay blocked, so that a late one does not cost the report. */
static int run_to_end(char **words)
{
    sigset_t signals, before;
    sigemptyset(&signals);
    for (const int *number = (const int[]){SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, 0}; *number; number++)
        sigaddset(&signals, *number);
    sigprocmask(SIG_BLOCK, &signals, &before);
    sighandler_t on_child = signal(SIGCHLD, SIG_DFL); /* were it ignored, there would be no status */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t program = fork();
    if (program == 0) {
        signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &before, NULL);
        become(words);
    }
    if (program > 0)
        return wait_for_all(program, &signals);
    say("cannot start a process: %m");
    return W_EXITCODE(EXIT_OWN_FAILURE, 0);
}

/* Absolute, since the program may change its directory. */
static char *make_journal_folder(void)
{
    const char *base = getenv("TMPDIR");
    base = base && *base ? base : "/tmp";
    char *pattern = text_format("%s/weft-XXXXXX", base);
    char *folder = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
    if (!folder)
        quit("cannot make a folder in %s: %m", base);
    free(pattern);
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

struct reader {
    journal_visitor *visit;
    void *data;
    bool has_records;
};

static void pass_on(const struct journal_record *record, void *data)
{
    struct reader *reader = data;
    reader->has_records = true;
    reader->visit(record, reader->data);
}

struct outcome program_follow(char **words, journal_visitor *visit, void *data)
{
    driver_select();
    char *folder = make_journal_folder();
    setenv("WEFT_JOURNAL", folder, true);
    uint64_t start = clock_now();
    int ending = run_to_end(words);
    uint64_t time = clock_now() - start;
    int status = WIFSIGNALED(ending) ? EXIT_BY_SIGNAL + WTERMSIG(ending) : WEXITSTATUS(ending);
    if (WIFSIGNALED(ending))
        say("%s was ended by a signal: %s", words[0], strsignal(WTERMSIG(ending)));

    struct reader reader = {visit, data, false};
    if (!journal_read(folder, pass_on, &reader)) {
        say("some of what happened is lost: %s was full, or was removed", folder);
        status = status ? status : EXIT_OWN_FAILURE;
    } else if (!reader.has_records && status == EXIT_SUCCESS) {
        say("no process made an OpenCL context on this Weft");
    }
    nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
    free(folder);
    return (struct outcome){status, time};
}
