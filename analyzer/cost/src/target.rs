//! Works out each function's x86 from the triple, the flags and its attributes.

use backlit_cost_format::{Features, Table};
use backlit_cost_rules::{Machine, Target};
use backlit_tool::{Error, Source};
use rustc_hash::FxHashMap;

use crate::flags::Choice;
use crate::ir::{Attribute, AttributeSet, Function, Module, SetId};
use crate::platform::Platform;
use crate::tables::PROCESSORS;

const CPU: &str = "\"target-cpu\"";
const FEATURES: &str = "\"target-features\"";

/// The machines that a module's functions need, each made once.
pub(crate) struct Targets<'a> {
    module: &'a Module<'a>,
    source: &'a Source,
    tables: &'a [&'a Table],
    is_64_bit: bool,
    default_cpu: Option<usize>,
    switches: Vec<String>,
    machines: Vec<Machine>,
    /// The place in `machines` for each choice of features and CPU so far, and for each set of attributes.
    made: FxHashMap<(Features, Option<usize>), usize>,
    chosen: FxHashMap<SetId, usize>,
    /// Whether the machines keep track of their lookups.
    pub(crate) recording: bool,
    /// The first name in an attribute that LLVM 22 does not know. Like opt, we cost the function without it.
    unknown: Option<Error>,
}

impl<'a> Targets<'a> {
    pub(crate) fn new(
        choice: &Choice,
        platform: &Platform<'_>,
        module: &'a Module<'a>,
        source: &'a Source,
        tables: &'a [&'a Table],
    ) -> Result<Self, Error> {
        let named = choice.mcpu.as_deref().filter(|name| !name.is_empty());
        let default_cpu = named.map(|name| PROCESSORS.cpu(name)).transpose().map_err(Error::new)?;
        let switches = switches(choice);
        switches
            .iter()
            .try_for_each(|switch| PROCESSORS.switch(&mut Features::default(), switch))
            .map_err(Error::new)?;
        let is_64_bit = platform.is_64_bit;
        Ok(Self {
            module,
            source,
            tables,
            is_64_bit,
            default_cpu,
            switches,
            machines: Vec::new(),
            made: FxHashMap::default(),
            chosen: FxHashMap::default(),
            recording: false,
            unknown: None,
        })
    }

    pub(crate) fn machine_for(&mut self, function: &Function<'_>) -> Result<&Machine, Error> {
        let at = match self.chosen.get(&function.attributes) {
            Some(at) => *at,
            None => self.find_or_make(self.module.attributes(function.attributes))?,
        };
        self.chosen.insert(function.attributes, at);
        Ok(&self.machines[at])
    }

    fn find_or_make(&mut self, attributes: &AttributeSet) -> Result<usize, Error> {
        let cpu = self.cpu_in(attributes, CPU).or(self.default_cpu);
        let features = self.features_of(attributes, cpu);
        if self.is_64_bit && !PROCESSORS.has(&features, "64bit") {
            let name = cpu.map_or("generic", |cpu| PROCESSORS.cpus[cpu].name.as_str());
            return Err(self.error(attributes.get(CPU), format!("the CPU '{name}' cannot run 64-bit code")));
        }
        let (cpu, layout) = (cpu.map(|cpu| PROCESSORS.representative(cpu)), &self.module.layout);
        Ok(*self.made.entry((features, cpu)).or_insert_with(|| {
            let target = Target {
                features,
                cpu,
                pointer_bits: layout.pointer_bits(0),
                native_integers: layout.native_integers(),
            };
            let machine = Machine::new(&PROCESSORS, self.tables, target);
            self.machines.push(if self.recording { machine.recording() } else { machine });
            self.machines.len() - 1
        }))
    }

    pub(crate) fn machines(&self) -> &[Machine] {
        &self.machines
    }

    pub(crate) fn finish(self) -> Result<(), Error> {
        self.unknown.map_or(Ok(()), Err)
    }

    fn features_of(&mut self, attributes: &AttributeSet, cpu: Option<usize>) -> Features {
        let mut features = features_of_cpu(cpu, self.cpu_in(attributes, "\"tune-cpu\""));
        let own = attributes.get(FEATURES);
        let (own_switches, mode) = (
            own.map(Attribute::value).unwrap_or_default(),
            if self.is_64_bit { "+64bit-mode,+sse2" } else { "" },
        );
        let all =
            mode.split(',').chain(own_switches.split(',')).chain(self.switches.iter().map(String::as_str));
        for switch in all.filter(|switch| !switch.is_empty()) {
            if let (Err(cause), None) = (PROCESSORS.switch(&mut features, switch), &self.unknown) {
                self.unknown = Some(self.error(own, cause));
            }
        }

        let value = |key| attributes.get(key).map(Attribute::value);
        let has = |name| PROCESSORS.has(&features, name);
        let width = |key| value(key).and_then(|digits| digits.parse::<u32>().ok());
        let prefers_512 = match width("\"prefer-vector-width\"") {
            Some(bits @ 1..) => bits >= 512,
            _ => !has("prefer-128-bit") && !has("prefer-256-bit"),
        };
        let needs_512 = width("\"min-legal-vector-width\"").is_none_or(|bits| bits > 256);
        let consequences: &[_] = match () {
            () if has("soft-float") || value("\"use-soft-float\"").is_some_and(|value| value == "true") => {
                &["-sse", "-x87"]
            }
            () if has("avx512f") && (prefers_512 || needs_512 || !has("avx512vl")) => &["+zmm"],
            () => &["-zmm"],
        };
        for switch in consequences {
            let _ = PROCESSORS.switch(&mut features, switch);
        }
        features
    }

    fn cpu_in(&mut self, attributes: &AttributeSet, key: &str) -> Option<usize> {
        let attribute = attributes.get(key)?;
        let name = attribute.value();
        match PROCESSORS.cpu(&name) {
            Ok(cpu) => Some(cpu),
            Err(cause) => {
                if !name.is_empty() && self.unknown.is_none() {
                    self.unknown = Some(self.error(Some(attribute), cause));
                }
                PROCESSORS.cpu("generic").ok()
            }
        }
    }

    fn error(&self, attribute: Option<&Attribute>, message: String) -> Error {
        match attribute.and_then(|attribute| attribute.span.clone()) {
            Some(span) => self.source.error(span, message),
            None => Error::new(message),
        }
    }
}

/// What a CPU can run, with the flags of the CPU that it is tuned for.
pub(crate) fn features_of_cpu(cpu: Option<usize>, tuning: Option<usize>) -> Features {
    let named = |name| PROCESSORS.cpu(name).ok();
    // Front ends pass x86-64 when no CPU is chosen, so it does not mean tuning for the first of those.
    let usual_tuning = if cpu == named("x86-64") { named("generic") } else { cpu.or_else(|| named("i586")) };
    cpu.or_else(|| named("generic")).map(|cpu| PROCESSORS.cpus[cpu].features).unwrap_or_default()
        | tuning.or(usual_tuning).map(|cpu| PROCESSORS.cpus[cpu].tuning).unwrap_or_default()
}

/// The CPU that a function names for itself.
pub(crate) fn own_cpu(attributes: &AttributeSet) -> Option<String> {
    attributes.get(CPU).map(Attribute::value)
}

/// `-mattr`, each with its sign.
fn switches(choice: &Choice) -> Vec<String> {
    let signed = |name: &String| {
        format!("{}{}", if name.starts_with(['+', '-']) { "" } else { "+" }, name.to_lowercase())
    };
    choice.mattr.iter().filter(|name| !name.is_empty()).map(signed).collect()
}

/// opt writes its flags into each function's attributes, which changes how the sets are numbered.
pub(crate) fn added_attributes(choice: &Choice, attributes: &AttributeSet) -> Vec<Attribute> {
    let cpu = choice.mcpu.clone().filter(|_| attributes.get(CPU).is_none());
    let own = attributes.get(FEATURES).map(Attribute::value);
    let features = own.into_iter().chain(switches(choice)).collect::<Vec<_>>().join(",");
    let values = [(CPU, cpu.unwrap_or_default()), (FEATURES, features)]
        .into_iter()
        .filter(|(_, value)| !value.is_empty());
    values.map(|(key, value)| Attribute::new(format!("{key}=\"{value}\""))).collect()
}
