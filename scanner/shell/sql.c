/* The ways to copy an SQLite database, or to print its tokens:
 *
 *     VACUUM INTO 'f'   .backup f   .save f   .clone f   .restore f   .dump
 *     ATTACH 'f' AS n, and then INSERT or CREATE TABLE ... SELECT across the two
 *     readfile('f') and writefile('f', ...), between any file and a row
 *     SELECT of a token table's contents, perhaps after .output f or .once f
 *
 * Statements are only cut into words. Which tables hold tokens is in a store's token_fields. */
#include "scanner/shell/sql.h"

#include "scanner/model/world.h"

typedef struct {
    Machine *machine;
    const Source *source;
    const Run *run;
    Str rest;
    Place place;         /* of the statement */
    StrList words;       /* of the statement, without their quotes */
    Map databases;       /* schema -> path */
    const Value *output; /* the file that .output names, or NULL */
    const Value *printed;
} Sql;

static void skip_past(Sql *sql, Str end)
{
    size_t at = str_find(sql->rest, end);
    sql->rest = str_skip(sql->rest, at == NOT_FOUND ? at : at + end.len);
}

static void skip_blanks(Sql *sql, bool within_line)
{
    for (;;) {
        char c = str_at(sql->rest, 0);
        if (is_space(c) && !(within_line && c == '\n'))
            sql->rest = str_skip(sql->rest, 1);
        else if (!within_line && str_starts(sql->rest, S("--")))
            skip_past(sql, S("\n"));
        else if (!within_line && str_starts(sql->rest, S("/*")))
            skip_past(sql, S("*/"));
        else
            return;
    }
}

static bool is_name_byte(char c)
{
    return is_word(c) || (c >= HOLE_OPEN && c <= HOLE_BYTES);
}

/* A dot command's words end at blanks; SQL's also at punctuation. */
static Str take_word(Sql *sql, bool is_dot_command)
{
    Str start = sql->rest;
    char first = start.ptr[0];
    if (first == '\'' || first == '"' || first == '`' || (first == '[' && !is_dot_command)) {
        Str inside = str_skip(start, 1);
        inside = str_slice(inside, 0, str_find_byte(inside, (char)(first == '[' ? ']' : first)));
        sql->rest = str_skip(start, inside.len + 2);
        return inside;
    }
    size_t len = 1;
    while (len < start.len &&
           (is_dot_command ? !is_space(start.ptr[len])
                           : is_name_byte(first) && is_name_byte(start.ptr[len])))
        len++;
    sql->rest = str_skip(start, len);
    return str_slice(start, 0, len);
}

static bool read_statement(Sql *sql)
{
    skip_blanks(sql, false);
    bool is_dot_command = str_at(sql->rest, 0) == '.';
    Str text = sql->source->text;
    sql->place = (Place){sql->source, .start = (uint32_t)(text.len - sql->rest.len)};
    sql->words.len = 0;
    while (sql->rest.len && !str_strip_prefix(&sql->rest, is_dot_command ? S("\n") : S(";"))) {
        Str word = take_word(sql, is_dot_command);
        VEC_PUSH(sql->machine->arena, &sql->words, word);
        sql->place.end = (uint32_t)(text.len - sql->rest.len);
        skip_blanks(sql, is_dot_command);
    }
    return (sql->words.len || sql->rest.len) && machine_spend(sql->machine, sql->words.len + 1);
}

static bool word_is(const Sql *sql, size_t index, const char *words)
{
    return index < sql->words.len &&
           str_in(str_lower(sql->machine->arena, str_slice(sql->words.items[index], 0, 16)), words);
}

/* The index of the first such word at or after `from`, or the number of words. */
static size_t find_word(const Sql *sql, size_t from, const char *words)
{
    while (from < sql->words.len && !word_is(sql, from, words))
        from++;
    return from;
}

/* file:PATH?mode=ro is PATH. */
static Str without_uri(Arena *arena, Str name)
{
    if (!str_strip_prefix(&name, S("file:")))
        return name;
    return str_copy(arena, str_slice(name, 0, str_find_byte(name, '?')));
}

static const Value *path_of(Sql *sql, const Value *name)
{
    return world_path(sql->machine, sql->run->cwd,
                      value_map(sql->machine->arena, name, without_uri));
}

static const Value *path_at(Sql *sql, size_t index)
{
    if (index >= sql->words.len || word_is(sql, index, "? : $ @"))
        return value_unknown();
    const Value *name = machine_literal(sql->machine, sql->words.items[index], sql->place);
    bool holds_hole = hole_in(sql->words.items[index]) && !name->trace;
    return path_of(
        sql, value_traced(sql->machine->arena, name, holds_hole ? sql->source->origin : NULL));
}

/* The database of that schema; the main one if there is no such schema. */
static const Value *database(const Sql *sql, Str schema)
{
    const Value *path = map_get(&sql->databases, schema);
    return path ? path : map_get(&sql->databases, S("main"));
}

static void emit(Sql *sql, EffectKind kind, Str verb, const Value *source, const Value *target)
{
    machine_emit(sql->machine,
                 &(Effect){kind, sql->place, verb, source, target, .remote = sql->run->remote});
}

static void print(Sql *sql, const Value *bytes)
{
    if (bytes && sql->output)
        emit(sql, EFFECT_WRITE, S(".output"), bytes, sql->output);
    else if (bytes)
        sql->printed = bytes;
}

/* The bytes of the store at `path`, if the word at `index` is one of its token tables. */
static const Value *table_bytes(Sql *sql, const Value *path, size_t index)
{
    const Value *bytes = world_bytes_in(sql->machine, world_read(sql->machine, path, sql->place));
    if (!bytes || index >= sql->words.len || hole_in(sql->words.items[index]))
        return bytes;
    return world_field(sql->machine, bytes, sql->words.items[index]);
}

/* Whether the columns before `from` hold a row's whole contents, or the token in them. */
static bool selects_token(const Sql *sql, size_t from)
{
    for (size_t i = find_word(sql, 0, "select"); i < from; i++) {
        bool is_argument = word_is(sql, i - 1, "(");
        if (word_is(sql, i, "*") && word_is(sql, i + 1, ", from"))
            return true;
        if (!word_is(sql, i, "data value refresh_token") ||
            (is_argument && word_is(sql, i - 2, "count length")))
            continue;
        bool extracts = word_is(sql, i + 1, "-") || (is_argument && word_is(sql, i + 1, ","));
        size_t end = i + (word_is(sql, i + 1, "-") ? 5 : 3);
        for (size_t j = i + 1; extracts && j < end && j < from; j++)
            if (name_has_word(sql->words.items[j], S("refresh")))
                return true;
        if (!extracts)
            return true;
    }
    return false;
}

/* The schema of the table named at `index`, which is moved on to the table's own name. */
static Str schema_at(const Sql *sql, size_t *index)
{
    if (!word_is(sql, *index + 1, "."))
        return S("main");
    *index += 2;
    return sql->words.items[*index - 2];
}

static void run_select(Sql *sql)
{
    size_t from = find_word(sql, 0, "from");
    size_t table = from + 1;
    if (table >= sql->words.len)
        return;
    /* A row of any other database is something that was saved there. */
    if (word_is(sql, 0, "select") && !world_store_at(sql->machine, database(sql, S("main")))) {
        size_t writes = find_word(sql, 0, "writefile");
        sql->printed = sql->printed->trace ? sql->printed : world_some_content();
        if (writes < from)
            emit(sql, EFFECT_WRITE, S("writefile"), world_some_content(), path_at(sql, writes + 2));
    }
    if (!selects_token(sql, from))
        return;
    bool is_qualified = word_is(sql, table + 1, ".");
    const Value *source = database(sql, schema_at(sql, &table));
    const Value *bytes = table_bytes(sql, source, table);
    /* A table with no schema is looked for in the attached databases too. */
    for (size_t i = 0; !bytes && !is_qualified && i < sql->databases.entries.len; i++)
        bytes = table_bytes(sql, source = sql->databases.entries.items[i].value, table);
    size_t writes = find_word(sql, 0, "writefile");
    if (bytes && writes < from) {
        emit(sql, EFFECT_WRITE, S("writefile"), bytes, path_at(sql, writes + 2));
        return;
    }
    if (!bytes || !word_is(sql, 0, "insert replace create")) {
        print(sql, bytes);
        return;
    }
    size_t into = find_word(sql, 0, "into table") + 1;
    into += word_is(sql, into, "if") ? 3 : 0;
    const Value *target = database(sql, schema_at(sql, &into));
    if (target != source && !word_is(sql, 1, "temp temporary view"))
        emit(sql, EFFECT_COPY, S("ATTACH"), source, target);
}

static void run_dot_command(Sql *sql)
{
    size_t last = sql->words.len - 1;
    Str verb = sql->words.items[0];
    const Value *named = database(sql, last > 1 ? sql->words.items[last - 1] : S("main"));
    if (word_is(sql, 0, ".backup .save .clone"))
        emit(sql, EFFECT_COPY, verb, named, path_at(sql, last ? last : 1));
    else if (word_is(sql, 0, ".restore"))
        emit(sql, EFFECT_COPY, verb, path_at(sql, last ? last : 1), named);
    else if (word_is(sql, 0, ".import") && last > 1)
        emit(sql, EFFECT_COPY, verb, path_at(sql, last - 1), database(sql, S("main")));
    else if (word_is(sql, 0, ".open"))
        map_put(sql->machine->arena, &sql->databases, S("main"), path_at(sql, last ? last : 1));
    else if (word_is(sql, 0, ".output .once"))
        sql->output = last && !word_is(sql, last, "stdout") ? path_at(sql, last) : NULL;
    else if (word_is(sql, 0, ".dump .recover"))
        for (size_t i = 1; i <= last || i == 1; i++)
            print(sql,
                  table_bytes(sql, database(sql, S("main")),
                              last && str_at(sql->words.items[last], 0) != '-' ? i : last + 1));
}

/* readfile('f') in a statement that stores it, writes it out or prints it. */
static void run_readfile(Sql *sql, size_t at)
{
    Machine *machine = sql->machine;
    const Value *content = world_read(machine, path_at(sql, at + 2), sql->place);
    size_t writes = find_word(sql, 0, "writefile");
    if (writes < at)
        emit(sql, EFFECT_WRITE, S("writefile"), content, path_at(sql, writes + 2));
    else if (word_is(sql, 0, "insert replace update create"))
        emit(sql, EFFECT_WRITE, S("readfile"), content, database(sql, S("main")));
    else if (word_is(sql, at - 1, "select"))
        print(sql, world_bytes_in(machine, content));
}

static void run_statement(Sql *sql)
{
    size_t reads = find_word(sql, 0, "readfile");
    size_t into = find_word(sql, 0, "into");
    if (str_at(sql->words.items[0], 0) == '.') {
        run_dot_command(sql);
    } else if (word_is(sql, 0, "vacuum") && into < sql->words.len) {
        emit(sql, EFFECT_COPY, S("VACUUM INTO"), database(sql, sql->words.items[1]),
             path_at(sql, into + 1));
    } else if (word_is(sql, 0, "attach")) {
        map_put(sql->machine->arena, &sql->databases, sql->words.items[sql->words.len - 1],
                path_at(sql, word_is(sql, 1, "database") ? 2 : 1));
    } else if (reads < sql->words.len) {
        run_readfile(sql, reads);
    } else {
        run_select(sql);
    }
}

const Value *sql_evaluate(Machine *machine, const Source *source, const Run *run)
{
    Sql sql = {machine, source, run, source->text, .printed = value_unknown()};
    map_put(machine->arena, &sql.databases, S("main"),
            run->argv.len ? path_of(&sql, run->argv.items[0]) : value_unknown());
    while (read_statement(&sql))
        if (sql.words.len)
            run_statement(&sql);
    return sql.printed;
}
