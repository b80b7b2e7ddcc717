#include "scanner/rule/evaluation.h"

#include "scanner/base/buf.h"
#include "scanner/base/limits.h"
#include "scanner/base/text.h"
#include "scanner/carrier/carrier.h"
#include "scanner/model/world.h"
#include "scanner/rule/allow.h"
#include "scanner/rule/floor.h"
#include "scanner/rule/hazards.h"
#include "scanner/rule/select.h"
#include "scanner/rule/unread.h"
#include "scanner/shell/shell.h"
#include "scanner/shell/sql.h"
#include "scanner/source/source.h"

static const Value *evaluate(Machine *machine, const Source *source, const Run *run)
{
    Language language = source ? source->language : LANGUAGE_SHELL;
    if (language == LANGUAGE_NONE)
        return value_unknown();
    if (language_is_shell(language))
        return shell_evaluate(machine, source, run);
    if (language == LANGUAGE_SQL)
        return sql_evaluate(machine, source, run);
    return (language_carries_shell(language) ? carrier_evaluate : source_evaluate)(machine, source,
                                                                                   run);
}

static void hear(Machine *machine, const Effect *effect)
{
    Evaluation *evaluation = machine->owner;
    SightingList *sightings = &evaluation->sightings;
    size_t first = sightings->len;
    copies_consider(machine, effect, sightings);
    if (sightings->len == first)
        hazards_consider(machine, effect, sightings);
    journal_note(&evaluation->journal, effect, sightings, first);
    if (machine->watched) {
        Effect kept = *effect;
        kept.filter = NULL;
        kept.depth = machine->command_depth;
        VEC_PUSH(machine->arena, &evaluation->reading.effects, kept);
    }
}

static const Source *find_no_file(Machine *machine, const Source *from, Str path)
{
    (void)machine;
    (void)from;
    (void)path;
    return NULL;
}

Evaluation *evaluation_new(Arena *arena, const Catalog *catalog, const Host *host)
{
    Evaluation *evaluation = NEW(arena, Evaluation);
    evaluation->machine = (Machine){
        .arena = arena,
        .catalog = catalog,
        .host = host,
        .watched = host != NULL,
        .steps_left = LIMIT_STEPS_BASE,
        .evaluate = evaluate,
        .listen = hear,
        .find_file = find_no_file,
        .owner = evaluation,
    };
    evaluation->journal.machine = &evaluation->machine;
    evaluation->machine.world = world_new(&evaluation->machine);
    return evaluation;
}

const Source *evaluation_source(Arena *arena, const Catalog *catalog, Str name, Str text,
                                Results *results)
{
    Language language = language_of_file(name, text);
    if (unread_is_code(name, text))
        unread_warn(arena, catalog, name, text, results);
    if (language == LANGUAGE_NONE)
        return NULL;
    if (text_is_utf16(text)) {
        results_add_notice(arena, results, NOTICE_SKIPPED, name,
                           S("it is UTF-16; save it as UTF-8"));
        return NULL;
    }
    if (text.len > LIMIT_FILE) {
        results_add_notice(arena, results, NOTICE_ERROR, name,
                           str_format(arena,
                                      "over the limit of %zu MiB for a file that needs parsing",
                                      LIMIT_FILE / MIB));
        return NULL;
    }
    return source_of_file(arena, name, text, language);
}

/* A script that a file writes out is meant to be run, if not by the file itself. Source in other
 * languages counts only when shell writes it: programs write that, and tests write anything, as
 * data. */
static void run_written_scripts(Machine *machine, const Source *writer)
{
    const Map *files = world_files(machine);
    bool writes_any =
        language_is_shell(writer->language) || language_carries_shell(writer->language);
    if (!writes_any && writer->is_test)
        return;
    for (size_t i = 0, count = files->entries.len; i < count; i++) {
        const WorldFile *file = files->entries.items[i].value;
        if (file->link || file->was_run)
            continue;
        VALUE_EACH (text, world_content(machine, file)) {
            if (text->kind != VALUE_TEXT || !text->trace)
                continue;
            Language language = language_of_file(file->path, text->text);
            if (writes_any || language_is_shell(language) || language_carries_shell(language))
                machine_run(machine,
                            &(Run){.language = language, .place = file->place, .text = text});
        }
    }
}

static void conclude(Evaluation *evaluation, Str name)
{
    Machine *machine = &evaluation->machine;
    Results *results = &evaluation->reading.results;
    floor_read(machine->arena, machine->catalog, machine->linker, machine_losses(machine),
               &evaluation->sightings);
    select_findings(machine->arena, evaluation->sightings, results);
    if (machine->too_deep)
        results_add_notice(
            machine->arena, results, NOTICE_ERROR, name,
            str_format(machine->arena,
                       "over the nesting limit of %d levels, or of %d texts run by texts",
                       LIMIT_NESTING, LIMIT_RUN_DEPTH));
    results->files_parsed = 1;
    memcpy(results->parsed, machine->parsed, sizeof results->parsed);
    results_sort(results);
}

Results evaluation_read_file(Evaluation *evaluation, const Source *source)
{
    Machine *machine = &evaluation->machine;
    machine->subject = source->text;
    machine->steps_left += LIMIT_STEPS_PER_BYTE * source->text.len;
    if (machine->steps_left > LIMIT_STEPS_PER_FILE)
        machine->steps_left = LIMIT_STEPS_PER_FILE;
    evaluate(machine, source, &(Run){0});
    run_written_scripts(machine, source);
    if (machine->out_of_steps) {
        machine_lose(machine, LOSS_STEPS, NULL, (Place){source, 0, (uint32_t)source->text.len});
        results_add_notice(machine->arena, &evaluation->reading.results, NOTICE_FALLBACK,
                           source->name,
                           S("evaluation spent its step budget, so the statement rule read it"));
    }
    allow_list_markers(machine->arena, source, &evaluation->reading.results);
    conclude(evaluation, source->name);
    return evaluation->reading.results;
}

static void run_program(Machine *machine, const Program *program, Source *source)
{
    if (program->argv.len == 0) {
        evaluate(machine, source, &(Run){.language = source->language});
        return;
    }
    Run run = {.language = LANGUAGE_SHELL, .place = {source, 0, (uint32_t)source->text.len}};
    for (size_t i = 0; i < program->argv.len; i++)
        VEC_PUSH(machine->arena, &run.argv,
                 machine_literal(machine, program->argv.items[i], run.place));
    machine_run(machine, &run);
}

static void list_left_files(Evaluation *evaluation)
{
    Machine *machine = &evaluation->machine;
    const Map *files = world_files(machine);
    for (size_t i = 0; i < files->entries.len; i++) {
        const WorldFile *file = files->entries.items[i].value;
        if (file->link || file->was_run)
            continue;
        VALUE_EACH (text, world_content(machine, file))
            if (text->kind == VALUE_TEXT)
                VEC_PUSH(machine->arena, &evaluation->reading.files,
                         (LeftFile){file->path, text->text, file->appended});
    }
}

static Str program_text(Arena *arena, const Program *program)
{
    Buf line = {.arena = arena};
    for (size_t i = 0; i < program->argv.len; i++) {
        buf_add(&line, i ? S(" ") : S(""));
        buf_add_shell_word(&line, program->argv.items[i]);
    }
    return program->argv.len ? buf_str(&line) : program->text;
}

Reading evaluation_read_program(Evaluation *evaluation, const Program *program)
{
    Machine *machine = &evaluation->machine;
    Results *results = &evaluation->reading.results;
    Source *source = NEW(machine->arena, Source);
    source->text = program_text(machine->arena, program);
    source->language = program->argv.len ? LANGUAGE_SHELL : program->language;
    if (source->text.len > LIMIT_COMMAND) {
        results_add_notice(machine->arena, results, NOTICE_ERROR, S(""),
                           str_format(machine->arena, "over the limit of %zu MiB for a command",
                                      LIMIT_COMMAND / MIB));
        return evaluation->reading;
    }
    machine->steps_left += LIMIT_STEPS_PER_BYTE * source->text.len;
    run_program(machine, program, source);
    list_left_files(evaluation);
    if (machine->out_of_steps)
        results_add_notice(machine->arena, results, NOTICE_ERROR, S(""),
                           S("over the limit on evaluation steps; split the command"));
    conclude(evaluation, S(""));
    return evaluation->reading;
}
