# Writes the completion for zsh from the table of usage.awk.

# Inside single quotes, and safe from what _arguments treats as punctuation.
function escaped(text,    i, letter, result) {
    for (i = 1; i <= length(text); i++) {
        letter = substr(text, i, 1)
        result = result (letter == "'" ? "'\\''" : index("[]:\\", letter) ? "\\" letter : letter)
    }
    return result
}

$1 == "command" { commands[++count] = $2; summaries = summaries " '" $2 "[" escaped($3) "]'" }
$1 == "flag" {
    action = $8 == "file" ? "_files" : $8 == "folder" ? "_files -/" : $8 == "word" ? "(" $9 ")" : " "
    value = $8 == "switch" ? "" : ":" escaped($7) ":" action
    flags[$2] = flags[$2] "        '--" $3 (value == "" ? "" : "=") "[" escaped($6) "]" value "' \\\n"
    if ($4 != "") flags[$2] = flags[$2] "        '-" $4 (value == "" ? "" : "+") "[" escaped($6) "]" value "' \\\n"
}

END {
    print "#compdef frusta\n"
    print "if ((CURRENT == 2)); then"
    print "    _values command" summaries " '--help[list the commands]' '--version[print the version]'"
    print "    return"
    print "fi"
    print "shift words"
    print "((CURRENT--))"
    print "case $words[1] in"
    for (i = 1; i <= count; i++) {
        if (commands[i] in flags) {
            printf "%s)\n    _arguments -S \\\n%s        '*:file:_files'\n    ;;\n", commands[i], flags[commands[i]]
        }
    }
    print "esac"
}
