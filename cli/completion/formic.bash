# shellcheck shell=bash
# Completion for bash. The command itself says what can come next.
_formic() {
    local word words=() answer
    # Bash makes three words of --flag=value.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word == = ]] || words+=("$word")
    done
    answer=$("${1/#\~\//$HOME/}" __complete "${words[@]}" "$2" 2>/dev/null)
    COMPREPLY=()
    case $answer in
    :files) compopt -o default ;;
    :folders) compopt -o dirnames ;;
    ?*) mapfile -t COMPREPLY < <(cut -f 1 <<<"$answer") ;;
    esac
}
complete -F _formic formic
