//! Compiles the files in `models/` into static tables, so that nothing is parsed at start-up.

use std::fmt::Write;
use std::path::Path;
use std::process::ExitCode;

use backlit_cost_format::{Author, Catalog, Document, Mistake, Table, TableReader};
use backlit_tool::{Error, Source};

/// Where the folders are, as `--explain` names them.
const HOME: &str = "analyzer/cost";

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=models");
    let Err(error) = compile() else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::FAILURE
}

fn compile() -> Result<(), Error> {
    let catalog = read("models/imported/cpus.toml", |_, text| Catalog::read(text))?;
    let mut code = catalog_code(&catalog);
    code += &table_code("IMPORTED", &read_folder("models/imported", &catalog, Author::Importer)?);
    code += &table_code("PROJECT", &read_folder("models/overlay", &catalog, Author::Person)?);
    let out = std::env::var_os("OUT_DIR").unwrap_or_default();
    std::fs::write(Path::new(&out).join("tables.rs"), code)?;
    let vocabulary = read("models/imported/vocabulary.toml", |_, text| vocabulary_code(text))?;
    Ok(std::fs::write(Path::new(&out).join("vocabulary.rs"), vocabulary)?)
}

fn read<T>(path: &str, reader: impl FnOnce(&str, &str) -> Result<T, Mistake>) -> Result<T, Error> {
    let source = Source { name: format!("{HOME}/{path}"), ..Source::read(Path::new(path))? };
    Document::read(&source, |text| reader(&source.name, text))
}

fn read_folder(folder: &str, catalog: &Catalog, author: Author) -> Result<Table, Error> {
    let entries = Path::new(folder).read_dir()?.collect::<Result<Vec<_>, _>>()?;
    let mut names: Vec<_> = entries.iter().map(|entry| entry.file_name().display().to_string()).collect();
    names.retain(|name| name.ends_with(".toml") && !name.starts_with('.'));
    names.retain(|name| author == Author::Person || !["cpus.toml", "vocabulary.toml"].contains(&name.as_str()));
    names.sort();
    let mut reader = TableReader::new(catalog, author);
    for name in names {
        read(&format!("{folder}/{name}"), |name, text| reader.read(name, text))?;
    }
    Ok(reader.finish())
}

fn lines<T>(items: &[T], line: impl Fn(&T) -> String) -> String {
    items.iter().map(|item| line(item) + ",\n").collect()
}

fn catalog_code(catalog: &Catalog) -> String {
    let features = lines(&catalog.features, |it| format!("Feature {{ name: Name::new({:?}), closure: {:?} }}", it.name.as_str(), it.closure));
    let cpus = lines(&catalog.cpus, |it| {
        format!("Cpu {{ name: Name::new({:?}), features: {:?}, tuning: {:?} }}", it.name.as_str(), it.features, it.tuning)
    });
    format!("pub(crate) static CATALOG: Catalog = Catalog {{ features: Borrowed(&[{features}]), cpus: Borrowed(&[{cpus}]) }};\n")
}

fn table_code(name: &str, table: &Table) -> String {
    let entries = lines(&table.entries, |entry| format!("{entry:?}"));
    let conditions = lines(&table.conditions, |condition| format!("{condition:?}"));
    let files = lines(&table.files, |file| format!("Borrowed({file:?})"));
    format!(
        "static {name}: Table = Table {{ entries: Borrowed(&[{entries}]), conditions: Borrowed(&[{conditions}]), \
         files: Borrowed(&[{files}]) }};\n"
    )
}

fn vocabulary_code(text: &str) -> Result<String, Mistake> {
    let document = Document::parse(text)?;
    let strings = |name| document.root().member(name)?.items()?.iter().map(|item| item.string()).collect::<Result<Vec<_>, _>>();
    let mut code = String::new();
    for (function, list) in [("attribute_rank", "attributes"), ("metadata_kind", "metadata-kinds")] {
        let arms: String = strings(list)?.iter().enumerate().map(|(at, name)| format!("{name:?} => {at},\n")).collect();
        let _ = writeln!(code, "pub(super) fn {function}(name: &str) -> Option<u32> {{ Some(match name {{ {arms} _ => return None }}) }}");
    }

    // One string holds all the names, so the table has no pointers to relocate.
    let mut names = String::new();
    let mut place = |name: &str| {
        names += name;
        (names.len() - name.len(), names.len())
    };
    let sets: Vec<_> = strings("attribute-sets")?.into_iter().map(&mut place).collect();
    let mut intrinsics = document.root().member("intrinsics")?.members()?;
    intrinsics.sort_by_key(|intrinsic| intrinsic.name);
    let _ = writeln!(code, "static INTRINSICS: [Intrinsic; {}] = [", intrinsics.len());
    for intrinsic in intrinsics {
        let mut overloads = intrinsic.items()?.iter().map(|item| item.integer()).collect::<Result<Vec<_>, _>>()?;
        let (name, attributes, count) = (place(intrinsic.name), sets[overloads.remove(0) as usize], overloads.len());
        overloads.resize(7, 0);
        let _ = writeln!(code, "Intrinsic {{ name: {name:?}, attributes: {attributes:?}, overload_count: {count}, overloads: {overloads:?} }},");
    }
    Ok(format!("{code}];\nstatic NAMES: &str = {names:?};\n"))
}
