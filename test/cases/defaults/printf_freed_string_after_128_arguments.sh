#!/bin/sh
# A freed string is reported however many arguments come before it, as in the row of a wide table.
set -eu
awk 'BEGIN { print "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>"
  print "int main(int count, char **words) { char *name = strdup(\"row\"); if (count > 1) free(name);"
  printf "printf(\""
  for (i = 0; i < 1000; i++) printf "%%d,"
  printf "%%s\\n\""
  for (i = 0; i < 1000; i++) printf ", %d", i
  print ", name); if (count == 1) free(name); }" }' > row.c
$CC -g -fsanitize=address row.c -o row
./row | grep -q '999,row'
./row freed 2>&1 | grep -q heap-use-after-free
