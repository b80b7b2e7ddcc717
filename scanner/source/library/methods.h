/* The languages' own methods. The receiver is `op->call->self`, also where the code spells it as an
 * argument. Each gives NULL if its operands show that some other method of that name is meant. */
#ifndef TAMA_SOURCE_LIBRARY_METHODS_H
#define TAMA_SOURCE_LIBRARY_METHODS_H

#include "scanner/source/library/library.h"

/* texts.c */
Doing text_replace, text_append, text_starts, text_ends, text_matches, text_matches_glob,
    text_is_folder, text_join, text_split, text_format, text_print;

/* lists.c */
Doing optional_or, optional_then, list_map, list_filter, list_find, list_first, list_last,
    list_item, list_quantify, list_contains, list_position, list_push, list_chain, list_remove,
    list_zip, list_fold, list_slice, list_collect;

/* records.c */
Doing record_entries, record_get, record_dig, record_pick, record_set, record_take, record_update,
    record_merge;

static inline bool is_collection(const Value *value)
{
    return value->kind == VALUE_LIST || is_plain_record(value) || enumeration_of(value);
}

#endif
