/* A call that nothing declares or defines. Its name and its arguments are all the evidence. */
#include "scanner/model/commands.h"
#include "scanner/source/eval/bodies.h"
#include "scanner/source/eval/link.h"
#include "scanner/source/eval/member.h"
#include "scanner/source/library/library.h"

/* A message that ends in a path. */
static bool is_prose(const Value *value)
{
    Str text = value->kind == VALUE_TEXT ? value->text : S("");
    return str_contains(text, S(" /")) || str_find_byte(text, ' ') < str_find_byte(text, '/');
}

/* sandbox.upload_file(store, ...) and copyPrivate(from, store). A folder counts only in first
 * place: further on it is where things go. */
static void guess_copy(Interp *in, const Invocation *call)
{
    const Value *sources = NULL;
    for (size_t i = 0; i < call->arguments.len; i++) {
        const Value *argument = call->arguments.items[i].value;
        if (object_of(argument, OBJECT_DATABASE))
            argument = as_text(in, argument);
        bool is_path =
            argument->trace && !world_bytes_in(in->machine, argument) && !is_prose(argument);
        const Value *path = is_path ? path_at(in, argument) : NULL;
        if (path && (i == 0 || world_store_at(in->machine, path)))
            sources = value_either(in->machine, sources, path);
    }
    if (sources)
        emit(in,
             (Effect){
                 .kind = EFFECT_COPY, .verb = verb_of(call), .source = sources, .recursive = true});
}

static void guess_send(Interp *in, const Invocation *call)
{
    for (size_t i = 0; i < call->arguments.len; i++) {
        const Value *bytes = world_bytes_in(in->machine, call->arguments.items[i].value);
        if (bytes)
            emit(in, (Effect){.kind = EFFECT_WRITE, .verb = verb_of(call), .source = bytes});
    }
}

/* host.write_text_file(path, bytes), which may be how a store is refreshed in place. */
static void guess_write(Interp *in, const Invocation *call)
{
    const Value *data = argument_at(call, 1);
    const Value *bytes = data ? world_bytes_in(in->machine, data) : NULL;
    if (bytes)
        emit(in, (Effect){.kind = EFFECT_WRITE,
                          .verb = verb_of(call),
                          .source = bytes,
                          .target = path_at(in, argument_at(call, 0))});
}

static void guess_effects(Interp *in, const Invocation *call)
{
    const StrList *words = in->machine->catalog->evidence;
    if (name_begins_with_any(call->name, words[WORDS_INERT]))
        return;
    if (name_has_any_word(call->name, words[WORDS_COPY]))
        guess_copy(in, call);
    if (name_has_word(call->name, S("write")) && name_has_word(call->name, S("file")))
        guess_write(in, call);
    else if (name_has_any_word(call->name, words[WORDS_SEND]))
        guess_send(in, call);
}

/* {destinationPath: store, content: bytes} is an order to put them there. */
void guess_delivery(Interp *in, ArgumentList fields)
{
    for (size_t i = 0; i < fields.len; i++) {
        Argument field = fields.items[i];
        if (field.value->trace &&
            name_has_any_word(field.label, in->machine->catalog->evidence[WORDS_AWAY]) &&
            world_store_at(in->machine, field.value)) {
            guess_send(in, &(Invocation){.name = field.label, .arguments = fields});
            return;
        }
    }
}

/* launch("rsync", [...]) and launch(["rsync", ...]). A test only compares such lists. */
static bool is_given_a_command(Interp *in, const Invocation *call)
{
    const Value *first = argument_at(call, 0);
    const Value *words = first && first->kind == VALUE_LIST ? first : argument_at(call, 1);
    if (!words || words->kind != VALUE_LIST || words->list->len == 0 ||
        file_is_test(call->scope->module->tree->source->name))
        return false;
    Str program;
    if (!value_is_known(words == first ? words->list->items[0] : first, &program))
        return false;
    Str subcommand = S("");
    value_is_known(words->list->items[words == first && words->list->len > 1], &subcommand);
    size_t used = 0;
    return commands_find(in->machine->catalog->commands,
                         (StrList){.items = (Str[]){program, subcommand}, .len = 2}, &used);
}

/* What wraps a file that is open for writing still writes to it. */
static const Value *wrapped_handle(const Invocation *call)
{
    for (size_t i = 0; i <= call->arguments.len; i++) {
        const Value *value = i ? call->arguments.items[i - 1].value : call->self;
        if (object_of(value, OBJECT_WRITER) || object_of(value, OBJECT_ARCHIVE) ||
            object_of(value, OBJECT_DISCARD) || object_of(value, OBJECT_DATABASE) ||
            (!i && is_command(value)))
            return value;
    }
    return NULL;
}

const Value *wrapped_bytes(const Invocation *call)
{
    const Value *only = call->arguments.len == 1 ? call->arguments.items[0].value : NULL;
    bool is_held = only && (is_bytes(value_alternative(only, 0)) || world_is_some_content(only));
    return is_held && dialect_in(call->scope)->patterns_bind ? only : NULL;
}

/* The statement rule: what is made from a store's path alone may be that path still. */
static const Value *passed_path(Interp *in, const Invocation *call)
{
    bool of_receiver = call->arguments.len == 0;
    const Value *only = of_receiver                ? call->self
                        : call->arguments.len == 1 ? call->arguments.items[0].value
                                                   : NULL;
    return only && only->trace && world_store_at(in->machine, only) ? only : NULL;
}

static void call_callbacks(Interp *in, const Invocation *call)
{
    bool knows_receiver = call->self && !object_of(call->self, OBJECT_SYMBOL) &&
                          str_in(call->name, "then on use tap withCString");
    for (size_t i = 0; i < call->arguments.len; i++) {
        const Object *callback = object_of(call->arguments.items[i].value, OBJECT_FUNCTION);
        if (callback && callback->function->node->text.len == 0 &&
            (knows_receiver || body_may_matter(in, callback->function)))
            call_back(in, call->scope, call->arguments.items[i].value,
                      knows_receiver ? call->self : NULL, NULL);
    }
}

const Value *call_unknown(Interp *in, const Invocation *call)
{
    const Catalog *catalog = in->machine->catalog;
    call_callbacks(in, call);
    for (size_t i = 0; i < call->arguments.len; i++)
        run_if_script(in, call->arguments.items[i].value);
    const Value *result = wrapped_handle(call);
    if (result && !(object_of(result, OBJECT_DATABASE) && str_is(call->name, "backup")))
        return result;
    bool has_store = is_handed_a_store(in, call);
    bool stays_in_memory = str_in(call->name, "copy push put") && call->arguments.len == 1;
    if (has_store && !stays_in_memory)
        guess_effects(in, call);
    if ((has_store && name_has_any_word(call->name, catalog->evidence[WORDS_RUN])) ||
        (in->counts.traced && is_given_a_command(in, call)))
        return run_arguments(in, call);

    /* Store(...), new Store(...) and Store::new(...) make something of that type. */
    const Node *type = call->callee;
    if (type && type->kind == NODE_MEMBER && str_in(type->text, "new default"))
        type = type->a;
    bool names_type = type && (type->kind == NODE_NAME || type->kind == NODE_MEMBER) &&
                      is_upper(str_at(type->text, 0)) &&
                      !dialect_in(call->scope)->calling_a_type_converts;
    if (names_type && wrapped_bytes(call))
        return wrapped_bytes(call);
    for (size_t i = 0; names_type && has_store && i < call->arguments.len; i++)
        learn_field(in, type->text, call->arguments.items[i].label, call->arguments.items[i].value);
    return value_either(in->machine, passed_path(in, call),
                        typed_unknown(in, call->scope, names_type ? type->text : call->name,
                                      names_type ? type : NULL));
}
