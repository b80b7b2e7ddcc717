/* A scan's findings about files that are themselves a store: staged, committed or packed. */
#ifndef TAMA_INPUT_HELD_H
#define TAMA_INPUT_HELD_H

#include "scanner/input/walk.h"

/* Each adds a finding, or a NOTICE_ERROR, and says whether it did. */

/* The file is what `window` holds, and then `stream`. */
bool held_in_stream(Arena *arena, Scan *scan, Str path, Stream *stream, Buf *window,
                    Results *results);
bool held_in_text(Arena *arena, Scan *scan, Str path, Str text, Results *results);

/* This one adds to the scan's own results. The caller has made sure that the file is not live. */
bool held_in_file(Scan *scan, const WalkFile *file, Buf *window);

#endif
