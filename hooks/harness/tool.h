/* Within hooks/harness: the readers of each kind of tool's arguments.
 * Harnesses spell one argument in many ways, so `keys` lists its spellings, between spaces. */
#ifndef TAMA_HOOKS_HARNESS_TOOL_H
#define TAMA_HOOKS_HARNESS_TOOL_H

#include "hooks/harness/call.h"

typedef struct {
    Arena *arena;
    Call *call;
    const Json *input;
    Error *error;
} Tool;

#define COMMAND_KEYS "command cmd command_line commandLine CommandLine"
#define PATH_KEYS "file_path path filePath notebook_path file target_file TargetFile"
#define CONTENT_KEYS "content contents file_text CodeContent"
#define OLD_KEYS "old_string oldString old_str old_text oldText"
#define NEW_KEYS "new_string newString new_str new_text newText"
#define PATCH_KEYS "command input patchText patch"

/* The member with the earliest spelling that is present and not null, or NULL. */
const Json *tool_field(const Json *object, const char *keys);
Str tool_string(const Json *object, const char *keys);

/* The same, but its absence is an error. */
bool tool_needs(const Tool *tool, const Json *object, const char *keys, Str *value);

/* An absolute path, as the call's harness resolves `written`. */
Str tool_path(const Tool *tool, Str written);

/* In run_tools.c */
bool tool_run_command(const Tool *tool, Str command);
bool tool_shell(const Tool *tool);
bool tool_powershell(const Tool *tool);
bool tool_monitor(const Tool *tool);
bool tool_typing(const Tool *tool);
bool tool_eval(const Tool *tool);
bool tool_hub(const Tool *tool);
bool tool_debug(const Tool *tool);

/* In write_tools.c */
bool tool_write(const Tool *tool);
bool tool_delete(const Tool *tool);
bool tool_edit(const Tool *tool);
bool tool_patch(const Tool *tool);
bool tool_notebook(const Tool *tool);
bool tool_ast_edit(const Tool *tool);
bool tool_lsp(const Tool *tool);
bool tool_anchored_edit(const Tool *tool);
bool tool_opaque(const Tool *tool); /* changes its file in some way that tama cannot follow */

/* In unknown_tools.c. `name` is in lower case. */
bool tool_is_mcp(Str name);
bool tool_unknown(const Tool *tool);

#endif
