# Arithmetic and calls, so that the time goes into the interpreter's loop.
function steps(n,    count) {
    for (count = 0; n != 1; count++)
        n = n % 2 ? 3 * n + 1 : n / 2
    return count
}

BEGIN {
    for (start = 1; start < 50000; start++)
        total += steps(start)
    print total
}
