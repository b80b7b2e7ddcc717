#include "hooks/judge/builtin/weigh.h"

#include <sys/stat.h>

#include "scanner/base/buf.h"
#include "scanner/base/path.h"

/* Build folders are deleted all day, and can be vast. */
enum { DEEPEST_DELETED_CHECKOUT = 3 };

static const char *deed_of(TouchKind kind)
{
    switch (kind) {
    case TOUCH_CREATES:
        return "creates";
    case TOUCH_REMOVES:
        return "removes";
    case TOUCH_WORKS:
    case TOUCH_UNSEEN:
        return "makes changes in";
    case TOUCH_BUILDS:
    case TOUCH_RUNS:
    case TOUCH_LOADS:
        return "runs code out of";
    case TOUCH_HANDED:
        return "is not known to leave its files as they are, and is handed";
    default:
        return "writes";
    }
}

/* The first part to go furthest gives the reason. */
static void hold(Scales *scales, Stance stance, const Touch *touch, Str object)
{
    Opinion *opinion = &scales->result.opinion;
    if (stance <= opinion->stance)
        return;
    *opinion = (Opinion){stance, str_format(scales->arena, "`%.*s` %s %.*s.", STR_ARG(touch->verb),
                                            deed_of(touch->kind), STR_ARG(object))};
}

void weigh_as_unsure(Scales *scales)
{
    if (scales->result.opinion.stance == SURELY_PASS)
        scales->result.opinion.stance = LIKELY_PASS;
}

static Str shown_path(const Scales *scales, const Spot *spot)
{
    Str path = path_join(scales->arena, spot->existing, spot->missing), relative;
    path = path_clean(scales->arena, path);
    return path_within(path, scales->plan->context.host->cwd, &relative) && relative.len ? relative
                                                                                         : path;
}

void weigh_against(Scales *scales, Stance stance, const Touch *touch, Spot spot)
{
    Str word = str_is(touch->word, ".") ? S("its folder") : touch->word;
    VEC_PUSH(scales->arena, &scales->result.contacts,
             (Contact){hole_in(word) ? S("") : word, spot});
    hold(scales, stance, touch, shown_path(scales, &spot));
}

/* The word with $(program ...) for each program's output. */
static Str with_sources(const Scales *scales, Str word)
{
    Buf text = {.arena = scales->arena};
    for (Hole hole; hole_find(word, 0, &hole); word = str_skip(word, hole.end)) {
        const Job *job = map_get(&scales->plan->outputs, str_slice(word, hole.start, hole.end));
        buf_add(&text, str_slice(word, 0, job ? hole.start : hole.end));
        if (job)
            buf_format(&text, "$(%.*s ...)", STR_ARG(job->name));
    }
    buf_add(&text, word);
    return buf_str(&text);
}

void weigh_against_word(Scales *scales, const Touch *touch, Str cause)
{
    Str word = hole_in(touch->word) || !touch->job ? touch->word : touch->path;
    str_strip_suffix(&word, S("/."));
    if (str_eq(word, value_unknown()->text))
        word = S("a word");
    VEC_PUSH(scales->arena, &scales->result.unresolved, with_sources(scales, word));
    hold(scales, LIKELY_REFUSE, touch,
         str_format(scales->arena, "a path that %.*s; name the path itself", STR_ARG(cause)));
}

void weigh_search(Scales *scales, const Touch *touch, Search search)
{
    Spot spot = survey_locate(scales->survey, search.root);
    if (spot.external && !survey_is_whole_dependency(&spot)) {
        bool is_sure = touch->kind != TOUCH_HANDED && !touch->code;
        weigh_against(scales, is_sure ? SURELY_REFUSE : LIKELY_REFUSE, touch, spot);
        return;
    }
    search.removes = touch->kind == TOUCH_REMOVES;
    SearchResult result =
        touch_changes(touch->kind) || spot.external
            ? search_run(scales->arena, scales->survey, &search, &scales->names_left, &spot)
            : SEARCH_CLEAR;
    if (result == SEARCH_TOO_LARGE)
        weigh_as_unsure(scales);
    if (result != SEARCH_FOUND)
        return;
    VEC_PUSH(scales->arena, &scales->result.contacts, (Contact){.spot = spot});
    hold(scales, LIKELY_REFUSE, touch,
         str_format(scales->arena, "files such as %.*s; leave that folder out",
                    STR_ARG(shown_path(scales, &spot))));
}

/* "node_modules/x is broken" is a sentence, and in code most strings are no paths. A known program
 * that is given all dependencies, as a container is, most likely uses them as a cache. */
static Stance stance_on_handed(const Touch *touch, const Spot *spot)
{
    if (str_contains(spot->missing, S(" ")))
        return SURELY_PASS;
    if (touch->job && touch->job->familiarity == JOB_KNOWN && survey_is_whole_dependency(spot))
        return LIKELY_PASS;
    return touch->code && !str_contains(touch->word, S("/")) ? LIKELY_PASS : LIKELY_REFUSE;
}

static bool is_in_programs_folder(Str path)
{
    return str_in(path_base(path_dir(path)), "bin .bin scripts");
}

/* Running an installed tool is ordinary use, as is removing all dependencies to reinstall them. */
static Stance stance_on(const Touch *touch, const Spot *spot)
{
    const External *external = spot->external;
    bool is_installed = external->is_dependency || external->is_tool;
    bool is_path = spot->missing.len == 0 || str_contains(touch->word, S("/"));
    switch (touch->kind) {
    case TOUCH_CREATES:
        return spot->missing.len ? SURELY_REFUSE : SURELY_PASS;
    case TOUCH_REMOVES:
        return survey_is_whole_dependency(spot) ? SURELY_PASS : SURELY_REFUSE;
    case TOUCH_RUNS:
        if (!is_installed)
            return SURELY_REFUSE;
        return external->is_tool || is_in_programs_folder(touch->word) ? SURELY_PASS : LIKELY_PASS;
    case TOUCH_SHOWN:
        return LIKELY_PASS;
    case TOUCH_LOADS:
        if (!is_path)
            return SURELY_PASS;
        return is_installed ? LIKELY_PASS : LIKELY_REFUSE;
    case TOUCH_EDITS:
        return is_path && !survey_is_whole_dependency(spot) ? SURELY_REFUSE : SURELY_PASS;
    case TOUCH_HANDED:
        return stance_on_handed(touch, spot);
    default:
        return SURELY_REFUSE;
    }
}

/* The disk does not yet have the links that the command itself makes. */
static Str through_new_link(const Scales *scales, const Touch *touch, Str path)
{
    if (scales->links.entries.len == 0)
        return path;
    Str clean = path_clean(scales->arena, path);
    for (Str link = clean; link.len > 1; link = path_dir(link)) {
        const Effect *made = map_get(&scales->links, link);
        bool is_followed = link.len < clean.len || touch->kind != TOUCH_REMOVES;
        if (made && is_followed && made < touch->effect)
            return str_concat(scales->arena, made->source->text, str_skip(clean, link.len));
    }
    return path;
}

static bool is_link(Arena *arena, Str path)
{
    struct stat status;
    return lstat(str_c(arena, path), &status) == 0 && S_ISLNK(status.st_mode);
}

/* What a change that descends meets in a folder of the user's, and the checkouts that go with one
 * that is deleted. */
static void weigh_below(Scales *scales, const Touch *touch, Str folder)
{
    const Conduct *conduct = &touch->job->conduct;
    bool descends = touch->kind == TOUCH_CHANGES && conduct->habits & HABIT_DESCENDS;
    bool deletes = touch->kind == TOUCH_REMOVES && conduct->files & FILES_DELETES &&
                   !is_link(scales->arena, folder);
    if (!descends && !deletes)
        return;
    Search search = search_of(scales->arena, touch->job);
    search.root = folder;
    search.spelled = touch->word;
    if (deletes) {
        search.skips_files = true;
        search.depth = DEEPEST_DELETED_CHECKOUT;
    }
    weigh_search(scales, touch, search);
}

void weigh_path(Scales *scales, const Touch *touch, Str path)
{
    path = through_new_link(scales, touch, path);
    Spot spot = touch->kind == TOUCH_REMOVES ? survey_locate_name(scales->survey, path)
                                             : survey_locate(scales->survey, path);
    Stance stance = spot.external ? stance_on(touch, &spot) : SURELY_PASS;
    /* After `cd a && make && cd ..`, only one of the folders is the true one. */
    if (stance == SURELY_REFUSE && touch->job && touch->job->folder->kind == VALUE_CHOICE &&
        !path_is_absolute(touch->word))
        stance = LIKELY_REFUSE;
    if (stance >= LIKELY_REFUSE)
        weigh_against(scales, stance, touch, spot);
    else if (stance == LIKELY_PASS || touch->kind == TOUCH_UNSEEN)
        weigh_as_unsure(scales);
    if (!spot.external && !spot.missing.len && touch->job)
        weigh_below(scales, touch, path);
}
