/* PowerShell. What a word is depends on where it stands: at a statement's start it is a keyword or
 * a command, and after a command it is a string. So each bracket is read in a mode of its own.
 *
 *     Copy-Item $home\a -Force     NAME  NAME STRING  PUNCT
 *
 * A variable is a NAME that keeps its $. An operator or a parameter, -eq or -Force, is a PUNCT. */
#include "scanner/base/buf.h"
#include "scanner/base/text.h"
#include "scanner/source/syntax/lexer.h"

typedef enum { IN_STATEMENTS, IN_TABLE, IN_EXPRESSIONS } Context;

typedef enum {
    MODE_START,
    MODE_PIPED, /* the same, where no keyword may stand */
    MODE_EXPRESSION,
    MODE_ARGUMENTS,
    MODE_NAMING, /* after `function` */
} Mode;

typedef struct {
    Context context;
    Mode mode;
    bool declares_class; /* the next brace holds its members */
} Level;

static void lex_level(Lexer *lx, Context context);

static bool is_among(char c, const char *bytes)
{
    return c && strchr(bytes, c);
}

static bool is_letter(char c)
{
    return is_name_byte(c) && c != '$' && !is_digit(c);
}

static const Token *last_token(const Lexer *lx)
{
    static const Token none;
    return lx->tokens.len ? &lx->tokens.items[lx->tokens.len - 1] : &none;
}

static size_t word_end(const Lexer *lx, size_t from)
{
    while (is_name_byte(lex_peek(lx, from)) && lex_peek(lx, from) != '$')
        from++;
    return from;
}

/* Letter case changes nothing, so every name is spelled as it first was. */
static void emit_name(Lexer *lx, Str name, size_t start)
{
    void **first = map_slot(lx->scratch, &lx->spellings, str_lower(lx->scratch, name));
    if (!*first) {
        Str *spelling = NEW(lx->scratch, Str);
        *spelling = name;
        *first = spelling;
    }
    lex_emit(lx, TOKEN_NAME, *(const Str *)*first, start);
}

static void take_name(Lexer *lx, size_t length)
{
    lx->at += length;
    emit_name(lx, str_slice(lx->text, lx->at - length, lx->at), lx->at - length);
}

static bool starts_variable(const Lexer *lx)
{
    char next = lex_peek(lx, 1);
    return lex_peek(lx, 0) == '$' && (is_name_byte(next) || next == '{' || next == '?');
}

/* $name, ${any name} and @name. $env:HOME and $script:name are a scope, a colon and a name. */
static void lex_variable(Lexer *lx)
{
    size_t start = lx->at, end = 2;
    bool is_braced = lex_peek(lx, 1) == '{';
    if (is_braced)
        while (lex_peek(lx, end) >= ' ' && lex_peek(lx, end) != '}')
            end++;
    else if (lex_peek(lx, word_end(lx, 2)) == ':' && is_letter(lex_peek(lx, word_end(lx, 2) + 1)))
        end = word_end(lx, word_end(lx, 2) + 1);
    else
        end = word_end(lx, 2);
    Str name = str_slice(lex_rest(lx), 1 + is_braced, end);
    lx->at += end + (is_braced && lex_peek(lx, end) == '}');
    size_t colon = str_find_byte(name, ':');
    Str scope = str_lower(lx->arena, str_slice(name, 0, colon == NOT_FOUND ? 0 : colon));
    if (scope.len) {
        lex_emit(lx, TOKEN_LIFETIME, scope, start);
        name = str_skip(name, colon + 1);
    }
    if (str_is(scope, "env"))
        lex_emit(lx, TOKEN_NAME, name, start);
    else
        emit_name(lx, str_concat(lx->arena, S("$"), name), start);
}

static void lex_group(Lexer *lx, Context context)
{
    lex_take(lx, TOKEN_OPEN, 1);
    if (!lex_descend(lx))
        return;
    lex_level(lx, context);
    lx->depth--;
    if (lx->at < lx->text.len)
        lex_take(lx, TOKEN_CLOSE, 1);
}

static bool starts_subexpression(const Lexer *lx)
{
    return lex_peek(lx, 0) == '$' && lex_peek(lx, 1) == '(';
}

/* Reads up to the close or to embedded code, and says whether it was code. */
static bool read_piece(Lexer *lx, const Quoting *q, Buf *piece)
{
    while (lx->at < lx->text.len && (q->multiline || lex_peek(lx, 0) != '\n')) {
        char c = lex_peek(lx, 0);
        bool closes = c == q->close.ptr[0] && str_starts(lex_rest(lx), q->close);
        if (closes && !(q->doubles_close && lex_peek(lx, 1) == c)) {
            lx->at += q->close.len;
            return false;
        }
        if (q->has_variables && (starts_variable(lx) || starts_subexpression(lx)))
            return true;
        bool escapes = q->has_variables && c == '`' && lex_peek(lx, 1);
        lx->at += closes || escapes;
        c = lex_peek(lx, 0);
        size_t control = escapes ? str_find_byte(S("ntr"), c) : NOT_FOUND;
        if (c != '\r')
            buf_add_byte(piece, (char)(control == NOT_FOUND ? c : "\n\t\r"[control]));
        lx->at++;
    }
    return false;
}

static bool starts_string(const Lexer *lx)
{
    return is_quote(lex_peek(lx, 0)) || (lex_peek(lx, 0) == '@' && is_quote(lex_peek(lx, 1)));
}

static Quoting open_string(Lexer *lx)
{
    bool is_document = lex_peek(lx, 0) == '@';
    Quoting q = lex_quoted(lx, is_document, false);
    q.has_variables = q.close.ptr[0] == '"';
    q.doubles_close = !is_document;
    lx->at += q.opening;
    if (is_document) {
        q.close = q.has_variables ? S("\n\"@") : S("\n'@");
        while (is_among(lex_peek(lx, 0), " \t\r"))
            lx->at++;
        lx->at += lex_peek(lx, 0) == '\n' && !str_starts(lex_rest(lx), q.close);
    }
    q.multiline = lex_finds_close(lx, q.close);
    return q;
}

static void lex_quotation(Lexer *lx)
{
    size_t start = lx->at;
    Quoting q = open_string(lx);
    bool has_holes = false;
    for (bool more = true; more; start = more ? lx->at : start) {
        Buf piece = {.arena = lx->arena};
        more = read_piece(lx, &q, &piece);
        if (more && !has_holes)
            lex_emit(lx, TOKEN_TEMPLATE, S("\""), start);
        has_holes |= more;
        lex_emit(lx, TOKEN_STRING, str_skip(buf_str(&piece), 0), start);
        if (more && starts_subexpression(lx)) {
            lx->at++;
            lex_group(lx, IN_STATEMENTS);
        } else if (more) {
            lex_variable(lx);
        }
    }
    if (has_holes)
        lex_emit(lx, TOKEN_CLOSE, S("\""), start);
}

/* Up to the end of a bare word, or to a string or a variable in it. */
static size_t bare_length(const Lexer *lx)
{
    size_t length = 0;
    for (char c; (c = lex_peek(lx, length)) && !is_space(c); length++) {
        char next = lex_peek(lx, length + 1);
        if (length &&
            (is_among(c, ";|&(){},\"'>") || (c == '`' && (next == '\n' || next == '\r')) ||
             (c == '$' && (is_name_byte(next) || is_among(next, "{(")))))
            break;
        length += c == '`' && next;
    }
    return length ? length : 1;
}

static void lex_argument(Lexer *lx)
{
    size_t start = lx->at, length = bare_length(lx);
    Str word = str_slice(lex_rest(lx), 0, length);
    bool is_apart = lx->space || lx->new_line;
    if (is_apart && word.ptr[0] == '-' && is_letter(str_at(word, 1))) {
        size_t colon = str_find_byte(word, ':');
        lex_take(lx, TOKEN_PUNCT, colon == NOT_FOUND ? length : colon + 1);
        return;
    }
    lx->at += length;
    bool has_escapes = str_find_byte(word, '`') != NOT_FOUND;
    lex_emit(lx, TOKEN_STRING, has_escapes ? str_replace(lx->arena, word, S("`"), S("")) : word,
             start);
}

static char next_mark(const Lexer *lx, size_t from)
{
    enum { MOST_BLANKS = 80 };
    size_t most = from + MOST_BLANKS;
    while (from < most && is_space(lex_peek(lx, from)))
        from++;
    return lex_peek(lx, from);
}

static void lex_keyword_or_command(Lexer *lx, Level *level)
{
    size_t start = lx->at, length = bare_length(lx);
    size_t letters = word_end(lx, 0);
    length = lex_peek(lx, letters) == '[' && letters ? letters : length; /* catch[Exception] */
    Str word = str_lower(lx->arena, str_slice(lex_rest(lx), 0, length));
    bool takes_statement = str_in(word, "return throw exit in");
    bool names = str_in(word, "function filter class enum");
    bool is_keyword = takes_statement || names ||
                      str_in(word, "if elseif else while until do for foreach switch try catch "
                                   "finally trap break continue") ||
                      (str_in(word, "param begin process end clean dynamicparam") &&
                       is_among(next_mark(lx, length), "({"));
    if (!is_keyword || level->mode == MODE_PIPED) {
        take_name(lx, length);
        level->mode = MODE_ARGUMENTS;
        return;
    }
    lx->at += length;
    lex_emit(lx, TOKEN_NAME, word, start);
    level->mode = takes_statement                           ? MODE_START
                  : names || str_in(word, "break continue") ? MODE_NAMING
                                                            : MODE_EXPRESSION;
    level->declares_class = str_in(word, "class enum");
}

/* >, >>, 2>, *>> and 2>&1 */
static size_t redirection_length(const Lexer *lx)
{
    size_t length = lx->space && is_among(lex_peek(lx, 0), "123456*");
    if (lex_peek(lx, length) != '>')
        return 0;
    if (lex_peek(lx, length + 1) == '&' && is_digit(lex_peek(lx, length + 2)))
        return length + strlen(">&1");
    return length + 1 + (lex_peek(lx, length + 1) == '>');
}

static bool follows_value(const Lexer *lx)
{
    const Token *last = last_token(lx);
    bool is_command = last->kind == TOKEN_NAME && lx->command == lx->tokens.len;
    return !lx->space && !lx->new_line && !is_command &&
           (last->kind == TOKEN_NAME || last->kind == TOKEN_CLOSE ||
            is_quote(lex_peek(lx, (size_t)-1)));
}

/* .Name, ?.Name and ::Name, straight after a value. */
static bool lex_member(Lexer *lx, const Level *level)
{
    size_t mark = lex_peek(lx, 0) == '.'                                                   ? 1
                  : str_starts(lex_rest(lx), S("::")) || str_starts(lex_rest(lx), S("?.")) ? 2
                                                                                           : 0;
    char next = lex_peek(lx, mark);
    if (!mark || !follows_value(lx) || next == '.' ||
        (level->mode == MODE_ARGUMENTS && !is_letter(next) && !is_among(next, "$\"'(")))
        return false;
    lex_take(lx, TOKEN_PUNCT, mark);
    while (is_space(lex_peek(lx, 0)))
        lx->at++;
    if (word_end(lx, 0))
        take_name(lx, word_end(lx, 0));
    return true;
}

static void lex_bracket(Lexer *lx, Level *level)
{
    char c = lex_peek(lx, 0);
    const Token *last = last_token(lx);
    bool is_table = token_is(last, S("@")) && !lx->space;
    bool is_method = c == '(' && follows_value(lx) && last->kind == TOKEN_NAME &&
                     lx->tokens.len > 1 &&
                     (level->context == IN_EXPRESSIONS || str_in(last[-1].text, ". :: ?."));
    if (c == '{')
        lex_group(lx, is_table ? IN_TABLE : level->declares_class ? IN_EXPRESSIONS : IN_STATEMENTS);
    else
        lex_group(lx, c == '[' || is_method ? IN_EXPRESSIONS : IN_STATEMENTS);
    level->declares_class = false;
}

/* What is the same among arguments as in an expression. */
static bool lex_value(Lexer *lx, Level *level)
{
    char c = lex_peek(lx, 0), next = lex_peek(lx, 1);
    if (starts_string(lx)) {
        lex_quotation(lx);
    } else if (starts_variable(lx)) {
        lex_variable(lx);
    } else if ((c == '$' && next == '(') || (c == '@' && is_among(next, "({")) || c == ',') {
        lex_take(lx, TOKEN_PUNCT, 1);
    } else if (c == '@' && is_letter(next) && lx->space) {
        lex_emit(lx, TOKEN_PUNCT, S("@"), lx->at);
        lex_variable(lx);
    } else if (c == '(' || c == '{' ||
               (c == '[' && (level->mode != MODE_ARGUMENTS || follows_value(lx)))) {
        lex_bracket(lx, level);
    } else if (redirection_length(lx)) {
        lex_take(lx, TOKEN_PUNCT, redirection_length(lx));
    } else {
        return lex_member(lx, level);
    }
    return true;
}

static void lex_operator(Lexer *lx, Level *level)
{
    char c = lex_peek(lx, 0);
    size_t length = c == '-' && is_letter(lex_peek(lx, 1)) ? word_end(lx, 1) : 1;
    for (size_t longer = 2; longer <= 3; longer++)
        length = str_in(str_slice(lex_rest(lx), 0, longer), lx->dialect->marks) ? longer : length;
    lex_take(lx, c > ' ' ? TOKEN_PUNCT : TOKEN_JUNK, str_slice(lex_rest(lx), 0, length).len);
    if (str_ends(last_token(lx)->text, S("=")) && level->context != IN_EXPRESSIONS)
        level->mode = MODE_START;
}

static bool starts_command(const Lexer *lx, const Level *level)
{
    char c = lex_peek(lx, 0), next = lex_peek(lx, 1);
    if (level->context == IN_EXPRESSIONS)
        return false;
    if (level->mode == MODE_EXPRESSION) /* as `else` does after a brace */
        return is_letter(c) &&
               (level->context == IN_STATEMENTS || token_is(last_token(lx), S("}"))) &&
               !token_is(last_token(lx), S(":"));
    return is_letter(c) || is_among(c, "%?\\/~") || (c == '.' && !is_digit(next)) ||
           (is_digit(c) && next == 'z');
}

static bool starts_key(const Lexer *lx, const Level *level)
{
    return level->context == IN_TABLE && word_end(lx, 0) && next_mark(lx, word_end(lx, 0)) == '=';
}

static void lex_word(Lexer *lx, Level *level)
{
    char c = lex_peek(lx, 0);
    if (level->mode == MODE_ARGUMENTS) {
        lex_argument(lx);
    } else if (level->mode == MODE_NAMING) {
        take_name(lx, level->declares_class && word_end(lx, 0) ? word_end(lx, 0) : bare_length(lx));
    } else if (c == ':' && level->mode == MODE_START && is_letter(lex_peek(lx, 1))) {
        lx->at += word_end(lx, 1); /* a loop's label */
        return;
    } else if (starts_command(lx, level) && !starts_key(lx, level)) {
        lex_keyword_or_command(lx, level);
        lx->command = lx->tokens.len;
        return;
    } else if (is_digit(c) && !starts_key(lx, level)) {
        size_t end = word_end(lx, 0);
        lex_take(lx, TOKEN_NUMBER,
                 lex_peek(lx, end) == '.' && is_digit(lex_peek(lx, end + 1)) ? word_end(lx, end + 1)
                                                                             : end);
    } else if (word_end(lx, 0)) {
        take_name(lx, word_end(lx, 0));
    } else {
        level->mode = MODE_EXPRESSION;
        lex_operator(lx, level);
        return;
    }
    level->mode = level->mode == MODE_ARGUMENTS ? MODE_ARGUMENTS : MODE_EXPRESSION;
}

static void lex_one(Lexer *lx, Level *level)
{
    char c = lex_peek(lx, 0), next = lex_peek(lx, 1);
    bool is_start = level->mode <= MODE_PIPED;
    if (c == ';' || c == '|' || (c == '&' && (next == '&' || !is_start))) {
        lex_take(lx, TOKEN_PUNCT, c != ';' && next == c ? 2 : 1);
        level->mode = c == '|' && next != c ? MODE_PIPED : MODE_START;
    } else if (is_start &&
               (c == '&' || (c == '.' && (is_space(next) || is_among(next, "$\"'({"))))) {
        lex_take(lx, TOKEN_PUNCT, 1);
        level->mode = MODE_ARGUMENTS;
    } else if (lex_value(lx, level)) {
        level->mode = level->mode == MODE_ARGUMENTS ? MODE_ARGUMENTS : MODE_EXPRESSION;
    } else {
        lex_word(lx, level);
    }
}

/* After an operator or a comma, the statement goes on. */
static bool continues_line(const Lexer *lx, const Level *level)
{
    const Token *last = last_token(lx);
    if (last->kind != TOKEN_PUNCT)
        return false;
    return level->mode == MODE_ARGUMENTS
               ? token_is(last, S(","))
               : !str_in(last->text, "; ++ -- &") && !str_contains(last->text, S(">&"));
}

static void skip_blanks(Lexer *lx, Level *level)
{
    for (char c; lx->at < lx->text.len; lx->space = true) {
        c = lex_peek(lx, 0);
        if (c == '\n' && !continues_line(lx, level)) {
            lx->new_line = true;
            level->mode = MODE_START;
        }
        if (is_space(c)) {
            lx->at++;
        } else if (c == '`' && is_space(lex_peek(lx, 1))) {
            lx->at += lex_peek(lx, 1) == '\r' ? 3 : 2;
        } else if (str_starts(lex_rest(lx), S("<#")) && lex_finds_close(lx, S("#>"))) {
            lx->at += str_find(lex_rest(lx), S("#>")) + 2;
        } else if (c == '#' && (level->mode != MODE_ARGUMENTS || lx->space)) {
            lx->at = text_line_end(lx->text, lx->at);
        } else {
            return;
        }
    }
}

/* Up to a closing bracket of any kind. */
static void lex_level(Lexer *lx, Context context)
{
    Level level = {.context = context};
    for (skip_blanks(lx, &level); lx->at < lx->text.len; skip_blanks(lx, &level)) {
        char c = lex_peek(lx, 0);
        if (c == ')' || c == '}' || (c == ']' && level.mode != MODE_ARGUMENTS))
            return;
        lex_one(lx, &level);
    }
}

void lex_powershell(Lexer *lx)
{
    for (lex_level(lx, IN_STATEMENTS); lx->at < lx->text.len; lex_level(lx, IN_STATEMENTS))
        lex_take(lx, TOKEN_CLOSE, 1);
}
