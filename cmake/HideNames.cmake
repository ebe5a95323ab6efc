# cmake -DARCHIVE=... -DNM=... -DOBJCOPY=... -P HideNames.cmake
#
# Hidden visibility does not keep an archive's names from a program's own, and graph code has its
# scc_free and scc_print too. So each scc_NAME becomes a name that the language reserves.
cmake_minimum_required(VERSION 3.25)
execute_process(COMMAND ${NM} --extern-only --format=just-symbols ${ARCHIVE}
  OUTPUT_VARIABLE symbols ERROR_QUIET COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" symbols "${symbols}")
list(FILTER symbols INCLUDE REGEX "^scc_")
list(REMOVE_DUPLICATES symbols)
list(TRANSFORM symbols REPLACE "^scc_(.*)" "--redefine-sym=scc_\\1=__scc_own_\\1")
execute_process(COMMAND ${OBJCOPY} ${symbols} ${ARCHIVE} COMMAND_ERROR_IS_FATAL ANY)
