#!/bin/sh
# Prints the best Reversi move after the given ones: best_move.sh f5 d6 c3
# flipsix must be on the PATH.
set -eu

replies=$(flipsix --movetime 200 <<END
newgame reversi 8
${1:+play $*}
genmove
END
)

# Each reply starts with "=", or with "?" if the command was refused.
if echo "$replies" | grep '^?' >&2; then exit 1; fi
echo "$replies" | sed -n '$s/^= //p'
