/* A tool that tama has never heard of is read by the shape of its arguments, so that a new harness,
 * or a renamed tool, is guarded and not waved through. */
#include "hooks/harness/patch.h"
#include "hooks/harness/tool.h"

/* What an MCP tool's "command" or "path" means is for its server to say. */
bool tool_is_mcp(Str name)
{
    return str_starts(name, S("mcp_")) || str_starts(name, S("mcp:")) ||
           str_contains(name, S("__"));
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
    if (!has_path)
        return true;
    if (tool_string(input, CONTENT_KEYS).ptr)
        return tool_write(tool);
    if (tool_string(input, OLD_KEYS).ptr && tool_string(input, NEW_KEYS).ptr)
        return tool_edit(tool);
    return !tool_field(input, NEW_KEYS " edits diff patch code_edit") || tool_opaque(tool);
}
