/* Whether a command changes external source, or runs code out of an external checkout. */
#include "hooks/judge/builtin/code.h"
#include "hooks/judge/builtin/opinion.h"
#include "hooks/judge/builtin/origin.h"
#include "hooks/judge/builtin/touches.h"
#include "scanner/base/buf.h"
#include "scanner/base/glob.h"
#include "scanner/base/path.h"

/* Past this many names on disk, a recursive change is left unsure. */
enum { MOST_NAMES_SEARCHED = 200000 };

typedef struct {
    const Plan *plan;
    Arena *arena;
    Survey *survey;
    size_t names_left;   /* to look at on disk */
    Map seen;            /* a set of the touches that have been weighed */
    Map spelled, traced; /* sets of the inline programs that have been searched, in two ways */
    Map concrete;        /* a set of the statements of code that are seen to change a known path */
    Map removed,
        remade; /* sets of unknown paths: those removed, and of those, the ones made anew */
    Map links;  /* of const Effect *, by the name that each gives a link */
    Origins *any_output;
    ChangeOpinion result;
} Review;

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

static bool changes_it(TouchKind kind)
{
    return kind == TOUCH_CHANGES || kind == TOUCH_CREATES || kind == TOUCH_REMOVES ||
           kind == TOUCH_WORKS || kind == TOUCH_UNSEEN;
}

/* The first part to go furthest gives the reason. */
static void hold(Review *review, Stance stance, const Touch *touch, Str object)
{
    Opinion *opinion = &review->result.opinion;
    if (stance <= opinion->stance)
        return;
    *opinion = (Opinion){stance, str_format(review->arena, "`%.*s` %s %.*s.", STR_ARG(touch->verb),
                                            deed_of(touch->kind), STR_ARG(object))};
}

static void be_unsure(Review *review)
{
    if (review->result.opinion.stance == SURELY_PASS)
        review->result.opinion.stance = LIKELY_PASS;
}

static Str shown_path(const Review *review, const Spot *spot)
{
    Str path = path_join(review->arena, spot->existing, spot->missing), relative;
    path = path_clean(review->arena, path);
    return path_within(path, review->plan->context.host->cwd, &relative) && relative.len ? relative
                                                                                         : path;
}

static void object_to(Review *review, Stance stance, const Touch *touch, Spot spot)
{
    Str word = str_is(touch->word, ".") ? S("its folder") : touch->word;
    VEC_PUSH(review->arena, &review->result.contacts,
             (Contact){hole_in(word) ? S("") : word, spot});
    hold(review, stance, touch, shown_path(review, &spot));
}

/* The word with $(program ...) for each program's output. */
static Str with_sources(const Review *review, Str word)
{
    Buf text = {.arena = review->arena};
    for (Hole hole; hole_find(word, 0, &hole); word = str_skip(word, hole.end)) {
        const Job *job = map_get(&review->plan->outputs, str_slice(word, hole.start, hole.end));
        buf_add(&text, str_slice(word, 0, job ? hole.start : hole.end));
        if (job)
            buf_format(&text, "$(%.*s ...)", STR_ARG(job->name));
    }
    buf_add(&text, word);
    return buf_str(&text);
}

static void object_to_unknown(Review *review, const Touch *touch, Str cause)
{
    Str word = hole_in(touch->word) || !touch->job ? touch->word : touch->path;
    str_strip_suffix(&word, S("/."));
    if (str_eq(word, value_unknown()->text))
        word = S("a word");
    VEC_PUSH(review->arena, &review->result.unresolved, with_sources(review, word));
    hold(review, LIKELY_REFUSE, touch,
         str_format(review->arena, "a path that %.*s; name the path itself", STR_ARG(cause)));
}

static void weigh_search(Review *review, const Touch *touch, Search search)
{
    Spot spot = survey_locate(review->survey, search.root);
    if (spot.external && !survey_is_whole_dependency(&spot)) {
        bool is_sure = touch->kind != TOUCH_HANDED && !touch->code;
        object_to(review, is_sure ? SURELY_REFUSE : LIKELY_REFUSE, touch, spot);
        return;
    }
    search.removes = touch->kind == TOUCH_REMOVES;
    SearchResult result =
        changes_it(touch->kind) || spot.external
            ? search_run(review->arena, review->survey, &search, &review->names_left, &spot)
            : SEARCH_CLEAR;
    if (result == SEARCH_TOO_LARGE)
        be_unsure(review);
    if (result != SEARCH_FOUND)
        return;
    VEC_PUSH(review->arena, &review->result.contacts, (Contact){.spot = spot});
    hold(review, LIKELY_REFUSE, touch,
         str_format(review->arena, "files such as %.*s; leave that folder out",
                    STR_ARG(shown_path(review, &spot))));
}

/* "node_modules/x is broken" is a sentence, and in code most strings are no paths. */
static Stance stance_on_handed(const Touch *touch, const Spot *spot)
{
    if (str_contains(spot->missing, S(" ")))
        return SURELY_PASS;
    return touch->code && !str_contains(touch->word, S("/")) ? LIKELY_PASS : LIKELY_REFUSE;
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
        return external->is_tool || str_contains(touch->word, S("bin/")) ? SURELY_PASS
                                                                         : LIKELY_PASS;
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
static Str through_new_link(const Review *review, const Touch *touch, Str path)
{
    if (review->links.entries.len == 0)
        return path;
    Str clean = path_clean(review->arena, path);
    for (Str link = clean; link.len > 1; link = path_dir(link)) {
        const Effect *made = map_get(&review->links, link);
        bool is_followed = link.len < clean.len || touch->kind != TOUCH_REMOVES;
        if (made && is_followed && made < touch->effect)
            return str_concat(review->arena, made->source->text, str_skip(clean, link.len));
    }
    return path;
}

static void weigh_path(Review *review, const Touch *touch, Str path)
{
    path = through_new_link(review, touch, path);
    Spot spot = touch->kind == TOUCH_REMOVES ? survey_locate_name(review->survey, path)
                                             : survey_locate(review->survey, path);
    Stance stance = spot.external ? stance_on(touch, &spot) : SURELY_PASS;
    /* After `cd a && make && cd ..`, only one of the folders is the true one. */
    if (stance == SURELY_REFUSE && touch->job && touch->job->folder->kind == VALUE_CHOICE &&
        !path_is_absolute(touch->word))
        stance = LIKELY_REFUSE;
    if (stance >= LIKELY_REFUSE)
        object_to(review, stance, touch, spot);
    else if (stance == LIKELY_PASS || touch->kind == TOUCH_UNSEEN)
        be_unsure(review);
    if (!spot.external && touch->kind == TOUCH_CHANGES && touch->job &&
        touch->job->conduct.habits & HABIT_DESCENDS) {
        Search search = search_of(review->arena, touch->job);
        search.root = path;
        search.spelled = touch->word;
        weigh_search(review, touch, search);
    }
}

/* The search that a call such as os.walk(folder) or folder.rglob(pattern) makes. */
static Search search_of_call(const Review *review, const Job *call)
{
    Search search = search_of(review->arena, call);
    Str path = word_text(call->folder);
    for (size_t i = 0; i < call->operands.len; i++)
        if (value_is_known(call->operands.items[i], NULL))
            path = path_join(review->arena, path, word_text(call->operands.items[i]));
    bool is_pattern = glob_has_wildcard(path, 0);
    if (is_pattern)
        VEC_PUSH(review->arena, &search.only, path_base(path));
    if (is_pattern && !(call->conduct.habits & HABIT_DESCENDS) && !str_contains(path, S("**")))
        search.depth = 0;
    for (; glob_has_wildcard(path, 0); path = path_dir(path))
        search.depth++;
    search.root = search.spelled = path;
    return search;
}

static Str statement_of(const Touch *touch)
{
    return (Str){(const char *)&touch->effect->place, sizeof touch->effect->place};
}

static void weigh_strings(Review *review, const Touch *touch)
{
    StrList strings = code_words(review->plan, touch->code).strings;
    for (size_t i = 0; i < strings.len; i++) {
        Str path = word_path(review->arena, word_text(touch->job->folder), strings.items[i]);
        Spot spot = hole_in(path) ? (Spot){0} : survey_locate(review->survey, path);
        if (spot.external && strings.items[i].len && !str_contains(spot.missing, S(" ")))
            object_to(review, LIKELY_REFUSE, touch, spot);
    }
}

/* Code can come by a path only through what it spells, lists or asks for. The engine also reads
 * each function with unknown arguments, so what it spells counts only where no call is known. */
static void weigh_unknown_in_code(Review *review, const Touch *touch)
{
    const Plan *plan = review->plan;
    be_unsure(review);
    bool is_wholly_unknown =
        str_at(touch->word, 0) == HOLE_OPEN && !map_get(&review->concrete, statement_of(touch));
    if (is_wholly_unknown && map_add(review->arena, &review->spelled, touch->code->text))
        weigh_strings(review, touch);
    if (!map_add(review->arena, &review->traced, touch->code->text))
        return;
    Str locator = code_locator(plan, touch->code);
    if (locator.len)
        object_to_unknown(
            review, touch,
            str_format(review->arena, "may come from %s, which locates a dependency", locator.ptr));
    for (size_t i = 0; i < plan->jobs.len; i++) {
        const Job *call = plan->jobs.items[i];
        if (call->effect->place.source == touch->code && call->conduct.prints & PRINTS_FOUND &&
            value_is_known(call->folder, NULL))
            weigh_search(review, touch, search_of_call(review, call));
    }
}

/* Whether a path that stays unknown is still most likely the user's: a new name in a folder of
 * theirs; a variable's default, since the hook does not see the variable set; or a scratch folder,
 * by its variable's name or because the command does `rm -rf "$X"; mkdir "$X"`. */
static bool is_likely_own(const Review *review, const Touch *touch, Hole first)
{
    if (first.start ? touch->kind == TOUCH_CREATES
                    : first.kind == HOLE_VARIABLE && touch->has_default)
        return true;
    Str name = first.kind == HOLE_VARIABLE && first.start == 0 ? first.name : S("");
    for (Str word; str_next(&name, '_', &word);)
        if (str_in(word, "TMP TEMP TMPDIR TMPFILE SCRATCH SCRATCHPAD"))
            return true;
    return map_get(&review->remade, str_slice(touch->path, 0, first.end)) ||
           map_get(&review->remade, touch->path);
}

/* The paths and searches are given once, since they are the same for every touch. */
static Origins any_output(Review *review)
{
    if (review->any_output)
        return (Origins){.is_open = review->any_output->is_open};
    review->any_output = NEW(review->arena, Origins);
    return *review->any_output = origins_of_any_output(review->plan);
}

static void weigh_unknown(Review *review, const Touch *touch)
{
    if (!changes_it(touch->kind) &&
        (touch->code ||
         (touch->kind != TOUCH_HANDED && touch->kind != TOUCH_BUILDS && touch->kind != TOUCH_RUNS)))
        return;
    Origins origins = origins_of(review->plan, touch->path);
    Hole hole;
    hole_find(touch->path, 0, &hole);
    bool is_untraced = hole.kind == HOLE_UNKNOWN && !str_starts(hole.name, S(OUTPUT_HOLE));
    if (origins.is_open && is_untraced && touch->code) {
        weigh_unknown_in_code(review, touch);
        return;
    }
    if (origins.is_open && is_untraced && changes_it(touch->kind)) {
        be_unsure(review);
        origins = any_output(review);
    }
    for (size_t i = 0; i < origins.paths.len; i++)
        weigh_path(review, touch, origins.paths.items[i]);
    for (size_t i = 0; i < origins.searches.len && touch->kind != TOUCH_RUNS; i++)
        weigh_search(review, touch, origins.searches.items[i]);
    if (origins.is_open && changes_it(touch->kind) && !is_likely_own(review, touch, hole))
        object_to_unknown(review, touch, S("is not known until the command runs"));
    else if (origins.is_open)
        be_unsure(review);
}

/* In an external checkout, a module that is not known may be the checkout's own. */
static void weigh_imports(Review *review, const InlineCode *code)
{
    Str folder;
    Spot spot = value_is_known(code->folder, &folder) && !code->is_remote
                    ? survey_locate(review->survey, folder)
                    : (Spot){0};
    if (!spot.external || spot.external->is_dependency)
        return;
    be_unsure(review);
    StrList packages = code_words(review->plan, code->source).packages;
    for (size_t i = 0; i < packages.len; i++) {
        Conduct module;
        if (!knowledge_of_name(review->plan->context.knowledge, SECTION_IMPORTS, packages.items[i],
                               &module))
            object_to(review, LIKELY_REFUSE,
                      &(Touch){TOUCH_LOADS, packages.items[i], .word = S(".")}, spot);
    }
}

static void prepare(Review *review, TouchList touches)
{
    for (size_t i = 0; i < review->plan->reading->effects.len; i++) {
        const Effect *effect = &review->plan->reading->effects.items[i];
        if (effect->kind == EFFECT_LINK && !effect->remote &&
            value_is_known(effect->source, NULL) && value_is_known(effect->target, NULL))
            map_put(review->arena, &review->links, effect->target->text, effect);
    }
    for (size_t i = 0; i < touches.len; i++) {
        const Touch *touch = &touches.items[i];
        if (touch->code && changes_it(touch->kind) && !hole_in(touch->path))
            map_put(review->arena, &review->concrete, statement_of(touch), touch);
        if (touch->kind == TOUCH_REMOVES && hole_in(touch->path))
            map_put(review->arena, &review->removed, touch->path, touch);
        if (touch->kind == TOUCH_CREATES && map_get(&review->removed, touch->path))
            map_put(review->arena, &review->remade, touch->path, touch);
    }
}

ChangeOpinion opinion_on_changes(const Plan *plan, Survey *survey)
{
    Arena *arena = plan->context.arena;
    Review review = {plan, arena, survey, .names_left = MOST_NAMES_SEARCHED};
    TouchList touches = touches_of(plan);
    prepare(&review, touches);
    if (plan->unread.len)
        be_unsure(&review);
    for (size_t i = 0; i < touches.len; i++) {
        const Touch *touch = &touches.items[i];
        char kind = (char)touch->kind;
        Str key = str_concat(arena, str_concat(arena, touch->verb, (Str){&kind, 1}), touch->path);
        if (!map_add(arena, &review.seen, key))
            continue;
        if (path_is_absolute(touch->path) && !hole_in(touch->path))
            weigh_path(&review, touch, touch->path);
        else if (hole_in(touch->path))
            weigh_unknown(&review, touch);
    }
    for (size_t i = 0; i < plan->code.len; i++)
        weigh_imports(&review, plan->code.items[i]);
    return review.result;
}
