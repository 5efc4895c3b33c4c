//! What the host charges to carry bytes. The unit is the time to copy one cached byte, about
//! 0.02 ns. The figures are from V8 on x86-64; a plan needs only their rough ratios.

use super::walk::Walk;

/// Asking the host for one transfer.
pub const CALL: i64 = 800;
/// Starting one block copy: a typed-array view and a `set`.
const BLOCK: i64 = 1100;
/// One word, and the start of one run, in the host's own loop.
const WORD: i64 = 35;
/// From this many bytes up, a run's start costs less than its bytes. It also overwrites whole cache
/// lines, where a shorter one waits to read each of them first.
pub const LONG_RUN: i64 = 2048;
/// A tensor this large is far from the core, even if it has just been cleared.
const FAR_BYTES: i64 = 3 << 20;

fn by_words(run: i64) -> i64 {
    WORD * ((run >> 2) + i64::from((run & 3).count_ones()) + 1)
}

/// Whether the host should loop over words for such runs, rather than copy each as a block.
pub fn loops(run: i64, runs: i64) -> bool {
    // The loop needs views of its own, which a few block copies are cheaper than.
    runs > 2 && by_words(run) < BLOCK + run
}

/// Carrying one run.
pub fn run(bytes: i64) -> i64 {
    by_words(bytes).min(BLOCK + bytes)
}

/// Whether to move a list as one tensor, when each item has `runs` runs of `bytes` to be moved apart.
/// That takes a transfer for each long run, where a move for each item takes one for them all.
pub fn joins(runs: i64, bytes: i64) -> bool {
    runs <= 8 || 2 * bytes < BLOCK
}

/// Whether runs of `bytes` are worth cutting out of a list's items one by one, rather than having the
/// items cross whole. Finding a run in its item costs another [`BLOCK`], which [`run`] leaves out.
pub fn cuts(bytes: i64) -> bool {
    bytes >= BLOCK
}

/// Writing bytes in the window, and then carrying them out in long runs.
pub fn tile(bytes: i64) -> i64 {
    3 * bytes / 2
}

/// What `bytes` cost on top where the core must wait for them, in a tensor that has `total`.
pub fn waiting(bytes: i64, total: i64) -> i64 {
    if total >= FAR_BYTES { 2 * bytes } else { 0 }
}

/// Carrying a walk straight to a result that has `total` bytes.
pub fn direct(walk: &Walk, total: i64) -> i64 {
    carry(walk) + if walk.run < LONG_RUN { waiting(walk.runs() * walk.run, total) } else { 0 }
}

/// Carrying a whole walk.
pub fn carry(walk: &Walk) -> i64 {
    CALL + walk.runs() * run(walk.run)
}

/// Writing a fill or an echo straight to a result. A short run shares its cache lines with data, and fetches them again.
pub fn border(bytes: i64, runs: i64) -> i64 {
    CALL + runs * run(bytes) * if bytes < LONG_RUN { 2 } else { 1 }
}
