//! The library's documents, through its socket and as files.

use std::fs::{self, File};
use std::path::Path;
use std::thread;
use std::time::SystemTime;

use serde_json::{Value, json};
use tempfile::TempDir;
use tungstenite::protocol::frame::coding::CloseCode;

use super::client::{Server, write_request};

const STORED: &str = include_str!("../../stored/library-document-1.json");

/// A server on a library with an empty `games` folder.
fn start() -> (TempDir, Server) {
    let library = tempfile::tempdir().unwrap();
    fs::create_dir(library.path().join("games")).unwrap();
    let server = Server::on(library.path(), &["--port", "0"]);
    (library, server)
}

fn file_names(folder: &Path) -> Vec<String> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_document_changes_only_at_the_revision_that_was_read() {
    let (library, server) = start();
    let mut store = server.store();
    assert_eq!((store.list("state"), store.read("state/a")), (json!([]), Value::Null));
    assert_eq!(store.write("state/a", "gone", "one"), None);
    let first = store.write("state/a", "", "one").unwrap();
    let second = store.write("state/a", &first, "two").unwrap();
    for stale in ["", &first] {
        assert!(store.write("state/a", stale, "three").is_none() && !store.remove("state/a", stale));
    }
    let summary = json!({ "length": 3 });
    assert_eq!(store.read("state/a"), json!({ "revision": second, "version": 3, "summary": summary, "body": "two" }));
    assert_eq!(store.list("state"), json!([{ "name": "state/a", "revision": second, "summary": summary }]));
    assert_eq!(file_names(&library.path().join("state")), ["a.json"]);
    assert!(store.remove("state/a", &second) && !store.remove("state/a", &second));
    store.write("state/a", "", "anew").unwrap();
    assert!(store.write("state/a", &first, "late").is_none() && store.write("state/a", &second, "late").is_none());
    assert_eq!(store.ask(json!({ "method": "place" })).unwrap(), library.path().to_str().unwrap());
}

#[test]
fn clients_that_race_lose_no_change() {
    let (_library, server) = start();
    server.store().write("games/a", "", "").unwrap();
    thread::scope(|scope| {
        for (letter, mut store) in ["a", "b", "c"].map(|letter| (letter, server.store())) {
            scope.spawn(move || {
                let mut append = || {
                    let stored = store.read("games/a");
                    let body = stored["body"].as_str().unwrap().to_owned() + letter;
                    store.write("games/a", stored["revision"].as_str().unwrap(), &body).is_some()
                };
                (0..20).for_each(|_| while !append() {});
            });
        }
    });
    assert_eq!(server.store().read("games/a")["summary"]["length"], 60);
}

#[test]
fn a_client_hears_of_the_changes_of_others_and_no_more() {
    let (_library, server) = start();
    let (mut one, mut other) = (server.store(), server.store());
    let revision = one.write("games/a", "", "one").unwrap();
    assert!(one.write("games/b", "stale", "one").is_none() && !one.remove("games/c", "stale"));
    assert!(one.remove("games/absent", "") && one.remove("games/a", &revision));
    one.write("games/d", "", "one").unwrap();
    assert_eq!([other.notice(), other.notice(), other.notice()], ["games/a", "games/a", "games/d"]);
    other.write("games/e", "", "other").unwrap();
    assert_eq!(one.notice(), "games/e");
}

#[test]
fn a_client_that_does_not_read_holds_up_no_other() {
    let (_library, server) = start();
    let (mut frozen, mut store) = (server.store(), server.store());
    store.write("games/large", "", &"x".repeat(1 << 20)).unwrap();
    (0..64).for_each(|_| frozen.tab.send(r#"{"id":1,"method":"read","name":"games/large"}"#));
    for number in 0..50 {
        store.write(&format!("games/{number}"), "", "").unwrap();
    }
    assert_eq!(store.list("games").as_array().unwrap().len(), 51);
}

#[test]
fn at_most_64_clients_are_served() {
    let (_library, server) = start();
    let _clients: Vec<_> = (0..64).map(|_| server.store()).collect();
    assert!(server.socket("library").is_none() && server.tab().is_some());
}

#[test]
fn the_first_format_is_read_and_written() {
    let (library, server) = start();
    fs::write(library.path().join("games/a.json"), STORED).unwrap();
    let mut store = server.store();
    let content = store.read("games/a");
    assert_eq!((&content["summary"]["black"], &content["body"]["moves"][1]), (&json!("Åsa"), &json!("d6")));
    store.ask(json!({ "method": "write", "name": "games/b", "revision": "", "content": content })).unwrap();
    assert_eq!(fs::read_to_string(library.path().join("games/b.json")).unwrap(), STORED);
}

#[test]
fn content_is_kept_as_it_was_sent() {
    let (_library, server) = start();
    let mut tab = server.store().tab;
    let deep = "[".repeat(1000) + &"]".repeat(1000);
    for (id, body) in ["null", r#""half a pair: \ud800""#, "1e999", &deep].into_iter().enumerate() {
        let (name, content) =
            (format!(r#""id":1,"name":"games/{id}""#), format!(r#""summary":{{}},"body":{body}}}}}"#));
        tab.ask(&format!(r#"{{{name},"method":"write","revision":"","content":{{"version":1,{content}"#));
        assert!(tab.ask(&format!(r#"{{{name},"method":"read"}}"#)).ends_with(&content), "{body}");
    }
}

#[test]
fn an_edit_by_another_program_is_seen() {
    let (library, server) = start();
    let (mut store, path) = (server.store(), library.path().join("games/a.json"));
    let revision = store.write("games/a", "", "one").unwrap();
    // Only a file that has been at rest is listed from the cache.
    File::options().write(true).open(&path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    assert_eq!([&store.list("games")[0]["revision"], &store.list("games")[0]["revision"]], [&json!(revision); 2]);
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("one", "two")).unwrap();
    assert_eq!(store.list("games")[0]["revision"], store.read("games/a")["revision"]);
    assert_eq!(store.write("games/a", &revision, "three"), None);
    fs::write(&path, format!("\u{feff}{}", STORED.replace(',', ",\r\n  "))).unwrap();
    assert_eq!(store.list("games")[0]["summary"]["black"], "Åsa");
    fs::remove_file(&path).unwrap();
    assert_eq!(store.list("games"), json!([]));
}

#[test]
fn a_damaged_or_foreign_file_is_named_and_left_alone() {
    let (library, server) = start();
    let (mut store, path) = (server.store(), library.path().join("games").join("a.json"));
    store.write("games/b", "", "whole").unwrap();
    let (newer, summaryless) = (STORED.replace("document-1", "document-2"), STORED.replace(r#"{"black":"Åsa"}"#, "1"));
    for bytes in [b"", &STORED.as_bytes()[..80], b"\xff\0", b"{}", newer.as_bytes(), summaryless.as_bytes()] {
        fs::write(&path, bytes).unwrap();
        let listed = store.list("games");
        assert!(listed[0]["name"] == "games/a" && listed[1]["summary"]["length"] == 5, "{listed}");
        let errors = [
            listed[0]["error"].as_str().unwrap().to_owned(),
            store.ask(json!({ "method": "read", "name": "games/a" })).unwrap_err(),
            store.ask(json!({ "method": "remove", "name": "games/a", "revision": "" })).unwrap_err(),
            store.ask(write_request("games/a", "", "new")).unwrap_err(),
        ];
        assert!(errors.iter().all(|error| error.contains(path.to_str().unwrap())), "{errors:?}");
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}

#[test]
fn a_listing_names_misnamed_documents_and_skips_other_files() {
    let (library, server) = start();
    for name in [".tmpAb12Cd", "._a.json", "Thumbs.db", "a (copy).json"] {
        fs::write(library.path().join("games").join(name), STORED).unwrap();
    }
    fs::create_dir(library.path().join("games/b.json")).unwrap();
    let listed = server.store().list("games");
    let errors: Vec<_> = listed.as_array().unwrap().iter().map(|each| each["error"].as_str().unwrap()).collect();
    assert!(matches!(errors[..], [copy, folder] if copy.contains("a (copy).json") && folder.contains("b.json")));
}

#[test]
fn a_bad_request_is_refused_and_changes_nothing() {
    let (library, server) = start();
    let (mut store, before) = (server.store(), file_names(library.path()));
    let long = format!("games/{}", "a".repeat(65));
    for name in ["../x", "games/../x", "/x", "games/", "server", "", "games/A", "games/a.b", "a/b\\c", "a/\0", &long] {
        for method in ["read", "write", "remove"] {
            let mut request = write_request(name, "", "");
            request["method"] = method.into();
            assert!(store.ask(request).unwrap_err().contains("is not"), "{method} {name}");
        }
    }
    for folder in ["..", ".", "", "games/a"] {
        assert!(store.ask(json!({ "method": "list", "name": folder })).is_err(), "{folder}");
    }
    for (key, value) in [
        ("/method", json!("copy")),
        ("/revision", Value::Null),
        ("/content", Value::Null),
        ("/content", json!({ "version": 1, "summary": {} })),
        ("/content/version", json!(-1)),
        ("/content/summary", json!("text")),
    ] {
        let mut request = write_request("state/a", "", "");
        *request.pointer_mut(key).unwrap() = value;
        assert!(store.ask(request).is_err(), "{key}");
    }
    store.tab.send("list games");
    assert_eq!(store.tab.close_code(), CloseCode::Policy);
    assert!(file_names(library.path()) == before && file_names(&library.path().join("games")).is_empty());
}

#[test]
fn a_write_that_fails_gives_its_cause() {
    let (library, server) = start();
    let (mut store, path) = (server.store(), library.path().join("games/a.json"));
    let revision = store.write("games/a", "", "one").unwrap();
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(
        store.ask(write_request("games/a", &revision, "two")).unwrap_err().ends_with("a.json: the file is read-only")
    );
    assert_eq!(store.read("games/a")["body"], "one");
}

#[test]
fn a_document_may_have_96_mib_and_no_more() {
    let (library, server) = start();
    let mut tab = server.store().tab;
    let mut write = |bytes| tab.ask(&write_request("games/a", "", "@").to_string().replace('@', &"x".repeat(bytes)));
    assert!(write(96 << 20).contains("a.json: a document has at most 96 MiB"));
    assert!(write((96 << 20) - 100).contains(r#""result":""#));
    assert!(tab.ask(r#"{"id":1,"method":"read","name":"games/a"}"#).len() > (96 << 20) - 100);
    File::create(library.path().join("games/b.json")).unwrap().set_len(1 << 30).unwrap();
    assert!(tab.ask(r#"{"id":1,"method":"read","name":"games/b"}"#).contains("b.json: a document has at most 96 MiB"));
}

#[test]
fn a_kill_during_writes_leaves_whole_files_and_all_that_was_confirmed() {
    let library = tempfile::tempdir().unwrap();
    let name = |number| format!("games/{number:02}");
    let body = |round: usize| round.to_string().repeat(200_000);
    let mut confirmed = 0;
    for round in 0..8 {
        let server = Server::on(library.path(), &["--port", "0"]);
        let mut store = server.store();
        assert!(store.list("games").as_array().unwrap().iter().all(|each| each["summary"]["length"] == 200_000));
        let stored: Vec<_> = (0..12).map(|number| store.read(&name(number))).collect();
        assert!(stored[..confirmed].iter().all(|each| each["body"] == body(round - 1)));
        for (number, old) in stored.iter().enumerate() {
            let revision = old["revision"].as_str().unwrap_or_default();
            store.tab.send(&write_request(&name(number), revision, &body(round)).to_string());
        }
        confirmed = round + 1;
        (0..confirmed).for_each(|_| assert!(store.tab.0.read().unwrap().to_text().unwrap().contains(r#""result":""#)));
        assert_eq!(server.kill(), "");
    }
}
