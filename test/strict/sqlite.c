// The allocator is static, so this needs SQLite's source.
// RUN: %root/corpus/sources.sh %build/sources sqlite3 %t.source
// RUN: cd %t.source && env CC=%clang-cc ./configure --disable-tcl CFLAGS=-O0 > log && make sqlite3.c > log 2>&1
// RUN: %scc-cc -w -DSQLITE_ENABLE_MEMSYS5 -fscc-allocators=%root/allocators/sqlite.txt -I. %s sqlite3.c -o %t
// RUN: %every-bug %s %t
// RUN: %clang-cc -w -DSQLITE_ENABLE_MEMSYS5 -fsanitize=address -I. %s sqlite3.c -o %t.asan && %t.asan 1
#include <sqlite3.h>
#include <stdlib.h>

static const char workload[] =
    "create table t(n, text); create index i on t(text);"
    "with recursive c(n) as (select 1 union all select n + 1 from c limit 3000)"
    "  insert into t select n, printf('%.*c%d', n % 90, 'x', n) from c;"
    "update t set text = upper(text) where n % 3 = 0; delete from t where n % 5 = 0;"
    "select group_concat(text), count(*) from t group by n % 7 order by 1;";

int main(int argc, char **argv) {
  static _Alignas(8) char heap[8 << 20];
  volatile int over = atoi(argv[1]);
  sqlite3 *database;
  if (sqlite3_config(SQLITE_CONFIG_HEAP, heap, (int)sizeof heap, 64) ||
      sqlite3_open(":memory:", &database) || sqlite3_exec(database, workload, NULL, NULL, NULL) ||
      sqlite3_close(database))
    return 1;

  volatile char *first = sqlite3_malloc(64), *second = sqlite3_malloc(64);
  first[63 + over] = 1; // BUG pool-buffer-overflow
  if (over)
    sqlite3_free((void *)second);
  second[40] = 1; // BUG pool-use-after-free
}

// REQUIRES: debian
