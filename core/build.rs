//! Cuts Unicode's decompositions and confusables down to what can pass for ASCII, for `safety::check::lookalike`.
//! The whole tables would be a sixth of the simulator's download.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "simulate")]
    unicode::write_tables()?;
    Ok(())
}

#[cfg(feature = "simulate")]
mod unicode {
    use std::{env, fs, io, iter, path::PathBuf};

    use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

    pub(super) fn write_tables() -> io::Result<()> {
        let folder = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
        fs::write(folder.join("plain.txt"), table(plain))?;
        fs::write(folder.join("skeleton.txt"), table(skeleton))
    }

    /// Without its accents, width or typeface.
    fn plain(c: char) -> Option<String> {
        let plain: String = iter::once(c).nfkd().filter(|&c| !is_combining_mark(c)).collect();
        let passes = |c: char| {
            iter::once(c).chain(c.to_uppercase()).chain(c.to_lowercase()).any(|c| skeleton(c).is_some())
        };
        plain.chars().all(passes).then_some(plain)
    }

    /// What it is confused with.
    fn skeleton(c: char) -> Option<String> {
        Some(unicode_security::skeleton(&c.to_string()).collect::<String>()).filter(|text| text.is_ascii())
    }

    /// A line for each character that changes: its distance from the one before, which compresses far better
    /// than the character would, a space and its replacement.
    fn table(replace: fn(char) -> Option<String>) -> String {
        let (mut text, mut previous) = (String::new(), 0);
        for c in (char::MIN..=char::MAX).filter(|c| !c.is_whitespace()) {
            if let Some(replacement) = replace(c).filter(|replacement| !replacement.chars().eq([c])) {
                text += &format!("{} {replacement}\n", u32::from(c) - previous);
                previous = c.into();
            }
        }
        text
    }
}
