# Completion for tama. Commands and options are read from --help, so they are never out of date.

function __tama_choices
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    if test (count $words) = 1
        tama --help | string replace -rf '^  ([a-z]+) +' '$1\t'
        printf '%s\n' --help --version
        return
    end
    switch "$words[2] $words[-1] $word"
        case 'scan --format *'
            printf '%s\n' text json sarif github gitlab refusal
        case 'sweep --format *'
            printf '%s\n' text json
        case 'install --judge *'
            printf '%s\n' builtin claude codex anthropic openai ollama
        case '* --file *'
            __fish_complete_path "$word"
        case '* * -*'
            tama $words[2] --help 2>/dev/null | string replace -rf '^  (--[a-z-]+).*  ' '$1\t'
        case 'hooks hooks *'
            printf '%s\n' declare list remove
        case 'hook *' 'hooks *' 'explain --gate *'
            printf '%s\n' block-credential-copies block-external-source-edits block-keychain-prompt-commands
        case '*'
            tama $words[2] --help 2>/dev/null | string replace -rf '^usage.*\[([a-z|]+)\]\.\.\..*' '$1' | string split '|'
            or __fish_complete_path "$word"
    end
end

complete -c tama -f -a '(__tama_choices)'
