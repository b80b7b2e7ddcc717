#include "hooks/git/script.h"

#include "scanner/base/buf.h"
#include "scanner/base/places.h"

#define MARK "# Written by `tama install git`; `tama uninstall git` takes it away."

static const char body[] =
    "[ -x \"$tama\" ] || tama=$(command -v tama) || {\n"
    "    echo \"tama is gone, so this commit cannot be checked: install it again, or remove $0\" "
    ">&2\n"
    "    exit 1\n"
    "}\n"
    "# For `tama doctor`; git passes no arguments.\n"
    "[ \"${1-}\" != --probe ] || exec \"$tama\" scan --format refusal -\n"
    "\n"
    "# The hook that was here may go by its own name and look for files beside it. So it runs "
    "under\n"
    "# that name, in a folder next to this one that has links to everything here.\n"
    "here=$(dirname \"$0\")\n"
    "if [ -x \"$here/$hook" KEPT_SUFFIX "\" ]; then\n"
    "    (\n"
    "        mirror=$(mktemp -d \"$here/../.tama-hooks.XXXXXX\") || exit\n"
    "        trap 'rm -rf \"$mirror\"' EXIT\n"
    "        trap 'exit 1' HUP INT TERM\n"
    "        echo '*' >\"$mirror/.gitignore\"\n"
    "        cp -Pp \"$here/$hook" KEPT_SUFFIX "\" \"$mirror/$hook\" || exit\n"
    "        whole=$(CDPATH='' cd \"$here\" && pwd -P)\n"
    "        for file in \"$whole\"/* \"$whole\"/.[!.]*; do\n"
    "            name=${file##*/}\n"
    "            [ ! -e \"$file" KEPT_SUFFIX "\" ] || file=$file" KEPT_SUFFIX "\n"
    "            case $name in \"$hook\" | .gitignore) ;; *) [ ! -e \"$file\" ] || ln -s \"$file\" "
    "\"$mirror/$name\" ;; esac\n"
    "        done\n"
    "        \"$mirror/$hook\" \"$@\"\n"
    "    ) || exit\n"
    "fi\n"
    "exec \"$tama\" scan --staged --format refusal\n";

Str script_for(Arena *arena, const char *hook)
{
    Buf script = {.arena = arena};
    buf_format(&script, "#!/bin/sh\n" MARK "\nhook=%s\ntama=", hook);
    buf_add_shell_word(&script, places_self(arena));
    buf_format(&script, "\n%s", body);
    return buf_str(&script);
}

bool script_is_ours(Str text)
{
    return str_contains(text, S(MARK));
}

bool script_misnames(Str text, Str kept_text, bool kept_is_link)
{
    if (!str_contains(text, S("then\n    \"$0" KEPT_SUFFIX "\"")))
        return false;
    for (Str rest = S("$0 ${0 argv BASH_SOURCE __file__ __FILE__ __filename PROGRAM_NAME"), sign;
         str_next(&rest, ' ', &sign);)
        if (str_contains(kept_text, sign))
            return true;
    return kept_is_link;
}
