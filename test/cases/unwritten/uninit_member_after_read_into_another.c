// A libc call that fills one member says nothing about the bytes of the others.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: ticket.seats[16] -> ticket.holder[8]
#include <stdio.h>
struct ticket {
  int number;
  char holder[12];
  unsigned char seats[32];
};
int main(void) {
  FILE *file = tmpfile();
  fputs("Ada Lovelace", file);
  rewind(file);
  struct ticket ticket;
  ticket.number = 1;
  fread(ticket.holder, 1, sizeof ticket.holder, file);
  fread(ticket.seats, 1, sizeof ticket.seats, file);
  if (ticket.seats[16] == 1) // BUG
    puts("taken");
  return 0;
}
