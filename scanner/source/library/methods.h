/* The languages' own methods. Each gives the call's value, or NULL if the receiver or the arguments
 * show that some other method of that name is meant. methods.c lists their spellings. */
#ifndef TAMA_SOURCE_LIBRARY_METHODS_H
#define TAMA_SOURCE_LIBRARY_METHODS_H

#include "scanner/source/eval/interp.h"

typedef const Value *Method(Interp *in, const Invocation *call);

/* texts.c */
Method text_replace, text_append, text_starts, text_ends, text_matches, text_is_folder, text_join,
    text_split, text_format, text_print;

/* lists.c */
Method list_map, list_filter, list_find, list_first, list_last, list_quantify, list_contains,
    list_position, list_push, list_chain, list_remove, list_zip, list_fold, list_slice,
    list_collect;

/* records.c */
Method record_entries, record_get, record_dig, record_set, record_update, record_merge;

/* strip.c */
Method strip_by_call;

/* methods.c */
Method optional_or;

static inline bool is_collection(const Value *value)
{
    return value->kind == VALUE_LIST || is_plain_record(value) || enumeration_of(value);
}

#endif
