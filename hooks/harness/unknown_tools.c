/* A tool that tama has never heard of is read by the shape of its arguments, so that a new harness,
 * or a renamed tool, is guarded and not waved through. */
#include "hooks/harness/patch.h"
#include "hooks/harness/tool.h"
#include "scanner/base/buf.h"

/* What an MCP tool's "command" or "path" means is for its server to say. */
bool tool_is_mcp(Str name)
{
    return str_starts(name, S("mcp_")) || str_starts(name, S("mcp:")) ||
           str_contains(name, S("__"));
}

/* Of arguments that hold a path. */
static bool read_change(const Tool *tool)
{
    const Json *input = tool->input;
    if (tool_string(input, CONTENT_KEYS).ptr)
        return tool_write(tool);
    if (tool_string(input, OLD_KEYS).ptr && tool_string(input, NEW_KEYS).ptr)
        return tool_edit(tool);
    return !tool_field(input, NEW_KEYS " edits diff patch code_edit") || tool_opaque(tool);
}

/* Such as {"commands": [...]} or {"files": [{"path": ..., "content": ...}]}. */
static bool read_lists(const Tool *tool)
{
    Buf script = {.arena = tool->arena};
    JSON_EACH (line, tool_field(tool->input, "commands"))
        buf_format(&script, "%.*s\n", STR_ARG(json_string(line)));
    if (script.len)
        return tool_run_command(tool, buf_str(&script));
    JSON_EACH (list, tool->input)
        JSON_EACH (item, list) {
            Tool part = *tool;
            part.input = item;
            if (tool_string(item, PATH_KEYS).len && !read_change(&part))
                return false;
        }
    return true;
}

bool tool_unknown(const Tool *tool)
{
    const Json *input = tool->input, *command = tool_field(input, COMMAND_KEYS);
    bool has_path = tool_string(input, PATH_KEYS).len;
    if (has_path && str_in(json_string(command), "view create insert str_replace"))
        return tool_edit(tool);
    if (patch_is_patch(json_string(input)) || patch_is_patch(tool_string(input, PATCH_KEYS)))
        return tool_patch(tool);
    if (json_string(json_type(command) == JSON_ARRAY ? json_first(command) : command).len)
        return tool_shell(tool);
    return has_path ? read_change(tool) : read_lists(tool);
}
