//! The front end's source files, built into the program. Nothing else can be served.

use include_dir::{Dir, include_dir};

/// The source folders of `web/`. Embedding `web/` whole would take in its tests and `node_modules`.
///
/// Cargo rebuilds when an embedded file changes, but not when a file is added. In practice the edit that imports the
/// new file causes the rebuild.
static FOLDERS: [(&str, Dir<'_>); 9] = [
    ("base", include_dir!("$CARGO_MANIFEST_DIR/web/base")),
    ("board", include_dir!("$CARGO_MANIFEST_DIR/web/board")),
    ("effects", include_dir!("$CARGO_MANIFEST_DIR/web/effects")),
    ("engine", include_dir!("$CARGO_MANIFEST_DIR/web/engine")),
    ("library", include_dir!("$CARGO_MANIFEST_DIR/web/library")),
    ("modes", include_dir!("$CARGO_MANIFEST_DIR/web/modes")),
    ("pages", include_dir!("$CARGO_MANIFEST_DIR/web/pages")),
    ("panels", include_dir!("$CARGO_MANIFEST_DIR/web/panels")),
    ("state", include_dir!("$CARGO_MANIFEST_DIR/web/state")),
];
const INDEX: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/web/index.html"));

#[derive(Clone, Copy)]
pub struct Asset {
    pub media_type: &'static str,
    pub text: &'static str,
}

/// The file at `path`, relative to `web/`. An empty path is `index.html`.
pub fn find(path: &str) -> Option<Asset> {
    if path.is_empty() || path == "index.html" {
        return Some(Asset { media_type: "text/html", text: INDEX });
    }
    let media_type = match path.rsplit_once('.')?.1 {
        "css" => "text/css",
        "js" => "text/javascript",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    let (folder, name) = path.split_once('/')?;
    let (_, files) = FOLDERS.iter().find(|(each, _)| *each == folder)?;
    Some(Asset { media_type, text: files.get_file(name)?.contents_utf8()? })
}

/// The text of a file whose path is fixed in the program, not taken from a request. Panics if there is no such file.
pub fn text(path: &str) -> &'static str {
    find(path).unwrap_or_else(|| panic!("web/{path} is not built in")).text
}
