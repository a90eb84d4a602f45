# shellcheck shell=bash
# For the scripts that start benchmarks. Whole jobs are timed by `newcoll compare`, whose results jq
# reads. They use the installed newcoll, or a build tree's after `. test/environment` there. The
# sourcing script defines `usage`.

export LC_ALL=C

die() {
    echo "${0##*/}: $*" >&2
    exit 1
}

wrong_usage() {
    usage >&2
    exit 2
}

# read_options ARGUMENT...: sets $ranks, $rounds and $operation, and leaves the rest in
# ${operands[@]}. Only a script that has set $operation takes -o.
read_options() {
    local option

    [[ ${1-} != --help ]] || set -- -h
    while getopts "n:r:${operation:+o:}h" option; do
        case $option in
        n) ranks=$OPTARG ;;
        r) rounds=$OPTARG ;;
        o) operation=$OPTARG ;;
        h) usage && exit ;;
        *) wrong_usage ;;
        esac
    done
    [[ $ranks =~ ^([2-9]|[1-9][0-9]+)$ && $rounds =~ ^([2-9]|[1-9][0-9]+)$ ]] || wrong_usage
    # shellcheck disable=SC2034
    operands=("${@:OPTIND}")
}

# The first words of every job's command.
# shellcheck disable=SC2034
limited=(timeout --foreground -k 5 600)

# compare [OPTION]... -- COMMAND...: prints JSON. The progress goes to a terminal only.
compare() {
    local log status=0

    command -v jq >/dev/null || die "jq is missing: install the package jq"
    set -- "${NEWCOLL:-newcoll}" compare --json --rounds "$rounds" "$@"
    [[ ! -t 2 ]] || { "$@" </dev/null; return; }
    { log=$("$@" 2>&1 >&3 </dev/null) || status=$?; } 3>&1
    ((status == 0)) || echo "$log" >&2
    return $status
}
