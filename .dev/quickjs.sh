# shellcheck shell=bash
# Gets QuickJS: a package where one is new enough, or else the source that subprojects/*.wrap pin.
: "${root:?}"

has_quickjs() {
  local header
  for header in {"$root/.deps/quickjs",/usr,/usr/local,/opt/homebrew,/home/linuxbrew/.linuxbrew}/include/quickjs/quickjs.h \
    "$root"/subprojects/quickjs-2*/quickjs.h; do
    # Versions before 2025-04-26 lack this tag.
    if grep -qs JS_TAG_SHORT_BIG_INT "$header"; then return 0; fi
  done
  return 1
}

install_quickjs_package() {
  if apt_offers libquickjs 2025; then apt_install libquickjs && has_quickjs && return; fi
  if has brew; then brew_install quickjs && has_quickjs && return; fi
  conda_install quickjs 'quickjs>=2025' && has_quickjs
}

# Takes a wrap. Meson checks the archive's hash before it unpacks anything.
unpack_quickjs() {
  quietly meson subprojects download --sourcedir "$root" "$1" && has_quickjs
}

# Debian 13's source package, from the mirror that this system uses. apt gets lists of its own for
# this, so the system's are left alone.
fetch_quickjs_from_debian() {
  local mirror state=$root/.deps/apt
  [ "$(installer)" = apt ] || return 1
  # shellcheck disable=SC2016 # apt's own syntax
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
  [ -n "$mirror" ] || return 1
  say "Fetching the source of QuickJS from Debian 13"
  mkdir -p "$state/lists/partial" "$state/cache"
  echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >"$state/sources.list"
  local apt=(apt-get -qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=-
    -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state/cache")
  (cd "$state" && quietly "${apt[@]}" update && quietly "${apt[@]}" source --tar-only quickjs &&
    mv quickjs_*.orig.tar.xz "$root/subprojects/packagefiles") || return 1
  rm -rf "$state"
  unpack_quickjs quickjs-debian
}

fetch_quickjs_from_upstream() {
  if [ "$(installer)" = apt ] && [ ! -e /etc/ssl/certs/ca-certificates.crt ]; then apt_install ca-certificates; fi
  say "Fetching the source of QuickJS from its author"
  unpack_quickjs quickjs
}

install_quickjs() {
  if has_quickjs; then return; fi
  if ! gave_up_on quickjs-source; then
    if install_quickjs_package || fetch_quickjs_from_debian || fetch_quickjs_from_upstream; then return; fi
    give_up_on quickjs-source
  fi
  say "Building without scripts, since QuickJS could not be fetched. To try again, remove .deps/given-up."
}
