/* The calls that put bytes somewhere: in a file, a buffer or a variable. */
#include "scanner/source/eval/call.h"
#include "scanner/source/eval/member.h"
#include "scanner/source/eval/object.h"
#include "scanner/source/eval/pattern.h"
#include "scanner/source/eval/scope.h"
#include "scanner/source/guess/guess.h"
#include "scanner/source/library/knowledge.h"

/* The guess "file-by-name". Writing to an unknown is writing to a file only if its name says so: it
 * may be a hash, a buffer or the terminal. That is how DOES_STREAM differs from DOES_WRITE. */
static bool is_file(Interp *in, const Operands *op, const Value *target)
{
    const Object *symbol = object_of(target, OBJECT_SYMBOL);
    if (!symbol)
        return target->kind == VALUE_TEXT || object_of(target, OBJECT_WRITER) ||
               object_of(target, OBJECT_ARCHIVE);
    Str called = symbol->symbol->called;
    if (is_declared_as(in, op->call->scope, called, DOES_TERMINAL))
        return false;
    const Node *type = symbol->symbol->type;
    return op->rule->does == DOES_WRITE || (type && str_is(type->text, "File")) ||
           evidence_says(in->machine->catalog, called, WORDS_FILE);
}

/* A file that is open for both reading and writing is its bytes, which know their path. */
static const Value *path_written(Interp *in, const Value *target)
{
    Hole bytes;
    const Object *archive = object_of(target, OBJECT_ARCHIVE);
    if (is_bytes(target) && hole_is_whole(target->text, &bytes))
        return value_text(in->arena, world_bytes_origin(in->machine, bytes), target->trace);
    return path_at(in, archive ? archive->value : target);
}

const Value *fill_variable(Interp *in, const Operands *op, const Value *value)
{
    const Invocation *call = op->call;
    size_t index = op->rule->to.position - 1;
    const Node *variable = index < call->arguments.len ? call->arguments.items[index].node : NULL;
    if (op->rule->to.is_receiver && call->callee)
        variable = call->callee->a;
    bind_pattern(in, call->scope, variable, value, false);
    while (has_trait(op, CALL_EACH) && ++index < call->arguments.len)
        bind_pattern(in, call->scope, call->arguments.items[index].node, value, false);
    return value_unknown();
}

/* The variable of a buffer, such as Go's strings.Builder, holds the text that has been written. */
static const Value *buffered_text(Interp *in, const Operands *op)
{
    if (!has_trait(op, CALL_BUFFERS))
        return NULL;
    const Object *symbol = object_of(op->to, OBJECT_SYMBOL);
    const Node *type = symbol ? symbol->symbol->type : NULL;
    if (type && is_declared_as(in, op->call->scope, type->text, DOES_BUFFER_TYPE))
        return value_empty();
    const Value *text = value_alternative(op->to, 0);
    return text->kind == VALUE_TEXT && !value_is_unknown(text) && !is_bytes(text) ? op->to : NULL;
}

static const Value *write_to_buffer(Interp *in, const Operands *op, const Value *so_far)
{
    const Invocation *call = op->call;
    const Value *more = op->from;
    if (has_trait(op, CALL_FORMATS) && op->rule->from.position > 1)
        more = format_percent(in, call->arguments.items[op->rule->from.position - 2].value,
                              arguments_after(call->arguments, op->rule->from.position - 1));
    if (has_trait(op, CALL_LINE))
        more = concat(in, more, value_text(in->arena, S("\n"), NULL));
    const Value *all = concat(in, so_far, more);
    if (!op->rule->to.is_receiver)
        return fill_variable(in, op, all);
    change_receiver(call);
    return all;
}

const Value *do_write(Interp *in, const Operands *op)
{
    if (!op->from || !op->to)
        return NULL;
    if (is_command(op->to)) {
        feed_child(in, op->call, op->to, document_text(in, op->from));
        return value_unknown();
    }
    const Value *so_far = buffered_text(in, op);
    if (so_far)
        return write_to_buffer(in, op, so_far);
    if (has_trait(op, CALL_PATHS) && world_store_at(in->machine, op->from))
        return do_copy(in, op);
    const Value *bytes = world_bytes_in(in->machine, op->from);
    if (!bytes && object_of(op->to, OBJECT_ARCHIVE))
        return NULL;
    const Value *data = document_text(in, op->from);
    if (has_trait(op, CALL_KEYCHAIN)) {
        emit(in, (Effect){.verb = verb_of(op->call),
                          .kind = EFFECT_WRITE,
                          .source = data,
                          .target = operand_path(in, op, op->to)});
        return value_unknown();
    }
    /* A file with a shebang is read as any written file is. */
    if (!str_starts(value_alternative(data, 0)->text, S("#!")))
        run_if_script(in, data);
    const Value *paths = NULL;
    bool appends = has_trait(op, CALL_ADDS);
    /* What was read from any of the receiver's paths goes back to the same one. */
    bool has_several = op->rule->to.is_receiver && op->call->receivers && is_file(in, op, op->to);
    VALUE_EACH (target, has_several ? op->call->receivers : op->to) {
        appends |= object_of(target, OBJECT_WRITER) != NULL;
        if (is_file(in, op, target))
            paths = value_either(in->machine, paths, path_written(in, target));
    }
    if (paths) {
        /* Each of the receiver's alternatives comes here in turn, and the last would hide the rest.
         */
        if (op->rule->from.is_receiver && op->call->receivers && !appends)
            data = document_text(in, op->call->receivers);
        emit(in, (Effect){.verb = verb_of(op->call),
                          .kind = EFFECT_WRITE,
                          .source = data,
                          .target = paths,
                          .remote = op->call->self && receiver_says(in, op->call, WORDS_GUEST),
                          .append = appends});
        return hand_over(in, op, value_unknown());
    }
    /* Through a compressor or a buffer, the bytes go on. */
    const Object *sink = object_of(op->to, OBJECT_SYMBOL);
    if (!bytes || object_of(op->to, OBJECT_DISCARD))
        return NULL;
    if (op->rule->from.is_receiver)
        return bytes;
    bool is_buffer = sink && !sink->symbol->is_free && !method_of(in, op->to, op->call->name, true);
    return is_buffer ? fill_variable(in, op, bytes) : NULL;
}

static bool spells_token(Interp *in, Str text, const Value *bytes)
{
    text = str_replace(in->arena, str_replace(in->arena, text, S("\""), S(" ")), S(","), S(" "));
    for (Str word; str_next(&text, ' ', &word) && machine_spend(in->machine, 1);)
        if (word.len && world_field(in->machine, bytes, str_trim(word)))
            return true;
    return false;
}

/* Whether a struct, as its fields and their tags are spelled, has room for a token. */
static bool takes_token(Interp *in, const Class *class, const Value *bytes)
{
    for (size_t i = 0; i < class->fields.len; i++)
        if (spells_token(in, place_text(place_of(class->scope, class->fields.items[i])), bytes))
            return true;
    return class->fields.len == 0;
}

const Value *do_fill(Interp *in, const Operands *op)
{
    const Value *bytes = op->from ? world_bytes_anew(in->machine, op->from, in->place) : NULL;
    const Class *type = bytes && op->to ? declared_class(in, op->to) : NULL;
    if (type && !takes_token(in, type, bytes))
        return value_unknown();
    if (!bytes && op->to && lineage_of_value(in, op->from) > LINEAGE_UNKNOWN)
        return fill_variable(in, op,
                             value_either(in->machine, op->to, unknown_part(in, op->from, S(""))));
    return bytes ? fill_variable(in, op, bytes) : NULL;
}

const Value *do_assign(Interp *in, const Operands *op)
{
    return op->from && op->from->trace ? fill_variable(in, op, op->from) : NULL;
}
