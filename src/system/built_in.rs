//! The weights and books that come with the engine. A native build holds them. A WebAssembly module
//! holds only their names and asks its host, so that a page downloads only what it uses.

use std::borrow::Cow;

#[derive(Clone, Copy)]
pub struct BuiltIn {
    #[cfg(not(target_family = "wasm"))]
    pub(crate) bytes: &'static [u8],
    #[cfg(target_family = "wasm")]
    pub(crate) name: &'static str,
}

impl BuiltIn {
    pub fn bytes(self) -> Cow<'static, [u8]> {
        #[cfg(not(target_family = "wasm"))]
        return self.bytes.into();
        #[cfg(target_family = "wasm")]
        super::host::fetch(self.name).into()
    }
}

/// A file in the `data` folder of a game's module.
macro_rules! built_in {
    ($game:literal, $file:literal) => {
        $crate::system::BuiltIn {
            #[cfg(not(target_family = "wasm"))]
            bytes: include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/", $game, "/data/", $file)),
            #[cfg(target_family = "wasm")]
            name: concat!($game, "-", $file),
        }
    };
}
pub(crate) use built_in;
