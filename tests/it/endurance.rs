//! Behaviour under resource limits, and memory use over a long session. These tests read `/proc` and use `ulimit`.

#![cfg(target_os = "linux")]

use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use fastrand::Rng;

use crate::common::{EngineProcess, FLIPSIX, flipsix, run_command, wait};

/// A field of `/proc/PID/status`, in KiB: `VmRSS` is the resident memory and `VmHWM` its peak.
fn kibibytes(process: u32, field: &str) -> usize {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let line = status.lines().find(|line| line.starts_with(field)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

const TWO_GIGABYTES: &str = "ulimit -v 2097152";
/// No file can grow beyond one block, as on a disk that fills up in mid-write.
const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 1";

/// The program, started by a shell that first runs `setup`. `$0` in `arguments` is the program again.
pub fn after(setup: &str, arguments: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{setup} && exec \"$0\" {arguments}"), FLIPSIX]);
    command
}

#[track_caller]
pub fn assert_fails(command: &mut Command, input: &str, cause: &str) {
    let output = run_command(command, input);
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && error.contains(cause), "{command:?}, {}: {error}", output.status);
}

fn under_two_gigabytes() -> EngineProcess {
    EngineProcess::spawn(&mut after(TWO_GIGABYTES, "--protocol native"))
}

#[test]
fn every_limit_gives_a_clear_refusal_under_a_memory_cap() {
    let mut pipe = under_two_gigabytes();
    let options = pipe.ask_all("set movetime 20; get");
    for (command, cause) in [
        ("set hash 65537", "from 1 to 65536"),
        ("set hash 4096", "out of memory: cannot allocate a hash table of 4096 MiB"),
        ("set threads 65", "from 1 to 64"),
        ("set depth 1001", "from 0 to 1000"),
        ("perft 33", "from 0 to 32"),
        ("analyze 1001", "from 1 to 1000"),
        ("load /dev/zero", "cannot load file"),
        (&"a ".repeat(20 << 20), "longer than 1 MiB"),
    ] {
        assert!(pipe.exchange(command).contains(cause), "{cause}");
    }
    assert_eq!(pipe.ask("get"), options);
    assert_ne!(pipe.ask("genmove"), "");
}

#[test]
fn the_tools_refuse_endless_input_and_impossible_tables_under_a_memory_cap() {
    for (arguments, cause) in [
        ("conform \"$0\" /dev/zero", "longer than the limit of 16 MiB"),
        ("match \"$0\" \"$0\" --openings /dev/zero", "neither text nor"),
        ("match --report /dev/zero", "not a results file"),
        ("convert /dev/zero --to sgf", "neither text nor"),
        ("--weights /dev/zero", "not a flipsix weights"),
        ("review - --hash 4096", "cannot allocate a hash table"),
        ("solve - --hash 4096", "cannot allocate a hash table"),
    ] {
        assert_fails(&mut after(TWO_GIGABYTES, arguments), "f5", cause);
    }
}

#[test]
fn the_most_threads_and_a_large_table_work_under_a_memory_cap() {
    // The memory left after the last thread starts depends on the transposition table's size, so try several sizes.
    for mib in [1500, 1520, 1540, 1560] {
        let mut pipe = under_two_gigabytes();
        pipe.ask_all(&format!("set hash {mib}; set threads 64; set movetime 50; set book off"));
        for setup in ["newgame reversi 20; play 10i", "newgame connect6 26; play M12"] {
            assert_ne!(pipe.ask_all(&format!("{setup}; genmove; genmove")), "");
        }
    }
}

#[test]
fn both_games_keep_their_helper_threads_until_the_settings_or_the_game_change() {
    let mut pipe = EngineProcess::start(&["--book", "off", "--movetime", "0", "--nodes", "20000"]);
    pipe.ask("name");
    let folder = format!("/proc/{}/task", pipe.child.id());
    let threads = || std::fs::read_dir(&folder).unwrap().map(|task| task.unwrap().path()).collect::<BTreeSet<_>>();
    // A thread that has been joined may stay in `/proc` for a moment.
    let comes_to = |count: usize| {
        (0..1000).any(|_| {
            thread::sleep(Duration::from_millis(5));
            threads().len() == count
        })
    };
    let without_helpers = threads().len();
    for game in ["newgame reversi 8; play f5", "newgame connect6; play J9"] {
        pipe.ask_all(&format!("set threads 4; {game}"));
        assert!(comes_to(without_helpers));
        pipe.ask("genmove");
        let first = threads();
        pipe.ask("genmove");
        assert_eq!((first.len(), &first), (without_helpers + 3, &threads()));
        pipe.ask("set threads 1");
        assert!(comes_to(without_helpers));
        pipe.ask_all("set threads 4; genmove");
    }
}

#[test]
fn parked_threads_leave_room_for_a_larger_table() {
    let mut pipe = under_two_gigabytes();
    pipe.ask_all("set threads 20; set movetime 50; set book off; play 4c; genmove; set hash 1780");
    assert_ne!(pipe.ask("genmove"), "");
}

#[test]
fn a_table_that_only_just_fits_leaves_room_to_search() {
    let fits = |mib: &usize| under_two_gigabytes().exchange(&format!("set hash {mib}")) == "=";
    let sizes: Vec<usize> = (1..2048).collect();
    let largest = sizes.partition_point(fits);
    // Thread stacks are 8 MiB, so one of these sizes would leave almost no memory after the last stack.
    for mib in largest - 8..=largest {
        let mut pipe = under_two_gigabytes();
        pipe.exchange(&format!("set hash {mib}"));
        assert_ne!(pipe.ask_all("set threads 64; set movetime 5; set book off; play 4c; genmove"), "");
    }
}

#[test]
fn an_endless_script_is_read_at_the_pace_of_the_replies() {
    for line in ["name\n".to_owned(), format!("showboard #{}\n", "x".repeat(100_000))] {
        let mut child = flipsix(&[]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut stdin, written) = (child.stdin.take().unwrap(), AtomicUsize::new(0));
        let chunk = line.repeat(100_000 / line.len() + 1);
        let (before, after, peak) = thread::scope(|scope| {
            scope.spawn(|| {
                while stdin.write_all(chunk.as_bytes()).is_ok() {
                    written.fetch_add(chunk.len(), Relaxed);
                }
            });
            // Nobody reads the replies, so the engine must stop reading its input rather than buffer it all.
            let mut samples = (0..100).map(|_| {
                let before = written.load(Relaxed);
                thread::sleep(Duration::from_millis(200));
                (before, written.load(Relaxed), kibibytes(child.id(), "VmHWM"))
            });
            let halted = samples.find(|&(before, after, peak)| (before == after && after > 0) || peak > 100_000);
            child.kill().unwrap();
            halted.unwrap()
        });
        child.wait().unwrap();
        assert!(before == after && peak < 30_000, "{after} bytes were read, into {peak} KiB");
    }
}

#[test]
fn a_full_disk_is_an_error_for_replies_but_not_for_the_log() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let mut child = flipsix(&[]).stdin(Stdio::piped()).stdout(full).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(b"name\n").unwrap();
    assert_eq!(wait(&mut child).code(), Some(1));
    assert!(child.wait_with_output().unwrap().stderr.starts_with(b"flipsix: cannot write the reply"));
    assert_eq!(EngineProcess::start(&["--log", "/dev/full"]).ask("name"), "flipsix");
}

#[test]
fn a_full_disk_is_an_error_for_the_output_of_every_tool() {
    for arguments in [
        "convert - --to sgf",
        "diagram -",
        "review - --depth 1",
        "solve - --nodes 1",
        "play reversi",
        "conform \"$0\" sau --format junit",
        "match \"$0\" \"$0\" -n 2 --depth 1",
        "completions bash",
        "man",
    ] {
        assert_fails(&mut after("exec >/dev/full", arguments), "f5", "No space left");
    }
}

#[test]
fn a_full_disk_leaves_the_old_file_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let (old, long) = (folder.path().join("old.sgf"), format!("(;GM[2]C[{}];B[f5])", "x".repeat(2000)));
    std::fs::write(&old, &long).unwrap();
    let mut pipe = EngineProcess::spawn(after(FULL_DISK, "--protocol native").current_dir(&folder));
    pipe.ask_all("load old.sgf; play d6");
    for command in ["save old.sgf", "printsgf old.sgf"] {
        assert!(pipe.exchange(command).starts_with("? cannot save file: old.sgf: "));
    }
    for arguments in ["convert old.sgf -o old.sgf", "review old.sgf --depth 1 -o old.sgf", "diagram old.sgf -o new"] {
        assert_fails(after(FULL_DISK, arguments).current_dir(&folder), "", "cannot write");
    }
    assert_eq!((std::fs::read_to_string(old).unwrap(), folder.path().read_dir().unwrap().count()), (long, 1));
}

#[test]
fn a_match_that_filled_the_disk_can_be_resumed() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "match \"$0\" \"$0\" -n 6 --depth 1 --results games";
    assert_fails(after(FULL_DISK, arguments).current_dir(&folder), "", "File too large");
    assert!(run_command(after("true", arguments).current_dir(&folder), "").status.success());
    assert_eq!(std::fs::read_to_string(folder.path().join("games")).unwrap().lines().count(), 7);
}

/// A soak test's client. It numbers every command, so that a lost or doubled reply shows at once.
struct Soak {
    pipe: EngineProcess,
    random: Rng,
    sent: u64,
    answered: u64,
}

impl Soak {
    fn send(&mut self, command: &str) {
        self.sent += 1;
        self.pipe.send(&format!("{} {command}", self.sent));
    }

    /// Reads the replies to all commands sent so far. Returns false if any was the error `game over`.
    fn collect(&mut self) -> bool {
        let mut ongoing = true;
        while self.answered < self.sent {
            self.answered += 1;
            let reply = self.pipe.reply();
            let over = reply.starts_with(&format!("?{} game over", self.answered));
            assert!(over || reply.split_whitespace().next() == Some(&format!("={}", self.answered)), "{reply}");
            ongoing &= !over;
        }
        ongoing
    }

    fn set_up(&mut self) {
        let random = &mut self.random;
        let large = random.u8(..25) == 0;
        let game = if random.bool() {
            format!("newgame reversi {}", 2 * random.u8(2..=if large { 10 } else { 4 }))
        } else {
            format!("newgame connect6 {}", random.u8(6..=if large { 26 } else { 9 }))
        };
        let threads = format!("set threads {}", random.choice([1, 1, 1, 2, 3]).unwrap());
        let hash = format!("set hash {}", random.choice([1, 1, 2, 8]).unwrap());
        let ponder = format!("set ponder {}", if random.bool() { "on" } else { "off" });
        [game, threads, hash, ponder].iter().for_each(|command| self.send(command));
    }

    /// Starts a search that has no limit, and ends it at a random moment.
    fn interrupt(&mut self, search: &str, end: &str) {
        self.send("set nodes 0");
        self.send(search);
        thread::sleep(Duration::from_micros(self.random.u64(..1000)));
        self.send(end);
        self.send("set nodes 50");
    }

    fn play_a_game(&mut self) {
        self.set_up();
        while self.collect() {
            match self.random.u8(..60) {
                0 | 1 => self.interrupt("genmove", "stop"),
                2 => self.interrupt("solve", "stop"),
                3 => self.interrupt("analyze_stream 3", "status"),
                _ => self.send("genmove"),
            }
        }
    }

    /// The KiB in use after `newgame` has freed the transposition table.
    fn resting_memory(&mut self) -> usize {
        self.send("newgame reversi");
        self.collect();
        kibibytes(self.pipe.child.id(), "VmRSS")
    }
}

#[test]
fn a_table_that_is_dropped_gives_its_memory_back() {
    let mut pipe = EngineProcess::start(&["--game", "connect6", "--movetime", "0", "--nodes", "50", "--book", "off"]);
    let memory = [1, 24, 16, 20, 8, 24].map(|hash| {
        pipe.ask_all(&format!("set hash {hash}; genmove; genmove; newgame connect6"));
        kibibytes(pipe.child.id(), "VmRSS")
    });
    assert!(memory.iter().all(|&later| later < memory[0] + 6_000), "{memory:?}");
}

/// `FLIPSIX_SOAK_GAMES=10000 cargo test soak -- --nocapture` is the full soak.
#[test]
fn soak() {
    let games: usize = std::env::var("FLIPSIX_SOAK_GAMES").map_or(40, |games| games.parse().unwrap());
    let pipe = EngineProcess::start(&["--protocol", "native", "--movetime", "0", "--nodes", "50", "--seed", "1"]);
    let mut soak = Soak { pipe, random: Rng::with_seed(1), sent: 0, answered: 0 };
    // Use each set of weights once before measuring memory, since weights are decoded on first use.
    for game in ["reversi 6", "reversi 8", "reversi 10", "connect6 9"] {
        [&format!("newgame {game}"), "analyze", "genmove", "analyze"].iter().for_each(|command| soak.send(command));
    }
    let memory = [(); 10].map(|()| {
        (0..games.div_ceil(10)).for_each(|_| soak.play_a_game());
        soak.resting_memory()
    });
    println!("{games} games, {} replies; KiB in use after each tenth: {memory:?}", soak.answered);
    assert!(memory[9] < memory[4] + 16_000, "{memory:?}");
    assert_eq!(soak.pipe.exchange("quit"), "=");
    assert!(wait(&mut soak.pipe.child).success());
}
