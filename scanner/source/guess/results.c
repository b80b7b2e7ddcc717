/* What an unknown call, constructor or field gives. What it makes of a store's path or bytes may
 * still be that store, unless its name says that it gives something else. */
#include "scanner/base/limits.h"
#include "scanner/source/eval/link.h"
#include "scanner/source/guess/guess.h"

const Value *bytes_among(Interp *in, ArgumentList arguments)
{
    const Value *all = NULL;
    for (size_t i = 0; i < arguments.len; i++) {
        const Value *bytes = world_bytes_in(in->machine, arguments.items[i].value);
        all = all && bytes ? concat(in, all, bytes) : all ? all : bytes;
    }
    return all;
}

/* "keychain-by-service": a call that is given a service is about the keychain's item for it. */
const Value *item_named(Interp *in, const Invocation *call)
{
    for (size_t i = 0; i < call->arguments.len; i++) {
        Argument argument = call->arguments.items[i];
        const Value *service = argument.value->kind == VALUE_RECORD
                                   ? map_get(&argument.value->record->fields, S("service"))
                                   : argument.value;
        bool is_labelled =
            service && (service != argument.value || str_is(argument.label, "service"));
        if (!service || !(is_labelled || service->trace) || world_bytes_in(in->machine, service))
            continue;
        const Value *item = world_keychain_item(in->machine, as_text(in, service), in->place);
        if (is_labelled || world_store_at(in->machine, item))
            return item;
    }
    return NULL;
}

static bool symbol_says(Interp *in, const Symbol *symbol, Words words, int depth);

static bool call_says(Interp *in, const Invocation *call, Words words, int depth)
{
    const Object *receiver = object_of(call->self, OBJECT_SYMBOL);
    if (!call->self && call->callee && call->callee->kind == NODE_NAME)
        receiver = object_of(scope_lookup(in, call->scope, call->callee->text), OBJECT_SYMBOL);
    return receiver && symbol_says(in, receiver->symbol, words, depth + 1);
}

static bool symbol_says(Interp *in, const Symbol *symbol, Words words, int depth)
{
    for (; symbol && depth < LIMIT_LINEAGE_STEPS; symbol = symbol->parent, depth++)
        if (name_says(in, symbol->name, words) || name_says(in, symbol->module, words) ||
            (symbol->type && name_says(in, symbol->type->text, words)) ||
            (symbol->made_by && call_says(in, symbol->made_by, words, depth)))
            return true;
    return false;
}

bool unknown_says(Interp *in, const Value *value, Words words)
{
    VALUE_EACH (item, value)
        if (object_of(item, OBJECT_SYMBOL) &&
            symbol_says(in, object_of(item, OBJECT_SYMBOL)->symbol, words, 0))
            return true;
    return false;
}

bool receiver_says(Interp *in, const Invocation *call, Words words)
{
    const Node *receiver =
        call->callee && call->callee->kind == NODE_MEMBER ? call->callee->a : NULL;
    return (receiver && name_says(in, receiver->text, words)) || call_says(in, call, words, 0) ||
           unknown_says(in, call->receivers, words);
}

/* One payload stands for itself, as in Some(x). Several are a tuple. */
const Value *case_with_payload(Interp *in, const Invocation *call)
{
    ArgumentList given = call->arguments;
    if (!dialect_in(call->scope)->patterns_bind || given.len == 0)
        return NULL;
    const Value *first = given.items[0].value;
    if (given.len == 1 &&
        (first->trace || first->kind == VALUE_RECORD || world_is_some_content(first)))
        return first;
    ValueList payloads = {0};
    for (size_t i = 0; i < given.len; i++)
        VEC_PUSH(in->arena, &payloads, given.items[i].value);
    return given.len > 1 && is_handed_a_store(in, call) ? tuple_of(in, payloads) : NULL;
}

/* Store(...), new Store(...) and Store::new(...) make something of that type. NULL for any other
 * call. */
static const Node *type_constructed(const Invocation *call)
{
    const Node *type = call->callee;
    if (type && type->kind == NODE_MEMBER && str_in(type->text, "new default"))
        type = type->a;
    bool names_type = type && (is_upper(str_at(type->text, 0)) || str_is(type->text, "init")) &&
                      !dialect_in(call->scope)->calling_a_type_converts;
    return names_type ? type : NULL;
}

/* A constructor's labelled arguments are its fields. They matter if they hold a sign-in. */
static const Value *fields_given(Interp *in, const Invocation *call, Str type)
{
    const Value *record = value_record(in->arena, NULL);
    bool matters = false;
    for (size_t i = 0; i < call->arguments.len; i++) {
        Argument field = call->arguments.items[i];
        if (field.label.len == 0)
            continue;
        learn_field(in, type, field.label, field.value);
        map_put(in->arena, &record->record->fields, field.label, field.value);
        matters |= evidence_is_token_field(in->machine->catalog, field.label) ||
                   relevance_of(in->machine, field.value) == RELEVANCE_STORE;
    }
    return matters ? record : NULL;
}

static bool is_store_path(Interp *in, const Value *value)
{
    return value && value->trace && !world_bytes_in(in->machine, value) &&
           relevance_of(in->machine, value) == RELEVANCE_STORE;
}

/* "path-passes": resolve(store, true) may be the store still. A folder that is given with other
 * texts is the start of a longer path. */
static const Value *path_passed(Interp *in, const Invocation *call)
{
    if (name_says(in, call->name, WORDS_SCRATCH) || name_says(in, call->name, WORDS_COPY))
        return NULL;
    const Value *path =
        call->arguments.len == 0 && is_store_path(in, call->self) ? call->self : NULL;
    for (size_t i = 0; i < call->arguments.len; i++) {
        Argument argument = call->arguments.items[i];
        bool is_text = argument.value->trace ||
                       value_alternative(argument.value, 0)->kind == VALUE_TEXT ||
                       object_of(argument.value, OBJECT_SYMBOL);
        if (!path)
            path = is_store_path(in, argument.value) ? as_text(in, argument.value) : NULL;
        else if (is_text && !argument.label.len && !world_store_at(in->machine, path))
            path = value_join_path(in->machine, path, as_text(in, argument.value));
    }
    const Value *paths = NULL;
    VALUE_EACH (item, path)
        if (item->kind == VALUE_TEXT && item->trace && world_locate(in->machine, item->text).len)
            paths = value_either(in->machine, paths, item);
    return paths;
}

/* An import or a type, as far as we can tell; not an object. */
static bool is_module(const Value *value)
{
    const Object *unknown = object_of(value, OBJECT_SYMBOL);
    const Symbol *symbol = unknown ? unknown->symbol : NULL;
    while (symbol && symbol->parent)
        symbol = symbol->parent;
    return symbol && symbol->is_free && (symbol->module.len || is_upper(str_at(symbol->name, 0)));
}

/* "bytes-pass": Login.validate(bytes).dump() may be those bytes still. */
static const Value *bytes_passed(Interp *in, const Invocation *call)
{
    /* Most methods of an object do something else with what they are given, or were made from. */
    if (call->self && !is_module(call->self) && !name_says(in, call->name, WORDS_CONVERT) &&
        !name_says(in, call->name, WORDS_CONTENT))
        return NULL;
    const Value *bytes = NULL;
    if (call->self && (is_bytes(call->self) || call->arguments.len == 0))
        bytes = encoded_bytes(in, call->self);
    for (size_t i = 0; !bytes && i < call->arguments.len; i++)
        if (world_bytes_in(in->machine, call->arguments.items[i].value))
            bytes = encoded_bytes(in, call->arguments.items[i].value);
    return bytes && !is_network_call(in, call) ? bytes : NULL;
}

/* "digest-by-name": emailOf(bytes), isExpired(bytes) */
static bool gives_a_digest(Interp *in, Str name)
{
    return name_says(in, name, WORDS_DIGEST) ||
           name_begins_with_any(name, in->machine->catalog->evidence[WORDS_QUESTION]);
}

/* It may as well be another file, so what is written there has not gone back to the store. */
static const Value *somewhere_like(Interp *in, Str maker, const Value *path)
{
    const Value *root = value_hole(in->arena, HOLE_UNKNOWN, maker);
    return concat(in, concat(in, root, value_text(in->arena, S("/"), NULL)), path);
}

static const Value *store_passed(Interp *in, const Invocation *call)
{
    bool has_store = is_handed_a_store(in, call) ||
                     (call->self && relevance_of(in->machine, call->self) == RELEVANCE_STORE);
    const Object *module = object_of(call->self, OBJECT_SYMBOL);
    if (!has_store || gives_a_digest(in, call->name) ||
        (module && module->symbol->is_free && gives_a_digest(in, module->symbol->name)))
        return NULL;
    const Value *item = item_named(in, call);
    if (item && world_store_at(in->machine, item) &&
        (name_says(in, call->name, WORDS_LOAD) || name_says(in, call->name, WORDS_READ)))
        return world_read(in->machine, item, in->place);
    const Value *bytes = bytes_passed(in, call);
    const Value *path = bytes ? NULL : path_passed(in, call);
    /* "read-by-name": loadJson(store) */
    if (path && name_says(in, call->name, WORDS_READ))
        return world_store_at(in->machine, call->arguments.len ? argument_at(call, 0) : path)
                   ? world_read(in->machine, path, in->place)
                   : NULL;
    return bytes || !path ? bytes : somewhere_like(in, call->name, path);
}

/* "path-resolves": the same for the project's own expandHome(store), if we could not follow it. */
const Value *guess_lost_path(Interp *in, Str name, ArgumentList arguments, const Value *result)
{
    if (arguments.len != 1 || !name_says(in, name, WORDS_RESOLVE) || gives_a_digest(in, name))
        return result;
    bool is_lost = false;
    VALUE_EACH (item, result)
        is_lost |= value_is_unknown(item) || object_of(item, OBJECT_SYMBOL);
    const Value *path = is_lost && !result->trace
                            ? path_passed(in, &(Invocation){.name = name, .arguments = arguments})
                            : NULL;
    return path ? value_either(in->machine, result, somewhere_like(in, name, path)) : result;
}

static const Value *unknown_made_by(Interp *in, const Invocation *call, Str name, const Node *type)
{
    Invocation *kept = NEW(in->arena, Invocation);
    *kept = *call;
    kept->changes_receiver = NULL;
    /* Had the project's own configDir() led to a store, linking would have said so. */
    bool is_projects_own = in->linker && call->callee && !call->self && call->arguments.len == 0;
    Str called = is_projects_own ? str_concat(in->arena, S("project_"), name) : name;
    return symbol_new(
        in,
        (Symbol){
            .name = name, .called = called, .type = type, .scope = call->scope, .made_by = kept});
}

const Value *guess_result(Interp *in, const Invocation *call)
{
    const Node *type = type_constructed(call);
    const Value *held = type ? fields_given(in, call, type->text) : NULL;
    if (type && !held && call->arguments.len > 1 && dialect_in(call->scope)->exhaustive_matches)
        held = case_with_payload(in, call);
    return value_either(in->machine, held ? held : store_passed(in, call),
                        unknown_made_by(in, call, type ? type->text : call->name, type));
}

const Value *unknown_part(Interp *in, const Value *whole, Str name)
{
    if (lineage_of_value(in, whole) > LINEAGE_UNKNOWN)
        return unknown_made_by(in, &(Invocation){.self = whole}, name, NULL);
    const Object *owner = object_of(whole, OBJECT_SYMBOL);
    if (name.len || (in->linker && owner && (owner->symbol->whole || owner->symbol->type)))
        return symbol_new(in, (Symbol){.name = name, .whole = whole, .is_item = name.len == 0});
    return value_unknown();
}

/* "field-passes": url.pathname may be the path still, and secret.value the bytes. A parsed sign-in
 * has fields of its own, so only a name for contents passes those on. */
const Value *guess_member(Interp *in, const Value *object, Str name)
{
    bool passes = false;
    if (is_bytes(object))
        passes = name_ends_with_any(name, in->machine->catalog->evidence[WORDS_CONTENT]) &&
                 !gives_a_digest(in, name);
    else if (object->kind == VALUE_TEXT && object->trace)
        passes = world_store_at(in->machine, object) && !gives_a_digest(in, name) &&
                 !name_says(in, name, WORDS_HOME);
    return value_either(in->machine, passes ? object : NULL, unknown_part(in, object, name));
}
