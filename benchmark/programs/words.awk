# Counts and rewrites the words of a C file.
{
    line = tolower($0)
    gsub(/[^a-z0-9_]+/, " ", line)
    count = split(line, words, " ")
    for (i = 1; i <= count; i++) {
        uses[words[i]]++
        if (i > 1)
            pairs[substr(words[i - 1], 1, 2), substr(words[i], 1, 2)] += length(words[i])
    }
    if (match($0, /sqlite3[A-Za-z_]+\(/))
        calls[substr($0, RSTART, RLENGTH - 1)] = sprintf("%s:%d", $1, NR)
}
END {
    count = asorti(uses, sorted)
    for (i = 1; i <= count; i += 997)
        print sorted[i], uses[sorted[i]]
    print length(pairs), length(calls)
}
