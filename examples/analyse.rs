//! Analyses the last position of a record with live scores, and stops early: once the best move has
//! held for a few iterations, or after two seconds.

use std::error::Error;
use std::path::Path;
use std::thread;
use std::time::Duration;

use flipsix::{Engine, Goal, Report, Search, StopToken, record};

const STEADY_ITERATIONS: usize = 8;

fn main() -> Result<(), Box<dyn Error>> {
    let record = match std::env::args_os().nth(1) {
        Some(path) => record::load(Path::new(&path), 1)?,
        None => record::parse("f5 d6 c3 d3 c4 f4 f6")?,
    };
    let game = record.game();
    let (stop, mut favourites) = (StopToken::default(), Vec::new());
    let timer = stop.clone();
    thread::spawn(move || {
        thread::sleep(Duration::from_secs(2));
        timer.stop();
    });
    let show = |report: &Report| {
        let lines = report.lines.iter().map(|line| format!("{} {:>6}", line.moves[0].display(game.kind()), line.score));
        println!("depth {:>2}:  {}", report.lines[0].depth, lines.collect::<Vec<_>>().join("   "));
        let best = report.lines[0].turn().to_vec();
        favourites.retain(|earlier| *earlier == best);
        favourites.push(best);
        if favourites.len() == STEADY_ITERATIONS {
            stop.stop();
        }
    };
    let report = Engine::default().think(game.position(), Search::new(Goal::Analyze(3)).stop(&stop).progress(show))?;
    println!("stopped after {} nodes", report.nodes);
    Ok(())
}
