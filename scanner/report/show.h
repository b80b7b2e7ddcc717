/* Scanned text made fit to show, and the wording that every report shares.
 * Each result is one line, NUL-terminated, and can steer neither a terminal nor a CI runner.
 * Only show_text() may start a line. */
#ifndef TAMA_REPORT_SHOW_H
#define TAMA_REPORT_SHOW_H

#include "scanner/rule/finding.h"

/* Source text: secret values masked, and shortened to a few lines' worth of characters. */
Str show_code(Arena *arena, Str code);

/* A file's name or a cause, whole. */
Str show_text(Arena *arena, Str text);

/* codex (~/.codex/auth.json) */
Str show_store(Arena *arena, const Finding *finding);

/* As the gate's refusal words it: cp of codex (~/.codex/auth.json) */
Str show_copy(Arena *arena, const Finding *finding);

/* advice_label() and advice_for(). */
Str show_label(Arena *arena, const Finding *finding);
Str show_advice(Arena *arena, const Finding *finding);

/* CI runners obey ##[ and ##vso[ anywhere in a line. This spells that bracket as `escape`. */
Str show_without_commands(Arena *arena, Str text, const char *escape);

#endif
