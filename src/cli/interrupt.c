#include "interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int holds, noted;

static void end_by(int number) {
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void on_signal(int number) {
    if (atomic_exchange(&noted, number) != 0 || holds == 0) {
        end_by(number);
    }
}

void cli_interrupt_hold(void) {
    holds++;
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
    if (--holds == 0 && noted) {
        end_by(noted);
    }
}
