# Usage: awk -f fill-in.awk usage.def keys.def options.def options.c TEMPLATE
# Copies a template of this folder. The VM's own lists replace lines such as @MAN_OPTIONS@, so that neither the man
# page nor the completion can name an option that the VM lacks. Any other @NAME@ comes from the environment.

BEGIN { FS = "\"" }

# Returns the text as roff prints it literally.
function roff(text) {
    gsub(/\\/, "\\\\e", text)
    gsub(/-/, "\\\\-", text)
    gsub(/'/, "\\\\(aq", text)
    return text
}

# Returns a tagged paragraph. In the tag, <word> becomes italic, and <a|b> a choice of literal words.
function paragraph(tag, help,    done, inside) {
    tag = roff(tag)
    while (match(tag, /<[^>]*>/)) {
        inside = substr(tag, RSTART + 1, RLENGTH - 2)
        done = done substr(tag, 1, RSTART - 1) (inside ~ /\|/ ? inside : "\\fI" inside "\\fB")
        tag = substr(tag, RSTART + RLENGTH)
    }
    return ".TP\n\\fB" done tag "\\fR\n\\&" roff(help) ".\n"
}

# Returns what can be completed of a spelling, as lines: its fixed start, followed by each choice if it has any.
function completions(spelling,    start, choices, count, i, lines) {
    start = spelling
    sub(/[ <[].*/, "", start)
    if (!match(spelling, /<[^>]*\|[^>]*>/))
        return start "\n"
    count = split(substr(spelling, RSTART + 1, RLENGTH - 2), choices, "|")
    for (i = 1; i <= count; i++)
        lines = lines start choices[i] "\n"
    return lines
}

/^SECTION\(/ { list["@MAN_OPTIONS@"] = list["@MAN_OPTIONS@"] ".SS " $2 "\n" }

/^OPTION\(/ {
    list["@MAN_OPTIONS@"] = list["@MAN_OPTIONS@"] paragraph($2, $4)
    count = split($2, spellings, ", ")
    for (i = 1; i <= count; i++)
        if (spellings[i] !~ /^@|<flag>/)
            list["@OPTION_WORDS@"] = list["@OPTION_WORDS@"] completions(spellings[i])
}

/^KEY\(/ {
    split($1, parts, /[(,]/)
    list["@MAN_KEYS@"] = list["@MAN_KEYS@"] paragraph(parts[2] $2, $6)
    list["@KEY_WORDS@"] = list["@KEY_WORDS@"] completions(parts[2] $2)
}

/^FLAG\(/ {
    split($1, parts, /\(|, /)
    flag_type[++flags] = parts[2]
    flag_name[flags] = parts[3]
    flag_default[flags] = parts[4]
    flag_help[flags] = $(NF - 1)
}

/^static const FlagType type_[A-Za-z]* = CHOICES\(/ {
    split($1, parts, /type_| =/)
    for (i = 2; i < NF; i += 2)
        values[parts[2]] = values[parts[2]] (i > 2 ? "|" : "") $i
}

function list_flags(    i, type, tag, help, words) {
    values["unsigned"] = values["double"] = "n"
    values["size_t"] = "size"
    values["FlagText"] = "text"
    for (i = 1; i <= flags; i++) {
        type = flag_type[i]
        help = flag_help[i]
        if (type == "bool") {
            tag = "-XX:" (flag_default[i] == "true" ? "-" : "+") flag_name[i]
            help = (flag_default[i] == "true" ? "Turns off: " : "") help
            words = "-XX:+" flag_name[i] "\n-XX:-" flag_name[i] "\n"
        } else {
            tag = "-XX:" flag_name[i] "=<" values[type] ">"
            help = help (flag_default[i] ~ /^[1-9][0-9]*$/ ? ". The default is " flag_default[i] : "")
            words = completions(tag)
        }
        list["@MAN_FLAGS@"] = list["@MAN_FLAGS@"] paragraph(tag, help)
        list["@FLAG_WORDS@"] = list["@FLAG_WORDS@"] words
    }
}

function with_settings(line,    done) {
    while (match(line, /@[A-Za-z]+@/)) {
        done = done substr(line, 1, RSTART - 1) ENVIRON[substr(line, RSTART + 1, RLENGTH - 2)]
        line = substr(line, RSTART + RLENGTH)
    }
    return done line
}

FILENAME == ARGV[ARGC - 1] {
    if (FNR == 1)
        list_flags()
    if ($0 in list)
        printf "%s", list[$0]
    else
        print with_settings($0)
}
