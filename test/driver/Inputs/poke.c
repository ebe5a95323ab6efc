// The library half of a program that overflows a heap block if it is given an argument.
char poked[4];

int poke(char *bytes, int index) {
  bytes[index] = 0; // BUG
  return 0;
}

int poke_global(int index) { return poke(poked, index); }
