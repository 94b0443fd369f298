#!/usr/bin/env bash
# peers.sh ENGINE SHARED: checks `conform` and `match` against gtp-rhino, the referee's duel.py and GNU parallel.
set -eu -o pipefail
engine=$1 shared=$2
rhino='/usr/games/gtp-rhino -m 2 -e 4 -w 4 -b 0'
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

echo "gtp-rhino fails the GTP suite only by refusing a pass"
"$engine" conform "$rhino" gtp-othello --format junit >"$scratch/report.xml" || true
python3 - "$scratch/report.xml" <<'PYTHON'
import sys
from xml.etree import ElementTree

failures = [failure.text or "" for failure in ElementTree.parse(sys.argv[1]).iter("failure")]
print(*failures)
assert len(failures) == 1 and "command:  play b pass" in failures[0]
PYTHON

echo "100 games score as they do under duel.py, from the same openings"
player="$engine --depth 2 --book off --seed 1" openings=$scratch/openings
head -n 50 "$shared/data/xot-openings.txt" >"$openings"
"$engine" match "$player --movetime 0" "gtp:$rhino" --openings "$openings" --json >"$scratch/match.json"
python3 "$shared/referee/duel.py" reversi 8 "$player" "gtp:$rhino" --openings "$openings" --pairs 50 --movetime 60000 \
  2>/dev/null >"$scratch/duel.txt"
python3 - "$scratch/match.json" "$scratch/duel.txt" <<'PYTHON'
import json
import sys
from pathlib import Path

ours, duel = json.loads(Path(sys.argv[1]).read_text()), Path(sys.argv[2]).read_text()
print("match:", ours["score"], "\nduel.py:", duel)
assert not ours["first"]["forfeits"] and not ours["second"]["forfeits"]
assert ours["score"]["low"] <= float(duel.split("%")[0]) / 100 <= ours["score"]["high"]
PYTHON

echo "Shards under GNU parallel play the games of one run"
match=("$engine" match "$engine" "$engine" --nodes 1000 -2 nodes=300 --games 40)
"${match[@]}" --results "$scratch/whole"
seq 2 | parallel --will-cite --quote "${match[@]}" --shard {}/2 --results "$scratch/part{}" >/dev/null
games() { grep -h '^{"number"' "$@" | sed 's/"cpu".*"opening"//' | sort; }
diff <(games "$scratch/whole") <(games "$scratch"/part?)
"$engine" match --report "$scratch"/part? | grep ': 40 games'

echo "gtp-rhino keeps the rules in random games"
"$engine" conform "$rhino" --random 20 | grep '^# PASS 20 games of reversi on 8x8'

echo "A tournament with gtp-rhino that is killed and resumed gives the table of one that is not"
tournament=("$engine" match "$engine" "gtp:$rhino" "$engine" -1 depth=1 --entrant 3:depth=3 --games 8)
table() { "${tournament[@]}" --results "$1" | grep -v '^CPU\|^Thinking'; }
touch "$scratch/killed"
"${tournament[@]}" --results "$scratch/killed" >/dev/null &
while kill -0 $! && [ "$(wc -l <"$scratch/killed")" -le 12 ]; do sleep 0.01; done
kill -KILL $!
wait $! || true
table "$scratch/killed" | tee "$scratch/table"
table "$scratch/tournament" | diff "$scratch/table" -
