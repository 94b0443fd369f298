//! `flipsix prove` and `flipsix verify`.

use std::fs;
use std::path::Path;

use crate::common::{run, stdout_of};

/// White is to move, and loses to a proof of a few thousand steps.
const LOST: &str = "J9 G6 H6 H9 I10";

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    fn file(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    /// The reply of `prove` in so little memory that it needs many slices, or its error.
    fn prove(&self, stones: &str, out: &str, flags: &[&str]) -> Result<String, String> {
        let common = ["prove", "-", "--game", "connect6", "--hash", "1", "--threads", "1", "--out", &self.file(out)];
        let output = run(&[&common, flags].concat(), stones);
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    }
}

fn stored(name: &str) -> String {
    format!("{}/tests/stored/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn a_proof_survives_small_memory_and_being_killed_in_the_middle_of_a_write() {
    let folder = Folder::new();
    let checkpoint = folder.file("a.proof.checkpoint");
    for round in 0..2 {
        assert!(folder.prove(LOST, "a.proof", &["--nodes", "4000"]).unwrap().starts_with("result=unknown estimate="));
        let bytes = fs::read(&checkpoint).unwrap();
        fs::write(&checkpoint, &bytes[..bytes.len() - 9 * round]).unwrap();
    }
    assert!(folder.prove("J9 G6 I6", "a.proof", &[]).unwrap_err().contains("checkpoint of another position"));
    assert!(folder.prove(LOST, "a.proof", &[]).unwrap().starts_with("result=proved winner=black"));
    assert!(!Path::new(&checkpoint).exists());
    let verified = stdout_of(&["verify", &folder.file("a.proof")], "");
    assert!(verified.contains("size=19 black=H9,J9,I10 white=G6,H6 turn=white stones_left=2"), "{verified}");
    assert!(folder.prove(LOST, "a.proof", &[]).unwrap_err().contains("it exists"));
}

#[test]
fn shards_claim_nothing_alone_and_make_a_proof_together() {
    let folder = Folder::new();
    for (shard, out) in [("1/2", "first"), ("2/2", "second")] {
        assert!(folder.prove(LOST, out, &["--shard", shard]).unwrap().starts_with("result=shard-done"));
        assert!(!Path::new(&folder.file(out)).exists());
    }
    let [first, second] = ["first.checkpoint", "second.checkpoint"].map(|name| folder.file(name));
    assert!(folder.prove(LOST, "half", &["--nodes", "500", "--merge", &first]).unwrap().starts_with("result=unknown"));
    assert!(
        folder
            .prove(LOST, "whole", &["--nodes", "500", "--merge", &first, &second])
            .unwrap()
            .starts_with("result=proved")
    );
}

#[test]
fn a_checkpoint_that_is_merged_again_adds_its_proofs_only_once() {
    let folder = Folder::new();
    folder.prove(LOST, "part", &["--shard", "1/2"]).unwrap();
    let proof_frames = |name: &str| {
        let bytes = fs::read(folder.file(name)).unwrap();
        bytes.windows(15).filter(|name| name == b"connect6-proof\0").count()
    };
    let part = folder.file("part.checkpoint");
    for _ in 0..2 {
        folder.prove(LOST, "same", &["--shard", "1/2", "--merge", &part, &part]).unwrap();
    }
    assert!(proof_frames("same.checkpoint") <= proof_frames("part.checkpoint") + 1);
}

#[test]
fn a_shard_may_have_no_turn_and_a_position_may_need_no_search() {
    let folder = Folder::new();
    let blocks = folder.prove("J9 A0 A18 K9 L9 S0 S18 M9 C3", "none", &["--shard", "1/1000"]).unwrap();
    assert!(blocks.starts_with("result=shard-done"), "{blocks}");
    let six = folder.prove("J9 A0 A18 K9 L9 S0 S18 M9 C3 A5 S5", "six", &[]).unwrap();
    assert!(six.starts_with("result=proved winner=black turns=1 "), "{six}");
}

#[test]
fn prove_changes_no_file_that_is_not_its_own() {
    let folder = Folder::new();
    fs::write(folder.file("a.checkpoint"), "my notes").unwrap();
    assert!(folder.prove(LOST, "a", &[]).unwrap_err().contains("a.checkpoint: "));
    assert_eq!(fs::read_to_string(folder.file("a.checkpoint")).unwrap(), "my notes");
    let reversi = run(&["prove", "-", "--out", &folder.file("b")], "f5d6c3");
    assert!(String::from_utf8_lossy(&reversi.stderr).contains("only Connect6"));
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 1);
}

#[test]
fn a_stored_proof_and_a_stored_checkpoint_of_every_version_still_serve() {
    assert!(stdout_of(&["verify", &stored("connect6-1.proof")], "").starts_with("result=proved winner=white"));
    let folder = Folder::new();
    let flags = ["--merge", &stored("connect6-1.proof-search"), "--nodes", "64"];
    assert!(folder.prove("J9 A0 A18 K9 K10 S0 S18 L9 I11", "a", &flags).unwrap().starts_with("result=proved"));
}

#[test]
fn verify_names_what_is_wrong_with_each_file_and_goes_on() {
    let (folder, good) = (Folder::new(), stored("connect6-1.proof"));
    let bytes = fs::read(&good).unwrap();
    let first_frame = 48 + u32::from_le_bytes(bytes[36..40].try_into().unwrap()) as usize;
    let cases = [
        (&b"(;GM[511])"[..], "not a flipsix proof file"),
        (&bytes[..100], "is cut short"),
        (&bytes[..first_frame], "it claims nothing"),
        (&bytes[first_frame..], "links to a step that it lacks"),
        (&[&bytes[..], &bytes].concat(), "goes on after its claim"),
    ];
    for (contents, cause) in cases {
        fs::write(folder.file("bad"), contents).unwrap();
        let output = run(&["verify", &folder.file("bad"), &good], "");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
        assert_eq!((output.status.code(), output.stdout.split(|&byte| byte == b'\n').count()), (Some(1), 2));
    }
}

#[test]
fn solve_writes_a_proof_file_and_an_sgf_of_the_depth_asked_for() {
    let folder = Folder::new();
    stdout_of(
        &[
            "solve",
            "-",
            "--game",
            "connect6",
            "--movetime",
            "0",
            "--hash",
            "1",
            "--proofs",
            &folder.file(""),
            "--sgf-turns",
            "1",
        ],
        LOST,
    );
    assert!(stdout_of(&["verify", &folder.file("1.proof")], "").starts_with("result=proved winner=black"));
    let tree = fs::read_to_string(folder.file("1.sgf")).unwrap();
    assert!(tree.contains("which are not shown") && tree.len() < 100_000);
}
