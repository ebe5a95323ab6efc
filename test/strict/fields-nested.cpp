// RUN: for level in -O0 -O2; do %scc-cxx -w -g $level -fscc-fields %s -o %t && \
// RUN:   %every-bug %s %t || exit 1; done
#include <array>
#include <cstdlib>
#include <cstring>
#include <sys/select.h>

#define APART __attribute__((noinline)) static

static volatile int over;

struct Name {
  int length;
  char text[8];
};
struct Account {
  Name name;
  std::array<int, 4> pins;
  fd_set open;
  long balance;
} global;

struct Message {
  int length;
  char text[8];
};

struct Model {
  Model() {}
  Model(const Model &) = default;
  float input[4], hidden[4], output[4];
  int frozen;
  struct Counted {
    Counted() {}
    Counted(const Counted &) {}
  } counted;
};

APART void nested(Account *account, Name *name) {
  account->name.text[7 + over] = 1;                // BUG intra-object-overflow
  name->text[7 + over] = 1;                        // BUG intra-object-overflow
  account->pins[3 + over] = 1;                     // BUG intra-object-overflow
  global.pins[3 + over] = 1;                       // BUG intra-object-overflow
  std::memset(account->pins.data(), 0, 16 + over); // BUG intra-object-overflow
  FD_SET(1023 + over, &account->open);             // BUG intra-object-overflow
  FD_SET(1023 + over, &global.open);               // BUG intra-object-overflow
}

APART void flexible(Message *message, fd_set *large) {
  message->text[20] = 1;
  FD_SET(1100, large);
}

APART void fill(float *to, int count) {
  for (int i = 0; i < count; i++)
    to[i] = 1; // BUG intra-object-overflow
}

APART void runs(Model *model) {
  fill(model->input, 12);
  fill(model->input, 4 + over);
  for (float *each = model->input; each != model->output + 4; each++)
    *each = 0;
  float *next = model->hidden;
  for (int left = 8; left--;)
    *next++ = 0;
  Model copy = *model;
  *model = copy;
}

int main(int, char **argv) {
  over = std::atoi(argv[1]);
  Account *account = new Account();
  nested(account, &account->name);
  flexible((Message *)std::calloc(1, 64), (fd_set *)std::calloc(2, sizeof(fd_set)));
  runs(new Model);
}
