//! The weights and books that come with the engine. They are embedded in the program, except in the npm package. Its
//! WebAssembly module holds only their names and fetches each from JavaScript, so a page downloads only what it uses.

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

/// The `BuiltIn` for the file `src/$game/data/$file`.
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
