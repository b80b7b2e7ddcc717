#include "scanner/advice/advice.h"

#include "scanner/advice/idioms.h"
#include "scanner/base/buf.h"
#include "scanner/base/path.h"

/* One piece of advice, as it is put together. */
typedef struct {
    Buf text;
    const Finding *finding;
    const Store *store;
    const char *file, *folder; /* from ~ */
    const char *joint;         /* words that lead into the next sentence, or NULL */
} Advice;

const char *destination_name(Destination destination)
{
    static const char *const names[] = {
        [DESTINATION_UNKNOWN] = "unknown",     [DESTINATION_LOCAL] = "local",
        [DESTINATION_CONTAINER] = "container", [DESTINATION_REMOTE] = "remote",
        [DESTINATION_SECRET] = "secret",       [DESTINATION_ARCHIVE] = "archive",
        [DESTINATION_STORE] = "store",
    };
    return names[destination];
}

Str advice_subject(const Finding *finding)
{
    for (size_t i = 0; i < finding->copy.len; i++)
        if (is_alnum(finding->copy.ptr[i]))
            return finding->copy;
    return str_contains(finding->copy, S(">")) ? S("a redirection") : S("a statement");
}

Str advice_store_place(Arena *arena, const Finding *finding)
{
    const Store *store = finding->store;
    return finding->in_keychain
               ? str_format(arena, "keychain item \"%.*s\"", STR_ARG(store->keychain))
               : str_concat(arena, S("~/"), store->paths.items[finding->how.path]);
}

Str advice_label(Arena *arena, const Finding *finding)
{
    static const char *const places[] = {
        [DESTINATION_UNKNOWN] = "",
        [DESTINATION_LOCAL] = " to another path",
        [DESTINATION_CONTAINER] = " for a container",
        [DESTINATION_REMOTE] = " between machines",
        [DESTINATION_SECRET] = " into a secret",
        [DESTINATION_ARCHIVE] = " into an archive",
        [DESTINATION_STORE] = " from a saved copy",
    };
    if (finding->kind != FINDING_COPY)
        return str_copy(arena, finding->message);
    const Store *store = finding->store;
    if (finding->how.is_the_file)
        return str_format(arena, "this file is a copy of %.*s's sign-in (~/%.*s)",
                          STR_ARG(store->name), STR_ARG(store->paths.items[finding->how.path]));
    const char *act = finding->how.destination == DESTINATION_STORE ? "fills"
                      : finding->how.of_folder                      ? "copies a folder with"
                                                                    : "copies";
    return str_format(arena, "%.*s %s %.*s's sign-in (%s)%s", STR_ARG(advice_subject(finding)), act,
                      STR_ARG(store->name), advice_store_place(arena, finding).ptr,
                      places[finding->how.destination]);
}

static void say(Advice *advice, const char *format, ...) PRINTF_LIKE(2, 3);

static void say(Advice *advice, const char *format, ...)
{
    buf_add(&advice->text, advice->text.len ? S(" ") : S(""));
    buf_add(&advice->text, str_from(advice->joint));
    size_t start = advice->text.len;
    va_list args;
    va_start(args, format);
    buf_vformat(&advice->text, format, args);
    va_end(args);
    if (advice->joint)
        advice->text.bytes[start] = to_lower(advice->text.bytes[start]);
    advice->joint = NULL;
}

/* `lead` is followed by the key; nothing is said of a store that has none. */
static void offer_key(Advice *advice, const char *lead)
{
    if (advice->store->key.len)
        say(advice, "%s %.*s.", lead, STR_ARG(advice->store->key));
}

/* The command in brackets, after a space; or nothing. */
static const char *sign_in_command(const Advice *advice)
{
    Str command = advice->store->sign_in;
    return command.len ? str_format(advice->text.arena, " (%.*s)", STR_ARG(command)).ptr : "";
}

static const char *link_code(const Advice *advice)
{
    bool is_folder = advice->store->link == LINK_FOLDER;
    return idiom_link(advice->text.arena, advice->finding->how.language,
                      str_from(is_folder ? advice->folder : advice->file), is_folder)
        .ptr;
}

static void link_safely(Advice *advice)
{
    const Store *store = advice->store;
    bool is_folder = store->link == LINK_FOLDER;
    const char *path = is_folder ? advice->folder : advice->file;
    if (store->link == LINK_NONE) {
        say(advice, "No link is known to survive a refresh, so use %s where it is.", advice->file);
        offer_key(advice, "A process with another home can use");
    } else if (is_folder) {
        say(advice, "Link the whole folder %s, since a link to the file alone is not safe: %s.",
            path, link_code(advice));
        offer_key(advice, "A process that needs a folder of its own can use");
    } else {
        say(advice, "Make a symbolic link to %s, so that every process refreshes one store: %s.",
            path, link_code(advice));
    }
}

static void leave_out(Advice *advice)
{
    Arena *arena = advice->text.arena;
    const Store *store = advice->store;
    Str name = path_base(store->paths.items[0]);
    if (str_contains(name, S("*")))
        name = path_base(path_dir(store->paths.items[0]));
    Str log = str_concat(arena, store->paths.items[0], S("-wal"));
    bool has_log = str_list_has(store->paths, log);
    Str pattern = has_log ? str_concat(arena, name, S("*")) : name;
    say(advice, "Leave out %.*s%s, %s.", STR_ARG(name), has_log ? " and its -wal file" : "",
        idiom_exclusion(arena, advice->finding, name, pattern).ptr);
}

static void mount_folder(Advice *advice)
{
    say(advice,
        "Mount the folder, writable, in the container user's home: -v %s:/home/USER/%s. Do not "
        "mount the file alone, or read-only.",
        advice->folder, advice->folder + strlen("~/"));
    offer_key(advice, "A container that cannot share the folder can use");
}

static void sign_in_there(Advice *advice, const char *place)
{
    say(advice, "Give %s its own sign-in%s.", place, sign_in_command(advice));
    offer_key(advice, "For unattended work, use");
}

static void keep_key_in_secret(Advice *advice)
{
    say(advice, "Keep the sign-in out of secrets, where its refreshed token is never saved.");
    if (advice->store->key.len)
        say(advice, "Store %.*s instead.", STR_ARG(advice->store->key));
    say(advice, "A machine that lasts can have its own sign-in%s.", sign_in_command(advice));
}

static void give_folders(Advice *advice)
{
    const Store *store = advice->store;
    say(advice,
        "Give each account a folder of its own, chosen with %.*s, and sign in once in each.",
        STR_ARG(store->variables.len ? store->variables.items[0].name : S("HOME")));
}

static void leave_in_keychain(Advice *advice)
{
    say(advice, "Leave the item in the keychain: no link or mount can share it.");
    if (advice->finding->how.motive == MOTIVE_ACCOUNTS)
        give_folders(advice);
    else
        sign_in_there(advice,
                      advice->finding->how.in_container ? "the container" : "whatever needs it");
}

static void separate_accounts(Advice *advice)
{
    give_folders(advice);
    say(advice, "Or move the file with %s on every switch, so that it exists in one place only.",
        idiom_move(advice->finding->how.language));
}

static void skip_backup(Advice *advice)
{
    if (!advice->finding->how.of_folder)
        say(advice, "Leave the sign-in out.");
    say(advice,
        "Its token is spent at the next refresh, so sign in again where it would be restored%s.",
        sign_in_command(advice));
    if (advice->finding->how.destination == DESTINATION_LOCAL && !advice->finding->how.of_folder)
        say(advice, "To set it aside for a moment, move it with %s.",
            idiom_move(advice->finding->how.language));
}

static void fill_no_store(Advice *advice)
{
    const Circumstances *how = &advice->finding->how;
    if (how->in_container) {
        mount_folder(advice);
        return;
    }
    say(advice, "A saved token may already be spent, so sign in instead%s.",
        sign_in_command(advice));
    if (how->motive == MOTIVE_SHARING && advice->store->link != LINK_NONE) {
        bool is_folder = advice->store->link == LINK_FOLDER;
        say(advice, "If the source is the live store, link its %s: %s.",
            is_folder ? "whole folder" : "file", link_code(advice));
    }
    if (how->motive == MOTIVE_BACKUP)
        say(advice, "To set a sign-in aside and bring it back, move it both ways with %s.",
            idiom_move(how->language));
    else
        offer_key(advice, "For unattended work, use");
}

static void remove_file(Advice *advice)
{
    say(advice,
        "Remove the file from the commit or the archive, and add it to .gitignore or "
        ".dockerignore. If it was ever pushed or shared, sign out "
        "and sign in again%s.",
        sign_in_command(advice));
}

static void advise_on_copy(Advice *advice)
{
    const Circumstances *how = &advice->finding->how;
    Destination destination = how->destination;
    bool leaves_machine = destination == DESTINATION_REMOTE || how->in_container;
    if (how->of_folder)
        leave_out(advice);
    if (how->is_the_file) {
        remove_file(advice);
    } else if (advice->finding->in_keychain) {
        leave_in_keychain(advice);
    } else if (how->motive == MOTIVE_ACCOUNTS && !leaves_machine) {
        separate_accounts(advice);
    } else if (destination == DESTINATION_STORE) {
        fill_no_store(advice);
    } else if (destination == DESTINATION_SECRET) {
        keep_key_in_secret(advice);
    } else if (how->in_container) {
        advice->joint = how->of_folder ? "To share the sign-in, " : NULL;
        mount_folder(advice);
    } else if (destination == DESTINATION_ARCHIVE || how->motive == MOTIVE_BACKUP) {
        skip_backup(advice);
    } else if (destination == DESTINATION_REMOTE) {
        sign_in_there(advice, "each machine");
    } else {
        if (how->of_folder && advice->store->link != LINK_NONE)
            advice->joint = advice->store->link == LINK_FILE ? "Then " : "Or, to stay signed in, ";
        link_safely(advice);
        if (destination == DESTINATION_UNKNOWN)
            say(advice,
                "If the copy leaves this machine, sign in at the other end instead%s. To use a "
                "token, read it in place each time.",
                sign_in_command(advice));
    }
}

static void advise_on_warning(Advice *advice)
{
    const Finding *finding = advice->finding;
    if (finding->kind == WARNING_SECRET_INTO_STORE)
        keep_key_in_secret(advice);
    else if (finding->kind == WARNING_LOST || finding->kind == WARNING_UNREAD)
        say(advice,
            "If this code does not copy %s, say so in a comment beside it: tama:allow REASON",
            advice->file);
    else if (finding->how.in_container)
        mount_folder(advice);
    else
        link_safely(advice);
}

static Advice begin(Arena *arena, const Finding *finding)
{
    Str path = finding->store->paths.items[finding->how.path];
    path = str_replace(arena, path, S("/*/"), S("/NAME/"));
    return (Advice){{.arena = arena},
                    finding,
                    finding->store,
                    str_concat(arena, S("~/"), path).ptr,
                    str_concat(arena, S("~/"), path_parent(path)).ptr,
                    NULL};
}

static Str finish(Advice *advice)
{
    if (advice->store->advice.len)
        say(advice, "%.*s", STR_ARG(advice->store->advice));
    return buf_str(&advice->text);
}

Str advice_for(Arena *arena, const Finding *finding)
{
    Advice advice = begin(arena, finding);
    if (finding->kind == FINDING_COPY && finding->message.len)
        say(&advice, "Note: %.*s.", STR_ARG(finding->message));
    (finding->kind == FINDING_COPY ? advise_on_copy : advise_on_warning)(&advice);
    return finish(&advice);
}

Str advice_for_store(Arena *arena, const Store *store)
{
    Finding finding = {.store = store};
    Advice advice = begin(arena, &finding);
    link_safely(&advice);
    return finish(&advice);
}
