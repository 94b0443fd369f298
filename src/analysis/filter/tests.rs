use super::*;
use crate::analysis::Explorer;
use crate::record::{Hint, Reader};

const CLUB: &str = "(;GM[2]PB[Al Lee]PW[Bo]RE[B+16]DT[1997-05-01];B[f5];W[d6];B[c3];W[d3];B[c4])
    (;GM[2]PB[Bo]PW[lee, al]RE[B+36]DT[3/4/2001];B[f5];W[d6];B[c3];W[f4];B[f6];W[d3];B[c4])
    (;GM[2]PB[Cy Wu]PW[Al Lee]RE[0];B[c4];W[c3])
    (;GM[2]PB[Alan Lee]PW[Cy Wu]RE[W+2]DT[1989];B[e6];W[f4];B[c3];W[c4];B[d3])
    (;GM[511]PB[Bo]PW[Al Lee]RE[W+R];B[jj];W[jk];W[kk])";

fn club() -> Vec<Record> {
    Reader::new("games", CLUB.as_bytes(), Hint::default()).map(Result::unwrap).collect()
}

fn filter(conditions: &str) -> Result<GameFilter, FilterError> {
    let mut filter = GameFilter::default();
    conditions
        .split(' ')
        .filter_map(|pair| pair.split_once('='))
        .try_for_each(|(key, value)| filter.set(key, value))?;
    Ok(filter)
}

#[test]
fn records_and_the_explorer_pass_the_same_games() {
    let (club, mut explorer) = (club(), Explorer::default());
    club.iter().for_each(|record| explorer.add(record).unwrap());
    for (conditions, expected) in [
        ("year=", &[0, 1, 2, 3, 4][..]),
        ("player=LEE,_al", &[0, 1, 2, 4]),
        ("player=lee", &[0, 1, 2, 3, 4]),
        ("player=al_lee colour=White", &[1, 2, 4]),
        ("player=al_lee result=win", &[0, 4]),
        ("player=al_lee result=loss", &[1]),
        ("player=lee opponent=wu_cy", &[2, 3]),
        ("player=bo opponent=bo", &[]),
        ("opponent=bo result=win", &[0, 4]),
        ("result=white", &[3, 4]),
        ("result=draw", &[2]),
        ("year=2001", &[1]),
        ("year=1990-2001", &[0, 1]),
        ("year=-1997", &[0, 3]),
        // Game 1 reaches the Stephenson, a variation of the Tiger, without the Tiger's own position.
        ("opening=tiger", &[0, 1, 3]),
        ("opening=Stephenson", &[1]),
        ("opening=f5f6", &[2]),
        ("opening=J9_I8_J8", &[4]),
    ] {
        let mut filter = filter(conditions).unwrap();
        let starts = [&club[4], &club[0]].map(|record| record.game().start());
        let mut explored = starts.map(|start| explorer.explore_filtered(start, &filter).games).concat();
        explored.reverse();
        filter.narrow(club.iter().flat_map(Record::player_names));
        let matched: Vec<usize> = (0..club.len()).filter(|&index| filter.matches(&club[index])).collect();
        assert_eq!([matched, explored], [expected; 2], "{conditions}");
    }
}

#[test]
fn bad_conditions_are_refused_with_the_cause() {
    for (conditions, cause) in [
        ("elo=2000", "\"elo\" is not a filter"),
        ("colour=red", "\"red\" is not a colour"),
        ("result=w", "is not a result"),
        ("year=97", "is not a year"),
        ("year=1999-1990", "is not a year"),
        ("opening=tigre", "did you mean Tiger"),
        ("opening=f5a1", "no opening is called"),
        ("result=win", "needs a player"),
    ] {
        let error = filter(conditions).and_then(|filter| filter.check()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
