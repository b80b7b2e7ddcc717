/* What an unknown call does with a store's path or bytes. */
#include "scanner/source/eval/bodies.h"
#include "scanner/source/eval/pattern.h"
#include "scanner/source/guess/guess.h"

/* A message that ends in a path. */
static bool is_prose(const Value *value)
{
    Str text = value->kind == VALUE_TEXT ? value->text : S("");
    return str_contains(text, S(" /")) || str_find_byte(text, ' ') < str_find_byte(text, '/');
}

static const Value *path_argument(Interp *in, const Value *argument)
{
    if (object_of(argument, OBJECT_DATABASE))
        argument = as_text(in, argument);
    bool is_path = argument->trace && !world_bytes_in(in->machine, argument) && !is_prose(argument);
    return is_path ? path_at(in, argument) : NULL;
}

/* "copy-options": a folder's copy is given options as rsync spells them, so rsync says what it
 * takes. */
static bool copies_with_options(Interp *in, const Invocation *call, const Value *folder)
{
    ValueList options = {0};
    for (size_t i = 1; i < call->arguments.len; i++) {
        ValueList words = {0};
        add_words(in, &words, call->arguments.items[i].value);
        Str rest;
        if (!words.len || !value_is_known(words.items[0], &rest) || !str_starts(rest, S("--")))
            continue;
        for (Str word; words.len == 1 && str_next(&rest, ' ', &word);)
            VEC_PUSH(in->arena, &options,
                     value_text(in->arena, str_replace(in->arena, word, S("'"), S("")), NULL));
        for (size_t j = 0; words.len > 1 && j < words.len; j++)
            VEC_PUSH(in->arena, &options, words.items[j]);
    }
    if (options.len == 0)
        return false;
    Run run = {.verb = verb_of(call)};
    add_words(in, &run.argv, value_text(in->arena, S("rsync"), NULL));
    add_words(in, &run.argv, value_text(in->arena, S("-r"), NULL));
    add_words(in, &run.argv, value_list(in->arena, options));
    add_words(in, &run.argv, concat(in, folder, value_text(in->arena, S("/"), NULL)));
    add_words(in, &run.argv, value_unknown());
    start_program(in, run);
    return true;
}

/* "copy-by-name": sandbox.upload_file(store, ...) and copyPrivate(from, store). A folder counts
 * only in first place: further on it is where things go. */
static void guess_copy(Interp *in, const Invocation *call)
{
    const Value *sources = NULL;
    for (size_t i = 0; i < call->arguments.len; i++) {
        const Value *path = path_argument(in, call->arguments.items[i].value);
        if (path && (i == 0 || world_store_at(in->machine, path)))
            sources = value_either(in->machine, sources, path);
    }
    /* A test gives made-up paths to its doubles. */
    if (!sources ||
        (place_is_test(in->place) && value_is_known(sources, NULL) && sources->text.ptr[0] == '/'))
        return;
    Effect copy = {
        .kind = EFFECT_COPY, .verb = verb_of(call), .source = sources, .recursive = true};
    const Value *first = path_at(in, call->arguments.items[0].value);
    if (world_known_content(in->machine, first)) {
        copy.source = first;
        copy.target = call->arguments.len > 1 ? path_at(in, call->arguments.items[1].value) : NULL;
    }
    if (world_store_at(in->machine, sources) || !copies_with_options(in, call, sources))
        emit_filtered_copy(in, call, copy);
}

static void send(Interp *in, Str verb, const Value *bytes)
{
    if (bytes)
        emit(in, (Effect){.kind = EFFECT_WRITE, .verb = verb, .source = bytes});
}

/* "write-by-name": host.write_text_file(path, data), which may be how a store is refreshed. */
static bool guess_write(Interp *in, const Invocation *call)
{
    if (!name_says(in, call->name, WORDS_WRITE) || call->arguments.len < 2)
        return false;
    const Value *path = call->arguments.items[0].value, *data = call->arguments.items[1].value;
    if (data->trace && !world_bytes_in(in->machine, data) && world_store_at(in->machine, data)) {
        data = path;
        path = call->arguments.items[1].value;
    }
    bool is_path =
        path->trace || name_has_word(call->name, S("file")) || str_starts(call->name, S("write"));
    if (is_path && !world_bytes_in(in->machine, path))
        emit(in, (Effect){.kind = EFFECT_WRITE,
                          .verb = verb_of(call),
                          .source = document_text(in, data),
                          .remote = receiver_says(in, call, WORDS_GUEST),
                          .target = path_at(in, path)});
    return is_path;
}

/* "kept-by-name": redis.set(key, bytes), Account.create(login: bytes), account.save(). With the
 * bytes alone, as in store.save(bytes), it is as likely the harness's own store. */
static bool guess_kept(Interp *in, const Invocation *call)
{
    if (!name_says(in, call->name, WORDS_KEEP))
        return false;
    if (object_of(call->self, OBJECT_DATABASE) || name_says(in, call->name, WORDS_DATABASE) ||
        receiver_says(in, call, WORDS_DATABASE))
        return true;
    if (receiver_says(in, call, WORDS_NETWORK))
        return false;
    if (name_says(in, call->name, WORDS_KEEPER) || receiver_says(in, call, WORDS_KEEPER))
        return call->arguments.len != 1 || call->arguments.items[0].label.len ||
               !value_alternative(call->arguments.items[0].value, 0)->trace;
    return (name_says(in, call->name, WORDS_RECORD) || receiver_says(in, call, WORDS_RECORD)) &&
           !is_declared_as(in, call->scope, call->name, DOES_SET) &&
           !str_starts(call->name, S("set"));
}

static bool sends_bytes(Interp *in, const Invocation *call)
{
    /* "sql-statement" */
    if (is_given_sql(call, "insert update replace merge upsert"))
        return true;
    /* "send-by-name" */
    if (name_says(in, call->name, WORDS_SEND) &&
        !(str_is(call->name, "put") && call->arguments.len == 1))
        return true;
    /* "guest-by-name": container.exec({Env: [...]}), Sandbox.create({envs: {...}}) */
    return guess_kept(in, call) || name_says(in, call->name, WORDS_GUEST) ||
           receiver_says(in, call, WORDS_GUEST);
}

/* list.push(bytes) and table.insert(key, bytes) keep them in memory, to be written out later. */
static bool stays_in_memory(Interp *in, const Invocation *call)
{
    static const Does adders[] = {DOES_PUSH, DOES_EXTEND, DOES_SET, DOES_UPDATE};
    for (size_t i = 0; i < COUNT_OF(adders); i++)
        if (call->self && is_declared_as(in, call->scope, call->name, adders[i]))
            return true;
    return false;
}

static bool has_an_instance(const Value *record)
{
    for (size_t i = 0; i < value_part_count(record); i++)
        VALUE_EACH (field, value_part(record, i))
            if (field->kind == VALUE_RECORD && field->record->type)
                return true;
    return false;
}

/* account.save() keeps its own fields, and not those of every object that it refers to. */
static bool has_bytes_in_a_column(Interp *in, const Value *row)
{
    for (size_t i = 0; i < value_part_count(row) && machine_spend(in->machine, 1); i++)
        VALUE_EACH (field, value_part(row, i))
            if (is_bytes(field) || (is_plain_record(field) && world_bytes_in(in->machine, field) &&
                                    !has_an_instance(field)))
                return true;
    return false;
}

static void guess_effects(Interp *in, const Invocation *call)
{
    /* "inert-by-name" */
    if (name_begins_with_any(call->name, in->machine->catalog->evidence[WORDS_INERT]))
        return;
    bool is_queued = str_in(call->name, "copy push") && call->arguments.len == 1;
    bool puts_away =
        name_says(in, call->name, WORDS_SEND) && call->arguments.len > 1 &&
        (receiver_says(in, call, WORDS_REMOTE) || receiver_says(in, call, WORDS_GUEST));
    if ((name_says(in, call->name, WORDS_COPY) && !is_queued) || puts_away)
        guess_copy(in, call);
    const Value *bytes = bytes_among(in, call->arguments);
    if (!bytes && call->self && call->self->kind == VALUE_RECORD &&
        name_says(in, call->name, WORDS_KEEP) &&
        (!name_is_compound(call->name) || name_says(in, call->name, WORDS_WRITE)) &&
        has_bytes_in_a_column(in, call->self))
        bytes = world_bytes_in(in->machine, call->self);
    const Value *item =
        bytes && name_says(in, call->name, WORDS_KEEP) ? item_named(in, call) : NULL;
    if (item) {
        emit(in, (Effect){
                     .kind = EFFECT_WRITE, .verb = verb_of(call), .source = bytes, .target = item});
        return;
    }
    if (guess_write(in, call) || !bytes)
        return;
    if (sends_bytes(in, call))
        send(in, verb_of(call), bytes);
    else if (stays_in_memory(in, call) && call->callee && call->callee->kind == NODE_MEMBER)
        hold_in_field(in, call->scope, call->callee->a, call->self, S(""), bytes);
}

/* "delivery-record": {destinationPath: store, content: bytes} is an order to put them there. */
void guess_delivery(Interp *in, ArgumentList fields)
{
    for (size_t i = 0; i < fields.len; i++) {
        Argument field = fields.items[i];
        if (field.value->trace && name_says(in, field.label, WORDS_AWAY) &&
            world_store_at(in->machine, field.value)) {
            send(in, field.label, bytes_among(in, fields));
            return;
        }
    }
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

/* Gives the file that one of them opened, as in path.withCString { open($0, ...) }; or NULL. */
static const Value *call_callbacks(Interp *in, const Invocation *call)
{
    const Value *result = NULL;
    bool knows_receiver = call->self && !object_of(call->self, OBJECT_SYMBOL) &&
                          is_declared_as(in, call->scope, call->name, DOES_HAND_OVER);
    for (size_t i = 0; i < call->arguments.len; i++) {
        const Object *callback = object_of(call->arguments.items[i].value, OBJECT_FUNCTION);
        if (callback && callback->function->node->text.len == 0 &&
            (knows_receiver || body_may_matter(in, callback->function)))
            result = call_back(in, call->scope, call->arguments.items[i].value,
                               knows_receiver ? call->self : NULL, NULL);
    }
    return object_of(result, OBJECT_WRITER) ? result : NULL;
}

const Value *call_unknown(Interp *in, const Invocation *call)
{
    const Value *opened = call_callbacks(in, call);
    guess_mounts(in, call);
    for (size_t i = 0; i < call->arguments.len; i++)
        run_if_script(in, call->arguments.items[i].value);
    bool has_store =
        is_handed_a_store(in, call) ||
        (call->self && call->self->kind == VALUE_RECORD && name_says(in, call->name, WORDS_KEEP));
    if (has_store && !object_of(call->self, OBJECT_DISCARD))
        guess_effects(in, call);
    const Value *handle = opened ? opened : wrapped_handle(call);
    if (handle)
        return handle;
    const Value *result = runs_a_command(in, call, has_store)
                              ? run_arguments(in, call, receiver_says(in, call, WORDS_GUEST))
                              : guess_result(in, call);
    /* TryParse(bytes, out var login) gives its result in the first such variable. */
    for (size_t i = 0; i < call->arguments.len; i++) {
        const Node *variable = call->arguments.items[i].node;
        if (variable && (variable->flags & NODE_REFERS)) {
            bind_pattern(in, call->scope, variable, result, variable->flags & NODE_DECLARES);
            break;
        }
    }
    return result;
}

/* "two-instances": one instance stands for all of its class, so in copy(old.home(), new.home())
 * both paths come out the same. They are not: the second lies below some other unknown. */
void guess_two_instances(Interp *in, Invocation *call)
{
    Argument *first = call->arguments.items;
    if (call->arguments.len < 2 || !first->value->trace || first->value->kind != VALUE_TEXT)
        return;
    Argument *second = first + 1;
    Hole root;
    if (second->value->kind == VALUE_TEXT && str_eq(first->value->text, second->value->text) &&
        hole_find(first->value->text, 0, &root) && root.start == 0 && root.kind == HOLE_UNKNOWN &&
        !str_eq(place_text(place_of(call->scope, first->node)),
                place_text(place_of(call->scope, second->node))))
        second->value = concat(in, concat(in, value_unknown(), value_text(in->arena, S("/"), NULL)),
                               second->value);
}
