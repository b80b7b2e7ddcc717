/* The tools that change files. An edit tool's mode is told by the shape of its arguments. */
#include "hooks/harness/hashline.h"
#include "hooks/harness/notebook.h"
#include "hooks/harness/patch.h"
#include "hooks/harness/sloppy.h"
#include "hooks/harness/tool.h"
#include "scanner/base/file.h"
#include "scanner/base/path.h"

/* Other harnesses call their own tools by Claude Code's names, but none does the reverse. */
static bool is_claude_tool(const Call *call)
{
    return call->harness == HARNESS_CLAUDE && is_upper(call->tool.ptr[0]);
}

/* OMP's tools, also when they come in the envelope that the other harnesses share. */
static bool is_omp_tool(const Call *call)
{
    return call->harness == HARNESS_OMP ||
           (call->harness == HARNESS_CLAUDE && str_in(call->tool, "edit write"));
}

static bool needs_path(const Tool *tool, Str *path)
{
    return tool_needs(tool, tool->input, PATH_KEYS, path) &&
           (path->len ||
            fail(tool->error, "the %.*s call's path is empty", STR_ARG(tool->call->tool)));
}

static bool add_edits(const Tool *tool, FileEditList edits)
{
    Call *call = tool->call;
    for (size_t i = 0; i < edits.len; i++) {
        FileEdit *file = &edits.items[i];
        file->path = tool_path(tool, file->path);
        file->move_to = file->move_to.len ? tool_path(tool, file->move_to) : S("");
    }
    call_add_edits(tool->arena, &call->changes, call->host.cwd, edits);
    return true;
}

static bool add_edit(const Tool *tool, Str path, Str move_to, Edit edit)
{
    return add_edits(tool, (FileEditList){&(FileEdit){path, move_to, edit}, 1, 1});
}

/* Where the archive's or database's own path ends in "a.zip:entry", or NOT_FOUND. */
static size_t container_end(Arena *arena, Str path)
{
    size_t colon = str_find_byte(path, ':');
    Str extension = str_lower(arena, path_extension(str_slice(path, 0, colon)));
    return str_in(extension, "zip jar whl tar gz tgz xz zst bz2 db sqlite sqlite3") ? colon
                                                                                    : NOT_FOUND;
}

static bool write_like_omp(const Tool *tool, Str path, Edit edit)
{
    Call *call = tool->call;
    /* A call to another tool, which raises an event of its own. */
    if (str_starts(path, S("xd://")))
        return true;
    edit.text = hashline_strip_display(tool->arena, edit.text);
    bool is_url = str_contains(path, S("://")) && !str_starts(path, S("file://"));
    size_t end = is_url ? NOT_FOUND : container_end(tool->arena, path);
    if (!is_url && end == NOT_FOUND)
        return add_edit(tool, path, S(""), edit);
    VEC_PUSH(tool->arena, &call->elsewhere, (FileChange){path, .edit = edit});
    return is_url || add_edit(tool, str_slice(path, 0, end), S(""), (Edit){.kind = EDIT_OPAQUE});
}

bool tool_write(const Tool *tool)
{
    Str path;
    Edit edit = {.kind = EDIT_WRITE};
    if (!needs_path(tool, &path))
        return false;
    /* In OMP this stops a job, sets its mode, or else types into it. */
    if (is_omp_tool(tool->call) && str_starts(str_lower(tool->arena, path), S("proc://")))
        return str_ends(path, S("/kill")) || str_ends(path, S("/mode")) || tool_typing(tool);
    if (!tool_needs(tool, tool->input, CONTENT_KEYS, &edit.text))
        return false;
    return is_omp_tool(tool->call) ? write_like_omp(tool, path, edit)
                                   : add_edit(tool, path, S(""), edit);
}

bool tool_delete(const Tool *tool)
{
    Str path;
    return needs_path(tool, &path) && add_edit(tool, path, S(""), (Edit){.kind = EDIT_DELETE});
}

bool tool_patch(const Tool *tool)
{
    Call *call = tool->call;
    Str text = json_string(tool->input);
    if (!text.ptr && !tool_needs(tool, tool->input, PATCH_KEYS, &text))
        return false;
    bool is_omp = is_omp_tool(call);
    FileEditList edits = {0};
    if (!patch_parse(tool->arena, text, is_omp ? PATCH_OMP : PATCH_CODEX, &edits, tool->error))
        return false;
    if (is_omp)
        return add_edits(tool, edits);
    /* To Codex a path is only a path: "~" is a folder of that name. */
    call_add_edits(tool->arena, &call->changes, call->host.cwd, edits);
    return true;
}

static bool read_replacement(const Tool *tool, Str path, const Json *fields)
{
    Edit edit = {
        .kind = EDIT_REPLACE,
        .everywhere =
            json_is_true(tool_field(fields, "replace_all replaceAll allow_multiple all")) ||
            json_number(json_get(fields, "expected_replacements"), 1) > 1,
        .forgiving = !is_claude_tool(tool->call),
    };
    return tool_needs(tool, fields, OLD_KEYS, &edit.old) &&
           tool_needs(tool, fields, NEW_KEYS, &edit.text) && add_edit(tool, path, S(""), edit);
}

/* One entry of OMP's "patch" mode. */
static bool read_operation(const Tool *tool, Str path, const Json *fields)
{
    Str operation = tool_string(fields, "op"), diff = tool_string(fields, "diff");
    Edit edit = {.kind = EDIT_DELETE};
    if (str_is(operation, "create"))
        edit = (Edit){.kind = EDIT_WRITE, .text = diff};
    else if (!str_is(operation, "delete") &&
             !patch_parse_chunks(tool->arena, diff, PATCH_OMP, &edit, tool->error))
        return false;
    return add_edit(tool, path, tool_string(fields, "rename"), edit);
}

static bool read_entries(const Tool *tool)
{
    Str path;
    if (!needs_path(tool, &path))
        return false;
    const Json *entries = tool_field(tool->input, "edits");
    if (json_type(entries) != JSON_ARRAY)
        return read_replacement(tool, path, tool->input);
    JSON_EACH (entry, entries) {
        bool is_operation = tool_field(entry, "op diff rename");
        if (!(is_operation ? read_operation : read_replacement)(tool, path, entry))
            return false;
    }
    return true;
}

static bool read_script(const Tool *tool, Str script)
{
    bool (*parse)(Arena *, Str, FileEditList *, Error *) = hashline_parse;
    if (sloppy_has_tags(script))
        parse = sloppy_parse_tags;
    else if (sloppy_has_headers(script))
        parse = sloppy_parse_headers;
    else if (patch_is_patch(script))
        return tool_patch(tool);
    FileEditList edits = {0};
    return parse(tool->arena, script, &edits, tool->error) && add_edits(tool, edits);
}

/* Given a path that does not exist, and that the call has not made, OMP looks for its ending. */
static void mark_missing_targets(Arena *arena, FileChanges changes)
{
    Map met = {0};
    for (size_t i = 0; i < changes.len; i++) {
        FileChange *change = &changes.items[i];
        bool is_first = map_add(arena, &met, change->path);
        bool makes_it = edit_creates(&change->edit) || change->moved_from.len;
        change->uncertain = is_first && !makes_it && !file_exists(change->path.ptr);
    }
}

bool tool_edit(const Tool *tool)
{
    /* Copilot CLI's str_replace_editor is several tools in one. */
    Str verb = tool_string(tool->input, "command");
    if (str_is(verb, "view"))
        return true;
    if (str_is(verb, "create"))
        return tool_write(tool);
    if (str_is(verb, "insert")) {
        Str path;
        Edit edit = {.kind = EDIT_OPAQUE, .text = tool_string(tool->input, "new_str insert_text")};
        return needs_path(tool, &path) && add_edit(tool, path, S(""), edit);
    }
    Str script = json_string(tool->input);
    if (!script.ptr && !str_is(verb, "str_replace"))
        script = tool_string(tool->input, PATCH_KEYS);
    if (!(script.ptr ? read_script(tool, script) : read_entries(tool)))
        return false;
    if (is_omp_tool(tool->call))
        mark_missing_targets(tool->arena, tool->call->changes);
    return true;
}

bool tool_notebook(const Tool *tool)
{
    CellEdit *cell = NEW(tool->arena, CellEdit);
    *cell = (CellEdit){
        .id = tool_string(tool->input, "cell_id"),
        .type = tool_string(tool->input, "cell_type"),
        .mode = tool_string(tool->input, "edit_mode"),
    };
    Str path;
    Edit edit = {EDIT_CELL, tool_string(tool->input, "new_source"), .cell = cell};
    return needs_path(tool, &path) && add_edit(tool, path, S(""), edit);
}

static Edit opaque_edit(const Tool *tool)
{
    return (Edit){.kind = EDIT_OPAQUE, .text = json_print(tool->arena, tool->input)};
}

bool tool_opaque(const Tool *tool)
{
    Str path;
    return needs_path(tool, &path) && add_edit(tool, path, S(""), opaque_edit(tool));
}

/* Grok's edits name lines by hashes of its own, unless one writes the whole file. */
bool tool_anchored_edit(const Tool *tool)
{
    const Json *first = json_first(tool_field(tool->input, "edits"));
    if (!str_is(tool_string(first, "op"), "write") || json_next(first))
        return tool_opaque(tool);
    Str path;
    Edit edit = {.kind = EDIT_WRITE};
    return needs_path(tool, &path) && tool_needs(tool, first, "content", &edit.text) &&
           add_edit(tool, path, S(""), edit);
}

/* A wildcard stands for the folder that it is in. */
bool tool_ast_edit(const Tool *tool)
{
    StrList paths;
    if (!json_strings(tool->arena, tool_field(tool->input, "paths"), &paths) || paths.len == 0)
        return fail(tool->error, "the ast_edit call has no list of \"paths\"");
    Edit edit = opaque_edit(tool);
    for (size_t i = 0; i < paths.len; i++) {
        Str path = paths.items[i];
        size_t plain = strcspn(path.ptr, "*?{");
        add_edit(tool, plain < path.len ? path_dir(str_slice(path, 0, plain + 1)) : path, S(""),
                 edit);
    }
    return true;
}

bool tool_lsp(const Tool *tool)
{
    Str action = tool_string(tool->input, "action"), path;
    const Json *apply = tool_field(tool->input, "apply");
    bool applies = apply ? json_is_true(apply) : !str_is(action, "code_actions");
    if (!str_in(action, "rename rename_file code_actions") || !applies)
        return true;
    if (!needs_path(tool, &path))
        return false;
    if (str_is(action, "rename_file"))
        return add_edit(tool, path, tool_string(tool->input, "new_name"),
                        (Edit){.kind = EDIT_MOVE});
    return add_edit(tool, path, S(""), opaque_edit(tool));
}
