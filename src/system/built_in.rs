//! The weights and books that come with the engine. They are embedded, except in the npm package, whose
//! module holds only their names and asks its host, so that a page downloads only what it uses.

use std::borrow::Cow;

#[derive(Clone, Copy)]
pub struct BuiltIn {
    #[cfg(not(all(target_family = "wasm", feature = "npm")))]
    pub(crate) bytes: &'static [u8],
    #[cfg(all(target_family = "wasm", feature = "npm"))]
    pub(crate) name: &'static str,
}

impl BuiltIn {
    pub fn bytes(self) -> Cow<'static, [u8]> {
        #[cfg(not(all(target_family = "wasm", feature = "npm")))]
        return self.bytes.into();
        #[cfg(all(target_family = "wasm", feature = "npm"))]
        super::host::fetch(self.name).into()
    }
}

/// A file in the `data` folder of a game's module.
macro_rules! built_in {
    ($game:literal, $file:literal) => {
        $crate::system::BuiltIn {
            #[cfg(not(all(target_family = "wasm", feature = "npm")))]
            bytes: include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/", $game, "/data/", $file)),
            #[cfg(all(target_family = "wasm", feature = "npm"))]
            name: concat!($game, "-", $file),
        }
    };
}
pub(crate) use built_in;
