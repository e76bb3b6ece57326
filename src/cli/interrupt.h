// Puts off Ctrl-C and its like while there are temporary files, so that none is left behind.
#ifndef FRUSTA_CLI_INTERRUPT_H
#define FRUSTA_CLI_INTERRUPT_H

#include <stdbool.h>

// Until every thread has released its hold, the first signal is only noted; a second one still ends the program at
// once. Make no file while one is pending.
void cli_interrupt_hold(void);
bool cli_interrupt_pending(void);
// The last release ends the program by the signal that was noted, if there was one.
void cli_interrupt_release(void);

#endif
