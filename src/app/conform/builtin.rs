//! The suites that ship inside the program.

macro_rules! suites {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../../suites/", $name, ".suite")))),*]
    };
}

/// Each suite's name and text. The text's first line is a comment that says what the suite covers.
pub const SUITES: &[(&str, &str)] = suites![
    "framing",
    "reversi",
    "connect6",
    "errors",
    "options",
    "analysis",
    "records",
    "books",
    "gtp",
    "gogui",
    "nboard",
    "sau",
    "connectmore",
    "botzone",
    "edax",
    "xboard",
    "cassio",
    "gtp-othello"
];

pub fn find(name: &str) -> Option<&'static str> {
    SUITES.iter().find(|&&(suite, _)| suite == name).map(|&(_, text)| text)
}

pub fn listing() -> String {
    let summary = |text: &'static str| text.lines().next().unwrap_or_default().trim_start_matches(['#', ' ']);
    SUITES.iter().map(|&(name, text)| format!("{name:12} {}\n", summary(text))).collect()
}
