//! Spotting `sh` syntax that the internal shell takes as plain words, to explain a failure.

use std::sync::LazyLock;

use regex::Regex;

pub(super) const REMEDY: &str = "Wrap the command in sh -c '...', or give the suite an external shell.";

/// Each pattern is looked for outside quotes. `@` stands for the start of a command.
const SYNTAX: [(&str, &str); 9] = [
    (r"@(for|while|until|if|case)\s", "loops or conditionals"),
    (r"\$\(|`", "command substitution, $(...) or `...`"),
    (r"\$[{?A-Za-z_]", "variables such as $NAME"),
    (r"[<>]\(", "process substitution, <(...)"),
    (r"<<", "here-documents"),
    (r"@(\(|\{\s)", "subshells or groups, (...) or { ...; }"),
    (r"@[A-Za-z_][A-Za-z_0-9]*=", "assignments before a command (write 'env NAME=VALUE command')"),
    (r"@(source|\.|exit|set|unset|exec|eval|trap|wait)(\s|$)", "commands such as source, set or exit"),
    (r"\s~/|\{[^{}\s]*,[^{}\s]*\}", "tilde or brace expansion"),
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let compile = |(pattern, _): &(&str, &str)| {
        Regex::new(&pattern.replace('@', r"(^|[;&|])\s*")).expect("it is a constant")
    };
    SYNTAX.iter().map(compile).collect()
});

pub(super) fn missing_syntax(line: &str) -> Option<String> {
    let bare = without_quoted_text(line);
    let at = PATTERNS.iter().position(|pattern| pattern.is_match(&bare))?;
    Some(format!("the internal shell has no {}. {REMEDY}", SYNTAX[at].1))
}

/// Keeps `$` and what follows it between double quotes, where `sh` would expand it.
fn without_quoted_text(line: &str) -> String {
    let (mut bare, mut open_quote, mut characters) = (String::new(), None, line.chars().peekable());
    while let Some(character) = characters.next() {
        match (open_quote, character) {
            (None | Some('"'), '\\') => drop(characters.next()),
            (None, '"' | '\'') => {
                open_quote = Some(character);
                bare.push('"');
            }
            (Some(quote), _) if quote == character => open_quote = None,
            (Some('"'), '$') => bare.extend(['$'].iter().chain(characters.peek())),
            (Some(_), _) => {}
            (None, _) => bare.push(character),
        }
    }
    bare
}

#[cfg(test)]
mod tests {
    fn check(line: &str, expected: Option<&str>) {
        let hint = super::missing_syntax(line);
        assert_eq!(hint.as_deref().and_then(|hint| hint.split(' ').nth(5)), expected, "{line}");
    }

    #[test]
    fn names_the_syntax_only_where_sh_would_act_on_it() {
        check("echo \"$(date)\"", Some("command"));
        check("a && X=1 b", Some("assignments"));
        check("for a in b; do c $a; done", Some("loops"));
        check("(cd a; b)", Some("subshells"));
        check("sh -c 'for x in $y; do (z); done' | FileCheck -DX=1 a\\$b", None);
    }
}
