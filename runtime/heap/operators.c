// This is in another archive than new.c. In the form of that archive which escapes a version script
// (cmake/ExportedObjects.cmake), these names mean our definitions even if the program has others.
#include "operators.h"

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define DECLARE(function, name, result, parameters) result function parameters __asm__(#name);
SCC_OPERATORS(DECLARE)

#define ADDRESS(function, ...) function,
const struct scc_operators scc_linked_operators = {SCC_OPERATORS(ADDRESS)};
