/* Matching a call with the "calls" of stores.json, and the actions that only pass values on. */
#include "scanner/source/library/library.h"

#include "scanner/base/buf.h"
#include "scanner/source/eval/link.h"

static const Value *do_keep(Interp *in, const Operands *op)
{
    (void)in;
    return op->from;
}

static const Value *do_format(Interp *in, const Operands *op)
{
    return op->from ? format_percent(in, op->from, arguments_after(op->call->arguments, 1)) : NULL;
}

static const Value *do_words(Interp *in, const Operands *op)
{
    return op->from ? joined(in, op->from, value_text(in->arena, S(" "), NULL)) : NULL;
}

/* Flags may change what a pattern matches, so one that is given any stays unknown. */
static const Value *do_regex(Interp *in, const Operands *op)
{
    if (!op->from)
        return NULL;
    bool is_plain = op->call->arguments.len == 1 && op->from->kind == VALUE_TEXT;
    return object_new(
        in, (Object){.kind = OBJECT_REGEX, .value = is_plain ? op->from : value_unknown()});
}

static const Value *do_encode(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    const Value *bytes = call->self ? encoded_bytes(in, call->self) : NULL;
    for (size_t i = 0; !bytes && i < call->arguments.len; i++)
        bytes = encoded_bytes(in, call->arguments.items[i].value);
    if (!bytes &&
        (world_is_some_content(call->self) || world_is_some_content(argument_at(call, 0))))
        return world_some_content();
    return bytes;
}

static const Value *do_serialise(Interp *in, const Operands *op)
{
    return op->from && op->from->kind != VALUE_TEXT ? document_text(in, op->from) : NULL;
}

static const Value *do_discard(Interp *in, const Operands *op)
{
    (void)op;
    return object_new(in, (Object){.kind = OBJECT_DISCARD});
}

/* --creds-file as creds_file, or in JavaScript as credsFile. */
static Str option_field(Interp *in, Str flag, bool is_camel)
{
    Buf name = {.arena = in->arena};
    for (size_t i = 0; i < flag.len; i++) {
        if (flag.ptr[i] != '-')
            buf_add_byte(&name, flag.ptr[i]);
        else if (is_camel && is_lower(str_at(flag, i + 1)))
            buf_add_byte(&name, (char)(flag.ptr[++i] - 'a' + 'A'));
        else
            buf_add_byte(&name, '_');
    }
    return buf_str(&name);
}

/* The default of --creds is what a later args.creds may hold. */
static const Value *do_option(Interp *in, const Operands *op)
{
    if (!op->with || !op->with->trace)
        return NULL;
    Str flags = S("");
    for (size_t i = 0; i < op->call->arguments.len && !str_contains(flags, S("--")); i++)
        if (op->call->arguments.items[i].label.len == 0)
            value_is_known(op->call->arguments.items[i].value, &flags);
    size_t dashes = str_find(flags, S("--"));
    Str flag = str_skip(flags, dashes == NOT_FOUND ? 0 : dashes + 2);
    Str name =
        option_field(in, str_slice(flag, 0, str_find_byte(flag, ' ')), has_trait(op, CALL_CAMEL));
    if (name.len == 0)
        return NULL;
    remember_field(in, name, name, value_through(in->arena, op->with, in->place, NULL));
    return op->call->self;
}

static Doing *const actions[DOES_COUNT] = {
    [DOES_COPY] = do_copy,
    [DOES_COPY_TREE] = do_copy,
    [DOES_LINK] = do_link,
    [DOES_HARD_LINK] = do_link,
    [DOES_MOVE] = do_link,
    [DOES_READ] = do_read,
    [DOES_WRITE] = do_write,
    [DOES_STREAM] = do_write,
    [DOES_ASSIGN] = do_assign,
    [DOES_OPEN] = do_open,
    [DOES_CREATE] = do_create,
    [DOES_ARCHIVE] = do_create,
    [DOES_UNPACK] = do_unpack,
    [DOES_FILL] = do_fill,
    [DOES_KEEP] = do_keep,
    [DOES_ENCODE] = do_encode,
    [DOES_SERIALISE] = do_serialise,
    [DOES_DISCARD] = do_discard,
    [DOES_HOME] = do_home,
    [DOES_VARIABLE] = do_variable,
    [DOES_EXPAND] = do_expand,
    [DOES_INPUT] = do_input,
    [DOES_CHDIR] = do_chdir,
    [DOES_JOIN] = do_join,
    [DOES_PARENT] = do_parent,
    [DOES_NAME] = do_name,
    [DOES_SIBLING] = do_sibling,
    [DOES_RELATIVE] = do_relative,
    [DOES_LIST_NAMES] = do_list,
    [DOES_LIST_PATHS] = do_list,
    [DOES_WALK] = do_walk,
    [DOES_WALK_LEVELS] = do_walk,
    [DOES_GLOB] = do_glob,
    [DOES_GLOB_TREE] = do_glob,
    [DOES_PATTERNS] = do_patterns,
    [DOES_OPTION] = do_option,
    [DOES_RUN] = do_run,
    [DOES_COMMAND] = do_command,
    [DOES_ARGUMENT] = do_argument,
    [DOES_START] = do_start,
    [DOES_DATABASE] = do_database,
    [DOES_SQL] = do_sql,
    [DOES_EXTENSION] = do_extension,
    [DOES_STEM] = do_stem,
    [DOES_SPLIT_EXTENSION] = do_split_extension,
    [DOES_WITH_EXTENSION] = do_with_extension,
    [DOES_ANCESTORS] = do_ancestors,
    [DOES_SEPARATOR] = do_separator,
    [DOES_FORMAT] = do_format,
    [DOES_WORDS] = do_words,
    [DOES_REGEX] = do_regex,
    [DOES_RECORD] = do_record,
    [DOES_SHAPE] = do_shape,
    [DOES_CALL] = do_call,
    [DOES_PARTIAL] = do_partial,
    [DOES_PROMISE] = do_promise,
    [DOES_DEFINE] = do_define,
    [DOES_PROGRAM] = do_program,
    [DOES_SETTING] = do_setting,
    [DOES_CHILDREN] = do_children,
    [DOES_INVOKE] = do_invoke,
    [DOES_EVALUATE] = do_evaluate,
    [DOES_KEYCHAIN_ITEM] = do_item,
};

/* The last word of a module's name: "fs" of node:fs, "filepath" of path/filepath. */
static Str module_word(Str module)
{
    str_strip_suffix(&module, S("/promises"));
    size_t start = module.len;
    while (start && (is_word(module.ptr[start - 1]) || module.ptr[start - 1] == '-'))
        start--;
    return str_skip(module, start);
}

/* Whether the code knows the symbol as this word, by its own name or by its module's. */
static bool goes_by(const Symbol *symbol, Str word)
{
    if (str_is(symbol->name, "promises"))
        return str_is(word, "fs");
    bool is_module = symbol->name.len == 0 || str_is(symbol->name, "default");
    if (symbol->scope && dialect_in(symbol->scope)->ignores_case)
        return str_eq_nocase(symbol->name, word);
    return str_eq(symbol->name, word) || str_eq(symbol->called, word) ||
           (is_module && str_eq(module_word(symbol->module), word));
}

static bool is_qualified_by(const Symbol *symbol, Str qualifier)
{
    Str word = module_word(qualifier);
    if (!(symbol->parent ? goes_by(symbol->parent, word)
                         : str_eq(module_word(symbol->module), word)))
        return false;
    return word.len == qualifier.len || !symbol->parent ||
           is_qualified_by(symbol->parent, str_slice(qualifier, 0, qualifier.len - word.len - 1));
}

static bool is_receiver_for(Interp *in, const CallRule *rule, const Value *self)
{
    switch (rule->on) {
    case ON_TEXT:
        return self->kind == VALUE_TEXT || object_of(self, OBJECT_WRITER);
    case ON_ARCHIVE:
        return object_of(self, OBJECT_ARCHIVE);
    case ON_DATABASE:
        return object_of(self, OBJECT_DATABASE);
    case ON_COMMAND:
        return is_command(self);
    case ON_ENVIRONMENT:
        return is_environment(in, self);
    default:
        return true;
    }
}

static bool applies_in(const CallName *name, const Scope *scope)
{
    return name->rule->languages & dialect_in(scope)->bit;
}

const CallName *rules_named(Interp *in, const Scope *scope, Str word)
{
    return calls_named(in->machine->catalog->calls,
                       dialect_in(scope)->ignores_case ? str_lower(in->arena, word) : word);
}

static bool meets_condition(const CallRule *rule, const Invocation *call)
{
    if (!rule->when.position && !rule->when.labels.len)
        return true;
    VALUE_EACH (given, operand(call, &rule->when)) {
        const Object *constant = object_of(given, OBJECT_SYMBOL);
        Str word = constant                       ? constant->symbol->name
                   : truth_of(given) == TRUTH_YES ? S("true")
                                                  : S("");
        value_is_known(given, &word);
        bool is_met = rule->is.len == 0 && truth_of(given) != TRUTH_NO;
        for (size_t i = 0; i < rule->is.len; i++)
            is_met |= str_eq_nocase(word, rule->is.items[i]);
        if (is_met)
            return true;
    }
    return false;
}

bool name_matches(Interp *in, const CallName *name, const Invocation *call, const Symbol *callee)
{
    if (!applies_in(name, call->scope) || !meets_condition(name->rule, call))
        return false;
    if ((name->rule->traits & CALL_GLOBAL) && call->self)
        return false;
    if (name->is_method)
        return call->self && is_receiver_for(in, name->rule, call->self);
    return callee && (name->qualifier.len == 0 || is_qualified_by(callee, name->qualifier));
}

/* An unknown counts as a text only once no rule has claimed it by its name. */
static bool takes_unknown_as_text(const CallName *name, const Invocation *call)
{
    return name->is_method && name->rule->on == ON_TEXT && object_of(call->self, OBJECT_SYMBOL) &&
           applies_in(name, call->scope);
}

bool is_declared_as(Interp *in, const Scope *scope, Str word, Does does)
{
    for (const CallName *name = rules_named(in, scope, word); name; name = name->next)
        if (name->rule->does == does && applies_in(name, scope))
            return true;
    return false;
}

const Value *operand(const Invocation *call, const Operand *where)
{
    const Value *value = where->is_receiver ? call->self : NULL;
    for (size_t i = 0; !value && i < where->labels.len; i++)
        value = argument_labelled(call, where->labels.items[i]);
    return value || !where->position ? value : argument_at(call, where->position - 1);
}

static bool computes_path(Does does)
{
    switch (does) {
    case DOES_KEEP:
    case DOES_EXPAND:
    case DOES_JOIN:
    case DOES_PARENT:
    case DOES_NAME:
    case DOES_SIBLING:
    case DOES_EXTENSION:
    case DOES_STEM:
    case DOES_WITH_EXTENSION:
    case DOES_ANCESTORS:
        return true;
    default:
        return false;
    }
}

static const Value *apply(Interp *in, const CallRule *rule, const Invocation *call)
{
    if (!actions[rule->does])
        return NULL;
    Operands op = {call, rule, operand(call, &rule->from), operand(call, &rule->to),
                   operand(call, &rule->with)};
    if (op.from && has_trait(&op, CALL_WILDCARDS))
        op.from = paths_matched(in, call, op.from);
    const Value *cwd = in->cwd;
    const Value *under = operand(call, &rule->under);
    if (under)
        in->cwd = path_at(in, under);
    const Value *result = actions[rule->does](in, &op);
    if (under)
        in->cwd = cwd;
    if (result && rule->to.is_receiver && computes_path(rule->does))
        change_receiver(call);
    return result;
}

static const Value *call_declared(Interp *in, const Invocation *call, const Symbol *callee,
                                  Str word, bool lenient)
{
    for (const CallName *name = rules_named(in, call->scope, word); name; name = name->next) {
        bool fits =
            lenient ? takes_unknown_as_text(name, call) : name_matches(in, name, call, callee);
        const Value *result = fits ? apply(in, name->rule, call) : NULL;
        if (result)
            return result;
    }
    return NULL;
}

const Value *call_library(Interp *in, const Invocation *call, const Symbol *callee)
{
    const Value *result = call_declared(in, call, callee, call->name, false);
    if (!result && callee && !callee->parent && str_is(callee->name, "default"))
        result = call_declared(in, call, callee, module_word(callee->module), false);
    return result || !callee ? result : call_declared(in, call, callee, call->name, true);
}

static bool may_be_property(const Scope *scope, const CallName *name)
{
    Does does = name->rule->does;
    if (does == DOES_HOME || does == DOES_SEPARATOR || does == DOES_INPUT)
        return true;
    return name->is_method && (dialect_in(scope)->naming_calls || does == DOES_ENCODE ||
                               (computes_path(does) && does != DOES_JOIN));
}

/* A member is a call without arguments, where that call would only compute a path. */
const Value *library_property(Interp *in, Scope *scope, const Value *object, Str name)
{
    const Object *owner = object_of(object, OBJECT_SYMBOL);
    Symbol member = {.name = name, .parent = owner ? owner->symbol : NULL};
    Invocation call = {.scope = scope, .name = name, .self = object};
    for (const CallName *rule = rules_named(in, scope, name); rule; rule = rule->next) {
        const Value *value =
            may_be_property(scope, rule) && name_matches(in, rule, &call, owner ? &member : NULL)
                ? apply(in, rule->rule, &call)
                : NULL;
        if (value)
            return value;
    }
    return NULL;
}

bool is_environment(Interp *in, const Value *value)
{
    const Object *object = object_of(value, OBJECT_SYMBOL);
    const CallName *name =
        object ? calls_named(in->machine->catalog->calls, object->symbol->name) : NULL;
    for (; name; name = name->next)
        if (name->rule->does == DOES_ENVIRONMENT &&
            (!object->symbol->scope || applies_in(name, object->symbol->scope)) &&
            (name->qualifier.len == 0 || is_qualified_by(object->symbol, name->qualifier)))
            return true;
    return false;
}
