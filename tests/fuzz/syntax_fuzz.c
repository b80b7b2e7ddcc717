/* The source lexers and parsers alone, which is many times faster than evaluating too. */
#include "scanner/source/syntax/tree.h"
#include "tests/fuzz/support.h"

enum { MOST_NODES_PER_BYTE = 32 };

/* A list that loops, or a part that two parents share, runs out of `room`. */
static void check_nodes(const Node *list, size_t length, size_t *room)
{
    NODE_EACH (node, list) {
        fuzz_require((*room)-- > 0, "a tree is no larger than its text allows");
        fuzz_require(node->start <= length && node->end <= length, "a node lies in the text");
        check_nodes(node->a, length, room);
        check_nodes(node->b, length, room);
        /* Variables that are declared together share their type. */
        check_nodes(node->kind == NODE_BIND ? NULL : node->c, length, room);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {FUZZ_SOURCE_NAMES};
    static Arena arena;
    Str input = {(const char *)data, size};
    Str name = str_from(names[fuzz_choose(&input, COUNT_OF(names))]);
    const Source *source = source_of_file(&arena, name, input, language_of_name(name));
    const Tree *tree = tree_parse(&arena, &arena, source);
    size_t room = MOST_NODES_PER_BYTE * (size + 1);
    check_nodes(tree->statements, source->text.len, &room);
    for (size_t i = 0; i < tree->skipped.len; i++) {
        Place skipped = tree->skipped.items[i];
        fuzz_require(skipped.start <= skipped.end && skipped.end <= source->text.len,
                     "skipped syntax lies in the text");
    }
    arena_reset(&arena);
    return 0;
}
