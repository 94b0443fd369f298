use super::*;
use crate::base::{Colour, GameKind};
use crate::book::{BookFormat, Extent};
use crate::engine::{Goal, Search};
use crate::game::{Game, Position};
use crate::record;
use crate::search::{Certainty, Score, Settings};

fn engine() -> Engine {
    Engine::new(Settings { hash_mib: 1, ..Settings::default() })
}

/// Runs `work` on `engines` engines, and stops it after `most` searches. Returns how many it has finished.
fn build(
    book: &mut Book,
    (engines, limits, most): (usize, Limits, usize),
    work: impl FnOnce(&mut BookBuilder<'_>, &mut Book) -> Result<(), BuildError>,
) -> usize {
    let (engines, stop, mut searches) = (&mut Vec::from_iter((0..engines).map(|_| engine())), &StopToken::default(), 0);
    let progress = &mut |_: &mut Book, _| {
        searches += 1;
        if searches == most {
            stop.stop();
        }
        Ok(())
    };
    work(&mut BookBuilder { engines, limits, stop, progress }, book).unwrap();
    searches
}

fn add(book: &mut Book, limits: Limits, text: &str) {
    let mut lines = BookLines::for_book(book);
    lines.add(&record::parse(text).unwrap()).unwrap();
    build(book, (1, limits, 0), |builder, book| builder.add(book, &lines));
}

fn grow(book: &mut Book, engines: usize, limits: Limits, growth: &Growth) {
    build(book, (engines, limits, 0), |builder, book| builder.grow(book, &book.start(), growth));
}

fn position(text: &str) -> Position {
    *record::parse(text).unwrap().game().position()
}

fn bytes_of(book: &Book) -> Vec<u8> {
    let mut bytes = Vec::new();
    book.write(BookFormat::Flipsix, &mut bytes).unwrap();
    bytes
}

#[test]
fn variations_are_added_and_each_position_gets_the_best_other_move() {
    let mut book = Book::new(GameKind::Reversi, 8).unwrap();
    add(&mut book, Limits::depth(3), "(;GM[2];B[f5](;W[d6];B[c3])(;W[f6]))");
    assert_eq!((book.len(), book.lines(&position("f5")).len(), book.lines(&position("f5d6")).len()), (5, 3, 2));
    let (here, best) =
        (position("f5d6c3"), engine().think(&position("f5d6c3"), Search::new(Goal::Analyze(1)).depth(3)).unwrap());
    assert_eq!(book.lines(&here)[0].turn(), best.lines[0].turn());
}

#[test]
fn only_a_greater_depth_searches_a_position_again() {
    let mut book = Book::new(GameKind::Reversi, 8).unwrap();
    let mut depths = |depth| {
        add(&mut book, Limits::depth(depth), "f5d6c3");
        book.lines(&position("f5d6")).iter().map(|line| line.depth).collect::<Vec<_>>()
    };
    assert_eq!([4, 2, 6].map(&mut depths), [[4, 4], [4, 4], [6, 6]]);
}

#[test]
fn a_move_whose_line_was_pruned_is_searched_again_too() {
    let [mut pruned, mut fresh] = [(); 2].map(|()| Book::new(GameKind::Reversi, 8).unwrap());
    add(&mut pruned, Limits::depth(1), "f5d6c5f4e3");
    pruned = pruned.pruned(None, &Extent { plies: Some(4), margin: None }).unwrap();
    [&mut pruned, &mut fresh].into_iter().for_each(|book| add(book, Limits::depth(4), "f5d6c5f4"));
    assert_eq!(pruned.lines(&position("f5d6c5f4")), fresh.lines(&position("f5d6c5f4")));
}

#[test]
fn rare_moves_and_late_ones_can_be_left_out() {
    let mut lines = BookLines::for_book(&Book::new(GameKind::Reversi, 8).unwrap());
    (lines.plies, lines.min_games) = (Some(3), 2);
    ["f5d6c3d3", "d3c5f6f5", "f5f6e6"].iter().for_each(|text| lines.add(&record::parse(text).unwrap()).unwrap());
    assert_eq!(lines.positions().unwrap(), 4);
    let error = lines.add(&record::parse("J9").unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "the book is for Reversi on 8x8, not Connect6 on 19x19");
}

#[test]
fn stopped_work_goes_on_to_the_same_book() {
    let (empty, limits) = (Book::new(GameKind::Connect6, 9).unwrap(), Limits::nodes(200));
    let mut lines = BookLines::for_book(&empty);
    lines.add(&record::parse("(;GM[511]SZ[9];B[ee];W[dd];W[df];B[ff];B[fd];W[aa];W[ab];B[cc])").unwrap()).unwrap();
    let (mut whole, mut resumed) = (empty.clone(), empty);
    build(&mut whole, (1, limits, 0), |builder, book| builder.add(book, &lines));
    build(&mut resumed, (1, limits, 2), |builder, book| builder.add(book, &lines));
    assert_eq!((whole.len(), resumed.len()), (5, 2));
    build(&mut resumed, (3, limits, 0), |builder, book| builder.add(book, &lines));
    assert!(bytes_of(&resumed) == bytes_of(&whole));
}

#[test]
fn a_book_grows_by_just_so_many_positions_on_every_kind_of_board() {
    for (kind, size) in
        [(GameKind::Reversi, 8), (GameKind::Reversi, 20), (GameKind::Connect6, 10), (GameKind::Connect6, 19)]
    {
        let mut book = Book::new(kind, size).unwrap();
        for total in [15, 30] {
            grow(&mut book, 2, Limits::nodes(200), &Growth::by(15));
            assert_eq!(book.len(), total, "{kind} {size}");
        }
        let mut here = book.start();
        while let Some((best, next)) =
            book.lines(&here).first().map(|best| (best.score, here.after(best.turn()).unwrap()))
        {
            if let Some(reply) = book.lines(&next).first() {
                assert_eq!(crate::analysis::Evaluation::of(reply).for_previous_mover().score, best, "{kind} {size}");
            }
            here = next;
        }
    }
}

#[test]
fn growth_ends_with_the_true_score_of_a_small_game() {
    let mut book = Book::new(GameKind::Reversi, 4).unwrap();
    grow(&mut book, 1, Limits::depth(2), &Growth::by(usize::MAX));
    assert_eq!(book.lines(&book.start())[0].score, Score::Centidiscs(-1000));
}

#[test]
fn a_solved_position_is_exact_with_and_without_the_move_that_was_played() {
    let (mut game, mut book) = (Game::new(GameKind::Reversi, 4).unwrap(), Book::new(GameKind::Reversi, 4).unwrap());
    while let Some(&played) = game.legal_moves().first() {
        game.play(played).unwrap();
    }
    let mut lines = BookLines::for_book(&book);
    lines.add(&record::Record::new(game.clone())).unwrap();
    build(&mut book, (1, Limits::default(), 0), |builder, book| builder.add(book, &lines));
    for here in game.positions().filter(|here| here.outcome().is_none() && !here.must_pass()) {
        let truth = engine().think(&here, Search::new(Goal::Analyze(usize::MAX))).unwrap().lines;
        assert_eq!(book.lines(&here)[0].score, truth[0].score);
        for line in book.lines(&here) {
            assert!(truth.iter().any(|known| known.turn() == line.turn() && known.score == line.score), "{line:?}");
            assert_eq!(line.certainty, Certainty::Exact);
        }
    }
}

#[test]
fn the_limits_of_growth_hold() {
    let grown = |growth: Growth| {
        let mut book = Book::new(GameKind::Reversi, 8).unwrap();
        grow(&mut book, 1, Limits::depth(1), &growth);
        book
    };
    let up_to = |plies| Growth { extent: Extent { plies: Some(plies), margin: None }, ..Growth::by(999) };
    // There are 1, 1, 3 and 14 positions after 0 to 3 moves, apart from mirror images.
    assert_eq!(grown(up_to(3)).len(), 19);
    assert_eq!(grown(Growth { width: Some(1), ..up_to(5) }).len(), 6);
    let [black, white] =
        Colour::BOTH.map(|colour| bytes_of(&grown(Growth { colour: Some(colour), ..Growth::by(100) })));
    assert!(black != white);
}

#[test]
fn shards_grow_different_lines() {
    let mut book = Book::new(GameKind::Reversi, 8).unwrap();
    grow(&mut book, 1, Limits::depth(1), &Growth::by(300));
    let [mut first, second] = ["1/2", "2/2"].map(|shard| {
        let mut copy = book.clone();
        grow(&mut copy, 1, Limits::depth(1), &Growth { shard: shard.parse().ok(), ..Growth::by(100) });
        copy
    });
    first.merge(&second).unwrap();
    assert!(first.len() > 480, "{}", first.len());
}
