# shellcheck shell=bash disable=SC2034 # the variables are for the scripts that source this file
# Shared by the other scripts.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Outside the checkout, so that clones share it.
dependencies=${HALOBENCH_DEPENDENCIES:-${XDG_DATA_HOME:-$HOME/.local/share}/halobench}

die() {
  echo "$(basename "$0"): $*" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_packages() {
  command -v apt-get >/dev/null || die "this machine has no apt: see docs/building.md"
  local missing=() package
  for package in "$@"; do
    [ "$(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}"
  as_root apt-get -qq update
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}"
}

# install_from_conda_forge PREFIX PACKAGE...
install_from_conda_forge() {
  local prefix=$1 tool
  shift
  [ ! -e "$prefix/.complete" ] || return 0
  tool=$(command -v micromamba mamba conda | sed -n 1p) || true
  [ -n "$tool" ] || die "installing $* needs micromamba, mamba or conda on the PATH"
  "$tool" create -q -y -p "$prefix" --override-channels -c conda-forge "$@"
  touch "$prefix/.complete"
}
