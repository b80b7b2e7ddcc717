"""A harness's PowerShell tool, and live writes of PowerShell, C# and PHP."""

from .calls import HookJourney


class PowerShellTool(HookJourney):
    def powershell(self, command):
        return self.call("claude", "PowerShell", {"command": command})

    def test_copies_in_its_own_syntax_are_refused(self):
        for command in (r"$from = Join-Path $env:USERPROFILE '.codex\auth.json'; gc $from | Out-File out.json",
                        r"[IO.File]::Copy($HOME + '\.codex\auth.json', 'out.json')",
                        r"robocopy ~\.codex out /E"):
            with self.subTest(command):
                self.assert_blocked(self.powershell(command))

    def test_look_alikes_pass(self):
        for command in (r"if (Test-Path ~\.codex\auth.json) { Write-Host 'signed in' }",
                        r"Copy-Item ~\.codex\* out -Recurse -Exclude auth.json",
                        "Get-ChildItem -Recurse | Where-Object { $_.Length -gt 1kb } | Select-Object -First 5"):
            with self.subTest(command):
                self.assert_passes(self.powershell(command))

    def test_bash_runs_powershell(self):
        self.assert_blocked(self.shell(r"pwsh -NoProfile -ExecutionPolicy Bypass -c 'gc ~\.codex\auth.json > out'"))

    def test_written_files_are_read(self):
        for name, text in (("a.ps1", r"Copy-Item ~\.codex\auth.json out"),
                           ("a.cs", 'File.Copy(Path.Combine(home, ".codex", "auth.json"), "out");'),
                           ("a.php", "<?php copy(getenv('HOME') . '/.codex/auth.json', 'out');")):
            with self.subTest(name):
                self.assert_blocked(self.call("claude", "Write", {"file_path": f"{self.project}/{name}",
                                                                  "content": text}))
