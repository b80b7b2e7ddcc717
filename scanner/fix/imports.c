#include "scanner/fix/imports.h"

#include "scanner/base/path.h"
#include "scanner/base/text.h"

size_t find_identifier(Str text, size_t from, Str name)
{
    for (size_t at; (at = str_find(str_skip(text, from), name)) != NOT_FOUND; from += at + 1)
        if (!is_word(str_at(text, from + at - 1)) && !is_word(str_at(text, from + at + name.len)))
            return from + at;
    return NOT_FOUND;
}

static size_t count_of(Str text, Str mark)
{
    size_t count = 0;
    for (size_t at; (at = str_find(text, mark)) != NOT_FOUND; text = str_skip(text, at + mark.len))
        count++;
    return count;
}

/* Where the next line starts, once every bracket is closed. */
static size_t statement_end(Str text, size_t at)
{
    for (int open = 0; at < text.len; at++) {
        char c = text.ptr[at];
        open += (c == '(' || c == '{') - (c == ')' || c == '}');
        if (c == '#' || str_starts(str_skip(text, at), S("//")))
            at = text_line_end(text, at) - 1;
        else if (c == '\\')
            at += str_at(text, at + 1) == '\r' ? 2 : 1;
        else if (c == '\n' && open <= 0)
            return at + 1;
    }
    return text.len;
}

static bool is_import(Str text, size_t at, Language language)
{
    Str line = str_slice(text, at, text_line_end(text, at));
    Str first = str_slice(line, 0, str_find_byte(line, ' '));
    if (language == LANGUAGE_RUBY)
        return str_in(first, "require require_relative");
    if (language == LANGUAGE_RUST)
        return str_starts(str_trim(line), S("use "));
    if (language == LANGUAGE_PYTHON || !str_in(first, "const let var"))
        return str_is(first, "import") || (language == LANGUAGE_PYTHON && str_is(first, "from"));
    Str rest = str_slice(text, at, statement_end(text, at));
    rest = str_trim(str_skip(rest, str_find_byte(rest, '=') + 1));
    return str_starts(rest, S("require("));
}

StrList imports_of(Arena *arena, Str text, Language language)
{
    StrList imports = {0};
    bool in_string = false;
    for (size_t at = 0, end; at < text.len; at = end) {
        if (!in_string && is_import(text, at, language)) {
            end = statement_end(text, at);
            VEC_PUSH(arena, &imports, str_slice(text, at, end));
            continue;
        }
        end = text_line_end(text, at) + 1;
        Str line = str_slice(text, at, end);
        size_t marks = language == LANGUAGE_PYTHON
                           ? count_of(line, S("\"\"\"")) + count_of(line, S("\'\'\'"))
                           : count_of(line, S("`"));
        in_string ^= marks % 2 == 1;
    }
    return imports;
}

/* The next use of the name that is neither part of a module's path in quotes nor a member. */
static size_t find_binding(Str text, size_t from, Str name)
{
    size_t at = from - 1;
    while ((at = find_identifier(text, at + 1, name)) != NOT_FOUND) {
        char before = str_at(text, at - 1);
        bool is_in_path = before && strchr("\"'/", before);
        if (!is_in_path && !(at >= 5 && str_starts(str_skip(text, at - 5), S("node:"))))
            break;
    }
    return at;
}

Str import_binding(StrList imports, Str name)
{
    for (size_t i = 0; name.len && i < imports.len; i++)
        if (find_binding(imports.items[i], 0, name) != NOT_FOUND)
            return imports.items[i];
    return (Str){0};
}

static Str without(Arena *arena, Str text, size_t start, size_t end)
{
    return str_concat(arena, str_slice(text, 0, start), str_skip(text, end));
}

/* [start, end) is an item of a list, which goes with its comma, and with its line if it has one. */
static Str without_item(Arena *arena, Str text, size_t start, size_t end)
{
    size_t line = text_line_start(text, start), line_end = text_line_end(text, end);
    Str after = str_trim(str_slice(text, end, line_end));
    if (str_trim(str_slice(text, line, start)).len == 0 && (after.len == 0 || str_is(after, ",")))
        return without(arena, text, line, line_end + 1);
    if (str_at(text, end) == ',')
        return without(arena, text, start, end + 1 + (str_at(text, end + 1) == ' '));
    size_t comma = start - 1 - (str_at(text, start - 1) == ' ');
    bool ends_item = after.len == 0 || strchr("})#;", after.ptr[0]);
    return str_at(text, comma) == ',' && ends_item ? without(arena, text, comma, end) : text;
}

/* Python's "import NAME" inside a block, if another statement of that block follows it. */
static Str inner_import(Arena *arena, Str text, Str name)
{
    size_t at = str_find(text, str_format(arena, "import %.*s", STR_ARG(name)));
    if (at == NOT_FOUND)
        return (Str){0};
    size_t start = text_line_start(text, at), end = text_line_end(text, at) + 1;
    Str margin = str_slice(text, start, at), next = str_skip(text, end);
    bool is_followed = str_strip_prefix(&next, margin) && is_word(str_at(next, 0));
    return is_followed && str_trim(margin).len == 0 ? str_slice(text, start, end) : (Str){0};
}

Str imports_drop_unused(Arena *arena, Str text, Language language, Str name)
{
    Str import = import_binding(imports_of(arena, text, language), name);
    if (!import.ptr && language == LANGUAGE_PYTHON)
        import = inner_import(arena, text, name);
    if (!import.ptr)
        return text;
    size_t first = (size_t)(import.ptr - text.ptr);
    size_t start = find_binding(text, first, name), end = start + name.len;
    for (size_t at = 0; (at = find_binding(text, at, name)) != NOT_FOUND; at++) {
        bool is_rust_path = language == LANGUAGE_RUST && str_at(text, at - 1) == ':';
        Str before = str_slice(text, text_line_start(text, at), at);
        bool is_comment = str_contains(before, language == LANGUAGE_PYTHON ? S("# ") : S("// "));
        if (at != start && !is_rust_path && !is_comment)
            return text;
    }
    /* In "from NAME import" and "use std::NAME::File", it is a module and not what is bound. */
    if (str_at(text, end) == ':' || str_at(text, end) == '.' ||
        str_starts(str_skip(text, end), S(" import")))
        return text;
    Str statement = str_trim(import);
    str_strip_suffix(&statement, S(";"));
    if (str_contains(statement, S(";")))
        return text;
    if (!str_contains(statement, S(",")))
        return without(arena, text, first, first + import.len);
    return without_item(arena, text, start, end);
}

/* Go's lists of imports are sorted, the standard library's first. */
static size_t place_in_list(Str import, Str quoted)
{
    size_t at = text_line_end(import, 0) + 1;
    for (Str rest = str_skip(import, at), line; str_next(&rest, '\n', &line); at += line.len + 1)
        if (str_at(str_trim(line), 0) != '"' || str_compare(str_trim(line), quoted) > 0)
            break;
    return at;
}

Str imports_settle_package(Arena *arena, Str text, Str package, Str newline)
{
    StrList imports = imports_of(arena, text, LANGUAGE_GO);
    Str quoted = str_format(arena, "\"%.*s\"", STR_ARG(package));
    Str name = path_base(package);
    size_t use = 0;
    while ((use = find_identifier(text, use, name)) != NOT_FOUND &&
           str_at(text, use + name.len) != '.')
        use++;
    for (size_t i = 0; i < imports.len; i++) {
        size_t at = str_find(imports.items[i], quoted);
        if (at == NOT_FOUND)
            continue;
        at += (size_t)(imports.items[i].ptr - text.ptr);
        size_t start = text_line_start(text, at), end = text_line_end(text, at) + 1;
        if (use != NOT_FOUND)
            return text;
        bool is_alone = count_of(str_slice(text, start, end), S("\"")) == 2;
        return is_alone ? without(arena, text, start, end)
                        : without(arena, text, at,
                                  at + quoted.len + (str_at(text, at + quoted.len) == ';'));
    }
    if (use == NOT_FOUND || imports.len == 0)
        return text;
    Str import = imports.items[0];
    bool is_list = str_ends(str_trim(str_slice(import, 0, text_line_end(import, 0))), S("("));
    size_t at =
        (size_t)(import.ptr - text.ptr) + (is_list ? place_in_list(import, quoted) : import.len);
    return str_format(arena, "%.*s%s%s%.*s%.*s", (int)at, text.ptr, is_list ? "\t" : "import ",
                      quoted.ptr, STR_ARG(newline), STR_ARG(str_skip(text, at)));
}
