# What ./dev installs where apt has no clang 22.
channels:
  - conda-forge
dependencies:
  - clangdev=22.1
  - clangxx=22.1
  - compiler-rt=22.1
  - lit=22.1
  - lld=22.1
  - llvm-tools=22.1
  - llvmdev=22.1
  - sysroot_linux-64=2.34
  - cmake
  - doctest
  - libboost-headers
  - make
  - ninja
  - python
