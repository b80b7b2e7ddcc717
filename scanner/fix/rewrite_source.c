/* A source file's helpers and imports, in the file's own indentation and line ends. */
#include "scanner/base/buf.h"
#include "scanner/base/text.h"
#include "scanner/fix/imports.h"
#include "scanner/fix/recipes.h"

static Str newline_of(Str text)
{
    return str_at(text, str_find_byte(text, '\n') - 1) == '\r' ? S("\r\n") : S("\n");
}

static Str indentation_at(Str text, size_t line)
{
    size_t end = line;
    while (str_at(text, end) == ' ' || str_at(text, end) == '\t')
        end++;
    return str_slice(text, line, end);
}

/* That of the first line that follows the opening of a block. */
static Str indent_unit(const Source *source)
{
    Str text = source->text;
    for (size_t at = 0, next; (next = text_line_end(text, at) + 1) < text.len; at = next) {
        Str line = str_trim(str_slice(text, at, next));
        bool opens =
            str_ends(line, S(":")) || str_ends(line, S("{")) || str_starts(line, S("def "));
        if (opens && !is_space(text.ptr[at]) && indentation_at(text, next).len)
            return indentation_at(text, next);
    }
    Str language = str_from(language_name(source->language));
    return str_is(language, "go")                  ? S("\t")
           : str_in(language, "python rust swift") ? S("    ")
                                                   : S("  ");
}

/* Whether the file has all of Node's fs under this name. */
static bool binds_whole_fs(const Fixer *fixer, Str name)
{
    Arena *arena = fixer->arena;
    Str import = str_trim(import_binding(fixer->imports, name));
    import = str_replace(arena, str_replace(arena, import, S("'"), S("\"")), S("node:"), S(""));
    Str required = str_format(arena, " %.*s = require(\"fs\")", STR_ARG(name));
    size_t at = str_find(import, required);
    return str_contains(import, str_format(arena, " %.*s from \"fs\"", STR_ARG(name))) ||
           (at != NOT_FOUND && str_at(import, at + required.len) != '.');
}

static Str fs_name(const Fixer *fixer, const Site *call)
{
    if (call_requires_inline(call))
        return S("require(\"fs\")");
    bool is_taken = import_binding(fixer->imports, S("fs")).ptr != NULL;
    for (size_t i = 0; !is_taken && i < fixer->outline.mentions.len; i++)
        is_taken = fixer->outline.mentions.items[i].is_name &&
                   str_is(fixer->outline.mentions.items[i].text, "fs");
    return is_taken && !binds_whole_fs(fixer, S("fs")) ? S("nodeFs") : S("fs");
}

/* The helper's lines, each behind `margin`. */
static Str definition_of(const Fixer *fixer, const Rewrite *rewrite, Str margin)
{
    Arena *arena = fixer->arena;
    const Source *source = fixer->source;
    bool is_typed = source->language == LANGUAGE_TYPESCRIPT ||
                    (source->language == LANGUAGE_PYTHON && str_contains(source->text, S(") -> ")));
    Str rest =
        str_replace(arena, str_from(rewrite->recipe->definition), S("NAME"), rewrite->helper);
    rest = is_node(source->language)
               ? str_replace(arena, rest, S("FS"), fs_name(fixer, rewrite->call))
               : rest;
    Buf kept = {.arena = arena};
    for (size_t open; (open = str_find(rest, S("[["))) != NOT_FOUND;) {
        size_t close = str_find(rest, S("]]"));
        buf_add(&kept, str_slice(rest, 0, open));
        buf_add(&kept, is_typed ? str_slice(rest, open + 2, close) : S(""));
        rest = str_skip(rest, close + 2);
    }
    buf_add(&kept, rest);
    Buf out = {.arena = arena};
    rest = str_replace(arena, buf_str(&kept), S("\t"), indent_unit(source));
    for (Str line; str_next(&rest, '\n', &line);)
        buf_format(&out, "%.*s%.*s%.*s", STR_ARG(line.len ? margin : S("")), STR_ARG(line),
                   STR_ARG(newline_of(source->text)));
    return buf_str(&out);
}

/* In Rust, an item inside a module has a margin, and needs the helper beside it. */
static Str margin_of(const Fixer *fixer, const Site *call)
{
    Str text = fixer->source->text;
    if (fixer->source->language != LANGUAGE_RUST || call->item.len == 0)
        return S("");
    return indentation_at(text, text_line_start(text, (size_t)(call->item.ptr - text.ptr)));
}

/* The lines around a call that have at least its item's margin: its module, or the whole file. */
static Str module_of(const Fixer *fixer, const Site *call)
{
    Str text = fixer->source->text, margin = margin_of(fixer, call);
    size_t start = 0, at = 0;
    for (Str rest = text, line; margin.len && str_next(&rest, '\n', &line); at += line.len + 1) {
        if (str_trim(line).len == 0 || str_starts(line, margin))
            continue;
        if (line.ptr > call->text.ptr)
            return str_slice(text, start, at);
        start = at + line.len;
    }
    return str_skip(text, start);
}

bool rewrite_has_helper(const Fixer *fixer, const Rewrite *rewrite)
{
    Str definition = definition_of(fixer, rewrite, margin_of(fixer, rewrite->call));
    Str module = module_of(fixer, rewrite->call);
    size_t at = str_find(module, str_trim(definition));
    bool is_defined_first =
        fixer->source->language == LANGUAGE_PYTHON || fixer->source->language == LANGUAGE_RUBY;
    return at != NOT_FOUND && (!is_defined_first || module.ptr + at < rewrite->call->text.ptr);
}

/* Python and Ruby must run the definition first: after the imports that precede the call, or else
 * after the comments that open the file. */
static size_t end_of_imports(const Fixer *fixer, const Site *call)
{
    Str text = fixer->source->text;
    size_t at = 0;
    while (str_at(text, at) == '#')
        at = text_line_end(text, at) + 1;
    for (size_t i = 0; i < fixer->imports.len && fixer->imports.items[i].ptr < call->text.ptr; i++)
        at = (size_t)(slice_end(fixer->imports.items[i]) - text.ptr);
    return at;
}

static Str blank_lines(Arena *arena, Str text, size_t count)
{
    Str lines = S("");
    while (count-- > 0)
        lines = str_concat(arena, lines, newline_of(text));
    return lines;
}

static size_t blank_lines_at(Str text, size_t at)
{
    size_t count = 0;
    for (Str rest = str_skip(text, at), line;
         str_next(&rest, '\n', &line) && str_trim(line).len == 0;)
        count++;
    return count;
}

static Splice place_helper(const Fixer *fixer, const Rewrite *rewrite)
{
    Arena *arena = fixer->arena;
    Str text = fixer->source->text, module = module_of(fixer, rewrite->call);
    Language language = fixer->source->language;
    Str definition = definition_of(fixer, rewrite, margin_of(fixer, rewrite->call));
    size_t gap = language == LANGUAGE_PYTHON ? 2 : 1, at = (size_t)(slice_end(module) - text.ptr);
    if (language == LANGUAGE_PYTHON || language == LANGUAGE_RUBY)
        at = end_of_imports(fixer, rewrite->call);
    else if (language == LANGUAGE_RUST && rewrite->call->item.len)
        at = text_line_end(text, (size_t)(slice_end(rewrite->call->item) - text.ptr) - 1) + 1;
    at = at < text.len ? at : text.len;

    /* A file that ends without a line break still does. */
    bool is_open = at == text.len && !str_ends(text, S("\n"));
    size_t after = blank_lines_at(text, at);
    bool needs_gap = at < text.len && after < gap && language != LANGUAGE_RUST;
    if (is_open)
        str_strip_suffix(&definition, newline_of(text));
    return (Splice){
        str_slice(text, at, at),
        str_format(arena, "%s%.*s%s",
                   str_c(arena, blank_lines(arena, text, at ? gap + is_open : 0)),
                   STR_ARG(definition),
                   str_c(arena, blank_lines(arena, text, needs_gap ? gap - after : 0)))};
}

static bool python_imports_os(const Fixer *fixer, const Site *call)
{
    for (size_t i = 0; i < fixer->imports.len && fixer->imports.items[i].ptr < call->text.ptr;
         i++) {
        Str names = fixer->imports.items[i];
        if (!str_strip_prefix(&names, S("import ")))
            continue;
        names = str_slice(names, 0, str_find_byte(names, '#'));
        for (Str name; str_next(&names, ',', &name);)
            if (str_in(str_trim(name), "os os.path"))
                return true;
    }
    return false;
}

/* In front of the first import that sorts after it. */
static void import_os(const Fixer *fixer, const Site *call, SpliceList *splices)
{
    Str text = fixer->source->text;
    const char *at = text.ptr + end_of_imports(fixer, call);
    for (size_t i = fixer->imports.len; i-- > 0;) {
        Str import = fixer->imports.items[i];
        bool sorts_after =
            str_starts(import, S("from ")) || str_compare(import, S("import os")) > 0;
        if (import.ptr < at && sorts_after && !str_contains(import, S("__future__")))
            at = import.ptr;
    }
    VEC_PUSH(fixer->arena, splices,
             (Splice){{at, 0}, str_concat(fixer->arena, S("import os"), newline_of(text))});
}

/* In front of the import that the call came by, and in its style. */
static void import_fs(const Fixer *fixer, const Site *call, SpliceList *splices)
{
    Arena *arena = fixer->arena;
    Str model = import_binding(fixer->imports, call_root(call)), name = fs_name(fixer, call);
    Str line = str_starts(model, S("import"))
                   ? str_format(arena, "import * as %.*s from \"node:fs\"", STR_ARG(name))
                   : str_format(arena, "const %.*s = require(\"node:fs\")", STR_ARG(name));
    line = str_contains(model, S("'")) ? str_replace(arena, line, S("\""), S("'")) : line;
    line = str_format(arena, "%s%s%.*s", line.ptr, str_contains(model, S(";")) ? ";" : "",
                      STR_ARG(newline_of(model)));
    VEC_PUSH(arena, splices, (Splice){{model.ptr, 0}, line});
}

static bool shares_a_helper(const Fixer *fixer, const Rewrite *a, const Rewrite *b)
{
    return str_eq(a->helper, b->helper) &&
           (fixer->source->language != LANGUAGE_RUST ||
            module_of(fixer, a->call).ptr == module_of(fixer, b->call).ptr);
}

static SpliceList splices_of(const Fixer *fixer, RewriteList rewrites)
{
    Arena *arena = fixer->arena;
    Language language = fixer->source->language;
    SpliceList splices = {0};
    const Site *first = rewrites.items[0].call;
    if (language == LANGUAGE_PYTHON && !python_imports_os(fixer, first))
        import_os(fixer, first, &splices);
    for (size_t i = 0; is_node(language) && splices.len == 0 && i < rewrites.len; i++) {
        const Site *call = rewrites.items[i].call;
        if (!call_requires_inline(call) && !binds_whole_fs(fixer, fs_name(fixer, call)))
            import_fs(fixer, call, &splices);
    }
    RewriteList placed = {0};
    for (size_t i = 0; i < rewrites.len; i++) {
        const Rewrite *rewrite = &rewrites.items[i];
        for (size_t j = 0; j < rewrite->splices.len; j++)
            VEC_PUSH(arena, &splices, rewrite->splices.items[j]);
        bool has_helper = false;
        for (size_t j = 0; !has_helper && j < placed.len; j++)
            has_helper = shares_a_helper(fixer, rewrite, &placed.items[j]);
        if (has_helper)
            continue;
        VEC_PUSH(arena, &placed, *rewrite);
        if (!rewrite_has_helper(fixer, rewrite))
            VEC_PUSH(arena, &splices, place_helper(fixer, rewrite));
    }
    return splices;
}

Str rewrite_source(const Fixer *fixer, RewriteList rewrites)
{
    Arena *arena = fixer->arena;
    Language language = fixer->source->language;
    Str text = splices_apply(arena, fixer->source->text, splices_of(fixer, rewrites));
    if (language == LANGUAGE_GO) {
        for (Str rest = S("os path/filepath io/ioutil"), package; str_next(&rest, ' ', &package);)
            text = imports_settle_package(arena, text, package, newline_of(text));
        return text;
    }
    Map roots = {0};
    for (size_t i = 0; i < rewrites.len; i++) {
        const Rewrite *rewrite = &rewrites.items[i];
        const Site *calls[] = {rewrite->call, rewrite->read};
        for (size_t j = 0; j < COUNT_OF(calls) && calls[j]; j++)
            if (!call_requires_inline(calls[j]) && map_add(arena, &roots, call_root(calls[j])))
                text = imports_drop_unused(arena, text, language, call_root(calls[j]));
    }
    return text;
}
