# cmake -DRUNTIME=FOLDER -DOUTPUT=FILE -P Stamp.cmake
#
# Writes the header that defines the stamp: a hash of the runtime's headers. Those hold all that compiled
# code shares with the runtime, and all that the copies of the runtime in one process share.
cmake_minimum_required(VERSION 3.25)
file(GLOB_RECURSE headers ${RUNTIME}/*.h ${RUNTIME}/*.def)
foreach(header IN LISTS headers)
  file(SHA256 ${header} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash ${hashes})
string(SUBSTRING ${hash} 0 8 stamp)
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
// Written by cmake/Stamp.cmake.
#define SCC_STAMP 0x${stamp}U
// Checked code refers to this symbol, and the runtime defines it. A linker prints only its name.
#define SCC_STAMP_PREFIX "__scc_runtime_"
#define SCC_STAMP_SYMBOL SCC_STAMP_PREFIX "${stamp}_is_missing__rebuild_this_file_or_link_with_scc_clang"
]])
