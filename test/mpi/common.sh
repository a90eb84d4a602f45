# shellcheck shell=bash disable=SC2034
# What the scripts in this directory share.
# shellcheck source=test/harness.sh
. "$(dirname "$0")/../harness.sh"

programs=$build/test/mpi
directed=$programs/directed
random=$programs/random

# Open MPI's own shared-memory transport gives up where single copy is refused.
over_tcp=(--mca btl 'self,tcp')

# passes MPI-ARGUMENTS...: the job succeeds, and newcoll has nothing to say.
passes() {
    exits 0 mpi "$@"
    has_exactly 0 stderr '^newcoll: '
}

# These look at the counters that the programs print as they end.
counted() {
    local name

    for name; do has stdout "^$name [1-9]"; done
}

never_counted() {
    local name

    for name; do has stdout "^$name 0\$"; done
}

operation_names() {
    sed -En 's/^OPERATION\([A-Z_]+, +([a-z_]+),.*/\1/p' "$source/core/op/operations.def"
}

without_sanitizers() {
    [[ -z $NEWCOLL_SANITIZERS ]] || leave_out "$1"
}

needs_component() {
    "$OMPI_INFO" --parsable >components
    grep -q "^mca:$1:$2:" components || skip "this Open MPI has no $1/$2"
}
