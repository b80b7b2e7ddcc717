#include "scanner/input/patterns.h"

#include "scanner/base/glob.h"
#include "scanner/base/path.h"

static bool is_literal(char c)
{
    return !strchr("*?[]\\/", c);
}

void patterns_add(Arena *arena, Patterns *patterns, Str glob)
{
    Pattern pattern = {.negated = str_strip_prefix(&glob, S("!"))};
    pattern.folders_only = str_strip_suffix(&glob, S("/"));
    pattern.anchored = str_contains(glob, S("/"));
    str_strip_prefix(&glob, S("/"));

    size_t head = 0;
    while (head < glob.len && is_literal(glob.ptr[head]))
        head++;
    size_t tail = glob.len;
    while (tail > 0 && is_literal(glob.ptr[tail - 1]))
        tail--;
    pattern.glob = glob;
    pattern.head = str_slice(glob, 0, head);
    pattern.tail = str_skip(glob, tail);
    VEC_PUSH(arena, patterns, pattern);
}

void patterns_add_file(Arena *arena, Patterns *patterns, Str lines)
{
    lines = str_without_bom(lines);
    for (Str line; str_next(&lines, '\n', &line);) {
        str_strip_suffix(&line, S("\r"));
        while (str_ends(line, S(" ")) && !str_ends(line, S("\\ ")))
            line.len--;
        if (line.len && line.ptr[0] != '#')
            patterns_add(arena, patterns, line);
    }
}

static bool matches(const Pattern *pattern, Str text)
{
    return (!pattern->head.len || pattern->head.ptr[0] == str_at(text, 0)) &&
           (!pattern->tail.len ||
            pattern->tail.ptr[pattern->tail.len - 1] == str_at(text, text.len - 1)) &&
           str_starts(text, pattern->head) && str_ends(text, pattern->tail) &&
           glob_match(pattern->glob, text, GLOB_PATH);
}

static const Pattern *last_match(const Patterns *patterns, Str path, bool is_folder)
{
    Str name = patterns->len ? path_base(path) : path;
    for (size_t i = patterns->len; i-- > 0;) {
        const Pattern *pattern = &patterns->items[i];
        if ((is_folder || !pattern->folders_only) &&
            matches(pattern, pattern->anchored ? path : name))
            return pattern;
    }
    return NULL;
}

PatternsVerdict patterns_verdict(const Patterns *patterns, Str path, bool is_folder)
{
    const Pattern *pattern = last_match(patterns, path, is_folder);
    return !pattern ? PATTERNS_SILENT : pattern->negated ? PATTERNS_KEEP : PATTERNS_DROP;
}

const Pattern *patterns_dropper(const Patterns *patterns, Str path, bool is_folder)
{
    for (size_t end = 1; patterns->len && end <= path.len; end++) {
        if (end < path.len && path.ptr[end] != '/')
            continue;
        const Pattern *pattern =
            last_match(patterns, str_slice(path, 0, end), is_folder || end < path.len);
        if (pattern && !pattern->negated)
            return pattern;
    }
    return NULL;
}
