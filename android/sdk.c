#include "sdk.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

// A static program has no Bionic to read a property with, and popen needs /bin/sh, which old Android lacks.
int sdk_ask(void) {
    int ends[2];
    char level[16] = {0};
    if (pipe(ends)) return 0;
    const pid_t child = fork();
    if (!child) {
        dup2(ends[1], STDOUT_FILENO);
        execl("/system/bin/getprop", "getprop", "ro.build.version.sdk", (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    if (child > 0) waitpid(child, NULL, 0);
    const ssize_t length = read(ends[0], level, sizeof level - 1);
    close(ends[0]);
    return length > 0 ? atoi(level) : 0;
}
