//! Compiles the files in `models/` into static tables, so that nothing is parsed at start-up.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use backlit_cost_format::{Author, Document, Mistake, Processors, Table, TableReader};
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
    let (cpus, vocabulary) = (open("models/imported/cpus.toml")?, open("models/imported/vocabulary.toml")?);
    let (mut imported, project) = (open_folder("models/imported")?, open_folder("models/overlay")?);
    imported.retain(|file| file.name != cpus.name && file.name != vocabulary.name);

    let processors = Document::read(&cpus, Processors::read)?;
    let mut code = processors_code(&processors);
    code += &table_code("IMPORTED", &read_table(&imported, &processors, Author::Importer)?);
    code += &table_code("PROJECT", &read_table(&project, &processors, Author::Person)?);
    let texts = lines(&project, |file| format!("{:?}", String::from_utf8_lossy(&file.text)));
    code += &format!("static PROJECT_TEXTS: &[&str] = &[{texts}];\n");

    let out = PathBuf::from(std::env::var_os("OUT_DIR").unwrap_or_default());
    std::fs::write(out.join("tables.rs"), code)?;
    Ok(std::fs::write(out.join("vocabulary.rs"), Document::read(&vocabulary, vocabulary_code)?)?)
}

fn open(path: &str) -> Result<Source, Error> {
    Ok(Source { name: format!("{HOME}/{path}"), ..Source::read(Path::new(path))? })
}

fn open_folder(folder: &str) -> Result<Vec<Source>, Error> {
    let entries = Path::new(folder).read_dir()?.collect::<Result<Vec<_>, _>>()?;
    let mut names: Vec<_> = entries.iter().map(|entry| entry.file_name().display().to_string()).collect();
    names.retain(|name| name.ends_with(".toml") && !name.starts_with('.'));
    names.sort();
    names.iter().map(|name| open(&format!("{folder}/{name}"))).collect()
}

fn read_table(files: &[Source], processors: &Processors, author: Author) -> Result<Table, Error> {
    let mut reader = TableReader::new(processors, author);
    let error = files.iter().flat_map(|file| reader.read(file)).next();
    error.map_or(Ok(reader.finish()), Err)
}

fn lines<T>(items: &[T], line: impl Fn(&T) -> String) -> String {
    items.iter().map(|item| line(item) + ",\n").collect()
}

fn processors_code(processors: &Processors) -> String {
    let features = lines(&processors.features, |it| {
        format!("Feature {{ name: Name::new({:?}), closure: {:?} }}", it.name.as_str(), it.closure)
    });
    let cpus = lines(&processors.cpus, |it| {
        format!(
            "Cpu {{ name: Name::new({:?}), features: {:?}, tuning: {:?} }}",
            it.name.as_str(),
            it.features,
            it.tuning
        )
    });
    format!(
        "pub(crate) static PROCESSORS: Processors = Processors {{ features: Borrowed(&[{features}]), cpus: Borrowed(&[{cpus}]) }};\n"
    )
}

fn table_code(name: &str, table: &Table) -> String {
    let entries = lines(&table.entries, |entry| format!("{entry:?}"));
    let conditions = lines(&table.conditions, |condition| format!("{condition:?}"));
    let [sections, files] =
        [&table.sections, &table.files].map(|names| lines(names, |name| format!("Borrowed({name:?})")));
    format!(
        "static {name}: Table = Table {{ entries: Borrowed(&[{entries}]), conditions: Borrowed(&[{conditions}]), \
         sections: Borrowed(&[{sections}]), files: Borrowed(&[{files}]) }};\n"
    )
}

fn vocabulary_code(text: &str) -> Result<String, Mistake> {
    let document = Document::parse(text)?;
    let strings = |name| {
        document.root().member(name)?.items()?.iter().map(|item| item.string()).collect::<Result<Vec<_>, _>>()
    };
    let mut code = String::new();
    for (function, list) in [("attribute_rank", "attributes"), ("metadata_kind", "metadata-kinds")] {
        let arms: String =
            strings(list)?.iter().enumerate().map(|(at, name)| format!("{name:?} => {at},\n")).collect();
        let _ = writeln!(
            code,
            "pub(super) fn {function}(name: &str) -> Option<u32> {{ Some(match name {{ {arms} _ => return None }}) }}"
        );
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
        let mut overloads =
            intrinsic.items()?.iter().map(|item| item.integer()).collect::<Result<Vec<_>, _>>()?;
        let (name, attributes, count) =
            (place(intrinsic.name), sets[overloads.remove(0) as usize], overloads.len());
        overloads.resize(7, 0);
        let _ = writeln!(
            code,
            "Intrinsic {{ name: {name:?}, attributes: {attributes:?}, overload_count: {count}, overloads: {overloads:?} }},"
        );
    }
    Ok(format!("{code}];\nstatic NAMES: &str = {names:?};\n"))
}
