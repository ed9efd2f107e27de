# shellcheck shell=bash
# Finds and installs what ./dev needs. Sourced by it, with $root set.
: "${root:?}"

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
build     library:libutf8proc     libutf8proc-dev       utf8proc
build     library:harfbuzz        libharfbuzz-dev       harfbuzz
build     library:fribidi         libfribidi-dev        fribidi
build     library:gumbo           libgumbo-dev          gumbo-parser
build     library:libjpeg         libjpeg-dev           jpeg-turbo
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
    header:*) has cc && cc -E - <<<"#include <$name>" >/dev/null 2>&1 ;;
    font:*)
      [ -n "$(fc-list "$name" 2>/dev/null)" ] ||
        [ -n "$(find /usr/share/fonts ~/Library/Fonts -iname "$name*" 2>/dev/null)" ]
      ;;
  esac
}

as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

# What installs things here: apt, brew or none.
installer() {
  if has apt-get && { [ "$(id -u)" -eq 0 ] || has sudo; }; then
    echo apt
  elif has brew; then
    echo brew
  else
    echo none
  fi
}

apt_install() {
  say "Installing with apt: $*"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}

brew_install() {
  say "Installing with Homebrew: $*"
  brew install "$@" >&2
}

none_install() {
  say "Please install these, or what your system calls them: $*"
  return 1
}

# What could be done without, and could not be had, is not tried again at every start.
gave_up_on() {
  grep -qsxF "$1" "$root/.deps/given-up"
}

give_up_on() {
  mkdir -p "$root/.deps"
  echo "$1" >>"$root/.deps/given-up"
}

# Takes an installer and packages. One that is not to be had must not keep the others out.
install_optional() {
  local how=$1 name
  shift
  if [ "$how" = none ] || [ $# -eq 1 ]; then
    "${how}_install" "$@" && return
    say "Going on without $*. To be asked again, remove .deps/given-up."
    for name in "$@"; do give_up_on "$name"; done
  elif ! "${how}_install" "$@"; then
    for name in "$@"; do install_optional "$how" "$name"; done
  fi
}

# Takes purposes.
install_for() {
  local how purpose check debian brew name required='' optional=''
  how=$(installer)
  while read -r purpose check debian brew; do
    name=$debian
    if [ "$how" = brew ]; then name=$brew; fi
    if [[ -z $purpose || " $* " != *" ${purpose%\?} "* || $name == - ]] || is_there "$check"; then
      continue
    elif [[ $purpose != *\? ]]; then
      required+=" $name"
    elif ! gave_up_on "$name"; then
      optional+=" $name"
    fi
  done <<<"$needs"

  if [ "$how" = apt ] && [ -n "$required$optional" ]; then
    say "Missing:$required$optional"
    as_root apt-get update -qq >&2 || say "Could not update the package lists; trying with the old ones."
  fi
  # shellcheck disable=SC2086 # lists of words; bash 3.2 takes an empty array for an unset one
  {
    [ -z "$required" ] || "${how}_install" $required || exit 1
    [ -z "$optional" ] || install_optional "$how" $optional
  }
}

find_conda() {
  command -v micromamba || command -v mamba || command -v conda
}

# Takes a folder under .deps, and a package of conda-forge.
conda_install() {
  say "Installing $2 from conda-forge into .deps/$1"
  quietly "$(find_conda)" create -y -p "$root/.deps/$1" --override-channels -c conda-forge "$2"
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
  [ "$(installer)" = apt ] && apt-cache madison libquickjs 2>/dev/null | grep -qE '\| *(202[5-9]|20[3-9])'
}

can_get_quickjs() {
  has_quickjs || apt_has_quickjs || has brew || find_conda >/dev/null
}

install_packaged_quickjs() {
  if apt_has_quickjs; then
    apt_install libquickjs
  else
    has brew && brew_install quickjs
  fi
}

install_quickjs() {
  has_quickjs || gave_up_on quickjs || install_packaged_quickjs || give_up_on quickjs
  if ! has_quickjs && find_conda >/dev/null; then
    conda_install quickjs 'quickjs>=2025' || say "That failed, for the reason above."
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
