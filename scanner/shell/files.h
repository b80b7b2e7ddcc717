/* The shell's dealings with the world: paths from its working folder, reading, writing, globbing,
 * and the files that are really streams. */
#ifndef TAMA_SHELL_FILES_H
#define TAMA_SHELL_FILES_H

#include "scanner/shell/expand.h"

/* Emits the effect as the current statement's. */
void shell_emit(Shell *shell, Effect effect);

const Value *files_path(Shell *shell, const Value *word);

/* $PWD, which never reads as a relative path. */
const Value *files_cwd(Shell *shell);
void files_change_folder(Shell *shell, const Value *word);

/* path_dir(), except that the folder of a hole is unknown. */
Str files_dirname(Arena *arena, Str path);

/* Whether a word is known to name a folder. */
bool files_is_folder(Shell *shell, const Value *word);

/* A variable such as CODEX_HOME has just been set to `folder`. Whatever saved file the text put at
 * a store's place in it earlier, it copied onto that store. */
void files_adopt_home(Shell *shell, Str variable, const Value *folder);

/* What is left of the standard input; an unknown if there is none. */
const Value *files_input(Shell *shell);

/* Whether a word names the standard input or output, a <(...) or a device. */
bool files_is_stream(const Value *word);

/* The path that stands for a <(...) that gives `content`, or for a >(...), whose Node is given as
 * a native. */
const Value *files_stream(Shell *shell, const Value *content);

const Value *files_read(Shell *shell, const Value *word);

/* `write` holds the verb, the source and the flags. */
void files_write(Shell *shell, const Value *word, Effect write);

/* The lines of all of a value's alternatives, without the empty ones. A NUL ends a line too. */
ValueList files_lines(Shell *shell, const Value *value);

bool files_is_pattern(const Shell *shell, Str pattern);
ValueList files_glob(Shell *shell, const Value *pattern);

/* For a live command: tells the gates of a word; and of the working folder, unless that is the
 * last folder that they were told of. */
void files_reach(Shell *shell, Field *field, ReachKind kind);
void files_reach_cwd(Shell *shell);

#endif
