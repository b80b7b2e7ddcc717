/* cp, install and cat become ln -sf, which takes its operands as cp does. */
#include "scanner/fix/rewrite.h"

static bool has_only(Str letters, const char *allowed)
{
    for (size_t i = 0; i < letters.len; i++)
        if (!strchr(allowed, letters.ptr[i]))
            return false;
    return letters.len > 0;
}

/* How many words the option at `index` takes up; 0 if a link would not honour it. */
static size_t idle_option(const Site *call, size_t index)
{
    Str option = call->arguments.items[index];
    Str next = index + 1 < call->arguments.len ? call->arguments.items[index + 1] : S("");
    if (str_is(call->name, "install"))
        return str_is(option, "-m") && str_in(next, "600 0600") ? 2
                                                                : str_in(option, "-m600 -m0600 -p");
    return str_is(call->name, "cp") &&
           (str_in(option, "--force --preserve --archive --dereference") ||
            has_only(str_skip(option, 1), "fpaLrRv"));
}

/* Outside quotes and ${...}, such a mark can make one word several. */
static bool may_be_several(Str word)
{
    bool is_quoted = false;
    for (size_t i = 0; i < word.len; i++) {
        char c = word.ptr[i];
        is_quoted ^= c == '"' || c == '\'';
        if (c == '@' ||
            (!is_quoted && (strchr("*?[", c) || (c == '{' && str_at(word, i - 1) != '$'))))
            return true;
    }
    return false;
}

static bool is_redefined(const Fixer *fixer, const Site *call)
{
    for (size_t i = 0; i < fixer->outline.sites.len; i++) {
        const Site *site = fixer->outline.sites.items[i];
        if (str_is(site->name, "alias") ||
            (site->kind == SITE_BINDING &&
             (str_is(site->name, "ln") || str_eq(site->name, call->name))))
            return true;
    }
    return false;
}

const char *rewrite_command(const Fixer *fixer, Rewrite *rewrite)
{
    const Site *call = rewrite->call;
    StrList words = call->arguments;
    bool is_cat = str_is(call->name, "cat") && call->output.len;
    if ((!is_cat && !str_in(call->name, "cp install")) || is_redefined(fixer, call))
        return "only a plain cp, install or cat is rewritten";
    size_t first = 0;
    while (first < words.len && str_at(words.items[first], 0) == '-' &&
           !str_is(words.items[first], "--")) {
        if (!idle_option(call, first))
            return "a link would not honour one of its options";
        first += idle_option(call, first);
    }
    size_t operands = first + (first < words.len && str_is(words.items[first], "--"));
    if (words.len != operands + (is_cat ? 1 : 2))
        return "the statement also copies other files";
    rewrite->source = words.items[operands];
    rewrite->target = is_cat ? call->output : words.items[operands + 1];
    if (may_be_several(rewrite->source) || may_be_several(rewrite->target))
        return "an operand may stand for several files";
    if (call->status == STATUS_TANGLED || call->callee.ptr != call->text.ptr ||
        !slice_holds(call->text, rewrite->source.ptr) ||
        !slice_holds(call->text, rewrite->target.ptr))
        return "it is part of a command that a link might change";

    /* Unlike cp, ln succeeds when its source is missing. */
    Arena *arena = fixer->arena;
    Str command = call->status == STATUS_TESTED
                      ? str_format(arena, "[ -e %.*s ] && ln -sf ", STR_ARG(rewrite->source))
                      : S("ln -sf ");
    VEC_PUSH(arena, &rewrite->splices,
             (Splice){slice_between(call->callee.ptr, words.items[first].ptr), command});
    if (is_cat && rewrite->target.ptr < rewrite->source.ptr)
        return "it is part of a command that a link might change";
    if (is_cat)
        VEC_PUSH(arena, &rewrite->splices,
                 (Splice){slice_between(slice_end(rewrite->source), rewrite->target.ptr), S(" ")});
    return NULL;
}
