#include "hooks/setup/site.h"

#include <stdlib.h>

#include "hooks/config/home.h"
#include "scanner/base/file.h"
#include "scanner/base/path.h"
#include "scanner/base/places.h"
#include "scanner/base/process.h"
#include "scanner/report/show.h"

#define VERSIONED "{\n  \"version\": 1\n}\n"

/* Each timeout is longer than the hook's own deadline. */
static const HookForm claude_form = {
    .event = "PreToolUse",
    .matcher = "Bash|Monitor|PowerShell|Write|Edit|MultiEdit|NotebookEdit|apply_patch",
    .handler = "{\"type\":\"command\",\"command\":\"\",\"timeout\":30,\"onFailure\":\"block\"}",
    .command_key = "command",
    .blank = "{}\n",
};

static const HookForm gemini_form = {
    .event = "BeforeTool",
    .matcher = "^(run_shell_command|write_file|replace)$",
    .handler = "{\"type\":\"command\",\"name\":\"tama\",\"command\":\"\",\"timeout\":30000}",
    .has_comments = true,
    .command_key = "command",
    .blank = "{}\n",
};

static const HookForm copilot_form = {
    .event = "preToolUse",
    .handler = "{\"type\":\"command\",\"bash\":\"\",\"timeoutSec\":30}",
    .command_key = "bash",
    .blank = VERSIONED,
    .has_version = true,
};

static const HookForm cursor_form = {
    .event = "preToolUse",
    .handler = "{\"command\":\"\",\"timeout\":30,\"failClosed\":true}",
    .command_key = "command",
    .blank = VERSIONED,
    .has_version = true,
};

static const HookForm grok_form = {
    .event = "PreToolUse",
    .matcher = "Bash|Write|Edit|monitor|apply_patch",
    .handler = "{\"type\":\"command\",\"command\":\"\",\"timeout\":30}",
    .command_key = "command",
    .blank = "{}\n",
};

static const HookForm omp_form = {.bridge = "hooks/setup/bridge/omp.ts"};
static const HookForm opencode_form = {.bridge = "hooks/setup/bridge/opencode.ts"};

static const struct {
    const HookForm *form;
    const char *program;
    const char *folder;           /* below the home */
    const char *variable, *moved; /* if the variable is set, the folder is `moved` below it */
    const char *user_file;        /* below that folder */
    const char *project_file;
} harnesses[HARNESS_COUNT] = {
    [HARNESS_CLAUDE] = {&claude_form, "claude", ".claude", "CLAUDE_CONFIG_DIR", "", "settings.json",
                        ".claude/settings.local.json"},
    [HARNESS_CODEX] = {&claude_form, "codex", ".codex", "CODEX_HOME", "", "hooks.json",
                       ".codex/hooks.json"},
    [HARNESS_OMP] = {&omp_form, "omp", ".omp/agent", "PI_CODING_AGENT_DIR", "",
                     "extensions/tama.ts", ".omp/extensions/tama.ts"},
    [HARNESS_GEMINI] = {&gemini_form, "gemini", ".gemini", "GEMINI_CLI_HOME", ".gemini",
                        "settings.json", ".gemini/settings.json"},
    [HARNESS_OPENCODE] = {&opencode_form, "opencode", ".config/opencode", "XDG_CONFIG_HOME",
                          "opencode", "plugins/tama.ts", ".opencode/plugins/tama.ts"},
    [HARNESS_COPILOT] = {&copilot_form, "copilot", ".copilot", "COPILOT_HOME", "",
                         "hooks/tama.json", ".github/hooks/tama.json"},
    [HARNESS_CURSOR] = {&cursor_form, "cursor-agent", ".cursor", NULL, NULL, "hooks.json",
                        ".cursor/hooks.json"},
    [HARNESS_GROK] = {&grok_form, "grok", ".grok", "GROK_HOME", "", "hooks/tama.json",
                      ".grok/hooks/tama.json"},
};

/* `rest` below the folder that a variable names; empty if it is not set. */
static Str below_variable(Arena *arena, const char *variable, const char *rest)
{
    Str value = str_from(variable ? getenv(variable) : NULL);
    if (value.len == 0)
        return S("");
    Str base = path_join(arena, file_real_path(arena, "."), value);
    return path_clean(arena, path_join(arena, base, str_from(rest)));
}

Str site_user_folder(Arena *arena, Harness harness)
{
    Str moved = below_variable(arena, harnesses[harness].variable, harnesses[harness].moved);
    return moved.len ? moved : below_variable(arena, "HOME", harnesses[harness].folder);
}

bool site_harness_present(Arena *arena, Harness harness)
{
    return file_is_folder(site_user_folder(arena, harness).ptr) ||
           (harness == HARNESS_OMP && file_is_folder(below_variable(arena, "HOME", ".omp").ptr)) ||
           process_find(arena, harnesses[harness].program).len;
}

static Site site_in(Arena *arena, Harness harness, Str folder, bool in_project)
{
    const char *file = in_project ? harnesses[harness].project_file : harnesses[harness].user_file;
    return (Site){harness, harnesses[harness].form, in_project, .folder = folder,
                  .path = path_join(arena, folder, str_from(file))};
}

SiteList sites_of_user(Arena *arena, Harness harness)
{
    SiteList sites = {0};
    Str folder = site_user_folder(arena, harness);
    if (folder.len)
        VEC_PUSH(arena, &sites, site_in(arena, harness, folder, false));
    Str profiles = harness == HARNESS_OMP ? below_variable(arena, "HOME", ".omp/profiles") : S("");
    StrList names = file_list(arena, profiles.ptr);
    for (size_t i = 0; i < names.len; i++) {
        Str profile = str_format(arena, "%s/%s/agent", profiles.ptr, names.items[i].ptr);
        if (file_is_folder(profile.ptr) && !str_eq(profile, folder))
            VEC_PUSH(arena, &sites, site_in(arena, harness, profile, false));
    }
    return sites;
}

Site site_of_project(Arena *arena, Harness harness, Str folder, bool for_team)
{
    Site site = site_in(arena, harness, folder, true);
    site.for_team = for_team;
    if (for_team && harness == HARNESS_CLAUDE)
        site.path = path_join(arena, folder, S(".claude/settings.json"));
    return site;
}

bool site_is_users(Arena *arena, const Site *site)
{
    SiteList sites = sites_of_user(arena, site->harness);
    Str real = file_real_path(arena, site->path.ptr);
    return sites.len &&
           (str_eq(site->path, sites.items[0].path) ||
            (real.len && str_eq(real, file_real_path(arena, sites.items[0].path.ptr))));
}

Str site_program(Arena *arena)
{
    Str self = places_self(arena), named = process_find(arena, "tama");
    return path_is_absolute(named) && str_eq(file_real_path(arena, named.ptr), self) ? named : self;
}

const char *site_show(Arena *arena, Str path)
{
    return show_text(arena, home_abbreviate(arena, path)).ptr;
}
