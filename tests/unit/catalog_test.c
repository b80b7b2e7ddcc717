#include "tests/unit/support.h"

#include "scanner/base/buf.h"
#include "scanner/model/locate.h"

static const char *error_of(const char *document)
{
    static Error error;
    const Json *json = json_parse(test_arena(), str_from(document), "mine.json", &error);
    assert_non_null(json);
    return catalog_add(test_arena(), catalog_baked(test_arena()), json, "mine.json", &error)
               ? ""
               : error.text;
}

#define STORE(members) "{\"version\": 1, \"stores\": [{" members "}]}"

static void errors_name_the_entry(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"{\"stores\": []}", "mine.json: needs \"version\": 1"},
        {"{\"version\": 1, \"store\": []}", "mine.json: unknown key \"store\""},
        {STORE("\"paths\": []"), "mine.json: store 1: needs an \"id\" of letters, digits, - and _"},
        {STORE("\"id\": \"acme\""),
         "mine.json: store \"acme\": \"paths\" must name at least one file"},
        {STORE("\"id\": \"acme\", \"paths\": [\"/etc/acme\"]"),
         "mine.json: store \"acme\": \"/etc/acme\" must start with ~/"},
        {STORE("\"id\": \"acme\", \"path\": []"),
         "mine.json: store \"acme\": unknown key \"path\""},
        {STORE("\"id\": \"codex\", \"link\": \"hard\""),
         "mine.json: store \"codex\": \"link\" must be \"file\", \"folder\" or \"none\""},
        {"{\"version\": 1, \"calls\": [{\"names\": \"dup\", \"does\": \"twin\"}]}",
         "mine.json: call \"dup\": \"does\" cannot be \"twin\""},
        {"{\"version\": 1, \"evidence\": {\"home\": []}}",
         "mine.json: evidence: unknown key \"home\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(error_of(cases[i][0]), cases[i][1]);
}

static size_t copies_with(const char *document, const char *name, const char *text)
{
    Error error;
    Catalog *catalog = catalog_baked(test_arena());
    assert_true(catalog_add(test_arena(), catalog,
                            json_parse(test_arena(), str_from(document), "mine.json", &error),
                            "mine.json", &error));
    return analyse_file(test_arena(), catalog, str_from(name), str_from(text)).findings.len;
}

static void a_store_a_command_and_a_call_are_only_data(void **state)
{
    (void)state;
    const char *copy = "cp \"$ACME_HOME/session.json\" out/";
    assert_string_equal(findings_in("a.sh", copy), "");
    assert_int_equal(copies_with(STORE("\"id\": \"acme\", \"paths\": [\"~/.acme/session.json\"], "
                                       "\"variables\": {\"ACME_HOME\": \"~/.acme\"}"),
                                 "a.sh", copy),
                     1);

    const char *command = "ferry ~/.codex/auth.json out/";
    assert_string_equal(findings_in("a.sh", command), "");
    assert_int_equal(
        copies_with("{\"version\": 1, \"commands\": {\"ferry\": {\"does\": \"copy\"}}}", "a.sh",
                    command),
        1);

    const char *call = "boat.ferry('out', home + '/.codex/auth.json')";
    assert_string_equal(findings_in("a.py", call), "");
    assert_int_equal(copies_with("{\"version\": 1, \"calls\": [{\"does\": \"copy\", \"from\": "
                                 "\"2\", \"to\": \"1\", \"names\": \"boat.ferry\"}]}",
                                 "a.py", call),
                     1);
}

/* In `written`, ~ is the home, $NAME a variable and ?name an unknown. */
static Str with_holes(const char *written)
{
    Buf path = {.arena = test_arena()};
    Str rest = str_from(written);
    for (Str part; str_next(&rest, '/', &part); buf_add(&path, rest.len ? S("/") : S(""))) {
        size_t mark = str_find_byte(S("~$?"), str_at(part, 0));
        static const HoleKind kinds[] = {HOLE_HOME, HOLE_VARIABLE, HOLE_UNKNOWN};
        buf_add(&path,
                mark == NOT_FOUND ? part : hole_text(test_arena(), kinds[mark], str_skip(part, 1)));
    }
    return buf_str(&path);
}

static void knows_which_store_a_path_is_or_holds(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"~/.codex/auth.json", "codex"},
        {"$CODEX_HOME/auth.json", "codex"},
        {"out/.claude/.credentials.json", "claude"},
        {"~/.omp/agent/agent.db-wal", "omp"},
        {"~/.omp/profiles/work/agent/agent.db", "omp"},
        {"$XDG_DATA_HOME/omp/agent.db", "omp"},
        {"$PI_CODING_AGENT_DIR/auth.json", "pi"},
        {"$GEMINI_CLI_HOME/.gemini/oauth_creds.json", "gemini"},
        {"~/.kimi/credentials/work.json", "kimi"},
        {"/home/dev/.claude", "claude"},
        {"?codexHome/auth.json", "codex"},
        {"~/.codex-accounts/?name/auth.json", "codex"},
        {"/mnt/claude-secret", "claude"},

        {"~/.omp/agent/agent.db-shm", ""},
        {"~/.codex/.credentials.json", ""},
        {"~/.codex/auth.json.example", ""},
        {"~/.composer/auth.json", ""},
        {"$CLAUDE_CONFIG_DIR/auth.json", ""},
        {"?projectRoot/.claude", ""},
        {"?claudeDir", ""},
        {"~/src/codex-tools/auth.json", ""},
        {"/home/pi/auth.json", ""},
        {"/tmp/claude-home-dump", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        LocationList found = locate_stores(test_arena(), test_catalog(), with_holes(cases[i][0]));
        Str id = found.len ? found.items[0].store->id : S("");
        if (!str_is(id, cases[i][1]))
            fail_msg("%s is \"%.*s\"", cases[i][0], STR_ARG(id));
    }
}

static void words_are_found_in_any_style_of_name(void **state)
{
    (void)state;
    assert_true(name_has_word(S("getCodexHome"), S("codex")));
    assert_true(name_has_word(S("CODEX_DIR"), S("codex")));
    assert_true(name_has_word(S("OMPHome"), S("omp")));
    assert_false(name_has_word(S("compile"), S("omp")));
    assert_false(name_has_word(S("homepage"), S("home")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_name_the_entry),
        cmocka_unit_test(a_store_a_command_and_a_call_are_only_data),
        cmocka_unit_test(knows_which_store_a_path_is_or_holds),
        cmocka_unit_test(words_are_found_in_any_style_of_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
