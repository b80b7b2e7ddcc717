/* One call of source code, as a call of the helper. */
#include "scanner/base/buf.h"
#include "scanner/base/path.h"
#include "scanner/fix/imports.h"
#include "scanner/fix/recipes.h"
#include "scanner/model/evidence.h"

#define NOT_PLAIN "only a plain call of the standard library's copy is rewritten"

/* What precedes the callee's last word, without the mark between them. */
static Str receiver_of(const Site *call)
{
    Str receiver = call->callee;
    str_strip_suffix(&receiver, call->name);
    (void)(str_strip_suffix(&receiver, S(".")) || str_strip_suffix(&receiver, S("::")));
    return receiver;
}

Str call_root(const Site *call)
{
    size_t end = 0;
    while (is_word(str_at(call->callee, end)))
        end++;
    return str_slice(call->callee, 0, end);
}

static bool imports_fs(Str import)
{
    for (Str rest = S("fs node:fs fs/promises node:fs/promises fs-extra graceful-fs"), module;
         str_next(&rest, ' ', &module);) {
        size_t at = str_find(import, module);
        for (; at != NOT_FOUND; at = find_identifier(import, at + 1, module))
            if (at && strchr("\"'", import.ptr[at - 1]) &&
                str_at(import, at + module.len) == import.ptr[at - 1])
                return true;
    }
    return false;
}

/* Whether the callee is the standard library's own, and not a namesake. */
static bool is_standard(const Fixer *fixer, const Site *call)
{
    Language language = fixer->source->language;
    Str receiver = receiver_of(call);
    Str import =
        call_requires_inline(call) ? S("") : import_binding(fixer->imports, call_root(call));
    if (is_node(language))
        return imports_fs(import) || (language == LANGUAGE_JAVASCRIPT &&
                                      call_requires_inline(call) && imports_fs(receiver));
    if (language == LANGUAGE_PYTHON)
        return fixer->imports.len && fixer->imports.items[0].ptr < call->text.ptr &&
               (str_is(receiver, "shutil") || find_identifier(import, 0, S("shutil")) != NOT_FOUND);
    if (language == LANGUAGE_RUST)
        return str_is(receiver, "std::fs") ||
               (str_is(receiver, "fs") && !str_contains(fixer->source->text, S("tokio")) &&
                !str_contains(fixer->source->text, S("async_std")));
    if (language == LANGUAGE_SWIFT)
        return str_in(receiver, "FileManager.default fileManager fm");
    return str_in(receiver, language == LANGUAGE_GO ? "os ioutil" : "FileUtils File");
}

/* A name that nothing else in the file has; in Go, nor in its package, whose files share names. */
static Str helper_name(const Fixer *fixer, const Recipe *recipe)
{
    if (fixer->source->language != LANGUAGE_GO)
        return str_from(recipe->helper);
    Buf name = {.arena = fixer->arena};
    buf_format(&name, "%sIn", recipe->helper);
    Str stem = path_stem(fixer->source->name);
    for (size_t i = 0; i < stem.len; i++) {
        bool starts_word = !is_alnum(str_at(stem, i - 1));
        if (is_alnum(stem.ptr[i]))
            buf_add_byte(&name,
                         (char)(starts_word && is_lower(stem.ptr[i]) ? stem.ptr[i] - 'a' + 'A'
                                                                     : stem.ptr[i]));
    }
    return buf_str(&name);
}

/* Whether an argument has no label, or the one that the helper also takes. */
static bool has_own_label(Str argument, Str label)
{
    size_t end = 0;
    while (is_word(str_at(argument, end)))
        end++;
    Str after = str_trim(str_skip(argument, end));
    bool is_labelled =
        end && (str_at(after, 0) == '=' || (str_at(after, 0) == ':' && str_at(after, 1) != ':'));
    return !strchr("*.", str_at(argument, 0)) &&
           (!is_labelled || (label.len && str_starts(argument, label)));
}

static const char *rewrite_copy(const Fixer *fixer, Rewrite *rewrite)
{
    const Site *call = rewrite->call;
    Str labels = str_from(rewrite->recipe->labels), first = S("");
    str_next(&labels, ' ', &first);
    if (call->arguments.len != 2 || !has_own_label(call->arguments.items[0], first) ||
        !has_own_label(call->arguments.items[1], labels) ||
        str_at(call->arguments.items[0], 0) == '[')
        return "a link would not honour one of its arguments";
    rewrite->source = call->arguments.items[0];
    rewrite->target = call->arguments.items[1];
    VEC_PUSH(fixer->arena, &rewrite->splices, (Splice){call->callee, rewrite->helper});
    return NULL;
}

/* The call that is the whole of this text and reads a file; NULL if there is none. */
static const Site *reader_at(const Fixer *fixer, const Recipe *recipe, Str text)
{
    for (size_t i = 0; i < fixer->outline.sites.len; i++) {
        const Site *site = fixer->outline.sites.items[i];
        if (site->kind == SITE_CALL && site->text.ptr == text.ptr && site->text.len == text.len &&
            str_in(site->name, recipe->readers))
            return site;
    }
    return NULL;
}

static const char *rewrite_nested(const Fixer *fixer, Rewrite *rewrite)
{
    const Site *call = rewrite->call;
    bool by_methods = rewrite->recipe->form == FORM_METHODS;
    size_t data = by_methods ? 0 : 1;
    const Site *read = call->arguments.len > data
                           ? reader_at(fixer, rewrite->recipe, call->arguments.items[data])
                           : NULL;
    if (!read || (!by_methods && (read->arguments.len == 0 || !is_standard(fixer, read))))
        return "the store is read in one place and written in another";
    for (size_t i = data + 1; i < call->arguments.len; i++) {
        Str option = call->arguments.items[i];
        if (name_has_word(option, S("flag")) ||
            !(str_contains(option, S("600")) || name_has_word(option, S("utf"))))
            return "a link would not honour one of its arguments";
    }
    /* A write gives a count, which the helper does not. */
    if (call->outer || !str_ends(call->text, S(")")))
        return NOT_PLAIN;
    rewrite->read = read;
    rewrite->source = by_methods ? receiver_of(read) : read->arguments.items[0];
    rewrite->target = by_methods ? receiver_of(call) : call->arguments.items[0];
    VEC_PUSH(
        fixer->arena, &rewrite->splices,
        (Splice){call->text, str_format(fixer->arena, "%.*s(%.*s, %.*s)", STR_ARG(rewrite->helper),
                                        STR_ARG(rewrite->source), STR_ARG(rewrite->target))});
    return NULL;
}

static size_t count_mentions(const Fixer *fixer, Str name, Str within)
{
    size_t count = 0;
    for (size_t i = 0; i < fixer->outline.mentions.len; i++) {
        const Mention *mention = &fixer->outline.mentions.items[i];
        count +=
            mention->is_name && str_eq(mention->text, name) && slice_holds(within, mention->at);
    }
    return count;
}

/* EvalSymlinks takes ReadFile's place: it fails in the same cases, so the code that handles the
 * error stays as it is. */
static const char *rewrite_pair(const Fixer *fixer, Rewrite *rewrite)
{
    const Site *call = rewrite->call, *read = NULL;
    Str data = call->arguments.len == 3 ? call->arguments.items[1] : S("");
    for (size_t i = 0; data.len && i < fixer->outline.sites.len; i++) {
        const Site *site = fixer->outline.sites.items[i], *binding = site->outer;
        if (site->kind == SITE_CALL && str_in(site->name, rewrite->recipe->readers) && binding &&
            binding->kind == SITE_BINDING && str_eq(binding->name, data) &&
            binding->function.ptr == call->function.ptr && str_starts(binding->text, data) &&
            str_contains(slice_between(binding->text.ptr, site->text.ptr), S(":=")))
            read = site;
    }
    if (!read || read->arguments.len != 1 || !is_standard(fixer, read) ||
        count_mentions(fixer, data, call->function) != 2)
        return "the bytes that it writes are not read for it alone";
    if (count_mentions(fixer, S("filepath"), call->function) &&
        !str_contains(fixer->source->text, S("\"path/filepath\"")))
        return "the name filepath, which the fix needs, is taken";
    Arena *arena = fixer->arena;
    Str name =
        find_identifier(call->function, 0, S("storePath")) == NOT_FOUND ? S("storePath") : data;
    rewrite->read = read;
    rewrite->source = read->arguments.items[0];
    rewrite->target = call->arguments.items[0];
    VEC_PUSH(arena, &rewrite->splices, (Splice){str_slice(read->outer->text, 0, data.len), name});
    VEC_PUSH(arena, &rewrite->splices, (Splice){read->callee, S("filepath.EvalSymlinks")});
    VEC_PUSH(arena, &rewrite->splices,
             (Splice){call->text, str_format(arena, "%.*s(%.*s, %.*s)", STR_ARG(rewrite->helper),
                                             STR_ARG(name), STR_ARG(rewrite->target))});
    return NULL;
}

const char *rewrite_call(const Fixer *fixer, Rewrite *rewrite)
{
    const Recipe *recipe = rewrite->recipe = recipe_for(fixer->source->language, rewrite->call);
    if (!recipe)
        return NOT_PLAIN;
    bool has_place = fixer->imports.len && fixer->imports.items[0].ptr < rewrite->call->text.ptr;
    if (recipe->form == FORM_METHODS ? !has_place : !is_standard(fixer, rewrite->call))
        return NOT_PLAIN;
    rewrite->helper = helper_name(fixer, recipe);
    if (find_identifier(fixer->source->text, 0, rewrite->helper) != NOT_FOUND &&
        !rewrite_has_helper(fixer, rewrite))
        return "the name that the fix gives its helper is taken";
    return recipe->form == FORM_COPY   ? rewrite_copy(fixer, rewrite)
           : recipe->form == FORM_PAIR ? rewrite_pair(fixer, rewrite)
                                       : rewrite_nested(fixer, rewrite);
}
