#include "hooks/harness/harness.h"

#include <errno.h>
#include <unistd.h>

enum { REPLY_PIECES = 3 };

#define ADDED_CONTEXT                                                                              \
    {                                                                                              \
        "{\"hookSpecificOutput\":{\"hookEventName\":\"PreToolUse\",\"additionalContext\":", "}}\n" \
    }

/* Every harness blocks on exit status 2 with a reason on stderr. Some also want the reason in a
 * JSON object on stdout, where it goes between each two pieces of `refusal`. A `warning`
 * goes between its two in the same way. */
static const struct {
    const char *id, *name;
    const char *pass;
    const char *refusal[REPLY_PIECES];
    const char *warning[2];
} harnesses[HARNESS_COUNT] = {
    [HARNESS_CLAUDE] = {"claude", "Claude Code", NULL, {NULL}, ADDED_CONTEXT},
    [HARNESS_CODEX] = {"codex", "Codex", NULL, {NULL}, ADDED_CONTEXT},
    [HARNESS_OMP] = {"omp", "OMP", NULL, {NULL}, {NULL}},
    [HARNESS_GEMINI] =
        {"gemini", "Gemini CLI", NULL, {"{\"decision\":\"deny\",\"reason\":", "}\n"}, {NULL}},
    [HARNESS_OPENCODE] = {"opencode", "OpenCode", NULL, {NULL}, {NULL}},
    [HARNESS_COPILOT] = {"copilot",
                         "Copilot CLI",
                         NULL,
                         {"{\"permissionDecision\":\"deny\",\"permissionDecisionReason\":", "}\n"},
                         {"{\"additionalContext\":", "}\n"}},
    [HARNESS_CURSOR] = {"cursor",
                        "Cursor",
                        "{\"permission\":\"allow\"}\n",
                        {"{\"permission\":\"deny\",\"user_message\":", ",\"agent_message\":",
                         "}\n"},
                        {NULL}},
    [HARNESS_GROK] =
        {"grok", "Grok CLI", NULL, {"{\"decision\":\"deny\",\"reason\":", "}\n"}, ADDED_CONTEXT},
};

const char *harness_id(Harness harness)
{
    return harnesses[harness].id;
}

const char *harness_name(Harness harness)
{
    return harnesses[harness].name;
}

Harness harness_of_payload(const Json *payload)
{
    if (json_get(payload, "hookEventName") || json_get(payload, "toolInput"))
        return HARNESS_GROK;
    if (json_get(payload, "cursor_version"))
        return HARNESS_CURSOR;
    if (str_is(json_string(json_get(payload, "hook_event_name")), "BeforeTool"))
        return HARNESS_GEMINI;
    if (json_get(payload, "turn_id"))
        return HARNESS_CODEX;
    if (json_get(payload, "toolName"))
        return json_get(payload, "input") ? HARNESS_OMP : HARNESS_COPILOT;
    if (json_get(payload, "tool"))
        return HARNESS_OPENCODE;
    /* Copilot CLI, calling a hook that was installed for Claude Code. */
    return json_get(payload, "timestamp") ? HARNESS_COPILOT : HARNESS_CLAUDE;
}

/* With nobody listening, the exit status is still the answer; so errors are passed over. */
static void say(int fd, Str text)
{
    while (text.len) {
        ssize_t written = write(fd, text.ptr, text.len);
        if (written < 0 && errno != EINTR)
            return;
        text = str_skip(text, written > 0 ? (size_t)written : 0);
    }
}

Str harness_pass_text(Harness harness)
{
    return str_from(harnesses[harness].pass);
}

int harness_pass(Harness harness)
{
    say(STDOUT_FILENO, harness_pass_text(harness));
    return EXIT_PASS;
}

int harness_warn(Harness harness, Str quoted)
{
    const char *const *pieces = harnesses[harness].warning;
    if (!pieces[0])
        return harness_pass(harness);
    say(STDOUT_FILENO, str_from(pieces[0]));
    say(STDOUT_FILENO, quoted);
    say(STDOUT_FILENO, str_from(pieces[1]));
    return EXIT_PASS;
}

int harness_refuse(Harness harness, Str text, Str quoted)
{
    const char *const *pieces = harnesses[harness].refusal;
    for (size_t i = 0; i < REPLY_PIECES && pieces[i]; i++) {
        say(STDOUT_FILENO, i ? quoted : S(""));
        say(STDOUT_FILENO, str_from(pieces[i]));
    }
    say(STDERR_FILENO, text);
    say(STDERR_FILENO, S("\n"));
    return EXIT_REFUSE;
}
