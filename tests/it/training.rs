//! `flipsix train reversi` from games to a playing engine, and `flipsix bench`.

use std::fs;
use std::path::Path;
use std::process::Output;

use crate::common::{flipsix, replies, run, run_command};

fn train(folder: &Path, arguments: &str) -> Output {
    run_command(flipsix(&["train", "reversi"]).args(arguments.split(' ')).current_dir(folder), "")
}

fn succeeds(folder: &Path, arguments: &str) -> String {
    let output = train(folder, arguments);
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn refusal(folder: &Path, arguments: &str) -> String {
    let output = train(folder, arguments);
    assert_eq!(output.status.code(), Some(1), "{arguments}");
    String::from_utf8(output.stderr).unwrap()
}

/// Each epoch's validation error, which ends its line of the report.
fn validation_errors(report: &str) -> Vec<f64> {
    report.lines().map(|line| line.rsplit('=').next().unwrap().parse().unwrap()).collect()
}

#[test]
fn self_play_becomes_weights_that_the_engine_plays_with() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    succeeds(folder, "selfplay --out games --size 4 --batches 4 --moves 3000 --depth 0 --exact 8");
    let report = succeeds(folder, "fit games --out first --epochs 4");
    let errors = validation_errors(&report);
    assert!(errors.len() == 4 && errors[3] < errors[0], "{report}");
    succeeds(folder, "fit games games --out second --epochs 4 --threads 1");
    assert_eq!(fs::read(folder.join("first")).unwrap(), fs::read(folder.join("second")).unwrap());
    assert!(succeeds(folder, "calibrate games --weights first --positions 60").starts_with("size=4 "));

    let script = "newgame reversi 4\nset depth 1\nanalyze\nsolve\n";
    let learned = replies(&["--weights", folder.join("first").to_str().unwrap()], script);
    assert_ne!(learned[2], replies(&[], script)[2]);
    assert!(learned[3].contains("score=-10 "));
}

#[test]
fn a_handicap_favours_the_side_that_moved_last() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    succeeds(folder, "selfplay --out games --size 4 --batches 2 --moves 3000 --depth 1 --exact 12");
    let [plain, handicapped] = [0, 4].map(|discs| {
        succeeds(folder, &format!("fit games --out weights --epochs 8 --handicap {discs}"));
        let flags = ["--weights", &folder.join("weights").display().to_string(), "--depth", "1"].map(str::to_owned);
        let line = replies(&flags.each_ref().map(String::as_str), "newgame reversi 4\nanalyze\n").pop().unwrap();
        line.split(' ').find_map(|field| field.strip_prefix("score=")).unwrap().parse::<f64>().unwrap()
    });
    assert!((2.0..6.0).contains(&(handicapped - plain)), "{plain} {handicapped}");
}

#[test]
fn an_interrupted_fit_resumes_and_gives_the_same_weights() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    succeeds(folder, "selfplay --out games --size 4 --batches 1 --moves 2000 --depth 0 --exact 6");
    succeeds(folder, "fit games --out whole --epochs 3");
    // With its stdout closed, the run fails at its first report, which is just after its first checkpoint.
    let (_, closed) = std::io::pipe().unwrap();
    let mut cut_short = flipsix(&["train", "reversi", "fit", "games", "--out", "resumed", "--epochs", "3"]);
    assert!(!cut_short.current_dir(folder).stdout(closed).status().unwrap().success());
    assert!(
        refusal(folder, "fit games --out resumed --epochs 4")
            .contains("resumed.checkpoint: belongs to a fit with other")
    );
    assert!(succeeds(folder, "fit games --out resumed --epochs 3").starts_with("epoch=2 "));
    assert_eq!(fs::read(folder.join("whole")).unwrap(), fs::read(folder.join("resumed")).unwrap());
    assert!(!folder.join("resumed.checkpoint").exists());
}

#[test]
fn a_book_grows_over_two_runs_and_a_perfect_one_wins_for_white() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert_eq!(succeeds(folder, "book --out book --size 4 --positions 2 --depth 3"), "positions=2\n");
    assert_eq!(succeeds(folder, "book --out book --size 4 --positions 6 --depth 3"), "positions=6\n");
    assert!(refusal(folder, "book --out book --size 6").contains("book: the book is for Reversi on 4x4"));
    succeeds(folder, "book --out perfect --size 4 --perfect-white 1");
    let script = format!(
        "newgame reversi 4\nset nodes 1\n{}final_score\n",
        "set level greedy\ngenmove\nset level max\ngenmove\n".repeat(12)
    );
    let score = replies(&["--weights", folder.join("perfect").to_str().unwrap()], script).pop().unwrap();
    assert!(score.strip_prefix("= W+").unwrap().parse::<u32>().unwrap() >= 10);
}

#[test]
fn a_damaged_or_foreign_file_is_refused_by_name_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    succeeds(folder, "selfplay --out games --size 4 --batches 2 --moves 200 --depth 1");
    succeeds(folder, "selfplay --out larger --size 6 --batches 1 --moves 100 --depth 1 --exact 4 --seed 2");
    succeeds(folder, "fit games --out weights");
    let mut damaged = fs::read(folder.join("weights")).unwrap();
    damaged[100] ^= 1;
    fs::write(folder.join("damaged"), &damaged).unwrap();
    fs::write(folder.join("notes"), "my notes").unwrap();
    for (arguments, message) in [
        ("fit notes --out new", "notes: not a flipsix"),
        ("fit weights --out new", "weights: holds \"reversi weights\", not reversi games"),
        ("fit games larger --out new", "do not share a network"),
        ("fit games --from damaged --out new", "damaged: is damaged"),
        ("selfplay --out new --batches 1 --weights damaged", "damaged: is damaged"),
        ("fit games --out ./games", "games: is also an input"),
        ("fit games --from weights --out weights", "weights: is also an input"),
        ("fit games --out new --width 40", "multiples of 16"),
        ("fit games --out new --move-maps", "below 8×8"),
        ("fit games --out new --tempo-totals", "10×10 and larger with move maps"),
        ("improve --folder new --minutes 0 --from weights", "do not play on size 8"),
        ("book --out notes", "notes: not a flipsix"),
    ] {
        let refusal = refusal(folder, arguments);
        assert!(refusal.contains(message), "{arguments}: {refusal}");
    }
    assert!(!folder.join("new").exists());
    assert_eq!(fs::read(folder.join("notes")).unwrap(), b"my notes");
    let output = run(&["--weights", folder.join("damaged").to_str().unwrap()], "name\n");
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("damaged: is damaged"));
}

#[test]
fn a_fit_is_the_same_on_any_number_of_cores_and_a_network_only_grows() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    succeeds(folder, "selfplay --out games --size 4 --batches 2 --moves 3000 --depth 0 --exact 8");
    let fitted = |threads: usize| {
        let flags = format!("--width 48 --hidden 32 --products --lanes 3 --epochs 12 --threads {threads}");
        let report = succeeds(folder, &format!("fit games --out weights {flags}"));
        let errors = validation_errors(&report);
        assert!(errors[11] < 0.8 * errors[0], "{report}");
        fs::read(folder.join("weights")).unwrap()
    };
    assert!(fitted(1) == fitted(3));
    succeeds(folder, "fit games --from weights --out wider --width 64");
    assert!(refusal(folder, "fit games --from wider --out narrower --width 48").contains("--from has 64 channels"));
}

#[test]
fn improve_resumes_where_it_stopped_in_both_games() {
    for flags in [
        "reversi improve --size 4 --moves 500 --depth 1 --exact 6 --positions 20",
        "connect6 improve --games 3 --nodes 30 --epochs 1",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let file = |name: &str| folder.path().join(name);
        let one_generation = || {
            let shared = "--folder . --minutes 0 --batches 2 --gate-pairs 2 --gate-nodes 20".split(' ');
            let output = run_command(flipsix(&["train"]).args(flags.split(' ').chain(shared)).current_dir(&folder), "");
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            String::from_utf8(output.stdout).unwrap().lines().last().unwrap().to_owned()
        };
        assert!(one_generation().starts_with("generation=1 games=4 "));
        let (second, weights) = (one_generation(), fs::read(file("2.weights")).unwrap());
        // Imitate a run that was killed while writing generation 2's games: a truncated file, and no weights or report.
        let games = fs::read(file("2.games")).unwrap();
        fs::write(file("2.games"), &games[..games.len() - 9]).unwrap();
        ["2.weights", "2.json"].into_iter().for_each(|name| fs::remove_file(file(name)).unwrap());
        assert_eq!(one_generation(), second);
        assert!(fs::read(file("2.weights")).unwrap() == weights, "{flags}");
        assert!(run(&["--weights", file("best.weights").to_str().unwrap()], "name\n").status.success());

        fs::write(file("3.json"), r#"{"version":1,"games":4,"score":0.25,"accepted":false}"#).unwrap();
        assert!(one_generation().starts_with("generation=4 "));
    }
}

/// The signature is the benchmark's node count. Change it only with a search or weights change that a match supports.
#[test]
fn the_bench_signature_is_pinned() {
    let output = run(&["bench", "--quick"], "");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(String::from_utf8(output.stdout).unwrap().lines().last(), Some("signature 220487"));
}

/// A version 1 weights file for the wide network (large Reversi boards), with small pseudo-random weights.
fn wide_weights_of_version_1() -> Vec<u8> {
    let mut state = 1_u32;
    let mut noise = std::iter::repeat_with(|| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 24) as u8
    })
    .skip(121);
    let mut payload = [vec![10], vec![1; 120]].concat();
    let heads = (0..12 * 1188).zip(&mut noise);
    payload.extend(heads.map(|(at, byte)| if at % 1188 < 1120 && at % 2 == 0 { byte >> 4 } else { 0 }));
    payload.extend(noise.take(70_780 * 32).map(|byte| 124 + (byte >> 5)));
    let mut file = b"FLIPSIX\x1areversi weights".to_vec();
    file.resize(32, 0);
    file.extend([1, payload.len() as u32, payload.len() as u32].map(u32::to_le_bytes).as_flattened());
    let checksum = crc32fast::hash(&[&file[..], &payload].concat());
    [file, checksum.to_le_bytes().to_vec(), payload].concat()
}

/// The best line at depth 1, after greedy moves have filled half of the board.
fn half_way_line(weights: &str, size: usize) -> String {
    let moves = "genmove\n".repeat(size * size / 2);
    let script = format!("newgame reversi {size}\nset level greedy\n{moves}analyze\n");
    replies(&["--weights", weights, "--depth", "1"], script).pop().unwrap()
}

#[test]
fn wide_weights_of_version_1_score_as_they_did() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old");
    fs::write(&path, wide_weights_of_version_1()).unwrap();
    // The last build that wrote version 1 chose the same moves. It had no mirrored views, so its scores differ.
    for (size, best) in [(10, "move=8e score=-0.21"), (14, "move=5c score=-0.34"), (20, "move=5p score=-0.95")] {
        let line = half_way_line(path.to_str().unwrap(), size);
        assert!(line.contains(best), "{line}");
    }
}

/// Each file in this folder is named for its game and its format's version, and was written by a build of that version.
const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored");

#[test]
fn stored_reversi_weights_of_every_version_score_as_they_did() {
    for (name, setup, best) in [
        ("reversi-2", "reversi 4\nplay b1", "move=1a score=+3.43"),
        ("reversi-3", "reversi 4\nplay b1", "move=3a score=-1.10"),
        ("reversi-4", "reversi 4\nplay b1", "move=1a score=+10.03"),
    ] {
        let flags = ["--weights", &format!("{STORED}/{name}.weights"), "--depth", "1", "--movetime", "0"];
        let line = replies(&flags, format!("newgame {setup}\nanalyze\n")).pop().unwrap();
        assert!(line.contains(best), "{name}: {line}");
    }
}

#[test]
fn stored_wide_weights_with_move_maps_or_tempo_totals_score_as_they_did() {
    for (version, size, best) in [
        (3, 10, "move=3e score=-15.20"),
        (3, 20, "move=6k score=-0.12"),
        (5, 10, "move=3e score=-3.93"),
        (5, 20, "move=15m score=-28.78"),
    ] {
        let line = half_way_line(&format!("{STORED}/reversi-{version}-wide.weights"), size);
        assert!(line.contains(best), "{line}");
    }
}

#[test]
fn stored_connect6_games_of_every_version_are_fitted_together() {
    let folder = tempfile::tempdir().unwrap();
    let mut fit = flipsix(&["train", "connect6", "fit", "--out", "out", "--epochs", "1"]);
    let files = [1, 2].map(|version| format!("{STORED}/connect6-{version}.games"));
    let report = String::from_utf8(run_command(fit.args(files).current_dir(&folder), "").stdout).unwrap();
    assert!(report.starts_with("games=6 turns=76\nepoch=1 "), "{report}");
}

#[test]
fn a_fit_resumes_from_a_stored_checkpoint_of_every_version() {
    for (game, version, flags) in [
        ("reversi", 2, ""),
        ("reversi", 3, "--width 16"),
        ("connect6", 1, "--width 16 --hidden 16 --line 0 --lambda 60"),
        ("connect6", 2, "--width 16 --hidden 16 --line 0 --lambda 60"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        fs::copy(format!("{STORED}/{game}-{version}.checkpoint"), folder.path().join("out.checkpoint")).unwrap();
        let mut fit = flipsix(&["train", game, "fit", &format!("{STORED}/{game}-1.games"), "--out", "out"]);
        let output = run_command(fit.args(["--epochs", "2"]).args(flags.split_whitespace()).current_dir(&folder), "");
        let report = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert!(report.contains("epoch=2 ") && !report.contains("epoch=1 "), "{game} {version}: {report}");
    }
}

#[test]
fn tuning_prints_the_same_constants_on_any_number_of_cores() {
    let tuned =
        |threads: usize| succeeds(Path::new("."), &format!("tune --size 6 --pairs 20 --nodes 200 --threads {threads}"));
    let connect6 = run(&["train", "connect6", "tune", "--size", "11", "--pairs", "4", "--nodes", "64"], "");
    assert!(String::from_utf8(connect6.stdout).unwrap().starts_with("exploration: "));
    let constants = tuned(1);
    assert!(constants.starts_with("probcut_margin_high: "), "{constants}");
    assert_eq!(constants, tuned(2));
}
