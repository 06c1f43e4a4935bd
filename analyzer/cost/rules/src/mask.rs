//! Recognises the patterns of shuffle masks.

/// A mask over two sources of `width` elements each. A negative element is poison and fits any pattern.
#[derive(Clone, Copy)]
pub(crate) struct Mask<'a> {
    pub(crate) picks: &'a [i32],
    pub(crate) width: u32,
}

impl<'a> Mask<'a> {
    /// The pairs of a place in the result and the element that it takes.
    pub(crate) fn defined(self) -> impl DoubleEndedIterator<Item = (u32, u32)> + Clone + 'a {
        self.picks
            .iter()
            .enumerate()
            .filter(|(_, pick)| **pick >= 0)
            .map(|(at, pick)| (at as u32, *pick as u32))
    }

    pub(crate) fn len(self) -> u32 {
        self.picks.len() as u32
    }

    pub(crate) fn keeps_length(self) -> bool {
        self.len() == self.width
    }

    pub(crate) fn has_one_source(self) -> bool {
        let uses = |second: bool| self.defined().any(|(_, pick)| (pick >= self.width) == second);
        uses(false) != uses(true)
    }

    /// Whether every place takes the element that `expected` names, from either source.
    fn follows(self, expected: impl Fn(u32) -> u32) -> bool {
        self.defined().all(|(at, pick)| pick == expected(at) || pick == expected(at) + self.width)
    }

    /// Whether it copies the start of one source, at any length.
    pub(crate) fn copies(self) -> bool {
        self.follows(|at| at) && self.has_one_source()
    }

    pub(crate) fn reverses(self) -> bool {
        self.keeps_length()
            && self.width >= 2
            && self.follows(|at| self.width - 1 - at)
            && self.has_one_source()
    }

    pub(crate) fn broadcasts_first(self) -> bool {
        self.keeps_length() && self.follows(|_| 0) && self.has_one_source()
    }

    /// Whether at least two places take an element, and all take the same.
    pub(crate) fn broadcasts_any(self) -> bool {
        let mut picks = self.defined().map(|(_, pick)| pick);
        let first = picks.next();
        picks.clone().next().is_some() && picks.all(|pick| Some(pick) == first)
    }

    pub(crate) fn blends(self) -> bool {
        self.keeps_length() && self.follows(|at| at) && !self.has_one_source()
    }

    /// Whether it interleaves the even elements of both sources, or the odd. No place may be poison.
    pub(crate) fn transposes(self) -> bool {
        let expected = |at: usize| self.picks[0] + (at as i32 & !1) + (at as i32 & 1) * self.width as i32;
        self.keeps_length()
            && self.width >= 2
            && self.width.is_power_of_two()
            && matches!(self.picks[0], 0 | 1)
            && self.picks.iter().enumerate().all(|(at, pick)| *pick == expected(at))
    }

    /// Whether it takes a run of elements that starts in the first source.
    pub(crate) fn splices(self) -> bool {
        let start = self.defined().next().and_then(|(at, pick)| pick.checked_sub(at));
        let runs_from = |start| start < self.width && self.defined().all(|(at, pick)| pick == start + at);
        self.keeps_length() && start.is_some_and(runs_from)
    }

    /// Where the run starts, for a shorter run of one source.
    pub(crate) fn extracts(self) -> Option<u32> {
        if self.len() >= self.width || !self.has_one_source() {
            return None;
        }
        // Like LLVM, overlook leading elements that would put the start before the source.
        let offsets = self.defined().map(|(at, pick)| (pick % self.width).checked_sub(at));
        let mut offsets = offsets.skip_while(Option::is_none);
        let start = offsets.next()??;
        (offsets.all(|offset| offset == Some(start)) && start + self.len() <= self.width).then_some(start)
    }

    /// The place and the length, where the start of one source goes into the other.
    pub(crate) fn inserts(self) -> Option<(u32, u32)> {
        if self.len() < self.width || self.has_one_source() {
            return None;
        }
        [false, true].into_iter().find_map(|into_second| {
            let from = |second: bool| self.defined().filter(move |(_, pick)| (*pick >= self.width) == second);
            let stays = from(into_second).all(|(at, pick)| pick == at + u32::from(into_second) * self.width);
            let (first, last) = (from(!into_second).next()?.0, from(!into_second).next_back()?.0);
            let run = Self { picks: &self.picks[first as usize..=last as usize], ..self };
            (stays && run.copies()).then_some((first, run.len()))
        })
    }

    /// How often it repeats each element of the first source in turn.
    pub(crate) fn replicates(self) -> Option<u32> {
        let times = self.len() / self.width;
        (self.len().is_multiple_of(self.width) && self.defined().all(|(at, pick)| pick == at / times))
            .then_some(times)
    }

    /// Whether every element stays among the `per_lane` places around it.
    pub(crate) fn stays_in_lanes(self, per_lane: u32) -> bool {
        self.defined().all(|(at, pick)| pick % self.width / per_lane == at / per_lane)
    }
}
