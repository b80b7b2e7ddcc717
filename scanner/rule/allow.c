#include "scanner/rule/allow.h"

#include "scanner/base/text.h"

enum { LONGEST_LINE = 4096 };

static bool starts_comment(Str text)
{
    return str_starts(text, S("#")) || str_starts(text, S("//")) || str_starts(text, S("/*")) ||
           str_starts(text, S("-- "));
}

/* From the first comment mark outside quotes to the end of the line. */
static Str comment_of(Str line)
{
    char quote = 0;
    for (size_t i = 0; i < line.len; i++) {
        char c = line.ptr[i];
        if (c == '\\')
            i++;
        else if (quote)
            quote = (char)(c == quote ? 0 : quote);
        else if ((c == '"' || c == '\'' || c == '`') &&
                 str_find_byte(str_skip(line, i + 1), c) != NOT_FOUND)
            quote = c;
        else if (starts_comment(str_skip(line, i)) && str_at(line, i - 1) != ':')
            return str_skip(line, i);
    }
    return S("");
}

bool line_is_comment(Str line)
{
    line = str_trim(line);
    return starts_comment(line) || str_starts(line, S("*"));
}

/* One comment may follow another on its line: # noqa # tama:allow a fake */
static bool opens_comment(Str before)
{
    before = str_trim(before);
    return str_find_byte(S("#/*"), str_at(before, before.len - 1)) != NOT_FOUND ||
           str_is(before, "--") || str_is(before, "//!");
}

Allowance allow_line(Str line)
{
    const Str marker = S(ALLOW_MARKER);
    line = str_slice(line, 0, LONGEST_LINE);
    Str comment = line_is_comment(line) ? line : comment_of(line);
    size_t at = str_find(comment, marker);
    if (at == NOT_FOUND || is_word(str_at(comment, at + marker.len)))
        return (Allowance){0};
    if (!opens_comment(str_slice(comment, 0, at)))
        return (Allowance){.complaint = S("tama:allow counts only at the start of a comment")};
    Str after = str_skip(comment, at + marker.len);
    str_strip_prefix(&after, S(":"));
    Str reason = str_trim(str_slice(after, 0, str_find(after, S("*/"))));
    if (reason.len == 0 || !is_space(after.ptr[0]))
        return (Allowance){.complaint = S("its tama:allow gives no reason, so it excuses nothing")};
    return (Allowance){.reason = reason};
}

/* Keeps the first reason, and until there is one, the first complaint. */
static void hear_line(Allowance *allowance, Str line)
{
    Allowance said = allowance->reason.len ? *allowance : allow_line(line);
    if (said.reason.len || allowance->complaint.len == 0)
        *allowance = said;
}

Allowance allow_statement(Str text, Str lines, Str statement)
{
    Allowance allowance = {0};
    size_t start = (size_t)(lines.ptr - text.ptr);
    Str rest = str_slice(lines, (size_t)(statement.ptr - lines.ptr), lines.len);
    for (Str line; str_next(&rest, '\n', &line);)
        hear_line(&allowance, comment_of(str_slice(line, 0, LONGEST_LINE)));
    for (int above = 0; start > 0 && above < ALLOW_LINES_ABOVE; above++) {
        Str before = str_slice(text, start > LONGEST_LINE ? start - LONGEST_LINE : 0, start - 1);
        Str line = str_skip(before, text_line_start(before, before.len));
        start -= line.len + 1;
        if (!line_is_comment(line))
            break;
        hear_line(&allowance, line);
    }
    return allowance;
}

void allow_list_markers(Arena *arena, const Source *source, Results *results)
{
    Str rest = str_contains(source->text, S(ALLOW_MARKER)) ? source->text : S("");
    unsigned number = 1;
    for (Str line; str_next(&rest, '\n', &line); number++) {
        Str reason = allow_line(line).reason;
        if (reason.len)
            VEC_PUSH(arena, &results->markers, (TraceStep){source->name, number, reason});
    }
}
