/* Whether a command changes external source, or runs code out of an external checkout. */
#include "hooks/judge/builtin/code.h"
#include "hooks/judge/builtin/weigh.h"
#include "scanner/base/limits.h"
#include "scanner/base/path.h"

/* In an external checkout, a module that is not known may be the checkout's own. */
static void weigh_imports(Scales *scales, const InlineCode *code)
{
    Str folder;
    Spot spot = value_is_known(code->folder, &folder) && !code->is_remote
                    ? survey_locate(scales->survey, folder)
                    : (Spot){0};
    if (!spot.external || spot.external->is_dependency)
        return;
    weigh_as_unsure(scales);
    StrList packages = code_words(scales->plan, code->source).packages;
    for (size_t i = 0; i < packages.len; i++) {
        Conduct module;
        if (!knowledge_of_name(scales->plan->context.knowledge, SECTION_IMPORTS, packages.items[i],
                               &module))
            weigh_against(scales, LIKELY_REFUSE,
                          &(Touch){TOUCH_LOADS, packages.items[i], .word = S(".")}, spot);
    }
}

static void note_links(Scales *scales)
{
    for (size_t i = 0; i < scales->plan->reading->effects.len; i++) {
        const Effect *effect = &scales->plan->reading->effects.items[i];
        if (effect->kind == EFFECT_LINK && !effect->remote &&
            value_is_known(effect->source, NULL) && value_is_known(effect->target, NULL))
            map_put(scales->arena, &scales->links, effect->target->text, effect);
    }
}

ChangeOpinion opinion_on_changes(const Plan *plan, Survey *survey)
{
    Scales scales = {plan, plan->context.arena, survey, .names_left = LIMIT_NAMES_SEARCHED};
    note_links(&scales);
    TouchList touches = touches_of(plan);
    Map weighed = {0};
    for (size_t i = 0; i < touches.len; i++) {
        const Touch *touch = &touches.items[i];
        if (path_is_absolute(touch->path) && !hole_in(touch->path) &&
            touch_is_new(scales.arena, &weighed, touch))
            weigh_path(&scales, touch, touch->path);
    }
    weigh_unknown_paths(&scales, touches);
    for (size_t i = 0; i < plan->code.len; i++)
        weigh_imports(&scales, plan->code.items[i]);
    if (plan->unread.len)
        weigh_as_unsure(&scales);
    return scales.result;
}
