/* One run of a declared program, with its words sorted into options and operands. */
#ifndef TAMA_SHELL_PROGRAMS_INVOCATION_H
#define TAMA_SHELL_PROGRAMS_INVOCATION_H

#include "scanner/model/commands.h"
#include "scanner/shell/files.h"

typedef struct {
    Role role;
    Str name;
    const Value *value; /* the empty text if it has none */
    Field *field;       /* the word that holds the value */
    bool certain;       /* it is given on every path */
    size_t position;    /* how many operands stand before it */
} Option;

typedef struct {
    Shell *shell;
    const Command *command;
    Str verb;
    Fields words; /* all that follow the name and the subcommands */
    VEC(Option) options;
    Fields operands;
    Fields rest; /* for what runs something else: the words from where its own options end */
} Invocation;

/* Sorts invocation->words. */
void invocation_parse(Invocation *invocation);
/* Takes in the folder or the file that an option before a subcommand gives, as in git -C FOLDER
 * add. */
void invocation_read_leading(Invocation *invocation, Fields words);

/* The last option of that role, or NULL. */
const Option *invocation_option(const Invocation *invocation, Role role);

/* Whether one is given on every path. An option that prevents a copy counts only then. */
bool invocation_surely(const Invocation *invocation, Role role);

/* Whether one of the space-separated options is given. */
bool invocation_names(const Invocation *invocation, const char *names);

/* The value of the last of those options; empty if none is given. */
Str invocation_text(const Invocation *invocation, const char *names);

bool invocation_is_recursive(const Invocation *invocation);
/* The links to stores below a folder that it takes, if it follows links; otherwise none. */
ValueList invocation_followed_links(const Invocation *invocation, const Value *folder);

static inline bool has_trait(const Invocation *invocation, Trait trait)
{
    return invocation->command->traits & trait;
}

/* What each Action does. */
typedef Status Program(Invocation *invocation);
Program program_copy;                                  /* transfer.c; it also moves and links */
Program program_archive, program_send;                 /* pack.c */
Program program_compress, program_filter, program_tee; /* filter.c */
Program program_jq;                                    /* jq.c */
Program program_wrap, program_interpret;               /* launch.c */
Program program_xargs;                                 /* xargs.c */
Program program_database, program_keychain;            /* vault.c */
Program program_list;                                  /* listing.c */
Program program_stage;                                 /* stage.c */
Program program_session;                               /* session.c */
Program program_template;                              /* template.c */
Program program_find;                                  /* find.c */
Program program_robocopy, program_xcopy, program_cmd, program_powershell; /* windows.c */

/* filter.c: prints what a program made, or writes it to the file that its options name. */
void invocation_deliver(Invocation *invocation, const Value *result);

/* launch.c: bytes that pass to or from another machine or user forget their path, because the same
 * path there is not the store that they came from. NULL gives NULL. */
const Value *invocation_carry_over(Shell *shell, const Value *value);
/* xargs.c: a command with `item` in place of each `marker`; and running one as a child. */
Fields invocation_fill(Shell *shell, Fields pattern, Str marker, const Value *item);
Status invocation_spawn(Shell *shell, Fields command);

#endif
