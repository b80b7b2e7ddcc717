/* block-external-source-edits. A write, a patch or a redirection into external source is refused
 * on sight. Any other command that reaches such source, or has a word that is not concrete, goes
 * to the judge. The rest pass, and nobody is asked. */
#include "hooks/config/home.h"
#include "hooks/gates/gate.h"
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
    Str word;
    Spot spot;
} Contact;

/* The contacts with one external folder. */
typedef VEC(Contact) ContactList;

typedef struct {
    Arena *arena;
    const Call *call;
    Survey *survey;
    Str text, masked; /* of the command */
    Map contacts;     /* of ContactList *, by external folder */
    Map paths, words; /* those among the contacts, as sets */
    Map unresolved;   /* a set of words */
} Review;

/* A word seen alone has lost the option that marks it as secret, so the whole command decides. */
static Str shown_word(const Review *review, Str word)
{
    if (str_contains(review->text, word) && !str_contains(review->masked, word))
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

static Str advice(Arena *arena, bool in_checkout)
{
    return str_format(arena,
                      "\nLeave source that someone else owns as it is: use documented "
                      "configuration, APIs or a separately owned extension instead.%s",
                      in_checkout
                          ? "\nIf this checkout is the user's to change, ask them to trust it: "
                            "`tama doctor`, run there, shows them how."
                          : "");
}

static Verdict refuse_write(const Review *review, Contact contact)
{
    Buf text = {.arena = review->arena};
    buf_add(&text, S(GATE_EXTERNAL ": BLOCKED: "));
    add_ownership(&text, review, &contact, 1);
    buf_add(&text, advice(review->arena, !contact.spot.external->is_dependency));
    return (Verdict){VERDICT_REFUSE, .text = buf_str(&text)};
}

/* The refusal of a command, up to the sentence that says what it changes; *after follows that. */
static Str change_refusal(const Review *review, Str *after)
{
    Buf text = {.arena = review->arena};
    buf_add(&text, S(GATE_EXTERNAL ": BLOCKED: "));
    bool in_checkout = false;
    for (size_t i = 0; i < review->contacts.entries.len && i < MOST_REASONS; i++) {
        const ContactList *contacts = review->contacts.entries.items[i].value;
        add_ownership(&text, review, contacts->items, contacts->len);
        buf_add(&text, S("; "));
        in_checkout |= !contacts->items[0].spot.external->is_dependency;
    }
    for (size_t i = 0; i < review->unresolved.entries.len && i < MOST_REASONS; i++)
        buf_format(&text, "%s is not a concrete path; source ownership cannot be established; ",
                   shown_word(review, review->unresolved.entries.items[i].key).ptr);
    buf_add(&text, S("the command changes it: "));
    *after = advice(review->arena, in_checkout);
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

/* False, with the contact, as soon as a redirection writes external source. */
static bool note_reaches(Review *review, ReachList reaches, Contact *written)
{
    for (size_t i = 0; i < reaches.len; i++) {
        const Reach *reach = &reaches.items[i];
        if (reach->how == REACHES_UNKNOWN)
            map_add(review->arena, &review->unresolved, reach->word);
        if (!path_is_absolute(reach->path))
            continue;
        *written = (Contact){reach->word, survey_locate(review->survey, reach->path)};
        if (written->spot.external && reach->how == REACHES_WRITTEN)
            return false;
        if (written->spot.external && names_path(reach, &written->spot))
            note_contact(review, *written);
    }
    return true;
}

/* The same for what the call's edits and patches change. */
static bool note_changes(Review *review, ChangeList changes, Contact *written)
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
static bool are_certain(ChangeList changes, Error *error)
{
    for (size_t i = 0; i < changes.len; i++)
        if (changes.items[i].uncertain)
            return fail(error,
                        "there is no %.*s, and OMP would edit any file whose path ends like it; "
                        "give the file's whole path",
                        STR_ARG(changes.items[i].path));
    return true;
}

static Verdict decide(Case *c, const Config *config, ChangeList changes, ReachList reaches)
{
    Inquiry inquiry = {c->arena, config, GITHUB_CACHED, .deadline = c->deadline};
    Str text = c->call->command.len ? c->call->command : c->call->program.text;
    Review review = {c->arena, c->call, survey_new(&inquiry), text,
                     .masked = mask_secrets(c->arena, text)};
    Contact written;
    if (!note_changes(&review, changes, &written) || !note_reaches(&review, reaches, &written))
        return refuse_write(&review, written);
    Error error;
    if (!are_certain(changes, &error))
        return verdict_undecided(c->arena, &error);
    if (review.contacts.entries.len == 0 && review.unresolved.entries.len == 0)
        return (Verdict){.kind = VERDICT_PASS};

    Question question = {EXTERNAL_PROMPT, gather_facts(&review), c->deadline};
    Str after, before = change_refusal(&review, &after);
    return verdict_asks(c->arena, &config->judge, question, before, after);
}

Verdict gate_external_source(Case *c)
{
    Error error;
    const Reading *reading = c->call->runs ? case_reading(c, &error) : NULL;
    if (c->call->runs && !reading)
        return verdict_undecided(c->arena, &error);
    ChangeList changes;
    if (!case_changes(c, &changes, &error))
        return verdict_undecided(c->arena, &error);
    if (!reading && changes.len == 0)
        return (Verdict){.kind = VERDICT_PASS};
    Config config;
    if (!config_load(c->arena, &config, &error))
        return verdict_undecided(c->arena, &error);
    return decide(c, &config, changes,
                  reading ? reach_of(c->arena, &c->call->host, reading) : (ReachList){0});
}
