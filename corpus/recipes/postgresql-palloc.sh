# shellcheck shell=bash disable=SC2034
# PostgreSQL again, with its memory contexts described. The last test reaches a planted overflow.
# shellcheck source=corpus/recipes/postgresql-15.sh
source "${BASH_SOURCE[0]%/*}/postgresql-15.sh"
package=postgresql-15
allocators=postgresql.txt
expected=('pool-buffer-overflow .*regress.c')

configure() {
    cat >>src/test/regress/regress.c <<'END'
PG_FUNCTION_INFO_V1(planted);
Datum planted(PG_FUNCTION_ARGS) { PG_RETURN_CSTRING(strcpy(palloc(10), PG_GETARG_CSTRING(0))); }
END
    cat >src/test/regress/sql/planted.sql <<'END'
\getenv libdir PG_LIBDIR
\set library :libdir '/regress.so'
CREATE FUNCTION planted(cstring) RETURNS cstring AS :'library' LANGUAGE C;
SELECT planted('ten letter');
END
    touch src/test/regress/expected/planted.out
    ./configure
}

check() {
    install_for_tests
    regress --schedule=parallel_schedule
    [[ ! $(ls "$scratch/reports") ]]
    ! regress planted
}
