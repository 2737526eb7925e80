#!/bin/sh
# Runs the bundle with the Deno beside it. It forks only to follow a symlink.
self=$0
[ -L "$self" ] && self=$(command -p readlink -f -- "$self")
case $self in */*) root=${self%/*}/.. ;; *) root=.. ;; esac
LOOPS_LAUNCHER=$self exec "$root/deno" run -A -q --no-config --no-lock --unstable-no-legacy-abort "$root/cli.js" "$@"
