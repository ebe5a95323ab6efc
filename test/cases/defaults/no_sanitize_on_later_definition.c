// no_sanitize("address") on a static function's definition exempts it, even if another static function
// has already called it through a prototype that lacks the attribute. No report.
long roots[4];
static long scan(const volatile long *from, int words);
static long collect(int extra) { return scan(roots, 4 + extra); }
__attribute__((no_sanitize("address"))) static long scan(const volatile long *from, int words) {
  long seen = 0;
  while (words--)
    seen |= *from++;
  return seen;
}
int main(int argc, char **argv) {
  collect(argc);
  return 0;
}
