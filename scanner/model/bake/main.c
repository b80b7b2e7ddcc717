/* Checks stores.json and prints it as C: the `baked` of baked.h. This runs once, in the build,
 * because reading the file was most of what a hook call cost. */
#include <stdio.h>

#include "scanner/model/calls.h"
#include "scanner/model/catalog.h"

static void print_str(Str s)
{
    printf("{\"");
    for (size_t i = 0; i < s.len; i++)
        printf(is_word(s.ptr[i]) || s.ptr[i] == ' ' ? "%c" : "\\%03o", (unsigned char)s.ptr[i]);
    printf("\", %zu},", s.len);
}

/* With no capacity, so that adding to a list copies it first. */
static void begin_list(const char *type, size_t len)
{
    printf(len ? "{.len = %zu, .items = (%s[]){" : "{.len = %zu", len, type);
}

static void end_list(size_t len)
{
    puts(len ? "}}," : "},");
}

static void print_strings(StrList list)
{
    begin_list("Str", list.len);
    for (size_t i = 0; i < list.len; i++)
        print_str(list.items[i]);
    end_list(list.len);
}

#define PRINT_MEMBER(print, owner, member) (printf("." #member " = "), print((owner)->member))

static void print_starts(const WordStarts *starts)
{
    printf("{{");
    for (size_t i = 0; i < COUNT_OF(starts->second); i++)
        printf("%luU,", (unsigned long)starts->second[i]);
    puts("}},");
}

static void print_store(const Store *store)
{
    printf("&(const Store){.link = (SafeLink)%d,", (int)store->link);
    PRINT_MEMBER(print_str, store, id);
    PRINT_MEMBER(print_str, store, name);
    PRINT_MEMBER(print_str, store, keychain);
    PRINT_MEMBER(print_str, store, sign_in);
    PRINT_MEMBER(print_str, store, key);
    PRINT_MEMBER(print_str, store, advice);
    PRINT_MEMBER(print_strings, store, paths);
    PRINT_MEMBER(print_strings, store, rare_paths);
    PRINT_MEMBER(print_strings, store, words);
    PRINT_MEMBER(print_strings, store, token_fields);
    PRINT_MEMBER(print_strings, store, marks);
    printf(".variables = ");
    begin_list("StoreVariable", store->variables.len);
    for (size_t i = 0; i < store->variables.len; i++) {
        printf("{");
        print_str(store->variables.items[i].name);
        print_str(store->variables.items[i].stands_for);
        printf("},");
    }
    end_list(store->variables.len);
    puts("},");
}

static void print_catalog(const Catalog *catalog)
{
    printf(".catalog = {.stores = ");
    begin_list("const Store *", catalog->stores.len);
    for (size_t i = 0; i < catalog->stores.len; i++)
        print_store(catalog->stores.items[i]);
    end_list(catalog->stores.len);
    PRINT_MEMBER(print_strings, catalog, names);
    printf(".evidence = {");
    for (size_t i = 0; i < WORDS_COUNT; i++)
        print_strings(catalog->evidence[i]);
    printf("}, .evidence_starts = {");
    for (size_t i = 0; i < WORDS_COUNT; i++)
        print_starts(&catalog->evidence_starts[i]);
    printf("}, .name_starts = {");
    for (size_t i = 0; i < sizeof catalog->name_starts; i++)
        printf("%d,", catalog->name_starts[i]);
    puts("}},");
}

/* These stay JSON, to be parsed when they are asked for. */
static void print_commands_and_calls(Arena *arena, const Json *document)
{
    size_t count = 0;
    printf(".commands = (const CommandText[]){");
    JSON_EACH (entry, json_get(document, "commands")) {
        printf("{");
        print_str(json_key(entry));
        print_str(json_print(arena, entry));
        puts("},");
        count++;
    }
    printf("}, .command_count = %zu, .calls = {", count);
    CallTexts calls = calls_as_texts(arena, json_get(document, "calls"));
    print_str(calls.entries);
    print_str(calls.index);
    printf("}");
}

int main(int argc, char **argv)
{
    static Arena arena;
    Catalog catalog = {0};
    Error error;
    if (argc != 2)
        die("usage: bake stores.json");
    const Json *document = json_read_file(&arena, argv[1], &error);
    if (!document || !catalog_add(&arena, &catalog, document, argv[1], &error))
        die(error.text);
    puts("#include \"scanner/model/baked.h\"\nconst Baked baked = {");
    print_catalog(&catalog);
    print_commands_and_calls(&arena, document);
    puts("};");
    if (fflush(stdout) != 0 || ferror(stdout))
        die("cannot write the baked catalog");
    return 0;
}
