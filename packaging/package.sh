#!/usr/bin/env bash
# Builds the .deb and the two archives in build/packages, from a finished build.
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022
out=$PWD/build/packages
version=$(build/bin/tidemark-cli --version | cut -d' ' -f2)
plugins=$(qtpaths6 --plugin-dir)
rm -rf "$out"
mkdir -p "$out"

stage() { for component in "${@:2}"; do cmake --install build --prefix "$1" --component "$component" --strip >/dev/null; done; }

add_notices() {
    local package
    for package in "${@:2}"; do
        install -Dm644 "/usr/share/doc/$package/copyright" "$1/share/doc/tidemark/licenses/$package/copyright"
    done
}

package_of() { (dpkg -S "$1" 2>/dev/null || dpkg -S "${1#/usr}") | cut -d: -f1; }

# Compiled in from headers, so they are in every package.
header_libraries=(libcli11-dev libtomlplusplus-dev libfmt-dev)

make_deb() {
    local root=$out/deb depends
    stage "$root/usr" cli window
    add_notices "$root/usr" "${header_libraries[@]}"
    gzip -9n "$root"/usr/share/man/man1/*
    mkdir "$root/DEBIAN" "$out/debian"
    touch "$out/debian/control"
    depends=$(cd "$out" && dpkg-shlibdeps -O --ignore-missing-info -l"$root/usr/lib/tidemark" "$root"/usr/bin/* 2>/dev/null)
    cat >"$root/DEBIAN/control" <<CONTROL
Package: tidemark
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: Tidemark maintainers <maintainers@tidemark.invalid>
Section: devel
Priority: optional
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${depends#*=}, qt6-qpa-plugins, libqt6sql6-sqlite, libqt6sql6-psql, libqt6sql6-mysql, ca-certificates
Recommends: openssh-client, libsecret-1-0
Suggests: krb5-user, libsasl2-modules-gssapi-mit
Description: Kafka consumers' offsets and lag, wherever they are kept
 Shows offsets in Kafka, Redis, ZooKeeper, SQL and Spark checkpoints, and resets
 them with a preview, a journal and undo. Tails, searches and replays topics.
CONTROL
    dpkg-deb --root-owner-group --build "$root" "$out" >/dev/null
    rm -r "$root" "$out/debian"
}

# make_archive NAME "COMPONENTS" PLUGIN...: everything but the C and C++ runtimes goes in.
make_archive() {
    local name root plugin library components
    name=$1-$version-linux-$(uname -m)
    root=$out/$name
    read -ra components <<<"$2"
    stage "$root" "${components[@]}"
    for plugin in "${@:3}"; do
        install -Dm644 "$plugins/$plugin.so" "$root/lib/tidemark/qt6/plugins/$plugin.so"
    done
    printf '[Paths]\nPlugins = ../lib/tidemark/qt6/plugins\n' >"$root/bin/qt.conf"
    add_notices "$root" "${header_libraries[@]}"
    if [[ -f $root/bin/tidemark ]]; then
        cp /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf "$root/lib/tidemark/"
        add_notices "$root" fonts-dejavu-core
    fi
    find "$root" \( -path '*/bin/tidemark*' -o -name '*.so' \) -exec ldd {} + |
        awk '$3 ~ /^\/(usr\/)?lib\// && $1 !~ /^lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+)\.so/ { print $3 }' | sort -u |
        while read -r library; do
            install -m644 "$library" "$root/lib/tidemark/"
            add_notices "$root" "$(package_of "$(realpath "$library")")"
        done
    tar -C "$out" --owner=0 --group=0 -czf "$root.tar.gz" "$name"
    rm -r "$root"
}

for_both=(sqldrivers/libqsql{ite,psql,mysql} tls/libqopensslbackend)
make_deb
make_archive tidemark-cli cli "${for_both[@]}"
make_archive tidemark "cli window" "${for_both[@]}" platforms/libqxcb iconengines/libqsvgicon imageformats/libqsvg \
    platforminputcontexts/libcomposeplatforminputcontextplugin
ls -1sh "$out"
