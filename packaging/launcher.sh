#!/bin/sh
# Runs the bundle with the Deno beside it, or the one that npm installed. It forks only to follow a symlink.
# Its variables have a prefix because jobs would inherit a change to one that the caller exported.
loops_self=$0
[ -L "$0" ] && loops_self=$(PATH=/usr/bin:/bin:$PATH readlink -f -- "$0")
case $loops_self in */*) loops_root=${loops_self%/*}/.. ;; *) loops_root=.. ;; esac
# Otherwise Deno asks its makers for its latest version once a day.
export DENO_NO_UPDATE_CHECK=1
for loops_deno in "$loops_root/deno" "$loops_root"/../../node_modules/@deno/*/deno "$loops_root"/../../../../@deno/*/deno; do
  [ -x "$loops_deno" ] && exec "$loops_deno" run -q @RUNTIME_FLAGS@ "$loops_root/cli.js" "--as=$0" "$@"
done
echo "error: Cannot find Deno: install @hasna/loops again, with its optional dependencies, on macOS or on Linux with glibc" >&2
exit 127
