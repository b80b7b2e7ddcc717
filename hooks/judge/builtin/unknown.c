/* Paths that are not known before the command runs. */
#include "hooks/judge/builtin/code.h"
#include "hooks/judge/builtin/origin.h"
#include "hooks/judge/builtin/weigh.h"
#include "scanner/base/glob.h"
#include "scanner/base/path.h"

typedef struct {
    Scales *scales;
    Map concrete; /* a set of the statements of code that are seen to change a known path */
    Map remade;   /* a set of the unknown paths that are removed and then made anew */
    Map spelled;  /* a set of the inline programs whose strings have been weighed */
    Map traced;   /* of bool *: what weigh_sources() said of each */
    Origins *any_output;
} Unknowns;

/* The search that a call such as os.walk(folder) or folder.rglob(pattern) makes. */
static Search search_of_call(const Scales *scales, const Job *call)
{
    Search search = search_of(scales->arena, call);
    Str path = word_text(call->folder);
    for (size_t i = 0; i < call->operands.len; i++)
        if (value_is_known(call->operands.items[i], NULL))
            path = path_join(scales->arena, path, word_text(call->operands.items[i]));
    bool is_pattern = glob_has_wildcard(path, 0) || call->conduct.habits & HABIT_METHOD;
    if (is_pattern)
        VEC_PUSH(scales->arena, &search.only, path_base(path));
    if (is_pattern && !glob_has_wildcard(path, 0))
        path = path_dir(path);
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

static void weigh_strings(Scales *scales, const Touch *touch)
{
    StrList strings = code_words(scales->plan, touch->code).strings;
    for (size_t i = 0; i < strings.len; i++) {
        Str path = word_path(scales->arena, word_text(touch->job->folder), strings.items[i]);
        Spot spot = hole_in(path) ? (Spot){0} : survey_locate(scales->survey, path);
        if (spot.external && strings.items[i].len && !str_contains(spot.missing, S(" ")))
            weigh_against(scales, LIKELY_REFUSE, touch, spot);
    }
}

/* Weighs what the code lists or asks the place of, and says whether anything there accounts for an
 * unknown path. */
static bool weigh_sources(Scales *scales, const Touch *touch)
{
    const Plan *plan = scales->plan;
    Str locator = code_locator(plan, touch->code);
    if (locator.len)
        weigh_against_word(
            scales, touch,
            str_format(scales->arena, "may come from %s, which locates a dependency", locator.ptr));
    bool has_source = locator.len;
    for (size_t i = 0; i < plan->jobs.len; i++) {
        const Job *call = plan->jobs.items[i];
        if (call->effect->place.source != touch->code)
            continue;
        has_source |= call->conduct.prints & (PRINTS_FOUND | PRINTS_TEMPORARY);
        if (call->conduct.prints & PRINTS_FOUND && value_is_known(call->folder, NULL))
            weigh_search(scales, touch, search_of_call(scales, call));
    }
    return has_source;
}

/* Code most likely comes by a path through what it spells, lists or asks for. The engine also reads
 * each function with unknown arguments, so a statement with a known path too is accounted for. */
static void weigh_unknown_in_code(Unknowns *unknowns, const Touch *touch)
{
    Scales *scales = unknowns->scales;
    weigh_as_unsure(scales);
    void **traced = map_slot(scales->arena, &unknowns->traced, touch->code->text);
    if (!*traced) {
        bool *has_source = *traced = NEW(scales->arena, bool);
        *has_source = weigh_sources(scales, touch);
    }
    if (str_at(touch->word, 0) != HOLE_OPEN || map_get(&unknowns->concrete, statement_of(touch)) ||
        !map_add(scales->arena, &unknowns->spelled, touch->code->text))
        return;
    weigh_strings(scales, touch);
    if (!*(bool *)*traced)
        VEC_PUSH(scales->arena, &scales->result.unresolved, touch->word);
}

/* Whether a path that stays unknown is still most likely the user's: a new name in a folder of
 * theirs; a variable's default, since the hook does not see the variable set; or a scratch folder,
 * by its variable's name or because the command does `rm -rf "$X"; mkdir "$X"`. */
static bool is_likely_own(const Unknowns *unknowns, const Touch *touch, Hole first)
{
    if (first.start ? touch->kind == TOUCH_CREATES
                    : first.kind == HOLE_VARIABLE && touch->has_default)
        return true;
    Str name = first.kind == HOLE_VARIABLE && first.start == 0 ? first.name : S("");
    for (Str word; str_next(&name, '_', &word);)
        if (str_in(word, "TMP TEMP TMPDIR TMPFILE SCRATCH SCRATCHPAD"))
            return true;
    return map_get(&unknowns->remade, str_slice(touch->path, 0, first.end)) ||
           map_get(&unknowns->remade, touch->path);
}

/* The paths and searches are given once, since they are the same for every touch. */
static Origins any_output(Unknowns *unknowns)
{
    if (unknowns->any_output)
        return (Origins){.is_open = unknowns->any_output->is_open};
    unknowns->any_output = NEW(unknowns->scales->arena, Origins);
    return *unknowns->any_output = origins_of_any_output(unknowns->scales->plan);
}

static void weigh_unknown(Unknowns *unknowns, const Touch *touch)
{
    Scales *scales = unknowns->scales;
    if (!touch_changes(touch->kind) &&
        (touch->code ||
         (touch->kind != TOUCH_HANDED && touch->kind != TOUCH_BUILDS && touch->kind != TOUCH_RUNS)))
        return;
    Origins origins = origins_of(scales->plan, touch->path);
    Hole hole;
    hole_find(touch->path, 0, &hole);
    bool is_untraced = hole.kind == HOLE_UNKNOWN && !str_starts(hole.name, S(OUTPUT_HOLE));
    if (origins.is_open && is_untraced && touch->code) {
        weigh_unknown_in_code(unknowns, touch);
        return;
    }
    if (origins.is_open && is_untraced && touch_changes(touch->kind)) {
        weigh_as_unsure(scales);
        origins = any_output(unknowns);
    }
    for (size_t i = 0; i < origins.paths.len; i++)
        weigh_path(scales, touch, origins.paths.items[i]);
    for (size_t i = 0; i < origins.searches.len && touch->kind != TOUCH_RUNS; i++)
        weigh_search(scales, touch, origins.searches.items[i]);
    if (origins.is_open && touch_changes(touch->kind) && !is_likely_own(unknowns, touch, hole))
        weigh_against_word(scales, touch, S("is not known until the command runs"));
    else if (origins.is_open)
        weigh_as_unsure(scales);
}

void weigh_unknown_paths(Scales *scales, TouchList touches)
{
    Unknowns unknowns = {.scales = scales};
    Map removed = {0}, weighed = {0};
    for (size_t i = 0; i < touches.len; i++) {
        const Touch *touch = &touches.items[i];
        if (touch->code && touch_changes(touch->kind) && !hole_in(touch->path))
            map_put(scales->arena, &unknowns.concrete, statement_of(touch), touch);
        if (touch->kind == TOUCH_REMOVES && hole_in(touch->path))
            map_put(scales->arena, &removed, touch->path, touch);
        if (touch->kind == TOUCH_CREATES && map_get(&removed, touch->path))
            map_put(scales->arena, &unknowns.remade, touch->path, touch);
    }
    for (size_t i = 0; i < touches.len; i++)
        if (hole_in(touches.items[i].path) &&
            touch_is_new(scales->arena, &weighed, &touches.items[i]))
            weigh_unknown(&unknowns, &touches.items[i]);
}
