//! The CPU time of another process.

use std::fs;
use std::time::Duration;

/// The unit of the times in `/proc`, which Linux fixes at a hundredth of a second.
const TICK: Duration = Duration::from_millis(10);

/// User and system time of a process and its descendants, since an engine may run behind a wrapper
/// script. `None` where there is no `/proc` to tell.
pub fn tree_time(process: u32) -> Option<Duration> {
    let own = TICK * ticks(&fs::read_to_string(format!("/proc/{process}/stat")).ok()?)?;
    Some(own + children(process).into_iter().filter_map(tree_time).sum::<Duration>())
}

fn ticks(stat: &str) -> Option<u32> {
    // The name in brackets may hold anything. Then come its own two times, and its dead children's.
    let (_, fields) = stat.rsplit_once(')')?;
    fields.split_whitespace().skip(11).take(4).map(|field| field.parse::<u32>().ok()).sum()
}

fn children(process: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let lists: Vec<String> =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    lists.iter().flat_map(|list| list.split_whitespace()).filter_map(|id| id.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_with_brackets_does_not_shift_the_fields() {
        assert_eq!(super::ticks("7 (a) b) S 1 7 7 0 -1 4194304 90 0 0 0 100 20 3 4 20 0 1 0"), Some(127));
    }
}
