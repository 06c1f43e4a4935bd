//! Works out each function's x86 from the triple, the flags and its attributes.

use backlit_cost_format::{Features, Table};
use backlit_cost_rules::{Machine, Target};
use backlit_tool::{Error, Source};

use crate::flags::Flags;
use crate::ir::{Attribute, Function, Module};
use crate::tables::CATALOG;

const CPU: &str = "\"target-cpu\"";
const FEATURES: &str = "\"target-features\"";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ObjectFormat {
    Elf,
    MachO,
    Coff,
}

/// What the triple and the flags settle for the whole module.
pub(crate) struct Platform<'a> {
    pub(crate) is_64_bit: bool,
    pub(crate) format: ObjectFormat,
    pub(crate) is_mingw: bool,
    pub(crate) relocation_model: &'a str,
    pub(crate) code_model: &'a str,
}

impl<'a> Platform<'a> {
    pub(crate) fn of(module: &Module<'_>, source: &Source, flags: &'a Flags) -> Result<Self, Error> {
        let Some((triple, span)) = &module.triple else {
            return Err(Error::new(format!("'{}' has no target triple; give one, such as -mtriple=x86_64--", source.name)));
        };
        let is_64_bit = match triple.split('-').next().unwrap_or_default().as_bytes() {
            b"x86_64" | b"x86_64h" | b"amd64" => true,
            [b'i', b'3'..=b'9', b'8', b'6'] => false,
            _ => {
                let message = format!("cannot cost for '{triple}': the only targets here are x86_64 and i386 to i686");
                return Err(span.clone().map_or_else(|| Error::new(&message), |span| source.error(span, &message)));
            }
        };
        let has = |words: &[&str]| words.iter().any(|word| triple.contains(word));
        let format = match () {
            () if has(&["-macho", "-darwin", "-macos", "-ios"]) => ObjectFormat::MachO,
            () if has(&["-win32", "-windows", "-mingw", "-cygwin", "-uefi"]) && !has(&["-elf"]) => ObjectFormat::Coff,
            () => ObjectFormat::Elf,
        };
        let usual_model = match (format, is_64_bit) {
            (ObjectFormat::MachO | ObjectFormat::Coff, true) => "pic",
            (ObjectFormat::MachO, false) => "dynamic-no-pic",
            _ => "static",
        };
        Ok(Self {
            is_64_bit,
            format,
            is_mingw: has(&["-mingw", "-cygwin", "-windows-gnu"]),
            relocation_model: flags.relocation_model.as_deref().unwrap_or(usual_model),
            code_model: flags.code_model.as_deref().unwrap_or("small"),
        })
    }
}

/// The machines that a module's functions need, each made once.
pub(crate) struct Targets<'a> {
    module: &'a Module<'a>,
    source: &'a Source,
    tables: &'a [&'a Table],
    is_64_bit: bool,
    default_cpu: Option<usize>,
    switches: Vec<String>,
    machines: Vec<((Features, Option<usize>), Machine)>,
    /// The first name in an attribute that LLVM 22 does not know. Like opt, we cost the function without it.
    unknown: Option<Error>,
}

impl<'a> Targets<'a> {
    pub(crate) fn new(
        flags: &Flags,
        platform: &Platform<'_>,
        module: &'a Module<'a>,
        source: &'a Source,
        tables: &'a [&'a Table],
    ) -> Result<Self, Error> {
        let named = flags.mcpu.as_deref().filter(|name| !name.is_empty());
        let default_cpu = named.map(|name| CATALOG.cpu(name)).transpose().map_err(Error::new)?;
        let switches = switches(flags);
        switches.iter().try_for_each(|switch| CATALOG.switch(&mut Features::default(), switch)).map_err(Error::new)?;
        let is_64_bit = platform.is_64_bit;
        Ok(Self { module, source, tables, is_64_bit, default_cpu, switches, machines: Vec::new(), unknown: None })
    }

    pub(crate) fn machine_for(&mut self, function: &Function<'_>) -> Result<&Machine, Error> {
        let cpu = self.cpu_in(function, CPU).or(self.default_cpu);
        let features = self.features_of(function, cpu);
        if self.is_64_bit && !CATALOG.has(&features, "64bit") {
            let name = cpu.map_or("generic", |cpu| CATALOG.cpus[cpu].name.as_str());
            return Err(self.error(function.attributes.get(CPU), format!("the CPU '{name}' cannot run 64-bit code")));
        }
        let at = self.machines.iter().position(|(key, _)| *key == (features, cpu)).unwrap_or_else(|| {
            let layout = &self.module.layout;
            let target = Target { features, cpu, pointer_bits: layout.pointer_bits(0), native_integers: layout.native_integers() };
            self.machines.push(((features, cpu), Machine::new(&CATALOG, self.tables, target)));
            self.machines.len() - 1
        });
        Ok(&self.machines[at].1)
    }

    pub(crate) fn finish(self) -> Result<(), Error> {
        self.unknown.map_or(Ok(()), Err)
    }

    fn features_of(&mut self, function: &Function<'_>, cpu: Option<usize>) -> Features {
        let named = |name| CATALOG.cpu(name).ok();
        // Front ends pass x86-64 when no CPU is chosen, so it does not mean tuning for the first of those.
        let usual_tuning = if cpu == named("x86-64") { named("generic") } else { cpu.or_else(|| named("i586")) };
        let tuning = self.cpu_in(function, "\"tune-cpu\"").or(usual_tuning);
        let mut features = cpu.or_else(|| named("generic")).map(|cpu| CATALOG.cpus[cpu].features).unwrap_or_default()
            | tuning.map(|cpu| CATALOG.cpus[cpu].tuning).unwrap_or_default();

        let own = function.attributes.get(FEATURES);
        let (own_switches, mode) = (own.map(Attribute::value).unwrap_or_default(), if self.is_64_bit { "+64bit-mode,+sse2" } else { "" });
        let all = mode.split(',').chain(own_switches.split(',')).chain(self.switches.iter().map(String::as_str));
        for switch in all.filter(|switch| !switch.is_empty()) {
            if let (Err(cause), None) = (CATALOG.switch(&mut features, switch), &self.unknown) {
                self.unknown = Some(self.error(own, cause));
            }
        }

        let value = |key| function.attributes.get(key).map(Attribute::value);
        let has = |name| CATALOG.has(&features, name);
        let width = |key| value(key).and_then(|digits| digits.parse::<u32>().ok());
        let prefers_512 = match width("\"prefer-vector-width\"") {
            Some(bits @ 1..) => bits >= 512,
            _ => !has("prefer-128-bit") && !has("prefer-256-bit"),
        };
        let needs_512 = width("\"min-legal-vector-width\"").is_none_or(|bits| bits > 256);
        let consequences: &[_] = match () {
            () if has("soft-float") || value("\"use-soft-float\"").is_some_and(|value| value == "true") => &["-sse", "-x87"],
            () if has("avx512f") && (prefers_512 || needs_512 || !has("avx512vl")) => &["+zmm"],
            () => &["-zmm"],
        };
        for switch in consequences {
            let _ = CATALOG.switch(&mut features, switch);
        }
        features
    }

    fn cpu_in(&mut self, function: &Function<'_>, key: &str) -> Option<usize> {
        let attribute = function.attributes.get(key)?;
        let name = attribute.value();
        match CATALOG.cpu(&name) {
            Ok(cpu) => Some(cpu),
            Err(cause) => {
                if !name.is_empty() && self.unknown.is_none() {
                    self.unknown = Some(self.error(Some(attribute), cause));
                }
                CATALOG.cpu("generic").ok()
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

/// `-mattr`, each with its sign.
fn switches(flags: &Flags) -> Vec<String> {
    let signed = |name: &String| format!("{}{}", if name.starts_with(['+', '-']) { "" } else { "+" }, name.to_lowercase());
    flags.mattr.iter().filter(|name| !name.is_empty()).map(signed).collect()
}

/// opt writes its flags into each function's attributes, which changes how the sets are numbered.
pub(crate) fn added_attributes(flags: &Flags, function: &Function<'_>) -> Vec<Attribute> {
    let cpu = flags.mcpu.clone().filter(|_| function.attributes.get(CPU).is_none());
    let own = function.attributes.get(FEATURES).map(Attribute::value);
    let features = own.into_iter().chain(switches(flags)).collect::<Vec<_>>().join(",");
    let values = [(CPU, cpu.unwrap_or_default()), (FEATURES, features)].into_iter().filter(|(_, value)| !value.is_empty());
    values.map(|(key, value)| Attribute::new(format!("{key}=\"{value}\""))).collect()
}
