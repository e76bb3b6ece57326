# Writes the completion for fish from the table of usage.awk.

function quoted(text,    i, letter, result) {
    for (i = 1; i <= length(text); i++) {
        letter = substr(text, i, 1)
        result = result (index("'\\", letter) ? "\\" : "") letter
    }
    return "'" result "'"
}

BEGIN {
    print "complete -c frusta -n __fish_use_subcommand -l help -d 'list the commands'"
    print "complete -c frusta -n __fish_use_subcommand -l version -d 'print the version'"
}

$1 == "command" { print "complete -c frusta -n __fish_use_subcommand -f -a " $2 " -d " quoted($3) }
$1 == "flag" {
    words = $8 == "folder" ? "(__fish_complete_directories)" : $9
    value = $8 == "switch" ? "" : $8 == "file" ? " -r" : " -x -a " quoted(words)
    printf "complete -c frusta -n '__fish_seen_subcommand_from %s' -l %s", $2, $3
    print ($4 == "" ? "" : " -s " $4) value " -d " quoted($6)
}
