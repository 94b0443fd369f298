//! Variations, in SGF and as a tree.

use super::*;

/// Each line from the root to a leaf, with its comments.
fn lines(record: &Record) -> Vec<String> {
    let (nodes, mut paths) = (record.tree(), vec![String::new()]);
    for node in &nodes[1..] {
        paths.push(format!("{} {}{}", paths[node.parent], cell_name(record.game.kind(), node.played), node.comment));
    }
    let is_leaf = |index: usize| nodes[1..].iter().all(|node| node.parent != index);
    (0..nodes.len()).filter(|&index| is_leaf(index)).map(|index| paths[index].trim().to_owned()).collect()
}

const FORKED: &str = "(;GM[2](;B[f5](;W[d6]C[!];B[c3])(;W[f6]C[?](;B[e6])(;B[d3]C[=]))(;W[f4]))(;B[d3]))";

#[test]
fn variations_survive_sgf_and_are_reported_lost_elsewhere() {
    let record = read_one(FORKED);
    assert_eq!(lines(&record), ["f5 d6! c3", "f5 f6? e6", "f5 f6? d3=", "f5 f4", "d3"]);
    let (text, losses) = written(Format::Sgf, &record);
    assert_eq!((lines(&read_one(text)), losses), (lines(&record), Losses::default()));
    assert_eq!(written(Format::Pgn, &record).1.to_string(), "not kept: variations");
}

#[test]
fn a_bad_variation_affects_no_other() {
    let record = read_one("(;GM[2];B[f5](;W[d6])(;W[f6];B[a1](;W[f4]))(;B[f4])(;W[f4]))");
    assert_eq!(lines(&record), ["f5 d6", "f5 f6", "f5 f4"]);
    assert!(record.dropped.contains(Loss::Variations));
}

#[test]
fn variations_may_follow_a_pass_or_split_a_turn() {
    let record = read_one("(;GM[2];B[d3];W[c3];B[b3];W[b2];B[f5];W[a3];B[a1];W[c1](;W[e3])(;B[];W[f6]))");
    assert!(lines(&read_one(to_sgf(&record)))[1].ends_with("c1 pass f6"));
    let record = read_one("(;GM[511];B[jj](;W[kiik])(;W[kiaa]))");
    assert_eq!(lines(&read_one(to_sgf(&record))), ["J9 K8 I10", "J9 K8 A0"]);
}

#[test]
fn variations_stay_while_the_game_passes_their_fork() {
    let record = read_one(FORKED);
    assert_eq!(lines(&record.with_game(&read_one("f5").game)), ["f5", "d3"]);
    assert_eq!(lines(&record.with_game(&read_one("d3c3").game)), ["d3 c3"]);
}

#[test]
fn a_tree_is_checked_and_taken_whole() {
    let (record, blank) = (read_one(FORKED), read_one("(;GM[2]PB[Ann]C[old])"));
    let (start, mut nodes) = (*record.game.start(), record.tree());
    let copy = blank.with_tree(start, &nodes).unwrap();
    assert_eq!((to_sgf(&copy).replace("PB[Ann]", ""), copy.info.get(Field::Black)), (to_sgf(&record), Some("Ann")));
    nodes[5].played = nodes[1].played;
    assert_eq!(blank.with_tree(start, &nodes).unwrap_err(), "f5 is occupied");
    nodes[5].parent = 5;
    assert!(blank.with_tree(start, &nodes).is_err());
}

#[test]
fn a_game_starts_at_the_last_setup_that_changes_the_board() {
    let record = read_one("(;GM[2]PB[Al];B[f5](;W[d6]C[hm];AB[a1]AE[f5];B[c3](;W[d3])(;W[f4]))(;W[f6]))");
    assert_eq!(
        (moves(&record).as_str(), record.get(Field::Black), record.comment(0)),
        ("c3d3", Some("Al"), Some("hm"))
    );
    let start = format!("X{0}OX------OX------O{1} X", "-".repeat(26), "-".repeat(20));
    assert_eq!(crate::notation::format_board(record.game.start()), start);
    assert_eq!(record.notes(), ["stones are set up after move 2, so the game starts there"]);
    assert!(
        record.dropped.contains(Loss::Moves) && record.dropped.contains(Loss::Variations) && record.has_variations()
    );
    assert_eq!(read_one("(;GM[2];B[f5];AB[f5]PL[W];W[d6])"), read_one("(;GM[2];B[f5];W[d6])"));
}
