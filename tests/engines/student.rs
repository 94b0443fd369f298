//! A small engine with its own implementation of the rules, for testing `flipsix conform`.
//!
//! Usage: `student [--gtp] [--blind | --full] [--bug NAME]`
//!
//! It speaks the native protocol, or plain GTP with `--gtp`. `--blind` removes `showboard`, `--full` adds `undo`,
//! `legal_moves`, `status` and `final_score`, and `--bug` plants the bug of that name.

use std::io::BufRead;

/// A row and a column.
type Cell = (i32, i32);

const DIRECTIONS: [Cell; 8] = [(0, 1), (1, 0), (1, 1), (1, -1), (0, -1), (-1, 0), (-1, -1), (-1, 1)];

#[derive(Clone)]
struct Game {
    bug: String,
    is_reversi: bool,
    size: i32,
    /// Row by row: 1 for Black, -1 for White, 0 for empty.
    cells: Vec<i32>,
    mover: i32,
    stones: usize,
    /// The colour that has made six in Connect6, or 0.
    winner: i32,
}

impl Game {
    fn new(bug: &str, is_reversi: bool, size: i32) -> Game {
        let cells = vec![0; (size * size) as usize];
        let mut game = Game { bug: bug.to_owned(), is_reversi, size, cells, mover: 1, stones: 0, winner: 0 };
        let middle = if bug == "start-on-14" && size == 14 { 6 } else { size / 2 };
        for (row, column) in [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().filter(|_| is_reversi) {
            game.set((middle - row, middle - column), if row == column { -1 } else { 1 });
        }
        game
    }

    fn has_bug(&self, bug: &str) -> bool {
        self.bug == bug
    }

    fn all_cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let size = self.size;
        (0..size * size).map(move |index| (index / size, index % size))
    }

    fn index(&self, (row, column): Cell) -> Option<usize> {
        let (side, mut flat) = (0..self.size, row * self.size + column);
        match &*self.bug {
            "flat-array" => {}
            "negative-index" if row.max(column) < self.size && row.min(column) >= -self.size => {
                flat = row.rem_euclid(self.size) * self.size + column.rem_euclid(self.size);
            }
            _ if side.contains(&row) && side.contains(&column) => {}
            _ => return None,
        }
        usize::try_from(flat).ok().filter(|&flat| flat < self.cells.len())
    }

    fn at(&self, cell: Cell) -> Option<i32> {
        self.index(cell).map(|index| self.cells[index])
    }

    fn set(&mut self, cell: Cell, colour: i32) {
        let index = self.index(cell).unwrap();
        self.cells[index] = colour;
    }

    /// The unbroken run of `colour` after `from` in one direction, and the content of the next cell (`None` off the
    /// board).
    fn run(&self, from: Cell, (down, right): Cell, colour: i32) -> (Vec<Cell>, Option<i32>) {
        let step = |steps: i32| (from.0 + down * steps, from.1 + right * steps);
        let cells: Vec<Cell> = (1..self.size).map(step).take_while(|&cell| self.at(cell) == Some(colour)).collect();
        let end = self.at(step(cells.len() as i32 + 1));
        (cells, end)
    }

    fn flips(&self, cell: Cell, colour: i32) -> Vec<Cell> {
        let mut runs: Vec<Vec<Cell>> = Vec::new();
        for direction in DIRECTIONS {
            let (run, end) = self.run(cell, direction, -colour);
            let is_missed = match &*self.bug {
                "no-up-right" => direction == (-1, 1),
                "longest-diagonal" => direction == (-1, -1) && run.len() == 6 && self.size == 8,
                "runs-to-nine" => run.len() > 9,
                "five-directions" => runs.len() == 5,
                _ => false,
            };
            if !run.is_empty() && !is_missed && (end == Some(colour) || end.is_none() && self.has_bug("edge-closes")) {
                runs.push(run);
            }
        }
        runs.concat()
    }

    fn legal(&self, colour: i32) -> Vec<Cell> {
        let is_open = |&cell: &Cell| self.at(cell) == Some(0) && self.winner == 0;
        self.all_cells().filter(is_open).filter(|&cell| !self.is_reversi || !self.flips(cell, colour).is_empty()).collect()
    }

    fn is_over(&self) -> bool {
        self.legal(self.mover).is_empty() && (self.has_bug("pass-ends-game") || self.legal(-self.mover).is_empty())
    }

    fn must_pass(&self) -> bool {
        self.legal(self.mover).is_empty() && !self.is_over()
    }

    /// Plays on `cell`, or passes if there is no cell. Returns `None` if the move is refused.
    fn play(&mut self, cell: Option<Cell>) -> Option<()> {
        let Some(cell) = cell else {
            let is_allowed = self.must_pass() || self.has_bug("free-pass") || self.has_bug("pass-after-end") && self.is_over();
            return is_allowed.then(|| self.mover = -self.mover);
        };
        let is_free = self.at(cell)? == 0 || self.has_bug("overwrites");
        if !is_free || self.winner != 0 {
            return None;
        }
        if self.is_reversi { self.flip(cell) } else { self.place(cell) }
    }

    fn flip(&mut self, cell: Cell) -> Option<()> {
        let mut flips = self.flips(cell, self.mover);
        let is_corner = [cell.0, cell.1].iter().all(|line| line % (self.size - 1) == 0);
        if flips.is_empty() && !(is_corner && self.has_bug("free-corners")) {
            return None;
        }
        flips.retain(|disc| !self.has_bug("last-row-stays") || disc.0 < self.size - 1);
        flips.truncate(if self.has_bug("sixteen-flips") { 16 } else { usize::MAX });
        for disc in flips.into_iter().chain([cell]) {
            self.set(disc, self.mover);
        }
        self.mover = -self.mover;
        Some(())
    }

    fn place(&mut self, cell: Cell) -> Option<()> {
        self.set(cell, self.mover);
        self.stones += 1;
        let wins = |&(down, right): &Cell| {
            let [one, other] = [(down, right), (-down, -right)].map(|way| self.run(cell, way, self.mover).0);
            let length = one.len() + other.len() + 1;
            match &*self.bug {
                "exactly-six" => length == 6,
                "up-to-eight" => (6..=8).contains(&length),
                "five-wins" => length >= 5,
                "ends-only" => one.len().max(other.len()) >= 5,
                "second-stone-only" => length >= 6 && self.stones % 2 == 1,
                "black-only" => length >= 6 && self.mover == 1,
                "no-rising-six" => length >= 6 && down != -right,
                "last-column" => length >= 6 && !(right == 0 && cell.1 == self.size - 1),
                "draw-first" => length >= 6 && self.cells.contains(&0),
                _ => length >= 6,
            }
        };
        self.winner = if DIRECTIONS[..4].iter().any(wins) { self.mover } else { 0 };
        self.mover *= if self.stones % 2 == usize::from(!self.has_bug("two-to-open")) { -1 } else { 1 };
        Some(())
    }

    /// Black's final lead: in Reversi the discs, with the empty cells going to the winner; in Connect6 1, 0 or -1.
    fn lead(&self) -> i32 {
        let (lead, empties) = (self.cells.iter().sum::<i32>(), self.all_cells().filter(|&it| self.at(it) == Some(0)).count());
        let bonus = if self.has_bug("score-one-short") { empties.saturating_sub(1) } else { empties };
        if self.is_reversi { lead + lead.signum() * bonus as i32 } else { self.winner }
    }
}

struct Engine {
    is_gtp: bool,
    commands: Vec<&'static str>,
    game: Game,
    undo_stack: Vec<Game>,
}

impl Engine {
    fn name(&self, (row, column): Cell) -> String {
        let letter = |first: u8| char::from(first + column as u8);
        match (self.game.is_reversi, self.is_gtp) {
            (true, false) => format!("{}{}", row + 1, letter(b'a')),
            (true, true) => format!("{}{}", letter(b'A'), row + 1),
            (false, false) => format!("{}{row}", letter(b'A')),
            (false, true) if column == 25 => format!("AA{}", self.game.size - row),
            (false, true) => format!("{}{}", letter(b'A' + u8::from(column >= 8)), self.game.size - row),
        }
    }

    fn cell(&self, word: &str) -> Option<Cell> {
        let first_row = -i32::from(self.game.has_bug("row-before-first"));
        let mut cells = (first_row..self.game.size).flat_map(|row| (0..self.game.size).map(move |column| (row, column)));
        cells.find(|&cell| self.name(cell).eq_ignore_ascii_case(word)).map(|(row, column)| (row.max(0), column))
    }

    fn play(&mut self, colour: Option<&str>, word: &str) -> Option<String> {
        let mut next = self.game.clone();
        if word != "pass" && next.must_pass() && !next.has_bug("no-implied-pass") {
            next.play(None);
        }
        if colour.is_some_and(|colour| colour.starts_with('b') != (next.mover == 1)) && !next.has_bug("any-colour") {
            return None;
        }
        if word == "pass" && next.has_bug("no-written-pass") {
            return None;
        }
        if next.play(if word == "pass" { None } else { Some(self.cell(word)?) }).is_none() {
            self.game.mover *= if self.game.has_bug("refusal-loses-turn") { -1 } else { 1 };
            assert!(!self.game.has_bug("crash-after-end") || !self.game.is_over(), "no move is left");
            return None;
        }
        self.undo_stack.push(std::mem::replace(&mut self.game, next));
        Some(String::new())
    }

    fn start(&mut self, is_reversi: bool, size: i32) -> Option<String> {
        let is_allowed = if is_reversi { size % 2 == 0 && (4..=20).contains(&size) } else { (6..=26).contains(&size) };
        let new = is_allowed.then(|| Game::new(&self.game.bug, is_reversi, size))?;
        let old = std::mem::replace(&mut self.game, new);
        self.game.winner = if old.has_bug("winner-stays") { old.winner } else { 0 };
        self.undo_stack.clear();
        Some(String::new())
    }

    fn board(&self) -> String {
        let game = &self.game;
        let symbols = if self.is_gtp { "O.X" } else { ["W.B", "x.o"][usize::from(game.is_reversi)] };
        let row = |row: i32| {
            let cells = (0..game.size).map(|column| &symbols[(game.at((row, column)).unwrap() + 1) as usize..][..1]);
            let number = self.name((row, 0)).replace(char::is_alphabetic, "");
            format!("\n{number:>2} {}", cells.collect::<Vec<_>>().join(" "))
        };
        (0..game.size).map(row).collect()
    }

    fn answer(&mut self, words: &[&str]) -> Option<String> {
        let game = self.game.clone();
        let mut moves: Vec<String> = game.legal(game.mover).into_iter().map(|cell| self.name(cell)).collect();
        moves.extend(game.must_pass().then(|| "pass".to_owned()));
        let side = |colour: i32, none| ["white", none, "black"][(colour.signum() + 1) as usize];
        Some(match *words {
            ["list_commands"] => self.commands.join("\n"),
            ["newgame", name, ref size @ ..] => {
                let usual = if name == "reversi" { "8" } else { "19" };
                self.start(name == "reversi", size.first().unwrap_or(&usual).parse().ok()?)?
            }
            ["set_game", name @ ("Othello" | "Connect6")] => self.start(name == "Othello", 8)?,
            ["boardsize", size] => self.start(game.is_reversi, size.parse().ok()?)?,
            ["clear_board"] => self.start(game.is_reversi, game.size)?,
            ["play", word] if !self.is_gtp => self.play(None, word)?,
            ["play", colour, word] if self.is_gtp => self.play(Some(colour), word)?,
            ["genmove", ..] => {
                let word = moves.first().filter(|it| *it != "pass" || !game.has_bug("genmove-never-passes"))?;
                self.game.play(self.cell(word)).map(|()| word.clone()).inspect(|_| self.undo_stack.push(game))?
            }
            ["showboard"] => self.board(),
            ["undo"] => {
                self.game = self.undo_stack.pop()?;
                self.game.winner = if game.has_bug("undo-keeps-winner") { game.winner } else { 0 };
                String::new()
            }
            ["legal_moves"] => moves[..moves.len().min(if game.has_bug("twenty-moves") { 20 } else { 999 })].join(" "),
            ["status"] if game.is_over() && (game.lead() != 0 || !game.has_bug("no-draw")) => {
                format!("turn=none result={}", side(game.lead(), "draw"))
            }
            ["status"] => format!("turn={} result=ongoing", side(game.mover, "")),
            ["final_score"] if game.lead() == 0 => "0".to_owned(),
            ["final_score"] => format!("{}+{}", if game.lead() > 0 { 'B' } else { 'W' }, game.lead().abs()),
            _ => return None,
        })
    }
}

fn main() {
    let flags: Vec<String> = std::env::args().skip(1).collect();
    let has = |flag: &str| flags.iter().any(|it| it == flag);
    let bug = flags.iter().skip_while(|flag| *flag != "--bug").nth(1).map_or("", String::as_str);
    if flags.iter().any(|flag| !["--gtp", "--blind", "--full", "--bug", bug].contains(&flag.as_str())) {
        std::process::exit(2);
    }
    let mut commands = vec!["list_commands", "play", "genmove"];
    commands.extend(if has("--gtp") { &["set_game", "boardsize", "clear_board"][..] } else { &["newgame"] });
    commands.extend((!has("--blind")).then_some("showboard"));
    commands.extend(["undo", "legal_moves", "status", "final_score"].into_iter().filter(|_| has("--full")));
    let mut engine = Engine { is_gtp: has("--gtp"), commands, game: Game::new(bug, true, 8), undo_stack: Vec::new() };
    for line in std::io::stdin().lock().lines().map_while(Result::ok) {
        let words: Vec<&str> = line.split_whitespace().collect();
        match words.first().map(|command| engine.commands.contains(command).then(|| engine.answer(&words))) {
            None => {}
            Some(None) => println!("? unknown command\n"),
            Some(Some(None)) => println!("? illegal move\n"),
            Some(Some(Some(reply))) => println!("= {reply}\n"),
        }
    }
}
