//! The text of a shader, and the two ways in which the host completes it.

/// Joins files of `shaders/` into one text at compile time.
macro_rules! shader_text {
    ($($file:literal),+) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $file, ".wgsl")), "\n"),+)
    };
}
pub(crate) use shader_text;

/// A complete WGSL module.
#[derive(Clone, Debug)]
pub struct Shader {
    pub name: &'static str,
    pub text: String,
}

impl Shader {
    /// Replaces each line that is `//#` and a name with the lines that are given for that name.
    pub(crate) fn filled<'a>(
        mut self,
        gaps: impl IntoIterator<Item = (&'a str, Vec<String>)>,
    ) -> Self {
        for (name, lines) in gaps {
            self.text = self.text.replace(&format!("//#{name}\n"), &(lines.join("\n    ") + "\n"));
        }
        self
    }

    /// Declares a `constant`, and writes out every turn of the loops that count from 0 up to it. An array stays in
    /// registers only if each index into it is a constant, and no driver promises to unroll a loop.
    pub(crate) fn unrolled(self, constant: &str, value: u32) -> Self {
        let (mut text, mut lines) = (format!("const {constant} = {value}u;\n"), self.text.lines());
        while let Some(line) = lines.next() {
            let (indent, rest) = line.split_once("for (var ").unwrap_or_default();
            let counter = rest.split(' ').next().unwrap_or_default();
            if rest != format!("{counter} = 0u; {counter} < {constant}; {counter}++) {{") {
                text += &format!("{line}\n");
                continue;
            }
            let end = format!("{indent}}}");
            let body = Vec::from_iter(lines.by_ref().take_while(|line| *line != end)).join("\n");
            for turn in 0..value {
                text +=
                    &format!("{indent}{{\n{indent}    const {counter} = {turn}u;\n{body}\n{end}\n");
            }
        }
        Self { text, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_loops_up_to_the_named_constant_are_unrolled() {
        let inner = "  for (var j = 0u; j < M; j++) {\n    f(j, k);\n  }";
        let text = format!("for (var k = 0u; k < N; k++) {{\n{inner}\n}}\ng();");
        let turn = |k| format!("{{\n    const k = {k}u;\n{inner}\n}}\n");
        assert_eq!(
            Shader { name: "test", text }.unrolled("N", 2).text,
            format!("const N = 2u;\n{}{}g();\n", turn(0), turn(1))
        );
    }
}
