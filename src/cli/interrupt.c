#include "interrupt.h"

#include "os.h"

#include <stdatomic.h>

static atomic_int holds, noted;

static void on_interrupt(int number) {
    if (atomic_exchange(&noted, number) != 0 || holds == 0) {
        cli_os_end_by(number);
    }
}

void cli_interrupt_hold(void) {
    static atomic_bool is_catching;
    holds++;
    if (!is_catching) { // two threads may both ask, which does no harm
        cli_os_catch_interrupts(on_interrupt);
        is_catching = true;
    }
}

bool cli_interrupt_pending(void) {
    return noted != 0;
}

void cli_interrupt_release(void) {
    if (--holds == 0 && noted) {
        cli_os_end_by(noted);
    }
}
