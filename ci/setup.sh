# shellcheck shell=bash
# Brings .venv/ and build/ up to date. Sourced by ./branchsmith and the scripts beside this file.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
venv=$root/.venv
stamps=$venv/.branchsmith
export PATH=$venv/bin:$PATH

say() { echo "branchsmith: $*" >&2; }

fail() {
  say "$@"
  exit 2
}

# step DESCRIPTION COMMAND...: shows the command's output only if it fails.
step() {
  local log
  say "$1"
  log=$("${@:2}" 2>&1) || {
    echo "$log" >&2
    fail "$1 failed"
  }
}

find_conda() { type -P micromamba || type -P mamba || type -P conda; }

install_debian_packages() {
  local wanted package missing=() as_root=()
  mapfile -t wanted <"$1"
  if ! type -P apt-get >/dev/null; then
    say "expecting this system's equivalents of Debian's ${wanted[*]}"
    return
  fi
  for package in "${wanted[@]}"; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null || true) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    sudo -n true 2>/dev/null || fail "packages are missing; run: sudo apt-get install ${missing[*]}"
    as_root=(sudo -n)
  fi
  step "installing ${missing[*]}" "${as_root[@]}" sh -c \
    'apt-get update; DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"' \
    sh "${missing[@]}"
}

# conda writes .venv's path unquoted into the compilers' settings, where a space splits it in two.
escape_spaces_for_compilers() {
  "$venv/bin/python" -I -c 'import pathlib, sys
prefix = pathlib.Path(sys.prefix)
for file in [*prefix.glob("lib/gcc/*/*/*specs"), *prefix.glob("bin/*.cfg")]:
    file.write_text(file.read_text().replace(sys.prefix, sys.prefix.replace(" ", r"\ ")))'
}

# install_packages STAMP CONDA_FILE PIP_FILE DEBIAN_FILE: uses the files that suit .venv's kind.
install_packages() {
  local stamp=$stamps/$1 conda
  if [[ -d $venv/conda-meta ]]; then
    cmp -s "$2" "$stamp" && return
    conda=$(find_conda) || fail "updating .venv needs micromamba, mamba or conda on the PATH"
    MAMBA_ALWAYS_YES=true step "installing $2 into .venv" \
      "$conda" env update --prefix "$venv" --file "$2"
    [[ $venv != *" "* ]] || escape_spaces_for_compilers
    cp "$2" "$stamp"
  else
    cat "$3" "$4" | cmp -s - "$stamp" && return
    install_debian_packages "$4"
    [[ -x $venv/bin/python ]] || step "creating .venv" python3 -m venv "$venv"
    step "installing $3 into .venv" "$venv/bin/python" -I -m pip install --requirement "$3"
    cat "$3" "$4" >"$stamp"
  fi
}

# add_package_to ENVIRONMENT: lets its Python import the package as the build lays it out.
add_package_to() {
  "$1/bin/python" -I -c 'import os, pathlib, sysconfig
site = pathlib.Path(sysconfig.get_path("purelib"))
(site / "branchsmith.pth").write_text(os.path.relpath("build/python", site) + "\n")'
}

# PyPI's torch has CUDA and environment.yml's has not. A .venv that has had CUDA keeps it, since the
# machines that share a checkout may not all have a GPU.
needs_cuda_build() {
  [[ ! -e $stamps/cuda && -d $venv/conda-meta ]] && nvidia-smi -L 2>/dev/null | grep -q '^GPU'
}

install_cuda_build() {
  local torch
  torch=$(grep '^torch' requirements.txt)
  [[ $(<"$stamps/cuda") != "$torch" ]] || return 0
  step "installing $torch with CUDA into .venv" "$venv/bin/python" -I -m pip install "$torch"
  echo "$torch" >"$stamps/cuda"
}

update_venv() {
  local location conda_file=environment.yml
  location=$(readlink -f "$venv")
  # The location is recorded once the first install ends, and an environment cannot be moved:
  # any other value means one that is half made or was copied here.
  if [[ ! -x $venv/bin/python || (-e $stamps/location && $(<"$stamps/location") != "$location") ]] ||
    needs_cuda_build; then
    rm -rf "$venv" build
    mkdir -p "$stamps"
    touch "$stamps/location"
    if find_conda >/dev/null; then
      # An empty environment, so that the first install is an update like the later ones.
      mkdir "$venv/conda-meta"
      touch "$venv/conda-meta/history"
    fi
    if needs_cuda_build; then touch "$stamps/cuda"; fi
  fi
  mkdir -p "$stamps"
  if [[ -e $stamps/cuda ]]; then
    conda_file=$stamps/environment-without-torch.yml
    grep -v pytorch-cpu environment.yml >"$conda_file"
  fi
  install_packages packages "$conda_file" requirements.txt ci/debian-packages.txt
  [[ ! -e $stamps/cuda ]] || install_cuda_build
  if [[ ! -s $stamps/location ]]; then
    add_package_to "$venv"
    echo "$location" >"$stamps/location"
  fi
}

# install_extras NAME...: from PyPI in either kind of .venv, since conda-forge has no Thunder.
install_extras() {
  local extra
  for extra; do
    cmp -s "ci/extras/$extra.txt" "$stamps/$extra" && continue
    step "installing $extra into .venv" \
      "$venv/bin/python" -I -m pip install --requirement "ci/extras/$extra.txt"
    cp "ci/extras/$extra.txt" "$stamps/$extra"
  done
}

# build TARGET
build() {
  local log
  # Tests are always configured, so that the launcher and ci/test share one build.
  if ! cmp -s "$stamps/packages" build/configured-with; then
    # Installed headers keep their old timestamps, so ninja cannot tell that they changed.
    [[ ! -e build/configured-with ]] || rm -rf build
    step "configuring the build" \
      cmake -S . -B build -G Ninja -DCMAKE_PREFIX_PATH="$venv" -DBRANCHSMITH_TESTS=ON
    cp "$stamps/packages" build/configured-with
  fi
  log=$(ninja -C build "$1" 2>&1 | tee >(announce_compiling)) || {
    echo "$log" >&2
    fail "building failed"
  }
}

# Reads ninja's output, and stays silent when everything is up to date.
announce_compiling() {
  if grep -q Building; then say building; fi
  cat >/dev/null
}

# set_up COMMAND...: updates .venv and runs the command in the checkout, one process at a time.
# Stdin, stdout and exit status 1 are left to the caller.
set_up() (
  set -E
  trap 'exit 2' ERR
  exec </dev/null >&2 9<"$root"
  cd "$root" || exit 2
  flock --timeout 2 9 || step "waiting for another set-up" flock 9
  update_venv
  "$@"
)
