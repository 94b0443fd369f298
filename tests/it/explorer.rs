//! `flipsix analyze` and `flipsix report`.

mod analyze {
    use serde_json::Value;

    use crate::batch::{json_lines, run_line, stdout_of_line};
    use crate::common::{EngineProcess, FORCED_PASS, OUT_OF_BOOK, WIPEOUT};

    fn moves(row: &Value) -> &[Value] {
        row["moves"].as_array().unwrap()
    }

    #[test]
    fn every_legal_move_gets_the_score_that_solving_it_gives_best_first() {
        let rows = json_lines(&stdout_of_line("analyze - --size 4 --every --json", "b1 a1 a2 c1"));
        let mut engine = EngineProcess::start(&["--size", "4", "--hash", "1"]);
        assert_eq!(rows.len(), 5);
        for row in &rows {
            engine.ask(&format!("setboard {}", row["board"].as_str().unwrap()));
            assert_eq!(moves(row).len(), engine.ask("legal_moves").split(' ').count());
            assert!(moves(row).is_sorted_by(|one, next| one["score"].as_f64() >= next["score"].as_f64()));
            for each in moves(row) {
                engine.ask(&format!("play {}", each["move"].as_str().unwrap()));
                let reply: f64 = engine.fields("solve")["score"].parse().unwrap();
                assert_eq!((each["score"].as_f64(), &each["exact"]), (Some(-reply), &true.into()));
                engine.ask("undo");
            }
        }
    }

    #[test]
    fn a_pass_a_finished_game_and_a_bad_game_each_get_their_answer() {
        let games = format!("{FORCED_PASS}\nf5a1\n{WIPEOUT}\n");
        let (status, stdout, stderr) = run_line("analyze - --depth 2 --json", &games);
        let rows = json_lines(&stdout);
        assert_eq!(
            (&moves(&rows[0])[0]["move"], moves(&rows[1]), &rows[1]["position"]),
            (&"pass".into(), &[][..], &3.into())
        );
        assert!(status == 1 && stderr.contains("game 2"), "{stderr}");
        let text = run_line("analyze - --depth 2", &games).1;
        assert!(
            text.starts_with("position=1 placed=8 move=pass score=")
                && text.ends_with("position=3 placed=9 result=over\n"),
            "{text}"
        );
    }

    #[test]
    fn shards_and_jobs_change_no_score() {
        let games = [OUT_OF_BOOK, "f5d6c3", OUT_OF_BOOK, "f5f6", "J9 J10 K10"].join("\n");
        let analyze =
            |flags: &str| json_lines(&stdout_of_line(&format!("analyze - --nodes 3000 --json {flags}"), &games));
        let mut merged = [analyze("--shard 1/2"), analyze("--shard 2/2")].concat();
        merged.sort_by_key(|row| row["position"].as_u64());
        assert_eq!((merged.len(), &merged, &merged), (5, &analyze("--jobs 1"), &analyze("--jobs 3")));
    }

    #[test]
    fn connect6_gets_its_best_turns_before_each_turn() {
        let rows = json_lines(&stdout_of_line(
            "analyze - --nodes 3000 --every --lines 2 --json",
            "J9 A0 C0 J10 J11 E0 G0 J12 J13 I0 K0",
        ));
        assert!(rows.iter().map(|row| &row["placed"]).eq([0, 1, 3, 5, 7, 9, 11].iter()));
        assert_eq!(
            (moves(&rows[1]).len(), &moves(&rows[6])[0]["win_in"], moves(&rows[6])[0]["score"].as_f64()),
            (2, &1.into(), Some(100.0))
        );
    }

    #[test]
    fn flags_for_playing_are_refused() {
        for flag in ["--level 2", "--book on"] {
            let (status, _, stderr) = run_line(&format!("analyze - {flag}"), "f5");
            assert!(status == 1 && stderr.contains("is for playing"), "{stderr}");
        }
    }
}

mod report {
    use std::fs;

    use serde_json::{Value, json};

    use crate::batch::{json_lines, run_line, stdout_of_line};
    use crate::common::{flipsix, run_command};

    const QUICK: &str = "report - --depth 3 --exact 8 --hash 1";

    /// Ann walks into the same wipe-out twice, the second time on a mirrored board, and once avoids it.
    const CLUB: &str = "
        (;GM[2]PB[Bob]PW[Ann Lee];B[e6];W[f4];B[e3];W[f6];B[g5];W[d6];B[e7];W[f5];B[c5])
        (;GM[2]PB[Cy]PW[Bob]RE[B+2];B[f5];W[f4])
        (;GM[2]PB[Cy]PW[lee, ann]DT[2026-03-11];B[f5];W[d6];B[c5];W[f6];B[e7];W[f4];B[g5];W[e6];B[e3])
        (;GM[2]PB[Bob]PW[Ann Lee]RE[W+8];B[e6];W[f4];B[e3];W[f6];B[g5];W[d6];B[e7];W[g4])
        (;GM[2]PB[Ann Lee]PW[Annabel]RE[0];B[c4];W[e3];B[f6];W[e6];B[f5])
        (;GM[511]PB[Ann Lee];B[jj];W[jk];W[kk])";

    fn report(player: &str, games: &str) -> Value {
        json_lines(&stdout_of_line(&format!("{QUICK} --json --player {player}"), games)).swap_remove(0)
    }

    fn pick(object: &Value, keys: &str) -> Value {
        keys.split(' ').map(|key| object[key].clone()).collect()
    }

    #[test]
    fn results_are_counted_by_board_colour_and_opening() {
        let report = report("LEE", CLUB);
        let (reversi, connect6, counts) =
            (&report["boards"][0], &report["boards"][1], "games wins draws losses mean_margin");
        assert_eq!(pick(&report, "version player games"), json!([1, "Ann Lee", 5]));
        assert_eq!(pick(&reversi["white"], counts), json!([3, 1, 0, 2, -40.0]));
        assert_eq!(pick(&reversi["all"], "games draws percent moves"), json!([4, 1, 37.5, 15]));
        let openings: Value =
            reversi["openings"].as_array().unwrap().iter().map(|each| pick(each, "colour name games")).collect();
        assert_eq!(openings, json!([["black", "Tiger", 1], ["white", "Fishhook", 3]]));
        assert_eq!(pick(&connect6["openings"][0], "name games percent"), json!(["J9 J10 K10", 1, null]));
    }

    #[test]
    fn a_mistake_recurs_in_any_orientation() {
        let report = report("lee", CLUB);
        let worst = &report["boards"][0]["recurring"][0];
        assert_eq!(pick(worst, "number mark times reached"), json!([8, "blunder", 2, 3]));
        assert_eq!(worst["games"][1], json!({"file": "stdin", "game": 3, "opponent": "Cy", "date": "2026-03-11"}));
        let text = stdout_of_line(&format!("{QUICK} --player lee"), CLUB);
        assert!(
            text.contains("Played 2 times out of 3") && text.contains("stdin, game 3, against Cy, 2026-03-11"),
            "{text}"
        );
    }

    #[test]
    fn the_phases_add_up_the_reviews_losses() {
        let game = "(;GM[2]SZ[4]PB[Ann];B[b1];W[a1];B[a2];W[c1];B[d2];W[a3];B[a4];W[d3];B[d4])";
        let review = json_lines(&stdout_of_line("review - --json --hash 1", game));
        let report = json_lines(&stdout_of_line("report - --json --hash 1 --player ann", game)).swap_remove(0);
        for (phase, rows) in report["boards"][0]["phases"].as_array().unwrap().iter().zip(review.chunks(4)) {
            let losses: Vec<f64> =
                rows.iter().filter(|row| row["player"] == "Ann").map(|row| row["loss"].as_f64().unwrap()).collect();
            assert_eq!(pick(phase, "moves loss"), json!([losses.len(), losses.iter().sum::<f64>() + 0.0]));
        }
        assert!(report["boards"][0]["all"]["loss"].as_f64() > Some(0.0));
    }

    #[test]
    fn a_name_that_fits_nobody_or_several_is_refused_with_the_choices() {
        for (player, games, cause) in [
            ("ann", CLUB, r#""ann" could be "Ann Lee" (5), "Annabel" (1)"#),
            ("Dee", CLUB, r#"the files have "Ann Lee" (5), "Bob" (3)"#),
            ("Dee", "f5d6", "no game names its players"),
        ] {
            let (status, stdout, stderr) = run_line(&format!("{QUICK} --player {player}"), games);
            assert!(status == 1 && stdout.is_empty() && stderr.contains(cause), "{stderr}");
        }
        assert_eq!(report("ann", "(;GM[2]PB[Annabel];B[f5])(;GM[2]PB[Ann];B[f5])")["games"], 1);
    }

    #[test]
    fn names_stay_text_and_a_bad_game_is_reported() {
        let games = CLUB.replace("Bob", "<img src=x>\u{202e}").replace("Lee", "Lee</title><b>") + "(;GM[2];B[a1])";
        let (status, page, stderr) = run_line(&format!("{QUICK} --player <b> --to html"), &games);
        assert!(status == 1 && stderr.contains("game 7"), "{stderr}");
        assert!(
            page.contains("&lt;img") && ["<img", "<b>", "\u{202e}"].iter().all(|raw| !page.contains(raw)),
            "{page}"
        );
    }

    #[test]
    fn a_file_is_read_once_and_never_replaced() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("club.txt"), CLUB).unwrap();
        let report = |more: &[&str]| {
            let mut command = flipsix(&["report", "club.txt", "./club.txt", "--player", "cy", "--depth", "1"]);
            run_command(command.args(more).current_dir(&folder), "").status.success()
        };
        assert!(!report(&["-o", "club.txt"]) && report(&["-o", "cy.json"]));
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!((read("club.txt").as_str(), &json_lines(&read("cy.json"))[0]["games"]), (CLUB, &2.into()));
    }
}
