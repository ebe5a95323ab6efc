// The five object types, and the functions that the script and the native side share.
#define OBJECT(name)                                                                               \
  typedef struct name {                                                                            \
    long a, b, c, d;                                                                               \
  } name; /* NOLINT(bugprone-macro-parentheses) */                                                 \
  __attribute__((overloadable)) void rsShow(name object);

OBJECT(rs_allocation)
OBJECT(rs_element)
OBJECT(rs_sampler)
OBJECT(rs_script)
OBJECT(rs_type)
