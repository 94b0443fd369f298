//! `flipsix-edax` in each of its protocols. Submodules cover Botzone, Edax's console and books, and the launchers.
//! Single replies are checked by the conformance suites in `suites/`.

mod books;
mod botzone;
mod console;
mod launchers;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use flipsix::{Colour, Game, GameKind, Point};
use tempfile::TempDir;

use crate::common::{EngineProcess, replies, run_command};

const EDAX: &str = env!("CARGO_BIN_EXE_flipsix-edax");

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

/// A position from a random game, as `setboard` takes it, with `empties` empty cells and at least two legal moves.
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

/// Puts `program` in a new folder under the name `name`. It is a hard link: a fresh copy may fail to run while a
/// process forked by another test still has it open for writing.
fn installed(program: &str, name: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let path = folder.path().join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    fs::hard_link(program, &path).unwrap();
    (folder, path)
}

#[test]
fn the_quiet_console_matches_edax_byte_for_byte() {
    let (out, warnings) = edax("-q -l 1", &format!("setboard XO{} X\nzzz\ngo\na1\ngo\n", "-".repeat(62)));
    assert_eq!(out, ">\n>\n>\n\nEdax plays C1\n>\n>\n\n*** Game Over ***\n>");
    assert_eq!(warnings, "WARNING: unknown command: zzz\nWARNING: illegal move: a1 comes after the end of the game\n");
}

#[test]
fn a_level_sets_the_depth_and_solves_near_the_end() {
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
    // Edax reads `time_settings 2 0 1` as 2 seconds for each move. 1985 ms is that, less the 15 ms lag margin.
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
    let mut pipe = EngineProcess::spawn(&mut edax_command("-solve /dev/stdin -level 8 -verbose 3"));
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
    let mut pipe = EngineProcess::spawn(&mut edax_command("-q"));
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
    // At 5 nodes a second, 3600 s is 18,000 nodes, and a node is reported as 20 centiseconds. No real hour passes.
    let [centiseconds, nodes] = search("st 3600\nnps 5");
    // A search checks its limits every 1,024 nodes or so.
    assert!((4000..=20_000).contains(&nodes) && centiseconds == 20 * nodes, "{centiseconds} {nodes}");
}

#[test]
fn cassio_gets_exact_and_selective_endgames() {
    let mut pipe = EngineProcess::spawn(&mut edax_command("-cassio"));
    let (score, position) = (exact_score(&board(18)), board(18).replace(' ', ""));
    for (percent, bound) in [(73, String::new()), (100, format!("{score:+}.00 <= v"))] {
        pipe.send(&format!("ENGINE-PROTOCOL endgame-search {position} -64 64 {percent}"));
        let result = pipe.line();
        assert!(result.contains(&format!("depth 18, @{percent}%")) && result.contains(&bound), "{result}");
        assert_eq!(pipe.line(), "ready.");
    }
}
