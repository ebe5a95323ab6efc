// A project's own functions and variables, which have only their names from libc.
int send = 7, index;
double recv(double scale, long a, long b, long c, long d, long e, long f, long g) {
  return scale * (double)(a + b + c + d + e + f + g);
}
char *strndup(const char *text, unsigned long limit) { return "own"; }
