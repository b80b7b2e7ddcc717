#include "scanner/base/glob.h"

#include <ctype.h>

#include "scanner/base/limits.h"

typedef struct {
    Str text; /* all of it */
    unsigned flags;
    size_t steps_left;
    unsigned depth;
} Matcher;

static bool match(Matcher *m, Str pattern, Str text);

static bool in_class(Str name, char c)
{
    static const struct {
        const char *name;
        int (*test)(int);
    } classes[] = {
        {"alnum", isalnum}, {"alpha", isalpha}, {"blank", isblank}, {"cntrl", iscntrl},
        {"digit", isdigit}, {"graph", isgraph}, {"lower", islower}, {"print", isprint},
        {"punct", ispunct}, {"space", isspace}, {"upper", isupper}, {"xdigit", isxdigit},
    };
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (str_is(name, classes[i].name))
            return classes[i].test((unsigned char)c) != 0;
    return false;
}

/* The length of the [set] that starts the pattern, or 0 if it is not closed. */
static size_t match_set(Str pattern, char c, bool *matched)
{
    bool negated = str_at(pattern, 1) == '!' || str_at(pattern, 1) == '^';
    size_t first = negated ? 2 : 1;
    bool found = false;
    for (size_t i = first; i < pattern.len; i++) {
        if (pattern.ptr[i] == ']' && i > first) {
            *matched = found != negated;
            return i + 1;
        }
        Str rest = str_slice(pattern, i, i + sizeof "[:xdigit:]");
        size_t class_end = str_starts(rest, S("[:")) ? str_find(rest, S(":]")) : NOT_FOUND;
        if (class_end != NOT_FOUND) {
            found |= in_class(str_slice(rest, 2, class_end), c);
            i += class_end + 1;
            continue;
        }
        i += pattern.ptr[i] == '\\';
        unsigned char low = (unsigned char)str_at(pattern, i);
        unsigned char high = low;
        if (str_at(pattern, i + 1) == '-' && str_at(pattern, i + 2) != ']') {
            i += 2;
            high = (unsigned char)str_at(pattern, i);
        }
        found |= (unsigned char)c >= low && (unsigned char)c <= high;
    }
    return 0;
}

/* The offset of the first `|` or `)` that no inner group encloses, or NOT_FOUND. */
static size_t branch_end(Str branches)
{
    size_t depth = 0;
    for (size_t i = 0; i < branches.len; i++) {
        char c = branches.ptr[i];
        if ((c == '|' || c == ')') && depth == 0)
            return i;
        i += c == '\\';
        depth += c == '(';
        depth -= c == ')';
    }
    return NOT_FOUND;
}

/* The length of the X(a|b) group that starts the pattern, or 0. */
static size_t group_length(Str pattern, unsigned flags)
{
    if (!(flags & GLOB_EXTENDED) || str_at(pattern, 1) != '(' ||
        str_find_byte(S("?*+@!"), pattern.ptr[0]) == NOT_FOUND)
        return 0;
    for (size_t at = 2, end; (end = branch_end(str_skip(pattern, at))) != NOT_FOUND;) {
        at += end + 1;
        if (pattern.ptr[at - 1] == ')')
            return at;
    }
    return 0;
}

static bool is_hidden(const Matcher *m, Str text)
{
    return (m->flags & GLOB_HIDE_DOTS) && str_at(text, 0) == '.' &&
           (text.ptr == m->text.ptr ||
            str_at(m->text, (size_t)(text.ptr - m->text.ptr) - 1) == '/');
}

static bool wildcard_takes(const Matcher *m, Str text)
{
    return text.len && !is_hidden(m, text) && !((m->flags & GLOB_PATH) && text.ptr[0] == '/');
}

static bool match_any_branch(Matcher *m, Str group, Str text)
{
    for (Str branches = str_skip(group, 2); branches.len;) {
        size_t end = branch_end(branches);
        if (match(m, str_slice(branches, 0, end), text))
            return true;
        branches = str_skip(branches, end + 1);
    }
    return false;
}

/* `repeated` is set once a +(...) has had its one required match. */
static bool match_group(Matcher *m, Str pattern, size_t length, Str text, bool repeated)
{
    char kind = pattern.ptr[0];
    Str rest = str_skip(pattern, length);
    if ((kind == '?' || kind == '*' || repeated) && match(m, rest, text))
        return true;
    if ((kind == '!' && is_hidden(m, text)) || m->depth >= LIMIT_NESTING)
        return false;
    bool matched = false;
    m->depth++;
    for (size_t taken = 0; taken <= text.len && m->steps_left && !matched; taken++) {
        Str after = str_skip(text, taken);
        if (match_any_branch(m, str_slice(pattern, 0, length), str_slice(text, 0, taken)) !=
            (kind == '!')) {
            bool repeats = taken && (kind == '*' || kind == '+');
            matched =
                repeats ? match_group(m, pattern, length, after, true) : match(m, rest, after);
        }
        if ((m->flags & GLOB_PATH) && str_at(after, 0) == '/')
            break;
    }
    m->depth--;
    return matched;
}

static bool match_star(Matcher *m, Str pattern, Str text)
{
    bool crosses = (m->flags & GLOB_PATH) && str_starts(pattern, S("**"));
    Str rest = str_skip(pattern, crosses ? 2 : 1);
    if (crosses && str_at(rest, 0) == '/' && match(m, str_skip(rest, 1), text))
        return true;
    if (is_hidden(m, text))
        return false;
    for (; m->steps_left; text = str_skip(text, 1)) {
        if (match(m, rest, text))
            return true;
        if (!wildcard_takes(m, text) && !(crosses && str_at(text, 0) == '/'))
            return false;
    }
    return false;
}

/* The length of the pattern's first item if it matches the text's first byte, or 0. */
static size_t match_byte(const Matcher *m, Str pattern, Str text)
{
    bool in_set = false;
    size_t set_length = pattern.ptr[0] == '[' ? match_set(pattern, text.ptr[0], &in_set) : 0;
    if (set_length)
        return in_set && wildcard_takes(m, text) ? set_length : 0;
    if (pattern.ptr[0] == '?')
        return wildcard_takes(m, text);
    size_t length = pattern.ptr[0] == '\\' && pattern.len > 1 ? 2 : 1;
    char wanted = pattern.ptr[length - 1];
    if (m->flags & GLOB_NOCASE)
        return to_lower(wanted) == to_lower(text.ptr[0]) ? length : 0;
    return wanted == text.ptr[0] ? length : 0;
}

static bool match(Matcher *m, Str pattern, Str text)
{
    for (; m->steps_left && m->depth < LIMIT_NESTING; text = str_skip(text, 1)) {
        m->steps_left--;
        if (pattern.len == 0)
            return text.len == 0;
        size_t group = group_length(pattern, m->flags);
        if (group)
            return match_group(m, pattern, group, text, false);
        if (pattern.ptr[0] == '*') {
            m->depth++;
            bool matched = match_star(m, pattern, text);
            m->depth--;
            return matched;
        }
        size_t length = text.len ? match_byte(m, pattern, text) : 0;
        if (length == 0)
            return false;
        pattern = str_skip(pattern, length);
    }
    return false;
}

bool glob_match(Str pattern, Str text, unsigned flags)
{
    text = str_skip(text, 0);
    Matcher m = {
        .text = text,
        .flags = flags,
        .steps_left = 4096 + 64 * (pattern.len + text.len),
    };
    return match(&m, pattern, text);
}

bool glob_has_wildcard(Str pattern, unsigned flags)
{
    size_t last_bracket = str_find_last_byte(pattern, ']');
    size_t last_paren = flags & GLOB_EXTENDED ? str_find_last_byte(pattern, ')') : NOT_FOUND;
    for (size_t i = 0; i < pattern.len; i++) {
        char c = pattern.ptr[i];
        if (is_lower(c))
            continue;
        bool set = c == '[' && last_bracket != NOT_FOUND && last_bracket > i + 1;
        bool group = (c == '+' || c == '@' || c == '!') && str_at(pattern, i + 1) == '(' &&
                     last_paren != NOT_FOUND && last_paren > i;
        if (c == '*' || c == '?' || set || group)
            return true;
        i += c == '\\';
    }
    return false;
}
