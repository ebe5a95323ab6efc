// expect: global-buffer-overflow
// twin: wanted = 5 -> wanted = 4
// The index itself is compared, and the address for the report is worked out afterwards.
static volatile long wanted = 5;
int table[5] = {1};

int main(void) {
  return table[wanted]; // BUG
}
