/* Bytes as lines and characters, and made safe to show. */
#ifndef TAMA_BASE_TEXT_H
#define TAMA_BASE_TEXT_H

#include "scanner/base/str.h"

/* Both count from 1; a column counts characters. */
unsigned text_line_at(Str text, size_t offset);
unsigned text_column_at(Str text, size_t offset);

/* The offsets of the start of the line that holds `offset`, and of its newline or the end. */
size_t text_line_start(Str text, size_t offset);
size_t text_line_end(Str text, size_t offset);

/* Whether the text starts with a UTF-16 byte order mark. */
bool text_is_utf16(Str text);

/* The length of the well-formed UTF-8 character that starts the text, or 0. */
size_t text_decode(Str text, uint32_t *code_point);

/* A copy with each NUL and each byte of bad UTF-8 replaced by U+FFFD. NUL-terminated. */
Str text_valid_utf8(Arena *arena, Str text);

/* Whether a character from DEL upwards controls a terminal, breaks a line or reorders one. */
bool text_steers_display(uint32_t c);

/* A copy that cannot steer a terminal or start a new line: control characters, bidirectional
 * overrides and bad UTF-8 are written as escapes. Past `most` characters it ends in "...".
 * NUL-terminated. */
Str text_printable(Arena *arena, Str text, size_t most);

/* The text trimmed, with each line break and the blanks around it as one space. */
Str text_one_line(Arena *arena, Str text);

#endif
