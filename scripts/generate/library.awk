# Makes the rows of the function table (src/library/call/function.h) from .tq files, as C.
#
# A file's first line is "# Title: what it is for", and the title is that of its group. A definition
# has any traits as decorators, and in its name __ stands for a dot. Its docstring is the summary, any
# other names after "Also:", a program after "$ ", and what that prints. A name that begins with _
# needs none of those, and takes its arguments as they are.

function quoted(text,    result, i, letter) {
    for (i = 1; i <= length(text); i++) {
        letter = substr(text, i, 1)
        result = result (letter ~ /["?\\]/ ? "\\" letter : letter == "\n" ? "\\n" : letter)
    }
    return "\"" result "\""
}

function end_definition() {
    if (name == "")
        return
    if (name !~ /^_/ && (summary == "" || example == "" || output == "")) {
        print place ": the docstring of " name " needs a summary, an example and its output" > "/dev/stderr"
        failed = 1
    }
    print "    {" quoted(name others) ", " quoted(parameters) ", NULL, 0, " quoted(summary) ", " \
        quoted(example) ", " quoted(output) ", " traits ",\n     " quoted(text) "},"
    name = ""
}

function end_group() {
    end_definition()
    if (files > 0)
        print "};"
}

BEGIN { print "#include \"library/call/function.h\"" }

FNR == 1 {
    end_group()
    titles[++files] = substr($0, 3, index($0, ":") - 3)
    print "static const struct function rows_" files "[] = {"
}

in_docstring || (name != "" && FNR == header + 1 && /^    """/) {
    line = $0
    sub(/^ *(""")?/, "", line)
    in_docstring = !(in_docstring && line == "")
    if (line ~ /^Also: /)
        others = substr(line, 6)
    else if (line ~ /^\$ /)
        example = substr(line, 3)
    else if (example != "")
        output = output line
    else
        summary = summary (summary == "" ? "" : " ") line
    next
}

/^@/ {
    decorators = decorators " | TRAIT_" toupper(substr($0, 2))
    next
}

/^def / {
    while ($0 !~ /:$/ && (getline line) > 0)
        $0 = $0 " " line
    gsub(/\( +/, "(")
    gsub(/,? +\):$/, "):")
    gsub(/  +/, " ")
    end_definition()
    name = substr($0, 5, index($0, "(") - 5)
    gsub(/__/, ".", name)
    parameters = substr($0, index($0, "(") + 1, length($0) - index($0, "(") - 2)
    gsub(/"/, "'", parameters)
    traits = (name ~ /^_/ || decorators ~ /UPDATES/ ? "TRAIT_PASSES" : "0") decorators
    text = $0
    header = FNR
    place = FILENAME ":" FNR
    if (name in places) {
        print place ": " name " is defined at " places[name] " too" > "/dev/stderr"
        failed = 1
    }
    places[name] = place
    decorators = summary = example = output = others = ""
    next
}

/^ / { text = text "\n" $0 }

END {
    end_group()
    print "const struct function_group defined_functions[] = {"
    for (i = 1; i <= files; i++)
        print "    FUNCTION_GROUP(" quoted(titles[i]) ", rows_" i ", 0),"
    print "    {NULL}};"
    exit failed
}
