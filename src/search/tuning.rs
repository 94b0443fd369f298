//! Constants of a search that the trainer can tune.

/// Declares a `Tuning` struct with an `i32` field for each `name: values; in range, by step;`. A constant may have
/// several built-in values, and `Tuning::column(n)` takes the nth value of each.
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

/// A set of search constants that SPSA can tune.
#[cfg(feature = "cli")]
pub trait Tunable: Copy + Sync {
    fn constants(&mut self) -> Vec<TunableConstant<'_>>;
}

#[cfg(feature = "cli")]
pub struct TunableConstant<'a> {
    pub name: &'static str,
    pub value: &'a mut i32,
    pub range: std::ops::RangeInclusive<i32>,
    /// The size of SPSA's perturbation: a change just large enough to matter. 0 leaves the constant untuned.
    pub step: i32,
}
