#include <string.h>

size_t __real_strlen(const char *text);
size_t __wrap_strlen(const char *text) { return __real_strlen(text) - (*text == '#'); }

int main(void) { return strlen("#") != 0; }
