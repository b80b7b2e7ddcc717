#include "hooks/gates/judged.h"

#include "scanner/base/mask.h"
#include "scanner/base/text.h"

enum { LONGEST_SENTENCE = 400 };

bool judged_needs_model(const JudgeConfig *judge, Stance stance)
{
    bool is_unsure = stance == LIKELY_PASS || stance == LIKELY_REFUSE;
    return judge->ask == ASK_ALL || (judge->ask == ASK_UNSURE && is_unsure);
}

Verdict judged_verdict(Arena *arena, Opinion opinion, Str before, Str after)
{
    if (opinion.stance < LIKELY_REFUSE)
        return (Verdict){.kind = VERDICT_PASS};
    Str sentence = text_printable(arena, mask_secrets(arena, hole_display(arena, opinion.reason)),
                                  LONGEST_SENTENCE);
    return (Verdict){VERDICT_REFUSE, .text = str_format(arena, "%.*s%s%.*s", STR_ARG(before),
                                                        sentence.ptr, STR_ARG(after))};
}
