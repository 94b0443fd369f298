//! Reads the CPU time of a whole process group, since an engine may be the child of a wrapper script.

use std::collections::HashSet;
use std::fs;
use std::time::Duration;

/// The unit of the times in `/proc`, which Linux fixes at a hundredth of a second.
const TICK_MILLISECONDS: u64 = 10;

#[derive(Default)]
pub struct GroupCpuClock {
    /// The ids of processes found to be in other groups. Later calls skip their `stat` files.
    outsiders: HashSet<u32>,
}

impl GroupCpuClock {
    /// The user and system time of all processes in `group` so far. `None` on a system without `/proc`.
    pub fn read(&mut self, group: u32) -> Option<Duration> {
        let known_outsiders = std::mem::take(&mut self.outsiders);
        let mut total = None;
        for process in fs::read_dir("/proc").ok()?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()) {
            let stat = || parse_stat(&fs::read_to_string(format!("/proc/{process}/stat")).ok()?);
            match (!known_outsiders.contains(&process)).then(stat).flatten() {
                Some((its_group, ticks)) if its_group == group => *total.get_or_insert(0) += ticks,
                _ => _ = self.outsiders.insert(process),
            }
        }
        total.map(|ticks| Duration::from_millis(ticks * TICK_MILLISECONDS))
    }
}

/// From `/proc/PID/stat`: the process group, and the sum of `utime`, `stime`, `cutime` and `cstime` in ticks.
fn parse_stat(stat: &str) -> Option<(u32, u64)> {
    // Split after the last `)`, since the program's name, in parentheses, may itself hold spaces and parentheses.
    // `fields[0]` is then field 3 in the numbering of proc(5).
    let fields: Vec<&str> = stat.rsplit_once(')')?.1.split_whitespace().collect();
    let ticks = fields.get(11..15)?.iter().map(|field| field.parse::<u64>().ok()).sum::<Option<u64>>()?;
    Some((fields[2].parse().ok()?, ticks))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_with_brackets_does_not_shift_the_fields() {
        assert_eq!(super::parse_stat("9 (a) b) S 1 7 5 0 -1 4194304 90 0 0 0 100 20 3 4 20 0 1 0"), Some((7, 127)));
    }
}
