#include "tests/unit/support.h"

#include <netinet/in.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "hooks/config/cache.h"
#include "hooks/judge/frame.h"
#include "scanner/base/process.h"

#define PASS "{\"reason\": \"r\", \"verdict\": \"pass\"}"
#define REFUSE "{\"reason\": \"r\", \"verdict\": \"refuse\"}"

static char scratch[] = "/tmp/tama-judge-test.XXXXXX";

static int make_scratch(void **state)
{
    (void)state;
    return !mkdtemp(scratch) || setenv("XDG_STATE_HOME", scratch, 1) ||
           setenv("XDG_CACHE_HOME", scratch, 1);
}

static int remove_scratch(void **state)
{
    (void)state;
    ProcessResult result;
    Error error;
    ProcessSpec remove = {.argv = (const char *[]){"rm", "-r", scratch, NULL}};
    return !process_run(test_arena(), &remove, &result, &error);
}

static const char *verdict_in(const char *text)
{
    Answer answer;
    Error error;
    if (!frame_read_text(test_arena(), str_from(text), &answer, &error))
        return "none";
    return answer.refuse ? "refuse" : "pass";
}

static void only_a_whole_verdict_counts(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {" " PASS "\n", "pass"},
        {"```json\n" REFUSE "\n```", "refuse"},
        {"<think>" PASS "</think>" REFUSE, "refuse"},
        {"{\"reason\": \"it prints </think>\", \"verdict\": \"refuse\"}", "refuse"},
        {"<think>" PASS, "none"},
        {"It says " PASS, "none"},
        {PASS REFUSE, "none"},
        {"[" PASS "]", "none"},
        {"{\"reason\": \"r\", \"verdict\": \"pass\"", "none"},
        {"{\"reason\": \"r\", \"verdict\": \"pass\", \"verdict\": \"refuse\"}", "none"},
        {"{\"reason\": \"r\", \"verdict\": \"refuse pass\"}", "none"},
        {"{\"reason\": \"r\", \"verdict\": true}", "none"},
        {"{\"reason\": \" \", \"verdict\": \"pass\"}", "none"},
        {"{\"verdict\": \"pass\"}", "none"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(verdict_in(cases[i][0]), cases[i][1]);
}

static void assert_gives_up(const JudgeConfig *judge, const char *cause)
{
    Question question = {KEYCHAIN_PROMPT, judge_facts(test_arena(), S("ls")), clock_ms() + 2000};
    Consultation asked = {*judge, .question = question};
    judge_review(test_arena(), (Consultation *[]){&asked}, 1);
    assert_false(asked.answered);
    assert_non_null(strstr(asked.error.text, "review unavailable: "));
    assert_non_null(strstr(asked.error.text, cause));
}

static void a_program_that_hangs_is_given_up(void **state)
{
    (void)state;
    Str command[] = {S("sleep"), S("3600")};
    assert_gives_up(&(JudgeConfig){JUDGE_COMMAND, .command = {command, 2, 2}},
                    "did not finish in time");
}

static void a_server_that_says_nothing_is_given_up(void **state)
{
    (void)state;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int server = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(server, (struct sockaddr *)&address, size), 0);
    assert_int_equal(listen(server, 1), 0);
    assert_int_equal(getsockname(server, (struct sockaddr *)&address, &size), 0);
    Str url = str_format(test_arena(), "http://127.0.0.1:%d/v1", ntohs(address.sin_port));
    assert_gives_up(&(JudgeConfig){JUDGE_OPENAI, .model = S("m"), .url = url}, "time");
    close(server);
}

static void a_cache_file_keeps_its_newest_entries(void **state)
{
    (void)state;
    Arena *arena = test_arena();
    CacheSlot slots[10] = {CACHE_SLOT(arena, "table", S("a"), S("bc"))};
    assert_false(str_eq(slots[0].digest, CACHE_SLOT(arena, "table", S("ab"), S("c")).digest));
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        slots[i] = (CacheSlot){arena, slots[0].path, str_format(arena, "%zu", i)};
        Json *entry = json_new_object(arena);
        json_set_number(arena, entry, "n", (double)i);
        cache_put(slots[i], entry);
    }
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        assert_int_equal((int)json_number(json_get(cache_get(slots[i]), "n"), 0), i < 4 ? 0 : i);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_whole_verdict_counts),
        cmocka_unit_test(a_program_that_hangs_is_given_up),
        cmocka_unit_test(a_server_that_says_nothing_is_given_up),
        cmocka_unit_test(a_cache_file_keeps_its_newest_entries),
    };
    return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
