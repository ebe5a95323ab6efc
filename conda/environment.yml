# What ./dev installs where apt has no clang for it. The rest of LLVM follows clangdev's version.
channels:
  - conda-forge
dependencies:
  - clangdev>=19,<23
  - clangxx
  - compiler-rt
  - lit
  - lld
  - llvm-tools
  - llvmdev
  - sysroot_linux-64=2.34
  - cmake
  - doctest
  - libboost-headers
  - make
  - ninja
  - python
