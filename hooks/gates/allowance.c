#include "hooks/gates/allowance.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>

#include "hooks/config/lock.h"
#include "hooks/gates/declaration.h"
#include "hooks/gates/refusal_log.h"
#include "hooks/setup/installed.h"
#include "scanner/base/buf.h"
#include "scanner/base/mask.h"
#include "scanner/base/places.h"
#include "scanner/base/sha256.h"

enum { ONE_CALL_SECONDS = 30 }; /* the longest that a harness waits for a hook */

/* Arguments in which a model explains itself, and which differ when it tries again. */
#define REMARKS "description instruction explanation justification intent i"

/* Secrets are masked first, so that the log's hash cannot be used to guess one. */
static void add_part(Buf *out, Str part)
{
    buf_add(out, mask_secrets(out->arena, part));
    buf_add_byte(out, '\0');
}

Str allowance_id(Arena *arena, const Call *call)
{
    Buf parts = {.arena = arena};
    add_part(&parts, call->host.cwd);
    if (call->runs) {
        const Json *variables = json_get(call->input, "env");
        add_part(&parts, call->command.len ? call->command : call->program.text);
        add_part(&parts, variables ? json_print(arena, variables) : S(""));
        return sha256_hex(arena, buf_str(&parts));
    }
    add_part(&parts, call->tool);
    add_part(&parts, json_string(call->input));
    JSON_EACH (argument, call->input)
        if (!str_in(json_key(argument), REMARKS))
            add_part(&parts, str_concat(arena, json_key(argument), json_print(arena, argument)));
    return sha256_hex(arena, buf_str(&parts));
}

/* `tama allow` finds a call in the log, so without one there is nothing to offer. */
Str allowance_offered(Arena *arena, Str refusal)
{
    if (refusal.len == 0 || getenv(NO_LOG_VARIABLE))
        return refusal;
    return str_concat(arena, refusal,
                      S("\nIf this refusal is wrong, tell the user: they can let the call through "
                        "with `tama allow`."));
}

typedef struct {
    Arena *arena;
    Str path;
    Json *root, *calls;
} Ledger;

static bool ledger_open(Arena *arena, Ledger *ledger, Error *error)
{
    Str path = places_user_file(arena, USER_CONFIG, "allowed.json");
    Json *root = json_read_file(arena, path.ptr, error);
    if (!root && errno != ENOENT)
        return false;
    if (!root) {
        root = json_new_object(arena);
        json_set_number(arena, root, "version", 1);
        json_set(arena, root, "calls", json_new_array(arena));
    }
    *ledger = (Ledger){arena, path, root, json_get(root, "calls")};
    if (!declaration_check_keys(root, "version calls", error))
        return fail(error, "%s: %s", path.ptr, error->text);
    return json_type(ledger->calls) == JSON_ARRAY ||
           fail(error, "%s: \"calls\" must be a list", path.ptr);
}

static bool ledger_save(const Ledger *ledger, Error *error)
{
    return lock_replace(ledger->arena, ledger->path,
                        json_print_indented(ledger->arena, ledger->root, S("  ")), error);
}

static Json *ledger_find(const Ledger *ledger, Str id)
{
    JSON_EACH (entry, ledger->calls)
        if (str_eq(json_string(json_get(entry, "id")), id))
            return entry;
    return NULL;
}

/* Drops the allowance with that id, and those that are used up. */
static void ledger_drop(const Ledger *ledger, Str id)
{
    for (Json *entry = json_first(ledger->calls), *next; entry; entry = next) {
        next = json_next(entry);
        if (json_get(entry, "used_by") || str_eq(json_string(json_get(entry, "id")), id))
            json_remove(ledger->calls, entry);
    }
}

/* One tool call may reach several hooks, the user's and the project's. So an allowance for once
 * remembers the call that used it, and still covers that one. Where the harness gives calls no ID,
 * it lets each installed hook pass the call once, within a short time. */
static void note_use(Arena *arena, Json *entry, const Call *call)
{
    json_set_string(arena, entry, "used_by", call->id);
    if (call->id.len)
        return;
    size_t there = installed_count(arena, call->harness, call->host.cwd);
    size_t here = installed_count(arena, call->harness, S("."));
    json_set_number(arena, entry, "hooks_left", (double)(there > here ? there : here) - 1);
    json_set_number(arena, entry, "until", (double)(time(NULL) + ONE_CALL_SECONDS));
}

static bool covers(Arena *arena, const Call *call, Str id, bool spend)
{
    Ledger ledger = {0};
    Error ignored;
    Json *entry = ledger_open(arena, &ledger, &ignored) ? ledger_find(&ledger, id) : NULL;
    if (!json_is_true(json_get(entry, "once")))
        return entry;
    const Json *used_by = json_get(entry, "used_by");
    if (used_by && call->id.len)
        return str_eq(json_string(used_by), call->id);
    double hooks_left = json_number(json_get(entry, "hooks_left"), 0);
    if (used_by &&
        (hooks_left < 1 || (double)time(NULL) > json_number(json_get(entry, "until"), 0)))
        return false;
    if (!spend)
        return true;
    if (used_by)
        json_set_number(arena, entry, "hooks_left", hooks_left - 1);
    else
        note_use(arena, entry, call);
    return ledger_save(&ledger, &ignored);
}

bool allowance_covers(Arena *arena, const Call *call, Str id, bool spend)
{
    if (!covers(arena, call, id, false))
        return false;
    Lock lock = lock_settings(arena, false);
    bool covered = covers(arena, call, id, spend);
    lock_release(lock);
    return covered;
}

bool allowance_list(Arena *arena, Allowances *list, Error *error)
{
    Ledger ledger = {0};
    if (!ledger_open(arena, &ledger, error))
        return false;
    JSON_EACH (entry, ledger.calls)
        if (!json_get(entry, "used_by"))
            VEC_PUSH(arena, list, entry);
    return true;
}

/* `entry` is NULL to only remove. */
static bool replace(Arena *arena, Str id, Json *entry, Error *error)
{
    Lock lock = lock_settings(arena, true);
    Ledger ledger = {0};
    bool ok = ledger_open(arena, &ledger, error);
    if (ok)
        ledger_drop(&ledger, id);
    if (ok && entry)
        json_append(ledger.calls, entry);
    ok = ok && ledger_save(&ledger, error);
    lock_release(lock);
    return ok;
}

bool allowance_add(Arena *arena, const Json *refused, bool once, Error *error)
{
    Str id = json_string(json_get(refused, "id"));
    Json *entry = json_new_object(arena);
    json_set_string(arena, entry, "id", id);
    json_set(arena, entry, "once", json_new_bool(arena, once));
    json_set_number(arena, entry, "time", (double)time(NULL));
    json_set_string(arena, entry, "cwd", json_string(json_get(refused, "cwd")));
    json_set_string(arena, entry, "subject", json_string(json_get(refused, "subject")));
    return replace(arena, id, entry, error);
}

bool allowance_remove(Arena *arena, Str id, Error *error)
{
    return replace(arena, id, NULL, error);
}
