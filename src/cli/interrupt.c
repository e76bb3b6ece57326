#include "interrupt.h"

#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t holding, noted;

static void end_by(int number) {
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void on_signal(int number) {
    if (!holding || noted) {
        end_by(number);
    }
    noted = number;
}

void cli_interrupt_hold(void) {
    holding = true;
    const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++) {
        struct sigaction earlier;
        if (sigaction(numbers[i], NULL, &earlier) == 0 && earlier.sa_handler == SIG_DFL) { // nohup must still work
            (void)sigaction(numbers[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
        }
    }
}

bool cli_interrupt_pending(void) {
    return noted != 0;
}

void cli_interrupt_release(void) {
    holding = false;
    if (noted) {
        end_by(noted);
    }
}
