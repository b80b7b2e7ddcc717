# shellcheck shell=bash
# Completion for tama. Commands and options are read from --help, so they are never out of date.

_tama_choices() {
    local command=$1 previous=$2 word=$3
    local gates='block-credential-copies block-external-source-edits block-keychain-prompt-commands'
    case "$command $previous $word" in
    'scan --format '*) echo text json sarif github gitlab refusal ;;
    'sweep --format '*) echo text json ;;
    'install --judge '*) echo builtin claude codex anthropic openai ollama ;;
    *' --file '*) ;;
    *' '*' -'*) tama "$command" --help | sed -n 's/^  \(--[a-z-]*\).*/\1/p' ;;
    'hooks hooks '*) echo declare list remove ;;
    'hook '* | 'hooks '* | 'explain --gate '*) echo "$gates" ;;
    *) tama "$command" --help | sed -n '1s/.*\[\([a-z|]*\)\]\.\.\..*/\1/p' | tr '|' ' ' ;;
    esac 2>/dev/null
}

_tama() {
    local word=${COMP_WORDS[COMP_CWORD]} choices choice
    if [ "$COMP_CWORD" = 1 ]; then
        choices="$(tama --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p') --help --version"
    else
        choices=$(_tama_choices "${COMP_WORDS[1]}" "${COMP_WORDS[COMP_CWORD - 1]}" "$word")
    fi
    COMPREPLY=()
    for choice in $choices; do
        [[ $choice != "$word"* ]] || COMPREPLY+=("$choice")
    done
}

complete -o default -F _tama tama
