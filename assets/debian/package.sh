#!/usr/bin/env bash
# Builds a Debian package of what `meson install` gives. Usage: package.sh OUTPUT_FOLDER
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
output=$(cd "$1" && pwd)
work=$output/package
stage=$work/debian/looplab

umask 022
again=
if [ -f "$work/build/build.ninja" ]; then again=--reconfigure; fi # QuickJS may have come since
meson setup $again "$work/build" "$root" --prefix /usr --buildtype release -Dtests=disabled --strip >&2
rm -rf "$stage"
meson install -C "$work/build" --destdir "$stage" --quiet >&2

# Debian keeps zsh's completions elsewhere, and its manual pages packed.
mv "$stage/usr/share/zsh/site-functions" "$stage/usr/share/zsh/vendor-completions"
gzip -9n "$stage/usr/share/man/man1/looplab.1"
install -Dm644 "$root/LICENSE" "$stage/usr/share/doc/looplab/copyright"
cat >>"$stage/usr/share/doc/looplab/copyright" <<'END'

A build that runs scripts contains QuickJS, under the same terms:
Copyright (c) 2017-2021 Fabrice Bellard and Charlie Gordon.
END

cd "$work"
printf 'Source: looplab\n\nPackage: looplab\nArchitecture: any\n' >debian/control
version=$("$stage/usr/bin/looplab" --version | cut -d ' ' -f 2)
architecture=$(dpkg --print-architecture)
libraries=$(dpkg-shlibdeps -O "$stage/usr/bin/looplab" 2>/dev/null | sed 's/^shlibs:Depends=//')
mkdir "$stage/DEBIAN"
# The libraries that are named here are loaded at their first call, where dpkg-shlibdeps does not look.
cat >"$stage/DEBIAN/control" <<END
Package: looplab
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-The looplab authors} <${DEBEMAIL:-looplab@localhost}>
Installed-Size: $(du -sk "$stage/usr" | cut -f 1)
Depends: $libraries, libsdl2-2.0-0 (>= 2.0.18), libx11-6, libssl3 | libssl3t64, libcurl4 | libcurl4t64
Recommends: fonts-inter, fonts-jetbrains-mono
Suggests: ffmpeg, chromium, nodejs (>= 22)
Section: education
Priority: optional
Description: watch the JavaScript event loop at work
 A window in which a key press really freezes the page, for talks and classes.
 It runs scripts by the browser's or Node's rules, steps through them, and
 makes slides, videos and traces. The loop is included as a C library.
END
package=$output/looplab_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$stage" "$package" >&2
echo "$package"
