"""A finding about a keychain item names the item, and not the store's file."""

from .scanning import ScanJourney

EXPORT = 'security find-generic-password -s "Claude Code-credentials" -w > out/login\n'
NAMED = '(keychain item "Claude Code-credentials")'


class Keychain(ScanJourney):
    def test_a_scan_names_the_item(self):
        self.write({"export.sh": EXPORT})
        self.assertIn(NAMED, self.tama("scan", ".").stdout)

    def test_a_refusal_names_the_item(self):
        self.assertIn(NAMED, self.hook("Bash", {"command": EXPORT}, "block-credential-copies").stderr)

    def test_the_file_is_still_named_when_it_is_the_source(self):
        self.write({"import.sh": 'security add-generic-password -s mine -w "$(cat ~/.claude/.credentials.json)"\n'})
        self.assertIn("(~/.claude/.credentials.json)", self.tama("scan", ".").stdout)
