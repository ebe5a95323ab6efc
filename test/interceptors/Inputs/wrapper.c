#include <stdio.h>

int puts(const char *text) { return printf("wrapped: %s\n", text); }
