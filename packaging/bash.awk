# Writes the completion for bash from the table of usage.awk.

$1 == "command" { commands[++count] = $2; names = names $2 " " }
$1 == "flag" { flags[$2] = flags[$2] " --" $3 }
$1 == "flag" && $8 != "switch" {
    action = $8 == "file" ? "files=-f" : $8 == "folder" ? "files=-d" : "files= words='" $9 "'"
    values = values "    '" $2 " --" $3 "'" ($4 == "" ? "" : " | '" $2 " -" $4 "'") ") " action " ;;\n"
}

END {
    print "# Completes the arguments of frusta " version "."
    print "_frusta() {"
    print "    local word=$2 previous=$3 files=-f words= flags=--help"
    print "    # Bash cuts --flag=value into three words."
    print "    if [[ ${COMP_WORDS[COMP_CWORD]} == = ]]; then"
    print "        word= previous=${COMP_WORDS[COMP_CWORD - 1]}"
    print "    elif [[ $previous == = ]]; then"
    print "        previous=${COMP_WORDS[COMP_CWORD - 2]}"
    print "    fi"
    print "    case ${COMP_WORDS[1]} in"
    for (i = 1; i <= count; i++) {
        if (commands[i] in flags) print "    " commands[i] ") flags='" substr(flags[commands[i]], 2) "' ;;"
    }
    print "    esac"
    print "    case \"${COMP_WORDS[1]} $previous\" in"
    printf "%s", values
    print "    *) if [[ $word == -* ]]; then files= words=$flags; fi ;;"
    print "    esac"
    print "    if ((COMP_CWORD == 1)); then files= words='" names "--help --version'; fi"
    print "    # With no reply, readline completes a path, with its own quoting."
    print "    case $files in"
    print "    -f) COMPREPLY=() && compopt -o default ;;"
    print "    -d) COMPREPLY=() && compopt -o dirnames ;;"
    print "    *) mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\") ;;"
    print "    esac"
    print "}"
    print "complete -F _frusta frusta"
}
