#!/bin/sh
# Loops and Deno in one file: this script, then a tar archive. It unpacks once, and then only execs.
# Its variables have a prefix because jobs would inherit a change to one that the caller exported.
case ${XDG_CACHE_HOME-} in /*) loops_cache=$XDG_CACHE_HOME/loops ;; *) loops_cache=${HOME:+$HOME/.cache/loops} ;; esac
loops_root=$loops_cache/@ID@

loops_fail() {
  echo "error: Cannot unpack Loops: $1" >&2
  exit "$2"
}

# A cache cleaner may have taken some of the files.
loops_is_whole() {
  for loops_file in @FILES@; do [ -s "$loops_root/$loops_file" ] || return; done
}

loops_unpack() (
  umask 077
  PATH=/usr/bin:/bin:$PATH
  [ -n "$loops_cache" ] || loops_fail "set HOME, or set XDG_CACHE_HOME to a full path" 78
  mkdir -p "$loops_cache" || loops_fail "set XDG_CACHE_HOME to a directory that you can write" 78
  [ -O "$loops_cache" ] || loops_fail "$loops_cache belongs to another user; set XDG_CACHE_HOME" 78
  chmod 700 "$loops_cache" && staging=$(mktemp -d "$loops_cache/.unpack-XXXXXX") ||
    loops_fail "set XDG_CACHE_HOME to a directory that you can write" 78
  trap 'rm -rf "$staging"' EXIT
  trap 'exit 1' HUP INT TERM
  # Only gzip's own status tells of a bad checksum; some tars stop reading before it.
  tail -n +@ARCHIVE_LINE@ <"$0" | gzip -dc >"$staging/archive" && mkdir "$staging/@ID@" &&
    tar -xmof "$staging/archive" -C "$staging/@ID@" || loops_fail "this file is damaged, or $loops_cache is full" 1
  sync "$staging/@ID@"/* 2>/dev/null
  # The rename fails if the directory is there: a rival has won, or it is one to mend, file by file.
  mv "$staging/@ID@" "$loops_cache/" 2>/dev/null || loops_is_whole || mv -f "$staging/@ID@"/* "$loops_root/"
)

[ -O "$loops_cache" ] && loops_is_whole || loops_unpack || exit
# Otherwise Deno asks its makers for its latest version once a day.
export DENO_NO_UPDATE_CHECK=1
exec "$loops_root/deno" run -q @RUNTIME_FLAGS@ "$loops_root/cli.js" "--as=$0" "$@"
