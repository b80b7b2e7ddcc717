/* PowerShell's commands and pipelines, as calls.
 *
 *     Copy-Item a -Destination b -Recurse     Copy-Item(a, Destination: b, Recurse: true)
 *     a | Set-Content b,  and  a > b          Set-Content(b, InputObject: a)
 *     a | docker cp - b                       &("docker", "cp", "-", "b", input: a)
 *     a | ForEach-Object {...}                a loop
 */
#include "scanner/source/syntax/powershell.h"

/* The first few are also the names of programs. */
enum { UNIX_ALIASES = 6 };
static const char *const aliases[][2] = {
    {"cp copy cpi", "Copy-Item"},
    {"mv move mi", "Move-Item"},
    {"ren rni", "Rename-Item"},
    {"rm del erase rd ri rmdir", "Remove-Item"},
    {"cat gc type", "Get-Content"},
    {"ls dir gci", "Get-ChildItem"},
    {"cd chdir sl pushd", "Set-Location"},
    {"echo write", "Write-Output"},
    {"% foreach", "ForEach-Object"},
    {"? where", "Where-Object"},
    {"select", "Select-Object"},
    {"sort", "Sort-Object"},
    {"tee", "Tee-Object"},
    {"gi", "Get-Item"},
    {"ni", "New-Item"},
    {"sc", "Set-Content"},
    {"ac", "Add-Content"},
    {"rvpa", "Resolve-Path"},
    {"iex", "Invoke-Expression"},
    {"irm", "Invoke-RestMethod"},
    {"iwr", "Invoke-WebRequest"},
    {"saps start", "Start-Process"},
};

#define VERBS                                                                                      \
    "add compress convert convertfrom convertto copy expand export foreach get import invoke "     \
    "join move new out pop push remove rename resolve select set sort split start tee test where " \
    "write"

/* The parameters that take no value, and those that do. A beginning of a name stands for it. */
#define SWITCHES                                                                                   \
    "recurse force raw passthru append nonewline whatif confirm verbose leaf leafbase parent "     \
    "resolve file directory hidden container compress ashashtable asbytestream wait nonewwindow "  \
    "noclobber unique descending usebasicparsing asplaintext update"
#define PARAMETERS                                                                                 \
    "path literalpath destination value exclude include filter itemtype target childpath name "    \
    "filepath inputobject argumentlist expandproperty property encoding erroraction"
#define IDLE_PARAMETERS "force resolve verbose confirm encoding erroraction ea warningaction"

typedef struct {
    Node *callee;
    bool is_own; /* a function of this file */
    NodeChain paths, positional, named;
} Command;

static bool at_redirection(const Parser *p)
{
    return p->token->kind == TOKEN_PUNCT && str_find_byte(p->token->text, '>') != NOT_FOUND;
}

static bool at_command_end(const Parser *p)
{
    return at_line_end(p) || at_any(p, "| || && &");
}

static Node *labelled(Parser *p, Str label, Node *value)
{
    Node *pair = node_over(p, NODE_PAIR, value, value);
    pair->a = NULL;
    pair->text = label;
    return pair;
}

/* Pieces with no blank between them are one word. */
static Node *parse_word(Parser *p)
{
    NodeChain pieces = {0};
    do {
        bool is_text =
            at_option(p) || (at_name(p) && !at_variable(p)) || p->token->kind == TOKEN_JUNK;
        const Token *before = p->token;
        chain_add(&pieces, is_text ? node_take(p, NODE_STRING) : parse_powershell_value(p));
        if (p->token == before)
            advance(p);
    } while (!at_command_end(p) && !p->token->after_space && !AT(p, ",") && !at_redirection(p) &&
             !AT(p, "(") && !AT(p, "{"));
    return with_home(p, pieces.first == pieces.last
                            ? pieces.first
                            : node_over(p, NODE_TEMPLATE, pieces.first, NULL));
}

/* a, b is a list, except to a program, to which a,b is one word. */
static Node *parse_words(Parser *p, bool is_program)
{
    if (AT(p, "@") && peek(p)->kind != TOKEN_OPEN) {
        advance(p);
        return node_over(p, NODE_SPREAD, parse_powershell_value(p), NULL);
    }
    NodeChain words = {0};
    bool is_joined = is_program;
    for (chain_add(&words, parse_word(p)); ACCEPT(p, ",") && !at_command_end(p);
         chain_add(&words, parse_word(p))) {
        is_joined &= !p->token->after_space;
        chain_add(&words, is_joined ? node_string(p, S(",")) : NULL);
    }
    return words.first == words.last
               ? words.first
               : node_over(p, is_joined ? NODE_TEMPLATE : NODE_LIST, words.first, NULL);
}

/* The first of the names that starts so, or an empty one. */
static Str spelled_out(Str start, const char *names)
{
    Str rest = str_from(names);
    for (Str name; str_next(&rest, ' ', &name);)
        if (str_starts(name, start))
            return name;
    return S("");
}

static Str parameter_here(Parser *p, bool is_own)
{
    Str name = str_lower(p->arena, str_skip(p->token->text, 1));
    str_strip_suffix(&name, S(":"));
    if (is_own || str_in(name, PARAMETERS " " SWITCHES))
        return name;
    Str whole = spelled_out(name, "recurse force " PARAMETERS " " SWITCHES);
    return whole.len ? whole : name;
}

static void parse_named_argument(Parser *p, Command *command)
{
    Str name = parameter_here(p, command->is_own);
    bool has_value = str_ends(advance(p)->text, S(":"));
    bool is_switch = command->is_own ? map_get(&p->switches, name) != NULL : str_in(name, SWITCHES);
    has_value =
        !at_command_end(p) && (has_value || (!is_switch && !at_option(p) && !at_redirection(p)));
    Node *value = has_value ? parse_words(p, false) : node_name(p, S("true"));
    if (!command->is_own && str_in(name, IDLE_PARAMETERS) && value->kind <= NODE_NAME)
        return;
    /* A path keeps the first position, so that what follows it has the second. */
    bool is_path = !command->is_own && str_in(name, "path literalpath filepath");
    chain_add(is_path ? &command->paths : &command->named, labelled(p, name, value));
}

/* Adds the file that takes the output, if this is one, to `outputs`. */
static void parse_redirection(Parser *p, NodeChain *outputs)
{
    Node *mark = node_take(p, NODE_NAME);
    if (str_contains(mark->text, S("&")) || at_command_end(p))
        return;
    Node *file = parse_word(p);
    bool is_output = !is_digit(mark->text.ptr[0]) || mark->text.ptr[0] == '1';
    mark->text = str_ends(mark->text, S(">>")) ? S("Add-Content") : S("Set-Content");
    if (is_output && !(file->kind == NODE_NAME && str_is(file->text, "null")))
        chain_add(outputs, node_over(p, NODE_CALL, mark, file));
}

static Node *redirected(Parser *p, Node *node, Node *output)
{
    if (!output)
        return node;
    output->next = NULL;
    output->b->next = labelled(p, S("InputObject"), node);
    output->start = node->start;
    return node_end(p, output);
}

static Node *parse_program(Parser *p, Node *input, NodeChain *outputs)
{
    Node *callee = node_new(p, NODE_NAME);
    if (at_any(p, "& ."))
        advance(p);
    NodeChain words = {0};
    chain_add(&words, at_limit(p) ? NULL : parse_word(p));
    while (!at_command_end(p)) {
        if (at_redirection(p))
            parse_redirection(p, outputs);
        else
            chain_add(&words, parse_words(p, true));
    }
    callee->text = S("&");
    if (words.first) {
        callee->start = words.first->start;
        callee->end = words.first->end;
        str_strip_suffix(&words.first->text, words.first->kind == NODE_STRING ? S(".exe") : S(""));
    }
    chain_add(&words, input ? labelled(p, S("input"), input) : NULL);
    return node_over(p, NODE_CALL, callee, words.first);
}

static Node *named_value(const Command *command, const char *names)
{
    for (Node *pair = command->named.first; pair; pair = pair->next)
        if (str_in(pair->text, names))
            return pair->b;
    return NULL;
}

Node *lower_each(Parser *p, Node *items, Node *body, bool filters)
{
    Node *result = node_over(p, NODE_YIELD, filters ? node_name(p, S("$_")) : body, NULL);
    return any_of(p, for_each(p, items, filters ? node_over(p, NODE_IF, body, result) : result));
}

/* { code }, or  Name -eq value. */
static Node *body_for_each(Parser *p, const Command *command)
{
    Node *first = named_value(command, "process parallel filterscript property membername");
    first = first ? first : command->positional.first;
    if (!first)
        return node_new(p, NODE_OPAQUE);
    if (first->kind != NODE_STRING)
        return first->kind == NODE_FUNCTION ? first->b : node_over(p, NODE_CALL, first, NULL);
    Node *member = node_member(p, node_name(p, S("$_")), first->text);
    Node *test = command->named.last;
    return test && test->b != first
               ? lower_operator(p, str_concat(p->arena, S("-"), test->text), member, test->b)
               : member;
}

/* Picking some items leaves any of them. Picking some properties leaves no others. */
static Node *lower_selection(Parser *p, const Command *command, Node *input)
{
    Node *expanded = named_value(command, "expandproperty");
    Node *names = expanded                    ? expanded
                  : command->positional.first ? command->positional.first
                                              : named_value(command, "property");
    NodeChain fields = {0};
    NODE_EACH (name, names && names->kind == NODE_LIST ? names->a : names)
        if (name->kind == NODE_STRING && !str_is(name->text, "*"))
            chain_add(&fields,
                      labelled(p, name->text, node_member(p, node_name(p, S("$_")), name->text)));
    Node *item = !fields.first ? node_name(p, S("$_"))
                 : expanded    ? fields.first->b
                               : node_over(p, NODE_RECORD, fields.first, NULL);
    return lower_each(p, input, item, false);
}

/* New-Object System.IO.StreamWriter(a, b) */
static Node *lower_construction(Parser *p, const Command *command)
{
    Node *type = named_value(command, "typename");
    Node *arguments = named_value(command, "argumentlist");
    Node *positional = command->positional.first;
    arguments = arguments ? arguments : type ? positional : positional ? positional->next : NULL;
    type = type ? type : positional;
    if (named_value(command, "property"))
        return named_value(command, "property");
    if (!type || type->kind != NODE_STRING)
        return NULL;
    Str name = str_slice(type->text, 0, str_find_byte(type->text, '['));
    type->kind = NODE_NAME;
    type->text = str_skip(name, str_find_last_byte(name, '.') + 1);
    type->next = NULL;
    return node_over(p, NODE_CALL, type,
                     arguments && arguments->kind == NODE_LIST ? arguments->a : arguments);
}

/* Add-Member Name value  is  input.Name = value. */
static Node *lower_addition(Parser *p, const Command *command, Node *input)
{
    Node *name = named_value(command, "notepropertyname name");
    Node *value = named_value(command, "notepropertyvalue value");
    Node *word = command->positional.first;
    word = word && str_eq_nocase(word->text, S("NoteProperty")) ? word->next : word;
    value = value ? value : name ? word : word ? word->next : NULL;
    name = name ? name : word;
    input = input ? input : named_value(command, "inputobject");
    if (!input || !name || !value)
        return NULL;
    name->next = value->next = NULL;
    return node_over(p, NODE_BIND, node_over(p, NODE_INDEX, input, name), value);
}

/* Set-Variable Name value  is  $Name = value. */
static Node *lower_variable(Parser *p, const Command *command)
{
    Node *name = named_value(command, "name"), *value = named_value(command, "value");
    name = name ? name : command->positional.first;
    value = value ? value : command->positional.last;
    if (!name || !value || name == value || name->kind != NODE_STRING)
        return NULL;
    return node_over(p, NODE_BIND, node_name(p, str_concat(p->arena, S("$"), name->text)), value);
}

/* A new name lies beside the old one: ($old = path), "$old/../name". */
static void lower_renaming(Parser *p, Command *command)
{
    Node *path = command->paths.first ? command->paths.first->b : command->positional.first;
    Node *name = named_value(command, "newname");
    name = name ? name : command->positional.last;
    if (!path || !name || name == path)
        return;
    path->next = name->next = NULL;
    Node *old = node_declaration(p, node_name(p, S("$old name")), path);
    if (name->kind == NODE_STRING && !str_contains(name->text, S("/"))) {
        Node *folder = node_name(p, old->a->text);
        folder->next = node_string(p, S("/../"));
        folder->next->next = name;
        name = node_over(p, NODE_TEMPLATE, folder, NULL);
    }
    *command = (Command){.callee = command->callee};
    chain_add(&command->positional, old);
    chain_add(&command->positional, name);
}

static Node *lower_command(Parser *p, Command *command, Node *input)
{
    Str name = command->is_own ? S("") : str_lower(p->arena, command->callee->text);
    if (input && str_in(name, "foreach-object where-object"))
        return lower_each(p, input, body_for_each(p, command), name.ptr[0] == 'w');
    if (input && str_is(name, "select-object"))
        return lower_selection(p, command, input);
    Node *made = str_is(name, "new-object") ? lower_construction(p, command) : NULL;
    made = str_is(name, "add-member") ? lower_addition(p, command, input) : made;
    made = str_in(name, "set-variable new-variable") ? lower_variable(p, command) : made;
    if (made)
        return made;
    Node *given = str_is(name, "invoke-command") ? named_value(command, "argumentlist") : NULL;
    Node *block = given ? named_value(command, "scriptblock") : NULL;
    if (block)
        return node_over(p, NODE_CALL, block, given->kind == NODE_LIST ? given->a : given);
    if (str_is(name, "rename-item"))
        lower_renaming(p, command);
    if (command->is_own && input) { /* which parameter takes it is not known: the next one */
        chain_add(&command->positional, input);
        input = NULL;
    }
    chain_add(&command->paths, command->positional.first);
    chain_add(&command->paths, command->named.first);
    chain_add(&command->paths, input ? labelled(p, S("InputObject"), input) : NULL);
    Node *call = node_over(p, NODE_CALL, command->callee, command->paths.first);
    call->flags = command->is_own ? 0 : NODE_COMMAND;
    return call;
}

/* On Unix, cp and its kind are the programs, which their options show. */
static bool has_foreign_options(Parser *p)
{
    Parser ahead = *p;
    for (advance(&ahead); !at_command_end(&ahead); advance(&ahead)) {
        Str word = ahead.token->text;
        if (at_option(&ahead) ? word.len <= strlen("-rf") && !str_in(word, "-r -R -fo -ea")
                              : ahead.token->after_space && str_starts(word, S("--")))
            return true;
    }
    return false;
}

/* The cmdlet or the function that the word here names; empty for a program. */
static Str command_name(Parser *p, bool *is_own)
{
    Str word = p->token->text, lower = str_lower(p->arena, word);
    *is_own = map_get(&p->functions, lower);
    for (size_t i = 0; i < COUNT_OF(aliases) && !*is_own; i++)
        if (str_in(lower, aliases[i][0]))
            return i < UNIX_ALIASES && has_foreign_options(p) ? S("") : str_from(aliases[i][1]);
    size_t dash = str_find_byte(word, '-');
    bool is_cmdlet = dash != NOT_FOUND && str_find_byte(word, '.') == NOT_FOUND &&
                     (is_upper(word.ptr[0]) || str_in(str_slice(lower, 0, dash), VERBS));
    return *is_own || is_cmdlet ? word : S("");
}

static Node *parse_command(Parser *p, Node *input, NodeChain *outputs)
{
    Command command = {0};
    Str name = at_name(p) ? command_name(p, &command.is_own) : S("");
    if (name.len == 0)
        return parse_program(p, input, outputs);
    command.callee = node_take(p, NODE_NAME);
    command.callee->text = name;
    while (!at_command_end(p)) {
        if (at_redirection(p))
            parse_redirection(p, outputs);
        else if (at_option(p))
            parse_named_argument(p, &command);
        else
            chain_add(&command.positional, parse_words(p, false));
    }
    return lower_command(p, &command, input);
}

Node *parse_pipeline(Parser *p)
{
    uint32_t start = p->token->start;
    Node *node = NULL;
    do {
        NodeChain outputs = {0};
        if (at_any(p, "& .") || (at_name(p) && !at_variable(p))) {
            node = parse_command(p, node, &outputs);
        } else {
            keep_stray(p, node);
            node = parse_powershell_expression(p);
            while (!at_line_end(p) && at_redirection(p))
                parse_redirection(p, &outputs);
        }
        node->start = start;
        node = redirected(p, node_end(p, node), outputs.first);
    } while (ACCEPT(p, "|"));
    return node;
}
