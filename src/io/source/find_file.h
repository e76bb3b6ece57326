// Finding the file that another file names, after both have moved from the machine that wrote them.
#ifndef FRUSTA_IO_SOURCE_FIND_FILE_H
#define FRUSTA_IO_SOURCE_FIND_FILE_H

#include "io/source/source.h"

// Looks for a regular file from the folder of the file `beside`: by the name as written, then with either kind of slash
// and in any case, then with fewer and fewer of its leading folders. Files outside the confinement are passed over.
bool fr_find_file(fr_references *references, const char *beside, fr_span name, fr_path *found);

// Tells fr_load_desc's `on_mention` of the files that `referrer` may mean by this name. It opens nothing.
void fr_mention_file(const fr_references *references, const char *referrer, fr_span name);

#endif
