# shellcheck shell=bash disable=SC2034,SC2154
# The programs of perf/programs-compare. Each input is so small that more ranks would hardly help.
#
# describe_NAME runs in an empty directory, prepares the input there, and sets:
#   command    what each rank runs
#   answer     a pattern, whose last match is the answer
#   tolerance  how far the answer's numbers may be from stock's, as a fraction (default: 0)
#   results    the file that has the answer (default: the standard output)
# It may also replace find_answer.

programs=(petsc_cg petsc_pipecg hypre_pcg hypre_amg openfoam nwchem cp2k espresso abinit gromacs
    lammps hpcc fft)
optional_programs=(petsc_cg16 lu)
number='-?[0-9.]+([eE][-+]?[0-9]+)?'

find_answer() {
    grep -Eo -- "$answer" "$results" | tail -n 1
}

# need PACKAGE FILE
need() {
    [[ -e $2 ]] || die "$program needs $2, from Debian's package $1"
}

prepare() {
    "$@" >prepared 2>&1 || die "$program: $1 failed: $(tail prepared)"
}

# The rows of a grid of ranks.
grid_rows() {
    echo $((ranks % 2 == 0 && ranks > 2 ? 2 : 1))
}

# repeats ON-ONE-HOST ACROSS-HOSTS: how often a program repeats its work.
repeats() {
    echo $((hosts == 1 ? $1 : $2))
}

# The solvers check their own solutions. A sum's last bit can cost them one more iteration.
use_solver() {
    prepare "${MPICC:-mpicc}" -O2 "$inputs/$1.c" -o "$1" "${@:2}" -lm
    answer='^Right after [0-9]+' tolerance=0.1
}

# use_petsc METHOD SIDE SOLVES
use_petsc() {
    local flags

    need libpetsc-real-dev /usr/lib/petsc/include/petscksp.h
    read -ra flags < <(pkg-config --cflags --libs petsc)
    use_solver petsc "${flags[@]}"
    command=(./petsc "$2" "$3" -ksp_type "$1")
}

use_hypre() {
    need libhypre-dev /usr/include/hypre/HYPRE.h
    use_solver hypre -I/usr/include/hypre -lHYPRE
    command=(./hypre 24 "$2" "$1")
}

describe_petsc_cg() { use_petsc cg 8 "$(repeats 3000 200)"; }
describe_petsc_cg16() { use_petsc cg 16 "$(repeats 1500 100)"; }
describe_petsc_pipecg() { use_petsc pipecg 8 "$(repeats 3000 200)"; }
describe_hypre_pcg() { use_hypre pcg "$(repeats 800 50)"; }
describe_hypre_amg() { use_hypre amg "$(repeats 200 20)"; }

# The first steps of the tutorial, without its post-processing.
describe_openfoam() {
    local case=/usr/share/doc/openfoam-examples/examples/incompressible/simpleFoam/pitzDaily

    need openfoam /usr/bin/simpleFoam
    need openfoam-examples "$case/system/controlDict"
    export WM_PROJECT_DIR=/usr/share/openfoam
    cp -r "$case"/. .
    sed -i 's/^endTime .*/endTime 40;/; /#includeFunc/d' system/controlDict
    cat >system/decomposeParDict <<END
FoamFile { version 2.0; format ascii; class dictionary; object decomposeParDict; }
numberOfSubdomains $ranks;
method simple;
coeffs { n ($ranks 1 1); }
END
    prepare blockMesh
    prepare decomposePar
    command=(simpleFoam -parallel)
    answer="Solving for Ux, Initial residual = $number" tolerance=1e-3
}

describe_nwchem() {
    need nwchem-openmpi /usr/bin/nwchem.openmpi
    export NWCHEM_BASIS_LIBRARY=/usr/share/nwchem/libraries/
    command=(nwchem.openmpi "$inputs/water.nw")
    answer="Total SCF energy = +$number" tolerance=1e-9
}

describe_cp2k() {
    need cp2k /usr/bin/cp2k.psmp
    command=(cp2k.psmp -i "$inputs/water.cp2k")
    answer="ENERGY\| Total FORCE_EVAL .* $number" tolerance=1e-9
}

describe_espresso() {
    need quantum-espresso /usr/bin/pw.x
    need quantum-espresso-data /usr/share/espresso/pseudo/Si.pz-vbc.UPF
    command=(pw.x -input "$inputs/silicon.pw")
    answer="^! +total energy += +$number" tolerance=1e-9
}

describe_abinit() {
    local rows

    need abinit /usr/bin/abinit
    need abinit-data /usr/share/abinit/psp/14si.pspnc
    rows=$(grid_rows)
    sed "s/@ROWS@/$rows/; s/@COLUMNS@/$((ranks / rows))/" "$inputs/silicon.abi.in" >silicon.abi
    command=(abinit silicon.abi)
    answer="etotal +$number" tolerance=1e-9
}

# Load balancing makes every trajectory different, but the energy is conserved.
describe_gromacs() {
    need gromacs /usr/bin/gmx_mpi
    export GMX_MAXBACKUP=-1
    prepare gmx grompp -f "$inputs/water.mdp" -p "$inputs/water.top" \
        -c /usr/share/gromacs/top/spc216.gro
    command=(gmx_mpi mdrun)
    results=md.log answer='Total Energy' tolerance=2e-3
    # shellcheck disable=SC2317
    find_answer() { grep -A 1 "$answer" "$results" | tail -n 1 | awk '{ print $1, "kJ/mol" }'; }
}

describe_lammps() {
    need lammps /usr/bin/lmp
    command=(lmp -in "$inputs/salt.lammps" -log none)
    answer="^Final energy $number" tolerance=1e-8
}

describe_hpcc() {
    local example=/usr/share/doc/hpcc/examples/_hpccinf.txt rows

    need hpcc "$example"
    rows=$(grid_rows)
    sed -E "s/^[0-9]+( +Ps)/$rows\1/; s/^[0-9]+( +Qs)/$((ranks / rows))\1/" \
        "$example" >hpccinf.txt
    command=(hpcc)
    results=hpccoutf.txt answer='^Success=1'
}

describe_fft() {
    need python3-mpi4py-fft /usr/lib/python3/dist-packages/mpi4py_fft
    command=(/usr/bin/python3 "$inputs/fft.py" "$(repeats 800 200)")
    answer='^Right, .*'
}

describe_lu() {
    local rows

    command=(/usr/lib/*/scalapack/openmpi-tests/xdlu)
    need scalapack-mpi-test "${command[0]}"
    rows=$(grid_rows)
    sed "s/@ROWS@/$rows/; s/@COLUMNS@/$((ranks / rows))/" "$inputs/LU.dat.in" >LU.dat
    answer=' 3 tests completed and passed residual checks'
}
