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
build     library:freetype2       libfreetype-dev       freetype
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
build     library:libcurl         libcurl4-openssl-dev  -
build?    font:Inter              fonts-inter           font-inter
build?    font:JetBrainsMono      fonts-jetbrains-mono  font-jetbrains-mono
test      library:cmocka          libcmocka-dev         cmocka
test      command:jq              jq                    jq
test?     command:Xvfb            xvfb                  -
test?     command:xdotool         xdotool               -
test?     command:xclip           xclip                 -
test?     command:setxkbmap       x11-xkb-utils         -
test?     command:ffmpeg          ffmpeg                ffmpeg
test?     command:rsvg-convert    librsvg2-bin          librsvg
test?     browser:                chromium              -
test?     font:NotoSansArabic     fonts-noto-core       -
lint      command:clang-format    clang-format          clang-format
lint      command:clang-tidy      clang-tidy            llvm
lint      command:shellcheck      shellcheck            shellcheck
lint      library:libuv           libuv1-dev            libuv
bench     library:libuv           libuv1-dev            libuv
npm?      command:npm             npm                   node
package   command:dpkg-shlibdeps  dpkg-dev              -
pictures  command:ffmpeg          ffmpeg                ffmpeg
'

# Homebrew keeps clang-tidy off PATH. It comes last, so that its clang replaces no compiler.
if brew=$(command -v brew); then PATH=$PATH:${brew%/bin/brew}/opt/llvm/bin; fi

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
    browser:*)
      has chromium || has chromium-browser || has google-chrome || has microsoft-edge ||
        compgen -G '/Applications/*Chrom*.app' >/dev/null
      ;;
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

apt_update() {
  [ -z "${apt_is_updated:-}" ] || return 0
  apt_is_updated=yes
  as_root apt-get update -qq >&2 || say "Could not update the package lists; trying with the old ones."
}

# Takes a package, and the least that the first number of its version may be.
apt_offers() {
  [ "$(installer)" = apt ] || return 1
  apt_update
  local version
  version=$(LC_ALL=C apt-cache policy "$1" 2>/dev/null | sed -n 's/^ *Candidate: \([0-9]*:\)\{0,1\}\([0-9]*\).*/\2/p')
  [ "${version:-0}" -ge "$2" ]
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
    apt_update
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
  find_conda >/dev/null || return 1
  say "Installing $2 from conda-forge into .deps/$1"
  quietly "$(find_conda)" create -y -p "$root/.deps/$1" --override-channels -c conda-forge "$2"
}

# shellcheck source=.dev/quickjs.sh
source "$root/.dev/quickjs.sh"
# shellcheck source=.dev/node.sh
source "$root/.dev/node.sh"
