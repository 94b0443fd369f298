//! After any change of one character in a collection, each game is read or reported.

use fastrand::Rng;

use super::*;
use crate::base::Point;

const GAMES: usize = 3;
/// The characters that are typed in as typos: one of each kind to which some reader gives a meaning.
const TYPED: &str = "aqBX079 \n\t,;:.-*\"'\\/|#%()[]{}é";

fn random_record(kind: GameKind, plies: usize, random: &mut Rng) -> Record {
    let mut game = Game::new(kind, kind.default_size()).unwrap();
    if kind == GameKind::Connect6 {
        game.play(Move::Place(Point::new(9, 9))).unwrap();
    }
    while game.history().len() < plies {
        game.play(random.choice(game.legal_moves()).unwrap()).unwrap();
    }
    let mut record = Record::new(game);
    record.set(Field::Black, "Al");
    record.set(Field::White, "Bo");
    record
}

/// What identifies a game in a comparison: its moves, or its cells if it has no moves.
fn spelled(record: &Record) -> Vec<String> {
    if record.game.history().is_empty() {
        return crate::notation::format_board(record.game.position()).chars().map(String::from).collect();
    }
    record.game.placed().map(|(_, point)| cell_name(record.game.kind(), Move::Place(point))).collect()
}

/// Whether `new` is `old` with at most one move lost, changed or split in two. A letter typed inside `J12` splits it,
/// as in `J1a2`.
fn is_near(old: &[String], new: &[String]) -> bool {
    let before = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let after = old[before..].iter().rev().zip(new[before..].iter().rev()).take_while(|(old, new)| old == new).count();
    old.len() - before - after <= 1 && new.len() - before - after <= 2
}

/// Every one-character edit of the collection `head + games + tail` that loses a game without an error or a note.
fn silent_losses(head: &str, games: &[String], tail: &str) -> Vec<String> {
    let text = [head, &games.concat(), tail].concat();
    let clean: Vec<_> = read_all(&text).iter().map(|found| spelled(found.as_ref().expect(&text))).collect();
    assert_eq!(clean.len(), GAMES, "{text}");
    let mut losses = Vec::new();
    for (at, old) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + old.len_utf8()..]);
        let typed = TYPED.chars().flat_map(|new| [format!("{new}"), format!("{new}{old}")]);
        for new in typed.chain([String::new(), format!("{old}{old}")]) {
            let changed = [before, &new, after].concat();
            let found = read_all(&changed);
            let read: Vec<_> = found.iter().flatten().map(spelled).collect();
            // Whether the edit inserted real syntax. A comment mark (`#`, `%`, or `;` in PGN), a line break or the
            // result `*` may rightly cut a game short, and a separator may rightly split one in two.
            let is_mark = new.starts_with(['#', '%'])
                || new.starts_with(';') && text.starts_with("[Event")
                || new.starts_with(['\n', '*']) && read.len() == GAMES
                || new.starts_with(['\n', '*', '\t', ',', ';', '|']) && read.len() > GAMES;
            let is_whole = read.len() == GAMES && clean.iter().zip(&read).all(|(old, new)| is_near(old, new));
            // Whether a record reports the damage. Any loss or note will do, unless a game has vanished: then a note
            // must name the line that was joined or skipped.
            let tells = |record: &Record| {
                read.len() >= GAMES && !(record.dropped.is_empty() && record.notes.is_empty())
                    || record.notes.iter().any(|note| note.starts_with("line "))
            };
            let is_reported = found.iter().any(|found| found.as_ref().map_or(true, tells));
            if !(is_whole
                || is_reported
                || is_mark && clean.iter().filter(|&game| read.contains(game)).count() >= GAMES - 1)
            {
                losses.push(format!("{changed:?} gives {:?}", outcomes(&changed)));
            }
        }
    }
    losses
}

#[track_caller]
fn assert_nothing_is_lost(kind: GameKind, head: &str, spell: impl Fn(&Record) -> String, tail: &str) {
    for seed in 1..=3 {
        let random = &mut Rng::with_seed(seed);
        // Wordy lines get longer games, since half of a short game among many words is rightly taken for a remark.
        let is_mostly_words = spell(&random_record(kind, 1, random)).contains("at the club");
        let lengths = if is_mostly_words { [12, 11, 13] } else { [7, 4, 6] };
        let losses = silent_losses(head, &lengths.map(|plies| spell(&random_record(kind, plies, random))), tail);
        assert!(losses.is_empty(), "{} losses, such as {:#?}", losses.len(), &losses[..losses.len().min(10)]);
    }
}

/// Defines a test for each layout of typed games. In `$line`, `@` stands for a game's moves joined by `$gap`.
macro_rules! typed {
    ($($name:ident: $kind:ident, $head:literal, $line:literal, $gap:literal, $tail:literal;)*) => {$(
        #[test]
        fn $name() {
            assert_nothing_is_lost(GameKind::$kind, $head, |record| $line.replace('@', &spelled(record).join($gap)), $tail);
        }
    )*};
}

typed! {
    in_a_transcript: Reversi, "", "@\n", "", "";
    in_spaced_moves: Reversi, "Club night\n", "@\n\n", " ", "";
    in_moves_with_commas: Reversi, "", "@\n", ", ", "";
    in_stones: Connect6, "", "@\n", " ", "";
    among_words: Reversi, "", "Al Lee against Bo Roe at the club: @ and so on\n", "", "";
    among_words_and_spaced: Reversi, "", "Al Lee against Bo Roe at the club: @ and so on\n", " ", "";
    after_lines_of_names: Reversi, "", "Black: Al\nWhite: Bo\nMoves: @\n\n", "", "";
    before_lines_of_names: Reversi, "", "@\nBlack: Al\nWhite: Bo\n", "", "";
    in_a_table: Reversi, "Black,White,Result,Moves\n", "Al,Bo,40-24,@\n", "", "";
    in_a_table_with_quotes: Reversi, "Moves;Black;White;Notes\n", "\"@\";\"Lee; Al\";Bo;\"a\nb\"\n", " ", "";
    in_a_table_of_stones: Connect6, "Black\tWhite\tMoves\n", "Al\tBo\t@\n", " ", "";
    in_a_table_without_a_header: Reversi, "", "Al,Bo,@,40-24\n", "", "";
    in_json_lines: Reversi, "", "{\"black\":\"Al\",\"moves\":\"@\"}\n", "", "";
    in_wrapped_json: Reversi, "{\"games\":[\n", "{\"moves\":[\"@\"]},\n", "\",\"", "0]}";
    in_quest_json: Reversi, "", "{\"position\":{\"moves\":[{\"m\":\"@\"}]}}\n", "\"},{\"m\":\"", "";
    in_lists_of_stones: Connect6, "", "{\"stones\":[\"@\"]}\n", "\",\"", "";
}

macro_rules! written {
    ($($name:ident: $kind:ident, $format:ident;)*) => {$(
        #[test]
        fn $name() {
            assert_nothing_is_lost(GameKind::$kind, "", |record| written(Format::$format, record).0, "");
        }
    )*};
}

written! {
    in_sgf: Reversi, Sgf;
    in_connect6_sgf: Connect6, Sgf;
    in_ggf: Reversi, Ggf;
    in_pgn: Reversi, Pgn;
    in_obf: Reversi, Obf;
    in_championship_games: Connect6, Championship;
}
