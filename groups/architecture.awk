# Reads an architecture's events.txt after those of its parents, and writes its event table.
# docs/architectures.md describes the files. group.awk is the other half, and has the start.
#
#   folders[1..folder_count]   the architecture's ancestors, and itself last
#   class_order[], class_words[CLASS]
#   event_order[], event_words[KEY]   KEY is NAME@CLASS; a dropped event has no words
#   quantity[NAME], note[NAME]

function fail(message) {
    print "groups: " architecture ": " message >"/dev/stderr"
    exit 1
}

function exists(path,    line, found) {
    found = (getline line <path) >= 0
    close(path)
    return found
}

# The line without its first word.
function rest_of(line) {
    sub(/^[^ ]+ */, "", line)
    return line
}

# The attributes of `old` and `new`, which wins. "key=" removes one.
function merge(old, new,    count, words, keys, i, last, result) {
    count = split(old " " new, words, " ")
    for (i = 1; i <= count; i++) {
        keys[i] = words[i]
        sub(/=.*/, "", keys[i])
        last[keys[i]] = i
    }
    for (i = 1; i <= count; i++)
        if (last[keys[i]] == i && words[i] != keys[i] "=")
            result = result " " words[i]
    return substr(result, 2)
}

function attribute(words, key) {
    if (!match(" " words " ", " " key "=[^ ]*"))
        return ""
    return substr(" " words, RSTART + length(key) + 2, RLENGTH - length(key) - 2)
}

function has_flag(key, flag) {
    return index(" " event_words[key] " ", " " flag " ") > 0
}

# "like=CLASS" copies the attributes of another.
function define_class(name, words,    model) {
    model = attribute(words, "like")
    if (model != "")
        words = class_words[model] " " words " like="
    if (!(name in class_words))
        class_order[++class_count] = name
    class_words[name] = merge(class_words[name], words)
}

# "NAME TERMS ATTRIBUTE..." defines an event, and "+NAME ATTRIBUTE..." amends one.
function define_event(name, class, words,    key) {
    key = name "@" class
    if (sub(/^\+/, "", key)) {
        if (event_words[key] == "")
            fail("no event " key " to amend")
        event_words[key] = merge(event_words[key], words)
        return
    }
    if (!(key in event_words))
        event_order[++event_count] = key
    event_words[key] = merge("", (words ~ /^(event|config)=/ ? "terms=" : "") words)
}

function drop_events(pattern,    key) {
    for (key in event_words)
        if (key ~ "^(" pattern ")@")
            event_words[key] = ""
}

function read_architecture(name,    path, line, count, words, i, class, subject) {
    if (name in is_read)
        return
    is_read[name]
    path = source "/" name "/events.txt"
    if (!exists(path))
        fail("cannot read " path)
    while ((getline line <path) > 0) {
        sub(/(^| +)#.*/, "", line)
        count = split(line, words, " ")
        if (count == 0)
            continue
        if (line ~ /^ /) {
            note[subject] = note[subject] (note[subject] == "" ? "- " : "  ") rest_of("x" line) "\n"
        } else if (words[1] == "parent") {
            for (i = 2; i <= count; i++)
                read_architecture(words[i])
        } else if (words[1] == "drop") {
            for (i = 2; i <= count; i++)
                drop_events(words[i])
        } else if (words[2] == "=") {
            subject = words[1]
            if (!(subject in quantity))
                quantity_order[++quantity_count] = subject
            quantity[subject] = rest_of(rest_of(line))
            note[subject] = ""
        } else if (words[1] ~ /^\[.*\]$/) {
            class = substr(words[1], 2, length(words[1]) - 2)
            define_class(class, rest_of(line))
        } else {
            define_event(words[1], class, rest_of(line))
        }
    }
    close(path)
    folders[++folder_count] = name
}

# The key of the event NAME or NAME@CLASS, or "".
function find_event(name,    i) {
    if (name !~ /@/)
        for (i = 1; i <= class_count; i++)
            if (find_event(name "@" class_order[i]) != "")
                return name "@" class_order[i]
    return name in event_words && event_words[name] != "" ? name : ""
}

function class_of(key) {
    sub(/.*@/, "", key)
    return key
}

function name_of(key) {
    sub(/@.*/, "", key)
    return key
}

# Writes an expression in terms of events, each as {KEY}; "" if the architecture lacks one. Of
# "A | B" it takes the first that exists, and it leaves out a word "?X" that does not.
# The quantities that it passes are added to `cited`, for their notes.
function expand(expression,    count, choices, i, result, before) {
    count = split(expression, choices, / \| /)
    before = cited
    for (i = 1; i <= count && result == ""; i++) {
        cited = before
        result = substitute(required_words(choices[i]))
    }
    if (result == "")
        cited = before
    return result
}

function required_words(expression,    count, words, i, result) {
    count = split(expression, words, " ")
    for (i = 1; i <= count; i++)
        if (!sub(/^\?/, "", words[i]) || expand(words[i]) != "")
            result = result words[i]
    return result
}

function substitute(text,    result, token, value) {
    while (match(text, /[0-9.]+(E[-+]?[0-9]+)?|[A-Za-z][A-Za-z0-9_@]*/)) {
        result = result substr(text, 1, RSTART - 1)
        token = value = substr(text, RSTART, RLENGTH)
        text = substr(text, RSTART + RLENGTH)
        if (token in quantity) {
            value = expand(quantity[token])
            cited = cited " " token
        } else if (token !~ /^([0-9.].*|time|inverseClock)$/ && text !~ /^\(/) {
            value = find_event(token) == "" ? "" : "{" find_event(token) "}"
        }
        if (value == "")
            return ""
        result = result (needs_brackets(result, value, text) ? "(" value ")" : value)
    }
    return result text
}

function needs_brackets(before, value, after) {
    gsub(/[0-9]E[-+]/, "", value)
    while (gsub(/[(][^()]*[)]/, "", value))
        continue
    if (before ~ /\/$/)
        return value ~ /[-+*\/]/
    return value ~ /[-+]/ && (before ~ /[-*]$/ || after ~ /^[*\/]/)
}

# A quantity as a weighted sum of events, by their names; "" if the architecture lacks one.
function sum_of(name,    sum) {
    sum = expand(name)
    gsub(/[{]|@[A-Z]+[}]/, "", sum)
    return sum
}

# An event with "sum=QUANTITY" is that quantity, and one whose name starts with PAPI_ is an event.
function write_table(path,    i, key, sum) {
    for (i = 1; i <= class_count; i++)
        print "class", class_order[i], class_words[class_order[i]] >path
    for (i = 1; i <= event_count; i++) {
        key = event_order[i]
        sum = "sum=" sum_of(attribute(event_words[key], "sum"))
        if (event_words[key] != "")
            print class_of(key), name_of(key), merge(event_words[key], sum) >path
    }
    for (i = 1; i <= quantity_count; i++) {
        sum = quantity_order[i] ~ /^PAPI_/ ? sum_of(quantity_order[i]) : ""
        if (sum != "")
            print "PMC", quantity_order[i], "sum=" sum >path
    }
    close(path)
}
