# What is installed besides the programs and the runtime, and the Debian package.
include(CMakePackageConfigHelpers)

scc_place_files(${SCC_DATA_DIR} toolchain-files/scc-clang.cmake toolchain-files/scc-clang.ini)
scc_place_files(${SCC_DATA_DIR}/allocators allocators/apr.txt allocators/nginx.txt
  allocators/pmr.txt allocators/postgresql.txt allocators/sqlite.txt)
scc_place_files(share/man/man1 docs/scc-clang.1)
scc_place_link(share/man/man1/scc-clang++.1 scc-clang.1)
install(FILES LICENSE DESTINATION share/doc/scc-clang RENAME copyright)
install(FILES README.md DESTINATION share/doc/scc-clang)
install(DIRECTORY docs DESTINATION share/doc/scc-clang PATTERN *.1 EXCLUDE)

set(package_dir lib/cmake/SccClang)
set(version_file ${PROJECT_BINARY_DIR}/${package_dir}/SccClangConfigVersion.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${version_file} DESTINATION ${package_dir})
scc_place_files(${package_dir} cmake/SccClangConfig.cmake)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The scc-clang project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A drop-in clang whose programs stop at their first memory error, with a report.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The needs that dpkg-shlibdeps cannot see. The plugins link nothing, since they run inside clang,
# and the tools' run path leads it to the link to libLLVM in LLVM's -dev package, which names no package.
# The `~` admits LLVM's own packages, whose versions are such as 1:22.1.8~++20260101.
set(major ${SCC_DEFAULT_LLVM})
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "clang-${major} (>= 1:${LLVM_PACKAGE_VERSION}~), libllvm${major}, libc6-dev (>= 2.34)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libclang-rt-${major}-dev, lld-${major}, llvm-${major}")
include(CPack)
