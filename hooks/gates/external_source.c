/* block-external-source-edits. A write, a patch or a redirection into external source is refused
 * on sight. Any other command that reaches such source, or has a word that is not concrete, is
 * judged: by the built-in judge, by a model, or by both in turn. The rest pass. */
#include "hooks/config/home.h"
#include "hooks/gates/judged.h"
#include "hooks/judge/judge.h"
#include "hooks/ownership/reach.h"
#include "hooks/ownership/survey.h"
#include "scanner/base/buf.h"
#include "scanner/base/mask.h"
#include "scanner/base/path.h"
#include "scanner/base/text.h"

enum {
    MOST_PATHS_ASKED = 16,
    MOST_WORDS_ASKED = 32,
    MOST_REASONS = 4,
    LONGEST_WORD = 200,
    LONGEST_REASON = 2000,
};

typedef struct {
    Arena *arena;
    const Call *call;
    Survey *survey;
    Str text;         /* of the command */
    Str *masked;      /* the same, made when it is first needed */
    Map contacts;     /* of ContactList *, by external folder */
    Map paths, words; /* those among the contacts, as sets */
    Map unresolved;   /* a set of words */
} Review;

/* A word seen alone has lost the option that marks it as secret, so the whole command decides. */
static Str shown_word(const Review *review, Str word)
{
    if (!review->masked->ptr)
        *review->masked = mask_secrets(review->arena, review->text);
    if (str_contains(review->text, word) && !str_contains(*review->masked, word))
        return S("[masked]");
    return text_printable(review->arena,
                          mask_secrets(review->arena, hole_display(review->arena, word)),
                          LONGEST_WORD);
}

/* The contacts are all with one external folder. */
static void add_ownership(Buf *out, const Review *review, const Contact *contacts, size_t count)
{
    Arena *arena = review->arena;
    Buf reason = {.arena = arena};
    for (size_t i = 0; i < count && i < MOST_REASONS; i++) {
        const Spot *spot = &contacts[i].spot;
        Str word = contacts[i].word.len ? shown_word(review, contacts[i].word) : S("a path");
        buf_format(&reason, "%s resolves to %s%s%s, ", word.ptr, spot->existing.ptr,
                   spot->missing.len ? "/" : "", mask_secrets(arena, spot->missing).ptr);
    }
    const External *external = contacts->spot.external;
    buf_format(&reason, "in external source at %s: %s", external->folder.ptr,
               external->provenance.reason.ptr);
    buf_add(out, text_printable(arena, buf_str(&reason), LONGEST_REASON));
}

/* `external` is NULL if only an unknown path is at stake. */
static Str advice(Arena *arena, const External *external)
{
    Buf text = {.arena = arena};
    buf_add(&text, S("\nLeave source that someone else owns as it is: use documented "
                     "configuration, APIs or a separately owned extension instead."));
    if (external && !external->is_dependency)
        buf_add(&text, S("\nIf this checkout is the user's to change, ask them to run "
                         "`tama trust` there."));
    else if (external && external->manager->patching)
        buf_format(&text, "\nIf the package itself must change, %s.", external->manager->patching);
    return buf_str(&text);
}

static Verdict refuse_write(const Review *review, Contact contact)
{
    Buf text = {.arena = review->arena};
    buf_add(&text, S(GATE_EXTERNAL ": BLOCKED: "));
    add_ownership(&text, review, &contact, 1);
    buf_add(&text, advice(review->arena, contact.spot.external));
    return (Verdict){VERDICT_REFUSE, .text = buf_str(&text)};
}

/* The refusal of a command, up to the sentence that says what it changes; *after follows that. */
static Str change_refusal(const Review *review, Str *after)
{
    Buf text = {.arena = review->arena};
    buf_add(&text, S(GATE_EXTERNAL ": BLOCKED: "));
    const External *advised = NULL;
    for (size_t i = 0; i < review->contacts.entries.len && i < MOST_REASONS; i++) {
        const ContactList *contacts = review->contacts.entries.items[i].value;
        add_ownership(&text, review, contacts->items, contacts->len);
        buf_add(&text, S("; "));
        if (!advised || advised->is_dependency)
            advised = contacts->items[0].spot.external;
    }
    for (size_t i = 0; i < review->unresolved.entries.len && i < MOST_REASONS; i++)
        buf_format(&text, "%s is not a concrete path; source ownership cannot be established; ",
                   shown_word(review, review->unresolved.entries.items[i].key).ptr);
    buf_add(&text, S("the command changes it: "));
    *after = advice(review->arena, advised);
    return buf_str(&text);
}

/* Only names that exist are told: the rest of a path may be a variable's secret value. Nor has the
 * judge any need of the user's name. */
static Json *describe_folder(const Review *review, const ContactList *contacts)
{
    Arena *arena = review->arena;
    const External *external = contacts->items[0].spot.external;
    Json *folder = json_new_object(arena);
    json_set_string(arena, folder, "folder", home_abbreviate(arena, external->folder));
    json_set_string(arena, folder, "kind",
                    external->is_dependency ? S("dependency") : S("checkout"));
    Json *paths = json_set(arena, folder, "paths", json_new_array(arena));
    for (size_t i = 0; i < contacts->len; i++) {
        Json *path = json_append(paths, json_new_object(arena));
        if (contacts->items[i].word.len)
            json_set_string(arena, path, "word", shown_word(review, contacts->items[i].word));
        json_set_string(arena, path, "path",
                        home_abbreviate(arena, contacts->items[i].spot.existing));
    }
    return folder;
}

static Json *gather_facts(Review *review)
{
    Arena *arena = review->arena;
    Json *facts = judge_facts(arena, review->text);
    json_set_string(arena, facts, "cwd", home_abbreviate(arena, review->call->host.cwd));
    Json *external = json_set(arena, facts, "external", json_new_array(arena));
    for (size_t i = 0; i < review->contacts.entries.len; i++)
        json_append(external, describe_folder(review, review->contacts.entries.items[i].value));
    Json *unresolved = json_set(arena, facts, "unresolved", json_new_array(arena));
    for (size_t i = 0; i < review->unresolved.entries.len && i < MOST_WORDS_ASKED; i++)
        json_append(
            unresolved,
            json_new_string(arena, shown_word(review, review->unresolved.entries.items[i].key)));
    return facts;
}

/* A word is a path if it exists, if its folder does, or if it could be made with its folders.
 * "node_modules/x is broken, see docs/x" is a sentence. */
static bool names_path(const Reach *reach, const Spot *spot)
{
    return reach->how != REACHES_WORD || !str_contains(spot->missing, S("/")) ||
           (!str_contains(spot->missing, S(" ")) && !str_contains(spot->missing, S("\n")));
}

/* Every word of a command that runs in external source lands there. Those that add nothing to
 * what is already noted are left out. */
static void note_contact(Review *review, Contact contact)
{
    Arena *arena = review->arena;
    void **slot = map_slot(arena, &review->contacts, contact.spot.external->folder);
    ContactList *contacts = *slot = *slot ? *slot : NEW(arena, ContactList);
    bool new_path = map_add(arena, &review->paths, contact.spot.existing);
    bool new_spelling =
        str_contains(contact.word, S("/")) && map_add(arena, &review->words, contact.word);
    if ((new_path || new_spelling) && contacts->len < MOST_PATHS_ASKED)
        VEC_PUSH(arena, contacts, contact);
}

static void note_reaches(Review *review, ReachList reaches)
{
    for (size_t i = 0; i < reaches.len; i++) {
        const Reach *reach = &reaches.items[i];
        if (reach->how == REACHES_UNKNOWN)
            map_add(review->arena, &review->unresolved, reach->word);
        if (!path_is_absolute(reach->path))
            continue;
        Contact contact = {reach->word, survey_locate(review->survey, reach->path)};
        if (contact.spot.external && names_path(reach, &contact.spot))
            note_contact(review, contact);
    }
}

/* Adds what the built-in judge found and no word of the command shows: the files that a patch
 * names, those below a folder, and those that code finds as it runs. Its words are expanded, so a
 * model is told only those that the command spells the same. */
static void note_objections(Review *review, const ChangeOpinion *opinion, bool for_model)
{
    size_t shown = review->contacts.entries.len;
    Map paths = {0};
    for (size_t i = 0; i < opinion->contacts.len && i < MOST_WORDS_ASKED; i++) {
        Contact contact = opinion->contacts.items[i];
        if (for_model && !str_contains(review->text, contact.word))
            contact.word = S("");
        if ((!shown || !map_get(&review->contacts, contact.spot.external->folder)) &&
            map_add(review->arena, &paths, contact.spot.existing))
            note_contact(review, contact);
    }
    if (review->unresolved.entries.len)
        return;
    for (size_t i = 0; i < opinion->unresolved.len; i++)
        map_add(review->arena, &review->unresolved,
                for_model ? S("a path found as the command runs") : opinion->unresolved.items[i]);
}

/* False, with the contact, as soon as a redirection writes external source. */
static bool check_redirections(Review *review, ReachList reaches, Contact *written)
{
    for (size_t i = 0; i < reaches.len; i++) {
        const Reach *reach = &reaches.items[i];
        if (reach->how != REACHES_WRITTEN)
            continue;
        *written = (Contact){reach->word, survey_locate(review->survey, reach->path)};
        if (written->spot.external)
            return false;
    }
    return true;
}

/* The same for what the call's edits and patches change. */
static bool note_changes(Review *review, FileChanges changes, Contact *written)
{
    for (size_t i = 0; i < changes.len; i++) {
        Str path = changes.items[i].path;
        if (hole_in(path)) {
            map_add(review->arena, &review->unresolved, path);
            continue;
        }
        *written = (Contact){path, survey_locate(review->survey, path)};
        path_within(path, review->call->host.cwd, &written->word);
        if (written->spot.external)
            return false;
    }
    return true;
}

/* A short path may lead OMP to a file anywhere below the working folder, node_modules included. */
static bool are_certain(FileChanges changes, Error *error)
{
    for (size_t i = 0; i < changes.len; i++)
        if (changes.items[i].uncertain)
            return fail(error,
                        "there is no %.*s, and OMP would edit any file whose path ends like it; "
                        "give the file's whole path",
                        STR_ARG(changes.items[i].path));
    return true;
}

static Verdict ask_model(Review *review, const Case *c)
{
    if (review->contacts.entries.len == 0 && review->unresolved.entries.len == 0)
        return (Verdict){.kind = VERDICT_PASS};
    Question question = {EXTERNAL_PROMPT, gather_facts(review), c->deadline};
    Str after, before = change_refusal(review, &after);
    return verdict_asks(c->arena, &c->config->judge, question, before, after);
}

static Verdict judge_command(Review *review, const Case *c, ReachList reaches)
{
    ChangeOpinion seen = c->plan ? opinion_on_changes(c->plan, review->survey) : (ChangeOpinion){0};
    if (review->unresolved.entries.len && seen.opinion.stance < LIKELY_REFUSE)
        seen.opinion = (Opinion){LIKELY_REFUSE, S("a patch is applied to a path that is not known "
                                                  "until the command runs; name the path itself.")};
    bool needs_model = judged_needs_model(&c->config->judge, seen.opinion.stance);
    if (needs_model)
        note_reaches(review, reaches);
    note_objections(review, &seen, needs_model);
    if (needs_model)
        return ask_model(review, c);
    if (seen.opinion.stance < LIKELY_REFUSE)
        return (Verdict){.kind = VERDICT_PASS};
    Str after, before = change_refusal(review, &after);
    return judged_verdict(c->arena, seen.opinion, before, after);
}

static Verdict decide(const Case *c, FileChanges changes, ReachList reaches)
{
    Inquiry inquiry = {c->arena, c->config, GITHUB_CACHED, .deadline = c->deadline};
    Str masked = {0};
    Review review = {c->arena, c->call, survey_new(&inquiry),
                     c->call->command.len ? c->call->command : c->call->program.text,
                     .masked = &masked};
    Contact written;
    if (!note_changes(&review, changes, &written) ||
        !check_redirections(&review, reaches, &written))
        return refuse_write(&review, written);
    Error error;
    if (!are_certain(changes, &error))
        return verdict_undecided(c->arena, &error);
    return judge_command(&review, c, reaches);
}

Verdict gate_external_source(Case *c)
{
    Error error;
    FileChanges changes;
    if ((c->call->runs && !case_plan(c, &error)) || !case_changes(c, &changes, &error))
        return verdict_undecided(c->arena, &error);
    if (!c->call->runs && changes.len == 0)
        return (Verdict){.kind = VERDICT_PASS};
    if (!case_config(c, &error))
        return verdict_undecided(c->arena, &error);
    return decide(c, changes,
                  c->call->runs ? reach_of(c->arena, &c->call->host, c->reading) : (ReachList){0});
}
