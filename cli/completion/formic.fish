# Completion for fish. The command itself says what can come next.
function __formic_answer
    set -l words (commandline --tokenize --current-process --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l program (string replace --regex '^~/' "$HOME/" -- $words[1])
    if string match --quiet -- '--*=*' "$typed"
        set -l parts (string split --max 1 = -- $typed)
        $program __complete $words[2..] $parts 2>/dev/null | string replace --regex '^(?!:)' -- $parts[1]=
    else
        $program __complete $words[2..] "$typed" 2>/dev/null
    end
end

complete --command formic --no-files --arguments '(__formic_answer | string match --invert ":*")'
complete --command formic --force-files --condition '__formic_answer | string match --quiet ":*"'
