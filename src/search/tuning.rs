//! Constants of a search that the trainer can tune.

/// Declares `Tuning`, which has one or more columns of built-in values.
macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident: $($value:literal),+; in $range:expr, by $step:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Tuning {
            $($(#[$doc])* pub $name: i32,)*
        }

        impl Tuning {
            const fn column(column: usize) -> Tuning {
                Tuning { $($name: [$($value),+][column],)* }
            }
        }

        #[cfg(feature = "cli")]
        impl $crate::search::tuning::Tunable for Tuning {
            fn constants(&mut self) -> Vec<$crate::search::tuning::TunableConstant<'_>> {
                vec![$($crate::search::tuning::TunableConstant {
                    name: stringify!($name),
                    value: &mut self.$name,
                    range: $range,
                    step: $step,
                },)*]
            }
        }
    };
}
pub(crate) use constants;

#[cfg(feature = "cli")]
pub trait Tunable: Copy + Sync {
    fn constants(&mut self) -> Vec<TunableConstant<'_>>;
}

#[cfg(feature = "cli")]
pub struct TunableConstant<'a> {
    pub name: &'static str,
    pub value: &'a mut i32,
    pub range: std::ops::RangeInclusive<i32>,
    /// A change that is just large enough to matter.
    pub step: i32,
}
