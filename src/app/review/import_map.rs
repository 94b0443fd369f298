//! Puts ES modules of `web/` inside an HTML page, as an import map of `data:` URLs.

use std::collections::BTreeMap;

use data_encoding::BASE64;
use regex_lite::{Captures, Regex};

use crate::app::server::assets;

/// The JSON of an import map with the module `entry` and all that it imports, each under its path in `web/`.
///
/// A module loaded from a `data:` URL cannot resolve relative imports, so these are rewritten to the map's keys:
/// `"../base/dom.js"` becomes `"base/dom.js"`.
pub fn import_map(entry: &str) -> String {
    let import = Regex::new(r#"(?m)^((?:import|export) (?:[^";]* from )?)"(\.[^"]*)";"#).expect("a valid pattern");
    let (mut urls, mut pending) = (BTreeMap::new(), vec![entry.to_owned()]);
    while let Some(path) = pending.pop() {
        urls.entry(path).or_insert_with_key(|path| {
            let source = import.replace_all(assets::text(path), |found: &Captures<'_>| {
                let imported = resolve(path, &found[2]);
                pending.push(imported.clone());
                format!("{}\"{imported}\";", &found[1])
            });
            format!("data:text/javascript;base64,{}", BASE64.encode(source.as_bytes()))
        });
    }
    serde_json::json!({ "imports": urls }).to_string()
}

/// The path that a relative `specifier` names in the module at the path `importer`.
fn resolve(importer: &str, specifier: &str) -> String {
    let mut segments: Vec<&str> = importer.split('/').collect();
    segments.pop();
    for segment in specifier.split('/') {
        match segment {
            "." => {}
            ".." => _ = segments.pop(),
            name => segments.push(name),
        }
    }
    segments.join("/")
}
