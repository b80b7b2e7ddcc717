/* Whether a link would change what the rest of a file does. Evaluation knows the writes that it
 * can follow. This is stricter: every call that is handed the copy, or the store, must be one that
 * is known only to look. */
#include "scanner/base/path.h"
#include "scanner/base/text.h"
#include "scanner/fix/rewrite.h"
#include "scanner/model/evidence.h"
#include "scanner/rule/allow.h"

/* Where the copy may be read by someone who cannot follow a link to the user's home. */
#define ELSEWHERE                                                                                  \
    "podman kubectl ssh scp rsync tar zip sudo su doas runuser gosu chown chroot bwrap "           \
    "firejail nsjail unshare seatbelt win32 windows cygwin msys mingw nt"

/* By the first word of a call's name. */
#define PASSES_PATH_ON                                                                             \
    "str string path pure posix pathname join joinpath resolve absolute abspath normpath expand "  \
    "expanduser fspath appending url from new to as into clone display format sprintf realpath "   \
    "unwrap expect some local export declare readonly"
#define ONLY_LOOKS                                                                                 \
    "exists exist isfile is stat access read binread readable cat grep jq ls cmp diff echo "       \
    "printf print "                                                                                \
    "println eprintln puts log info debug warn warning errorf fatal fatalf die fail panic bail "   \
    "context assert dirname parent deleting mkdir makedirs"
#define REMOVES "rm remove unlink delete"
#define LISTS "glob rglob iglob listdir iterdir readdir scandir walk children entries"
#define CHANGES "write save append update symlink link symbolic"

enum { MOST_KEYS = 32, COMMENT_LINES = 6 };

typedef struct {
    Str text;
    bool is_name;   /* otherwise a file's name, in any string */
    bool is_target; /* it is surely the copy, and not the store */
    Str scope;      /* of a function's own variable; empty for any other */
} Key;

typedef struct {
    Fixer *fixer;
    const Rewrite *rewrite;
    VEC(Key) keys;
} Search;

/* The first of the space-separated `words` that the text has, or the empty slice. */
static Str word_among(Str text, const char *words)
{
    for (Str rest = str_from(words), word; str_next(&rest, ' ', &word);)
        if (name_has_word(text, word))
            return word;
    return S("");
}

static bool begins_with(Arena *arena, Str name, const char *words)
{
    StrList list = {0};
    for (Str rest = str_from(words), word; str_next(&rest, ' ', &word);)
        VEC_PUSH(arena, &list, word);
    return name_begins_with_any(name, list);
}

/* The subcommand as a word by itself, or second in a command line. */
static bool is_sign_in_command(Str text)
{
    Str first = S(""), second = S("");
    (void)(str_next(&text, ' ', &first) && str_next(&text, ' ', &second));
    return str_in(second.len ? second : first, "login logout");
}

Str uses_in_file(const Fixer *fixer)
{
    /* Often only a comment says that some other program mounts the copy. */
    if (name_has_word_of(fixer->source->text, "container containers docker"))
        return S("the file speaks of containers, where a link to the store does not lead");
    for (size_t i = 0; i < fixer->outline.mentions.len; i++) {
        Mention mention = fixer->outline.mentions.items[i];
        /* A string of several words is a message, unless the word starts it, as in a command. */
        Str text = str_slice(mention.text, 0, str_find_byte(mention.text, ' '));
        Str word = word_among(path_base(text), ELSEWHERE);
        if (!mention.is_name && is_sign_in_command(mention.text))
            return S("the file signs in or out, which a link would do to the store itself");
        if (word.len && !(mention.is_name && str_is(text, "zip")))
            return str_format(fixer->arena,
                              "the file uses %.*s, so the copy may be read where a link does not "
                              "lead",
                              STR_ARG(word));
    }
    return S("");
}

/* `name`, `self.name` or "$name" gives the name; anything more, the empty slice. */
static Str variable_of(const Fixer *fixer, Str operand)
{
    if (language_is_shell(fixer->source->language)) {
        (void)(str_strip_prefix(&operand, S("\"")) && str_strip_suffix(&operand, S("\"")));
        if (!str_strip_prefix(&operand, S("$")))
            return S("");
        (void)(str_strip_prefix(&operand, S("{")) && str_strip_suffix(&operand, S("}")));
    }
    size_t start = operand.len;
    while (start && is_word(operand.ptr[start - 1]))
        start--;
    return str_skip(operand, start);
}

/* login.json in out / "login.json"; the empty slice if the operand does not end in such a name. */
static Str file_name_of(Str operand)
{
    size_t end = operand.len;
    while (end && str_find_byte(S("\"'`) \r\n\t,"), operand.ptr[end - 1]) != NOT_FOUND)
        end--;
    size_t start = end;
    while (start && (is_word(operand.ptr[start - 1]) || operand.ptr[start - 1] == '.' ||
                     operand.ptr[start - 1] == '-'))
        start--;
    Str name = str_slice(operand, start, end);
    return path_extension(name).len ? name : S("");
}

/* The function in which `site` stands, if that binds the name. */
static Str scope_of(const Search *search, const Site *site, Str name)
{
    const Outline *outline = &search->fixer->outline;
    for (size_t i = 0; site->function.len && i < outline->sites.len; i++) {
        const Site *other = outline->sites.items[i];
        if (other->kind == SITE_BINDING && other->function.ptr == site->function.ptr &&
            str_eq(other->name, name) &&
            !str_contains(str_slice(other->text, 0, str_find(other->text, name)), S(".")))
            return site->function;
    }
    return S("");
}

static void add_key(Search *search, Key key)
{
    for (size_t i = 0; i < search->keys.len; i++)
        if (str_eq(search->keys.items[i].text, key.text) &&
            search->keys.items[i].scope.ptr == key.scope.ptr)
            return;
    if (key.text.len)
        VEC_PUSH(search->fixer->arena, &search->keys, key);
}

static void add_name(Search *search, const Site *site, Str name, bool is_target)
{
    /* What is done with the folder is done to the link, not through it. */
    if (name.len && !name_has_word_of(name, "home dir directory folder root"))
        add_key(search, (Key){name, true, is_target, scope_of(search, site, name)});
}

static bool opens_to_read(const Site *call)
{
    for (size_t i = 0; i < call->arguments.len; i++) {
        Str argument = call->arguments.items[i];
        str_strip_prefix(&argument, S("mode="));
        bool is_mode = argument.len <= strlen("'wb+'") && !is_word(str_at(argument, 0));
        if (is_mode ? !str_in(str_slice(argument, 1, argument.len - 1), "r rb rt")
                    : i > 0 && !str_starts(argument, S("encoding")))
            return false;
    }
    return true;
}

/* The target may be a folder, so its closing quote is not looked for. */
static bool spells_only_target(const Rewrite *rewrite, const Site *call)
{
    Str target = rewrite->target;
    (void)(str_strip_suffix(&target, S("\"")) || str_strip_suffix(&target, S("'")));
    return str_contains(call->text, target) && !str_contains(call->text, rewrite->source);
}

static bool is_harmless(const Search *search, const Site *call, const Key *key)
{
    Arena *arena = search->fixer->arena;
    if (name_has_word_of(call->name, CHANGES))
        return false;
    if (begins_with(arena, call->name, REMOVES))
        return key->is_target || (!key->is_name && spells_only_target(search->rewrite, call));
    /* Through a link, this sets the store's own mode. */
    if (name_has_word_of(call->name, "chmod permissions"))
        return str_contains(call->text, S("600"));
    if (str_eq_nocase(call->name, S("open")))
        return opens_to_read(call);
    return str_in(call->name, "[ : test Dir load loads file? with_context") ||
           name_has_word_of(call->name, "exists error exception exit") ||
           begins_with(arena, call->name, ONLY_LOOKS);
}

/* Follows a mention outwards. Gives the site that may change the file, or NULL. */
static const Site *follow(Search *search, const Site *site, const Key *key)
{
    for (; site; site = site->outer) {
        bool redirects_a_copy =
            site->outer && site->outer->is_copy && str_is(site->name, "redirection");
        bool is_fixed = site->kind == SITE_CALL && str_eq(site->name, search->rewrite->helper) &&
                        site->name.len;
        if (site->is_copy || redirects_a_copy || is_fixed)
            return NULL;
        if (site->kind == SITE_RETURN && key->is_target)
            return site;
        if (site->kind != SITE_CALL) {
            add_name(search, site, site->name, key->is_target);
            return NULL;
        }
        if (!begins_with(search->fixer->arena, site->name, PASSES_PATH_ON) ||
            name_has_word_of(site->name, CHANGES))
            return is_harmless(search, site, key) ? NULL : site;
    }
    return NULL;
}

static bool is_mention_of(const Mention *mention, const Key *key)
{
    if (key->scope.len && !slice_holds(key->scope, mention->at))
        return false;
    return key->is_name ? mention->is_name && str_eq(mention->text, key->text)
                        : !mention->is_name && str_contains(mention->text, key->text);
}

/* `out` for "out/auth.json", and a name as it is. */
static Str first_part(const Mention *mention)
{
    Str text = mention->text;
    str_strip_prefix(&text, S("./"));
    return str_slice(text, 0, str_find_byte(text, '/'));
}

static bool reaches_into_a_folder(const Search *search, const Site *site)
{
    if (!language_is_shell(search->fixer->source->language))
        return site->kind == SITE_CALL && name_has_word_of(site->name, LISTS);
    Str head = str_slice(site->text, 0, str_find_byte(site->text, '\n'));
    return str_is(site->name, "find") ||
           (str_contains(head, S("*")) &&
            (site->kind != SITE_CALL || !is_harmless(search, site, &(Key){.is_target = true})));
}

/* What goes through the files of the target's folder meets the copy without naming it. */
static const Site *lister_of_folder(const Search *search)
{
    const Outline *outline = &search->fixer->outline;
    Map parts = {0};
    for (size_t i = 0; i < outline->mentions.len; i++) {
        const Mention *mention = &outline->mentions.items[i];
        if (slice_holds(search->rewrite->target, mention->at) && first_part(mention).len &&
            !begins_with(search->fixer->arena, mention->text, PASSES_PATH_ON " os"))
            map_add(search->fixer->arena, &parts, first_part(mention));
    }
    for (size_t i = 0; i < outline->mentions.len; i++) {
        const Mention *mention = &outline->mentions.items[i];
        const Site *site = map_get(&parts, first_part(mention)) ? mention->site : NULL;
        for (; site; site = site->outer)
            if (!site->is_copy && reaches_into_a_folder(search, site))
                return site;
    }
    return NULL;
}

static Str blame(const Fixer *fixer, const Site *site)
{
    Str text = fixer->source->text;
    size_t at = slice_holds(text, site->text.ptr) ? (size_t)(site->text.ptr - text.ptr) : 0;
    return str_format(fixer->arena, "line %u may change the copy or the store",
                      text_line_at(text, at));
}

/* Such as "copied, because a symlink does not work here". */
static bool comment_speaks_of_links(Str text, const Site *call)
{
    size_t start = text_line_start(text, (size_t)(call->text.ptr - text.ptr));
    Str own = str_slice(text, start, text_line_end(text, start));
    bool speaks = name_has_word(own, S("symlink"));
    for (int i = 0; !speaks && start > 0 && i < COMMENT_LINES; i++) {
        Str line = str_slice(text, text_line_start(text, start - 1), start - 1);
        start -= line.len + 1;
        speaks = line_is_comment(line) &&
                 name_has_word_of(line, "link links symlink symlinks symlinked");
    }
    return speaks;
}

Str uses_of_copy(Fixer *fixer, const Finding *finding, const Rewrite *rewrite)
{
    Str text = fixer->source->text;
    if (comment_speaks_of_links(text, rewrite->call))
        return S("a comment beside it speaks of links");
    Search search = {fixer, .rewrite = rewrite};
    const Site *meddler = lister_of_folder(&search);
    /* Python's copies give back their target. */
    if (!meddler && fixer->source->language == LANGUAGE_PYTHON)
        meddler = follow(&search, rewrite->call->outer, &(Key){.is_target = true});
    if (meddler)
        return blame(fixer, meddler);
    add_name(&search, rewrite->call, variable_of(fixer, rewrite->target), true);
    add_name(&search, rewrite->call, variable_of(fixer, rewrite->source), false);
    add_key(&search, (Key){.text = file_name_of(rewrite->target)});
    add_key(&search, (Key){.text = path_base(finding->store->paths.items[0])});
    for (size_t k = 0; k < search.keys.len; k++) {
        size_t steps = fixer->outline.mentions.len + fixer->outline.sites.len;
        if (k == MOST_KEYS || fixer->steps_left < steps)
            return S("the file is too large to check what it does with the copy");
        fixer->steps_left -= steps;
        Key key = search.keys.items[k];
        for (size_t i = 0; i < fixer->outline.mentions.len; i++) {
            const Mention *mention = &fixer->outline.mentions.items[i];
            const Site *site =
                is_mention_of(mention, &key) ? follow(&search, mention->site, &key) : NULL;
            if (site)
                return blame(fixer, site);
        }
    }
    return S("");
}
