// The APIs of a build for Windows.
#include "direct3d_device.h"
#include "drivers.h"

#include <stdio.h>

// The two presets are for one API, and differ only in the programs that they suit.
#define DIRECT3D                                                                                                       \
    .draw = direct3d_draw, .whole_target = {0, 0, WIDTH, HEIGHT, 0, 1}, .viewport_negates_y = true,                    \
    .front_is_clockwise = true, .has_no_sizes = true, .restrict_draw = direct3d_restrict

const api apis[] = {
    {"direct3d", DIRECT3D},
    {"direct3d-lh", DIRECT3D, .is_left_handed = true},
    {0},
};

// Wine ties a desktop to the display of the first program that uses it, and other tests have none or their own.
static bool use_own_desktop(void) {
    char name[32];
    (void)snprintf(name, sizeof name, "frusta-%lu", GetCurrentProcessId());
    HDESK desktop = CreateDesktopA(name, NULL, NULL, 0, GENERIC_ALL, NULL);
    return desktop && SetThreadDesktop(desktop);
}

const char *open_drivers(void) {
    return use_own_desktop() && open_device() ? NULL : "Direct3D 11";
}
