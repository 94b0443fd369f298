//! `flipsix review`.

use data_encoding::BASE64;
use serde_json::Value;

use crate::batch::{json_lines, run_line, stdout_of_line};
use crate::common::{EngineProcess, FORCED_PASS, WIPEOUT, flipsix, run_command};

const QUICK: &str = "review - --depth 2 --exact 12 --hash 1";

/// The moves of a 4×4 game in which both sides choose at random.
fn random_game(seed: u64) -> Vec<String> {
    let mut engine = EngineProcess::start(&["--size", "4", "--level", "random", "--seed", &seed.to_string()]);
    let mut moves = Vec::new();
    while engine.fields("status")["result"] == "ongoing" {
        moves.push(engine.ask("genmove").to_lowercase());
    }
    moves
}

#[test]
fn exact_scores_agree_with_solving_each_position() {
    let mut errors = 0;
    for seed in 0..8 {
        let moves = random_game(seed);
        let review = json_lines(&stdout_of_line(&format!("{QUICK} --size 4 --json"), &moves.join(" ")));
        let (game, turns) = review.split_last().unwrap();
        let (mut engine, mut turns) = (EngineProcess::start(&["--size", "4", "--hash", "1"]), turns.iter());
        let solve = |engine: &mut EngineProcess| engine.fields("solve")["score"].parse::<f64>().unwrap();
        let mut swing = 0.0;
        for played in &moves {
            let best = solve(&mut engine);
            engine.ask(&format!("play {played}"));
            if played == "pass" {
                continue;
            }
            let turn = turns.next().unwrap();
            let score = turn["score"].as_f64().unwrap();
            assert_eq!((&turn["move"], &turn["exact"]), (&played.as_str().into(), &true.into()));
            assert_eq!((turn["best_score"].as_f64(), turn["loss"].as_f64()), (Some(best), Some(best - score)));
            assert_eq!(turn["best"] == turn["move"], best == score);
            assert_eq!(turn["missed_win"], best > 0.0 && score <= 0.0);
            assert_eq!(turn["allowed_win"], best >= 0.0 && score < 0.0);
            swing += if turn["colour"] == "black" { score - best } else { best - score };
            errors += usize::from(best > score);
        }
        // Perfect play on 4×4 gives Black -10, so the result must be -10 plus White's losses minus Black's.
        let result = match -10.0 + swing {
            0.0 => "Draw".to_owned(),
            lead => format!("{} wins by {}", if lead > 0.0 { "Black" } else { "White" }, f64::abs(lead)),
        };
        assert_eq!((&game["result"], &game["exact_from"]), (&result.into(), &1.into()));
    }
    assert!(errors > 8);
}

#[test]
fn the_move_that_loses_every_disc_is_a_blunder() {
    let table = stdout_of_line(QUICK, WIPEOUT);
    let row = table.lines().find(|line| line.starts_with("   8  White  f5")).unwrap();
    assert!(row.contains(" -64 ") && row.contains("blunder") && table.contains("Black wins by 64"), "{table}");
}

#[test]
fn a_mirror_image_of_the_move_played_is_no_better() {
    for opening in ["f5", "e6", "d3", "c4"] {
        let review = json_lines(&stdout_of_line(&format!("{QUICK} --json"), opening));
        assert_eq!((&review[0]["best"], review[0]["loss"].as_f64()), (&opening.into(), Some(0.0)));
    }
}

#[test]
fn connect6_wins_that_were_allowed_and_missed_are_found() {
    // White ignores a four that Black fails to complete, and ignores it again.
    let game = "J9 K9 K10 J10 J11 J8 I10 J12 K11 G0 I0 S16 Q18 K0 M0 J13 J14";
    let review = json_lines(&stdout_of_line("review - --nodes 20000 --hash 1 --json", game));
    let flags = |key: &str| review[5..9].iter().map(|turn| turn[key] == true).collect::<Vec<_>>();
    assert_eq!(
        (flags("allowed_win"), flags("missed_win")),
        (vec![true, false, true, false], vec![false, true, false, false])
    );
    assert_eq!((&review[6]["best"], &review[6]["best_win_in"]), (&"J13 J14".into(), &1.into()));
    assert_eq!((&review[8]["win_in"], &review[9]["turning_point"]), (&1.into(), &8.into()));
    // Here White is lost before it ignores the four, and no score from then on is in doubt.
    let table = stdout_of_line("review - --nodes 60000 --hash 1", "J9 A0 C0 J10 J11 J8 E0 J12 K11 G0 I0 J13 J14");
    assert!(table.lines().any(|row| row.contains("G0 I0") && !row.contains('?')), "{table}");
    assert!(table.contains("Turning point: move 2"), "{table}");
}

#[test]
fn a_connect6_turn_in_a_lost_position_allows_nothing() {
    // Black has two open fours, which White cannot block with the two stones of one turn.
    let game = "(;GM[511]AB[ee:he][ek:hk]AW[aa][ca][ea][ga][ia][ka][ma]PL[W];W[de];W[ie];B[ik];B[jk])";
    let review = json_lines(&stdout_of_line("review - --nodes 20000 --hash 1 --json", game));
    assert_eq!(
        (&review[0]["allowed_win"], &review[0]["mark"], &review[0]["win_in"]),
        (&false.into(), &Value::Null, &(-1).into())
    );
}

#[test]
fn annotated_sgf_keeps_the_game_and_its_comments() {
    let game = "(;GM[2]PB[Ann];B[e6]C[my \\] start];W[f4];B[e3];W[f6];B[g5];W[d6];B[e7];W[f5];B[c5])";
    let sgf = stdout_of_line(&format!("{QUICK} --to sgf"), game);
    assert!(
        sgf.contains("C[my \\] start\nBlack plays e6: ") && sgf.contains("(;W[f5]BM[2]C[White plays f5: -64."),
        "{sgf}"
    );
    let (status, moves, notes) = run_line("convert - --to transcript", &sgf);
    assert_eq!((status, moves.trim_end()), (0, WIPEOUT.replace(' ', "").as_str()));
    assert!(notes.contains("names") && notes.contains("variations"), "{notes}");
}

#[test]
fn the_page_stands_alone_and_keeps_names_as_text() {
    let game = "(;GM[2]PB[</script><img src=x>]EV[\"><b>]C[\"><b>];B[f5]C[\" onclick=\"x];W[d6])";
    let page = stdout_of_line(&format!("{QUICK} --to html"), game);
    assert!(
        ["<img", "<b>", "onclick=\"", "@import url", "@import \""].iter().all(|markup| !page.contains(markup)),
        "{page}"
    );
}

#[test]
fn the_page_holds_each_module_whole_with_all_that_it_imports() {
    let page = stdout_of_line(&format!("{QUICK} --to html"), "f5");
    let json = page.split_once("<script type=\"importmap\">").unwrap().1.split_once("</script>").unwrap().0;
    let map: Value = serde_json::from_str(json).unwrap();
    let modules = map["imports"].as_object().unwrap();
    assert!(modules.contains_key("pages/review.js") && !modules.contains_key("engine/transport.js"));
    for (path, url) in modules {
        let encoded = url.as_str().unwrap().strip_prefix("data:text/javascript;base64,").unwrap();
        let embedded = String::from_utf8(BASE64.decode(encoded.as_bytes()).unwrap()).unwrap();
        let source = std::fs::read_to_string(format!("{}/web/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert_eq!(embedded.lines().count(), source.lines().count(), "{path}");
        for (line, original) in embedded.lines().zip(source.lines()) {
            match line.strip_suffix("\";").and_then(|line| line.split_once(" from \"")) {
                Some((names, specifier)) => assert!(original.starts_with(names) && modules.contains_key(specifier)),
                None => assert_eq!(line, original),
            }
        }
    }
}

#[test]
fn a_collection_is_reviewed_past_its_bad_games() {
    let (status, stdout, stderr) =
        run_line(&format!("{QUICK} --json"), &format!("f5d6a1\n{FORCED_PASS} e3\n-----OX--XO----- X\n"));
    let review = json_lines(&stdout);
    assert_eq!((status, review.len(), &review[8]["colour"], &review[9]["game"]), (1, 10, &"white".into(), &2.into()));
    assert!(stderr.contains("game 1, line 1: move 3") && stderr.contains("game 3 has no moves to review"), "{stderr}");
}

#[test]
fn a_sound_book_move_is_not_blamed_unless_the_book_is_off() {
    let second = |flags: &str| {
        json_lines(&stdout_of_line(&format!("review - --depth 6 --json{flags}"), "f5f6e6f4")).swap_remove(1)
    };
    let (booked, searched) = (second(""), second(" --book off"));
    assert_eq!(
        (&booked["theory"], &booked["mark"], booked["loss"].as_f64()),
        (&"book".into(), &Value::Null, Some(0.0))
    );
    assert_eq!((&searched["theory"], &searched["best"]), (&Value::Null, &"d6".into()));
}

#[test]
fn a_prescribed_opening_is_not_blamed() {
    let moves = ";B[f5];W[f6];B[e6];W[f4];B[g7];W[c6];B[g3];W[h8];B[d6]";
    for (flags, tags, prescribed) in
        [("", "", 0), (" --prescribed 5", "", 5), ("", "EV[Club XOT]", 8), (" --prescribed 0", "EV[xot]", 0)]
    {
        let review = json_lines(&stdout_of_line(&format!("{QUICK} --json{flags}"), &format!("(;GM[2]{tags}{moves})")));
        assert_eq!(review.iter().filter(|row| row["theory"] == "prescribed").count(), prescribed);
        assert_eq!(review[4]["mark"].is_null(), prescribed > 0);
        assert_eq!(review[9]["white"]["moves"], 4 - prescribed / 2);
    }
}

#[test]
fn othello_quests_preset_opening_is_prescribed() {
    let game = r#"{"position":{"startPos":"f5f4","moves":[{"m":"e3"}]}}"#;
    let review = json_lines(&stdout_of_line(&format!("{QUICK} --json --book off"), game));
    assert_eq!((&review[1]["theory"], &review[2]["theory"]), (&"prescribed".into(), &Value::Null));
}

#[test]
fn a_row_has_its_position_and_player_and_a_game_its_opening() {
    let review = json_lines(&stdout_of_line(&format!("{QUICK} --json"), "(;GM[2]PW[Bob];B[f5];W[d6])"));
    let board = format!("{}OX------XXX{} O", "-".repeat(27), "-".repeat(26));
    assert_eq!(
        (&review[0]["player"], &review[1]["player"], &review[1]["board"]),
        (&Value::Null, &"Bob".into(), &board.into())
    );
    assert_eq!([&review[1]["type"], &review[2]["type"], &review[2]["opening"]], ["move", "game", "Perpendicular"]);
}

#[test]
fn one_games_review_never_replaces_its_collection() {
    let folder = tempfile::tempdir().unwrap();
    let (path, games) = (folder.path().join("club.sgf"), "(;GM[2];B[f5])(;GM[2];B[c4])(;GM[2];B[d3])");
    std::fs::write(&path, games).unwrap();
    let review = |flags: &str| {
        let mut command = flipsix(&["review", "club.sgf", "--depth", "1", "-o", "./club.sgf"]);
        run_command(command.args(flags.split_whitespace()).current_dir(&folder), "").status.success()
    };
    for flags in ["--index 3", "--json", "--to html"] {
        assert!(!review(flags) && std::fs::read_to_string(&path).unwrap() == games, "{flags}");
    }
    assert!(review(""));
    assert_eq!(stdout_of_line("convert - --to transcript", &std::fs::read_to_string(&path).unwrap()), "f5\nc4\nd3\n");
}

#[test]
fn a_flag_that_does_not_apply_is_not_ignored() {
    for (flags, game, status, cause) in [
        ("--level 3", "f5", 1, "--level is for playing"),
        ("-o no/review.png", "f5", 1, "writes no .png file"),
        ("-o no/review.PGN", "f5", 1, "writes no .pgn file"),
        ("--exact 4", "J9", 0, "--exact does not apply"),
    ] {
        let (code, _, stderr) = run_line(&format!("review - --depth 1 {flags}"), game);
        assert!(code == status && stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn control_characters_in_a_record_never_reach_the_terminal() {
    for form in ["table", "json", "sgf"] {
        let text = stdout_of_line(
            &format!("{QUICK} --to {form}"),
            "(;GM[2]PB[a\x1b[2J\u{9b}]EV[\x07]C[\x1b];B[f5]C[\x7f\x1b])",
        );
        assert!(!text.contains(|letter: char| letter.is_control() && letter != '\n'), "{text:?}");
    }
    assert!(stdout_of_line(QUICK, "(;GM[2]PB[a\u{202e}b];B[f5])").starts_with(r"a\u{202e}b"));
}

#[test]
fn a_second_review_replaces_the_first_and_keeps_what_people_added() {
    let review = |record: &str, depth| stdout_of_line(&format!("review - --to sgf --depth {depth} --book off"), record);
    for game in [
        "(;GM[2]C[A test.];B[f5]C[my plan](;W[f4];B[c3];W[g6];B[g4])(;W[d6]C[mine]))",
        "(;GM[511];B[jj];W[aa];W[ac];B[jk];B[jl];W[ae];W[ag];B[jm];B[ss];W[ai];W[ak];B[ra];B[rc])",
    ] {
        let first = review(game, 1);
        assert!(first.contains("C[Better line: ") && first.contains("BM["), "{first}");
        assert_eq!(review(&first, 1), first);
        assert_eq!(review(&review(game, 3), 1), first);
        assert_eq!(run_line("review - --to sgf --depth 1", &first).2, "");
    }
    let first = review("(;GM[2];B[f5];W[f4];B[c3])", 1);
    let edited =
        first.replace("Mistake.]", "Mistake. Too true.]").replace("C[Better line", "C[I like this.\nBetter line");
    let second = review(&edited, 1);
    assert!(second.contains("C[Too true.\nWhite plays f4") && second.contains("I like this."), "{second}");
    assert_eq!(second.matches("White plays f4").count(), 1);
}

#[test]
fn a_report_counts_results_given_in_words_and_warns_of_unreadable_ones() {
    let league = "Black,White,Result,Moves\nAl,Bo,40-24,f5d6c3\nAl,Cy,White wins,f5d6c3\n\
                  Al,Di,20:44,f5d6c3\nAl,Ed,see below,f5d6c3\n";
    let (status, stdout, stderr) = run_line("report - --player Al --depth 1 --json", league);
    let all = &json_lines(&stdout)[0]["boards"][0]["all"];
    assert_eq!((status, &all["wins"], &all["losses"]), (0, &1.into(), &2.into()));
    assert!(
        stderr.contains("game 4: the result \"see below\" is not understood") && stderr.contains("1 of 4"),
        "{stderr}"
    );
}

#[test]
fn marks_survive_a_review_and_keep_a_better_line_from_being_erased() {
    let review = |record: &str| stdout_of_line("review - --to sgf --depth 1", record);
    let first = review("(;GM[2]TR[a1];B[f5]AR[a1:b2](;W[f4];B[c3])(;W[f6]SQ[e6]))");
    assert!(["TR[a1]C[", "B[f5]AR[a1:b2]C[", "W[f6]SQ[e6]"].iter().all(|mark| first.contains(mark)), "{first}");
    assert_eq!(review(&first), first);
    assert!(review(&first.replace("C[Better line", "MA[h8]C[Better line")).contains("MA[h8]"));
}

#[test]
fn the_page_has_the_variations_and_the_boards_and_turns_of_the_main_line() {
    let page = stdout_of_line(&format!("{QUICK} --to html"), "(;GM[2];B[f5](;W[d6];B[c3])(;W[f6];B[e6];W[f4]))");
    let json = page[page.find("{\"tree\"").unwrap()..].split_once("</script>").unwrap().0;
    let data: Value = serde_json::from_str(json).unwrap();
    let nodes = data["tree"]["nodes"].as_array().unwrap();
    assert!(nodes[1..].iter().map(|node| &node["parent"]).eq([0, 1, 2, 1, 4, 5].iter()));
    assert_eq!([&data["boards"], &data["review"]["turns"]].map(|list| list.as_array().unwrap().len()), [4, 3]);
}

#[test]
fn the_protocols_review_tells_which_leads_are_proved() {
    for (size, moves, is_proved) in [(4, "b1 a1", true), (8, "f5 d6", false)] {
        let mut pipe = EngineProcess::start(&["--size", &size.to_string(), "--movetime", "1"]);
        let lines = json_lines(&pipe.ask_all(&format!("play {moves}; review")));
        let turns = lines[2]["turns"].as_array().unwrap();
        assert_eq!(lines.iter().chain(turns).filter(|each| each["proved"] == is_proved).count(), 5, "{lines:?}");
    }
}
