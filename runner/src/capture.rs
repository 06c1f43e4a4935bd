//! Output on its way to the log, kept in bounded memory.

use std::collections::VecDeque;
use std::io::{self, Write};

/// How much is kept from each end.
const KEPT: usize = 256 << 10;

/// Keeps the start and the end of what is written to it.
#[derive(Debug, Default)]
pub(crate) struct Capture {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    total: u64,
}

impl Capture {
    pub(crate) fn push(&mut self, bytes: &[u8]) {
        self.total += bytes.len() as u64;
        let (head, tail) = bytes.split_at(bytes.len().min(KEPT - self.head.len()));
        self.head.extend(head);
        self.tail.extend(&tail[tail.len().saturating_sub(KEPT)..]);
        self.tail.drain(..self.tail.len().saturating_sub(KEPT));
    }

    pub(crate) fn total(&self) -> u64 {
        self.total
    }

    pub(crate) fn into_bytes(mut self) -> Vec<u8> {
        let cut = self.total - (self.head.len() + self.tail.len()) as u64;
        if cut > 0 {
            self.head.extend(format!("\n[backlit cut {cut} bytes of output here]\n").bytes());
        }
        self.head.extend(self.tail);
        self.head
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_both_ends_and_says_what_it_cut() {
        let mut capture = Capture::default();
        [b"first", &vec![b'.'; 2 * KEPT][..], b"last"].into_iter().for_each(|bytes| capture.push(bytes));
        let kept = String::from_utf8(capture.into_bytes()).unwrap();
        assert_eq!(kept.replace('.', ""), "first\n[backlit cut 9 bytes of output here]\nlast");
    }
}
