#include "hooks/gates/case.h"

#include "hooks/harness/patch.h"
#include "hooks/judge/builtin/plan.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"
#include "scanner/base/process.h"
#include "scanner/input/stores.h"

/* The gates stop short of the hook's own deadline, so that they can still say what was late. */
enum { GATE_MILLISECONDS = LIMIT_HOOK_SECONDS * 1000 - 1000 };

Case case_open(Arena *arena, const Call *call)
{
    return (Case){arena, call, .deadline = clock_ms() + GATE_MILLISECONDS};
}

const Reading *case_reading(Case *c, Error *error)
{
    if (!c->catalog)
        c->catalog = stores_load_deferred(c->arena, error);
    if (!c->catalog)
        return NULL;
    if (!c->reading) {
        Reading *reading = NEW(c->arena, Reading);
        if (c->call->runs)
            *reading = analyse_program(c->arena, c->catalog, &c->call->host, &c->call->program);
        c->reading = reading;
    }
    const Results *results = &c->reading->results;
    for (size_t i = 0; i < results->notices.len; i++) {
        const Notice *notice = &results->notices.items[i];
        if (notice->kind == NOTICE_ERROR) {
            Str subject = notice->file.len ? notice->file : S("the command");
            fail(error, "cannot read %.*s: %.*s", STR_ARG(subject), STR_ARG(notice->message));
            return NULL;
        }
    }
    return c->reading;
}

const Plan *case_plan(Case *c, Error *error)
{
    const Reading *reading = case_reading(c, error);
    if (reading && !c->plan)
        c->plan =
            plan_new(c->arena, c->catalog, &c->call->host, c->call->program.text, reading, error);
    return reading ? c->plan : NULL;
}

const Config *case_config(Case *c, Error *error)
{
    if (c->config)
        return c->config;
    Config *config = NEW(c->arena, Config);
    return c->config = config_load(c->arena, config, error) ? config : NULL;
}

static bool runs_apply_patch(const Effect *effect)
{
    Str program;
    return effect->kind == EFFECT_COMMAND && !effect->remote && effect->argv.len &&
           value_is_known(effect->argv.items[0], &program) &&
           str_in(path_base(program), "apply_patch applypatch");
}

static bool add_patch(const Case *c, Str text, Str cwd, FileChanges *changes, Error *error)
{
    if (!patch_is_patch(text))
        return !hole_in(text) || fail(error, "the patch that apply_patch reads is not in the "
                                             "command; give it in a here-document");

    FileEditList edits = {0};
    if (!patch_parse(c->arena, text, PATCH_CODEX, &edits, error))
        return false;

    /* Codex takes a patch out of some commands without expanding it, as a shell would have. */
    bool expanded = !str_contains(c->call->command, str_trim(text)) &&
                    str_find_byte(c->call->command, '$') != NOT_FOUND;
    for (size_t i = 0; i < edits.len; i++)
        edits.items[i].edit.forgiving = expanded;
    call_add_edits(c->arena, changes, cwd, edits);
    return true;
}

/* A choice of folders counts as an unknown one. */
static Str folder_of(const Case *c, const Effect *command)
{
    if (!command->target)
        return c->call->host.cwd;
    return command->target->kind == VALUE_TEXT ? command->target->text
                                               : hole_text(c->arena, HOLE_UNKNOWN, S("folder"));
}

static bool add_command_patches(Case *c, FileChanges *changes, Error *error)
{
    const Reading *reading = case_reading(c, error);
    for (size_t i = 0; reading && i < reading->effects.len; i++) {
        const Effect *effect = &reading->effects.items[i];
        if (!runs_apply_patch(effect))
            continue;
        VALUE_EACH (patch, effect->argv.len > 1 ? effect->argv.items[1] : effect->source)
            if (patch->kind == VALUE_TEXT &&
                !add_patch(c, patch->text, folder_of(c, effect), changes, error))
                return false;
    }
    return reading;
}

static void add_changes(Arena *arena, FileChanges *changes, FileChanges more)
{
    for (size_t i = 0; i < more.len; i++)
        VEC_PUSH(arena, changes, more.items[i]);
}

bool case_changes(Case *c, FileChanges *changes, Error *error)
{
    *changes = (FileChanges){0};
    add_changes(c->arena, changes, c->call->changes);
    return !c->call->runs || add_command_patches(c, changes, error);
}

bool case_writes(Case *c, FileChanges *writes, Error *error)
{
    FileChanges changes;
    const Reading *reading = case_reading(c, error);
    if (!reading || !case_changes(c, &changes, error))
        return false;
    *writes = (FileChanges){0};
    for (size_t i = 0; i < reading->files.len; i++) {
        const LeftFile *file = &reading->files.items[i];
        Edit edit = {.kind = file->appended ? EDIT_APPEND : EDIT_WRITE, .text = file->text};
        VEC_PUSH(c->arena, writes, (FileChange){file->path, .edit = edit});
    }
    add_changes(c->arena, writes, changes);
    add_changes(c->arena, writes, c->call->elsewhere);
    return true;
}
