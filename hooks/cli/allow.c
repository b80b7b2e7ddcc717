/* tama allow: lets a refused call through. */
#include <stdio.h>

#include "hooks/cli/commands.h"
#include "hooks/gates/allowance.h"
#include "hooks/gates/refusal_log.h"
#include "hooks/gates/users_only.h"
#include "scanner/report/show.h"

static Str field(const Json *entry, const char *key)
{
    return json_string(json_get(entry, key));
}

/* Of an allowance, or of an entry of the log. */
static void print_call(Arena *arena, const char *state, const Json *entry)
{
    printf("%.*s  %s, in %s\n  %s\n", ALLOWANCE_ID_SHOWN, show_text(arena, field(entry, "id")).ptr,
           state, show_text(arena, field(entry, "cwd")).ptr,
           show_code(arena, field(entry, "subject")).ptr);
}

/* The newest entry whose id starts so. `where` is the command that shows them. */
static const Json *find(const Json *const *entries, size_t count, Str start, const char *where,
                        Error *error)
{
    const Json *found = NULL;
    for (size_t i = 0; i < count; i++) {
        Str id = field(entries[i], "id");
        if (!str_starts(id, start))
            continue;
        if (found && !str_eq(id, field(found, "id"))) {
            fail(error, "more than one call's ID starts with \"%s\"; see `%s`", start.ptr, where);
            return NULL;
        }
        found = entries[i];
    }
    if (!found)
        fail(error, "no call has the ID \"%s\"; see `%s`", start.ptr, where);
    return found;
}

/* An agent's own try at `tama allow` is not what the user means. */
static const Json *last_refused(LogEntries log, Error *error)
{
    while (log.len && str_starts(field(log.items[log.len - 1], "refusal"), S(USERS_ONLY_REFUSAL)))
        log.len--;
    if (log.len && field(log.items[log.len - 1], "id").len)
        return log.items[log.len - 1];
    if (log.len)
        fail(error, "the last refusal has no ID, as its call could not be read or an older tama "
                    "logged it; see `tama log`");
    else
        fail(error, "no refusal is recorded");
    return NULL;
}

static bool allow(Arena *arena, Str id, bool once, Error *error)
{
    LogEntries log = {0};
    if (!refusal_log_read(arena, &log, error))
        return false;
    const Json *refused =
        id.len ? find(log.items, log.len, id, "tama log", error) : last_refused(log, error);
    if (!refused || !allowance_add(arena, refused, once, error))
        return false;
    print_call(arena, once ? "allowed once" : "allowed for good", refused);
    puts("Tell the agent to make exactly the same call again.");
    return true;
}

static bool list(Arena *arena, Error *error)
{
    Allowances all = {0};
    if (!allowance_list(arena, &all, error))
        return false;
    if (all.len == 0)
        fputs("No call is allowed.\n", stderr);
    for (size_t i = 0; i < all.len; i++)
        print_call(arena, json_is_true(json_get(all.items[i], "once")) ? "once" : "for good",
                   all.items[i]);
    return true;
}

static bool withdraw(Arena *arena, Str id, Error *error)
{
    Allowances all = {0};
    const Json *entry = allowance_list(arena, &all, error)
                            ? find(all.items, all.len, id, "tama allow --list", error)
                            : NULL;
    if (!entry || !allowance_remove(arena, field(entry, "id"), error))
        return false;
    print_call(arena, "no longer allowed", entry);
    return true;
}

int command_allow(Arena *arena, char **args)
{
    bool once = false, lists = false;
    const char *removed = NULL;
    const Option options[] = {
        {"once", NULL, "let it through only the next time", .flag = &once},
        {"list", NULL, "show the calls that are allowed", .flag = &lists},
        {"remove", "ID", "refuse that call again", .value = &removed},
    };
    const Usage usage = {
        "tama allow", "[--once] [ID] | --list | --remove ID",
        "Lets the last refused call through, or the one with that ID in `tama log`:\n"
        "the same command or change, in the same folder. An agent that runs this\n"
        "is refused.",
        options, COUNT_OF(options)};
    StrList ids = {0};
    int status = 0;
    if (!command_parse(arena, &usage, args, &ids, &status))
        return status;
    if (ids.len > 1 || (once || ids.len) + lists + (removed != NULL) > 1 ||
        (ids.len && ids.items[0].len == 0))
        return options_misuse(&usage, "expected %s", usage.synopsis);

    Error error;
    bool ok = lists     ? list(arena, &error)
              : removed ? withdraw(arena, str_from(removed), &error)
                        : allow(arena, ids.len ? ids.items[0] : S(""), once, &error);
    return ok ? STATUS_OK : command_failed(arena, &usage, &error);
}
