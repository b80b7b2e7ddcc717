/* tama log: recent refusals. */
#include <stdio.h>
#include <time.h>

#include "hooks/cli/commands.h"
#include "hooks/config/terminal.h"
#include "hooks/gates/allowance.h"
#include "hooks/gates/refusal_log.h"
#include "scanner/report/show.h"

static const char *field(Arena *arena, const Json *entry, const char *key)
{
    return show_text(arena, json_string(json_get(entry, key))).ptr;
}

static void print_entry(Arena *arena, const Json *entry)
{
    double recorded = json_number(json_get(entry, "time"), 0);
    time_t seconds = recorded > 0 && recorded < UINT32_MAX ? (time_t)recorded : 0;
    struct tm local;
    char when[sizeof "YYYY-MM-DD HH:MM:SS"] = "";
    if (localtime_r(&seconds, &local))
        strftime(when, sizeof when, "%Y-%m-%d %H:%M:%S", &local);
    printf("%s  %s", when, field(arena, entry, "gate"));
    if (*field(arena, entry, "tool"))
        printf("  %s %s  %s", field(arena, entry, "harness"), field(arena, entry, "tool"),
               field(arena, entry, "cwd"));
    if (*field(arena, entry, "id"))
        printf("  ID %.*s", ALLOWANCE_ID_SHOWN, field(arena, entry, "id"));
    putchar('\n');
    Str subject = json_string(json_get(entry, "subject"));
    if (subject.len)
        printf("  %s\n", show_code(arena, subject).ptr);
    Str refusal = json_string(json_get(entry, "refusal"));
    for (Str line; str_next(&refusal, '\n', &line);)
        terminal_say(arena, "  | %.*s", STR_ARG(line));
}

int command_log(Arena *arena, char **args)
{
    const char *last = "20";
    bool as_json = false;
    const Option options[] = {
        {"last", "N", "show this many refusals (default: 20)", .value = &last},
        {"json", NULL, "print one JSON object to a line", .flag = &as_json},
    };
    const Usage usage = {"tama log", "[--last N] [--json]",
                         "Shows the hook's recent refusals, oldest first, with secrets masked.",
                         options, COUNT_OF(options)};
    int status = 0;
    if (!command_parse(arena, &usage, args, NULL, &status))
        return status;
    size_t count = 0;
    if (!str_to_size(str_from(last), &count))
        return options_misuse(&usage, "--last needs a number, not \"%s\"", last);

    LogEntries entries = {0};
    Error error;
    if (!refusal_log_read(arena, &entries, &error))
        return command_failed(arena, &usage, &error);
    if (entries.len == 0 && !as_json)
        puts("No refusals are recorded.");
    size_t first = entries.len > count ? entries.len - count : 0;
    for (size_t i = first; i < entries.len; i++) {
        if (as_json) {
            puts(json_print(arena, entries.items[i]).ptr);
            continue;
        }
        fputs(i > first ? "\n" : "", stdout);
        print_entry(arena, entries.items[i]);
    }
    return STATUS_OK;
}
