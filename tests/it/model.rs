//! Sends random commands, and compares the engine's state with a model's. Each command must get exactly one reply, and
//! a refused command must change nothing.

use std::collections::HashMap;

use fastrand::Rng;
use flipsix::{Colour, Game, GameKind, Move, Point};

use crate::common::EngineProcess;

const JUNK: &[&str] =
    &["", "x", "-1", "0", "3", "99999999999999999999", "nan", "b", "w", "pass", "1a", "A0", "é", "\"", "''", "reversi"];
/// Commands that leave the game and the options alone, whatever their arguments.
const HARMLESS: &str = "reg_genmove analyze perft stop get help known_command name cputime komi final_score printsgf \
    time_left time_settings showboard gogui-scores gogui-best_line gogui-threats gogui-rules_board load loadsgf setboard zzz";
/// An option's name, a value for it, and whether `set` accepts that value.
const SETTINGS: &[(&str, &str, bool)] = &[
    ("level", "random", true),
    ("level", "2", true),
    ("level", "max", true),
    ("level", "11", false),
    ("threads", "1", true),
    ("threads", "2", true),
    ("threads", "0", false),
    ("hash", "1", true),
    ("hash", "2", true),
    ("hash", "65537", false),
    ("ponder", "on", true),
    ("ponder", "off", true),
    ("book", "maybe", false),
    ("colour", "1", false),
];

struct Model {
    pipe: EngineProcess,
    random: Rng,
    game: Game,
    options: HashMap<String, String>,
    /// Every command so far, for the message of a failure.
    script: Vec<String>,
}

impl Model {
    fn spell(&self, played: Move) -> String {
        match (played, self.game.kind()) {
            (Move::Pass, _) => "pass".to_owned(),
            (Move::Place(at), GameKind::Reversi) => format!("{}{}", at.row + 1, char::from(b'a' + at.column)),
            (Move::Place(at), GameKind::Connect6) => format!("{}{}", char::from(b'A' + at.column), at.row),
        }
    }

    /// The text of the reply, or `None` for a refusal.
    fn send(&mut self, command: String) -> Option<String> {
        let id = self.script.len();
        let reply = self.pipe.exchange(&format!("{id} {command}")) + " ";
        self.script.push(command);
        let text = reply[1..].strip_prefix(&format!("{id} ")).unwrap_or_else(|| panic!("{reply}: {:?}", self.script));
        assert!(!text.starts_with("internal error"), "{:?}", self.script);
        reply.starts_with('=').then(|| text.trim().to_owned())
    }

    /// Sends a command that must lead to `next`, or must be refused if that is `None`.
    fn expect(&mut self, command: String, next: Option<Game>) {
        assert_eq!(self.send(command).is_some(), next.is_some(), "{:?}", self.script);
        self.game = next.unwrap_or_else(|| self.game.clone());
    }

    fn new_game(&mut self) {
        let kind = if self.random.bool() { GameKind::Reversi } else { GameKind::Connect6 };
        let size = if self.random.bool() { self.random.usize(4..8) } else { self.random.usize(0..29) };
        self.expect(format!("newgame {kind} {size}"), Game::new(kind, size).ok());
    }

    fn play(&mut self) {
        let (mut next, mut legal, mut command) = (self.game.clone(), true, "play".to_owned());
        for _ in 0..self.random.usize(1..6) {
            let mut line = || self.random.u8(..=(next.size() as u8).min(25));
            let anywhere = Move::Place(Point::new(line(), line()));
            let played =
                self.random.choice(next.legal_moves()).filter(|_| self.random.u8(..10) > 0).unwrap_or(anywhere);
            legal &= next.play(played).is_ok();
            command += &format!(" {}", self.spell(played));
        }
        self.expect(command, legal.then_some(next));
    }

    fn undo(&mut self) {
        let mut next = self.game.clone();
        self.expect("undo".to_owned(), next.undo().map(|_| next));
    }

    fn genmove(&mut self) {
        let (mover, reply) = (self.game.turn(), self.send("genmove".to_owned()));
        assert_eq!(reply.is_some(), mover.is_some(), "{:?}", self.script);
        for word in reply.iter().flat_map(|reply| reply.split(' ')) {
            let played = self.game.legal_moves().into_iter().find(|&played| self.spell(played) == word);
            assert!(played.is_some() && self.game.turn() == mover, "{word}: {:?}", self.script);
            self.game.play(played.unwrap()).unwrap();
        }
        assert!(self.game.turn().is_none() || self.game.turn() != mover, "half a turn: {:?}", self.script);
    }

    fn set(&mut self) {
        let &(name, value, accepted) = self.random.choice(SETTINGS).unwrap();
        self.expect(format!("set {name} {value}"), accepted.then(|| self.game.clone()));
        if accepted {
            self.options.insert(name.to_owned(), value.to_owned());
        }
    }

    fn harmless(&mut self) {
        let mut words = vec![self.random.choice(HARMLESS.split_whitespace().collect::<Vec<_>>()).unwrap()];
        // An argument would make `printsgf` write a file, and `perft` take long on a large board.
        let most = if ["printsgf", "perft"].contains(&words[0]) { 0 } else { 3 };
        words.extend((0..self.random.usize(..=most)).map(|_| self.random.choice(JUNK).unwrap()));
        self.send(words.join(" "));
    }

    fn check(&mut self) {
        let size = self.game.size() as u8;
        let symbols = if self.game.kind() == GameKind::Reversi { ['o', 'x'] } else { ['B', 'W'] };
        let cell = |point| self.game.cell(point).map_or('.', |colour| symbols[usize::from(colour == Colour::White)]);
        let cells: String =
            (0..size).flat_map(|row| (0..size).map(move |column| Point::new(column, row))).map(cell).collect();
        let board = self.pipe.ask("showboard");
        let drawn: String = board.split_once('\n').unwrap().1.matches(|symbol| ".oxBW".contains(symbol)).collect();
        assert_eq!(drawn, cells, "{:?}", self.script);
        let turn = self.game.turn().map_or("none".to_owned(), |colour| colour.to_string());
        assert_eq!(self.pipe.fields("status")["turn"], turn, "{:?}", self.script);
        assert_eq!(self.pipe.fields("get"), self.options, "{:?}", self.script);
    }
}

#[test]
fn random_commands_agree_with_the_model() {
    for seed in 0..8 {
        let mut pipe = EngineProcess::start(&[
            "--protocol",
            "native",
            "--nodes",
            "200",
            "--hash",
            "1",
            "--seed",
            &seed.to_string(),
        ]);
        let (options, game) = (pipe.fields("get"), Game::new(GameKind::Reversi, 8).unwrap());
        let mut model = Model { pipe, random: Rng::with_seed(seed), game, options, script: Vec::new() };
        for _ in 0..400 {
            match model.random.u8(..25) {
                0 => model.new_game(),
                1..=7 => model.play(),
                8..=10 => model.undo(),
                11..=14 => model.genmove(),
                15..=16 => model.set(),
                _ => model.harmless(),
            }
            model.check();
        }
    }
}
