// Throws through frames that have locals.
#include "cliff.h"

#include <stdexcept>
#include <string>

APART static void descend(int Depth) {
  const std::string Name(Depth + 1, 'x');
  if (Depth == 0)
    throw std::runtime_error(Name);
  descend(Depth - 1);
}

static long run(long Scale) {
  long Sum = 0;
  for (long I = 0; I < 10000 * Scale; I++) {
    try {
      descend(6);
    } catch (const std::runtime_error &Error) {
      Sum += *Error.what();
    }
  }
  return Sum;
}
