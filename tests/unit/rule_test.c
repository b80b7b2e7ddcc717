#include "tests/unit/support.h"

#include "scanner/base/buf.h"
#include "scanner/rule/floor.h"
#include "scanner/rule/select.h"

typedef struct {
    const char *name, *text, *findings;
} Case;

#define CHECK(cases) check(cases, COUNT_OF(cases))

static void check(const Case *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *found = findings_in(cases[i].name, cases[i].text);
        if (strcmp(found, cases[i].findings) != 0)
            fail_msg("wanted \"%s\", got \"%s\" in:\n%s", cases[i].findings, found, cases[i].text);
    }
}

static Finding only_finding(const char *name, const char *text)
{
    FindingList findings =
        analyse_file(test_arena(), test_catalog(), str_from(name), str_from(text)).findings;
    assert_int_equal(findings.len, 1);
    return findings.items[0];
}

#define LIVE "LIVE = os.path.expanduser('~/.codex/auth.json')\n"
#define REPLACE                                                                                    \
    "def replace(path, text):\n"                                                                   \
    "    fd, tmp = tempfile.mkstemp(); os.write(fd, text); os.replace(tmp, path)\n"

static void refreshing_in_place_is_no_copy(void **state)
{
    (void)state;
    static const Case cases[] = {
        {"a.py", LIVE "open(LIVE, 'w').write(open(LIVE).read())", ""},
        {"a.py", LIVE REPLACE "replace(LIVE, open(LIVE).read())", ""},
        {"a.py", LIVE REPLACE "replace('saved', open(LIVE).read())\nreplace(LIVE, '{}')",
         "4:codex"},
        {"a.sh", "a=~/.codex/auth.json; jq '.x = 1' $a > $a.new && mv $a.new $a", ""},
        {"a.sh", "a=~/.codex/auth.json; jq '.x = 1' $a > $a.new", "1:codex"},
    };
    CHECK(cases);
}

static void restoring_a_saved_sign_in_is_a_copy(void **state)
{
    (void)state;
    static const Case cases[] = {
        {"a.py", LIVE "open(LIVE, 'w').write(open(saved).read())", "2:codex"},
        {"a.py", LIVE "open(LIVE, 'w').write(os.environ['LOGIN'])", ""},
        {"a.py", LIVE "shutil.copy(saved, draft)\nos.replace(draft, LIVE)", "3:codex"},
        {"a.sh", "cp -r /run/secrets/. ~/.claude/", "1:claude"},
        {"a.sh", "cp -r dotfiles/claude/. ~/.claude/", ""},
        {"a.sh", "dd if=/dev/urandom of=$HOME/.codex/auth.json count=1", ""},
    };
    CHECK(cases);
}

static void a_write_elsewhere_does_not_hide_the_store(void **state)
{
    (void)state;
    static const Case cases[] = {
        {"a.py",
         LIVE "if fresh: open(LIVE, 'w').write('{}')\nopen(out, 'w').write(open(LIVE).read())",
         "3:codex"},
        {"a.py",
         "fake = tmp + '/.codex/auth.json'\nopen(fake, 'w').write('{}')\nopen(out, "
         "'w').write(open(fake).read())",
         ""},
    };
    CHECK(cases);
}

static void a_tests_own_fake_is_no_sign_in(void **state)
{
    (void)state;
    static const Case cases[] = {
        {"test_a.py", "def test(tmp_path): shutil.copy(tmp_path / '.codex/auth.json', out)", ""},
        {"login.py", "def save(tmp_path): shutil.copy(tmp_path / '.codex/auth.json', out)",
         "1:codex"},
        {"test_a.py", "def test(tmp_path): shutil.copy(Path.home() / '.codex/auth.json', tmp_path)",
         "1:codex"},
        {"test_a.py", "def test(tmp_path): shutil.copy(saved, tmp_path / '.codex/auth.json')",
         "1:codex"},
    };
    CHECK(cases);
}

static void a_bare_file_name_needs_other_evidence(void **state)
{
    (void)state;
    static const Case cases[] = {
        {"a.py", "def save(codex_home): shutil.copy(codex_home / 'auth.json', out)", "1:codex"},
        {"a.py", "def save(folder): shutil.copy(folder / 'auth.json', out)", ""},
        {"a.py",
         "# Switches Codex accounts.\ndef save(profile): shutil.copy(profile / 'auth.json', out)",
         "2:codex"},
        {"a.py", "def save(profile): shutil.copy(profile / 'auth.json', out)", ""},
        {"a.sh", "npm i -g codex; cp \"$COMPOSER_HOME/auth.json\" out/", ""},
        {"a.sh", "export CODEX_HOME=/work/state; cp /work/state/auth.json out/", "1:codex"},
    };
    CHECK(cases);
}

static void a_finding_is_where_the_store_meets_the_copy(void **state)
{
    (void)state;
    Finding at_call =
        only_finding("a.py", "def keep(path):\n    shutil.copy(path, 'out')\n" LIVE "keep(LIVE)\n");
    assert_int_equal(at_call.line, 4);
    assert_str(at_call.copy, "shutil.copy");
    assert_int_equal(at_call.trace.items[0].line, 3);
    assert_int_equal(at_call.trace.items[at_call.trace.len - 1].line, 2);

    Finding at_copy = only_finding("a.py", "def keep(folder):\n    shutil.copy(folder + "
                                           "'/auth.json', 'out')\nkeep(home + '/.codex')\n");
    assert_int_equal(at_copy.line, 2);
}

static void a_nested_statement_is_found_in_its_file(void **state)
{
    (void)state;
    Finding in_string =
        only_finding("a.js", "const script = `set -e\necho ready\ncp ${home}/.codex/auth.json "
                             "out/\n`;\nexecSync(script);\n");
    assert_int_equal(in_string.line, 3);
    assert_str(in_string.statement, "cp ${home}/.codex/auth.json out/");

    Finding in_list = only_finding(
        "compose.yml",
        "services:\n  a:\n    command: [sh, -c, 'ls && cp ~/.codex/auth.json out/ && run']\n");
    assert_str(in_list.statement, "cp ~/.codex/auth.json out/");

    Buf script = {.arena = test_arena()};
    buf_add(&script, S("python3 - <<'PY'\n"));
    for (int i = 0; i < 3000; i++)
        buf_add(&script, S("count = count + 1\n"));
    buf_add(&script, S(LIVE "shutil.copy(LIVE, 'out')\nPY\n"));
    assert_int_equal(only_finding("a.sh", buf_str(&script).ptr).line, 3003);
}

static void a_marker_needs_a_comment_and_a_reason(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"cp ~/.codex/auth.json out # tama:allow a spare account", "a spare account"},
        {"# tama:allow a spare\n# account\ncp ~/.codex/auth.json out", "a spare"},
        {"cp ~/.codex/auth.json out # tama:allow: a fake", "a fake"},
        {"cp ~/.codex/auth.json out # tama:allow", ""},
        {"cp ~/.codex/auth.json '# tama:allow quoted'", ""},
        {"ls # tama:allow for that line\ncp ~/.codex/auth.json out", ""},
        {"# do not add tama:allow here\ncp ~/.codex/auth.json out", ""},
        {"cp ~/.codex/auth.json out # noqa # tama:allow a fake", "a fake"},
        {"# tama:allow too far\n\ncp ~/.codex/auth.json out", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_str(only_finding("a.sh", cases[i][0]).allowed, cases[i][1]);
}

static const char *floor_lines(Language language, const char *text)
{
    SightingList sightings = {0};
    Results results = {0};
    const Source *source = source_of_file(test_arena(), S("a"), str_from(text), language);
    Loss whole = {LOSS_STEPS, .place = {source, 0, (uint32_t)source->text.len}};
    floor_read(test_arena(), test_catalog(), NULL, (LossList){&whole, 1, 1}, &sightings);
    select_findings(test_arena(), sightings, &results);
    FindingList findings = results.findings;
    Buf lines = {.arena = test_arena()};
    for (size_t i = 0; i < findings.len; i++)
        buf_format(&lines, "%u ", findings.items[i].line);
    return buf_str(&lines).ptr;
}

static void the_statement_rule_reads_as_the_spec_says(void **state)
{
    (void)state;
    assert_string_equal(
        floor_lines(
            LANGUAGE_RUST,
            "let store = home\n  .join(\".omp/agent\")\n  .join(\"agent.db\");\nfs::copy(\n  "
            "&store, out);\nlet store = other;\nfs::copy(&store, out);\n"),
        "4 ");
    assert_string_equal(floor_lines(LANGUAGE_PYTHON,
                                    "# shutil.copy('~/.codex/auth.json', x)\nprint('shutil.copy "
                                    "~/.codex/auth.json')\nos.symlink('~/.codex/auth.json', x)\n"),
                        "");
    assert_string_equal(floor_lines(LANGUAGE_SHELL,
                                    "a=~/.codex/auth.json\nls \"$a\"; cp b c\ncp \"$a\" c\ncp "
                                    "$HOME/.gemini/oauth_creds.json c\n"),
                        "3 4 ");
}

static Results read_lost_line(Language language, const char *text, const char *line)
{
    const Source *source = source_of_file(test_arena(), S("a"), str_from(text), language);
    uint32_t start = (uint32_t)str_find(source->text, str_from(line));
    Loss loss = {LOSS_SYNTAX, .place = {source, start, start + (uint32_t)strlen(line)}};
    SightingList sightings = {0};
    Results results = {0};
    floor_read(test_arena(), test_catalog(), NULL, (LossList){&loss, 1, 1}, &sightings);
    select_findings(test_arena(), sightings, &results);
    return results;
}

static void lost_code_matters_only_if_it_names_a_store(void **state)
{
    (void)state;
    const char *text = "home = Path.home() / '.codex'\n"
                       "live: Path = home / 'auth.json'\n"
                       "shutil.copy(live, out)\n"
                       "send(live)\n"
                       "shutil.copy(home / 'config.toml', out)\n";
    Results copied = read_lost_line(LANGUAGE_PYTHON, text, "shutil.copy(live, out)");
    assert_int_equal(copied.findings.len, 1);
    assert_int_equal(copied.warnings.len, 0);
    Results sent = read_lost_line(LANGUAGE_PYTHON, text, "send(live)");
    assert_int_equal(sent.findings.len, 0);
    assert_int_equal(sent.warnings.len, 1);
    assert_int_equal(sent.warnings.items[0].line, 4);
    Results other = read_lost_line(LANGUAGE_PYTHON, text, "shutil.copy(home");
    assert_int_equal(other.findings.len + other.warnings.len, 0);
}

static void a_marker_that_excuses_nothing_is_named(void **state)
{
    (void)state;
    assert_str(only_finding("a.sh", "cp ~/.codex/auth.json out # tama:allow").message,
               "its tama:allow gives no reason, so it excuses nothing");
    assert_str(only_finding("a.sh", "cp ~/.codex/auth.json out # see tama:allow docs").message,
               "tama:allow counts only at the start of a comment");
}

static void code_that_is_not_read_warns_if_it_names_a_store(void **state)
{
    (void)state;
    static const Case cases[] = {
        {"A.java", "var dir = home + \"/.codex\";\ncopy(dir, \"auth.json\");", "codex"},
        {"a.fish", "cp -r ~/.claude out", "claude"},
        {"tool", "#!/usr/bin/perl\ncopy(\"$ENV{CODEX_HOME}/auth.json\", $out);", "codex"},
        {"a.fish", "cp ~/.claude/settings.json out", ""},
        {"A.java", "// reads ~/.codex/auth.json\ncopy(\"composer/config.json\");", ""},
        {"A.java", "copy(\"composer/auth.json\");", ""},
        {"notes.md", "cp ~/.codex/auth.json out", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        FindingList warnings = analyse_file(test_arena(), test_catalog(), str_from(cases[i].name),
                                            str_from(cases[i].text))
                                   .warnings;
        assert_str(warnings.len ? warnings.items[0].store->id : S(""), cases[i].findings);
    }
}

static void a_chain_too_long_to_evaluate_hides_nothing(void **state)
{
    (void)state;
    Buf text = {.arena = test_arena()};
    buf_add(&text, S("total = 1"));
    for (int i = 0; i < 5000; i++)
        buf_add(&text, S(" * f()"));
    buf_add(&text, S("\n" LIVE "shutil.copy(LIVE, 'out')\n"));
    Results results = analyse_file(test_arena(), test_catalog(), S("a.py"), buf_str(&text));
    assert_int_equal(results.findings.len, 1);
    assert_int_equal(results.findings.items[0].line, 3);
}

static void a_file_is_known_by_its_name_or_its_shebang(void **state)
{
    (void)state;
    static const Case cases[] = {
        {".bashrc", "cp ~/.codex/auth.json out", "1:codex"},
        {"entry.sh.in", "cp ~/.codex/auth.json out", "1:codex"},
        {"notes.in", "cp ~/.codex/auth.json out", ""},
        {"tool", "#!/usr/bin/env\tbash\rcp ~/.codex/auth.json out", "2:codex"},
        {"tool.sh", "#!/usr/bin/python3\n" LIVE "shutil.copy(LIVE, out)", "3:codex"},
    };
    CHECK(cases);
}

static void a_live_command_knows_the_home(void **state)
{
    (void)state;
    Host host = {.cwd = S("/nowhere/dev/project"), .home = S("/nowhere/dev")};
    static const struct {
        const char *command;
        bool copies;
    } cases[] = {
        {"cp -r ../.codex /backup", true},
        {"cp -r ../.config /backup", false},
        {"cp -r . /backup", false},
        {"cp -r .claude /backup", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Program program = {.language = LANGUAGE_SHELL, .text = str_from(cases[i].command)};
        Reading reading = analyse_program(test_arena(), test_catalog(), &host, &program);
        assert_int_equal(reading.results.findings.len > 0, cases[i].copies);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refreshing_in_place_is_no_copy),
        cmocka_unit_test(restoring_a_saved_sign_in_is_a_copy),
        cmocka_unit_test(a_write_elsewhere_does_not_hide_the_store),
        cmocka_unit_test(a_tests_own_fake_is_no_sign_in),
        cmocka_unit_test(a_bare_file_name_needs_other_evidence),
        cmocka_unit_test(a_finding_is_where_the_store_meets_the_copy),
        cmocka_unit_test(a_nested_statement_is_found_in_its_file),
        cmocka_unit_test(a_marker_needs_a_comment_and_a_reason),
        cmocka_unit_test(the_statement_rule_reads_as_the_spec_says),
        cmocka_unit_test(lost_code_matters_only_if_it_names_a_store),
        cmocka_unit_test(a_marker_that_excuses_nothing_is_named),
        cmocka_unit_test(code_that_is_not_read_warns_if_it_names_a_store),
        cmocka_unit_test(a_chain_too_long_to_evaluate_hides_nothing),
        cmocka_unit_test(a_file_is_known_by_its_name_or_its_shebang),
        cmocka_unit_test(a_live_command_knows_the_home),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
