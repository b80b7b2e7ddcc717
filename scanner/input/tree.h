/* Scans of what is on disk, and of standard input. Exclusions apply below what is named. */
#ifndef TAMA_INPUT_TREE_H
#define TAMA_INPUT_TREE_H

#include "scanner/input/scan.h"

/* Every file below the folders, where names resolve among those files. Then the files and archives
 * that were named, whether or not git ignores them: their names resolve in the root and the folders
 * below it, down to `levels` (0 for all). */
void tree_scan(Scan *scan, StrList folders, StrList files, size_t levels);

/* Standard input, as the file or archive `path`. If the user gave that name, it is read as a named
 * file is; if not, it is read alone, and input whose language is not known is an error. */
void tree_scan_stdin(Scan *scan, Str path, bool named, size_t levels);

#endif
