# shellcheck shell=bash
# For the tests of likwid-report.
load ../support/common

HERE=$SOURCE_DIR/tests/html

# make_run FILE SCENARIO [ARGUMENT...]: see make_run.py.
make_run() { python3 "$HERE/make_run.py" "${@:2}" >"$1"; }

# page_data FILE FILTER: what jq makes of the data in a page.
page_data() {
    sed -n 's|^<script id="data" type="application/json">\(.*\)</script>$|\1|p' "$1" | jq -rc "$2"
}

# write_profile FOLDER [RANK [THREAD]]: TAU's file from stdin's rows, each NAME|CALLS|EXCLUSIVE|INCLUSIVE.
write_profile() {
    mkdir -p "$1"
    awk -F'|' '{ rows = rows sprintf("\"%s\" %d 0 %d %d 0 GROUP=\"%s\" \n", $1, $2, $3, $4,
            $1 ~ /^MPI_/ ? "MPI" : "TAU_DEFAULT") }
        END { printf "%d templated_functions_MULTI_TIME\n", NR
              printf "# Name Calls Subrs Excl Incl ProfileCalls\n%s0 aggregates\n", rows }' \
        >"$1/profile.${2:-0}.0.${3:-0}"
}
