#include "scanner/shell/programs/invocation.h"

#include "scanner/base/limits.h"

typedef struct {
    Invocation *invocation;
    size_t next; /* the first word not yet read */
    Field *field;
    const Value *word; /* the alternative of `field` being read */
} Reader;

static bool takes_value(Role role)
{
    return role >= ROLE_VALUES;
}

static bool looks_like_option(Str word)
{
    return word.len > 1 && word.ptr[0] == '-';
}

/* `attached` has a NULL .ptr if the option's own word holds no value. */
static void add_option(Reader *r, Role role, Str name, Str attached)
{
    Invocation *invocation = r->invocation;
    Arena *arena = invocation->shell->arena;
    Fields words = invocation->words;
    Option option = {role, name, value_empty(), r->field, .position = invocation->operands.len};
    option.certain = !r->field->optional && r->field->value == r->word;
    if (attached.ptr) {
        option.value = value_text(arena, attached, r->word->trace);
    } else if (takes_value(role) && r->next < words.len) {
        option.field = &words.items[r->next++];
        option.value = option.field->value;
    }
    VEC_PUSH(arena, &invocation->options, option);
    while ((role == ROLE_EXCLUDES || role == ROLE_ONLY) && !attached.ptr && r->next < words.len &&
           !looks_like_option(field_text(words, r->next)) && !str_starts(name, S("--"))) {
        option.value = words.items[r->next++].value;
        VEC_PUSH(arena, &invocation->options, option);
    }
}

/* Reads `word` as one option if it is declared so, whole or as name=value. */
static bool read_whole(Reader *r, Str word)
{
    size_t length;
    size_t equals = str_find_byte(word, '=');
    Str name = str_slice(word, 0, equals);
    Role role = command_role(r->invocation->command, name, &length);
    if (!role && !str_starts(word, S("--")))
        return false;
    Str attached = equals != NOT_FOUND ? str_skip(word, equals + 1) : (Str){0};
    if (length != NOT_FOUND && length < name.len + (equals == NOT_FOUND))
        attached = str_skip(word, length);
    add_option(r, role, str_slice(name, 0, length), attached);
    return true;
}

/* -abc, or tar's abc, whose values all follow in words of their own. */
static void read_letters(Reader *r, Str letters, bool may_attach)
{
    Arena *arena = r->invocation->shell->arena;
    for (size_t i = 0;
         i < letters.len && i < LIMIT_SHELL_OPTION_LETTERS && letters.ptr[i] != HOLE_OPEN; i++) {
        size_t length;
        Str name = str_concat(arena, S("-"), str_slice(letters, i, i + 1));
        Role role = command_role(r->invocation->command, name, &length);
        bool attaches =
            may_attach && takes_value(role) && (i + 1 < letters.len || length != NOT_FOUND);
        add_option(r, role, name, attaches ? str_skip(letters, i + 1) : (Str){0});
        if (attaches)
            return;
    }
}

/* Reads the alternatives of r->field that are options, and gives the others, or NULL. */
static const Value *read_options(Reader *r)
{
    const Value *others = NULL;
    size_t first = r->next;
    size_t furthest = first;
    VALUE_EACH (word, r->field->value) {
        Str text = word->text;
        size_t name = shell_name_length(text);
        r->word = word;
        r->next = first;
        if (looks_like_option(text)) {
            if (!read_whole(r, text))
                read_letters(r, str_skip(text, 1), true);
        } else if (first == 1 && has_trait(r->invocation, TRAIT_TAR) && name == text.len) {
            read_letters(r, text, false);
        } else if (!name || str_at(text, name) != '=' || !read_whole(r, text)) {
            others = value_either(r->invocation->shell->machine, others, word);
        }
        furthest = r->next > furthest ? r->next : furthest;
    }
    r->next = furthest;
    return others;
}

static bool runs_another(const Command *command)
{
    return command->action == ACTION_WRAP || command->action == ACTION_XARGS ||
           (command->action == ACTION_INTERPRET && !(command->traits & TRAIT_OPTIONS));
}

/* A lone dash is su's and env's option. Unknown words are options too where more must follow. */
static bool is_wrappers_own(const Invocation *invocation, size_t at)
{
    Fields words = invocation->words;
    const Field *field = &words.items[at];
    if (invocation->command->action != ACTION_WRAP)
        return false;
    bool is_unknown = value_is_unknown(field->value) && at + 1 < words.len;
    bool precedes_option = has_trait(invocation, TRAIT_REMOTE) && invocation->operands.len &&
                           looks_like_option(field_text(words, at + 1));
    return str_is(field_text(words, at), "-") ||
           (is_unknown && (precedes_option || (field->several && field->optional)));
}

void invocation_parse(Invocation *invocation)
{
    Shell *shell = invocation->shell;
    const Command *command = invocation->command;
    Fields words = invocation->words;
    Reader r = {.invocation = invocation};
    bool options_ended = false;
    while (r.next < words.len && machine_spend(shell->machine, 1)) {
        size_t at = r.next++;
        r.field = &words.items[at];
        if (!options_ended && str_is(field_text(words, at), "--")) {
            options_ended = true;
            continue;
        }
        Field operand = *r.field;
        operand.value = options_ended ? operand.value : read_options(&r);
        if (!operand.value || is_wrappers_own(invocation, at))
            continue;
        if (runs_another(command) && invocation->operands.len == command->skip) {
            invocation->rest = fields_from(words, at);
            return;
        }
        VEC_PUSH(shell->arena, &invocation->operands, operand);
        options_ended |= runs_another(command) && invocation_option(invocation, ROLE_PROGRAM);
    }
}

void invocation_read_leading(Invocation *invocation, Fields words)
{
    for (size_t i = 1, length; i + 1 < words.len; i++) {
        Str name = field_text(words, i);
        Role role = command_role(invocation->command, name, &length);
        if (role == ROLE_FOLDER || role == ROLE_INPUT)
            VEC_PUSH(invocation->shell->arena, &invocation->options,
                     (Option){role, name, words.items[i + 1].value, &words.items[i + 1],
                              .certain = true});
    }
}

const Option *invocation_option(const Invocation *invocation, Role role)
{
    for (size_t i = invocation->options.len; i > 0; i--)
        if (invocation->options.items[i - 1].role == role)
            return &invocation->options.items[i - 1];
    return NULL;
}

bool invocation_surely(const Invocation *invocation, Role role)
{
    for (size_t i = 0; i < invocation->options.len; i++)
        if (invocation->options.items[i].role == role && invocation->options.items[i].certain)
            return true;
    return false;
}

bool invocation_names(const Invocation *invocation, const char *names)
{
    for (size_t i = 0; i < invocation->options.len; i++)
        if (str_in(invocation->options.items[i].name, names))
            return true;
    return false;
}

Str invocation_text(const Invocation *invocation, const char *names)
{
    for (size_t i = invocation->options.len; i > 0; i--)
        if (str_in(invocation->options.items[i - 1].name, names))
            return value_alternative(invocation->options.items[i - 1].value, 0)->text;
    return S("");
}

bool invocation_is_recursive(const Invocation *invocation)
{
    /* In rsync $OPTIONS folder/ there/, the options must be what makes it so. */
    Fields operands = invocation->operands;
    bool hides_options = operands.len > 2 && value_is_unknown(operands.items[0].value);
    return (has_trait(invocation, TRAIT_RECURSIVE) || hides_options ||
            invocation_option(invocation, ROLE_RECURSIVE)) &&
           !invocation_surely(invocation, ROLE_FLAT);
}

ValueList invocation_followed_links(const Invocation *invocation, const Value *folder)
{
    bool follows = has_trait(invocation, TRAIT_FOLLOWS)
                       ? !invocation_surely(invocation, ROLE_FOLLOW)
                       : invocation_option(invocation, ROLE_FOLLOW) != NULL;
    return follows && invocation_is_recursive(invocation)
               ? world_links_below(invocation->shell->machine, folder)
               : (ValueList){0};
}
