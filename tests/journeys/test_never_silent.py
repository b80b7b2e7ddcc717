"""However a copy is disguised, a scan gives a finding or a `lost` warning.

Each program starts as a plain copy. Seeded changes then rename its variables, hide the store in padded tables, nest the
copy deeper, pass it through helpers and put unrelated code before it. Sizes lie on both sides of the limits.
"""

import json
import random
from typing import NamedTuple

from journeys.support import Journey

SEED = 1
PROGRAMS_PER_LANGUAGE = 40
WORDS = "flags data path tmp backup hash name value item token config dir out source link result log mode".split()


class Language(NamedTuple):
    """Templates for %-formatting."""

    store: str
    read: str  # a variable
    bind: str  # name, value
    copy: str  # source
    function: str  # name, parameter, body
    call: str  # name, argument
    blocks: tuple  # each takes a body
    table: str  # name, items
    separator: str
    loop: str  # item, table and body, by name
    append: str  # name, text
    file: str = "%s\n%s\n"  # functions, statements
    record: tuple = ()  # making one (name, fields), a field (key, value), reading a field (name, key)
    field_separator: str = ", "
    assign: str = "%s = %s"


LANGUAGES = {
    "py": Language(
        store='os.path.expanduser("~/.codex/auth.json")',
        read="%s",
        bind="%s = %s",
        copy='shutil.copy(%s, "out")',
        function="def %s(%s):\n%s",
        call="%s(%s)",
        blocks=("if ready():\n%s", "while more():\n%s", "with lock():\n%s", "try:\n%s\nfinally:\n    pass"),
        table="%s = [%s]",
        separator=", ",
        loop="for %(item)s in %(table)s:\n%(body)s",
        append='%s += "%s"',
        file="import os, shutil\n%s\n%s\n",
        record=("%s = {%s}", '"%s": %s', '%s["%s"]'),
    ),
    "ts": Language(
        store='os.homedir() + "/.codex/auth.json"',
        read="%s",
        bind="let %s = %s;",
        copy='fs.copyFileSync(%s, "out");',
        function="function %s(%s: string) {\n%s\n}",
        call="%s(%s);",
        blocks=("if (ok()) {\n%s\n}", "later(() => {\n%s\n});", "run({ step() {\n%s\n} });", "try {\n%s\n} catch {}"),
        table="const %s = [%s];",
        separator=", ",
        loop="for (const %(item)s of %(table)s) {\n%(body)s\n}",
        append='%s += "%s";',
        file='import fs from "fs";\nimport os from "os";\n%s\n%s\n',
        record=("const %s = {%s};", "%s: %s", "%s.%s"),
    ),
    "go": Language(
        store='os.Getenv("HOME") + "/.codex/auth.json"',
        read="%s",
        bind="%s := %s",
        copy='b, _ := os.ReadFile(%s)\nos.WriteFile("out", b, 0600)',
        function="func %s(%s string) {\n%s\n}",
        call="%s(%s)",
        blocks=("if ready() {\n%s\n}", "go func() {\n%s\n}()", "switch n() {\ndefault:\nreturn\ncase 1:\n%s\n}"),
        table="%s := []string{%s}",
        separator=", ",
        loop="for _, %(item)s := range %(table)s {\n%(body)s\n}",
        append='%s += "%s"',
        file='package main\nimport "os"\n%s\nfunc main() {\n%s\n}\n',
        record=("%s := map[string]any{%s}", '"%s": %s', '%s["%s"]'),
    ),
    "rs": Language(
        store='dirs::home_dir().unwrap().join(".codex/auth.json")',
        read="%s",
        bind="let mut %s = %s;",
        copy='std::fs::copy(%s, "out").unwrap();',
        function="fn %s(%s: PathBuf) {\n%s\n}",
        call="%s(%s);",
        blocks=("if ready() {\n%s\n}", "spawn(move || {\n%s\n});", "match n() {\n1 => {\n%s\n}\n_ => {}\n}"),
        table="let %s = vec![%s];",
        separator=", ",
        loop="for %(item)s in %(table)s {\n%(body)s\n}",
        append='%s += "%s";',
        file="%s\nfn main() {\n%s\n}\n",
        record=("let %s = Row {%s};", "%s: %s", "%s.%s"),
    ),
    "rb": Language(
        store='File.expand_path("~/.codex/auth.json")',
        read="%s",
        bind="%s = %s",
        copy='FileUtils.cp(%s, "out")',
        function="def %s(%s)\n%s\nend",
        call="%s(%s)",
        blocks=("if ready?\n%s\nend", "with_lock do\n%s\nend", "begin\n%s\nrescue\nend"),
        table="%s = [%s]",
        separator=", ",
        loop="for %(item)s in %(table)s\n%(body)s\nend",
        append='%s += "%s"',
        record=("%s = {%s}", '"%s" => %s', '%s["%s"]'),
    ),
    "swift": Language(
        store='NSHomeDirectory() + "/.codex/auth.json"',
        read="%s",
        bind="var %s = %s",
        copy='try? FileManager.default.copyItem(atPath: %s, toPath: "out")',
        function="func %s(_ %s: String) {\n%s\n}",
        call="%s(%s)",
        blocks=("if ready() {\n%s\n}", "queue.async {\n%s\n}", "do {\n%s\n} catch {}"),
        table="let %s = [%s]",
        separator=", ",
        loop="for %(item)s in %(table)s {\n%(body)s\n}",
        append='%s += "%s"',
        record=("let %s = [%s]", '"%s": %s', '%s["%s"]'),
    ),
    "cs": Language(
        store='Path.Combine(Environment.GetEnvironmentVariable("HOME"), ".codex", "auth.json")',
        read="%s",
        bind="var %s = %s;",
        assign="%s = %s;",
        copy='File.Copy(%s, "out");',
        function="static void %s(string %s) {\n%s\n}",
        call="%s(%s);",
        blocks=("if (Ready()) {\n%s\n}", "Task.Run(() => {\n%s\n});", "lock (gate) {\n%s\n}", "try {\n%s\n} catch {}"),
        table="var %s = new[] {%s};",
        separator=", ",
        loop="foreach (var %(item)s in %(table)s) {\n%(body)s\n}",
        append='%s += "%s";',
        file="class Program {\n%s\nstatic void Main() {\n%s\n}\n}\n",
        record=("var %s = new {%s};", "%s = %s", "%s.%s"),
    ),
    "php": Language(
        store='getenv("HOME") . "/.codex/auth.json"',
        read="$%s",
        bind="$%s = %s;",
        assign="$%s = %s;",
        copy='copy(%s, "out");',
        function="function %s($%s) {\n%s\n}",
        call="%s(%s);",
        blocks=("if (ready()) {\n%s\n}", "while (more()):\n%s\nendwhile;", "try {\n%s\n} finally {}"),
        table="$%s = [%s];",
        separator=", ",
        loop="foreach ($%(table)s as $%(item)s) {\n%(body)s\n}",
        append='$%s .= "%s";',
        file="<?php\n%s\n%s\n",
        record=("$%s = [%s];", '"%s" => %s', '%s["%s"]'),
    ),
    "ps1": Language(
        store='"$HOME/.codex/auth.json"',
        read="$%s",
        bind="$%s = %s",
        assign="$%s = %s",
        copy="Copy-Item (%s) out",
        function="function %s($%s) {\n%s\n}",
        call="%s (%s)",
        blocks=("if (Test-Ready) {\n%s\n}", "Invoke-Command {\n%s\n}", "try {\n%s\n} catch {}"),
        table="$%s = @(%s)",
        separator=", ",
        loop="foreach ($%(item)s in $%(table)s) {\n%(body)s\n}",
        append='$%s += "%s"',
        record=("$%s = @{%s}", "%s = %s", "%s.%s"),
        field_separator="; ",
    ),
    "sh": Language(
        store='"$HOME/.codex/auth.json"',
        read='"$%s"',
        bind="%s=%s",
        assign="%s=%s",
        copy="cp %s out",
        function='%s() {\nlocal %s="$1"\n%s\n}',
        call="%s %s",
        blocks=("if ready; then\n%s\nfi", "while more; do\n%s\ndone", "(\n%s\n)", "case $N in\n1)\n%s\n;;\nesac"),
        table="%s=(%s)",
        separator=" ",
        loop='for %(item)s in "${%(table)s[@]}"; do\n%(body)s\ndone',
        append='%s+="%s"',
    ),
}


def indented(body):
    return "\n".join(" " + line for line in body.split("\n"))


class Program:
    """Each change takes the expression for the store, and gives statements that end in its copy."""

    def __init__(self, language, pick):
        self.language, self.pick = language, pick
        self.functions = []
        self.changes_left = pick.randint(1, 5)

    def name(self):
        return f"{self.pick.choice(WORDS)}_{self.pick.randrange(10**7)}"

    def among_padding(self, store):
        """Some of the padding names a harness, so that it competes with the store."""
        shape = self.pick.choice(('"/etc/f%d"', '"codex-%d"', '"~/.codex/prompts/%d.md"', '"run codex %d times"'))
        items = [shape % n for n in range(self.pick.choice((2, 30, 70, 300)))]
        place = self.pick.choice((0, len(items) // 2, len(items)))
        return [*items[:place], store, *items[place:]], place

    def in_table(self, store):
        table, item = self.name(), self.name()
        rest = indented(self.rest(self.language.read % item))
        items = self.language.separator.join(self.among_padding(store)[0])
        loop = self.language.loop % {"item": item, "table": table, "body": rest}
        return self.language.table % (table, items) + "\n" + loop

    def in_records(self, store):
        if not self.language.record:
            return self.in_table(store)
        make, field, read = self.language.record
        lines, keys = [], []
        for _ in range(self.pick.choice((1, 3, 9))):
            items, place = self.among_padding(store)
            name = self.name()
            store = self.language.read % name
            fields = (field % (f"k{n}", item) for n, item in enumerate(items))
            lines.append(make % (name, self.language.field_separator.join(fields)))
            keys.insert(0, f"k{place}")
        helper, parameter = self.name(), self.name()
        expression = self.language.read % parameter
        for key in keys:
            expression = read % (expression, key)
        self.functions.append(self.language.function % (helper, parameter, indented(self.rest(expression))))
        return "\n".join([*lines, self.language.call % (helper, store)])

    def among_branches(self, store):
        name = self.name()
        assign = self.language.assign
        arms = [self.language.blocks[0] % indented(assign % (name, item)) for item in self.among_padding(store)[0]]
        return "\n".join([self.language.bind % (name, '""'), *arms, self.rest(self.language.read % name)])

    def nested(self, store):
        name = self.name()
        body = self.rest(self.language.read % name)
        for _ in range(self.pick.choice((1, 4, 10))):
            body = self.pick.choice(self.language.blocks) % indented(body)
        return self.language.bind % (name, store) + "\n" + body

    def through_helpers(self, store):
        parameter = self.name()
        body = self.rest(self.language.read % parameter)
        for _ in range(self.pick.choice((1, 5, 15, 60))):
            helper = self.name()
            self.functions.append(self.language.function % (helper, parameter, indented(body)))
            body = self.language.call % (helper, self.language.read % parameter)
        return self.language.call % (helper, store)

    def after_text(self, store):
        name = self.name()
        lines = [self.language.append % (name, "a line of text")] * self.pick.choice((10, 1500))
        return "\n".join([self.language.bind % (name, '"codex"'), *lines, self.rest(store)])

    def after_a_tangle(self, store):
        """Calls that would take exponential time to follow."""
        parameter = self.name()
        body = self.language.bind % (self.name(), '"codex"')
        for _ in range(12):
            helper = self.name()
            self.functions.append(self.language.function % (helper, parameter, indented(body)))
            body = "\n".join([self.language.call % (helper, self.language.read % parameter)] * 3)
        return self.language.call % (helper, '"~/.claude/skills"') + "\n" + self.rest(store)

    def rest(self, store):
        if not self.changes_left:
            return self.language.copy % store
        self.changes_left -= 1
        changes = (self.in_table, self.in_records, self.among_branches, self.nested, self.through_helpers,
                   self.after_text, self.after_a_tangle)
        return self.pick.choice(changes)(store)

    def text(self):
        statements = self.rest(self.language.store)
        self.pick.shuffle(self.functions)
        return self.language.file % ("\n".join(self.functions), statements)


class NeverSilent(Journey):
    def test_disguised_copies(self):
        pick = random.Random(SEED)
        files = {
            f"{extension}{n}/main.{extension}": Program(language, pick).text()
            for extension, language in LANGUAGES.items()
            for n in range(PROGRAMS_PER_LANGUAGE)
        }
        self.write(files)
        report = json.loads(self.tama("scan", "--format", "json", ".").stdout)
        found = {finding["file"].removeprefix("./") for finding in report["findings"]}
        lost = {warning["file"].removeprefix("./") for warning in report["warnings"] if warning["kind"] == "lost"}
        self.assertEqual(report["errors"], [])
        self.assertEqual(sorted(files.keys() - found - lost), [])
        self.assertGreater(len(found), 0.7 * len(files), "a warning is no substitute for most findings")
