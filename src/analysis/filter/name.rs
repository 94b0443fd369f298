//! Players' names, matched in any letter case and word order.

/// A name's words, in lower case and sorted, so that `Rose, Brian` is `brian rose`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NameWords(Vec<String>);

impl NameWords {
    pub fn of(name: &str) -> NameWords {
        let words = name.split(|letter: char| letter.is_whitespace() || matches!(letter, ',' | '_'));
        let mut words: Vec<String> = words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect();
        words.sort();
        NameWords(words)
    }
}

/// A name as somebody typed it, which may be only a part of the player's.
#[derive(Clone, Debug)]
pub struct NamePattern {
    whole: NameWords,
    /// The words without repeats.
    parts: Vec<String>,
    /// Whether a player is known to have just this name. It then fits nobody else, so `Ann` is not Annabel.
    is_whole: bool,
}

impl NamePattern {
    /// `None` if `text` has no words.
    pub fn new(text: &str) -> Option<NamePattern> {
        let whole = NameWords::of(text);
        let mut parts = whole.0.clone();
        parts.dedup();
        (!parts.is_empty()).then_some(NamePattern { whole, parts, is_whole: false })
    }

    /// Takes note that a player has this name.
    pub fn narrow(&mut self, name: &str) {
        self.is_whole = self.is_whole || NameWords::of(name) == self.whole;
    }

    /// Whether `name` is the one typed or, while nobody is known to have that, whether its words hold each word typed.
    pub fn matches(&self, name: &str) -> bool {
        let name = NameWords::of(name);
        if self.is_whole {
            return name == self.whole;
        }
        self.parts.iter().all(|part| name.0.iter().any(|word| word.contains(part)))
    }
}
