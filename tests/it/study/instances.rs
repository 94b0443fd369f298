//! Where the library is, the address that it remembers, and a second `study` on it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::Output;
use std::thread;
use std::time::SystemTime;

use data_encoding::BASE64;
use serde_json::{Value, json};

use super::client::{Server, status, study};
use crate::common::{EngineProcess, flipsix, run_command, wait};

const STORED: &str = include_str!("../../stored/library-server-1.json");

fn stderr(output: &Output) -> &str {
    str::from_utf8(&output.stderr).unwrap()
}

fn port(server: &Server) -> String {
    server.host.rsplit(':').next().unwrap().to_owned()
}

/// Replaces what a library remembers, in a file that is as private as the server makes it.
fn remember(library: &Path, text: &str) {
    let file = tempfile::NamedTempFile::new_in(library).unwrap();
    fs::write(&file, text).unwrap();
    file.persist(library.join("server.json")).unwrap();
}

/// Runs a second `study`, and gives the body of its inbox document and its stderr.
fn hand_over(first: &Server, library: &Path, arguments: &[&str], input: &str) -> (Value, String) {
    let output = run_command(&mut study(library, arguments), input);
    assert!(output.status.success(), "{}", stderr(&output));
    let id = str::from_utf8(&output.stdout).unwrap().strip_prefix(&format!("{}#open=", first.url)).unwrap();
    let document = first.store().read(&format!("inbox/{}", id.trim_end()));
    assert_eq!(document["version"], 1);
    (document["body"].clone(), stderr(&output).to_owned())
}

fn file(name: &str, bytes: impl AsRef<[u8]>) -> Value {
    json!({ "name": name, "data": BASE64.encode(bytes.as_ref()) })
}

#[cfg(target_os = "linux")]
#[test]
fn the_library_is_in_the_data_folder_and_private() {
    use std::os::unix::fs::MetadataExt;

    let home = tempfile::tempdir().unwrap();
    let command = || {
        let mut command = flipsix(&["study", "--no-open", "--port", "0"]);
        command.env("HOME", home.path()).env_remove("XDG_DATA_HOME").current_dir(home.path());
        command
    };
    for (variable, data) in [(home.path().join("data"), "data"), ("relative".into(), ".local/share")] {
        let server = Server::of(EngineProcess::spawn(command().env("XDG_DATA_HOME", variable)));
        let library = home.path().join(data).join("flipsix/library");
        assert_eq!(server.store().ask(json!({ "method": "place" })).unwrap(), library.to_str().unwrap());
        assert_eq!([library.join("server.json"), library].map(|path| path.metadata().unwrap().mode() & 0o77), [0, 0]);
    }
    let output = run_command(command().env("HOME", "nowhere"), "");
    assert!(output.status.code() == Some(1) && stderr(&output).contains("--library"), "{}", stderr(&output));
}

#[test]
fn a_library_that_cannot_be_made_or_written_is_reported_before_any_url() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("file"), "").unwrap();
    for blocked in ["a/server.lock", "b/server.json"] {
        fs::create_dir_all(path(blocked)).unwrap();
    }
    for library in ["file", "file/below", "a", "b"].map(path) {
        let output = run_command(&mut study(&library, &["--port", "0"]), "");
        assert!(output.status.code() == Some(1) && output.stdout.is_empty());
        assert!([library.to_str().unwrap(), "--library"].iter().all(|word| stderr(&output).contains(word)));
    }
}

#[test]
fn a_new_library_asks_for_port_6464() {
    let library = tempfile::tempdir().unwrap();
    let server = Server::on(library.path(), &[]);
    assert!(port(&server) == "6464" || server.kill().contains("cannot listen on port 6464"));
}

#[test]
fn a_restart_after_a_kill_keeps_the_url_and_the_documents() {
    let library = tempfile::tempdir().unwrap();
    let mut server = Server::on(library.path(), &["--port", "0"]);
    let (url, port) = (server.url.clone(), port(&server));
    server.store().write("games/a", "", "kept").unwrap();
    for arguments in [&[][..], &["--port", &port]] {
        let _open = server.store();
        server.process.child.kill().unwrap();
        server = Server::on(library.path(), arguments);
        assert_eq!((&server.url, &server.store().read("games/a")["body"]), (&url, &json!("kept")));
    }
    assert_eq!(server.kill(), "");
}

#[test]
fn a_taken_port_gives_the_same_library_a_new_address_and_says_so() {
    let library = tempfile::tempdir().unwrap();
    let first = Server::on(library.path(), &["--port", "0"]);
    first.store().write("games/a", "", "kept").unwrap();
    let (host, path, port) = (first.host.clone(), first.path.clone(), port(&first));
    drop(first);
    let _taken = TcpListener::bind(&host).unwrap();
    let moved = Server::on(library.path(), &[]);
    assert!(moved.host != host && status(&moved.get(&path, "")) == "403");
    assert_eq!(moved.store().read("games/a")["body"], "kept");
    let url = moved.url.clone();
    assert!(moved.kill().contains(&format!("cannot listen on port {port}")));
    assert_eq!(Server::on(library.path(), &[]).url, url);
}

#[test]
fn the_first_format_of_the_address_is_read_and_a_bad_one_is_replaced() {
    let library = tempfile::tempdir().unwrap();
    let port = port(&Server::on(library.path(), &["--port", "0"]));
    let (stored, path) = (STORED.replace("6464", &port), library.path().join("server.json"));
    let secret = "/000102030405060708090a0b0c0d0e0f/";
    remember(library.path(), &stored);
    assert_eq!(Server::on(library.path(), &[]).url, format!("http://127.0.0.1:{port}{secret}"));
    assert_eq!(fs::read_to_string(&path).unwrap(), stored);
    let assert_replaced = || {
        let server = Server::on(library.path(), &["--port", &port]);
        assert!(server.path != secret && server.kill().contains("the board gets a new address"));
    };
    for bad in ["", &stored.replace(":1,", ":2,"), &stored.replace("0e0f", "")] {
        remember(library.path(), bad);
        assert_replaced();
    }
    #[cfg(unix)]
    {
        remember(library.path(), &stored);
        fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o644)).unwrap();
        assert_replaced();
    }
}

#[test]
fn a_second_study_hands_its_files_to_the_first() {
    let library = tempfile::tempdir().unwrap();
    let (library, first) = (library.path(), Server::on(library.path(), &["--port", "0"]));
    let (body, said) = hand_over(&first, library, &["--port", &port(&first)], "");
    assert_eq!(body, json!({ "files": [], "board": "", "index": null, "databases": [] }));
    assert_eq!(said, format!("flipsix: using the flipsix study that is already running on {}\n", library.display()));

    let flags = ["-", "--game", "reversi", "--size", "8", "--index", "2", "--port", "0", "--hash", "1", "--seed", "1"];
    let (body, said) = hand_over(&first, library, &flags, "f5\nc4\n");
    assert_eq!(
        body,
        json!({ "files": [file("stdin", "f5\nc4\n")], "board": "reversi 8", "index": 2, "databases": [] })
    );
    assert!(said.ends_with(", so --port, --hash and --seed have no effect\n"), "{said}");

    let (body, said) = hand_over(&first, library, &["--database", "-"], "f5\nf5 f5\n");
    assert!(body["databases"] == json!([[file("stdin", "f5\nf5 f5\n")]]) && said.contains("is occupied"), "{said}");
}

#[test]
fn wthor_files_are_handed_over_with_their_lists_of_names() {
    let folder = tempfile::tempdir().unwrap();
    let (library, first) =
        (folder.path().join("library"), Server::on(&folder.path().join("library"), &["--port", "0"]));
    let wthor = |first_move| {
        [&[20, 24, 1, 1, 1, 0, 0, 0, 0, 0, 232, 7, 8, 0, 0, 0][..], &[0; 8], &[first_move], &[0; 59]].concat()
    };
    let [(a, a_file), (b, b_file), (list, players), (_, events), (text, text_file)] = [
        ("a.wtb", wthor(56)),
        ("b.wtb", wthor(43)),
        ("WTHOR.JOU", vec![0; 36]),
        ("wthor.trn", vec![0; 42]),
        ("c.txt", b"f5d6".into()),
    ]
    .map(|(name, bytes)| {
        fs::write(folder.path().join(name), &bytes).unwrap();
        (folder.path().join(name).display().to_string(), file(name, bytes))
    });
    let (body, _) = hand_over(&first, &library, &[&a, "--database", &a, &list, &b, &text], "");
    assert_eq!(body["files"], json!([a_file, players, events]));
    assert_eq!(body["databases"], json!([[a_file, b_file, players, events], [text_file]]));
}

#[test]
fn a_second_study_refuses_a_bad_file_and_leaves_nothing() {
    let library = tempfile::tempdir().unwrap();
    let first = Server::on(library.path(), &["--port", "0"]);
    let large = library.path().join("large.txt");
    File::create(&large).unwrap().set_len((64 << 20) + 1).unwrap();
    for (arguments, input, cause) in [
        (&["missing.sgf"][..], "", "missing.sgf"),
        (&["--database", "missing.wtb"], "", "missing.wtb"),
        (&["-"], "f5 f5", "is occupied"),
        (&["-", "--index", "2"], "f5", "there is no game 2"),
        (&[large.to_str().unwrap()], "", "at most 64 MiB"),
    ] {
        let output = run_command(&mut study(library.path(), arguments), input);
        assert!(output.status.code() == Some(1) && output.stdout.is_empty());
        assert!(stderr(&output).contains(cause), "{}", stderr(&output));
    }
    assert_eq!(first.store().list("inbox"), json!([]));
}

#[test]
fn the_inbox_drops_what_no_page_took_for_long() {
    let library = tempfile::tempdir().unwrap();
    let (first, inbox) = (Server::on(library.path(), &["--port", "0"]), library.path().join("inbox"));
    hand_over(&first, library.path(), &[], "");
    fs::write(inbox.join("mine.json"), "").unwrap();
    for entry in fs::read_dir(&inbox).unwrap() {
        File::options().write(true).open(entry.unwrap().path()).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    for _ in 0..2 {
        hand_over(&first, library.path(), &[], "");
    }
    assert!(fs::read_dir(&inbox).unwrap().count() == 3 && inbox.join("mine.json").exists());
}

#[test]
fn of_studies_that_start_together_one_serves_them_all() {
    let library = tempfile::tempdir().unwrap();
    let mut all: Vec<_> = (0..4).map(|_| EngineProcess::spawn(&mut study(library.path(), &["--port", "0"]))).collect();
    let mut urls: Vec<_> = all.iter_mut().map(EngineProcess::line).collect();
    for (process, _) in all.iter_mut().zip(&urls).filter(|(_, url)| url.contains('#')) {
        assert!(wait(&mut process.child).success());
    }
    urls.sort();
    assert!(urls[1..].iter().all(|url| url.starts_with(&format!("{}#open=", urls[0]))), "{urls:?}");
}

/// The test holds the lock as a server that is starting would, and another program answers on the remembered port.
#[test]
fn a_study_waits_for_one_that_is_starting_and_takes_over_if_that_fails() {
    let library = tempfile::tempdir().unwrap();
    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    remember(library.path(), &STORED.replace("6464", &other.local_addr().unwrap().port().to_string()));
    thread::spawn(move || {
        for mut stream in other.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").ok();
        }
    });
    let lock = File::create(library.path().join("server.lock")).unwrap();
    lock.lock().unwrap();
    let mut process = EngineProcess::spawn(&mut study(library.path(), &[]));
    let mut said = BufReader::new(process.child.stderr.take().unwrap()).lines();
    assert!(said.next().unwrap().unwrap().contains("waiting for another flipsix study"));
    drop(lock);
    assert_eq!(Server::of(process).store().list("inbox"), json!([]));
}
