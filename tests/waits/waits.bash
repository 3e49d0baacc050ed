# shellcheck shell=bash
# What the tests of MPI's waits share.
load ../exec/exec

# shellcheck disable=SC2034
PROGRAMS=$SOURCE_DIR/tests/waits/programs

# cells: each row of the framed tables on stdin, with its cells between "|" and no padding.
cells() { sed -nE 's/ *\| */|/g; s/^\|(.*)\|$/\1/p'; }

# check_scene SCENE BASIS KIND ACTIVITY: the table in `waits` agrees with the program's `truth`.
# An estimate may be off by its error, and on a busy machine it also has the waits for a CPU.
check_scene() {
    local ranks line late late_line seconds
    read -r _ ranks line late late_line seconds < <(grep "^$1 " truth)
    cells <waits | awk -F'|' -v ranks="$ranks" -v here=":$line\$" -v late="$late" \
        -v there=":$late_line\$" -v truth="$seconds" -v basis="^$2" -v kind="$3" -v activity="$4" '
        NF == 8 && $2 ~ here && $1 == ranks && $4 ~ basis && $5 == kind && $6 == late &&
        $7 ~ there && $8 ~ activity {
            told += $3
            if (split($4, parts, /\+-/) == 2) error += parts[2]
        }
        END {
            most = truth * (basis ~ /measured/ ? 1.1 : 2) + error
            exit !(truth > 0.05 && told > 0 && told >= 0.9 * truth - error && told <= most)
        }
    ' || { grep "^$1 " truth && cat waits && return 1; }
}

# site_cell SCENE COLUMN: of the row for the scene's waiting call, in the table of call sites.
site_cell() {
    cells <waits | awk -F'|' -v here=":$(awk -v scene="$1" '$1 == scene { print $3 }' truth)\$" \
        -v column="$2" 'NF == 6 && $1 ~ here { print $column }'
}
