// A system call is given an unmapped address on purpose, and fails with EFAULT.
#include <errno.h>
#include <unistd.h>
static const char *volatile nowhere = (const char *)8;
int main(void) { return access(nowhere, F_OK) != -1 || errno != EFAULT; }
