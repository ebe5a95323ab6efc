extern int send, index;
double recv(double scale, long a, long b, long c, long d, long e, long f, long g);
char *strndup(const char *text, unsigned long limit);

int main(void) {
  return ++index != 1 || send != 7 || recv(0.5, 1, 2, 3, 4, 5, 6, 7) != 14 ||
         *strndup("text", 2) != 'o';
}
