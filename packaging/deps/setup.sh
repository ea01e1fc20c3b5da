# shellcheck shell=bash
# Sourced by ./dev. Debian packages go into the system; everything else goes into .deps/.

declare -A debian_packages=(
    [build]="g++ cmake ninja-build ccache mold pkgconf qt6-base-dev qt6-svg-dev qt6-qpa-plugins
        libqt6sql6-sqlite libqt6sql6-psql libqt6sql6-mysql libgl-dev fonts-dejavu-core libzookeeper-st-dev libcli11-dev
        libtomlplusplus-dev libfmt-dev libmimalloc-dev librapidcheck-dev libssl-dev
        libcurl4-openssl-dev libsasl2-dev libzstd-dev liblz4-dev zlib1g-dev
        qtkeychain-qt6-dev libre2-dev libprotobuf-dev libprotoc-dev"
    # redis-tools holds the server's binary; the redis-server package would also start a service.
    [servers]="default-jre-headless maven redis-tools libzookeeper-java openssl python3-venv"
    [test]="kcat curl procps jq tzdata protobuf-compiler dbus-daemon dbus-bin openssh-client libwrap0 libnss-wrapper
        mariadb-server-core mariadb-client-core postgresql-client-15 libxml2 libicu72
        libsecret-tools libgck-1-0 libgcr-base-3-1 krb5-user libsasl2-modules-gssapi-mit libkadm5srv-mit12 libverto-libev1"
    [lint]="clang-format-19 clang-tidy-19 shellcheck git python3-venv"
    [spark]="default-jdk-headless"
    [sanitize]="clang-19 libclang-rt-19-dev llvm-19"
    [package]="dpkg-dev qt6-base-dev-tools"
    [package_check]="debootstrap git xvfb imagemagick"
    [soak]="xvfb"
    [bench]="time xvfb"
)

# pkg-config name, conda-forge name, oldest version that works.
recent_libraries=("rdkafka librdkafka 2.11" "hiredis libhiredis 1.0" "simdjson simdjson 4.6"
    "cpp-httplib cpp-httplib 0.43")

fail() {
    echo "dev: $*" >&2
    exit 1
}

find_conda() {
    type -P micromamba || type -P mamba || type -P conda ||
        fail "$* must come from conda-forge, and none of micromamba, mamba or conda is on the PATH." \
            "Install one of them and run this again. Nothing was changed."
}

# Prints the conda-forge packages that stand in for libraries the system lacks.
libraries_from_conda() {
    local library module package version
    for library in "${recent_libraries[@]}"; do
        read -r module package version <<<"$library"
        pkg-config --atleast-version="$version" "$module" 2>/dev/null || echo "$package>=$version"
    done
}

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

install_debian() {
    if ! type -P apt-get >/dev/null; then
        echo "dev: not a Debian system; assuming that these are installed: $*" >&2
        return
    fi
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "dev: installing ${missing[*]}" >&2
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

is_current() { [[ -f .deps/$1.stamp && $(<".deps/$1.stamp") == "$2" ]]; }

# provide NAME RECIPE COMMAND...: rebuilds .deps/NAME with COMMAND whenever RECIPE changes.
provide() {
    local name=$1 recipe=$2
    shift 2
    is_current "$name" "$recipe" && return
    echo "dev: setting up .deps/$name" >&2
    rm -rf ".deps/$name"
    mkdir -p .deps
    "$@"
    echo "$recipe" >".deps/$name.stamp"
}

# --no-deps keeps conda's OpenSSL out: a second copy in the process crashes Qt's TLS.
create_libraries() {
    "$1" create -y -q -p "$PWD/.deps/conda" --override-channels -c conda-forge --no-deps "${@:2}"
    rm -f build/CMakeCache.txt build/build.ninja
}

create_venv() {
    /usr/bin/python3 -m venv .deps/venv
    .deps/venv/bin/pip install -q --disable-pip-version-check -r packaging/deps/requirements.txt
}

# Unpacked, because installing a server's package would start a service.
unpack_debian() {
    apt-cache show "$1" &>/dev/null || as_root apt-get update -qq
    mkdir ".deps/$1"
    (cd ".deps/$1" && apt-get download -qq "$1" && dpkg -x ./*.deb . && rm ./*.deb)
}

provide_jars() {
    provide "$1" "$(<"$2")${*:3}" mvn -q -B -f "$2" dependency:copy-dependencies \
        -DoutputDirectory="$PWD/.deps/$1" "${@:3}"
}

install_for() {
    local purposes=" $* " purpose package conda="" go_conda="" wanted=() packages=() more
    if [[ $purposes == *" build "* ]]; then
        mapfile -t wanted < <(libraries_from_conda)
        if ((${#wanted[@]})) && ! is_current conda "${wanted[*]}"; then
            conda=$(find_conda "${wanted[@]}")
        fi
    fi
    # The franz-go peers need a newer Go than Debian 12's.
    if [[ $purposes == *" bench "* ]] && ! type -P go >/dev/null; then
        go_conda=$(find_conda Go)
    fi

    for purpose in "$@"; do
        read -r -d '' -a more <<<"${debian_packages[$purpose]}" || true
        packages+=("${more[@]}")
    done
    install_debian "${packages[@]}"

    if [[ -n $conda ]]; then
        provide conda "${wanted[*]}" create_libraries "$conda" "${wanted[@]}"
    fi
    if [[ -n $go_conda ]]; then
        provide go go "$go_conda" create -y -q -p "$PWD/.deps/go" --override-channels -c conda-forge go-nocgo
        PATH=$PATH:$PWD/.deps/go/bin
    fi
    if [[ $purposes == *" servers "* || $purposes == *" lint "* ]]; then
        provide venv "$(<packaging/deps/requirements.txt)" create_venv
    fi
    if [[ $purposes == *" servers "* ]]; then
        provide_jars kafka packaging/deps/pom.xml -Dkafka.version=4.4.0
    fi
    if [[ $purposes == *" test "* ]]; then
        # tests/servers/brokers.py says what each version is for.
        provide_jars kafka-4.2 packaging/deps/pom.xml -Dkafka.version=4.2.1
        provide_jars kafka-2.8 packaging/deps/pom.xml -Dkafka.version=2.8.2
        for package in prometheus postgresql-15 openssh-server gnome-keyring krb5-kdc krb5-admin-server; do
            provide "$package" debian unpack_debian "$package"
        done
    fi
    if [[ $purposes == *" spark "* ]]; then
        provide_jars spark tests/interop/spark/pom.xml
    fi
}
