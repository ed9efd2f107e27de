# shellcheck shell=bash
# Gets Node, and the npm packages that the tests of real engines and the benchmarks use.
: "${root:?}"

if [ -x "$root/.deps/node/bin/node" ]; then PATH=$root/.deps/node/bin:$PATH; fi

# Takes the oldest major version that will do.
has_node() {
  local version
  version=$(node --version 2>/dev/null) && version=${version#v} && [ "${version%%.*}" -ge "$1" ]
}

# The same. A Node that the user has is never replaced: conda's goes into .deps.
install_node() {
  if has_node "$1"; then return; fi
  if ! has node && apt_offers nodejs "$1"; then
    apt_install nodejs
  elif ! has node && has brew; then
    brew_install node
  elif conda_install node nodejs=24; then
    PATH=$root/.deps/node/bin:$PATH
  fi
  has_node "$1" && return
  say "There is no Node $1 or newer. Put one on PATH, or micromamba, mamba or conda to fetch it."
  return 1
}

install_npm_packages() {
  local peers=$root/tests/peers
  if cmp -s "$peers/package.json" "$peers/node_modules/.installed.json"; then return; fi
  install_for npm
  if ! has npm; then
    say "There is no npm to install tests/peers/package.json with."
    return 1
  fi
  say "Installing tests/peers/package.json with npm"
  (cd "$peers" && quietly npm install --no-package-lock --ignore-scripts --no-audit --no-fund &&
    cp package.json node_modules/.installed.json)
}
