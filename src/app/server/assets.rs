//! The files of `web/`, built into the program. Nothing else can be served.

#[derive(Clone, Copy)]
pub struct Asset {
    pub media_type: &'static str,
    pub text: &'static str,
}

macro_rules! files {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/web/", $name)))),*]
    };
}

#[rustfmt::skip]
const FILES: &[(&str, &str)] = files![
    "index.html", "icon.svg", "theme.css", "board.css", "layout.css", "study.css",
    "analysis.js", "app.js", "board.js", "dialog.js", "dom.js", "edit.js", "engine.js", "explorer.js", "graph.js",
    "controls.js", "puzzles.js", "library.js", "main.js", "moves.js", "notation.js", "open.js", "panels.js", "play.js", "pointing.js",
    "position.js", "practice.js", "reviewer.js", "save.js", "scene.js", "settings.js", "start.js", "store.js",
    "summary.js", "transport.js", "tree.js", "view.js"
];

pub fn find(name: &str) -> Option<Asset> {
    let name = if name.is_empty() { "index.html" } else { name };
    let media_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html",
        "css" => "text/css",
        "svg" => "image/svg+xml",
        _ => "text/javascript",
    };
    FILES.iter().find(|(known, _)| *known == name).map(|&(_, text)| Asset { media_type, text })
}
