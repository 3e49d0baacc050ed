# Writes one architecture's groups as plain LIKWID files. It runs after architecture.awk, with the
# variables `source`, `architecture` and `output`, and the names of all groups as arguments.
#
#   metric_name[], metric_formula[], metric_words[], metric_text[]   of the group at hand
#   used[1..used_count], counter[KEY]    its events in the order of first use

BEGIN {
    UNVALIDATED = "The weights follow the vendor's definitions, and were not tried on this " \
        "processor.\n  likwid-bench --validate compares FLOP and memory groups with known work."
    read_architecture(architecture)
    write_table(output "/events.table")
    for (argument = 1; argument < ARGC; argument++)
        make_group(ARGV[argument])
    exit
}

# The architecture's own file of that name, or its nearest ancestor's.
function find_source(name,    i) {
    for (i = folder_count; i > 0; i--)
        if (exists(source "/" folders[i] "/" name))
            return source "/" folders[i] "/" name
    return ""
}

# Fills in a part's arguments, $1 and so on, and the architecture's words, ${name}.
function interpolate(line, arguments,    values, name, value) {
    split(arguments, values, / *, */)
    while (match(line, /\$([1-9]|[{][a-z0-9_]+[}])/)) {
        name = substr(line, RSTART + 1, RLENGTH - 1)
        value = name ~ /^[1-9]$/ ? values[name] : quantity[substr(name, 2, RLENGTH - 3)]
        if (value == "" && substr(line, 1, RSTART) ~ / = [^;]*$/)
            value = "missing_argument" # undefined, so the formula drops out
        line = substr(line, 1, RSTART - 1) value substr(line, RSTART + RLENGTH)
    }
    return line
}

# Gives each new event of a formula the next counter of its class, unless it has a fixed one.
# A `late` event waits for the call that is the `last`.
function assign_counters(formula, last,    key, class, place) {
    while (match(formula, /[{][^}]*[}]/)) {
        key = substr(formula, RSTART + 1, RLENGTH - 2)
        formula = substr(formula, RSTART + RLENGTH)
        if (key in counter || (!last && has_flag(key, "late")))
            continue
        class = class_of(key)
        place = attribute(event_words[key], "at")
        if (place == "" && class_words[class] ~ /counters=/)
            place = (class_words[class] ~ /units=/ ? "*C" : "") taken[class]++
        counter[key] = class place
        used[++used_count] = key
    }
}

# The line is "NAME = FORMULA ; MEANING". Without a meaning, less is better and it has no role.
function add_metric(line,    name, formula, parts) {
    if (split(line, parts, / +; +/) == 1)
        parts[2] = "less"
    line = parts[1]
    name = substr(line, 1, index(line, " = ") - 1)
    formula = expand(substr(line, length(name) + 4))
    if (formula == "")
        return 0
    gsub(/ +/, " ", name)
    metric_name[++metric_count] = name
    metric_formula[metric_count] = formula
    sub(/ +$/, "", parts[2])
    metric_words[metric_count] = parts[2]
    metric_text[metric_count] = ""
    assign_counters(formula)
    return metric_count
}

# Returns 0 if the architecture lacks what the file NEEDS.
function read_group(path, arguments,    line, words, metric, possible) {
    possible = 1
    while (possible && (getline line <path) > 0) {
        line = interpolate(line, arguments)
        if (split(line, words, " ") == 0 || line ~ /^#/)
            continue
        if (line ~ /^ /)
            metric_text[metric] = metric_text[metric] line "\n"
        else if (words[1] == "SHORT")
            summary = rest_of(line)
        else if (words[1] == "LONG")
            help = help rest_of(line) "\n"
        else if (words[1] == "NEEDS")
            possible = expand(rest_of(line)) != ""
        else if (words[1] == "EVENTS")
            assign_counters(expand(rest_of(line)))
        else if (words[1] == "USE" && find_source(words[2] ".part") != "")
            possible = read_group(find_source(words[2] ".part"), rest_of(rest_of(line)))
        else if (index(line, " = "))
            metric = add_metric(line)
        else
            fail(path ": cannot make sense of: " line)
    }
    close(path)
    return possible
}

# The counters of an event, with "+" between them: those of each unit if they are to be spelled out.
function counters_of(key, spelled,    units, unit, label, result) {
    if (!spelled || counter[key] !~ /\*/)
        return counter[key]
    units = attribute(class_words[class_of(key)], "units") + 0
    for (unit = 0; unit < units; unit++) {
        label = counter[key]
        sub(/\*/, unit, label)
        result = result (unit ? "+" : "") label
    }
    return result
}

# `form` is "each" or "spelled" for counters, and "names" for the events' names.
function render(formula, form,    key, text, result) {
    while (match(formula, /[{][^}]*[}]/)) {
        key = substr(formula, RSTART + 1, RLENGTH - 2)
        result = result substr(formula, 1, RSTART - 1)
        formula = substr(formula, RSTART + RLENGTH)
        text = counters_of(key, form == "spelled")
        if (form == "names")
            result = result (text ~ /\*/ ? "SUM(" name_of(key) ")" : name_of(key))
        else
            result = result (text ~ /\+/ ? "(" text ")" : text)
    }
    return result formula
}

function write_events(path, form,    i, j, k, class, done, count, labels) {
    for (i = 1; i <= used_count; i++) {
        class = class_of(used[i])
        for (j = i; j <= used_count && !(class in done); j++) {
            count = split(counters_of(used[j], form == "spelled"), labels, "+")
            for (k = 1; k <= count && class_of(used[j]) == class; k++)
                print labels[k], name_of(used[j]) >path
        }
        done[class]
    }
}

function limits(    count, names, i, seen, text) {
    count = split(cited, names, " ")
    for (i = 1; i <= count; i++)
        if (!seen[note[names[i]]]++)
            text = text note[names[i]]
    for (i = 1; i <= used_count; i++)
        if (has_flag(used[i], "unlisted"))
            text = text "- " name_of(used[i]) " is not in the tables that we check against.\n"
    for (i = 1; i <= metric_count; i++)
        if (metric_name[i] ~ /FLOP|Byte/)
            return text "- " UNVALIDATED "\n"
    return text
}

function write_group(path, form,    i) {
    print "SHORT " summary "\n\nEVENTSET" >path
    write_events(path, form)
    print "\nMETRICS" >path
    for (i = 1; i <= metric_count; i++)
        print metric_name[i], render(metric_formula[i], form) "\n#@meaning " metric_words[i] >path
    print "\nLONG\n" summary ".\n" help "\nMetrics:" >path
    for (i = 1; i <= metric_count; i++)
        printf "%s = %s\n%s", metric_name[i], render(metric_formula[i], "names"),
            metric_text[i] >path
    if (limits() != "")
        printf "\nLimits:\n%s", limits() >path
    close(path)
}

function make_group(name,    path, i) {
    summary = help = cited = ""
    metric_count = used_count = 0
    split("", counter)
    split("", taken)
    path = find_source(name ".group")
    if (path == "" || !read_group(path, ""))
        return
    for (i = 1; i <= metric_count; i++)
        assign_counters(metric_formula[i], 1)
    write_group(output "/" name ".txt", "spelled")
    for (i = 1; i <= used_count; i++)
        if (counter[used[i]] ~ /\*/)
            return write_group(output "/" name ".each", "each")
}
