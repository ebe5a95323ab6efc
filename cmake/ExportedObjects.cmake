# cmake -DARCHIVE=... -DLINKER=... -DREADELF=... -DOBJCOPY=... -P ExportedObjects.cmake
#
# libc must find our malloc among the executable's exports, and a link can hide it in two ways. This
# makes a form of libNAME.a against each:
#
# - libNAME.o. --exclude-libs hides only what comes from an archive.
# - libNAME-unversioned.o, in which `malloc` is `malloc@@`. A version script's `local: *` passes over
#   a name that gives its own version, here the empty one. mold does not understand that name, and
#   has no need of it, since there --dynamic-list outranks the script.
cmake_minimum_required(VERSION 3.25)
cmake_path(REMOVE_EXTENSION ARCHIVE LAST_ONLY OUTPUT_VARIABLE stem)
execute_process(COMMAND ${LINKER} -r --whole-archive ${ARCHIVE} -o ${stem}.o
  COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${READELF} --syms --wide ${stem}.o
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "(GLOBAL|WEAK) +DEFAULT +[0-9]+ [^\n]+" exports "${symbols}")
list(TRANSFORM exports REPLACE ".* (.+)" "--redefine-sym=\\1=\\1@@")
execute_process(COMMAND ${OBJCOPY} ${exports} ${stem}.o ${stem}-unversioned.o
  COMMAND_ERROR_IS_FATAL ANY)
