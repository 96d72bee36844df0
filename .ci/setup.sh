# Sourced by run and full. It prepares a fresh clone on Debian with micromamba, as root.
set -euo pipefail

# Byte-compile only what is imported, and only once: the tests start many processes.
export PIP_COMPILE=false
unset PYTHONDONTWRITEBYTECODE
# Every core is busy, so the libraries' idle threads must not spin.
export OPENBLAS_NUM_THREADS=1 OMP_WAIT_POLICY=passive

tools=$(mktemp -d)
cluster=$(mktemp -d)
export PATH="$PATH:$tools/env/bin:$tools/uv/bin"
test_options=(--no-skips --durations=20)
has_real_data=false

# Usage: stage NAME COMMAND...
stage() {
    local start=$SECONDS
    echo "== $1"
    "${@:2}"
    printf '%5d s  %s\n' $((SECONDS - start)) "$1" >>"$tools/times"
}

finish() {
    local status=$?
    [[ ! -f $cluster/postmaster.pid ]] || as_postgres pg_ctl stop -D "$cluster" -m immediate
    [[ ! -f $tools/types.log ]] || cat "$tools/types.log"
    printf '\n== Times. Stages that ran side by side overlap.\n'
    [[ ! -f $tools/times ]] || cat "$tools/times"
    printf '%5d s  in all\n' $SECONDS
    $has_real_data || warn_of_missing_data
    rm -rf "$cluster" "$tools"
    exit $status
}

warn_of_missing_data() {
    cat <<'END'

########################################################################
#  THE REAL DATA IS ABSENT, SO THE TESTS THAT NEED IT ARE LEFT OUT.    #
#  Set MIDRIB_TEST_DATA to the folder of public datasets to run them.  #
########################################################################
END
}

find_real_data() {
    local data=${MIDRIB_TEST_DATA:-../shared/data} checker=../shared/tools/check_skeletons.py
    if [[ -d $data ]]; then
        has_real_data=true
        MIDRIB_TEST_DATA=$(realpath "$data")
        export MIDRIB_TEST_DATA
    else
        warn_of_missing_data
        test_options+=("-m 'not real_data'")
    fi
    if [[ -f $checker ]]; then
        MIDRIB_TEST_CHECKER=$(realpath "$checker")
        export MIDRIB_TEST_CHECKER
    fi
}

install_from_debian() {
    local package missing=()
    for package in "$@"; do
        dpkg-query --show --showformat '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        -o Dpkg::Options::=--force-unsafe-io "${missing[@]}" >/dev/null
}

install_from_conda_forge() {
    micromamba create --yes --quiet --prefix "$tools/env" -c conda-forge "$@" >/dev/null
}

install_midrib() {
    python3 -m pip install --quiet --target "$tools/uv" uv
    make .venv/dev-installed PIP="uv pip"
}

install_models() {
    .venv/bin/pip install --quiet torch==2.14.1 torchvision==0.29.1 timm transformers
}

# Otherwise each test process would compile them for itself.
compile_kernels() {
    .venv/bin/python -c 'from midrib.skeleton.warmup import compile_kernels; compile_kernels()'
}

as_postgres() {
    local programs
    programs=$(compgen -G '/usr/lib/postgresql/*/bin' | sort -V | tail -1)
    (cd / && runuser -u postgres -- "$programs/$1" "${@:2}" >/dev/null)
}

start_postgres() {
    local port
    port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
    chown postgres "$cluster"
    as_postgres initdb --auth=trust --encoding=UTF8 --no-sync "$cluster"
    as_postgres pg_ctl start -D "$cluster" -l "$cluster/log" -o "-p $port -k $cluster -c fsync=off"
    export MIDRIB_TEST_POSTGRES="postgresql://postgres@127.0.0.1:$port/postgres"
}

# It installs the packages of `debian_packages` and `conda_packages`, which a caller may add to.
debian_packages=(chromium-headless-shell eatmydata postgresql redis-server)
conda_packages=(docker-compose seaweedfs)
prepare_and_lint() {
    local debian conda models
    trap finish EXIT
    find_real_data
    command -v make >/dev/null || install_from_debian make
    stage "Debian's packages" install_from_debian "${debian_packages[@]}" &
    debian=$!
    stage "conda-forge's packages" install_from_conda_forge "${conda_packages[@]}" &
    conda=$!
    stage "Midrib and its dependencies" install_midrib
    stage "The models' packages" install_models &
    models=$!
    stage "Compiling the kernels" compile_kernels
    stage "Lint" make lint-python lint-frontend
    wait "$debian"
    wait "$conda"
    wait "$models"
    stage "PostgreSQL" start_postgres
    # This is Chromium's engine without the browser around it, which starts a second sooner.
    MIDRIB_TEST_CHROMIUM=$(command -v chromium-headless-shell)
    export MIDRIB_TEST_CHROMIUM
}

# The arguments are for pytest. mypy needs only one core, so it runs beside the tests.
check_types_and_test() {
    local types
    stage "Python's types" nice make lint-types >"$tools/types.log" 2>&1 &
    types=$!
    # Without fsync. What a killed process has written is kept all the same.
    stage "Tests" eatmydata make test ARGS="${test_options[*]} $*"
    wait "$types"
}
