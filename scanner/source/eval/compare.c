/* Tests on texts. Only those about a store's name are decided, which is what a filter needs:
 *
 *     for name in os.listdir(home):
 *         if name == "auth.json":
 *             continue
 *
 * Any other stays open, so that a wrong belief about some flag cannot hide a copy. */
#include "scanner/source/eval/compare.h"

#include "scanner/base/glob.h"
#include "scanner/base/regex.h"

enum { REGEX_STEPS = 200 };

/* One of two possibilities. */
static Truth truth_either(Truth a, Truth b)
{
    return a == b ? a : TRUTH_MAYBE;
}

static Truth truth_from(bool truth)
{
    return truth ? TRUTH_YES : TRUTH_NO;
}

/* What follows the last hole. */
static Str known_end(Str text)
{
    size_t close = str_find_last_byte(text, HOLE_CLOSE);
    return str_skip(text, close == NOT_FOUND ? 0 : close + 1);
}

static Truth test_equal(Str a, Str b)
{
    if (!hole_in(a) && !hole_in(b))
        return truth_from(str_eq(a, b));
    Str end_a = known_end(a);
    Str end_b = known_end(b);
    return str_ends(end_a, end_b) || str_ends(end_b, end_a) ? TRUTH_MAYBE : TRUTH_NO;
}

static Truth test_regex(Interp *in, Str text, Str pattern)
{
    Error ignored;
    Regex *regex = machine_spend(in->machine, REGEX_STEPS)
                       ? regex_compile(in->arena, pattern, &ignored)
                       : NULL;
    RegexResult result = regex ? regex_search(regex, text, 0, NULL) : REGEX_GAVE_UP;
    return result == REGEX_GAVE_UP ? TRUTH_MAYBE : truth_from(result == REGEX_MATCH);
}

static Truth test_one(Interp *in, TextTest test, const Value *text, const Value *against)
{
    if (text->kind != VALUE_TEXT || against->kind != VALUE_TEXT ||
        (!text->trace && !against->trace) || world_holds_bytes(text->text))
        return TRUTH_MAYBE;
    Str s = text->text;
    if (test == TEST_EQUALS)
        return str_eq(s, against->text) && known_end(s).len ? TRUTH_YES
                                                            : test_equal(s, against->text);
    if (hole_in(against->text) || known_end(s).len == 0)
        return TRUTH_MAYBE;
    /* A path's unknown part is the folder above the store, which no filter is about. */
    switch (test) {
    case TEST_STARTS:
        return str_starts(s, against->text) ? TRUTH_YES : hole_in(s) ? TRUTH_MAYBE : TRUTH_NO;
    case TEST_ENDS:
        return truth_from(str_ends(s, against->text));
    case TEST_CONTAINS:
        if (str_contains(s, against->text))
            return TRUTH_YES;
        return hole_in(s) && !text->trace ? TRUTH_MAYBE : TRUTH_NO;
    case TEST_GLOB:
        return truth_from(glob_match(against->text, s, 0));
    default:
        return test_regex(in, s, against->text);
    }
}

/* A list of things to test against means any of them, as in endswith((".md", ".txt")). */
static Truth test_against(Interp *in, TextTest test, const Value *text, const Value *against)
{
    const Object *regex = object_of(against, OBJECT_REGEX);
    if (regex)
        return test_one(in, TEST_REGEX, text, regex->value);
    if (against->kind != VALUE_LIST)
        return test_one(in, test, text, against);
    Truth any = text->trace ? TRUTH_NO : TRUTH_MAYBE;
    for (size_t i = 0; i < against->list->len && machine_spend(in->machine, 1); i++)
        any = truth_or(any, test_one(in, test, text, against->list->items[i]));
    return any;
}

Truth test_text(Interp *in, TextTest test, const Value *text, const Value *against)
{
    Truth all = TRUTH_MAYBE;
    bool first = true;
    VALUE_EACH (left, text) {
        VALUE_EACH (right, against) {
            Truth one = test_against(in, test, left, right);
            if (one == TRUTH_MAYBE)
                return one;
            all = first ? one : truth_either(all, one);
            first = false;
        }
    }
    return all;
}

Truth test_membership(Interp *in, const Value *collection, const Value *item)
{
    if (!collection || !item)
        return TRUTH_MAYBE;
    if (collection->kind == VALUE_TEXT)
        return test_text(in, TEST_CONTAINS, collection, item);
    Str key;
    if (collection->kind == VALUE_RECORD && item->trace && value_is_known(item, &key) &&
        collection->record->fields.entries.len)
        return truth_from(map_get(&collection->record->fields, key));
    /* An empty collection is usually one that is filled elsewhere. */
    bool is_filled = collection->kind == VALUE_LIST && collection->list->len;
    return is_filled ? test_text(in, TEST_EQUALS, item, collection) : TRUTH_MAYBE;
}
