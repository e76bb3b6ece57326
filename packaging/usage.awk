# awk -v program=PATH -v has_viewer=0|1 -v output=PATH -f usage.awk
# Asks the program about itself, and writes a table with tabs between the fields. Each row has a kind and a command:
#
#   command  COMMAND  SUMMARY
#   usage    COMMAND  LINE
#   text     COMMAND  LINE
#   heading  COMMAND  TITLE
#   flag     COMMAND  NAME  LETTER  VALUE  HELP  EXPECTED  COMPLETION  WORDS
#   example  COMMAND  LINE
#
# EXPECTED completes "must be". COMPLETION is switch, file, folder, word or other, and WORDS are the values with names.

function fail(message) {
    print "usage.awk: " message > "/dev/stderr"
    exit 1
}

# Returns the count of lines that the program printed.
function ask(arguments, lines,    call, count, line) {
    call = "\"" program "\" " arguments " 2>&1"
    while ((call | getline line) > 0) lines[++count] = line
    close(call)
    return count
}

# No flag takes an empty value, and the refusal says what it does take.
function expected_of(command, name,    lines) {
    ask(command " --" name "=", lines)
    if (!sub(/^[^']*'': must be /, "", lines[1])) fail(command " --" name "= gave: " lines[1])
    return lines[1]
}

# From "a, b or c", and from "a, or anything longer". A number is a word in "1 or 4", but not in "12 or 16 numbers".
function words_of(expected,    items, count, i, words) {
    count = split(expected, items, /,? or |, /)
    for (i = 1; i <= count; i++) {
        if (items[i] ~ /^[a-z][a-z0-9-]*$/ || (items[i] items[count]) ~ /^[0-9]+$/) {
            words = words (words == "" ? "" : " ") items[i]
        }
    }
    return words
}

function take_word(    word) {
    word = rest
    sub(/ .*/, "", word)
    rest = substr(rest, length(word) + 2)
    return word
}

# "  -o, --output PATH   help". A switch has a second blank after its name.
function describe_flag(command, line,    letter, name, value, expected, words, completion) {
    rest = substr(line, 3)
    if (rest !~ /^--/) letter = substr(take_word(), 2, 1)
    name = substr(take_word(), 3)
    value = take_word()
    sub(/^ +/, "", rest)
    completion = "switch"
    if (value != "") {
        expected = expected_of(command, name)
        words = words_of(expected)
        completion = value == "DIR" ? "folder" : value ~ /^(PATH|FILE|LIST)$/ ? "file" : words != "" ? "word" : "other"
    }
    return name OFS letter OFS value OFS rest OFS expected OFS completion OFS words
}

function describe_command(command,    lines, count, i, line, kind) {
    count = ask(command " --help", lines)
    if (lines[1] !~ /^Usage: /) fail(command " --help gave: " lines[1])
    kind = "usage"
    for (i = 1; i <= count; i++) {
        line = lines[i]
        if (line == "Examples:") {
            kind = "example"
        } else if (kind == "usage" && line == "") {
            kind = "text"
        } else if (kind == "usage") {
            print kind, command, substr(line, length("Usage: ") + 1) > output
        } else if (kind == "example") {
            print kind, command, substr(line, 3) > output
        } else if (line ~ /^  -/) {
            if (!(line in known)) known[line] = describe_flag(command, line)
            print "flag", command, known[line] > output
        } else if (lines[i + 1] ~ /^  -/) {
            print "heading", command, substr(line, 1, length(line) - 1) > output
        } else {
            print kind, command, line > output
        }
    }
}

BEGIN {
    OFS = "\t"
    count = ask("--help", lines)
    for (i = 1; i <= count && lines[i] != "Commands:"; i++) continue
    if (i > count) fail("--help gave: " lines[1])
    while (lines[++i] != "") {
        rest = substr(lines[i], 3)
        command = take_word()
        sub(/^ +/, "", rest)
        if (command != "view" || has_viewer) {
            print "command", command, rest > output
            describe_command(command)
        }
    }
}
