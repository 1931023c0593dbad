#include "program.h"
#include "driver.h"
#include "messages.h"
#include "request.h"
#include <errno.h>
#include <unistd.h>

void program_exec(char **words)
{
    execvp(words[0], words);
    int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_RUNNABLE;
    say("cannot run %s: %m", words[0]);
    _exit(status);
}

int act_run(const struct request *request)
{
    driver_select();
    program_exec(request->program);
}
