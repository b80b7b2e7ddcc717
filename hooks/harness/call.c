#include "hooks/harness/call.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "hooks/harness/tool.h"
#include "scanner/base/path.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): macOS declares none */

/* A tool is known by its name alone, since harnesses call hooks installed for one another. */
static const struct {
    const char *names; /* in lower case */
    bool (*read)(const Tool *tool);
} tools[] = {
    {"bash shell exec_command shell_command local_shell run_shell_command run_terminal_command "
     "run_terminal_cmd ",
     tool_shell},
    {"powershell pwsh", tool_powershell},
    {"edit multiedit replace strreplace str_replace str_replace_editor search_replace", tool_edit},
    {"write write_file create", tool_write},
    {"apply_patch applypatch patch", tool_patch},
    {"delete", tool_delete},
    {"notebookedit", tool_notebook},
    {"monitor", tool_monitor},
    {"write_stdin write_bash", tool_typing},
    {"eval", tool_eval},
    {"hub", tool_hub},
    {"debug", tool_debug},
    {"ast_edit", tool_ast_edit},
    {"hashline_edit", tool_anchored_edit},
    {"lsp", tool_lsp},
};

void call_add_edits(Arena *arena, FileChanges *changes, Str cwd, FileEditList edits)
{
    for (size_t i = 0; i < edits.len; i++) {
        const FileEdit *file = &edits.items[i];
        Str path = path_clean(arena, path_join(arena, cwd, file->path));
        Str target = path_clean(arena, path_join(arena, cwd, file->move_to));
        if (file->move_to.len == 0 || str_eq(path, target)) {
            VEC_PUSH(arena, changes, (FileChange){path, .edit = file->edit});
            continue;
        }
        VEC_PUSH(arena, changes, (FileChange){target, .moved_from = path, .edit = file->edit});
        VEC_PUSH(arena, changes, (FileChange){path, .edit.kind = EDIT_DELETE});
    }
}

bool call_host(Arena *arena, Str cwd, Host *host, Error *error)
{
    *host = (Host){.cwd = cwd};
    if (!path_is_absolute(host->cwd)) {
        char ours[PATH_MAX];
        if (!getcwd(ours, sizeof ours))
            return fail(error, "cannot find the working folder: %s", strerror(errno));
        host->cwd = path_join(arena, str_from(ours), host->cwd);
    }
    host->cwd = path_clean(arena, host->cwd);

    /* With no HOME, "~" must still lead somewhere for the stores below it to be seen. */
    Str home = str_from(getenv("HOME"));
    host->home = path_clean(arena, path_is_absolute(home) ? home : S("/home/unknown"));
    for (char **setting = environ; *setting; setting++)
        VEC_PUSH(arena, &host->environment, str_from(*setting));
    return true;
}

/* The arguments may be an object, a string that holds one, or the bare text of a patch. Under
 * a name that tama does not know, they are told by what they hold. */
static const Json *read_input(Arena *arena, const Json *payload)
{
    const Json *input = tool_field(payload, "tool_input toolInput input toolArgs args arguments");
    JSON_EACH (member, input ? NULL : payload)
        if (!input &&
            tool_field(member, COMMAND_KEYS " " PATH_KEYS " " PATCH_KEYS " commands files"))
            input = member;
    Error ignored;
    const Json *inner = str_starts(str_trim(json_string(input)), S("{"))
                            ? json_parse(arena, json_string(input), "", &ignored)
                            : NULL;
    return inner ? inner : input;
}

bool call_read(Arena *arena, const Json *payload, Call *call, Error *error)
{
    *call =
        (Call){harness_of_payload(payload), .tool = tool_string(payload, "tool_name toolName tool"),
               .id = tool_string(payload, "tool_use_id toolUseId toolCallId")};
    Tool tool = {arena, call, read_input(arena, payload), error};
    /* This event of Cursor's names no tool, and is its own arguments. */
    if (str_is(tool_string(payload, "hook_event_name"), "beforeShellExecution")) {
        call->tool = S("Shell");
        tool.input = payload;
    }
    call->input = tool.input;
    if (call->tool.len == 0)
        return fail(error, "the payload names no tool");

    Str cwd = tool_string(payload, "cwd directory workspaceRoot");
    if (cwd.len == 0)
        cwd = json_string(json_first(json_get(payload, "workspace_roots")));
    Str name = str_lower(arena, call->tool);
    if (tool_is_mcp(name))
        return true;
    if (json_is_true(json_get(payload, "toolInputTruncated")))
        return fail(error, "the harness has cut the call short for the hook, as it is over 128 "
                           "KiB; make the change in smaller steps");
    bool (*read)(const Tool *tool) = tool_unknown;
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        read = str_in(name, tools[i].names) ? tools[i].read : read;
    return call_host(arena, cwd, &call->host, error) && read(&tool);
}
