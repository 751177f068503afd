# shellcheck shell=bash
# Installs and builds on demand. Sourced by ./run, ./train, ./test, .ci/run and bench/report.
# Everything is installed into one cache folder outside the checkout. Messages go to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${PRIMAVISTA_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/primavista}
mkdir -p "$cache"

verovio_version=6.3.0
verovio_sha256=33dc3b6816896a649198acd7cce291f54636fbfffa893dd78d84c3073b40d87c
zxing_version=2.3.0
zxing_sha256=3babedb67a4c15c9de2c2b4c42d70af83a6c85780c1b2d9803ac64c6ae69f14e

digest() { cat "$@" | sha256sum | cut -c1-10; }

# Runs a command one process at a time, and shows what it printed only if it fails.
quietly() {
  local output
  if ! output=$(flock "$cache/lock" "$@" 2>&1 </dev/null); then
    echo "$output" >&2
    exit 1
  fi
}

# once FOLDER MESSAGE COMMAND...: runs the command, which fills the folder, unless it has finished before.
once() {
  local folder=$1 message=$2
  shift 2
  [[ -e $folder/.complete ]] && return
  exec 9>"$folder.lock"
  flock 9
  if [[ ! -e $folder/.complete ]]; then
    echo "$message (once, into $folder)" >&2
    rm -rf "$folder"
    "$@"
    touch "$folder/.complete"
  fi
  exec 9>&-
}

create_conda_environment() {
  local prefix=$1 installer packages
  shift
  installer=$(type -P micromamba mamba conda "$cache/micromamba" | head -n 1) || true
  if [[ -z $installer ]]; then
    installer=$cache/micromamba
    curl -fsSL -o "$installer.partial" \
      "https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-linux-$(uname -m | sed s/x86_//)"
    chmod +x "$installer.partial"
    mv "$installer.partial" "$installer"
  fi
  mapfile -t packages < <(grep -hv '^#' "$@")
  quietly "$installer" create --yes --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]}"
}

# use_environment NAME...: installs the packages in environments/NAME.txt, and sets $prefix and PATH.
use_environment() {
  local lists=() name
  for name in "$@"; do lists+=("$root/environments/$name.txt"); done
  prefix=$cache/$name-$(digest "${lists[@]}")
  once "$prefix" "Installing the $name's packages" create_conda_environment "$prefix" "${lists[@]}"
  export PATH=$prefix/bin:$PATH
}

# build FOLDER CMAKE_OPTION...: configures the folder anew if the options or packages have changed, and builds it.
build() {
  local folder=$1
  shift
  local options=(-G Ninja "-DCMAKE_C_COMPILER=$prefix/bin/gcc" "-DCMAKE_CXX_COMPILER=$prefix/bin/g++" "$@")
  if [[ ! -e $folder/options || $(<"$folder/options") != "$root ${options[*]}" ]]; then
    echo "Building in $folder" >&2
    quietly env "PKG_CONFIG_PATH=$prefix/share/pkgconfig" cmake --fresh -S "$root" -B "$folder" "${options[@]}"
    echo "$root ${options[*]}" >"$folder/options"
  fi
  quietly cmake --build "$folder" --parallel "$(nproc)"
}

# unpack_source FOLDER NAME VERSION SHA256: unpacks a project's source archive from PyPI into the folder.
unpack_source() {
  mkdir -p "$1"
  quietly python -m pip download --no-deps --no-binary "$2" --dest "$1" "$2==$3"
  local archive=$1/${2//-/_}-$3.tar.gz
  sha256sum --check --quiet <<<"$4  $archive" >&2
  tar -xzf "$archive" -C "$1" --strip-components 1
  rm "$archive"
}

# install_source FOLDER CMAKE_OPTION...: configures, builds and installs in the folder, then removes it.
install_source() {
  local work=$1
  shift
  quietly cmake -B "$work/build" -G Ninja "-DCMAKE_C_COMPILER=$prefix/bin/gcc" "-DCMAKE_CXX_COMPILER=$prefix/bin/g++" "$@"
  quietly cmake --build "$work/build" --parallel "$(nproc)" --target install
  rm -r "$work"
}

create_zxing() {
  unpack_source "$1/work" zxing-cpp "$zxing_version" "$zxing_sha256"
  install_source "$1/work" -S "$1/work/core" "-DCMAKE_INSTALL_PREFIX=$prefix" -DCMAKE_INSTALL_LIBDIR=lib \
    -DCMAKE_CXX_STANDARD=20 -DCMAKE_CXX_FLAGS=-O1 -DBUILD_SHARED_LIBS=OFF -DZXING_READERS=OFF -DZXING_WRITERS=OLD
}

# conda-forge has ZXing, which draws QR codes, only as a Python module. This adds the library to $prefix.
use_zxing() { once "$prefix/zxing-$zxing_version" "Building ZXing" create_zxing "$prefix/zxing-$zxing_version"; }

build_reader() {
  use_environment reader
  use_zxing
  build "$root/build" "-DCMAKE_PREFIX_PATH=$prefix"
}

create_verovio() {
  unpack_source "$verovio/work" verovio "$verovio_version" "$verovio_sha256"
  install_source "$verovio/work" -S "$root/cmake/verovio" "-DVEROVIO_SOURCE=$verovio/work" "-DCMAKE_INSTALL_PREFIX=$verovio"
}

create_referees() {
  quietly python -m venv --system-site-packages "$referees"
  quietly "$referees/bin/python" -m pip install --requirement "$root/environments/referees.txt"
}

# Builds the trainer, tests and benchmarks too, into build/full.
build_everything() {
  use_environment reader trainer
  use_zxing
  verovio=$cache/verovio-$verovio_version-$(digest "$root/cmake/verovio/CMakeLists.txt")
  once "$verovio" "Building Verovio" create_verovio
  export CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$root
  build "$root/build/full" "-DCMAKE_PREFIX_PATH=$prefix;$verovio" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
    -DPRIMAVISTA_TRAINER=ON -DPRIMAVISTA_TESTS=ON
}

# Sets $referees to a Python environment with music21, musicdiff, Verovio and PyTorch. Call build_everything first.
use_referees() {
  referees=$prefix-referees-$(digest "$root/environments/referees.txt")
  once "$referees" "Installing the referees" create_referees
}

# Builds the browser app into build/web.
build_web() {
  use_environment web
  local source=$cache/verovio-source-$verovio_version
  once "$source" "Fetching pugixml's source" unpack_source "$source" verovio "$verovio_version" "$verovio_sha256"
  [[ $root/web/node_modules/.package-lock.json -nt $root/web/package.json ]] || quietly npm install --prefix "$root/web"
  export CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$root
  echo "Building in $root/build/web" >&2
  quietly emcmake cmake -S "$root" -B "$root/build/wasm" -G Ninja "-DVEROVIO_SOURCE=$source" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
  quietly cmake --build "$root/build/wasm" --parallel "$(nproc)" --target core
  quietly node "$root/web/build.ts"
}

# conda-forge has no Chromium. Only as root, as in a container, is the system's package installed unasked.
use_chromium() {
  CHROMIUM=${CHROMIUM:-$(type -P chromium chromium-browser google-chrome | head -n 1)} || true
  if [[ -z $CHROMIUM && $EUID == 0 && -n $(type -P apt-get) ]]; then
    echo "Installing Chromium" >&2
    quietly apt-get update
    quietly env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends chromium
    CHROMIUM=$(type -P chromium)
  fi
  if [[ -z $CHROMIUM ]]; then
    echo "The browser tests need Chromium or Chrome: install one, or name it in \$CHROMIUM." >&2
    exit 1
  fi
  export CHROMIUM
}
