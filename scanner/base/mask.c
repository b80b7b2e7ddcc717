/* A value is secret by its name, by its place or by its look:
 *
 *     API_KEY=x   --token x   "password": "x"   Authorization: Bearer x      by its name
 *     https://user:x@host   curl -u user:x   mysql -px   a PEM key's body    by its place
 *     echo x | sudo -S   openssl -passin pass:x                              by its place
 *     htpasswd -b file user x   IDENTIFIED BY 'x'                            by its place
 *     ghp_x   sk-x   Zx81Qp0aaBBccDD22eeFF33gg                               by its look
 *
 * A judge and a person read what is left, so nothing that acts is ever hidden: no variable,
 * substitution, operator, call or path. One pass over the words decides it all. */
#include "scanner/base/mask.h"

#include "scanner/base/buf.h"
#include "scanner/base/path.h"

enum {
    LONGEST_NAME = 64,
    LONGEST_EXTENSION = 6,
    LONGEST_QUOTED = 512, /* a longer value is hidden only as far as its first word */
    SHORTEST_KEY = 12,    /* after a name that also has everyday uses, or a vendor's prefix */
    SHORTEST_RANDOM = 24, /* with nothing else to go by */
};

typedef enum { NAME_PLAIN, NAME_MAYBE_SECRET, NAME_SECRET } NameKind;

typedef enum {
    VALUE_EITHER,     /* -p x or -px */
    VALUE_JOINED,     /* only -px */
    VALUE_NEXT,       /* only -k x, since -key is another option */
    VALUE_AFTER_USER, /* -u user:x or -U user%x */
} OptionForm;

/* An option that means a password only to some programs, or to some of their subcommands. */
typedef struct {
    const char *programs, *options;
    OptionForm form;
} PasswordOptions;

static const PasswordOptions password_options[] = {
    {"mysql mysqldump mysqladmin mariadb 7z 7za 7zz rar unrar", "-p", VALUE_JOINED},
    {"login sshpass mongo mongosh mongodump mongorestore mongoimport mongoexport cqlsh "
     "cypher-shell altool unlock-keychain create-keychain",
     "-p", VALUE_EITHER},
    {"security zip unzip sqlcmd bcp ipmitool mosquitto_pub mosquitto_sub", "-P", VALUE_EITHER},
    {"add-generic-password add-internet-password", "-w -p -X", VALUE_EITHER},
    {"set-key-partition-list set-generic-password-partition-list "
     "set-internet-password-partition-list",
     "-k", VALUE_EITHER},
    {"set-keychain-password", "-o -p", VALUE_EITHER},
    {"ssh-keygen", "-N -P", VALUE_EITHER},
    {"openssl", "-k -K", VALUE_NEXT},
    {"keytool", "-new", VALUE_EITHER},
    {"pk12util", "-W -K", VALUE_EITHER},
    {"ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami", "-w", VALUE_EITHER},
    {"ldappasswd", "-w -a -s", VALUE_EITHER},
    {"redis-cli valkey-cli", "-a --pass", VALUE_EITHER},
    {"redis-server valkey-server", "--requirepass --masterauth", VALUE_NEXT},
    {"nmcli", "password psk", VALUE_NEXT},
    {"curl", "-u --user -U --proxy-user", VALUE_AFTER_USER},
    {"smbclient rpcclient", "-U --user", VALUE_AFTER_USER},
};

/* A program whose last operand is a password. */
typedef struct {
    const char *programs;
    const char *after; /* if set, one of these subcommands, or this short option, must come first */
    size_t kept;       /* so many operands after that are no password */
    bool takes_two;    /* the old password may come before the new */
} PasswordOperands;

static const PasswordOperands password_operands[] = {
    {"htpasswd mosquitto_passwd", "-b", .kept = 1},
    {"mkpasswd", NULL, .kept = 0},
    {"wpa_passphrase", NULL, .kept = 1},
    {"openssl", "passwd", .kept = 0},
    {"mysqladmin mariadb-admin", "password", .kept = 0},
    {"rabbitmqctl", "add_user change_password authenticate_user", .kept = 1},
    {"redis-cli valkey-cli", "AUTH auth requirepass masterauth", .kept = 0},
    {"neo4j-admin grafana-cli grafana", "set-initial-password reset-admin-password", .kept = 0},
    {"dscl", "-passwd passwd -authonly", .kept = 1, .takes_two = true},
    {"networksetup", "-setairportnetwork", .kept = 2},
    {"samba-tool", "create add", .kept = 1},
    {"rclone", "obscure", .kept = 0},
    {"ngrok", "authtoken add-authtoken add-api-key", .kept = 0},
};

typedef struct {
    Str text;
    Buf out;
    size_t done;    /* the text before this is in `out` */
    size_t weighed; /* no value starts before this, which keeps a=a=a=... linear */

    size_t passwords[2]; /* where operands ahead start that are passwords; 0 for none */

    /* Of the current command: */
    size_t command_start;
    const PasswordOptions *program;
    unsigned options_met; /* a bit for each: after `sshpass -p x`, `ssh -p 22` has no password */
} Masker;

static bool is_one_of(char c, const char *bytes)
{
    return c && strchr(bytes, c);
}

static bool in_name(char c)
{
    return is_word(c) || c == '-';
}

static bool in_value(char c)
{
    return in_name(c) || (unsigned char)c >= 0x80 || is_one_of(c, "+/=.~@%:!#^*");
}

static bool in_userinfo(char c)
{
    return c != '/' && (in_value(c) || c == ',');
}

static bool in_base64(char c)
{
    return is_alnum(c) || is_one_of(c, "+/=");
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

static size_t skip(Str text, size_t at, bool (*belongs)(char))
{
    while (at < text.len && belongs(text.ptr[at]))
        at++;
    return at;
}

static bool has_any(Str text, bool (*belongs)(char))
{
    for (size_t i = 0; i < text.len; i++)
        if (belongs(text.ptr[i]))
            return true;
    return false;
}

static bool has_affix(Str text, bool (*has)(Str, Str), const char *affixes)
{
    for (Str rest = str_from(affixes), affix; str_next(&rest, ' ', &affix);)
        if (has(text, affix))
            return true;
    return false;
}

static void hide(Masker *m, size_t start, size_t end)
{
    if (start < m->done || start >= end)
        return;
    buf_add(&m->out, str_slice(m->text, m->done, start));
    buf_add(&m->out, S("[masked]"));
    m->done = end;
}

/* Generated text changes between capitals, small letters and digits far more often than names. */
static bool looks_random(Str word)
{
    size_t changes = 0, spelled = 0;
    for (size_t i = 1; i < word.len; i++) {
        char a = word.ptr[i - 1], b = word.ptr[i];
        changes += is_alnum(a) && is_alnum(b) &&
                   (is_digit(a) != is_digit(b) || (is_lower(a) && is_upper(b)));
        spelled += is_lower(a) && is_lower(b);
    }
    return word.len >= SHORTEST_RANDOM && 4 * changes >= word.len && 3 * spelled < word.len &&
           has_any(word, is_upper) && has_any(word, is_lower) && has_any(word, is_digit);
}

static bool looks_issued(Str word)
{
    return word.len >= SHORTEST_KEY + 4 && has_any(word, is_digit) &&
           has_affix(word, str_starts,
                     "sk- sk_live_ sk_test_ rk_live_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ "
                     "glpat- xoxb- xoxp- xoxa- xapp- AKIA ASIA AIza npm_ pypi- hf_ sbp_ dop_v1_ "
                     "shpat_ rt_ eyJ") &&
           !str_starts(word, S("npm_config_"));
}

static bool looks_like_path(Str value)
{
    Str extension = path_extension(value);
    bool names_file = extension.len >= 2 && extension.len <= LONGEST_EXTENSION &&
                      skip(extension, 0, is_lower) == extension.len;
    if (names_file || has_affix(value, str_starts, ". ~"))
        return true;
    bool is_encoded = skip(value, 0, in_base64) == value.len && has_any(value, is_digit) &&
                      has_any(value, is_upper) && (!path_is_absolute(value) || looks_random(value));
    return str_contains(value, S("/")) && !is_encoded;
}

static NameKind name_kind(Str name)
{
    if (name.len < 3 || name.len > LONGEST_NAME)
        return NAME_PLAIN;
    char letters[LONGEST_NAME];
    Str folded = {letters, 0};
    size_t last_word = 0;
    for (size_t i = 0; i < name.len; i++) {
        if (!is_alnum(name.ptr[i]) || (i && is_upper(name.ptr[i]) && is_lower(name.ptr[i - 1])))
            last_word = folded.len;
        if (is_alnum(name.ptr[i]))
            letters[folded.len++] = to_lower(name.ptr[i]);
    }
    Str last = str_skip(folded, last_word);
    if (has_affix(folded, str_ends,
                  "password passwd passphrase secret token apikey accesskey secretkey privatekey "
                  "rolekey authorization sshpass storepass keypass") ||
        (last_word && str_in(last, "pass pwd pat")))
        return NAME_SECRET;
    return str_in(last, "key pass auth sig signature cookie session credential credentials jwt")
               ? NAME_MAYBE_SECRET
               : NAME_PLAIN;
}

/* Where the quoted value that starts at `start` ends, or `start` if the quote may as well be a
 * closing one, or if anything in it could run. */
static size_t quoted_end(Str text, size_t start, char quote)
{
    Str rest = str_slice(text, start, start + LONGEST_QUOTED);
    size_t len = str_find_byte(rest, quote);
    if (len == NOT_FOUND || !in_value(str_at(rest, 0)))
        return start;
    Str value = str_slice(rest, 0, len);
    str_strip_suffix(&value, S("\\"));
    bool has_words = has_any(value, is_space);
    const char *acting = has_words ? "$`;|&<>()/\n" : quote == '"' ? "$`" : "`";
    for (size_t i = 0; i < value.len; i++)
        if (is_one_of(value.ptr[i], acting))
            return start;
    return str_contains(value, S("$(")) ? start : start + value.len;
}

/* Past "Bearer " and its like, which say what the value after them is. */
static size_t skip_scheme(Str text, size_t at)
{
    size_t end = skip(text, at, is_alnum);
    bool is_scheme = str_at(text, end) == ' ' &&
                     str_in(str_slice(text, at, end), "Bearer bearer Basic basic Token token");
    return is_scheme ? skip(text, end, is_blank) : at;
}

/* In source code and prose, an unquoted word after a secret's name is seldom its value. */
static bool is_code(Str value, char next, bool spaced)
{
    if (is_one_of(next, "(["))
        return true;
    bool ends_item = is_one_of(next, ",)}");
    bool is_expression = spaced && (is_one_of(next, " ;") || str_contains(value, S(".")));
    return !has_any(value, is_digit) && (ends_item || is_expression);
}

/* Where a password that starts at `start`, after `quote` if that is one, ends. It may hold any
 * punctuation, but stops short of what a shell would expand. */
static size_t password_end(Str text, size_t start, char quote)
{
    Str rest = str_slice(text, start, start + LONGEST_QUOTED);
    Str value = str_slice(rest, 0, str_find_byte(rest, quote));
    bool is_whole = is_quote(quote) && value.len < rest.len && in_value(str_at(value, 0)) &&
                    !in_value(str_at(rest, value.len + 1));
    if (is_whole && !has_affix(value, str_contains, quote == '"' ? "$ ` \n" : "$( ` \n"))
        return start + value.len - str_ends(value, S("\\"));
    size_t end = skip(text, start, in_value);
    while (str_at(text, end) == '\\' && is_one_of(str_at(text, end + 1), "$&!;()"))
        end = skip(text, end + 2, in_value);
    return end;
}

static void mask_password(Masker *m, size_t at)
{
    at += str_at(m->text, at) == '\\' && is_quote(str_at(m->text, at + 1));
    char quote = str_at(m->text, at);
    size_t start = at + is_quote(quote);
    if (start >= m->weighed && quote != '-' &&
        !has_affix(str_skip(m->text, start), str_starts, "/ ./ ../ ~/"))
        hide(m, start, m->weighed = password_end(m->text, start, quote));
}

static void mask_value(Masker *m, size_t at, NameKind kind, bool spaced)
{
    at += str_at(m->text, at) == '\\' && is_quote(str_at(m->text, at + 1));
    char quote = str_at(m->text, at);
    size_t start = skip_scheme(m->text, at + is_quote(quote));
    size_t end = is_quote(quote) ? quoted_end(m->text, start, quote) : start;
    if (start < m->weighed)
        return;
    if (end == start)
        m->weighed = end = skip(m->text, start, in_value);
    Str value = str_slice(m->text, start, end);
    bool is_key =
        value.len >= SHORTEST_KEY && has_any(value, is_digit) && !has_any(value, is_space);
    bool is_literal = is_quote(quote) || !is_code(value, str_at(m->text, end), spaced);
    bool acts = looks_like_path(value) || is_one_of(str_at(value, 0), "-=:");
    if ((kind == NAME_SECRET || is_key) && is_literal && !acts)
        hide(m, start, end);
}

/* --name value; and name value, as `config set` takes them, if that value looks like a key */
static void mask_next_word(Masker *m, Str name, size_t at)
{
    bool is_option = str_starts(name, S("-")) &&
                     !has_affix(name, str_starts, "--no- --show- --with- --ask- --use- --print-");
    Str next = str_slice(m->text, at, at + LONGEST_NAME);
    bool may_be_key = has_any(str_slice(next, 0, skip(next, 0, in_value)), is_digit);
    NameKind kind = is_option || may_be_key ? name_kind(name) : NAME_PLAIN;
    if (is_option && has_affix(name, str_ends, "password storepass keypass"))
        mask_password(m, at);
    else if (is_option ? kind != NAME_PLAIN : kind == NAME_SECRET)
        mask_value(m, at, is_option ? kind : NAME_MAYBE_SECRET, false);
}

/* NAME=value, NAME = value, "name": value, ["name"] => value */
static void mask_named(Masker *m, Str name, size_t end)
{
    size_t at = end + (str_at(m->text, end) == '\\');
    at += is_quote(str_at(m->text, at));
    at += str_at(m->text, at) == ']';
    at = skip(m->text, at, is_blank);
    Str rest = str_skip(m->text, at);
    size_t sign = has_affix(rest, str_starts, ":= =>") ? 2 : is_one_of(str_at(rest, 0), "=:");
    if (sign == 0 && is_blank(str_at(m->text, end)))
        mask_next_word(m, name, at);
    NameKind kind = sign ? name_kind(name) : NAME_PLAIN;
    if (kind == NAME_PLAIN)
        return;
    if (sign == 1 && at == end && str_at(rest, 0) == '=') {
        mask_value(m, at + 1, kind, false); /* after "NAME= " comes a command */
        return;
    }
    /* Joined by a bare colon, as in `npm run token:build`, the two may be one name. */
    bool apart = is_one_of(str_at(rest, sign), " \t\"'\\");
    if (!apart && !has_any(str_slice(rest, 0, SHORTEST_KEY), is_digit))
        kind = NAME_MAYBE_SECRET;
    mask_value(m, skip(m->text, at + sign, is_blank), kind, true);
}

/* user:password, up to `end` */
static bool mask_after_colon(Masker *m, size_t start, size_t end)
{
    size_t colon = str_find_byte(str_slice(m->text, start, end), ':');
    if (colon != NOT_FOUND)
        hide(m, start + colon + 1, end);
    return colon != NOT_FOUND;
}

static void mask_userinfo(Masker *m, Str scheme, size_t start)
{
    size_t len =
        str_find_last_byte(str_slice(m->text, start, skip(m->text, start, in_userinfo)), '@');
    if (len != NOT_FOUND && !mask_after_colon(m, start, start + len) &&
        str_starts(scheme, S("http")) && len >= SHORTEST_KEY)
        hide(m, start, start + len);
}

/* Past blanks and line ends, also those that a string spells out. */
static size_t skip_line_ends(Str text, size_t at)
{
    at = skip(text, at, is_space);
    while (str_at(text, at) == '\\' && is_one_of(str_at(text, at + 1), "nr"))
        at += 2;
    return at;
}

/* Only the last line of a key's body is short, so a command after a lone header is left alone. */
static void mask_key_block(Masker *m, size_t header_end)
{
    size_t start = skip_line_ends(m->text, header_end), end = start;
    for (size_t at = start, line_end; (line_end = skip(m->text, at, in_base64)) > at;) {
        size_t next = skip_line_ends(m->text, line_end);
        if (line_end - at < SHORTEST_RANDOM && !str_is(str_slice(m->text, next, next + 5), "-----"))
            break;
        end = line_end;
        at = next;
    }
    hide(m, start, end);
}

static void mask_option_value(Masker *m, size_t at)
{
    if (m->program->form != VALUE_JOINED)
        at = skip(m->text, at + (str_at(m->text, at) == '='), is_blank);
    if (m->program->form != VALUE_AFTER_USER) {
        mask_password(m, at);
        return;
    }
    at += is_quote(str_at(m->text, at));
    size_t end = skip(m->text, at, in_value);
    size_t percent = str_find_byte(str_slice(m->text, at, end), '%');
    if (!mask_after_colon(m, at, end) && percent != NOT_FOUND)
        hide(m, at + percent + 1, end);
}

/* Whether the word is one of the current program's options that take a password. */
static bool mask_password_option(Masker *m, Str word, size_t start)
{
    if (!m->program)
        return false;
    Str options = str_from(m->program->options), option;
    for (unsigned bit = 1; str_next(&options, ' ', &option); bit <<= 1) {
        bool may_join = option.len == 2 && m->program->form != VALUE_NEXT;
        bool matches = may_join ? str_starts(word, option) : str_eq(word, option);
        if (matches && !(m->options_met & bit)) {
            m->options_met |= bit;
            mask_option_value(m, start + option.len);
            return true;
        }
    }
    return false;
}

/* pass:x, as OpenSSL and the programs that follow it spell a password that is given outright. */
static bool is_password_source(Str text, size_t start, size_t end)
{
    return str_at(text, end) == ':' && !is_blank(str_at(text, end + 1)) && start &&
           is_one_of(text.ptr[start - 1], " =\"'");
}

static bool ends_command(Str text, size_t at)
{
    return is_one_of(str_at(text, at), ";|&\n") && !(at && text.ptr[at - 1] == '\\');
}

/* Where the command that goes on at `at` ends, looking only a bounded way ahead. */
static size_t command_end(Str text, size_t at)
{
    size_t last = at + LONGEST_QUOTED < text.len ? at + LONGEST_QUOTED : text.len;
    for (char quote = 0; at < last && (quote || !ends_command(text, at)); at++)
        if (is_quote(text.ptr[at]) && (!quote || quote == text.ptr[at]))
            quote = (char)(quote ? 0 : text.ptr[at]);
    return at;
}

/* Whether the command takes a password on its standard input. */
static bool reads_password(Str command)
{
    bool in_sudo = false, reads = false; /* in_sudo: among the options of sudo itself */
    Str last = {0};
    for (Str word; str_next(&command, ' ', &word);) {
        if (word.len == 0)
            continue;
        bool is_own = str_at(word, 0) == '-' || str_in(last, "-u -g -p");
        last = path_base(word);
        in_sudo = (in_sudo && is_own) || str_is(last, "sudo");
        bool is_short = str_at(word, 0) == '-' && str_at(word, 1) != '-';
        bool tells_sudo = (is_short && str_contains(word, S("S"))) || str_is(word, "--stdin");
        reads = reads || (in_sudo && tells_sudo) ||
                has_affix(word, str_ends, "password-stdin token-stdin passphrase-stdin") ||
                has_affix(word, str_starts, "--passphrase-fd --with-token -stdinpass") ||
                str_in(word, "passwd chpasswd smbpasswd htpasswd kinit cryptsetup secret-tool "
                             "gnome-keyring-daemon stdin");
    }
    return reads && !str_in(last, "sh bash zsh -s -i"); /* what a shell reads acts */
}

/* What echo or printf, whose operands start at `at`, pipes to such a command. */
static void mask_printed(Masker *m, size_t at)
{
    size_t pipe = command_end(m->text, at), reader = skip(m->text, pipe + 1, is_space);
    Str operands = str_slice(m->text, at, pipe);
    bool acts = has_affix(operands, str_contains, "$( ` <(");
    if (acts || str_at(m->text, pipe) != '|' ||
        !reads_password(str_slice(m->text, reader, command_end(m->text, reader))))
        return;
    while ((at = skip(m->text, at, is_blank)) < pipe) {
        size_t start = at + is_quote(m->text.ptr[at]);
        bool is_format = str_starts(str_skip(m->text, start), S("%s"));
        if (!is_format)
            mask_password(m, at);
        at = m->done > at ? m->done : at;
        while (at < pipe && !is_blank(m->text.ptr[at]))
            at++;
    }
}

/* The same for a here-string, or the first line of a here-document; "<<" is at `at`. */
static void mask_here_text(Masker *m, size_t at)
{
    if (at - m->command_start > LONGEST_QUOTED)
        return;
    size_t end = command_end(m->text, at);
    Str reader = str_slice(m->text, m->command_start, at);
    if (str_is(str_trim(reader), "cat") && str_at(m->text, end) == '|') {
        size_t start = end + 1;
        end = command_end(m->text, start);
        reader = str_slice(m->text, start, end);
    }
    if (!reads_password(reader))
        return;
    size_t line = skip(m->text, end, is_space);
    Str first = str_slice(m->text, line, line + LONGEST_QUOTED);
    bool is_one_word = str_at(first, skip(first, 0, in_value)) == '\n';
    if (str_at(m->text, at + 2) == '<')
        mask_password(m, skip(m->text, at + 3, is_blank));
    else if (str_at(m->text, end) == '\n' && is_one_word)
        mask_password(m, line);
}

/* The end of the argument at `at`; or `at` itself where the command's arguments end, as they do at
 * a redirection, a comment, or the quote that closes a command within another. */
static size_t argument_end(Str text, size_t at)
{
    if (str_at(text, at) == '#' || is_one_of(str_at(text, at + is_digit(str_at(text, at))), "<>"))
        return at;
    while (at < text.len && !is_one_of(text.ptr[at], " \t\r\n;|&<>()`")) {
        size_t len = text.ptr[at] == '\\';
        if (is_quote(text.ptr[at]))
            len = str_find_byte(str_skip(text, at + 1), text.ptr[at]);
        if (len == NOT_FOUND)
            break;
        at += len + 1 + is_quote(text.ptr[at]);
    }
    return at;
}

static bool opens_operands(const char *after, Str word)
{
    bool is_cluster = str_at(word, 0) == '-' && str_at(word, 1) != '-';
    return str_in(word, after) || (after[0] == '-' && strlen(after) == 2 && is_cluster &&
                                   str_contains(word, str_from(after + 1)));
}

/* Looks a bounded way ahead of a program's name, which ends at `at`. */
static void find_password_operands(Masker *m, const PasswordOperands *program, size_t at)
{
    Str text = str_slice(m->text, 0, at + LONGEST_QUOTED);
    bool is_open = !program->after, follows_option = false;
    size_t count = 0, last = 0, before_last = 0;
    for (size_t end; at = skip(text, at, is_blank), (end = argument_end(text, at)) > at; at = end) {
        Str word = str_slice(text, at, end);
        if (!is_open) {
            is_open = opens_operands(program->after, word);
        } else if (!str_starts(word, S("-")) && !follows_option && !str_is(word, "\\\n")) {
            before_last = last;
            last = at;
            count++;
        }
        follows_option = str_in(word, "-C -m -S -R -salt -in");
    }
    if (count > program->kept)
        m->passwords[0] = last;
    if (count > program->kept + 1 && program->takes_two)
        m->passwords[1] = before_last;
}

static void note_program(Masker *m, Str word, size_t end)
{
    for (size_t i = 0; i < COUNT_OF(password_options); i++)
        if (str_in(word, password_options[i].programs)) {
            m->program = &password_options[i];
            m->options_met = 0;
        }
    for (size_t i = 0; i < COUNT_OF(password_operands); i++)
        if (str_in(word, password_operands[i].programs))
            find_password_operands(m, &password_operands[i], end);
}

/* Whether the word that ends at `end` brings in a password in SQL. */
static bool is_sql_clause(Str text, size_t end)
{
    Str before = str_slice(text, 0, end);
    return str_starts(str_skip(text, end), S(" '")) &&
           (str_ends(before, S(" PASSWORD")) || str_ends(before, S("with password")) ||
            str_ends(before, S("IDENTIFIED BY")) || str_ends(before, S("identified by")));
}

static void mask_word(Masker *m, size_t start, size_t end)
{
    Str word = str_slice(m->text, start, end);
    bool in_path = str_at(m->text, end) == '/';
    if (looks_issued(word) || (!in_path && looks_random(word)))
        hide(m, start, end);
    else if (str_starts(str_skip(m->text, end), S("://")))
        mask_userinfo(m, word, end + 3);
    else if (str_is(word, "KEY-----") && str_ends(str_slice(m->text, 0, start), S("PRIVATE ")))
        mask_key_block(m, end);
    else if (str_is(word, "Bearer"))
        mask_value(m, start, NAME_MAYBE_SECRET, false);
    else if (str_is(word, "pass") && is_password_source(m->text, start, end))
        hide(m, end + 1, password_end(m->text, end + 1, m->text.ptr[start - 1]));
    else if (is_sql_clause(m->text, end))
        mask_value(m, end + 1, NAME_SECRET, false);
    else if (str_in(word, "echo printf yes"))
        mask_printed(m, end);
    else if (!mask_password_option(m, word, start))
        mask_named(m, word, end);
    if (is_blank(str_at(m->text, end)) && is_alnum(word.ptr[0]))
        note_program(m, word, end);
}

/* Reads the punctuation at `at`, and returns its end. */
static size_t mask_mark(Masker *m, size_t at)
{
    if (str_starts(str_skip(m->text, at), S("<<"))) {
        mask_here_text(m, at);
        return at + 2;
    }
    if (ends_command(m->text, at)) {
        m->command_start = at + 1;
        m->program = NULL;
    }
    return at + 1;
}

Str mask_secrets(Arena *arena, Str text)
{
    Masker m = {.text = text, .out = {.arena = arena}};
    for (size_t at = 0; at < text.len;) {
        if (at && (at == m.passwords[0] || at == m.passwords[1]))
            mask_password(&m, at);
        size_t end = skip(text, at, in_name);
        if (end > at)
            mask_word(&m, at, end);
        else
            end = mask_mark(&m, at);
        at = end > m.done ? end : m.done;
    }
    buf_add(&m.out, str_skip(text, m.done));
    return buf_str(&m.out);
}
