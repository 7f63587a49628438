//! Gets a submission's program ready to run. Whatever is made goes into a folder of ours.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::kind::{Kind, code_lines, defines_main, does_not_compile};
use super::workshop::{Workshop, as_argument};
use crate::error::{Error, Result};
use crate::players::external::{Launch, Sandbox};
use crate::system;

impl Workshop<'_> {
    /// How to start the program whose file is `entry`. A strategy file and an agent are not programs.
    pub(super) fn build(&self, entry: &Path, kind: Kind, output: &Path) -> Result<Option<Launch>> {
        // A project keeps its data beside `src`.
        let above = entry.parent().into_iter().flatten().take_while(|part| *part != "src");
        let workplace = self.folder.join(above.collect::<PathBuf>());
        let (file, no_arguments) = (self.folder.join(entry), Vec::<OsString>::new());
        let compile = |program, arguments: Vec<OsString>, folder: &Path| {
            let compiled = self.run(self.launch(program, arguments, folder)?, Some(output));
            compiled.map(drop).map_err(|error| does_not_compile(entry, error))
        };
        Ok(Some(match kind {
            Kind::Strategy | Kind::Agent(_) => return Ok(None),
            Kind::Python => self.launch("python3", [file], &workplace)?,
            Kind::JavaScript => {
                // Node runs BOT.JS, but refuses to check it.
                if entry.extension().is_some_and(|it| it == it.to_ascii_lowercase()) {
                    compile("node", vec!["--check".into(), as_argument(entry)], &self.folder)?;
                }
                self.launch("node", [file], &workplace)?
            }
            Kind::C => {
                let program = output.join("bot");
                compile("cc", self.c_arguments(entry, &program), &self.folder)?;
                Launch::new(program, no_arguments, workplace)
            }
            Kind::Java => {
                let jars = self.files_of(&["jar"]).into_iter().map(|jar| self.folder.join(jar));
                let classes = std::env::join_paths([output.to_owned()].into_iter().chain(jars));
                let classes = ["-cp".into(), classes.map_err(Error::failed)?];
                let (class, sources) =
                    self.copy_java(entry, output).map_err(Error::temporary_file)?;
                let options = "-encoding UTF-8 -proc:none -nowarn -Xmaxerrs 3 -d .".split(' ');
                let options = options.map(OsString::from).chain(self.java_options("-J"));
                compile("javac", options.chain(classes.clone()).chain(sources).collect(), output)?;
                let arguments = self.java_options("").chain(classes).chain([class.into()]);
                self.launch("java", arguments, &workplace)?
            }
            Kind::Executable if which::which(&file).is_ok() => {
                Launch::new(file, no_arguments, workplace)
            }
            Kind::Executable => {
                let copy = output.join("bot");
                let copied = fs::copy(&file, &copy).and_then(|_| system::make_executable(&copy));
                copied.map_err(|cause| Error::file("copy", entry, &cause))?;
                Launch::new(copy, no_arguments, workplace)
            }
        }))
    }

    /// Compiler arguments for the bot's file, and for each other with no `main` that none includes.
    fn c_arguments(&self, entry: &Path, program: &Path) -> Vec<OsString> {
        let sources = self.files_of(&["c"]).into_iter().map(|it| (it, self.text(it))).collect_vec();
        let is_included = |file: &Path| {
            let name = format!("{}\"", file.file_name().unwrap_or_default().display());
            let mut lines = sources.iter().flat_map(|(_, text)| code_lines(text));
            lines.any(|line| line.starts_with("#include") && line.ends_with(&name))
        };
        let linked = sources
            .iter()
            .filter(|(file, text)| *file == entry || !defines_main(text) && !is_included(file));
        let options = "-O2 -w -fmax-errors=3 -pthread -I. -Iinclude -xc".split(' ');
        let files = linked.map(|(file, _)| as_argument(file));
        let output = ["-lm".into(), "-o".into(), program.into()];
        options.map(OsString::from).chain(files).chain(output).collect()
    }

    /// Copies the bot's file and the classes that it may need, each as UTF-8 and under the name that
    /// Java demands, however it was saved. It gives the main class and the copies.
    fn copy_java(&self, entry: &Path, output: &Path) -> std::io::Result<(String, Vec<OsString>)> {
        let (mut main_class, mut copies) = (String::new(), Vec::new());
        for file in self.files_of(&["java"]) {
            let text = self.text(file);
            if file != entry && (defines_main(&text) || text.contains("org.junit")) {
                continue;
            }
            let JavaNames { package, public, main } = JavaNames::of(&text);
            let copy = public.map_or(file.clone(), |class| file.with_file_name(class));
            let copy = copy.with_extension("java");
            fs::create_dir_all(output.join(&copy).with_file_name(""))?;
            fs::write(output.join(&copy), &text)?;
            copies.push(as_argument(&copy));
            if file == entry {
                main_class = package.into_iter().chain(main).join(".");
            }
        }
        Ok((main_class, copies))
    }

    /// JVM options that avoid garbage-collector threads, and fit a sealed heap in the memory limit.
    fn java_options(&self, prefix: &str) -> impl Iterator<Item = OsString> {
        let sealed = self.site.context.sandbox.as_ref();
        let heap = sealed.map(|_| format!("-Xmx{}", Sandbox::MEMORY_BYTES / 4 * 3));
        let options = ["-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xms16m"].map(str::to_owned);
        options.into_iter().chain(heap).map(move |option| format!("{prefix}{option}").into())
    }
}

#[derive(Debug, Default, PartialEq)]
struct JavaNames<'a> {
    package: Option<&'a str>,
    /// The public class at the top level, after which the file must be named.
    public: Option<&'a str>,
    /// The class at the top level that has `main`.
    main: Option<&'a str>,
}

impl JavaNames<'_> {
    fn of(source: &str) -> JavaNames<'_> {
        let (mut names, mut class, mut depth) = (JavaNames::default(), None, 0);
        for line in code_lines(source) {
            let words = line.split(|it: char| !it.is_alphanumeric() && !"_$.".contains(it));
            let mut is_public = false;
            for (word, next) in words.filter(|it| !it.is_empty() && depth <= 0).tuple_windows() {
                match word {
                    "package" => names.package = Some(next),
                    "public" => is_public = true,
                    "class" | "interface" | "enum" | "record" => {
                        class = Some(next);
                        names.public = names.public.or(class.filter(|_| is_public));
                        break;
                    }
                    _ => {}
                }
            }
            names.main = names.main.or(class.filter(|_| defines_main(line)));
            // Every other piece between quotes is a string, whose braces do not count.
            let code: String = line.replace("\\\"", "").split(['"', '\'']).step_by(2).collect();
            depth += code.matches('{').count() as i64 - code.matches('}').count() as i64;
        }
        names
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn java_s_names_are_those_at_the_top_level() {
        let source = r#"
            package edu.bots; // class Comment
            /** A class that plays. */
            class Helper {
                String open = "{\"ready\": {";
                public static class Inner {}
            }
            public final class Ann implements Runnable {
                static class Node {}
                public static void main (String[] arguments) {}
            }"#;
        let (package, ann) = (Some("edu.bots"), Some("Ann"));
        assert_eq!(JavaNames::of(source), JavaNames { package, public: ann, main: ann });
        let terse = "class A { public static void main(String[] a) {} }";
        assert_eq!(JavaNames::of(terse), JavaNames { main: Some("A"), ..JavaNames::default() });
    }
}
