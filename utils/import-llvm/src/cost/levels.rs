//! The targets that entries are fitted on, and those that the result is checked on.

use backlit_cost_format::{Condition, Features, Processors};
use backlit_cost_rules::Target;

use crate::Result;

/// From the least capable up. Where two apply and neither includes the other, the later wins.
/// A feature that changes figures is crossed with each level at which it changes them anew.
const LEVELS: &str = "
    all x87 cmov popcnt lzcnt bmi movbe sse sse2 sse3 ssse3 sse4.1 sse4.2 avx f16c fma fma4 xop
    avx2 avx2,f16c avx2,fma avx2,fma4 avx2,xop avxneconvert
    avx512f avx512dq avx512bw avx512bw,avx512dq avx512cd avx512cd,avx512bw avx512vbmi avx512vbmi2
    avx512vpopcntdq avx512vpopcntdq,avx512bw avx512bitalg avx512bf16 avx512fp16 avx512fp16,avx512dq avx10.1 avx10.2
    gfni gfni,ssse3 gfni,avx gfni,xop gfni,avx2 gfni,avx512f gfni,avx512bw gfni,avx512cd,avx512bw
    use-slm-arith-costs,sse2 use-slm-arith-costs,sse4.1 use-slm-arith-costs,sse4.2
    use-glm-div-sqrt-costs,sse2 use-glm-div-sqrt-costs,avx2 use-slm-arith-costs,avx2
";

/// One target, for LLVM and for our rules.
pub(super) struct Subject {
    pub(super) name: String,
    /// The probe's arguments.
    pub(super) arguments: [String; 4],
    pub(super) target: Target,
}

/// A section of the files, with a target that is typical of it.
pub(super) struct Level {
    pub(super) condition: Condition,
    pub(super) subject: Subject,
}

pub(super) fn all(processors: &Processors) -> Result<Vec<Level>> {
    let mut levels = Vec::<Level>::new();
    for name in LEVELS.split_whitespace() {
        let is_avx512 = processors.has(&Condition::parse(name, processors)?.needs, "avx512f");
        // Only with AVX512VL can a function keep to 256 bits, so that is the typical target.
        let widths: &[_] = match is_avx512 {
            true => &[("", "avx512vl"), (",zmm", "avx512vl"), (",zmm,-avx512vl", "all")],
            false => &[("", "all")],
        };
        for ((width, typical), mode) in widths.iter().flat_map(|width| [(width, ""), (width, ",64bit-mode")])
        {
            let section = format!("{name}{width}{mode}").replace("all,", "");
            let Ok(condition) = Condition::parse(&section, processors) else { continue };
            let x87 = if name == "all" { "all" } else { "x87" };
            let features = condition.needs | Condition::parse(&format!("{typical},{x87}"), processors)?.needs;
            if levels.iter().all(|level| level.condition != condition) {
                levels.push(Level { condition, subject: subject(section, features, processors) });
            }
        }
    }
    Ok(levels)
}

/// Each different CPU in its best mode, and with AVX512VL at both widths.
pub(super) fn cpus(processors: &Processors) -> Result<Vec<Subject>> {
    let mut subjects = Vec::<Subject>::new();
    for cpu in processors.cpus.iter() {
        let mut features = cpu.features | cpu.tuning;
        if processors.has(&features, "64bit") {
            processors.switch(&mut features, "+64bit-mode")?;
        }
        let mut wide = features;
        if processors.has(&features, "avx512f") {
            processors.switch(&mut wide, "+zmm")?;
        }
        for features in [if processors.has(&features, "avx512vl") { features } else { wide }, wide] {
            if subjects.iter().all(|known| known.target.features != features) {
                subjects.push(subject(cpu.name.as_str().into(), features, processors));
            }
        }
    }
    Ok(subjects)
}

fn subject(name: String, features: Features, processors: &Processors) -> Subject {
    let has = |name| processors.has(&features, name);
    let triple = if has("64bit-mode") { "x86_64-unknown-linux" } else { "i386-unknown-linux" };
    let switches: String =
        processors.names(features).filter(|name| *name != "zmm").map(|name| format!(",+{name}")).collect();
    Subject {
        name,
        arguments: [
            triple.into(),
            "i386".into(),
            format!("-x87,-sse,+64bit{switches}"),
            has("zmm").to_string(),
        ],
        target: Target::usual(processors, features, None),
    }
}
