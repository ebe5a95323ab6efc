// The compiler copies and clears large structs by calling memcpy and memset, and libc's use vector
// registers. So the slow path's files are each given local ones.
#ifndef SCC_OWN_STRING_FUNCTIONS_H
#define SCC_OWN_STRING_FUNCTIONS_H

__asm__(".pushsection .text\n"
        "memcpy: mov %rdi, %rax; mov %rdx, %rcx; rep movsb; ret\n"
        "memset: mov %rdi, %r8; mov %esi, %eax; mov %rdx, %rcx; rep stosb; mov %r8, %rax; ret\n"
        ".popsection");

#endif
