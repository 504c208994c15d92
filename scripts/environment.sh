# Shared by the scripts beside it: where environments live, and how each is installed on first use.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${URBAN_FABRIC_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/urban-fabric}

# The repository's root is the package, so a link gives it its name wherever it was cloned.
links=$cache/links/$(printf %s "$root" | cksum | cut -d' ' -f1)
mkdir -p "$links"
[ -L "$links/urban_fabric" ] || ln -sfn "$root" "$links/urban_fabric"

apt_install() {
  [ "$(dpkg-query -W -f='${db:Status-Status}\n' "$@" 2>&1 | sort -u)" = installed ] && return
  local sudo=; [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update >&2
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@" >&2
}

# once FOLDER WANTED COMMAND...: run the command unless the folder already holds what is wanted.
once() {
  local stamp=$1/.wanted wanted=$2; shift 2
  [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return
  "$@" >&2
  printf %s "$wanted" >"$stamp"
}

# Without apt, tests that need a screen use the machine's own Xvfb, or else Qt's offscreen one.
screen_packages="xvfb xauth fonts-dejavu-core"
qt_packages="fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libxkbcommon0"

use_debian() {
  apt_install qgis python3-qgis python3-numba python3-scipy python3-networkx python3-pytest \
    python3-sklearn python3-shapely python3-openpyxl python3-venv python3-pip python3-setuptools \
    python3-wheel poppler-utils git $screen_packages
  export PATH=/usr/bin:$PATH
  launch=(/usr/bin/python3)
}

use_conda() {
  local prefix=$cache/conda
  local wanted="qgis=3.44 numba scipy networkx pytest pip setuptools scikit-learn shapely openpyxl"
  if command -v apt-get >/dev/null && [ "$(id -u)" = 0 ]; then apt_install $screen_packages; fi
  once "$prefix" "$wanted" micromamba create -y -q -p "$prefix" -c conda-forge $wanted
  set +u
  eval "$(micromamba shell activate -s bash -p "$prefix")"
  set -u
  launch=("$prefix/bin/python")
}

use_none() {
  local prefix=$cache/python-3.9
  if command -v apt-get >/dev/null && [ "$(id -u)" = 0 ]; then apt_install $qt_packages; fi
  once "$prefix" python=3.9 micromamba create -y -q -p "$prefix" -c conda-forge python=3.9
  launch=("$prefix/bin/python")
  use_venv oldest "$root/tests/oldest/requirements.txt"
  export PYTHONPATH=$root/tests/oldest
}

# QGIS=debian is Debian's own (3.22 on Debian 12); QGIS=conda is 3.44 from conda-forge.
# QGIS=none is the oldest Python and libraries that we support, with PyQt6.
use_qgis() {
  if [ -z "${QGIS:-}" ]; then
    if command -v micromamba >/dev/null; then QGIS=conda; else QGIS=debian; fi
  fi
  case $QGIS in
    debian | conda | none) "use_$QGIS" ;;
    *) echo "QGIS must be debian, conda or none, not $QGIS." >&2; exit 2 ;;
  esac
  # conda's PROJ would fetch grids from the network for some transformations.
  export PROJ_NETWORK=OFF
  export QGIS PYTHONPATH=$links${PYTHONPATH:+:$PYTHONPATH}
}

# use_venv NAME REQUIREMENTS [VENV OPTION]: put PyPI packages on top of the chosen Python.
use_venv() {
  local folder=$cache/$1-$QGIS requirements=$2 option=${3:-}
  make_venv() {
    "${launch[@]}" -m venv $option "$folder"
    "$folder/bin/python" -m pip install -q -r "$requirements"
  }
  once "$folder" "$(cat "$requirements")" make_venv
  launch=("$folder/bin/python")
}
