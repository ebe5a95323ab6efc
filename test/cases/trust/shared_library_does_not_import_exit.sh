#!/bin/sh
# PostgreSQL's build refuses a client library that could end its host: it looks through the library's
# undefined symbols for any name with "exit" in it, other than __cxa_atexit.
set -eu
cat > client.c <<'END'
#include <stdio.h>
#include <string.h>
int field(const int *row, int column) { return row[column]; }
int quote(char *to, const char *from) { return sprintf(strcpy(to, from), "'%s'", from); }
END
for flags in -O1 -fsanitize=address; do
  $CC $flags -fPIC -shared client.c -o libclient.so
  found=$(nm -u libclient.so | awk '/exit/ && !/__cxa_atexit/ { print $NF }')
  [ -z "$found" ] || { echo "the library imports $found"; exit 1; }
done
