// expect: heap-use-after-free
// flags: -lsqlite3
// twin: SQLITE_STATIC -> SQLITE_TRANSIENT
// Binds a temporary string with SQLITE_STATIC; the system's SQLite copies it only when the statement runs.
#include <sqlite3.h>
#include <string>

static std::string label(int id) {
  return "a label too long for the inline buffer " + std::to_string(id);
}

int main() {
  sqlite3 *db;
  sqlite3_stmt *insert;
  sqlite3_open(":memory:", &db);
  sqlite3_exec(db, "create table item(label)", nullptr, nullptr, nullptr);
  sqlite3_prepare_v2(db, "insert into item values(?)", -1, &insert, nullptr);
  sqlite3_bind_text(insert, 1, label(7).c_str(), 40, SQLITE_STATIC);
  sqlite3_step(insert); // BUG
  sqlite3_finalize(insert);
  return sqlite3_close(db);
}
