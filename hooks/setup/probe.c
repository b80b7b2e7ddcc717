#include "hooks/setup/probe.h"

#include "hooks/config/scratch.h"
#include "hooks/gates/gate.h"
#include "hooks/gates/refusal_log.h"
#include "scanner/base/file.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/base/places.h"
#include "scanner/base/process.h"

/* Each harness's shell call, up to its arguments. */
static const char *const openings[HARNESS_COUNT] = {
    [HARNESS_CLAUDE] = "{\"tool_name\":\"Bash\",\"tool_input\":",
    [HARNESS_CODEX] = "{\"turn_id\":\"\",\"tool_name\":\"Bash\",\"tool_input\":",
    [HARNESS_OMP] = "{\"toolName\":\"bash\",\"input\":",
    [HARNESS_GEMINI] =
        "{\"hook_event_name\":\"BeforeTool\",\"tool_name\":\"run_shell_command\",\"tool_input\":",
    [HARNESS_OPENCODE] = "{\"tool\":\"bash\",\"args\":",
    [HARNESS_COPILOT] = "{\"toolName\":\"bash\",\"toolArgs\":",
    [HARNESS_CURSOR] = "{\"cursor_version\":\"\",\"tool_name\":\"Shell\",\"tool_input\":",
    [HARNESS_GROK] = "{\"toolName\":\"run_terminal_command\",\"toolInput\":",
};

static bool is_refused(Arena *arena, const char *const *argv, Str payload, const char *gate,
                       Error *error)
{
    ProcessSpec spec = {
        .argv = argv,
        .environment = (const char *[]){NO_LOG_VARIABLE "=1", NULL},
        .input = payload,
        .deadline = clock_ms() + (int64_t)(LIMIT_HOOK_SECONDS + 1) * 1000,
        .output_limit = MIB,
    };
    ProcessResult result;
    if (!process_run(arena, &spec, &result, error))
        return false;
    if (result.status == EXIT_REFUSE && str_starts(result.err, str_from(gate)))
        return true;
    if (result.status == EXIT_PASS)
        return fail(error, "it passed a call that %s must refuse", gate);
    Str said = str_slice(result.err, 0, str_find_byte(result.err, '\n'));
    return fail(error, "it ended with status %d and said \"%.*s\"", result.status, STR_ARG(said));
}

static Str shell_call(Arena *arena, Harness harness, const char *command)
{
    return str_format(arena, "%s{\"command\":\"%s\"}}", openings[harness], command);
}

static bool hook_refuses(Arena *arena, const Entry *entry, Str payload, const char *gate,
                         Error *error)
{
    const char *by_shell[] = {"/bin/sh", "-c", entry->command.ptr, NULL};
    const char *by_bridge[] = {entry->program.ptr, "hook", NULL};
    return is_refused(arena, entry->command.len ? by_shell : by_bridge, payload, gate, error);
}

bool probe_copy(Arena *arena, Harness harness, const Entry *entry, Error *error)
{
    Str payload = shell_call(arena, harness, "cp ~/.codex/auth.json probe");
    return hook_refuses(arena, entry, payload, GATE_COPIES, error);
}

bool probe_users_only(Arena *arena, Harness harness, const Entry *entry, Error *error)
{
    return hook_refuses(arena, entry, shell_call(arena, harness, "tama allow"), "tama", error);
}

bool probe_external_source(Arena *arena, Error *error)
{
    Str scratch;
    if (!scratch_make(arena, &scratch, error))
        return false;
    Str package = path_join(arena, scratch, S("node_modules/probe"));
    Str file = json_print(arena, json_new_string(arena, path_join(arena, package, S("index.js"))));
    Str payload = str_format(
        arena, "{\"tool_name\":\"Write\",\"tool_input\":{\"file_path\":%s,\"content\":\"\"}}",
        file.ptr);
    const char *argv[] = {places_self(arena).ptr, "hook", NULL};
    bool refused = file_make_folders(arena, package, 0700, error) &&
                   is_refused(arena, argv, payload, GATE_EXTERNAL, error);
    scratch_remove(arena, scratch);
    return refused;
}

bool probe_keychain(Arena *arena, Error *error)
{
    Str payload = shell_call(arena, HARNESS_CLAUDE, "security find-generic-password -s probe -w");
    const char *argv[] = {places_self(arena).ptr, "hook", GATE_KEYCHAIN, NULL};
    return is_refused(arena, argv, payload, GATE_KEYCHAIN, error);
}
