/* The calls that open a SQLite database and hand it statements. */
#include "scanner/source/eval/call.h"
#include "scanner/source/eval/object.h"
#include "scanner/source/guess/guess.h"
#include "scanner/source/library/knowledge.h"

/* file:PATH?mode=ro */
static Str database_file(Arena *arena, Str name)
{
    (void)arena;
    str_strip_prefix(&name, S("file:"));
    return str_slice(name, 0, str_find_byte(name, '?'));
}

const Value *do_database(Interp *in, const Operands *op)
{
    if (!op->from)
        return NULL;
    const Value *path = path_at(in, value_map(in->arena, as_text(in, op->from), database_file));
    const Value *database = object_new(in, (Object){.kind = OBJECT_DATABASE, .value = path});
    return callback_of(op->call)
               ? call_back(in, op->call->scope, callback_of(op->call), database, NULL)
               : database;
}

/* Each ? becomes the next parameter, quoted. */
static const Value *with_parameters(Interp *in, const Value *sql, ArgumentList given)
{
    ValueList parameters = {0};
    for (size_t i = 0; i < given.len; i++)
        add_words(in, &parameters, given.items[i].value);
    if (sql->kind != VALUE_TEXT || str_find_byte(sql->text, '?') == NOT_FOUND)
        return sql;
    ArgumentList arguments = {0};
    for (size_t i = 0; i < parameters.len; i++)
        VEC_PUSH(in->arena, &arguments, (Argument){.value = parameters.items[i]});
    Str format = str_replace(in->arena, str_replace(in->arena, sql->text, S("%"), S("%%")), S("?"),
                             S("'%s'"));
    return format_percent(in, value_text(in->arena, format, sql->trace), arguments);
}

/* What a query gives was saved. A statement that is only prepared is run by a later call, with its
 * parameters, so it stands for its database. */
const Value *do_sql(Interp *in, const Operands *op)
{
    if (!op->from)
        return NULL;
    const Value *path = object_of(op->call->self, OBJECT_DATABASE)->value;
    bool reads = is_given_sql(op->call, "select with");
    const Value *kept = reads ? NULL : bytes_among(in, op->call->arguments);
    if (kept) {
        emit(in, (Effect){.kind = EFFECT_WRITE,
                          .verb = verb_of(op->call),
                          .source = kept,
                          .target = path,
                          .append = true});
        return value_unknown();
    }
    Run run = {
        .language = LANGUAGE_SQL, .place = in->place, .verb = verb_of(op->call), .cwd = in->cwd};
    run.text = with_parameters(in, as_text(in, op->from),
                               arguments_after(op->call->arguments, op->rule->from.position));
    VEC_PUSH(in->arena, &run.argv, path);
    const Value *bytes = NULL;
    if (run.text->trace || is_worth_running(in, &run)) {
        in->counts.kept++;
        bytes = world_bytes_in(in->machine, machine_run(in->machine, &run));
    }
    if (bytes || world_store_at(in->machine, path))
        return bytes ? bytes : value_unknown();
    return reads ? world_some_content() : op->call->self;
}
