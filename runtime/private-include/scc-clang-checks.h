/* Only scc-clang has this folder on its include path: __has_include(<scc-clang-checks.h>) tells
 * a checked build from any other, where a predefined macro would change configure's answers. */
