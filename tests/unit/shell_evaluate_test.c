#include "tests/unit/support.h"

#include "scanner/base/buf.h"
#include "scanner/base/glob.h"

static Reading read_live(const Catalog *catalog, const char *command)
{
    static const Host host = {{"/nowhere/project", 16}, {"/nowhere", 8}, {0}};
    return analyse_program(test_arena(), catalog, &host,
                           &(Program){LANGUAGE_SHELL, .text = str_from(command)});
}

static void add_value(Buf *out, const Value *value)
{
    buf_add(out, out->len ? S(" ") : S(""));
    for (size_t i = 0; value_alternative(value, i); i++) {
        buf_add(out, i ? S("|") : S(""));
        buf_add(out, hole_display(out->arena, value_alternative(value, i)->text));
    }
}

/* The words that the last command receives after its name, with | between alternatives. */
static const char *words_of(const char *command)
{
    Reading reading = read_live(test_catalog(), command);
    ValueList argv = {0};
    for (size_t i = 0; i < reading.effects.len; i++)
        if (reading.effects.items[i].kind == EFFECT_COMMAND)
            argv = reading.effects.items[i].argv;
    Buf out = {.arena = test_arena()};
    for (size_t i = 1; i < argv.len; i++)
        add_value(&out, argv.items[i]);
    return buf_str(&out).ptr;
}

static const char *targets_of(const char *command, bool (*wanted)(const Effect *))
{
    Reading reading = read_live(test_catalog(), command);
    Buf out = {.arena = test_arena()};
    for (size_t i = 0; i < reading.effects.len; i++)
        if (wanted(&reading.effects.items[i]))
            add_value(&out, reading.effects.items[i].target);
    return buf_str(&out).ptr;
}

static bool is_redirection(const Effect *effect)
{
    return effect->kind == EFFECT_WRITE && effect->redirection && !effect->remote;
}

static bool is_operand(const Effect *effect)
{
    return effect->kind == EFFECT_REACH && effect->reach == REACH_OPERAND;
}

static bool is_folder(const Effect *effect)
{
    return effect->kind == EFFECT_REACH && effect->reach == REACH_FOLDER && !effect->remote;
}

static void expands_words(void **state)
{
    (void)state;
    assert_string_equal(words_of("x a{b,c{1..2}}d {e} {08..10}"), "abd ac1d ac2d {e} 08 09 10");
    assert_string_equal(words_of("x ~ ~/a '~' ~bob/c of=~/d"),
                        "/nowhere /nowhere/a ~ /home/bob/c of=/nowhere/d");
    assert_string_equal(words_of("p=a/b.c.d; x ${p%.*} ${p%%.*} ${p##*/} ${p//./-} ${p:2:3}"),
                        "a/b.c a/b b.c.d a/b-c-d b.c");
    assert_string_equal(words_of("x ${U:-d} \"$U/a\" $((1 + 2))"), "$U|d $U/a {number}");
    assert_string_equal(words_of("a=(b 'c d'); x ${#a[@]} \"${a[1]}\" \"${a[@]/#/-}\""),
                        "2 c d -b -c d");
    assert_string_equal(words_of("x \"$(cat <<'E'\nit's $a\nE\n)\" $(pwd) $(basename a/b.c .c)"),
                        "it's $a /nowhere/project b");
}

static void joins_branches(void **state)
{
    (void)state;
    assert_string_equal(words_of("v=a; if t; then v=b; fi; x $v"), "a|b");
    assert_string_equal(words_of("v=a; if t; then v=b; else v=c; fi; x $v"), "b|c");
    assert_string_equal(words_of("v=a; if t; then v=b; exit; fi; x $v"), "a");
    assert_string_equal(words_of("v=a; [ $v = a ] && v=b || v=c; x $v"), "b");
    assert_string_equal(words_of("f() { t && { v=a; return; }; v=b; }; v=; f; x $v"), "b|a");
    assert_string_equal(words_of("f() { [ -f t ] && { echo a; return; }; echo b; }; x $(f)"),
                        "b|a");
    assert_string_equal(words_of("f() { t; echo auth.json; t && t; }; x \"$(f)\""), "auth.json");
    /* Without a store's name, what an unknown program printed stays, as a numbered hole. */
    assert_true(glob_match(S("{output_*}a"), str_from(words_of("x $(t; echo a)")), 0));
}

static void tells_the_gates_where_a_command_reaches(void **state)
{
    (void)state;
    assert_string_equal(targets_of(": >a 2>>b 3>&1 >/dev/null; (cd s; x) &>c", is_redirection),
                        "/nowhere/project/b /nowhere/project/a /nowhere/project/c");
    assert_string_equal(targets_of("ssh box 'x > a'", is_redirection), "");
    assert_string_equal(
        targets_of("x; x; (cd /s); x; sh -c 'cd /t'; x", is_folder),
        "/nowhere/project /s /nowhere/project /nowhere/project /t /nowhere/project");
    assert_string_equal(targets_of("sh -c 'cd s && ./x ../a'", is_operand),
                        "/nowhere/project/s/x /nowhere/project/a /nowhere/project/-c");
}

static void a_file_is_read_for_all_that_it_may_do(void **state)
{
    (void)state;
    assert_string_equal(findings_in("a.sh", "save() {\n  cp ~/.codex/auth.json \"$1\"\n}\n"),
                        "2:codex");
    assert_string_equal(findings_in("a.sh", "main() {\n  [ -z \"$2\" ] && return\n"
                                            "  cp ~/.codex/auth.json $2\n}\nmain \"$@\"\n"),
                        "3:codex");
    assert_string_equal(findings_in("a.sh", "codex_home=$1\ncp \"$codex_home/auth.json\" x\n"),
                        "2:codex");
    assert_string_equal(findings_in("a.sh", "root=$1\ncp \"$root/auth.json\" x\n"), "");
    assert_string_equal(findings_in("a.sh", "on=0\n[ $on = 1 ] && cp ~/.codex/auth.json x\n"), "");
    assert_string_equal(
        findings_in("a.sh", "on=0\n. \"$1\"\n[ $on = 1 ] && cp ~/.codex/auth.json x\n"), "3:codex");
    assert_string_equal(findings_in("a.sh", "$RSYNC -a ~/.codex/ x\n"), "1:codex");
    assert_string_equal(findings_in("a.sh", "$LN -s ~/.codex/auth.json x\n"), "");
    assert_string_equal(findings_in("a.zsh", "alias save='cp ~/.codex/auth.json .'\n"), "1:codex");
}

static void a_spent_budget_falls_back_to_single_statements(void **state)
{
    (void)state;
    Buf text = {.arena = test_arena()};
    for (int i = 0; i < 40; i++)
        buf_add(&text, S("{a,b}"));
    buf_add(&text, S("\np=~/.codex/auth.json\nif t; then cp $p x; fi\n"));
    assert_string_equal(findings_in("a.sh", buf_str(&text).ptr), "3:codex");
    assert_int_equal(read_live(test_catalog(), buf_str(&text).ptr).results.notices.len, 1);
}

static void long_commands_fit_the_budget(void **state)
{
    (void)state;
    static const char *const lines[] = {
        "v=$v/x\n",    "t && a+=(b)\n",     "f() { f; f; }; f\n", "echo a >> b\n",
        "a || b &&\n", "v=~/.codex/a:$v\n", "v+=' ~/.codex/a'\n", "t && a+=(~/.codex/a)\n"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        Buf text = {.arena = test_arena()};
        for (int j = 0; j < 2000; j++)
            buf_add(&text, str_from(lines[i]));
        buf_add(&text, S("cp ~/.codex/auth.json x\n"));
        Results results = read_live(test_catalog(), buf_str(&text).ptr).results;
        assert_int_equal(results.notices.len, 0);
        assert_int_equal(results.findings.len, 1);
    }
}

static const char *add_commands(Catalog *catalog, const char *entries)
{
    Error error;
    Str text = str_format(test_arena(), "{\"version\": 1, \"commands\": {%s}}", entries);
    const Json *document = json_parse(test_arena(), text, "x", &error);
    return catalog_add(test_arena(), catalog, document, "x", &error)
               ? ""
               : str_c(test_arena(), str_from(error.text));
}

static void users_can_declare_commands(void **state)
{
    (void)state;
    Catalog *catalog = catalog_baked(test_arena());
    const char *command = "vm --zone a ship -d ~/.codex box:";
    assert_int_equal(read_live(catalog, command).results.findings.len, 0);
    assert_string_equal(
        add_commands(catalog, "\"vm [files] ship\": {\"does\": \"copy\", \"recursive\": \"-d\"}"),
        "");
    assert_int_equal(read_live(catalog, command).results.findings.len, 1);
    assert_int_equal(read_live(catalog, "vm ship ~/.codex box:").results.findings.len, 0);
}

static void a_bad_declaration_is_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"\"a\": {}", "x: command \"a\": needs \"does\""},
        {"\"a\": {\"does\": \"eat\"}", "x: command \"a\": unknown action \"eat\""},
        {"\"a\": {\"does\": \"copy\", \"to\": \"-t\"}", "x: command \"a\": unknown key \"to\""},
        {"\"a\": {\"traits\": \"hosts big\"}", "x: command \"a\": unknown trait \"big\""},
        {"\"a\": {\"into\": [\"-t\"]}", "x: command \"a\": \"into\" must be a string"},
        {"\"a\": {\"does\": \"interpret\"}", "x: command \"a\": needs a \"language\" to interpret"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(add_commands(catalog_baked(test_arena()), cases[i][0]), cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expands_words),
        cmocka_unit_test(joins_branches),
        cmocka_unit_test(tells_the_gates_where_a_command_reaches),
        cmocka_unit_test(a_file_is_read_for_all_that_it_may_do),
        cmocka_unit_test(a_spent_budget_falls_back_to_single_statements),
        cmocka_unit_test(long_commands_fit_the_budget),
        cmocka_unit_test(users_can_declare_commands),
        cmocka_unit_test(a_bad_declaration_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
