//! Edax's command line, the launchers, and whole games under the hosts. The suites have each line's reply.

mod books;
mod console;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use flipsix::{Colour, Game, GameKind, Move, Point};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{FLIPSIX, Pipe, replies, run_command, stdout_of};

const EDAX: &str = env!("CARGO_BIN_EXE_flipsix-edax");
const CONNECTMORE: &str = env!("CARGO_BIN_EXE_flipsix-connectmore");

fn edax_command(flags: &str) -> Command {
    let mut command = Command::new(EDAX);
    command.args(["-n", "1"]).args(flags.split_whitespace()).env_remove("RUST_LOG").env_remove("FLIPSIX_LOG");
    command
}

/// Stdout and stderr of a run that must succeed.
#[track_caller]
fn output_of(command: &mut Command, input: impl AsRef<[u8]>) -> (String, String) {
    let output = run_command(command, input);
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{stdout}{stderr}");
    (stdout, stderr)
}

#[track_caller]
fn edax(flags: &str, input: &str) -> (String, String) {
    output_of(&mut edax_command(flags), input)
}

fn moves_in(out: &str) -> Vec<&str> {
    out.lines().filter_map(|line| line.strip_prefix("Edax plays ")).collect()
}

/// A random game's position with so many empty cells, as `setboard` takes it, and with a choice of moves.
fn board(empties: usize) -> String {
    let mut random = fastrand::Rng::with_seed(empties as u64);
    loop {
        let mut game = Game::new(GameKind::Reversi, 8).unwrap();
        let cells = |game: &Game| (0..64).map(|index| game.cell(Point::new(index % 8, index / 8))).collect::<Vec<_>>();
        while cells(&game).iter().flatten().count() < 64 - empties && game.turn().is_some() {
            game.play(random.choice(game.legal_moves()).unwrap()).unwrap();
        }
        if game.legal_moves().len() > 1 {
            let letter =
                |cell: Option<Colour>| cell.map_or('-', |colour| if colour == Colour::Black { 'X' } else { 'O' });
            return cells(&game).into_iter().map(letter).chain([' ', letter(game.turn())]).collect();
        }
    }
}

/// The score that flipsix's own `solve` proves.
fn exact_score(board: &str) -> i32 {
    let solved = replies(&[], format!("setboard {board}\nsolve\n")).pop().unwrap();
    solved.strip_prefix("= score=").unwrap().split(' ').next().unwrap().parse().unwrap()
}

/// A program under another name, alone in a folder. A copy could still be open for writing in another test's child.
fn installed(program: &str, name: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let path = folder.path().join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    fs::hard_link(program, &path).unwrap();
    (folder, path)
}

#[test]
fn the_launchers_hold_no_weights() {
    let weights = include_bytes!("../../src/reversi/data/8x8.weights");
    let holds = |program| fs::read(program).unwrap().windows(64).any(|window| window == &weights[1000..1064]);
    assert_eq!([FLIPSIX, EDAX, CONNECTMORE].map(holds), [true, false, false]);
}

#[test]
fn the_program_acts_by_its_name() {
    for (name, flags, input, output) in [
        ("flipsix-edax", "-q", "f5\n", ">\n\nYou play F5\n>"),
        ("lEdax-x64", "-q", "f5\n", ">\n\nYou play F5\n>"),
        ("flipsix-connectmore", "--depth=1", "name\n", "name flipsix\n"),
        ("flipsix-vs-edax", "--depth=1", "name\n", "= flipsix\n\n"),
    ] {
        let (_folder, program) = installed(FLIPSIX, name);
        assert_eq!(output_of(Command::new(program).arg(flags), input).0, output, "{name}");
    }
}

#[test]
fn a_launcher_takes_all_that_the_program_does() {
    assert_eq!(output_of(Command::new(CONNECTMORE).args(["--protocol", "gtp"]), "name\n").0, "= flipsix\n\n");
    assert!(
        output_of(Command::new(CONNECTMORE).args(["convert", "-", "--to", "transcript"]), "F5D6\n").0.contains("f5d6")
    );
    assert_eq!(run_command(Command::new(CONNECTMORE).arg("--no-such-flag"), "").status.code(), Some(2));
}

#[test]
fn a_launcher_on_its_own_looks_on_the_path_and_never_starts_itself_for_ever() {
    let (folder, launcher) = installed(CONNECTMORE, "engine");
    let on_path = Path::new(FLIPSIX).parent().unwrap();
    assert_eq!(output_of(Command::new(&launcher).env("PATH", on_path), "name\n").0, "name flipsix\n");
    let (_folder, impostor) = installed(EDAX, "flipsix");
    for program in [launcher, impostor] {
        let output = run_command(Command::new(program).env("PATH", folder.path()), "");
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8(output.stderr).unwrap().contains("cannot start flipsix"));
    }
}

#[test]
fn the_quiet_console_prints_edaxs_bytes() {
    let (out, warnings) = edax("-q -l 1", &format!("setboard XO{} X\nzzz\ngo\na1\ngo\n", "-".repeat(62)));
    assert_eq!(out, ">\n>\n>\n\nEdax plays C1\n>\n>\n\n*** Game Over ***\n>");
    assert_eq!(warnings, "WARNING: unknown command: zzz\nWARNING: illegal move: a1 comes after the end of the game\n");
}

#[test]
fn a_level_is_a_depth_and_near_the_end_a_proof() {
    let depth = |flags: &str, empties| {
        let out = edax(&format!("-q {flags}"), &format!("setboard {}\nhint\n", board(empties))).0;
        out.lines().nth(2).unwrap()[..7].trim().to_owned()
    };
    assert_eq!([depth("-l 5", 11), depth("--level 5", 10), depth("level 11", 40)], ["5", "10", "11@73%"]);
    assert_eq!([depth("-l 60 -selectivity 1", 20), depth("-d 3", 20), depth("", 16)], ["20@87%", "3", "16"]);
}

#[test]
fn a_selective_search_does_not_cut_short_the_next() {
    let script = format!("setboard {}\nhint\nsetboard {}\nhint\n", board(18), board(12));
    let out = edax("-q -l 60 -selectivity 0", &script).0;
    let depths: Vec<_> = out.lines().filter_map(|line| line.get(..7)).map(str::trim).collect();
    assert_eq!(depths, ["18@73%", "12"]);
}

#[test]
fn the_level_holds_in_gtp_and_for_nboard() {
    let out = edax("-nboard -l 2", "nboard 1\nhint 1\nset depth 3\nhint 1\n").0;
    let last_depths: Vec<_> =
        out.split("status\n").filter_map(|hint| hint.rsplit("at depth ").next()?.get(..1)).collect();
    assert_eq!(last_depths, ["2", "3"]);
    assert!(edax("-gtp -l 2", "analyze\n").0.contains(" depth=2 "));
    // Edax takes the first number for the time of a move.
    assert!(edax("-gtp", "time_settings 2 0 1\nget movetime\n").0.contains("= 1985\n"));
}

#[test]
fn solve_prints_a_row_for_each_problem_and_checks_it() {
    let (first, second) = (board(12), board(9));
    let (score, over) = (exact_score(&first), "X".repeat(63));
    let file = format!("% \u{e9}\r{first};\r\n\nnonsense\n{second}; PA:+99;\n{over}- O\n");
    let (out, warnings) = edax("-l 60 -solve /dev/stdin", &file);
    let rows: Vec<&str> = out.lines().collect();
    assert!(rows[0].starts_with(" # | depth|score|") && rows[1].starts_with("---+---") && rows[5] == rows[1], "{out}");
    assert!(rows[2].starts_with(&format!("  1|   12   {score:+03}  ")), "{out}");
    assert!(rows[2][56..].starts_with(' ') && rows[2][57..].starts_with(char::is_alphabetic), "{out}");
    assert!(rows[3].starts_with("  2|    9 ") && rows[3].ends_with(" Erroneous score: +99 expected"), "{out}");
    assert!(rows[4].starts_with("  3|    1   -64 ") && rows[6].starts_with("/dev/stdin: "), "{out}");
    assert!(rows[7].starts_with("3 positions; 0 erroneous move; 1 erroneous score;"), "{out}");
    assert!(warnings.starts_with("WARNING: /dev/stdin:4: illegal position") && warnings.lines().count() == 1);
}

#[test]
fn solve_answers_each_problem_as_it_comes() {
    let mut pipe = Pipe::spawn(&mut edax_command("-solve /dev/stdin -level 8 -verbose 3"));
    for empties in [14, 15] {
        pipe.send(&format!("{};", board(empties)));
        pipe.line_after("------+");
        let rows = std::iter::repeat_with(|| pipe.line()).take_while(|line| !line.starts_with("------+"));
        let last = rows.filter(|row| !row.is_empty()).last().unwrap();
        assert!(last.starts_with(&format!("   {empties}   {:+03} ", exact_score(&board(empties)))), "{last}");
    }
}

#[test]
fn the_console_reads_and_writes_files() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("my problems"), board(8)).unwrap();
    let script = "play f5d6\nsave a game.ggf\ninit\nload a game.ggf\nundo\nundo\nredo\nredo\nsolve my problems\nc3\n";
    let (out, warnings) = output_of(edax_command("").current_dir(&folder), script);
    assert!(out.contains("  1|    8 ") && out.contains("You play C3") && warnings.is_empty(), "{out}{warnings}");
    let mut confined = flipsix::protocol::Interpreter::speaking(flipsix::protocol::Dialect::Edax).without_files();
    confined.ask(&format!("save {}", folder.path().join("other.ggf").display()));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn the_console_plays_itself_to_the_end_or_until_it_is_stopped() {
    let out = edax("-q -l 1 -mode 2 -auto-quit on", "").0;
    assert!(out.matches("Edax plays ").count() >= 9 && !out.contains('>'), "{out}");
    let out = edax("-q -l 60 -book-usage off -mode 2", "stop\n").0;
    assert!(out.matches("Edax plays ").count() <= 1 && out.ends_with(">\n>"), "{out}");
}

#[test]
fn a_time_ends_a_search_that_the_level_would_not() {
    for flags in ["-move-time 0.05", "-game-time 0:01"] {
        assert!(edax(&format!("-q -book-usage off {flags} -l 60"), "go\nhint 2\n").0.contains("Edax plays "));
    }
}

#[test]
fn flags_that_do_nothing_get_a_warning_and_bad_values_an_error() {
    for (flags, warning) in [
        ("-eval-file data/eval.dat", "eval-file has no effect"),
        ("-cpu", "cpu has no effect"),
        ("-book-file none.dat", "cannot load none.dat"),
        ("-forked 3", "\"forked\" is not a flag"),
        ("-l 99", "l 99 is out of range; using 60"),
        ("option-file none.ini", "cannot read none.ini"),
        ("-cassio -l 3", "-l has no effect with -cassio"),
        ("-v", "flipsix version"),
    ] {
        let (_, warnings) = edax(&format!("{flags} -q"), "");
        assert!(warnings.contains(warning) && warnings.lines().count() == 1, "{flags}: {warnings}");
    }
    for (flags, cause) in
        [("-l x", "a whole number"), ("-solve", "needs a file"), ("-solve none", "cannot open"), ("-ggs", "-ggs")]
    {
        let output = run_command(&mut edax_command(flags), "");
        assert!(!output.status.success() && String::from_utf8(output.stderr).unwrap().contains(cause), "{flags}");
    }
    assert!(edax("-help", "").0.starts_with("Usage: flipsix-edax"));
}

#[test]
fn option_files_are_read_and_flags_overrule_them() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("edax.ini"), "# Mine\r\nset verbose = 0\r\nlevel 2\r\nponder perhaps\r\n").unwrap();
    fs::write(folder.path().join("more.ini"), "level 3\noption-file more.ini\n").unwrap();
    for (flags, depth) in [("", 2), ("option-file more.ini", 3), ("-o more.ini -l 4", 4)] {
        let (out, warnings) = output_of(edax_command(flags).current_dir(&folder), "hint\n");
        assert!(out.starts_with(&format!(">\n    {depth} ")) && warnings.contains("edax.ini:4: "), "{out}{warnings}");
    }
}

#[test]
fn unread_warnings_never_block_the_console() {
    let mut pipe = Pipe::spawn(&mut edax_command("-q"));
    pipe.send(&("an_unknown_command_with_a_long_name\n".repeat(5000) + "f5"));
    assert_eq!(pipe.line_after("You play "), "F5");
}

#[test]
fn xboards_new_game_goes_back_to_the_level_of_the_flags() {
    let out = edax("-xboard -l 3 -book-usage off", "post\nsd 1\ngo\nnew\ngo\n").0;
    let depths: Vec<_> = out.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(depths, ["1", "move", "1", "2", "3", "move"]);
}

#[test]
fn xboards_node_rate_makes_a_time_a_number_of_nodes() {
    let search = |script: &str| {
        let out = edax("-xboard -book-usage off", &format!("post\n{script}\ngo\n")).0;
        let last = out.lines().rev().nth(1).unwrap().to_owned();
        [2, 3].map(|field| last.split(' ').nth(field).unwrap().parse::<u64>().unwrap())
    };
    // By the machine's clock, this move would take an hour.
    let [centiseconds, nodes] = search("st 3600\nnps 5");
    assert!((4000..=18_000).contains(&nodes) && centiseconds == 20 * nodes, "{centiseconds} {nodes}");
}

#[test]
fn cassio_gets_exact_and_selective_endgames() {
    let mut pipe = Pipe::spawn(&mut edax_command("-cassio"));
    let (score, position) = (exact_score(&board(18)), board(18).replace(' ', ""));
    for (percent, bound) in [(73, String::new()), (100, format!("{score:+}.00 <= v"))] {
        pipe.send(&format!("ENGINE-PROTOCOL endgame-search {position} -64 64 {percent}"));
        let result = pipe.line();
        assert!(result.contains(&format!("depth 18, @{percent}%")) && result.contains(&bound), "{result}");
        assert_eq!(pipe.line(), "ready.");
    }
}

fn botzone_turn(kind: GameKind, moves: &[Move]) -> Value {
    let cell = |index: usize| {
        let point = moves.get(index).and_then(|played| played.point());
        point.map_or([-1; 2], |point| [point.column, point.row].map(i32::from))
    };
    let ([x0, y0], [x1, y1]) = (cell(0), cell(1));
    if kind == GameKind::Reversi { json!({"x": x0, "y": y0}) } else { json!({"x0": x0, "y0": y0, "x1": x1, "y1": y1}) }
}

#[test]
fn botzone_plays_whole_games_with_a_process_for_each_turn() {
    for (kind, size, keys) in
        [(GameKind::Reversi, 8, &[["x", "y"]][..]), (GameKind::Connect6, 15, &[["x0", "y0"], ["x1", "y1"]])]
    {
        let (mut game, mut random) = (Game::new(kind, size).unwrap(), fastrand::Rng::with_seed(1));
        let (mut requests, mut responses) = (vec![botzone_turn(kind, &[])], Vec::new());
        while game.turn().is_some() {
            let input = json!({"requests": requests, "responses": responses}).to_string();
            let reply: Value = serde_json::from_str(&stdout_of(&["--depth", "2", "--seed", "1"], input)).unwrap();
            for pair in keys {
                let [x, y] = pair.map(|key| u8::try_from(reply["response"][key].as_i64().unwrap()).ok());
                if game.turn() == Some(Colour::Black) {
                    game.play(x.zip(y).map_or(Move::Pass, |(x, y)| Move::Place(Point::new(x, y)))).unwrap();
                }
            }
            let mut turn = Vec::new();
            while game.turn() == Some(Colour::White) {
                turn.extend(random.choice(game.legal_moves()));
                game.play(turn[turn.len() - 1]).unwrap();
            }
            requests.push(botzone_turn(kind, &turn));
            responses.push(reply["response"].clone());
        }
        assert_eq!(game.outcome(), Some(flipsix::Outcome::Win(Colour::Black)));
    }
}

#[test]
fn botzone_names_what_is_wrong_with_its_input() {
    for (input, cause) in [
        (r#"{"requests":[{"x":3"#, "EOF while parsing"),
        (r#"{"requests":[],"responses":[]}"#, "one request more"),
        (r#"{"requests":[{"x":3.5,"y":2}]}"#, "whole numbers"),
        (r#"{"requests":[{"x":259,"y":2}]}"#, "259 2 is off the board"),
        (r#"{"requests":[{"x0":7,"y0":7,"x1":8,"y1":8}]}"#, "out of turn"),
        (r#"{"x":3,"y":2}"#, "not with a bare move"),
    ] {
        let reply: Value = serde_json::from_str(&stdout_of(&[], input)).unwrap();
        assert!(reply["response"].is_null() && reply["debug"].as_str().unwrap().contains(cause), "{reply}");
    }
    assert_eq!(replies(&[], "name\n{}\n"), ["= flipsix", "? unknown command"]);
}

#[test]
fn botzone_plays_on_after_a_needless_pass() {
    let input = r#"{"requests":[{"x":-1,"y":-1},{"x":-1,"y":-1}],"responses":[{"x":3,"y":2}]}"#;
    let reply: Value = serde_json::from_str(&stdout_of(&["--depth", "1"], input)).unwrap();
    assert!([(5, 4), (4, 5), (5, 5)].iter().any(|(x, y)| reply["response"] == json!({"x": x, "y": y})), "{reply}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_cold_turn_fits_in_botzones_memory() {
    let input = r#"{"requests":[{"x0":0,"y0":0,"x1":-1,"y1":-1}],"responses":[]}"#;
    // Whether a thread gets an arena before the table is made is a race.
    for _ in 0..10 {
        let script = r#"ulimit -v 262144 && exec "$0" --depth 2 --book off"#;
        let reply = output_of(Command::new("sh").args(["-c", script, FLIPSIX]), input).0;
        assert!(reply.starts_with(r#"{"response":{"#), "{reply}");
    }
}
