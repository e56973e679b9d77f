# Completion for orrery in bash. The words come from the program's own --help.
_orrery() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
    local command=("${COMP_WORDS[0]}") help choices= i
    help=$("${command[@]}" --help 2>/dev/null)
    for ((i = 1; i < COMP_CWORD; i++)); do
        [[ ${help%%$'\n'*} == *" COMMAND "* ]] || break
        command+=("${COMP_WORDS[i]}")
        help=$("${command[@]}" --help 2>/dev/null)
    done

    if [[ $word == -* ]]; then
        choices=$(sed -n 's/^  \(-h, \)\{0,1\}\(--[a-z-]*\).*/\2/p' <<<"$help")
    elif [[ ${help%%$'\n'*} == *" COMMAND "* ]]; then
        choices=$(sed -n 's/^  \([a-z][a-z]*\) .*/\1/p' <<<"$help")
    elif [[ $before == --sync ]]; then
        choices=$(sed -n '/^  --sync/,/^  --/{/^  --[^s]/d; s/--sync MODE\|(default)\|,\| or / /g; p}' <<<"$help")
    elif [[ $before == --from ]]; then
        choices=$(sed -n '/^Examples:/,$ {s/^Examples://; p}' <<<"$help")
    elif [[ $before == components ]]; then
        choices=$("${command[@]}" | sed -n 's/^ *\([a-z_][a-z_]*\)  .*/\1/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _orrery orrery
