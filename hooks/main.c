/* The thin `tama`. Starting up is most of a hook's cost, so whatever needs a heavy library is left
 * to a helper program. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "hooks/cli/commands.h"
#include "scanner/base/places.h"

static const Usage usage = {.name = "tama"};

/* The scanner goes by the name of the command, which stands just before its arguments. */
static int command_scanner(Arena *arena, char **args)
{
    bool is_scan = str_is(str_from(args[-1]), "scan");
    const char *helper = places_helper(arena, is_scan ? "tama-walk" : "tama-scan").ptr;
    execv(helper, args - 1);
    Error error;
    fail(&error, "cannot run the scanner, %s: %s; install tama again", helper, strerror(errno));
    return command_failed(arena, &usage, &error);
}

static const struct {
    const char *name, *summary;
    int (*run)(Arena *arena, char **args);
} commands[] = {
    {"scan", "find credential-store copies in files, commits and archives", command_scanner},
    {"sweep", "find copies that already exist in a home, archive or image", command_scanner},
    {"install", "guard your coding agents, or this repository's commits", command_install},
    {"uninstall", "undo that", command_uninstall},
    {"doctor", "prove that each guard is alive", command_doctor},
    {"explain", "show how a command or file is read, and what each gate says", command_explain},
    {"log", "show recent refusals", command_log},
    {"allow", "let a refused call through", command_allow},
    {"trust", "let agents change a checkout that is not your own", command_trust},
    {"stores", "list the credential stores", command_stores},
    {"hooks", "declare, list and remove gates", command_hooks},
    {"hook", "answer one tool call; harnesses run this", command_hook},
};

static void print_help(FILE *out)
{
    fputs("usage: tama COMMAND [ARGUMENT...]\n"
          "       tama --version | --help\n\n"
          "Keeps coding agents from copying a credential store, changing source that someone\n"
          "else owns, and raising a keychain prompt.\n\n",
          out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-10s %s\n", commands[i].name, commands[i].summary);
    fputs("\n`tama COMMAND --help` gives a command's options, and `man tama` the manual.\n", out);
}

static int run(Arena *arena, char **args)
{
    if (!args[0]) {
        print_help(stderr);
        return STATUS_ERROR;
    }
    Str name = str_from(args[0]);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (str_is(name, commands[i].name))
            return commands[i].run(arena, args + 1);
    if (str_is(name, "help") && args[1])
        return run(arena, (char *[]){args[1], "--help", NULL});
    if (str_in(name, "--help -h help"))
        print_help(stdout);
    else if (str_is(name, "--version"))
        puts("tama " TAMA_VERSION);
    else
        return options_misuse(&usage, "unknown command \"%s\"", args[0]);
    return STATUS_OK;
}

int main(int argc, char **argv)
{
    Arena arena = arena_for_process();
    int status = run(&arena, argc > 0 ? argv + 1 : argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        Error error;
        fail(&error, "cannot write the output: %s", strerror(errno));
        status = command_failed(&arena, &usage, &error);
    }
    arena_release(&arena);
    return status;
}
