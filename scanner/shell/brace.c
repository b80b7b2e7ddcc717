/* Brace expansion. A word is cut into atoms, so that each unquoted { , and } is a part of its own;
 * the first group is then replaced by each of its choices in turn, until none is left. */
#include "scanner/base/limits.h"
#include "scanner/shell/expand.h"

typedef VEC(Part) Atoms;

typedef struct {
    Shell *shell;
    const Word *word;
    Word *first, **tail;
} Braces;

static bool is_bare(const Part *part)
{
    return part->kind == PART_TEXT && !part->quoted;
}

static char symbol_at(Atoms atoms, size_t index)
{
    const Part *atom = &atoms.items[index];
    return (char)(is_bare(atom) && atom->text.len == 1 ? atom->text.ptr[0] : 0);
}

static bool is_symbol(char c)
{
    return c == '{' || c == ',' || c == '}';
}

static Atoms atoms_of(Arena *arena, const Word *word)
{
    Atoms atoms = {0};
    for (const Part *part = word->parts; part; part = part->next) {
        if (!is_bare(part))
            VEC_PUSH(arena, &atoms, *part);
        for (Str rest = is_bare(part) ? part->text : S(""); rest.len;) {
            size_t len = 1;
            while (!is_symbol(rest.ptr[0]) && len < rest.len && !is_symbol(rest.ptr[len]))
                len++;
            VEC_PUSH(arena, &atoms, (Part){.text = str_slice(rest, 0, len)});
            rest = str_skip(rest, len);
        }
    }
    return atoms;
}

static void add_word(Braces *b, Atoms atoms)
{
    Arena *arena = b->shell->arena;
    Word *word = *b->tail = NEW(arena, Word);
    b->tail = &word->next;
    word->written = b->word->written;
    Part *last = NULL;
    for (size_t i = 0; i < atoms.len; i++) {
        if (last && is_bare(last) && is_bare(&atoms.items[i]) &&
            shell_spend_bytes(b->shell, last->text.len)) {
            last->text = str_concat(arena, last->text, atoms.items[i].text);
            continue;
        }
        Part *part = NEW(arena, Part);
        *part = atoms.items[i];
        part->next = NULL;
        *(last ? &last->next : &word->parts) = part;
        last = part;
    }
}

static void expand(Braces *b, Atoms atoms, size_t from);

/* Goes on with `choice` in place of the group from `open` to `close`. */
static void choose(Braces *b, Atoms atoms, size_t open, size_t close, Atoms choice)
{
    size_t after = atoms.len - close - 1;
    Atoms chosen = {.len = open + choice.len + after};
    if (!machine_spend(b->shell->machine, 2 * chosen.len) || !shell_descend(b->shell))
        return;
    chosen.items = NEW_ARRAY(b->shell->arena, Part, chosen.len + 1);
    memcpy(chosen.items, atoms.items, open * sizeof(Part));
    memcpy(chosen.items + open, choice.items, choice.len * sizeof(Part));
    memcpy(chosen.items + open + choice.len, atoms.items + close + 1, after * sizeof(Part));
    expand(b, chosen, open);
    b->shell->depth--;
}

/* {1..9} or {a..f}; a step after them is ignored. */
static bool choose_in_range(Braces *b, Atoms atoms, size_t open)
{
    Str range = is_bare(&atoms.items[open + 1]) ? atoms.items[open + 1].text : S("");
    Str low = str_slice(range, 0, str_find(range, S("..")));
    Str high = str_skip(range, low.len + 2);
    high = str_slice(high, 0, str_find(high, S("..")));
    size_t from = (unsigned char)str_at(low, 0);
    size_t to = (unsigned char)str_at(high, 0);
    bool letters = low.len == 1 && high.len == 1 && !is_digit(low.ptr[0]);
    if (!letters && !(str_to_size(low, &from) && str_to_size(high, &to)))
        return false;
    int width = str_at(low, 0) == '0' ? (int)low.len : 0;
    for (size_t count = 0; count < LIMIT_SHELL_RANGE;
         count++, from = from < to ? from + 1 : from - 1) {
        Part item = {.text = letters ? str_format(b->shell->arena, "%c", (char)from)
                                     : str_format(b->shell->arena, "%0*zu", width, from)};
        choose(b, atoms, open, open + 2, (Atoms){.items = &item, .len = 1});
        if (from == to)
            break;
    }
    return true;
}

/* The index of the , or } that ends the choice which starts at `at`; atoms.len if none does. */
static size_t choice_end(Braces *b, Atoms atoms, size_t at)
{
    for (size_t depth = 0; at < atoms.len && machine_spend(b->shell->machine, 1); at++) {
        char symbol = symbol_at(atoms, at);
        if (depth == 0 && (symbol == ',' || symbol == '}'))
            return at;
        depth += symbol == '{';
        depth -= symbol == '}';
    }
    return atoms.len;
}

static void expand(Braces *b, Atoms atoms, size_t from)
{
    for (size_t open = from; open < atoms.len; open++) {
        size_t close = open;
        size_t choices = 0;
        if (symbol_at(atoms, open) != '{')
            continue;
        for (; close < atoms.len && symbol_at(atoms, close) != '}'; choices++)
            close = choice_end(b, atoms, close + 1);
        if (close == atoms.len)
            continue;
        if (choices == 1 && close == open + 2 && choose_in_range(b, atoms, open))
            return;
        for (size_t start = open + 1, end; choices > 1 && start <= close; start = end + 1) {
            end = choice_end(b, atoms, start);
            choose(b, atoms, open, close,
                   (Atoms){.items = atoms.items + start, .len = end - start});
        }
        if (choices > 1)
            return;
    }
    add_word(b, atoms);
}

const Word *expand_braces(Shell *shell, const Word *word)
{
    const Part *part = word->parts;
    while (part && !(is_bare(part) && str_find_byte(part->text, '{') != NOT_FOUND))
        part = part->next;
    if (!part || str_find_byte(word->written, '}') == NOT_FOUND)
        return NULL;
    Braces b = {.shell = shell, .word = word, .tail = &b.first};
    expand(&b, atoms_of(shell->arena, word), 0);
    return b.first;
}
