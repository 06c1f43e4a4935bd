//! The timeline of the first iterations, and the average waits in them.

use super::page::{Page, Rounded};
use super::{Block, Json, object};
use crate::pipeline::Times;

/// When it retired, or 0 if the view ends before.
fn retired(times: &Times, limit: u64) -> u64 {
    times.retired.filter(|&cycle| cycle < limit).unwrap_or(0)
}

fn is_cut_off(times: &Times, limit: u64) -> bool {
    retired(times, limit) == 0 && times.executed != 0
}

pub(super) fn print(timeline: &[Times], limit: u64, block: &Block<'_>, page: &mut Page) {
    let events = timeline.iter().flat_map(|times| {
        // The view reaches the last cycle before the limit in which some micro-op was dispatched.
        let dispatched = times.wholly_dispatched.min(limit - 1).max(times.dispatched);
        [dispatched, times.ready, times.issued, times.executed, retired(times, limit)]
    });
    let last = events.filter(|&cycle| cycle < limit).max().unwrap_or(0);
    // Tens of cycles alternate between two rows.
    let ruler = |row: u64| {
        (0..=last)
            .map(|cycle| if cycle / 10 % 2 == row { char::from(b'0' + (cycle % 10) as u8) } else { ' ' })
            .collect::<String>()
    };
    page.add("\n\nTimeline view:\n");
    if last >= 10 {
        page.at(10).add(&ruler(1)).add("\n");
    }
    page.add("Index").at(10).add(&ruler(0)).add("\n");
    for (at, times) in timeline.iter().enumerate() {
        let (iteration, index) = (at / block.lines.len(), at % block.lines.len());
        if is_cut_off(times, limit) {
            page.add("Truncated display due to cycle limit\n");
            break;
        }
        page.add(if at == 0 { "\n" } else { "" }).show(format_args!("[{iteration},{index}]")).at(10);
        print_stages(times, retired(times, limit), last, &mut page.text);
        page.add("   ").add(&block.lines[index].text).add("\n");
    }
    print_waits(timeline, block, page);
}

fn print_stages(
    &Times { dispatched, issued, executed, .. }: &Times,
    retired: u64,
    last: u64,
    out: &mut String,
) {
    let mut repeat = |mark: char, from: u64, to: u64| {
        out.extend(
            (from..to).map(|cycle| if mark == ' ' && (cycle % 5 == 0 || cycle == last) { '.' } else { mark }),
        )
    };
    repeat(' ', 0, dispatched);
    repeat('D', 0, 1);
    if dispatched != executed {
        repeat('=', dispatched + 1, issued);
        repeat('e', issued.max(dispatched + 1), executed);
        repeat('E', 0, 1);
    }
    repeat('-', executed + 1, retired);
    repeat('R', 0, (executed < retired).into());
    repeat(' ', retired + 1, last + 1);
}

fn print_waits(timeline: &[Times], block: &Block<'_>, page: &mut Page) {
    page.add("\n\nAverage Wait times (based on the timeline view):\n[0]: Executions\n");
    page.add("[1]: Average time spent waiting in a scheduler's queue\n");
    page.add("[2]: Average time spent waiting in a scheduler's queue while ready\n");
    page.add("[3]: Average time elapsed from WB until retire stage\n\n      [0]    [1]    [2]    [3]\n");
    let length = block.lines.len();
    let row = |page: &mut Page, first: usize, step: usize, text: &str| {
        let mut sums = [0; 3];
        for times in timeline.iter().skip(first).step_by(step) {
            if let Some(retired) = times.retired {
                sums[0] += times.issued - times.dispatched;
                sums[1] += times.issued - times.ready;
                sums[2] += retired.saturating_sub(times.executed + 1);
            }
        }
        page.at(7).show(timeline.len() / length);
        for (column, sum) in [13, 20, 27].into_iter().zip(sums) {
            page.at(column).show(Rounded(sum as f64 / (timeline.len() / step) as f64, 1));
        }
        page.at(34).add("   ").add(text).add("\n");
    };
    for (index, line) in block.lines.iter().enumerate() {
        row(page.show(index).add("."), index, length, &line.text);
    }
    if length > 1 {
        row(page, 0, 1, "<total>");
    }
}

pub(super) fn json(timeline: &[Times], limit: u64) -> Json {
    let rows = timeline.iter().take_while(|times| !is_cut_off(times, limit)).map(|times| {
        object! {
            "CycleDispatched" => times.dispatched,
            "CycleReady" => times.ready,
            "CycleIssued" => times.issued,
            "CycleExecuted" => times.executed,
            "CycleRetired" => retired(times, limit),
        }
    });
    object! { "TimelineInfo" => Json::from_iter(rows) }
}
