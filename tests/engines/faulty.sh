#!/bin/sh
# faulty.sh PATTERN ACTION ENGINE [ARGUMENT...]
# Breaks a sound engine: a command that matches PATTERN never reaches it, and the shell code ACTION
# answers in its place. ACTION may pass a line on to the engine with `forward LINE`.
pattern=$1 action=$2
shift 2
forward() { printf '%s\n' "$*" >&4; }
exec 3>&1
while IFS= read -r line; do
  # shellcheck disable=SC2254
  case $line in
    $pattern) eval "$action" >&3 ;;
    *) forward "$line" ;;
  esac 4>&1
done | "$@"
