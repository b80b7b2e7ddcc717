/* Sign-ins that code puts together from parts, and where their tokens came from (model/lineage.h).
 */
#include "scanner/base/limits.h"
#include "scanner/source/eval/pattern.h"
#include "scanner/source/guess/guess.h"

static bool starts_with_word(const Value *value, const char *words)
{
    VALUE_EACH (item, value) {
        Str text = item->kind == VALUE_TEXT ? str_trim(item->text) : S("");
        size_t end = 0;
        while (is_word(str_at(text, end)))
            end++;
        Str rest = str_from(words);
        for (Str word; end < text.len && str_next(&rest, ' ', &word);)
            if (str_eq_nocase(str_slice(text, 0, end), word))
                return true;
    }
    return false;
}

/* The statement may be an earlier call's, as in prepare(statement).run(values). */
bool is_given_sql(const Invocation *call, const char *verbs)
{
    for (int step = 0; call && step < LIMIT_LINEAGE_STEPS; step++) {
        for (size_t i = 0; i < call->arguments.len && i < 2; i++)
            if (starts_with_word(call->arguments.items[i].value, verbs))
                return true;
        const Value *receiver = call->self;
        call = NULL;
        VALUE_EACH (item, receiver)
            call = object_of(item, OBJECT_SYMBOL) ? object_of(item, OBJECT_SYMBOL)->symbol->made_by
                                                  : call;
    }
    return false;
}

/* "fresh-by-name": a server's answer is not what it was sent. */
bool is_network_call(Interp *in, const Invocation *call)
{
    for (size_t i = 0; i < call->arguments.len; i++)
        if (starts_with_word(call->arguments.items[i].value, "http https"))
            return true;
    return name_says(in, call->name, WORDS_NETWORK) ||
           name_begins_with_any(call->name, in->machine->catalog->evidence[WORDS_FRESH]) ||
           receiver_says(in, call, WORDS_NETWORK);
}

static Lineage lineage_within(Interp *in, const Value *value, int *steps_left);

/* "loaded-by-name": vault.get(name), Account.find(id) */
static bool loads_a_record(Interp *in, const Invocation *call)
{
    return is_given_sql(call, "select") ||
           (name_says(in, call->name, WORDS_LOAD) &&
            (receiver_says(in, call, WORDS_DATABASE) || receiver_says(in, call, WORDS_RECORD) ||
             (call->arguments.len && receiver_says(in, call, WORDS_KEEPER))));
}

static Lineage lineage_of_call(Interp *in, const Invocation *call, int *steps_left)
{
    if (call->scope && loads_a_record(in, call))
        return LINEAGE_RECORD;
    if (call->scope && is_network_call(in, call))
        return LINEAGE_FRESH;
    Lineage lineage = lineage_within(in, call->self, steps_left);
    for (size_t i = 0; i < call->arguments.len; i++)
        lineage =
            lineage_higher(lineage, lineage_within(in, call->arguments.items[i].value, steps_left));
    return lineage;
}

/* What is known of the whole holds for its parts, so response.account is fresh. */
static Lineage lineage_of_symbol(Interp *in, const Symbol *symbol, int *steps_left)
{
    if (--*steps_left < 0 || symbol->is_free)
        return LINEAGE_UNKNOWN;
    Lineage lineage = symbol->made_by  ? lineage_of_call(in, symbol->made_by, steps_left)
                      : symbol->parent ? lineage_of_symbol(in, symbol->parent, steps_left)
                                       : LINEAGE_UNKNOWN;
    const Catalog *catalog = in->machine->catalog;
    if (lineage > LINEAGE_UNKNOWN)
        return lineage;
    lineage = lineage_of_name(catalog, symbol->name);
    if (symbol->type)
        lineage = lineage_higher(lineage, lineage_of_name(catalog, symbol->type->text));
    if (symbol->scope && symbol->scope->kind == SCOPE_OF_CLASS)
        lineage = lineage_higher(lineage, lineage_of_name(catalog, symbol->scope->class->name));
    bool is_parameter = !symbol->parent && !symbol->made_by && symbol->scope &&
                        symbol->scope->kind == SCOPE_OF_FUNCTION;
    return is_parameter && lineage == LINEAGE_UNKNOWN ? LINEAGE_GIVEN : lineage;
}

static Lineage lineage_within(Interp *in, const Value *value, int *steps_left)
{
    Lineage lineage = lineage_of_text(in->machine, value);
    VALUE_EACH (item, value) {
        const Object *unknown = object_of(item, OBJECT_SYMBOL);
        if (object_of(item, OBJECT_DATABASE))
            lineage = lineage_higher(lineage, LINEAGE_RECORD);
        if (unknown)
            lineage = lineage_higher(lineage, lineage_of_symbol(in, unknown->symbol, steps_left));
    }
    return lineage;
}

Lineage lineage_of_value(Interp *in, const Value *value)
{
    int steps_left = LIMIT_LINEAGE_STEPS;
    return lineage_within(in, value, &steps_left);
}

bool is_a_response(Interp *in, const Value *source)
{
    const Object *unknown = object_of(source, OBJECT_SYMBOL);
    if (unknown && unknown->symbol->made_by && unknown->symbol->made_by->scope)
        return is_network_call(in, unknown->symbol->made_by);
    Str text = source->kind == VALUE_TEXT ? source->text : S("");
    return str_starts(text, S("https://")) || str_starts(text, S("http://"));
}

static const Value *token_within(Interp *in, const Value *value, int *steps_left);

/* A field that is named as a token is, counts before what is spread into the record. */
static const Value *token_of_record(Interp *in, const Map *fields, int *steps_left)
{
    const Value *named = NULL, *spread = NULL;
    for (size_t i = 0; i < fields->entries.len && machine_spend(in->machine, 1); i++) {
        MapEntry field = fields->entries.items[i];
        const Value *value = field.value;
        const Value **token = field.key.len == 0 || is_digit(field.key.ptr[0]) ? &spread : &named;
        if (token == &spread || value->kind == VALUE_RECORD ||
            evidence_is_token_field(in->machine->catalog, field.key))
            *token = value_either(in->machine, *token, token_within(in, value, steps_left));
    }
    return named ? named : spread;
}

/* The texts that stand where a document's token does; NULL if it has none. */
static const Value *token_within(Interp *in, const Value *value, int *steps_left)
{
    const Value *token = NULL;
    VALUE_EACH (item, value) {
        const Value *one = item->kind == VALUE_TEXT ? item : NULL;
        if (object_of(item, OBJECT_SYMBOL) || object_of(item, OBJECT_DATABASE))
            one = lineage_text(in->arena, lineage_of_value(in, item));
        else if (item->kind == VALUE_LIST && item->list->len && --*steps_left >= 0) /* of bytes */
            one = token_within(in, item->list->items[0], steps_left);
        else if (item->kind == VALUE_RECORD && --*steps_left >= 0)
            one = token_of_record(in, &item->record->fields, steps_left);
        token = value_either(in->machine, token, one);
    }
    return token;
}

static const Value *token_of(Interp *in, const Value *document)
{
    int steps_left = LIMIT_LINEAGE_STEPS;
    return token_within(in, document, &steps_left);
}

static const Value *with_token(Interp *in, const Value *bytes, const Value *token)
{
    Lineage lineage = lineage_of_text(in->machine, token);
    return lineage == LINEAGE_NONE || lineage == LINEAGE_FRESH || lineage == LINEAGE_SECRET
               ? bytes
               : concat(in, lineage_text(in->arena, lineage), bytes);
}

const Value *encoded_bytes(Interp *in, const Value *value)
{
    const Value *bytes = world_bytes_anew(in->machine, value, in->place);
    return bytes ? with_token(in, bytes, token_of(in, value)) : NULL;
}

const Value *document_text(Interp *in, const Value *value)
{
    if (value->kind == VALUE_TEXT)
        return value;
    const Value *text = encoded_bytes(in, value);
    text = text ? text : token_of(in, value);
    return text ? text
           : value_alternative(value, 0)->kind == VALUE_RECORD
               ? lineage_text(in->arena, LINEAGE_NONE)
               : value_unknown();
}

/* A parsed sign-in is a text, and so it is the variable that holds it that changes. */
static void replace_token(Interp *in, Scope *scope, const Node *holder, const Value *token)
{
    while (holder->kind == NODE_MEMBER || holder->kind == NODE_INDEX)
        holder = holder->a;
    const Value *changed = NULL;
    bool changes = false;
    VALUE_EACH (item, holder->kind == NODE_NAME ? scope_lookup(in, scope, holder->text) : NULL) {
        const Value *bytes = is_bytes(item) ? world_bytes_in(in->machine, item) : NULL;
        const Value *one = bytes ? with_token(in, bytes, token) : NULL;
        changes |= one && !str_eq(one->text, item->text);
        changed = value_either(in->machine, changed, one ? one : item);
    }
    if (changes)
        scope_assign(in, scope, holder->text, changed, false);
}

void hold_in_field(Interp *in, Scope *scope, const Node *holder, const Value *object, Str name,
                   const Value *value)
{
    bool is_token = evidence_is_token_field(in->machine->catalog, name);
    bool has_bytes = world_bytes_in(in->machine, value) != NULL;
    bool is_parsed = false, is_unknown = false;
    VALUE_EACH (item, object) {
        const Object *symbol = object_of(item, OBJECT_SYMBOL);
        is_parsed |= is_bytes(item);
        is_unknown |= symbol ? !symbol->symbol->is_free : value_is_unknown(item);
    }
    if (is_parsed && !has_bytes && (is_token || name.len == 0))
        replace_token(in, scope, holder, token_of(in, value));
    /* What a request is given goes to its server, and does not come back. */
    if (is_parsed || !is_unknown || unknown_says(in, object, WORDS_NETWORK) ||
        !(has_bytes || is_token) || !machine_spend(in->machine, 1))
        return;
    const Value *record = value_record(in->arena, NULL);
    map_put(in->arena, &record->record->fields, name, value);
    bind_pattern(in, scope, holder, value_either(in->machine, object, record), false);
}

/* "field-of-a-record": what is assigned in a shelf, or to a row that a database gave, is kept. */
void guess_assignment(Interp *in, Scope *scope, const Node *holder, const Value *object, Str name,
                      const Value *value)
{
    const Value *bytes = world_bytes_in(in->machine, value);
    if (bytes && (object_of(object, OBJECT_DATABASE) || unknown_says(in, object, WORDS_DATABASE)))
        emit(in, (Effect){.kind = EFFECT_WRITE, .verb = S("="), .source = bytes});
    else if (!is_environment(in, object))
        hold_in_field(in, scope, holder, object, name, value);
}
