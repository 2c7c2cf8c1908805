# shellcheck shell=bash
# Functions that fetch a project's published source into the current folder, and enter it.
# The script that reads this sets `work` to a folder that lasts.
# shellcheck disable=SC2154

# Enters a Debian source package. apt keeps its lists in `work`, so the system's are left alone.
debian() {
    local apt=$work/apt release options
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    options=(-o "Dir::Etc::SourceParts=$apt/parts" -o Dir::Etc::SourceList=/dev/null
        -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt")
    if ! [ -e "$apt/ready" ]; then
        mkdir -p "$apt/lists/partial" "$apt/parts"
        sed 's/^Types:.*/Types: deb-src/' /etc/apt/sources.list.d/debian.sources >"$apt/parts/debian.sources"
        apt-get "${options[@]}" update
        touch "$apt/ready"
    fi
    apt-get "${options[@]}" source --download-only "$1/$release"
    dpkg-source "${@:2}" -x "$1"_*.dsc "$1"
    cd "$1" || return
}

# One version from Debian's pool, whichever release has it.
debian_source() {
    local mirror
    mirror=$(sed -n 's/^URIs: *//p' /etc/apt/sources.list.d/debian.sources | head -n1)
    unpack "$1" "$mirror/pool/main/${1:0:1}/$1/$1_$2.orig.tar.gz"
}

crate_source() {
    cargo info "$1@$2" --registry crates-io
    cp -r "$(find "${CARGO_HOME:-$HOME/.cargo}/registry/src" -maxdepth 2 -name "$1-$2" -print -quit)" "$1"
    cd "$1" || return
}

# pip would build a source package to read its metadata, so this takes its address from the index.
pypi_source() {
    local page link
    page=$(COLUMNS=999 python3 -m pip download --help | sed -n 's/.*--index-url.*(default \([^)]*\)).*/\1/p')
    page=${page%/}/$1/
    link=$(curl -fsSL "$page" | grep -o "href=\"[^\"#]*-$2.tar.gz" | cut -c7-)
    case $link in http*) ;; /*) link=$(cut -d/ -f1-3 <<<"$page")$link ;; *) link=$page$link ;; esac
    unpack "$1" "$link"
}

unpack() {
    mkdir "$1"
    curl -fsSL "$2" | tar xz --strip-components=1 -C "$1"
    cd "$1" || return
}
