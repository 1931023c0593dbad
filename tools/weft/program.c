#include "program.h"
#include "driver.h"
#include "messages.h"
#include "request.h"
#include "util/alarm.h"
#include "util/clock.h"
#include "util/settings.h"
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_BY_SIGNAL = 128 };

static char *journal_folder;

/* Returns only if it fails, with the status for that. */
static int become(char **words)
{
    execvp(words[0], words);
    int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_RUNNABLE;
    printable_say("cannot run %s: %m", words[0]);
    return status;
}

int act_run(const struct request *request)
{
    driver_select();
    return become(request->program);
}

static bool asks_to_end(int number)
{
    return number == SIGHUP || number == SIGINT || number == SIGQUIT || number == SIGTERM;
}

/* Not what the program has had too, from the terminal, nor what it sent itself, nor a SIGPIPE of ours. */
static void pass_signal_on(const siginfo_t *info, pid_t program)
{
    if (info->si_code == SI_KERNEL ? asks_to_end(info->si_signo)
                                   : info->si_pid == program || info->si_pid == getpid())
        return;
    if (info->si_code == SI_QUEUE)
        sigqueue(program, info->si_signo, info->si_value);
    else
        kill(program, info->si_signo);
}

/* Once the program has ended, a signal can end the wait for what it left behind. */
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
            printable_say("waiting for the processes that the program left running; Ctrl-C stops that");
            has_said = true;
        } else if (program && number > 0 && number != SIGCHLD) {
            pass_signal_on(&info, program);
        } else if (asks_to_end(number)) {
            return program_status;
        }
    }
}

/* Gives the status of waitpid. All signals but those of job control are blocked, and stay so, so that neither
 * a late one nor a closed pipe costs the report. */
static int run_to_end(char **words)
{
    sigset_t signals, before;
    sigfillset(&signals);
    for (const int *number = (const int[]){SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT, 0}; *number; number++)
        sigdelset(&signals, *number);
    sigprocmask(SIG_BLOCK, &signals, &before);
    sighandler_t on_child = signal(SIGCHLD, SIG_DFL); /* were it ignored, there would be no status */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    int failure, failures[2]; /* the pipe stays empty if the program starts */
    pid_t program = pipe2(failures, O_CLOEXEC) == 0 ? fork() : -1;
    if (program < 0)
        quit("cannot start a process: %m");
    if (program == 0) {
        signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &before, NULL);
        failure = become(words);
        (void)!write(failures[1], &failure, sizeof failure);
        _exit(failure);
    }
    close(failures[1]);
    int status = wait_for_all(program, &signals);
    if (read(failures[0], &failure, sizeof failure) > 0)
        exit(failure);
    close(failures[0]);
    return status;
}

/* Or a file of ours would take the place of a closed one, and get our sentences. The program finds it closed.
 */
static void occupy_standard_streams(void)
{
    int descriptor;
    do
        descriptor = open("/dev/null", O_RDONLY | O_CLOEXEC);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0)
        close(descriptor);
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

static void remove_journal_folder(void)
{
    nftw(journal_folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
}

struct outcome program_run(char **words)
{
    settings(); /* are read now, while they name the journal of any `weft` that runs this one */
    occupy_standard_streams();
    driver_select();
    journal_folder = make_journal_folder();
    atexit(remove_journal_folder);
    setenv("WEFT_JOURNAL", journal_folder, true);
    const struct alarm alarm = alarm_create();
    char *key = text_format("%" PRIu64, alarm.key);
    setenv("WEFT_JOURNAL_ALARM", key, true);
    free(key);

    uint64_t start = clock_now();
    int ending = run_to_end(words);
    uint64_t end = clock_now();
    if (WIFSIGNALED(ending))
        printable_say("%s was ended by a signal: %s", words[0], strsignal(WTERMSIG(ending)));
    return (struct outcome){WIFSIGNALED(ending) ? EXIT_BY_SIGNAL + WTERMSIG(ending) : WEXITSTATUS(ending),
                            start, end, alarm_is_raised(&alarm)};
}

struct reader {
    journal_visitor *visit;
    void *data;
    bool has_records;
};

/* A `weft` that runs this one follows the same processes. */
static void pass_on(const struct journal_record *record, void *data)
{
    struct reader *reader = data;
    reader->has_records = true;
    reader->visit(record, reader->data);
    journal_write(record);
}

void program_read(struct outcome *outcome, journal_visitor *visit, void *data)
{
    struct reader reader = {visit, data, false};
    outcome->has_losses |= !journal_read(journal_folder, pass_on, &reader);
    if (outcome->has_losses) {
        printable_say("some of what happened is lost: a process could not write to %s", journal_folder);
        alarm_raise(settings()->journal_alarm);
        outcome->status = outcome->status ?: EXIT_OWN_FAILURE;
    } else if (!reader.has_records && outcome->status == EXIT_SUCCESS) {
        printable_say("no process made an OpenCL context on this Weft");
    }
}
