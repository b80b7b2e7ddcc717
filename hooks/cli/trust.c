/* tama trust: whose checkouts are the user's to change. */
#include "hooks/ownership/trust.h"

#include <stdio.h>

#include "hooks/cli/commands.h"
#include "hooks/config/config.h"
#include "hooks/config/terminal.h"

static bool list(Arena *arena, Error *error)
{
    Config config;
    if (!config_load(arena, &config, error))
        return false;
    if (config.trusted.len == 0)
        fputs("Nothing is trusted but your own account.\n", stderr);
    for (size_t i = 0; i < config.trusted.len; i++)
        terminal_say(arena, "%s", config.trusted.items[i].ptr);
    return true;
}

int command_trust(Arena *arena, char **args)
{
    bool removes = false, lists = false;
    const Option options[] = {
        {"remove", NULL, "take that trust back", .flag = &removes},
        {"list", NULL, "show what is trusted", .flag = &lists},
    };
    const Usage usage = {"tama trust", "[PATH | OWNER[/REPO]] [--remove] | --list",
                         "Lets agents change a checkout, by default this one, or an owner's\n"
                         "repositories. An agent that runs this is refused.",
                         options, COUNT_OF(options)};
    StrList operands = {0};
    int status = 0;
    if (!command_parse(arena, &usage, args, &operands, &status))
        return status;
    if (operands.len > 1 || (lists && (removes || operands.len)) ||
        (operands.len && operands.items[0].len == 0))
        return options_misuse(&usage, "expected %s", usage.synopsis);

    Str subject = operands.len ? operands.items[0] : S("");
    Error error;
    bool ok = lists     ? list(arena, &error)
              : removes ? trust_remove(arena, subject, &error)
                        : trust_add(arena, subject, false, &error);
    return ok ? STATUS_OK : command_failed(arena, &usage, &error);
}
