//! The targets that entries are fitted on, and those that the result is checked on.

use backlit_cost_format::{Catalog, Condition, Features};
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

pub(super) fn all(catalog: &Catalog) -> Result<Vec<Level>> {
    let mut levels = Vec::<Level>::new();
    for name in LEVELS.split_whitespace() {
        let is_avx512 = catalog.has(&Condition::parse(name, catalog)?.needs, "avx512f");
        // Only with AVX512VL can a function keep to 256 bits, so that is the typical target.
        let widths: &[_] = match is_avx512 {
            true => &[("", "avx512vl"), (",zmm", "avx512vl"), (",zmm,-avx512vl", "all")],
            false => &[("", "all")],
        };
        for ((width, typical), mode) in widths.iter().flat_map(|width| [(width, ""), (width, ",64bit-mode")]) {
            let section = format!("{name}{width}{mode}").replace("all,", "");
            let Ok(condition) = Condition::parse(&section, catalog) else { continue };
            let x87 = if name == "all" { "all" } else { "x87" };
            let features = condition.needs | Condition::parse(&format!("{typical},{x87}"), catalog)?.needs;
            if levels.iter().all(|level| level.condition != condition) {
                levels.push(Level { condition, subject: subject(section, features, catalog) });
            }
        }
    }
    Ok(levels)
}

/// Each different CPU in its best mode, and with AVX512VL at both widths.
pub(super) fn cpus(catalog: &Catalog) -> Result<Vec<Subject>> {
    let mut subjects = Vec::<Subject>::new();
    for cpu in catalog.cpus.iter() {
        let mut features = cpu.features | cpu.tuning;
        if catalog.has(&features, "64bit") {
            catalog.switch(&mut features, "+64bit-mode")?;
        }
        let mut wide = features;
        if catalog.has(&features, "avx512f") {
            catalog.switch(&mut wide, "+zmm")?;
        }
        for features in [if catalog.has(&features, "avx512vl") { features } else { wide }, wide] {
            if subjects.iter().all(|known| known.target.features != features) {
                subjects.push(subject(cpu.name.as_str().into(), features, catalog));
            }
        }
    }
    Ok(subjects)
}

fn subject(name: String, features: Features, catalog: &Catalog) -> Subject {
    let has = |name| catalog.has(&features, name);
    let (triple, pointer_bits) = if has("64bit-mode") { ("x86_64-unknown-linux", 64) } else { ("i386-unknown-linux", 32) };
    let names = catalog.features.iter().map(|feature| feature.name.as_str());
    let switches: String = names.filter(|name| *name != "zmm" && has(name)).map(|name| format!(",+{name}")).collect();
    let native_integers = [8, 16, 32, 64].into_iter().filter(|bits| *bits <= pointer_bits).collect();
    Subject {
        name,
        arguments: [triple.into(), "i386".into(), format!("-x87,-sse,+64bit{switches}"), has("zmm").to_string()],
        target: Target { features, cpu: None, pointer_bits, native_integers },
    }
}
