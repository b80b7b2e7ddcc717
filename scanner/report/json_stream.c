#include "scanner/report/json_stream.h"

#include "scanner/report/show.h"

enum { INDENT = 2 };

static void start_member(JsonStream *stream, const char *key)
{
    if (stream->depth)
        fprintf(stream->out, "%s\n%*s", stream->has_members ? "," : "", INDENT * stream->depth, "");
    if (key)
        fprintf(stream->out, "\"%s\": ", key);
    stream->has_members = true;
}

void json_stream_open(JsonStream *stream, const char *key, char bracket)
{
    start_member(stream, key);
    fputc(bracket, stream->out);
    stream->depth++;
    stream->has_members = false;
}

void json_stream_close(JsonStream *stream, char bracket)
{
    stream->depth--;
    if (stream->has_members)
        fprintf(stream->out, "\n%*s", INDENT * stream->depth, "");
    fputc(bracket, stream->out);
    stream->has_members = true;
    if (stream->depth == 0) {
        fputc('\n', stream->out);
        arena_release(&stream->arena);
    }
}

void json_stream_add(JsonStream *stream, const char *key, const Json *part)
{
    Arena *arena = &stream->arena;
    start_member(stream, key);
    Str text = str_trim(json_print_indented(arena, part, str_format(arena, "%*s", INDENT, "")));
    text =
        str_replace(arena, text, S("\n"), str_format(arena, "\n%*s", INDENT * stream->depth, ""));
    text = show_without_commands(arena, text, "\\u005b");
    fwrite(text.ptr, 1, text.len, stream->out);
    arena_reset(arena);
}

void json_stream_add_string(JsonStream *stream, const char *key, const char *text)
{
    json_stream_add(stream, key, json_new_string(&stream->arena, str_from(text)));
}
