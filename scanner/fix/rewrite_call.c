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

/* An operand with Rust's & in front of it, which the tree leaves out. */
static Str as_written(Str operand)
{
    return operand.ptr[-1] == '&' ? (Str){operand.ptr - 1, operand.len + 1} : operand;
}

/* A call up to its closing bracket, without Rust's ? after it. */
static Str bare_call(const Site *call)
{
    Str text = call->text;
    str_strip_suffix(&text, S("?"));
    return text;
}

static bool is_plain_read(const Fixer *fixer, const Recipe *recipe, const Site *call)
{
    if (call->kind != SITE_CALL || !str_in(call->name, recipe->readers))
        return false;
    size_t paths = recipe->form == FORM_WRITE, count = call->arguments.len;
    bool has_encoding = count == paths + 1 && name_has_word(call->arguments.items[paths], S("utf"));
    return (count == paths || has_encoding) && (paths == 0 || is_standard(fixer, call));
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

/* Where a binding spells its name, if it declares it with no type and gives it the call as it is.
 */
static Str name_declared(const Fixer *fixer, const Site *binding, const Site *value)
{
    if (!binding || binding->kind != SITE_BINDING ||
        slice_end(binding->text) != slice_end(value->text))
        return S("");
    Str head = slice_between(binding->text.ptr, value->text.ptr);
    (void)(str_strip_prefix(&head, S("const ")) || str_strip_prefix(&head, S("let ")));
    Str rest = str_trim(str_skip(head, binding->name.len));
    bool is_plain =
        fixer->source->language == LANGUAGE_GO ? str_ends(rest, S(":=")) : str_is(rest, "=");
    return is_plain && str_starts(head, binding->name) ? str_slice(head, 0, binding->name.len)
                                                       : S("");
}

/* The read whose result is `data`: the call itself, or a variable that nothing else uses. In the
 * second case, *variable is where that is declared. */
static const Site *read_of(const Fixer *fixer, const Rewrite *rewrite, Str data, Str *variable)
{
    const Site *call = rewrite->call;
    Str scope = call->function.len ? call->function : fixer->source->text;
    for (size_t i = 0; i < fixer->outline.sites.len; i++) {
        const Site *site = fixer->outline.sites.items[i];
        if (!is_plain_read(fixer, rewrite->recipe, site))
            continue;
        if (site->text.ptr == data.ptr && site->text.len == data.len)
            return site;
        const Site *value =
            site->outer && str_in(site->outer->name, "unwrap expect") ? site->outer : site;
        Str name = site->function.ptr == call->function.ptr
                       ? name_declared(fixer, value->outer, value)
                       : S("");
        if (str_eq(name, data) && count_mentions(fixer, data, scope) == 2) {
            *variable = name;
            return site;
        }
    }
    return NULL;
}

/* Has the variable hold the store's path, and gives its new name; or the empty slice. */
static Str resolve_instead(const Fixer *fixer, Rewrite *rewrite, Str variable)
{
    Language language = fixer->source->language;
    const Site *read = rewrite->read;
    Str name = is_node(language) || language == LANGUAGE_GO ? S("storePath") : S("store_path");
    Str old = str_skip(read->callee, read->callee.len - read->name.len);
    if (language == LANGUAGE_GO)
        old = read->callee;
    else if (rewrite->recipe->form == FORM_METHODS)
        old = slice_between(old.ptr, slice_end(read->text));
    bool is_shadowed = language == LANGUAGE_GO &&
                       count_mentions(fixer, S("filepath"), read->function) &&
                       !str_contains(fixer->source->text, S("\"path/filepath\""));
    if (is_shadowed || receiver_of(read).len == 0 ||
        (language == LANGUAGE_RUBY && read->arguments.len > 1))
        return S("");
    /* Two copies in one function keep their own names. */
    Str scope = read->function.len ? read->function : fixer->source->text;
    if (find_identifier(scope, 0, name) != NOT_FOUND ||
        count_mentions(fixer, read->name, scope) > 1)
        name = variable;
    VEC_PUSH(fixer->arena, &rewrite->splices, (Splice){variable, name});
    VEC_PUSH(fixer->arena, &rewrite->splices, (Splice){old, str_from(rewrite->recipe->resolver)});
    return name;
}

/* Only Go's write gives what the helper does. */
static bool is_result_unused(const Fixer *fixer, const Site *call)
{
    Str text = fixer->source->text;
    if (fixer->source->language != LANGUAGE_RUST)
        return fixer->source->language == LANGUAGE_GO || !call->outer;
    const Site *last =
        call->outer && str_in(call->outer->name, "unwrap expect") ? call->outer : call;
    return !last->outer && str_at(text, (size_t)(slice_end(last->text) - text.ptr)) == ';';
}

static const char *rewrite_write(const Fixer *fixer, Rewrite *rewrite)
{
    const Site *call = rewrite->call;
    size_t data = rewrite->recipe->form == FORM_WRITE;
    Str variable = {0};
    rewrite->read = call->arguments.len > data
                        ? read_of(fixer, rewrite, call->arguments.items[data], &variable)
                        : NULL;
    if (!rewrite->read)
        return "the bytes that it writes are not read for it alone";
    for (size_t i = data + 1; fixer->source->language != LANGUAGE_GO && i < call->arguments.len;
         i++) {
        Str option = call->arguments.items[i];
        if (name_has_word(option, S("flag")) ||
            !(str_contains(option, S("600")) || name_has_word(option, S("utf"))))
            return "a link would not honour one of its arguments";
    }
    if (!is_result_unused(fixer, call) || !str_ends(bare_call(call), S(")")))
        return NOT_PLAIN;
    rewrite->source = data ? rewrite->read->arguments.items[0] : receiver_of(rewrite->read);
    rewrite->target = data ? call->arguments.items[0] : receiver_of(call);
    Str source = variable.len ? resolve_instead(fixer, rewrite, variable)
                 : data       ? as_written(rewrite->source)
                              : rewrite->source;
    if (source.len == 0)
        return NOT_PLAIN;
    Str target = data ? as_written(rewrite->target) : rewrite->target;
    VEC_PUSH(fixer->arena, &rewrite->splices,
             (Splice){bare_call(call),
                      str_format(fixer->arena, "%.*s(%.*s, %.*s)", STR_ARG(rewrite->helper),
                                 STR_ARG(source), STR_ARG(target))});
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
    return (recipe->form == FORM_COPY ? rewrite_copy : rewrite_write)(fixer, rewrite);
}
