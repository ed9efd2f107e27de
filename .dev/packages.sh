# shellcheck shell=bash
# Finds and installs what ./dev needs. Sourced by it, with $root set.
: "${root:?}"

installed_something=

# purpose, how to tell that it is there, Debian's package, Homebrew's ("-" if there is none).
# A purpose that ends in "?" can be done without.
needs='
build     command:cc              gcc                   -
build     header:stdio.h          libc6-dev             -
build     command:meson           meson                 meson
build     command:ninja           ninja-build           ninja
build     command:pkg-config      pkg-config            pkgconf
build     library:sdl2            libsdl2-dev           sdl2
build     library:SDL2_ttf        libsdl2-ttf-dev       sdl2_ttf
build     library:fontconfig      libfontconfig-dev     fontconfig
build     library:libpng          libpng-dev            libpng
build     library:jansson         libjansson-dev        jansson
build     library:zlib            zlib1g-dev            -
build     library:libcrypto       libssl-dev            openssl@3
build?    font:Inter              fonts-inter           font-inter
build?    font:JetBrainsMono      fonts-jetbrains-mono  font-jetbrains-mono
test      library:cmocka          libcmocka-dev         cmocka
test      command:jq              jq                    jq
test?     command:Xvfb            xvfb                  -
test?     command:xdotool         xdotool               -
test?     command:xclip           xclip                 -
test?     command:ffmpeg          ffmpeg                ffmpeg
lint      command:clang-format    clang-format          clang-format
lint      command:clang-tidy      clang-tidy            llvm
lint      command:shellcheck      shellcheck            shellcheck
lint      library:libuv           libuv1-dev            libuv
bench     library:libuv           libuv1-dev            libuv
bench?    command:chromium        chromium              -
package   command:dpkg-shlibdeps  dpkg-dev              -
pictures  command:ffmpeg          ffmpeg                ffmpeg
'

say() {
  echo "dev: $*" >&2
}

has() {
  command -v "$1" >/dev/null 2>&1
}

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    echo "$output" >&2
    return 1
  }
}

is_there() {
  local name=${1#*:}
  case $1 in
    command:*) has "$name" ;;
    library:*) has pkg-config && pkg-config --exists "$name" ;;
    header:*) has cc && echo "#include <$name>" | cc -E - >/dev/null 2>&1 ;;
    font:*)
      has fc-list && [ -n "$(fc-list "$name")" ] ||
        [ -n "$(find /usr/share/fonts ~/Library/Fonts -iname "$name*" 2>/dev/null)" ]
      ;;
  esac
}

as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

apt_install() {
  say "Installing with apt: $*"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
  installed_something=yes
}

apt_has() {
  [ -n "$(apt-cache madison "$1" 2>/dev/null)" ]
}

install_with_apt() {
  local name wanted=()
  say "Missing: ${required[*]} ${optional[*]}"
  as_root apt-get update -qq >&2 || say "Could not update the package lists; trying with the old ones."
  for name in "${optional[@]}"; do
    if apt_has "$name"; then wanted+=("$name"); else say "There is no package $name here; going on without it."; fi
  done
  if [ $((${#required[@]} + ${#wanted[@]})) -gt 0 ]; then
    apt_install "${required[@]}" "${wanted[@]}"
  fi
}

# Takes purposes.
install_for() {
  local purpose check debian brew name required=() optional=()
  while read -r purpose check debian brew; do
    name=$debian
    if ! has apt-get && has brew; then name=$brew; fi
    if [[ -z $purpose || " $* " != *" ${purpose%\?} "* || $name == - ]] || is_there "$check"; then
      continue
    fi
    if [[ $purpose == *\? ]]; then optional+=("$name"); else required+=("$name"); fi
  done <<<"$needs"

  if [ $((${#required[@]} + ${#optional[@]})) -eq 0 ]; then
    return
  elif has apt-get && { [ "$(id -u)" -eq 0 ] || has sudo; }; then
    install_with_apt
  elif has brew; then
    say "Installing with Homebrew: ${required[*]:-} ${optional[*]:-}"
    brew install ${required[@]+"${required[@]}"} ${optional[@]+"${optional[@]}"} >&2
    installed_something=yes
  else
    say "Please install these, or what your system calls them: ${required[*]:-} ${optional[*]:-}"
    [ ${#required[@]} -eq 0 ] || exit 1
  fi
}

find_conda() {
  command -v micromamba || command -v mamba || command -v conda
}

# Takes a folder under .deps, and a package of conda-forge.
conda_install() {
  say "Installing $2 from conda-forge into .deps/$1"
  quietly "$(find_conda)" create -y -q -p "$root/.deps/$1" --override-channels -c conda-forge "$2" &&
    installed_something=yes
}

has_quickjs() {
  local prefix
  for prefix in "$root/.deps/quickjs" /usr /usr/local /opt/homebrew /home/linuxbrew/.linuxbrew; do
    # Versions before 2025-04-26 lack this tag.
    if grep -qs JS_TAG_SHORT_BIG_INT "$prefix/include/quickjs/quickjs.h"; then return 0; fi
  done
  return 1
}

apt_has_quickjs() {
  has apt-cache && apt-cache madison libquickjs 2>/dev/null | grep -qE '\| *(202[5-9]|20[3-9])'
}

can_get_quickjs() {
  has_quickjs || apt_has_quickjs || has brew || find_conda >/dev/null
}

install_quickjs() {
  if has_quickjs; then
    return
  elif apt_has_quickjs; then
    apt_install libquickjs || true
  elif has brew; then
    say "Installing with Homebrew: quickjs"
    brew install quickjs >&2 && installed_something=yes
  elif find_conda >/dev/null; then
    conda_install quickjs 'quickjs>=2025' || true
  fi
  has_quickjs || say "Building without scripts. To run JavaScript, install QuickJS 2025-04-26 or newer" \
    "(Debian 13: libquickjs; Homebrew: quickjs), or put micromamba, mamba or conda on PATH, and run this again."
}

# Node 24, and what drives Chromium.
install_peers() {
  if ! node --version 2>/dev/null | grep -q '^v24\.'; then
    if [ ! -x "$root/.deps/node/bin/node" ]; then
      find_conda >/dev/null || {
        say "This needs Node 24 on PATH, or micromamba, mamba or conda to fetch it."
        exit 1
      }
      conda_install node nodejs=24
    fi
    export PATH=$root/.deps/node/bin:$PATH
  fi
  if [ ! -d "$root/tests/peers/node_modules" ]; then
    say "Installing tests/peers/package.json with npm"
    (cd "$root/tests/peers" && quietly npm install --no-package-lock)
  fi
}
