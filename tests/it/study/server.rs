//! The study server over loopback: the requests that a browser makes, and those that must be refused.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::time::Instant;

use tungstenite::protocol::frame::coding::CloseCode;

use super::client::{Server, status, study};
use crate::common::{TIMEOUT, run_command};

const HANDSHAKE: &str = "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n\
                         Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n";

#[test]
fn every_source_file_of_the_page_is_served_and_no_other() {
    let server = Server::start(&[]);
    assert!(server.get(&server.path, "").contains("Content-Security-Policy: default-src 'self'"));
    let web = Path::new(env!("CARGO_MANIFEST_DIR")).join("web");
    let list =
        |folder: &str| fs::read_dir(web.join(folder)).unwrap().map(|entry| entry.unwrap().file_name().into_string());
    let mut sources = vec!["index.html".to_owned()];
    for folder in list("").map(Result::unwrap) {
        if web.join(&folder).is_dir() && !["site", "tests", "node_modules"].contains(&folder.as_str()) {
            sources.extend(list(&folder).map(|name| format!("{folder}/{}", name.unwrap())));
        }
    }
    assert!(sources.iter().any(|name| name == "pages/study.js"));
    for name in sources {
        let response = server.get(&format!("{}{name}", server.path), "");
        assert!(response.ends_with(&fs::read_to_string(web.join(&name)).unwrap()), "{name}");
    }
    assert!(server.get(server.path.trim_end_matches('/'), "").contains(&format!("Location: {}\r\n", server.path)));
    let outside = ["Cargo.toml", "../Cargo.toml", "%2e%2e/Cargo.toml", "/index.html", "base/../eslint.config.js"];
    let tooling = ["package.json", "eslint.config.js", "tests/browser.js", "node_modules/eslint/lib/api.js"];
    for name in outside.into_iter().chain(tooling).chain(["site/main.js"]) {
        assert_eq!(status(&server.get(&format!("{}{name}", server.path), "")), "404", "{name}");
    }
}

#[test]
fn a_request_without_the_secret_is_refused() {
    let (server, other) = (Server::start(&[]), Server::start(&[]));
    let (short, long) = (format!("{}/", &server.path[..32]), format!("{}0/", &server.path[..33]));
    for folder in ["/", "//", &other.path, &short, &long, &format!("/x{}", server.path)] {
        for (name, headers) in [("", ""), ("pages/study.js", ""), ("engine", HANDSHAKE), ("library", HANDSHAKE)] {
            let response = server.get(&format!("{folder}{name}"), headers);
            assert!(status(&response) == "403" && !response.contains(&server.path), "{folder}{name}: {response}");
        }
    }
}

#[test]
fn a_request_from_another_origin_or_for_another_host_is_refused() {
    let server = Server::start(&[]);
    let (host, path) = (&server.host, &server.path);
    let origins = [
        "http://example.com",
        "null",
        "http://127.0.0.1",
        &format!("https://{host}"),
        &format!("http://{host}.example"),
    ];
    for origin in origins {
        assert_eq!(status(&server.get(path, &format!("Origin: {origin}\r\n"))), "403", "{origin}");
        for socket in ["engine", "library"] {
            let response = server.get(&format!("{path}{socket}"), &format!("{HANDSHAKE}Origin: {origin}\r\n"));
            assert_eq!(status(&response), "403", "{origin}");
        }
    }
    assert_eq!(status(&server.get(path, &format!("Origin: http://{host}\r\n"))), "200");
    let for_host = |name: &str| server.send(&format!("GET {path} HTTP/1.1\r\nHost: {name}\r\n\r\n"));
    for name in ["", "127.0.0.1", "127.0.0.1:1", &host.replace("127.0.0.1", "example.com")] {
        assert_eq!(status(&for_host(name)), "403", "{name}");
    }
    assert_eq!(status(&for_host(&host.replace("127.0.0.1", "localhost"))), "200");
    assert_eq!(status(&server.send(&format!("GET {path} HTTP/1.0\r\n\r\n"))), "403");
    assert_eq!(status(&server.get(path, "Host: example.com\r\n")), "400");
}

#[test]
fn a_request_past_a_limit_is_refused_and_the_server_goes_on() {
    let server = Server::start(&[]);
    let path = &server.path;
    let _silent = server.connect();
    assert_eq!(status(&server.get(path, &format!("Cookie: {}\r\n", "x".repeat(31 << 10)))), "200");
    assert_eq!(status(&server.get(path, &format!("Cookie: {}\r\n", "x".repeat(32 << 10)))), "431");
    assert_eq!(status(&server.get(path, &"A: b\r\n".repeat(100))), "431");
    assert_eq!(status(&server.get(path, "Content-Length: 99999999999\r\n")), "413");
    assert_eq!(status(&server.get(path, "Transfer-Encoding: chunked\r\n")), "413");
    assert_eq!(status(&server.send(&format!("DELETE {path} HTTP/1.1\r\n\r\n"))), "405");
    assert_eq!(status(&server.send("\u{16}\u{3}\u{1}")), "400");
    assert_eq!(status(&server.get(&format!("{path}engine"), "")), "400");

    let mut tab = server.tab().unwrap();
    assert_eq!(tab.ask(&format!("name{}", " ".repeat((1 << 20) - 4))), "= flipsix");
    tab.send(&" ".repeat((1 << 20) + 1));
    assert_eq!(tab.close_code(), CloseCode::Size);
    let mut tab = server.tab().unwrap();
    tab.send(&"\n".repeat(100_000));
    assert_eq!(tab.close_code(), CloseCode::Policy);
    assert_eq!(server.tab().unwrap().ask("legal_moves"), "= 3d 4c 5f 6e");
}

#[test]
fn a_session_reads_only_the_named_files_and_writes_none() {
    let folder = tempfile::tempdir().unwrap();
    let [named, other, new] =
        ["named.txt", "other.txt", "new.sgf"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&named, "f5d6\nf5f6\n").unwrap();
    fs::write(&other, "c4\n").unwrap();
    let server = Server::start(&[&named]);
    let mut tab = server.tab().unwrap();
    assert!(tab.ask("explore").starts_with(r#"= {"total":2,"#));
    assert_eq!([tab.ask("pick 2"), tab.ask("history")], ["=", "= 5f 6f"]);
    for (command, path) in
        [("load", &other), ("loadsgf", &other), ("database", &other), ("save", &new), ("printsgf", &new)]
    {
        assert!(tab.ask(&format!("{command} {path}")).starts_with("? not available"), "{command}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    tab.ask("clear_database");
    assert!(server.tab().unwrap().ask("explore").starts_with(r#"= {"total":2,"#), "each tab has its own");
}

#[test]
fn the_explorer_counts_a_file_once_however_often_it_is_named_or_added() {
    let (_file, name) = crate::common::temp_file("f5d6\nf5f6\n");
    for arguments in [&[name.as_str()][..], &[&name, "--database", &name, &name]] {
        let server = Server::start(arguments);
        let mut tab = server.tab().unwrap();
        tab.ask(&format!("upload copy.txt {}", data_encoding::BASE64.encode(b"f5d6\nf5f6\n")));
        assert_eq!(tab.ask("database"), r#"= {"added":0,"broken":0,"total":2,"duplicate":true}"#);
        assert!(tab.ask("databases").ends_with(r#""games":2}],"collection":true}"#));
    }
}

/// The test fills all 128 session slots, so a new tab can connect only once the closed tab's search has ended.
#[test]
fn a_closed_tab_stops_its_search() {
    let server = Server::start(&[]);
    let mut tabs: Vec<_> = (0..128).map(|_| server.tab().unwrap()).collect();
    assert!(server.tab().is_none());
    assert!(server.store().read("games/a").is_null(), "the library's socket needs no slot");
    assert_eq!(tabs[0].ask("newgame reversi 20\nsolve\nperft 30\nanalyze_stream"), "=");
    drop(tabs.remove(0));
    let deadline = Instant::now() + TIMEOUT;
    while server.tab().is_none() {
        assert!(Instant::now() < deadline, "the search goes on");
        std::thread::yield_now();
    }
}

#[test]
fn a_bad_file_or_a_taken_port_is_reported_before_any_url() {
    let server = Server::start(&[]);
    let port = server.host.rsplit(':').next().unwrap();
    let cases = [
        (&["missing.sgf"][..], "", "missing.sgf"),
        (&["--database", "missing.wtb"], "", "missing.wtb"),
        (&["-"], "f5 f5", "is occupied"),
        (&["--port", port], "", "cannot listen"),
    ];
    for (arguments, input, cause) in cases {
        let library = tempfile::tempdir().unwrap();
        let output = run_command(&mut study(library.path(), arguments), input);
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && output.stdout.is_empty() && stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn no_response_to_head_has_a_body() {
    let server = Server::start(&[]);
    let (path, long) = (&server.path, format!("Cookie: {}\r\n", "x".repeat(32 << 10)));
    for (path, headers, code) in [
        (path.as_str(), "", "200"),
        (path.trim_end_matches('/'), "", "307"),
        (path, "No colon\r\n", "400"),
        ("/", "", "403"),
        (&format!("{path}missing.js"), "", "404"),
        (path, "Content-Length: 1\r\n", "413"),
        (path, &long, "431"),
    ] {
        let head = server.send(&format!("HEAD {path} HTTP/1.1\r\nHost: {}\r\n{headers}\r\n", server.host));
        let whole = server.get(path, headers);
        assert_eq!((status(&head), head.as_str()), (code, whole.split_inclusive("\r\n\r\n").next().unwrap()));
        assert!(whole.len() > head.len());
    }
}

#[test]
fn a_handshake_needs_all_that_the_rfc_asks_for() {
    let server = Server::start(&[]);
    let good = format!("GET {}engine HTTP/1.1\r\nHost: {}\r\n{HANDSHAKE}\r\n", server.path, server.host);
    for (old, new, code) in [
        ("Connection: Upgrade", "connection: keep-alive, UPGRADE", "101"),
        ("Connection: Upgrade", "Connection: keep-alive\r\nConnection: Upgrade", "101"),
        ("Connection: Upgrade\r\n", "", "400"),
        ("Connection: Upgrade", "Connection: no-upgrade", "400"),
        ("websocket", "h2c", "400"),
        ("dGhlIHNhbXBsZSBub25jZQ==", "c2hvcnQ=", "400"),
        ("ZQ==", "ZQAA", "400"),
        ("dGhl", "!!!!", "400"),
        ("HTTP/1.1", "HTTP/1.0", "400"),
        ("GET", "HEAD", "400"),
        ("Version: 13", "Version: 8", "426"),
    ] {
        let mut stream = server.connect();
        stream.write_all(good.replace(old, new).as_bytes()).unwrap();
        let lines = BufReader::new(stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let head = lines.collect::<Vec<_>>().join("\n");
        let header = match code {
            "101" => "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=",
            "426" => "Sec-WebSocket-Version: 13",
            _ => "Connection: close",
        };
        assert!(status(&head) == code && head.contains(header), "{new}: {head}");
    }
}

#[test]
fn every_end_of_a_session_has_one_close_frame_with_its_code() {
    let server = Server::start(&[]);
    // Raw frames. The masked ones have a masking key of zeros, so their payload can be read here.
    for (frame, code) in [
        (&b"\x81\x84\0\0\0\0quit"[..], 1000),
        (b"\x88\x82\0\0\0\0\x03\xe9", 1001),
        (b"\x81\x01a", 1002),
        (b"\x83\x80\0\0\0\0", 1002),
        (b"\x82\x81\0\0\0\0a", 1003),
        (b"\x81\x81\0\0\0\0\xff", 1007),
        (b"\x88\x83\0\0\0\0\x03\xe8\xff", 1007),
    ] {
        let (mut tab, mut bytes) = (server.tab().unwrap(), Vec::new());
        tab.0.get_mut().write_all(frame).unwrap();
        tab.0.get_mut().read_to_end(&mut bytes).unwrap();
        let close = &bytes[bytes.iter().position(|&byte| byte == 0x88).unwrap()..];
        assert_eq!((u16::from_be_bytes([close[2], close[3]]), close.len()), (code, 2 + usize::from(close[1])));
    }
}

#[cfg(unix)]
#[test]
fn a_server_that_is_stopped_closes_its_sessions() {
    let mut server = Server::start(&[]);
    let (mut tab, mut store) = (server.tab().unwrap(), server.store());
    assert_eq!(tab.ask("newgame reversi 20\nsolve"), "=");
    let id = server.process.child.id().to_string();
    assert!(std::process::Command::new("sh").args(["-c", "kill -TERM $0", &id]).status().unwrap().success());
    assert_eq!([tab.close_code(), store.tab.close_code()], [CloseCode::Away; 2]);
    assert_eq!(crate::common::wait(&mut server.process.child).code(), Some(130));
}
