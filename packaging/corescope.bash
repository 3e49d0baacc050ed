# shellcheck shell=bash
# Completion for every Corescope command. Options come from its --help, and names from its lists.

# Prints each option's name, then the name of its value if it takes one.
_corescope_options() {
    "$1" --help 2>/dev/null | awk '
        /^[A-Z][a-z]+:$/ { listed = $0 == "Options:" }
        listed && /^  -/ {
            sub(/^  /, ""); sub(/  .*/, ""); gsub(/,/, "")
            for (i = 1; i <= NF; i++)
                if ($i ~ /^-/) print $i, $NF ~ /^-/ ? "" : $NF
        }'
}

# Prints what may stand for the value $2 of the command $1, if that can be listed.
_corescope_values() {
    local folder=${1%"${1##*/}"}
    case $2 in
    GROUP) "${folder}likwid-perfctr" -a | awk -F'\t' 'NR > 2 && NF > 1 { print $1 }' ;;
    GOVERNOR) "$1" -m | sed '1d; s/ /\n/g' ;;
    FEATURES) "$1" -a | sed -n 's/^\t//p' ;;
    KERNEL) "$1" -a | awk '$2 == "-" { print $1 }' ;;
    CPUS | EXPR) "${folder}likwid-pin" -p | sed -n 's/^Domain \(.*\):$/\1/p' ;;
    esac 2>/dev/null
}

_corescope() {
    local name value i
    local -A takes
    COMPREPLY=()
    while read -r name value; do
        takes[$name]=$value
    done < <(_corescope_options "$1")

    # bash splits S0:0-3 and A=B into three words each. After the first operand, files are offered.
    for ((i = 1; i < COMP_CWORD; i++)); do
        name=${COMP_WORDS[i]:-empty}
        if [[ $name == [:=@] || -n ${takes[$name]:-} ]]; then
            ((++i < COMP_CWORD)) || value=${takes[$name]:-other}
        elif [[ $name == -- || $name != -* ]]; then
            return
        fi
    done

    if [ "$value" = DIR ]; then
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -d -- "$2")
    elif [ -n "$value" ]; then
        # Not compgen -W, which would expand the names of a user's group files.
        while read -r name; do
            [[ $name != "$2"* ]] || COMPREPLY+=("$name")
        done < <(_corescope_values "$1" "$value")
    elif [[ $2 == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "${!takes[*]}" -- "$2")
    fi
}

# bash-completion loads this file through a link named after each command.
for _corescope_link in "${BASH_SOURCE[0]%/*}"/*; do
    [ ! "$_corescope_link" -ef "${BASH_SOURCE[0]}" ] ||
        complete -o default -F _corescope "${_corescope_link##*/}"
done
unset _corescope_link
