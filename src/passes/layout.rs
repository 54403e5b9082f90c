//! Gives each actor a run of chunks. They stay in the actors' order, and an actor moves only if one before it has
//! grown into its place, or if the gaps have become too large.

use std::ops::Range;

/// The new runs, for actors of these sizes that began at these chunks, if they were there, within `capacity`.
pub(super) fn lay_out(actors: &[(Option<u32>, u32)], capacity: u32) -> Vec<Range<u32>> {
    let place = |keep: bool| {
        let mut last = 0..0;
        let mut next = move |&(before, count): &(Option<u32>, u32)| {
            let start = match before.filter(|_| keep) {
                Some(start) if start >= last.end => start,
                // What has grown once will grow again.
                Some(_) => last.end + last.len() as u32 / 8,
                None => last.end,
            };
            last = start..start + count;
            last.clone()
        };
        actors.iter().map(&mut next).collect::<Vec<_>>()
    };
    // Threads are spent on the gaps between a job's actors too.
    let (kept, used) = (place(true), actors.iter().map(|(_, count)| count).sum::<u32>());
    let end = kept.last().map_or(0, |run| run.end);
    if end <= capacity.min(2 * used + 64) { kept } else { place(false) }
}
