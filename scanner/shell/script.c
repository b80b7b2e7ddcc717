#include "scanner/shell/script.h"

#include "scanner/base/limits.h"
#include "scanner/model/relevance.h"
#include "scanner/shell/array.h"
#include "scanner/shell/effort.h"
#include "scanner/shell/evaluate.h"
#include "scanner/shell/files.h"

Run script_request(Shell *shell, Language language, Str verb, Fields argv)
{
    Run run = {.language = language,
               .place = shell->place,
               .verb = verb,
               .input = shell->input->value,
               .cwd = shell->cwd->value,
               .environment = shell_environment(shell),
               .remote = shell->remote};
    for (size_t i = 0; i < argv.len; i++)
        VEC_PUSH(shell->arena, &run.argv, argv.items[i].value);
    return run;
}

/* The other text may have told the gates of folders of its own. */
static void take_result(Shell *shell, const Value *printed)
{
    shell->here.reached = false;
    VALUE_EACH (item, printed)
        printed = item->kind == VALUE_TEXT ? printed : value_unknown();
    shell_print(shell, printed ? printed : value_unknown());
}

Status script_run_text(Shell *shell, Run run)
{
    take_result(shell, machine_run(shell->machine, &run));
    return STATUS_LIKELY;
}

/* A script that runs itself, as one does whose name and content are the same unknown. */
static bool is_running(const Shell *shell, const Value *text)
{
    for (const Source *source = shell->source; source; source = source->host.source)
        if (text->kind == VALUE_TEXT && str_eq(source->text, text->text))
            return true;
    return false;
}

/* What the text wrote at `word`, or what a stream gives; NULL for any other file. */
static const Value *written_text(Shell *shell, const Value *word)
{
    if (files_is_stream(word))
        return files_read(shell, word);
    const Value *text = NULL;
    VALUE_EACH (path, files_path(shell, word)) {
        WorldFile *file = world_file(shell->machine, path->text);
        if (!file)
            continue;
        file->was_run = true;
        VALUE_EACH (content, world_content(shell->machine, file))
            if (!is_running(shell, content))
                text = value_either(shell->machine, text, content);
    }
    return text;
}

/* The project's file at `word`, unless it is already running. */
static const Source *project_file(Shell *shell, const Value *word)
{
    Machine *machine = shell->machine;
    const Source *found = NULL;
    if (!machine->find_file || !shell->source)
        return NULL;
    VALUE_EACH (path, word)
        found = found ? found : machine->find_file(machine, shell->source, path->text);
    for (const Frame *frame = machine->frame; frame && found; frame = frame->caller)
        if (frame->site.source && str_eq(frame->site.source->name, found->name))
            return NULL;
    bool is_other = found && !str_eq(found->name, shell->source->name);
    return is_other ? found : NULL;
}

/* A harness's name alone is not worth another file's evaluation. A mount may hand over a store too.
 */
static bool is_handed_a_store(Shell *shell, const Run *run)
{
    Machine *machine = shell->machine;
    const Value *given[] = {run->input, run->environment, value_list(shell->arena, run->argv)};
    for (size_t i = 0; i < COUNT_OF(given); i++)
        if (relevance_of(machine, given[i]) >= RELEVANCE_MENTION)
            return true;
    return run->remote && world_links_below(machine, value_text(shell->arena, S("/"), NULL)).len;
}

/* Only a small script is run to hear what it prints. A large one is a whole program, which is read
 * for its own sake; what it prints is unknown, as for any other program. */
static bool may_print_store(Shell *shell, const Source *source)
{
    if (source->text.len > LIMIT_SHELL_HELPER)
        return false;
    bool is_first = map_add(shell->arena, &shell->listened_to, source->name);
    return (is_first || !effort_is_hurried(shell)) && shell_spend_bytes(shell, source->text.len) &&
           locate_mentions_path(shell->machine->catalog, source->text);
}

bool script_run_file(Shell *shell, Run run, const Value *word)
{
    Machine *machine = shell->machine;
    run.text = written_text(shell, word);
    if (run.text) {
        if (!run.language)
            run.language = language_of_file(value_alternative(word, 0)->text,
                                            relevance_foremost(machine, run.text)->text);
        run.language = run.language ? run.language : LANGUAGE_SHELL;
        script_run_text(shell, run);
        return true;
    }
    /* What a project's script does by itself is found when that file is read. It is run here if it
     * is handed a store, or if it names one and what it prints is taken. */
    bool is_handed = is_handed_a_store(shell, &run);
    const Source *source = is_handed || shell->captures ? project_file(shell, word) : NULL;
    if (source && !is_handed && !may_print_store(shell, source))
        return false;
    if (!source || !shell_spend_bytes(shell, source->text.len) ||
        !function_enter(shell, S(""), value_list(shell->arena, run.argv)))
        return false;
    for (size_t i = 0; i < run.argv.len; i++)
        run.argv.items[i] = machine_pass(machine, run.argv.items[i]);
    run.language = source->language;
    run.text = value_text(shell->arena, source->text, NULL);
    take_result(shell, machine->evaluate(machine, source, &run));
    machine_leave(machine);
    return true;
}

Status script_source(Shell *shell, Fields argv)
{
    if (argv.len < 2)
        return STATUS_UNKNOWN;
    const Value *text = written_text(shell, argv.items[1].value);
    const Source *source = text ? NULL : project_file(shell, argv.items[1].value);
    bool is_again = source && !map_add(shell->arena, &shell->sourced, source->name);
    if (source && effort_is_hurried(shell) &&
        (is_again || (shell->source->host.source &&
                      !locate_mentions_path(shell->machine->catalog, source->text))))
        return STATUS_LIKELY;
    if (!text && !source)
        shell_doubt_switches(shell);
    if (!(text || (source && shell_spend_bytes(shell, source->text.len))) ||
        !function_enter(shell, S(""), value_list(shell->arena, fields_elements(shell, argv, 1))))
        return STATUS_LIKELY;
    const Value *arguments = shell->arguments->value;
    Region *outer = shell->call;
    Region region = {.mark = shell->journal.len};
    shell->call = &region;
    if (argv.len > 2)
        shell_set(shell, shell->arguments,
                  value_list(shell->arena, fields_elements(shell, argv, 2)));
    if (text)
        evaluate_text(shell, text);
    else
        evaluate_source(shell, source);
    region_rejoin(shell, &region);
    shell_set(shell, shell->arguments, arguments);
    shell->call = outer;
    shell->flow = FLOW_ON;
    machine_leave(shell->machine);
    return STATUS_LIKELY;
}
