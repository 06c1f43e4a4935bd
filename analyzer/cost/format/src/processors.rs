//! The CPUs and their features.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::BitOr;

use backlit_tool::did_you_mean;

use crate::document::Value;
use crate::{Document, Mistake};

/// A short name held inline, so that compiled-in data needs no relocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name([u8; 47], u8);

impl Name {
    /// Holds `text`, which must fit.
    pub const fn new(text: &str) -> Self {
        let mut bytes = [0; 47];
        bytes.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
        Self(bytes, text.len() as u8)
    }

    /// The name.
    pub fn as_str(&self) -> &str {
        std::str::from_utf8(self.bytes()).unwrap_or_default()
    }

    fn bytes(&self) -> &[u8] {
        &self.0[..self.1.into()]
    }
}

/// A set of features, by their places in the [`Processors`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Features(pub [u64; 4]);

impl Features {
    /// The set of one feature.
    pub fn only(index: usize) -> Self {
        let mut words = [0; 4];
        words[index / 64] = 1 << (index % 64);
        Self(words)
    }

    /// Whether every one of `other` is here.
    #[inline]
    pub fn includes(&self, other: &Self) -> bool {
        other.without(self) == Self::default()
    }

    /// Whether any one of `other` is here.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.without(other) != *self
    }

    #[inline]
    fn without(&self, other: &Self) -> Self {
        let (a, b) = (&self.0, &other.0);
        Self([a[0] & !b[0], a[1] & !b[1], a[2] & !b[2], a[3] & !b[3]])
    }
}

impl BitOr for Features {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

/// An instruction set extension or a tuning flag.
#[derive(Clone, Copy, Debug)]
pub struct Feature {
    /// As in `-mattr`.
    pub name: Name,
    /// Itself and all that it implies, however indirectly.
    pub closure: Features,
}

/// A processor.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    /// As in `-mcpu`.
    pub name: Name,
    /// What it can run.
    pub features: Features,
    /// What tuning for it turns on.
    pub tuning: Features,
}

/// Every feature and every CPU, each in the order of their names.
#[derive(Clone, Debug)]
pub struct Processors {
    /// The features.
    pub features: Cow<'static, [Feature]>,
    /// The CPUs.
    pub cpus: Cow<'static, [Cpu]>,
}

impl Processors {
    /// Reads `cpus.toml`.
    pub fn read(text: &str) -> Result<Self, Mistake> {
        let document = Document::parse(text)?;
        let sorted = |name: &str| {
            let mut members = document.root().member(name)?.members()?;
            members.sort_by_key(|member| member.name);
            Ok::<_, Mistake>(members)
        };
        let listed = sorted("features")?;
        let features = listed.iter().enumerate();
        let features =
            features.map(|(at, it)| Feature { name: Name::new(it.name), closure: Features::only(at) });
        let mut processors = Self { features: features.collect(), cpus: Cow::default() };
        let union = |processors: &Self, list: Value<'_>| {
            list.items()?.iter().try_fold(Features::default(), |all, item| {
                let index = processors.feature(item.string()?).map_err(|cause| item.mistake(cause))?;
                Ok::<_, Mistake>(all | processors.features[index].closure)
            })
        };
        let mut grown = true;
        while std::mem::take(&mut grown) {
            for (index, feature) in listed.iter().enumerate() {
                let closure = Features::only(index) | union(&processors, feature.clone())?;
                grown |=
                    std::mem::replace(&mut processors.features.to_mut()[index].closure, closure) != closure;
            }
        }
        for cpu in sorted("cpus")? {
            let (features, tuning) = (cpu.member("features")?, cpu.member("tuning")?);
            let (features, tuning) = (union(&processors, features)?, union(&processors, tuning)?);
            processors.cpus.to_mut().push(Cpu { name: Name::new(cpu.name), features, tuning });
        }
        Ok(processors)
    }

    /// The place of a feature, or a complaint with a near name.
    pub fn feature(&self, name: &str) -> Result<usize, String> {
        self.features.binary_search_by(|feature| feature.name.bytes().cmp(name.as_bytes())).map_err(|_| {
            let names = self.features.iter().map(|feature| feature.name.as_str());
            format!("unknown x86 feature '{name}'{}", did_you_mean(name, names))
        })
    }

    /// The place of a CPU, or a complaint with a near name.
    pub fn cpu(&self, name: &str) -> Result<usize, String> {
        self.cpus.binary_search_by(|cpu| cpu.name.bytes().cmp(name.as_bytes())).map_err(|_| {
            format!(
                "unknown x86 CPU '{name}'{}",
                did_you_mean(name, self.cpus.iter().map(|cpu| cpu.name.as_str()))
            )
        })
    }

    /// The one CPU that stands for all those with the same features and tuning as `cpu`.
    pub fn representative(&self, cpu: usize) -> usize {
        let traits = |cpu: &Cpu| (cpu.features, cpu.tuning);
        let twins =
            self.cpus.iter().enumerate().filter(|(_, other)| traits(other) == traits(&self.cpus[cpu]));
        // `skylake-avx512` says more than `skx`, `core-avx2` or `core_4th_gen_avx`.
        let obscurity = |name: &str| (name.contains('_'), name.starts_with("core"), Reverse(name.len()));
        twins.min_by_key(|(_, twin)| obscurity(twin.name.as_str())).map_or(cpu, |(at, _)| at)
    }

    /// The names of the features in a set.
    pub fn names(&self, features: Features) -> impl Iterator<Item = &str> {
        let held =
            self.features.iter().enumerate().filter(move |(at, _)| features.includes(&Features::only(*at)));
        held.map(|(_, feature)| feature.name.as_str())
    }

    /// Whether the set holds the feature of this name.
    pub fn has(&self, features: &Features, name: &str) -> bool {
        self.feature(name).is_ok_and(|index| features.includes(&Features::only(index)))
    }

    /// Applies `+feature`, with all that it implies, or `-feature`, with all that implies it.
    pub fn switch(&self, features: &mut Features, switch: &str) -> Result<(), String> {
        let index = self.feature(switch.strip_prefix(['+', '-']).unwrap_or(switch))?;
        *features = match switch.starts_with('-') {
            true => self.without(*features, Features::only(index)),
            false => *features | self.features[index].closure,
        };
        Ok(())
    }

    /// A set less the `unwanted` features, and less all that imply one of them.
    pub fn without(&self, features: Features, unwanted: Features) -> Features {
        let dropped = self.features.iter().enumerate().filter(|(_, it)| it.closure.overlaps(&unwanted));
        dropped.fold(features, |rest, (index, _)| rest.without(&Features::only(index)))
    }
}
