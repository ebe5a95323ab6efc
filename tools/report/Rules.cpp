#include "Rules.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace scc::report;

Rule scc::report::ruleFor(StringRef Kind) {
  return StringSwitch<Rule>(Kind)
      .EndsWith("-buffer-overflow",
                {"Access outside an object",
                 "A read or write left the object that its pointer came from.",
                 "Check the index or the length against the object's size before the access."})
      .Case("intra-object-overflow",
            {"Access outside a member", "A read or write left an array member of a struct.",
             "Bound the access by the member's size, and not by the struct's."})
      .EndsWith("-use-after-free",
                {"Use after free", "An object was used after it had been freed or released.",
                 "Find the pointer that outlives the object. The report says where it was freed."})
      .StartsWith("stack-use-after-",
                  {"Use of a dead local", "A local was used after its block or function had ended.",
                   "Give the object a longer life, or keep a copy and not a pointer to it."})
      .Case("use-after-poison",
            {"Use of poisoned memory", "The program used bytes that it had declared off limits.",
             "Look for an access beyond a container's size, or to a released slot."})
      .Cases({"double-free", "bad-free"},
             {"Invalid free", "The pointer had been freed already, or no allocator returned it.",
              "Give each block one owner, and free the pointer that the allocator returned."})
      .EndsWith(
          "-mismatch",
          {"Wrong deallocator", "A block was freed in a way that does not match its allocation.",
           "Pair malloc with free, new with delete and new[] with delete[]. A base class that "
           "is deleted needs a virtual destructor."})
      .EndsWith("-param-overlap",
                {"Overlapping copy", "The source and destination of a copy overlap.",
                 "Use memmove, or copy through another buffer."})
      .Case("missing-argument",
            {"Missing argument", "A format asks for more arguments than the call passes.",
             "Pass an argument for each conversion, and never use input as a format."})
      .Case("use-of-uninitialized-value",
            {"Use of uninitialized value", "The program depends on memory that it never wrote.",
             "Set the variable or the member on every path, or allocate it zeroed."})
      .Case("memory-leak", {"Memory leak", "At exit, nothing pointed to a block any more.",
                            "Free the block on every path, or give it an owner that does."})
      .Case("odr-violation",
            {"Global defined twice", "Two modules define one global, and do not agree on it.",
             "Define it in one module only, or give one of them another name."})
      .Case("initialization-order-fiasco",
            {"Global used before its construction",
             "A global's initialiser used a global of another file, which may not be built yet.",
             "Make the other global a function's static local."})
      .Case("stack-overflow", {"Stack overflow", "A thread ran out of stack.",
                               "Bound the recursion, or move large locals to the heap."})
      .Cases({"SEGV", "BUS", "FPE", "ILL", "TRAP", "ABRT"},
             {"Fatal signal", "The program received a signal that ends it.",
              "Start from the innermost frame. An address near 0 means a null pointer."})
      .Default({"Undefined behaviour", "The program did something that C or C++ leaves undefined.",
                "The message says what happened, and the stack says where."});
}
