# shellcheck shell=bash disable=SC2034
# Pools, with their description; workers that give up root; tagged pointers in hash tables.
# nginx's sources hold no tests, so this sends requests of many kinds to a server on 127.0.0.1. The last
# one reaches a planted overflow, which scc-report must hear of.
needs=(curl libpcre2-dev python3 zlib1g-dev)
minutes=2
allocators=nginx.txt
expected=('pool-buffer-overflow .*planted.c')

configure() {
    mkdir planted
    # shellcheck disable=SC2016
    echo 'ngx_module_type=HTTP ngx_module_name=planted ngx_module_srcs=$ngx_addon_dir/planted.c
        . auto/module' >planted/config
    cat >planted/planted.c <<'END'
#include <ngx_config.h>
#include <ngx_core.h>
#include <ngx_http.h>

static ngx_int_t copy_arguments(ngx_http_request_t *request) {
  ngx_memcpy(ngx_pnalloc(request->pool, 8), request->args.data, request->args.len);
  return NGX_HTTP_NO_CONTENT;
}

static char *set_handler(ngx_conf_t *file, ngx_command_t *command, void *unused) {
  ngx_http_core_loc_conf_t *location = ngx_http_conf_get_module_loc_conf(file, ngx_http_core_module);
  location->handler = copy_arguments;
  return NGX_CONF_OK;
}

static ngx_command_t commands[] = {
    {ngx_string("planted"), NGX_HTTP_LOC_CONF | NGX_CONF_NOARGS, set_handler, 0, 0, NULL},
    ngx_null_command};
static ngx_http_module_t context;
ngx_module_t planted = {NGX_MODULE_V1, &context, commands, NGX_HTTP_MODULE};
END
    ./configure --with-http_v2_module --with-http_sub_module --with-http_dav_module \
        --add-module=planted --with-cc-opt=-Wno-error
}

write_site() {
    mkdir -m 777 "$site"/{logs,html,html/uploads}
    seq 200000 >"$site/html/numbers.txt"
    echo 'a <!--# include virtual="/hello" --> b' >"$site/html/page.shtml"
    cat >"$site/nginx.conf" <<END
daemon off; worker_processes 2; events {}
http {
  include $PWD/conf/mime.types;
  gzip on; gzip_types text/plain;
  proxy_cache_path cache keys_zone=pages:1m;
  map \$http_user_agent \$kind { default other; ~^curl/(?<version>.*) curl-\$version; }
  upstream back { server 127.0.0.1:$port; keepalive 2; }
  server { listen 127.0.0.1:$second_port http2; }
  server {
    listen 127.0.0.1:$port; server_name *.example.test ~^w+\\.;
    location / { autoindex on; ssi on; }
    location /hello { return 200 "hello \$kind \$arg_name \$cookie_id"; }
    location /old { rewrite ^/old/(.*)\$ /\$1 last; }
    location /proxy/ { proxy_pass http://back/; proxy_cache pages; proxy_cache_valid 1m;
                       sub_filter hello goodbye; sub_filter_types *; }
    location /uploads { dav_methods PUT DELETE; client_max_body_size 0; }
    location /planted { planted; }
  }
}
END
}

send_requests() {
    local url=http://127.0.0.1:$port headers=() number
    get() { curl --noproxy '*' --silent --show-error --fail --max-time 60 "$@"; }
    get --retry 20 --retry-connrefused --retry-delay 1 "$url/hello?name=x" -b id=7 | grep 'curl-.* x 7'
    for number in {1..100}; do headers+=(-H "Cookie: c$number=$number"); done
    get "${headers[@]}" "$url/hello" "$url/" "$url/proxy/hello?name=[1-200]" >/dev/null
    get "$url/page.shtml" | grep 'a hello'
    get "$url/proxy/hello" | grep goodbye
    get --compressed "$url/old/numbers.txt" | cmp - "$site/html/numbers.txt"
    get --range 0-9,100-199 "$url/numbers.txt" | grep -c Content-Range
    get --http2-prior-knowledge "http://127.0.0.1:$second_port/numbers.txt" | cmp - "$site/html/numbers.txt"
    get --upload-file - "$url/uploads/copy" <"$site/html/numbers.txt"
    get "$url/proxy/uploads/copy" | cmp - "$site/html/numbers.txt"
    kill -HUP "$(cat "$site/logs/nginx.pid")"
    get --retry 3 --retry-all-errors "$url/planted?12345678"
    [[ ! $(ls "$REPORTS") ]]
    ! get "$url/planted?123456789"
}

free_port() {
    python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

check() {
    # The workers' user may be unable to reach the tree.
    site=$(mktemp -d) port=$(free_port) second_port=$(free_port)
    chmod 755 "$site"
    write_site
    mkdir -m 1777 "$site/reports"
    local kept=$REPORTS
    REPORTS=$site/reports
    SCC_OPTIONS="${SCC_OPTIONS:-}:log_path=$REPORTS/report" \
        "$(dirname "$(command -v "${CC%% *}")")/scc-report" run -- \
        objs/nginx -p "$site" -c nginx.conf -e logs/error.log >summary &
    server=$!
    # shellcheck disable=SC2064
    trap "kill $server 2>/dev/null || true; cp -r '$REPORTS/.' '$kept'; rm -rf '$site'" EXIT
    send_requests
    kill -QUIT "$(cat "$site/logs/nginx.pid")"
    wait $server || (($? == 86))
    grep ' x pool-buffer-overflow .*planted.c' summary
}
