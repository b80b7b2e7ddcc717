/* The languages' own methods on texts, lists, records and optional values. They differ in little
 * but spelling, so one row serves all six. Python's and Go's free functions, such as sorted(list)
 * and strings.HasSuffix(text, end), are the same methods with the receiver first. */
#include "scanner/source/library/methods.h"

#include <pthread.h>

static const Value *same(Interp *in, const Invocation *call)
{
    return enumeration_of(call->self) ? value_list(in->arena, items_of(in, call->self))
                                      : call->self;
}

const Value *optional_or(Interp *in, const Invocation *call)
{
    const Value *other = argument_at(call, 0);
    if (other && (object_of(other, OBJECT_FUNCTION) || str_ends(call->name, S("else"))))
        other = call_back(in, call->scope, other, NULL, NULL);
    return value_either(in->arena, call->self, other);
}

static const Value *unrelated(Interp *in, const Invocation *call)
{
    return unknown_called(in, call->name);
}

static const Value *nothing(Interp *in, const Invocation *call)
{
    (void)in;
    (void)call;
    return nil_value();
}

typedef struct {
    Method *method;
    const char *names;
    const char *functions; /* the names that are called with the receiver first */
} Row;

static const Row rows[] = {
    {same, /* optionals, results and promises */
     "unwrap expect ok ok_or ok_or_else context with_context map_err unwrap_or_default as_ref "
     "as_deref catch finally",
     ""},
    {same, /* collections */
     "iter into_iter iter_mut copied cloned clone flatten as_slice to_vec to_owned into copy "
     "freeze "
     "to_a to_h to_set compact uniq sort sort_by sorted reverse reversed rev allCases lazy",
     "sorted reversed list set frozenset tuple Set Array from make"},
    {same, /* texts */
     "trim trimEnd trim_end strip rstrip chomp trimmingCharacters encode decode toLowerCase lower "
     "lowercased to_lowercase downcase",
     "TrimSpace Trim TrimRight TrimPrefix ToLower dedent"},
    {optional_or, "unwrap_or unwrap_or_else or or_else", "Or"},
    {unrelated, "exists is_file stat len", ""},
    {nothing, "", "Err"},

    {text_replace, "replace replaceAll sub gsub replacingOccurrences", "Replace ReplaceAll"},
    {text_append, "push_str WriteString", ""},
    {text_starts, "startsWith startswith starts_with start_with? hasPrefix", "HasPrefix"},
    {text_ends, "endsWith endswith ends_with end_with? hasSuffix", "HasSuffix"},
    {text_matches, "test exec search match match? fullmatch MatchString is_match",
     "fnmatch fnmatchcase"},
    {text_is_folder, "isDirectory is_dir IsDir directory?", "isdir directory?"},
    {text_join, "join joined", "Join"},
    {text_split, "split", "Split SplitN"},
    {text_format, "format", "format Sprintf sprintf"},
    {text_print, "", "print log puts"},

    {list_map,
     "map flatMap flat_map compactMap filter_map and_then then map_or map_or_else is_some_and "
     "is_ok_and forEach for_each try_for_each each each_pair each_line each_with_index "
     "each_with_object with_index",
     ""},
    {list_filter, "filter filter_entry select reject grep grep_v", ""},
    {list_find, "find next next_entry nextObject detect find_map shift at", "next"},
    {list_first, "first", ""},
    {list_last, "last pop", ""},
    {list_quantify, "some any any? all all? every allSatisfy", "any all"},
    {list_contains, "includes has contains include? key? contains_key", "Contains"},
    {list_position, "indexOf", ""},
    {list_push, "push append add unshift insert extend extend_from_slice", "append"},
    {list_chain, "concat chain union", "chain"},
    {list_remove, "remove discard delete removeValue difference subtracting", "delete"},
    {list_zip, "zip", "zip"},
    {list_fold, "reduce inject fold", ""},
    {list_slice, "slice", ""},
    {list_collect, "collect", ""},

    {record_entries, "entries items keys values enumerate enumerated",
     "entries keys values enumerate"},
    {record_get, "get fetch", ""},
    {record_dig, "dig", ""},
    {record_set, "set setdefault", ""},
    {record_update, "update merge!", "assign"},
    {record_merge, "merge", ""},
};

static Map methods, functions;

static void index_names(Arena *arena, Map *index, const char *words, const Row *row)
{
    Str names = str_from(words);
    for (Str name; str_next(&names, ' ', &name);)
        map_put(arena, index, name, row);
}

static void index_rows(void)
{
    static Arena arena;
    for (const Row *row = rows; row < rows + COUNT_OF(rows); row++) {
        index_names(&arena, &methods, row->names, row);
        index_names(&arena, &functions, row->functions, row);
    }
}

static const Value *call_receiver_first(Interp *in, const Row *row, const Invocation *call)
{
    if (call->arguments.len == 0)
        return row->method == same ? value_list(in->arena, (ValueList){0}) : NULL;
    Invocation shifted = *call;
    shifted.arguments = arguments_after(call->arguments, 1);
    shifted.changes_receiver = NULL;
    const Value *result = NULL;
    VALUE_EACH (receiver, call->arguments.items[0].value) {
        shifted.self = receiver;
        result = value_either(in->arena, result, row->method(in, &shifted));
    }
    return result;
}

/* Python's map(function, list) and filter(function, list). */
static const Value *call_receiver_last(Interp *in, const Row *row, const Invocation *call)
{
    Argument swapped[] = {call->arguments.items[1], call->arguments.items[0]};
    Invocation turned = *call;
    turned.arguments = (ArgumentList){.items = swapped, .len = COUNT_OF(swapped)};
    return call_receiver_first(in, row, &turned);
}

const Value *call_language_method(Interp *in, const Invocation *call)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, index_rows);
    const Object *owner = object_of(call->self, OBJECT_SYMBOL);
    bool may_be_module = owner && owner->symbol->is_free;
    const Row *row = !call->self || may_be_module ? map_get(&functions, call->name) : NULL;
    if (row)
        return call_receiver_first(in, row, call);
    row = map_get(&methods, call->name);
    if (!row || (may_be_module && row->method == same))
        return NULL;
    if (call->self)
        return row->method(in, call);
    bool takes_function_first = row->method == list_map || row->method == list_filter;
    return takes_function_first && call->arguments.len == 2 && scope_speaks(call->scope, PY)
               ? call_receiver_last(in, row, call)
               : NULL;
}
