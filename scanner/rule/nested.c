/* A nested text has been unquoted, folded and filled in, so no table of offsets leads back from
 * it. Its words have mostly survived, though. We look for the statement's words, in order, in
 * whatever ran the text and in whatever the text was built from, and take the best fit:
 *
 *     - run: >-                    rsync -a {home}/.claude/ {?}/claude/
 *         rsync -a          <----  rsync, a, claude, claude
 *         $HOME/.claude/
 *         ${{ runner.temp }}/claude/
 */
#include "scanner/rule/nested.h"

#include "scanner/base/text.h"

enum { MOST_WORDS = 24, MOST_ORIGINS = 512, REACH = 8 << 10, GAP = 120 };

typedef struct {
    Str words[MOST_WORDS];
    size_t word_count;
    Place statement;

    Place best;
    size_t best_words, best_cost;
    size_t origins_left;
    Place searched[MOST_ORIGINS]; /* a loop or a helper puts one place in a trace many times */
    size_t searched_count;
} Search;

static void split_words(Search *search, Str text)
{
    for (size_t at = 0; at < text.len && search->word_count < MOST_WORDS;) {
        Hole hole;
        size_t end = at;
        while (is_word(str_at(text, end)))
            end++;
        if (end > at)
            search->words[search->word_count++] = str_slice(text, at, end);
        else if (text.ptr[at] == HOLE_OPEN && hole_find(text, at, &hole) && hole.start == at)
            end = hole.end;
        at = end > at ? end : at + 1;
    }
}

static size_t find_word(Str text, size_t from, size_t to, Str word)
{
    for (size_t at; (at = str_find(str_slice(text, from, to), word)) != NOT_FOUND; from += at + 1) {
        size_t start = from + at;
        bool after_escape = start >= 2 && text.ptr[start - 2] == '\\';
        if ((start == 0 || !is_word(text.ptr[start - 1]) || after_escape) &&
            !is_word(str_at(text, start + word.len)))
            return start;
    }
    return NOT_FOUND;
}

/* Past the last word come closing marks, and whatever was a hole. In a real file, the rest of the
 * line goes with a statement that ended its own. */
static size_t statement_end(const Search *search, Place within, size_t end)
{
    Str text = str_slice(within.source->text, 0, end + GAP < within.end ? end + GAP : within.end);
    Str after = str_skip(search->statement.source->text, search->statement.end);
    if (!within.source->host.source && (after.len == 0 || after.ptr[0] == '\n'))
        return text_line_end(text, end);
    while (end < text.len && !is_space(text.ptr[end]) && text.ptr[end] != ';')
        end++;
    return end;
}

/* More words win; then the tighter fit; then the one nearer to where the offset suggests. */
static void try_start(Search *search, Place within, size_t start, size_t expected)
{
    size_t end = start + search->words[0].len;
    size_t words = 1;
    for (size_t i = 1; i < search->word_count; i++) {
        size_t to = end + GAP < within.end ? end + GAP : within.end;
        size_t at = find_word(within.source->text, end, to, search->words[i]);
        words += at != NOT_FOUND;
        end = at == NOT_FOUND ? end : at + search->words[i].len;
    }
    size_t cost =
        (end - start) * 2 * REACH + (start > expected ? start - expected : expected - start);
    if (words > search->best_words || (words == search->best_words && cost < search->best_cost)) {
        end = statement_end(search, within, end);
        search->best = (Place){within.source, (uint32_t)start, (uint32_t)end};
        search->best_words = words;
        search->best_cost = cost;
    }
}

static void search_within(Search *search, Place within)
{
    Str nested = search->statement.source->text;
    Str text = within.source->text;
    /* A here-document's body follows the statement that asks for it. */
    if (place_text(within).len < nested.len / 2 + GAP && str_contains(place_text(within), S("<<")))
        within.end = (uint32_t)str_slice(text, 0, within.end + nested.len + REACH / 8).len;
    size_t expected =
        within.start + (size_t)search->statement.start * (within.end - within.start) / nested.len;
    size_t at = expected > within.start + REACH ? expected - REACH : within.start;
    size_t to = expected + REACH < within.end ? expected + REACH : within.end;
    for (; (at = find_word(text, at, to, search->words[0])) != NOT_FOUND; at++)
        try_start(search, within, at, expected);
}

static bool is_new_place(Search *search, Place place)
{
    for (size_t i = 0; i < search->searched_count; i++)
        if (search->searched[i].start == place.start && search->searched[i].source == place.source)
            return false;
    search->searched[search->searched_count++] = place;
    return true;
}

static void search_origins(Search *search, const Step *step)
{
    for (; step && search->origins_left; step = step->earlier) {
        search->origins_left--;
        if (step->place.source && is_new_place(search, step->place))
            search_within(search, step->place);
        search_origins(search, step->also);
    }
}

/* Where `statement` is spelled in `host`, or else in what its text was built from. */
static Place locate(Place statement, Place host, const Step *origin)
{
    Search search = {.statement = statement, .origins_left = MOST_ORIGINS};
    split_words(&search, place_text(statement));
    if (search.word_count == 0)
        return host;
    search_within(&search, host);
    if (search.best_words < search.word_count)
        search_origins(&search, origin);
    bool convincing = search.best_words > 1 || search.best_words == search.word_count;
    return convincing ? search.best : host;
}

/* A one-line command in a program's string is best shown with the call that runs it. */
static bool is_shown_by_host(const Source *nested)
{
    Str text = str_trim(nested->text);
    str_strip_suffix(&text, S(";"));
    return str_find_byte(str_trim(text), '\n') == NOT_FOUND &&
           !language_carries_shell(nested->host.source->language) &&
           !str_contains(place_text(nested->host), S("<<"));
}

static Place excerpt_at(const Source *nested, uint32_t offset)
{
    size_t low = 0;
    for (size_t high = nested->excerpts.len; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(nested->excerpts.items[middle].start <= offset ? &low : &high) = middle;
    }
    return nested->excerpts.items[low].place;
}

/* As little of the host as is known to hold a place in a nested text. */
static Place host_of(Place place)
{
    const Source *nested = place.source;
    if (!nested->excerpts.len)
        return nested->host;
    Place host = excerpt_at(nested, place.start);
    host.end = excerpt_at(nested, place.end - (place.end > place.start)).end;
    return host.source && host.end > host.start ? host : nested->host;
}

Place nested_place_in_file(Place place)
{
    /* The innermost statement that has not been found yet: its words are the ones to seek. */
    Place statement = place;
    while (place.source && place.source->host.source) {
        const Source *nested = place.source;
        if (is_shown_by_host(nested))
            place = nested->host;
        else
            statement = place = locate(statement, host_of(place), nested->origin);
    }
    return place;
}
