#!/bin/sh
# Installs a release of Loops for this user. Nothing is replaced until the download has been verified and has run.
#   LOOPS_VERSION       such as 1.0.0 (default: the latest)
#   LOOPS_INSTALL_DIR   default: ~/.local/bin
#   LOOPS_RELEASES_URL  a mirror that is laid out like GitHub's releases
set -eu

fail() {
  echo "error: $1" >&2
  exit 1
}

target() {
  case $(uname -m) in
    x86_64 | amd64) processor=x86_64 ;;
    aarch64 | arm64) processor=aarch64 ;;
    *) fail "Cannot install Loops on $(uname -m): it is built for x64 and arm64" ;;
  esac
  case $(uname -s) in
    Linux) echo "$processor-unknown-linux-gnu" ;;
    Darwin) echo "$processor-apple-darwin" ;;
    *) fail "Cannot install Loops on $(uname -s): it is built for Linux and macOS" ;;
  esac
}

download() {
  curl --fail --silent --show-error --location --proto-redir =https --output "$staging/$1" "$release/$1" ||
    fail "Cannot download $release/$1"
}

verify() {
  expected=$(awk -v name="$1" '{ sub(/\r$/, ""); sub(/^\*/, "", $2) } $2 == name { print tolower($1) }' "$staging/SHA256SUMS")
  [ -n "$expected" ] || fail "Cannot verify $1: SHA256SUMS does not list it"
  if command -v sha256sum >/dev/null; then actual=$(sha256sum <"$staging/$1"); else actual=$(shasum -a 256 <"$staging/$1"); fi
  [ "${actual%% *}" = "$expected" ] || fail "Cannot install $1: its checksum is wrong, so nothing was changed"
}

main() {
  file=loops-$(target)
  releases=${LOOPS_RELEASES_URL:-https://github.com/hasna/loops/releases}
  case ${LOOPS_VERSION:-latest} in
    latest) release=${releases%/}/latest/download ;;
    *) release=${releases%/}/download/v${LOOPS_VERSION#v} ;;
  esac
  dir=${LOOPS_INSTALL_DIR:-$HOME/.local/bin}
  case $dir in /*) ;; \~/*) dir=$HOME/${dir#*/} ;; *) dir=$PWD/$dir ;; esac
  [ ! -d "$dir/loops" ] || fail "Cannot install $dir/loops: it is a directory"

  # Beside the destination, so that one rename replaces it, even while it runs.
  staging=$(mkdir -p "$dir" && mktemp -d "$dir/.loops-XXXXXX") ||
    fail "Cannot write to $dir: set LOOPS_INSTALL_DIR to a directory that you own"
  trap 'rm -rf "$staging"' EXIT
  trap 'exit 1' HUP INT TERM
  download SHA256SUMS
  download "$file"
  verify "$file"
  chmod 755 "$staging/$file"
  version=$("$staging/$file" --version </dev/null) || fail "Cannot run $file here (Linux needs glibc), so nothing was changed"

  mv -f "$staging/$file" "$dir/loops"
  for name in loops-daemon loops-api loops-serve loops-runner loops-mcp; do ln -sfn loops "$dir/$name"; done
  echo "Installed Loops $version as $dir/loops"
  case :$PATH: in *:"${dir%/}":*) ;; *) echo "Add $dir to your PATH." ;; esac
}

# Called last, so that a script cut short in transit does nothing.
main
