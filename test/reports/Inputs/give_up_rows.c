// Prints the manual's list of dropped checks.
#include <stdio.h>

int main(void) {
#define SCC_GIVE_UP(value, stage, name, sentence) puts("| `" name "` | " sentence " |");
#include <scc/give_ups.def>
}
