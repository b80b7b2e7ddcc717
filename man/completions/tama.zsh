#compdef tama
# Completion for tama. Commands and options are read from --help, so they are never out of date.

local -a choices
if ((CURRENT == 2)); then
    choices=(${(f)"$(tama --help | sed -n 's/^  \([a-z][a-z]*\)  */\1:/p')"} --help --version)
else
    case "$words[2] $words[CURRENT-1] $words[CURRENT]" in
    'scan --format '*) choices=(text json sarif github gitlab refusal) ;;
    'sweep --format '*) choices=(text json) ;;
    'install --judge '*) choices=(builtin claude codex anthropic openai ollama) ;;
    *' --file '*) ;;
    *' '*' -'*) choices=(${(f)"$(tama $words[2] --help | sed -n 's/^  \(--[a-z-]*\).*  /\1:/p')"}) ;;
    'hooks hooks '*) choices=(declare list remove) ;;
    'hook '* | 'hooks '* | 'explain --gate '*)
        choices=(block-credential-copies block-external-source-edits block-keychain-prompt-commands) ;;
    *) choices=(${(s:|:)"$(tama $words[2] --help | sed -n '1s/.*\[\([a-z|]*\)\]\.\.\..*/\1/p')"}) ;;
    esac 2>/dev/null
fi

if (($#choices)); then
    _describe tama choices
else
    _files
fi
