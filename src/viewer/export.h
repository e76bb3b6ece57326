// What a user takes away from the window. Lines of text go to standard output.
#ifndef FRUSTA_VIEWER_EXPORT_H
#define FRUSTA_VIEWER_EXPORT_H

#include "stage.h"

// Refuses outputs that export_picture could not write.
cli_exit export_check_outputs(const cli_render_settings *settings);
// Writes what export_command's command would, with the same output flags.
void export_picture(stage *set);
// Prints the `frusta render` command for this view, and puts it on the clipboard.
void export_command(stage *set);
// Prints the object and the point, and shows them in the window.
void export_pick(stage *set, surface_point picked);

#endif
