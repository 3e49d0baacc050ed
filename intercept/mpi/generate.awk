# Usage: awk -v part=entries|wrappers -f generate.awk calls.table
# Writes the entry points for entries.c, or the wrappers for wrappers.c.

function trim(text) {
    gsub(/^[ \t]+|[ \t]+$/, "", text)
    return text
}

function fail(message) {
    print FILENAME ":" FNR ": " message > "/dev/stderr"
    exit 1
}

# Sets `arguments`, `typed` (the parameters as MPI declares them) and `words` (all of one type).
# Each list starts with a comma, unless it is empty.
function declare(parameters, large,    names, count, i) {
    arguments = typed = words = ""
    count = split(parameters, names, " ")
    for (i = 1; i <= count; i++) {
        if (!((names[i], large) in types))
            fail("the parameter " names[i] " has no type")
        arguments = arguments ", " names[i]
        typed = typed ", " types[names[i], large] " " names[i]
        words = words ", word " names[i]
    }
}

function alone(list, otherwise) {
    return list == "" ? otherwise : substr(list, 3)
}

function write_entry(symbol, wrapper) {
    printf "ENTRY(%s, %s, (%s), (%s), (struct entrance *%s), (&entrance%s))\n", symbol, wrapper,
        alone(words, "void"), alone(arguments, ""), words, arguments
}

function write_wrapper(wrapper, timer, nonblocking) {
    printf "WRAPPER(%s, \"%s\", %d, (%s), (struct entrance *entrance%s), (%s),\n    (%s), ({ %s; }))\n",
        wrapper, timer, nonblocking, alone(typed, "void"), typed, alone(arguments, ""),
        before == "" ? "(void)0" : before, after (nonblocking ? "; defer(call, *request)" : "")
}

function write_call(name, parameters, marks, large, nonblocking,    timer, symbol) {
    # TAU's names end with two blanks, but for those of MPI-IO.
    timer = "MPI_" name (name ~ /^File_/ ? "()" : "()  ")
    symbol = "MPI_" name (large ? "_c" : "")
    declare(parameters, large)
    if (part == "entries") {
        write_entry(symbol, symbol)
        if (marks !~ /f/)
            write_entry("P" symbol, symbol)
    } else {
        print "#if MPI_VERSION >= " (large || marks ~ /4/ ? 4 : 3)
        printf "DECLARED(P%s, (%s))\n", symbol, alone(typed, "void") (marks ~ /v/ ? ", ..." : "")
        write_wrapper(symbol, timer, nonblocking)
        print "#endif"
    }
    if (marks ~ /f/)
        write_fortran(tolower(symbol), parameters, timer)
}

# Fortran passes addresses, and one more for the error code.
function write_fortran(symbol, parameters, timer) {
    declare(parameters " out", 0)
    typed = words
    if (part != "entries") {
        write_wrapper(symbol, timer, 0)
        return
    }
    write_entry(symbol "_", symbol)
    write_entry(symbol "_f08_", symbol)
}

function write_forms(name, parameters, marks,    large) {
    for (large = 0; large <= (marks ~ /\+/); large++) {
        write_call(name, parameters, marks, large, 0)
        if (marks ~ /\*/)
            write_call("I" tolower(name), parameters " request", marks, large, 1)
    }
}

/^#/ || !NF { next }

sub(/\\$/, "") {
    started = started $0
    next
}

{
    $0 = started $0
    started = ""
    gsub(/[ \t]+/, " ")
}

/^[^:]*=/ {
    split($0, sides, "=")
    forms = split(sides[1], spellings, "/")
    for (i = split(sides[2], names, " "); i > 0; i--) {
        types[names[i], 0] = trim(spellings[1])
        types[names[i], 1] = trim(spellings[forms])
    }
    next
}

{
    colon = index($0, ":")
    if (!colon)
        fail("this is neither a type nor a call")
    split(substr($0, colon + 1), columns, "|")
    before = trim(columns[2])
    after = trim(columns[3])
    count = split(substr($0, 1, colon - 1), names, " ")
    for (i = 1; i <= count; i++) {
        split(names[i], marked, ".")
        write_forms(marked[1], columns[1], marked[2])
    }
}
