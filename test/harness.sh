# shellcheck shell=bash
# What every shell test shares. A test script sources this file, defines functions named test_*,
# and ends with `run_tests "$@"`. It runs from the top of the build tree and prints TAP:
#
#     ../test/mpi/settings.tap [TEST...]
#
# Each test runs under `set -e` in an empty directory of its own; its output shows if it fails.
# NEWCOLL_SEED seeds every random test. Under make, NEWCOLL_TESTS names the tests to run.

# shellcheck source=test/environment.in
. ./test/environment || exit 99

# shellcheck disable=SC2034
newcoll=$NEWCOLL build=$NEWCOLL_BUILD source=$NEWCOLL_SOURCE
time_limit=${NEWCOLL_TIME_LIMIT:-100} # seconds, for each job
launcher=("$MPIRUN")
export NEWCOLL_SEED=${NEWCOLL_SEED:-1}

# Probing for fabrics takes most of a job's start-up, and a failed job would linger for 2 s.
export OMPI_MCA_pml=${OMPI_MCA_pml:-ob1} OMPI_MCA_odls_base_sigkill_timeout=0
export OMPI_MCA_btl=${OMPI_MCA_btl:-^ofi,uct,openib}

ompi_major() {
    echo "${OPEN_MPI_VERSION%%.*}"
}

# mpi N [OPTION | NAME=VALUE]... -- PROGRAM...
# One job of N ranks with the components of this build tree. NAME=VALUE sets coll_newcoll_NAME.
# A job that overruns fails the test, even if it had to be killed and its status is that of a crash.
mpi() {
    local options=(-n "$1") status=0 begun=$SECONDS

    while shift && [ "$1" != -- ]; do
        case $1 in
        [a-z]*=*) options+=(--mca "coll_newcoll_${1%%=*}" "${1#*=}") ;;
        *) options+=("$1") ;;
        esac
    done
    timeout -k 5 "$time_limit" "${launcher[@]}" "${options[@]}" "$WITH_NEWCOLL" "${@:2}" \
        </dev/null || status=$?
    ((SECONDS - begun < time_limit)) || fail "no end after $time_limit s: ${options[*]} $*"
    return "$status"
}

# The same for an OpenSHMEM program. Open MPI 4.1's memory hooks crash in shmem_finalize.
shmem() {
    local launcher=("${launcher[@]/#"$MPIRUN"/$OSHRUN}" --mca opal_common_ucx_opal_mem_hooks 0)

    mpi "$@"
}

# use_cluster LAYOUT: the test's jobs run on hosts made by scripts/cluster, or it is skipped.
use_cluster() {
    local refusal

    refusal=$("$source/scripts/cluster" --check 2>&1) || skip "$refusal"
    launcher=("$source/scripts/cluster" --launcher "$MPIRUN" --timeout "$time_limit" "$1" --)
}

# Open MPI 6's btl/sm hangs if threads send through its fast boxes, with or without newcoll.
uses_threads() {
    (($(ompi_major) < 6)) || export OMPI_MCA_btl_sm_fbox_threshold=0
}

fail() {
    echo "$*" >&3
    exit 1
}

# For a test that this machine lacks a tool, a privilege or the memory for.
skip() {
    echo "$*" >&3
    exit 77
}

# For a test that cannot apply to this Open MPI or this build. It is not listed or counted.
leave_out() {
    echo "$*" >&3
    exit 78
}

# For a test that takes long, and tells no more under another Open MPI or under sanitizers.
is_long() {
    [ -z "${NEWCOLL_NO_LONG_TESTS-}" ] || leave_out "it is long"
}

# exits STATUS COMMAND...
# Keeps the command's output in ./stdout and ./stderr. STATUS is a number, or `badly` for any but 0.
exits() {
    local expected=$1 status=0

    shift
    "$@" >stdout 2>stderr || status=$?
    cat stdout stderr
    [ "$expected" = "$status" ] || { [ "$expected" = badly ] && [ "$status" != 0 ]; } ||
        fail "exit status $status, expected $expected: $*"
}

# has FILE PATTERN: some line matches the extended regular expression.
has() {
    grep -Eq -- "$2" "$1" || fail "no line of $1 matches: $2"
}

# has_exactly COUNT FILE PATTERN
has_exactly() {
    local count

    count=$(grep -Ec -- "$3" "$2") || true
    [ "$count" = "$1" ] || fail "$count lines of $2 match, expected $1: $3"
}

run_tests() {
    local names=("$@") name tap_number=0 failures=0 scratch directory status

    [ $# -gt 0 ] || read -ra names <<<"${NEWCOLL_TESTS-}"
    [ ${#names[@]} -gt 0 ] || mapfile -t names < <(compgen -A function test_)
    scratch=$(mktemp -d)
    # shellcheck disable=SC2064
    trap "rm -rf '$scratch'" EXIT
    for name in "${names[@]#test_}"; do
        tap_number=$((tap_number + 1))
        directory=$(mktemp -d -p "$scratch" XXX)
        SECONDS=0
        (
            set -e -o pipefail
            cd "$directory"
            "test_$name"
        ) >"$scratch/log" 2>&1 3>"$scratch/verdict"
        status=$?
        case $status in
        0) echo "ok $tap_number - ${name//_/ } ($SECONDS s)" ;;
        77) echo "ok $tap_number - ${name//_/ } # SKIP $(cat "$scratch/verdict")" ;;
        78)
            tap_number=$((tap_number - 1))
            [ $# = 0 ] || echo "# $name does not apply: $(cat "$scratch/verdict")"
            ;;
        *)
            echo "not ok $tap_number - ${name//_/ }"
            cat "$scratch/verdict" "$scratch/log" | sed 's/^/# /'
            printf '# To repeat: (cd %q && NEWCOLL_SEED=%q %q %q)\n' "$build" "$NEWCOLL_SEED" "$0" "$name"
            failures=$((failures + 1))
            ;;
        esac
    done
    echo "1..$tap_number"
    [ "$failures" = 0 ]
}
