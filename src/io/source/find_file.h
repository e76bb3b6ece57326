// Finding on disk the file that another file names, after both have moved from the machine that wrote them.
#ifndef FRUSTA_IO_SOURCE_FIND_FILE_H
#define FRUSTA_IO_SOURCE_FIND_FILE_H

#include "io/source/confinement.h"
#include "io/text/text.h"

// The first of either kind, or the end.
const char *fr_find_slash(fr_span path);

// Looks for a regular file from `folder`: by the name as written, then with either kind of slash and in any case, then
// with fewer and fewer of its leading folders. Files outside the confinement are passed over.
bool fr_find_file(fr_confinement *confinement, fr_span folder, fr_span name, fr_path *found);

// Tells `desc->on_mention` of every path that the name may mean in `folder`. It opens nothing.
void fr_mention_paths(fr_confinement *confinement, fr_span folder, fr_span name, const fr_load_desc *desc);

#endif
